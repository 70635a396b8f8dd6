// The score sheets. scores.py gives the columns of each.
#import "lettering.typ": breaking

// One with many columns lies on its side.
#let score-sheets(title, sheets, wide, high) = for (number, columns) in sheets.enumerate(start: 1) {
  let is-flipped = columns.len() > 8
  let across = if is-flipped { high } else { wide }
  let (margin, first, inset) = (14mm, 11mm, 1mm)
  let room = (across - 2 * margin - first) / columns.len() - 2 * inset
  let part = if sheets.len() > 1 { " " + str(number) + " of " + str(sheets.len()) }
  let head(name) = text(if is-flipped { 9pt } else { 11pt }, strong(breaking(room, name)))
  let turns = range(1, if is-flipped { 16 } else { 26 })
  page(margin: margin, flipped: is-flipped, {
    breaking(across - 2 * margin, heading(title + ": score sheet" + part))
    table(
      columns: (first, ..columns.map(_ => 1fr)), inset: (x: inset, y: 2.6mm),
      stroke: 0.4pt + luma(90),
      table.header(..("turn", ..columns).map(head)),
      ..turns.map(turn => (str(turn), ..columns.map(_ => ""))).flatten(),
    )
  })
}

// The score sheets. scores.py gives the columns of each, and the rows.
#import "lettering.typ": breaking

#let margin = 14mm
#let first = 14mm  // the column that numbers the rows
#let inset = 1mm
#let most-pages = 4  // of one score sheet. A longer game is better kept with tokens

// One with many columns lies on its side. The rows fill their last page.
#let score-sheets(title, sheets, rows, wide, high) = for (number, columns) in sheets.enumerate(start: 1) {
  let is-flipped = columns.len() > 8
  let across = if is-flipped { high } else { wide }
  let room = (across - 2 * margin - first) / columns.len() - 2 * inset
  let part = if sheets.len() > 1 { " " + str(number) + " of " + str(sheets.len()) }
  let head(name) = text(if is-flipped { 9pt } else { 11pt }, strong(breaking(room, name)))
  let on-a-page = if is-flipped { 15 } else { 25 }
  let pages = calc.clamp(calc.ceil(rows.most / on-a-page), 1, most-pages)
  for turns in range(1, pages * on-a-page + 1).chunks(on-a-page) {
    page(margin: margin, flipped: is-flipped, {
      breaking(across - 2 * margin, heading(title + part))
      table(
        columns: (first, ..columns.map(_ => 1fr)), inset: (x: inset, y: 2.6mm),
        stroke: 0.4pt + luma(90),
        table.header(..(rows.unit, ..columns).map(head)),
        ..turns.map(turn => (str(turn), ..columns.map(_ => ""))).flatten(),
      )
    })
  }
}

// The playtest sheet, with a row for each game. playtest.py gives its columns.
#import "lettering.typ": breaking

#let margin = 14mm
#let first = 16mm  // the column that numbers the games
#let inset = 1.5mm
#let row-height = 9mm
#let faint = luma(90)
#let thin = 0.4pt + faint

// One with many columns lies on its side. The rows fill whatever room the words leave.
#let playtest-sheet(title, sheet, wide, high) = {
  let columns = sheet.columns
  let is-flipped = columns.len() > 7
  let (across, down) = if is-flipped { (high, wide) } else { (wide, high) }
  let width = across - 2 * margin
  let room = (width - first) / (columns.len() - 1) - 2 * inset
  let choices = columns.filter(column => column.choices != "")
  let above = breaking(width - 6mm, {
    heading(title)
    list(..sheet.advice, ..choices.map(one => [Under #strong(one.heading), write #one.choices.]))
  })
  let below = text(10pt, faint)[
    Afterwards, type the rows into a spreadsheet under the same headings, and give it to
    `autotune playtests`. \ `autotune export GAME --to playtest` makes an empty one.
  ]
  let whole(games) = block(width: width, {
    set text(11pt)
    above
    table(
      columns: (first, ..(1fr,) * (columns.len() - 1)),
      rows: (auto, auto, row-height),
      inset: inset,
      align: (x, y) => if y < 2 { left + top } else { center + horizon },
      // No line parts a heading from its hint.
      stroke: (x, y) => (x: thin, top: if y != 1 { thin }, bottom: if y != 0 { thin }),
      ..columns.map(column => strong(breaking(room, column.heading))),
      ..columns.map(column => text(9pt, faint, column.hint)),
      ..range(1, games + 1).map(game => (str(game), ..("",) * (columns.len() - 1))).flatten(),
    )
    below
  })
  page(margin: margin, flipped: is-flipped, context {
    let spare = down - 2 * margin - measure(whole(0)).height
    whole(calc.max(5, calc.floor(spare / row-height - 0.1)))
  })
}

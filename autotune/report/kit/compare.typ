// The page for a publisher. compare_page/setting.py gives the data, and
// templates/compare.html sets the same for a browser.
#import "lettering.typ": breaking, missing-letters
#let data = json(bytes(sys.inputs.data))
#let sheet = data.page
#let size = data.sizes.pairs().map(((name, points)) => (name, points * 1pt)).to-dict()
#let (wide, high) = data.paper.map(side => side * 1mm)
#let faint = rgb("#5b6572")
#let orange = rgb("#d55e00")
#let book-face = 1.1  // this font is small for its size, beside a browser's
#let small = size.small * book-face
#set document(title: sheet.title)
#set page(width: wide, height: high, margin: (x: (wide - size.width) / 2, y: 15mm))
#set text(font: "Libertinus Serif", size: size.text * book-face, fill: rgb("#1d2430"), number-type: "lining")
#set par(leading: 0.5em, spacing: 0.75em)
#set list(spacing: 0.75em)
#show heading.where(level: 1): set text(size.title * book-face)
#show heading.where(level: 2): set text(1.1em, rgb("#0072b2"))
#show heading: set block(above: 1.1em, below: 0.6em)

#let part(part) = {
  heading(level: 2, part.heading)
  list(..part.points.map(point => {
    point.words
    if point.is_sampled { text(small, faint, " (sampled)") }
  }))
  for line in part.closing { par(line) }
}

#let picture(picture, width) = block(above: 12pt, width: width, {
  image(bytes(picture.svg), format: "svg", width: width, height: width * picture.shape)
  block(above: 4pt, text(small, faint, picture.caption))
})

#let has-boards = sheet.boards.len() > 0
#let room = size.width - if has-boards { size.boards + size.gutter } else { 0pt }
#let whole = block(width: size.width, breakable: false, breaking(room - 13pt, {
  heading(sheet.title)
  if sheet.subtitle != "" { par(text(faint, sheet.subtitle)) }
  if sheet.warnings.len() > 0 {
    let stroke = (left: 4pt + orange, rest: 0.7pt + orange)
    block(stroke: stroke, inset: 7pt, width: 100%, sheet.warnings.map(par).join())
  }
  let words = {
    part(sheet.changes)
    part(sheet.effects)
    if sheet.plot != none { picture(sheet.plot, calc.min(room, size.plot)) }
  }
  if has-boards {
    let boards = sheet.boards.map(board => picture(board, size.boards)).join()
    block(above: 14pt, grid(columns: (room, size.boards), gutter: size.gutter, words, boards))
  } else { words }
  heading(level: 2, sheet.notes_heading)
  par(text(small, sheet.notes.join(" ")))
}))

// The content was chosen to fit. If a font of this machine is wider than was reckoned, it shrinks.
#layout(free => {
  let share = calc.min(1, free.height / measure(whole).height)
  place(scale(share * 100%, origin: top + left, reflow: true, whole))
})
#context {
  let note = missing-letters(data.letters)
  [#metadata(if note == none { () } else { (note,) }) <notes>]
}

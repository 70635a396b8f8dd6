// The playtest kit. pages.py gives the data.
#let data = json(bytes(sys.inputs.data))
#let (wide, high) = data.paper.map(side => side * 1mm)
#let faint = luma(90)
#let cut = (paint: luma(140), thickness: 0.4pt, dash: "dashed")
#set document(title: data.title)
#set page(width: wide, height: high, margin: data.margin * 1mm)
#set text(font: "Libertinus Serif", size: 12pt, number-type: "lining")

// The board
#if data.tiling != none {
  let (across, down, is_flipped) = data.tiling
  let (width, height) = (data.tiling.width * 1mm, data.tiling.height * 1mm)
  let whole = (width: across * width, height: down * height)
  let board = box(..whole, image(bytes(data.svg), format: "svg", ..whole))
  for row in range(down) {
    for column in range(across) {
      page(flipped: is_flipped, align(center + horizon, {
        let share = place(top + left, dx: -column * width, dy: -row * height, board)
        block(width: width, height: height, clip: true, stroke: if across * down > 1 { cut }, share)
        if across * down > 1 {
          place(bottom + center, text(9pt, faint)[
            Row #(row + 1) of #down, column #(column + 1) of #across.
            Cut along the dashes, and tape the sheets edge to edge.
          ])
        }
      }))
    }
  }
}

// The rules
#page(margin: 18mm, {
  heading(text(22pt, data.title + ": how to play"))
  for chapter in data.rules {
    heading(level: 2, chapter.title)
    for line in chapter.lines {
      let marker = if line.depth == 0 [•] else [–]
      let indent = calc.min(line.depth, 12) * 6mm
      block(spacing: 0.8em, inset: (left: indent), list(marker: marker, line.text))
    }
  }
})

#if data.scores.len() > 0 {
  page(margin: 18mm, {
    heading(data.title + ": score sheet")
    let columns = ("turn", ..data.scores)
    let lines = range(1, 26).map(turn => (str(turn), ..data.scores.map(_ => "")))
    table(
      columns: (auto, ..data.scores.map(_ => 1fr)), inset: 2.6mm, stroke: 0.4pt + faint,
      table.header(..columns.map(strong)), ..lines.flatten(),
    )
  })
}

#for sheet in data.cards.chunks(9) {
  page(align(center + horizon, grid(
    columns: (60mm,) * 3, rows: 84mm, stroke: cut,
    ..sheet.map(card => block(width: 54mm, height: 78mm, radius: 3mm, inset: 4mm, stroke: 1.2pt, clip: true, {
      place(top + center, text(11pt, faint, upper(card.deck)))
      if card.name != "" { block(text(16pt, strong(card.name))) }
      text(15pt, card.words)
      place(bottom + center, text(10pt, faint, card.note))
    })),
  )))
}

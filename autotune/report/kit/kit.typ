// The playtest kit. pages.py gives the data.
#import "lettering.typ": breaking, missing-letters
#import "rules.typ": rules
#let data = json(bytes(sys.inputs.data))
#let (wide, high) = data.paper.map(side => side * 1mm)
#let faint = luma(90)
#let cut = (paint: luma(140), thickness: 0.4pt, dash: "dashed")
#set document(title: data.title)
#set page(width: wide, height: high, margin: data.margin * 1mm)
#set text(font: "Libertinus Serif", size: 12pt, number-type: "lining")

// The board
#if data.picture != none {
  let (across, down, is_flipped) = data.picture
  let (width, height) = (data.picture.width * 1mm, data.picture.height * 1mm)
  let whole = (width: across * width, height: down * height)
  let board = box(..whole, image(bytes(data.picture.svg), format: "svg", ..whole))
  for row in range(down) {
    for column in range(across) {
      page(flipped: is_flipped, align(center + horizon, {
        let share = place(top + left, dx: -column * width, dy: -row * height, board)
        block(width: width, height: height, clip: true, share)
        if across * down > 1 {
          place(center + horizon, rect(width: width, height: height, stroke: cut))
          place(bottom + center, dy: 2mm, text(9pt, faint)[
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
  breaking(wide - 36mm, heading(text(22pt, data.title + ": how to play")))
  context {
    let on-cards = if query(<cut-card>).len() > 0 {
      "Some cards are too long to show in full. The rules have all of them."
    }
    let notes = (..data.notes, on-cards, missing-letters(data.letters)).filter(note => note != none)
    [#metadata(notes) <notes>]
    if notes.len() > 0 {
      block(stroke: 0.8pt, inset: 3mm, width: 100%, [*Notes on this print* #list(..notes)])
    }
  }
  rules(data.rules, wide - 36mm)
})

// The score sheets. One with many columns lies on its side.
#for (number, columns) in data.scores.enumerate(start: 1) {
  let is-flipped = columns.len() > 8
  let (across, down) = if is-flipped { (high, wide) } else { (wide, high) }
  let (margin, first, inset) = (14mm, 11mm, 1mm)
  let room = (across - 2 * margin - first) / columns.len() - 2 * inset
  let part = if data.scores.len() > 1 { " " + str(number) + " of " + str(data.scores.len()) }
  let head(name) = text(if is-flipped { 9pt } else { 11pt }, strong(breaking(room, name)))
  let turns = range(1, if is-flipped { 16 } else { 26 })
  page(margin: margin, flipped: is-flipped, {
    breaking(across - 2 * margin, heading(data.title + ": score sheet" + part))
    table(
      columns: (first, ..columns.map(_ => 1fr)), inset: (x: inset, y: 2.6mm), stroke: 0.4pt + faint,
      table.header(..("turn", ..columns).map(head)),
      ..turns.map(turn => (str(turn), ..columns.map(_ => ""))).flatten(),
    )
  })
}

// A card's words shrink until they fit. If even the smallest don't, it says so.
#let card-width = 46mm
#let deck-height = 6mm
#let card-height = 54mm  // between the deck's name and the note
#let card-sizes = (15pt, 13pt, 11pt, 9.5pt, 8pt, 7pt)
#let across-a-card(size, body) = block(width: card-width, text(size, breaking(card-width, body)))

// The margin leaves room for the letters that reach above and below their line.
#let clipped(height, body) = {
  block(width: card-width + 2mm, height: height + 2mm, inset: 1mm, clip: true, align(top, body))
}

#let word-ends = regex("[\s\p{Han}\p{Hiragana}\p{Katakana}]")

// The largest size at which no word has to be broken. Call it in a context.
#let unbroken-size(words) = {
  let is-whole(size) = words.split(word-ends).all(word => {
    measure(text(size, strong(word))).width <= card-width
  })
  calc.max(..card-sizes.filter(is-whole), 0pt)
}

#let card-face(card) = context {
  let part(words, size, style) = if words != "" {
    let unbroken = unbroken-size(words)
    across-a-card(if unbroken > 0pt { calc.min(size, unbroken) } else { size }, style(words))
  }
  let name(size) = part(card.name, size, strong)
  let orders(size) = part(card.words, size, text)
  let faces = card-sizes.map(size => name(size) + orders(size))
  let face = faces.find(face => measure(face).height <= card-height)
  let decks = (11pt, 8pt, 6pt).map(size => across-a-card(size, text(faint, upper(card.deck))))
  let deck = decks.find(deck => measure(deck).height <= deck-height)
  let cut-face = clipped(card-height, orders(card-sizes.last()) + name(card-sizes.last()))
  place(top + center, dy: 2mm, clipped(deck-height, if deck == none { decks.last() } else { deck }))
  place(center + horizon, if face == none { cut-face } else { face })
  place(bottom + center, dy: -2.5mm, text(9pt, faint, {
    if face == none or deck == none [#metadata(none) <cut-card> Cut short: see the rules. \ ]
    card.note
  }))
}

#for sheet in data.cards.chunks(9) {
  page(align(center + horizon, grid(
    columns: (60mm,) * 3, rows: 84mm, stroke: cut,
    ..sheet.map(card-face).map(block.with(width: 54mm, height: 78mm, radius: 3mm, stroke: 1.2pt)),
  )))
}

// Sheets of cards to cut out, each followed by its backs.
#import "card.typ": back, card-height, card-width, face

#let across = 3
#let cut = (paint: luma(140), thickness: 0.4pt, dash: "dashed")

// The grid is whole and in the middle, however few cards it has, so both sides have the same places.
#let sheet(cards, remark, stroke: none, dir: ltr) = page(margin: 0pt, context {
  let cells = cards.enumerate().map(((index, card)) => {
    let column = calc.rem(index, across)
    let x = if dir == ltr { column } else { across - 1 - column }
    grid.cell(x: x, y: calc.quo(index, across), stroke: stroke, card)
  })
  let whole = grid(columns: (card-width,) * across, rows: (card-height,) * across, ..cells)
  place(center + horizon, whole)
  // Letter paper has no room below the cards.
  let remark = text(8pt, luma(90), remark)
  if page.height - across * card-height > 25mm {
    place(center + horizon, dy: across * card-height / 2 + 4mm, remark)
  } else {
    let beside = across * card-width / 2 + 3mm
    place(center + horizon, dx: beside, rotate(90deg, reflow: true, remark))
  }
})

// `before` is the number of pages before them.
#let card-sheets(decks, has-backs, before) = {
  let cards = ()
  for deck in decks {
    for card in deck.cards { cards += ((face: face(card, deck), back: back(deck)),) * card.copies }
  }
  let sheets = cards.chunks(across * across)
  // Where the whole kit is printed on both sides, a sheet begins with an odd page.
  let is-padded = has-backs and calc.odd(before)
  let first = before + 1 + int(is-padded)
  let last = first + 2 * sheets.len() - 1
  let how = if has-backs [
    Print pages #first to #last at actual size, on both sides, flipped on the long edge.
  ] else [Print it at actual size.]
  if is-padded {
    page(align(center + horizon, text(9pt, luma(90))[
      This page is empty, so that the cards begin on a new sheet.
    ]))
  }
  for (number, cards) in sheets.enumerate(start: 1) {
    let remark = [Cards, sheet #number of #sheets.len(). #how Cut along the dashes.]
    sheet(cards.map(card => card.face), remark, stroke: cut)
    // A sheet that is flipped on its long edge has its left at the right.
    if has-backs { sheet(cards.map(card => card.back), [The backs of sheet #number.], dir: rtl) }
  }
}

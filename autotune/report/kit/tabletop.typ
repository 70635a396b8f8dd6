// A grid of cards, or one back, for a virtual tabletop. tabletop.py gives the data.
#import "card.typ": back, card-height, card-width, cut-cards, face
#import "lettering.typ": missing-letters
#let data = json(bytes(sys.inputs.data))
#let deck = data.deck
// A point is a pixel, so every card begins at a whole one.
#let (width, height) = data.card.map(pixels => pixels * 1pt)
#set page(width: data.across * width, height: data.down * height, margin: 0pt)
#set text(font: "Libertinus Serif")

#let faces = deck.cards.map(card => (face(card, deck),) * card.copies).flatten()
#for (index, card) in (if data.is_back { (back(deck),) } else { faces }).enumerate() {
  let (x, y) = (width / card-width * 100%, height / card-height * 100%)
  let sized = scale(x: x, y: y, origin: top + left, card)
  let dx = calc.rem(index, data.across) * width
  place(top + left, dx: dx, dy: calc.quo(index, data.across) * height, sized)
}
#context {
  let notes = (cut-cards(), missing-letters(data.letters)).filter(note => note != none)
  [#metadata(notes) <notes>]
}

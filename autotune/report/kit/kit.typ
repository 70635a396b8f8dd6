// The playtest kit. pages.py gives the data.
#import "board.typ": board-sheets
#import "card.typ": cut-cards
#import "card_sheets.typ": card-sheets
#import "lettering.typ": breaking, missing-letters
#import "playtest.typ": playtest-sheet
#import "rules.typ": rules
#import "scores.typ": score-sheets
#let data = json(bytes(sys.inputs.data))
#let (wide, high) = data.paper.map(side => side * 1mm)
#set document(title: data.title)
#set text(font: "Libertinus Serif", size: 12pt, number-type: "lining")
#set page(width: wide, height: high, margin: data.margin * 1mm)

#{
  // Each page leaves a mark, so that the cards know how many come before them.
  set page(foreground: [#metadata(none) <before-the-cards>])
  if data.picture != none { board-sheets(data.picture) }
  page(margin: 18mm, {
    breaking(wide - 36mm, heading(text(22pt, data.headings.rules)))
    context {
      let notes = (..data.notes, cut-cards(), missing-letters(data.letters))
      let notes = notes.filter(note => note != none)
      [#metadata(notes) <notes>]
      if notes.len() > 0 {
        let listed = breaking(wide - 48mm, list(..notes))
        block(above: 5mm, stroke: 0.8pt, inset: 3mm, width: 100%, [*Notes on this print* #listed])
      }
    }
    rules(data.rules, wide - 36mm)
  })
  score-sheets(data.headings.scores, data.scores, data.score_rows, wide, high)
}

#if data.decks.len() > 0 {
  context card-sheets(data.decks, data.has_backs, query(<before-the-cards>).len())
}

#playtest-sheet(data.headings.playtest, data.playtest, wide, high)

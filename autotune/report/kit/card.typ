// The face and the back of one card. decks.py gives the decks.
#import "lettering.typ": breaking

// A poker card, so that it fits the usual sleeves.
#let card-width = 63mm
#let card-height = 88mm
#let edge = 3mm  // outside the frame, for a cut that strays
#let padding = 3mm  // inside it
#let room = card-width - 2 * (edge + padding)
#let tall = card-height - 2 * (edge + padding)
#let faint = luma(80)

// One for each deck, in turn. Only thin lines and small letters have them, to save ink.
#let colours = ("#1f4e8c", "#a32a2a", "#1d6b45", "#6b3a8f", "#9a5a00", "#0f6670").map(rgb)
#let colour-of(deck) = colours.at(calc.rem(deck.number, colours.len()))

// A card's letters shrink by these steps until they fit. If even the smallest don't, it says so.
#let shrinks = (1, 0.88, 0.76, 0.66, 0.57)
#let least-picture = 30mm  // it shrinks with the letters
#let least-initial = 24mm  // with less room to spare, a card that has no picture shows none
#let word-ends = regex("[\s\p{Han}\p{Hiragana}\p{Katakana}]")

// In the largest size, down to half, at which no word has to be broken. Call it in a context.
#let unbroken(words, size, width: room, style: text) = {
  let widths = words.split(word-ends).map(word => measure(text(size, style(word))).width)
  let share = 0.99 * width / calc.max(..widths, 1pt)
  if share >= 0.5 { return text(size * calc.min(share, 1), style(words)) }
  text(size * 0.75, breaking(width, style(words)))
}

// In the largest of the sizes that keeps within the height. Call it in a context.
#let fitted(words, sizes, height, style) = {
  let blocks = sizes.map(size => block(width: room, unbroken(words, size, style: style)))
  let found = blocks.find(one => measure(one).height <= height)
  if found != none { return found }
  block(height: height + 1mm, inset: (y: 0.5mm), clip: true, align(top, blocks.last()))
}

#let name-of(card, colour, shrink) = if card.name != "" {
  let rule = (bottom: 0.5pt + colour)
  block(width: room, inset: (bottom: 2.4mm), stroke: rule, align(left, {
    unbroken(card.name, 16pt * shrink, style: strong)
  }))
}

// Steps that lie within others are indented, and so can't be centred.
#let words-of(card, shrink) = if card.lines.len() > 0 {
  let size = shrink * if card.picture == none { 13pt } else { 11pt }
  let is-indented = card.lines.any(line => line.depth > 0)
  let lines = card.lines.map(line => {
    let indent = calc.min(line.depth * size, room / 2)
    block(width: room, inset: (left: indent), unbroken(line.text, size, width: room - indent))
  })
  align(if is-indented { left } else { center }, stack(spacing: 0.75 * size, ..lines))
}

// A short value stands large above its heading. A longer one follows its heading on a line.
#let fields-of(card, colour, shrink) = if card.fields.len() > 0 {
  let is-short(field) = field.value.clusters().len() <= 6 and field.heading.clusters().len() <= 24
  let short = card.fields.filter(is-short)
  let rows = calc.max(1, calc.ceil(short.len() / if shrink < 0.8 { 4 } else { 3 }))
  let across = calc.max(1, calc.ceil(short.len() / rows))
  let width = room / across - 1.5mm
  let value(field) = unbroken(field.value, 19pt * shrink, width: width - 1.5mm, style: strong)
  let heading(field) = text(colour, unbroken(field.heading, 6pt + 3pt * shrink, width: width))
  let row(fields) = align(center, grid(
    columns: (room / across,) * fields.len(), row-gutter: 2.1mm * shrink,
    ..fields.map(value).map(align.with(bottom)), ..fields.map(heading).map(align.with(top)),
  ))
  let line(field) = align(left, text(10pt * shrink, breaking(room, {
    text(colour, field.heading + ": ") + field.value
  })))
  let long = card.fields.filter(field => not is-short(field))
  block(width: room, inset: (top: 2.4mm), stroke: (top: 0.5pt + colour), {
    stack(spacing: 2.8mm * shrink, ..long.map(line), ..short.chunks(across).map(row))
  })
}

// In outline, where a picture would be. It tells cards apart from across the table.
#let initial(name, colour) = {
  let number = name.find(regex("^\d{1,3}\b"))
  let letter = if number != none { number } else { name.find(regex("[\p{L}\p{N}]\p{M}*")) }
  if letter != none {
    let ink = (fill: white, stroke: 0.6pt + colour, top-edge: "bounds", bottom-edge: "bounds")
    text(58pt, weight: "bold", ..ink, upper(letter))
  }
}

#let foot-of(card, deck, is-cut) = {
  let named = if deck.is_named_on_the_face {
    fitted(upper(deck.name), (8pt, 6pt), 6mm, text.with(tracking: 0.06em))
  }
  let notes = (if is-cut { "Cut short: see the rules." }, if card.note != "" { card.note })
  let lines = (..notes, named).filter(line => line != none)
  if lines.len() > 0 { block(width: room, text(8pt, faint, stack(spacing: 1.6mm, ..lines))) }
}

#let gap = 2.6mm
#let stacked(..parts) = {
  block(width: room, stack(spacing: gap, ..parts.pos().filter(part => part != none)))
}

// What lies within the frame. Call it in a context.
#let contents(card, deck) = {
  let colour = colour-of(deck)
  let foot = foot-of(card, deck, false)
  for shrink in shrinks {
    let name = name-of(card, colour, shrink)
    let words = words-of(card, shrink)
    let fields = fields-of(card, colour, shrink)
    let spare = tall - measure(stacked(name, words, fields, foot)).height - gap
    if card.picture != none and spare >= least-picture * shrink {
      let picture = image(card.picture, width: room, height: spare, fit: "contain")
      return stacked(name, picture, words, fields, foot)
    }
    if card.picture == none and spare >= 0mm {
      let letter = if spare >= least-initial and card.name != "" { initial(card.name, colour) }
      let middle = tall - measure(stacked(name, [], fields, foot)).height
      let body = align(horizon, stack(spacing: 2 * gap, ..(letter, words).filter(x => x != none)))
      return stacked(name, block(width: room, height: middle, body), fields, foot)
    }
  }
  // The name comes first only if it leaves room for what the card does.
  let shrink = shrinks.last()
  let name = name-of(card, colour, shrink)
  let rest = stacked(fields-of(card, colour, shrink), words-of(card, shrink))
  let parts = if measure(name).height < tall / 4 { (name, rest) } else { (rest, name) }
  let foot = foot-of(card, deck, true)
  let height = tall - measure(foot).height - gap
  let whole = place(top, dy: 0.5mm, stacked(..parts))
  stacked(block(width: room, height: height, clip: true, whole), foot)
  [#metadata(card.name) <cut-card>]
}

#let lettered(body) = {
  set text(font: "Libertinus Serif", number-type: "lining")
  set par(leading: 0.5em)
  block(width: card-width, height: card-height, inset: edge, align(center + top, body))
}

#let face(card, deck) = lettered(block(
  width: 100%, height: 100%, inset: padding, radius: 2.5mm, stroke: 0.9pt + colour-of(deck),
  context contents(card, deck),
))

// A rosette of thin lines. It keeps far from the edges, so a sheet that slips a little in the
// printer doesn't mark the cards. Decks differ in its petals too, for a printer with no colour.
#let back(deck) = lettered(context {
  let colour = colour-of(deck)
  let petals = (12, 4, 7, 3, 9, 5, 16).at(calc.rem(deck.number, 7))
  let rosette = block(width: 40mm, height: 40mm, {
    for turn in range(petals) {
      let petal = ellipse(width: 36mm, height: 14mm, stroke: 0.45pt + colour)
      place(center + horizon, rotate(turn * 180deg / petals, petal))
    }
    place(center + horizon, circle(radius: 20mm, stroke: 0.9pt + colour))
  })
  let label(body) = block(width: room, height: 12mm, align(horizon, text(colour, body)))
  align(horizon, stack(
    spacing: 3mm,
    label(fitted(deck.game, (12pt, 9pt, 7pt), 11mm, emph)),
    rosette,
    label(fitted(deck.name, (18pt, 13pt, 9pt, 7pt), 11mm, strong)),
  ))
})

// A note on the cards that were cut short, if any were. Call it in a context.
#let cut-cards() = {
  let names = query(<cut-card>).map(found => found.value).dedup()
  if names.len() > 0 {
    let short = names.filter(name => name != "" and name.len() < 60)
    let such = if short.len() > 0 { ", such as " + short.first() }
    "Some cards are too long to show in full" + such + ". Give them fewer words."
  }
}

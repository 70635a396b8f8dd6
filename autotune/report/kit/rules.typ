// The rules of the kit. rules.py gives the chapters. Their words are strings, and never markup.
#import "lettering.typ": breaking

#let styled(spans) = spans.map(span => {
  let words = text(span.text)
  if span.is_bold { words = strong(words) }
  if span.is_italic { emph(words) } else { words }
}).sum(default: [])

// The first row has the headings.
#let ruled(rows, width) = {
  let columns = rows.first().len()
  let inset = calc.min(2.5mm, width / columns / 8)
  let cell(spans) = breaking(width / columns - 2 * inset, styled(spans))
  set text(if columns > 6 { 10pt } else { 11pt })
  table(
    columns: columns, inset: (x: inset, y: 1.6mm), stroke: (x: none, y: 0.4pt + luma(140)),
    table.header(..rows.first().map(spans => strong(cell(spans)))),
    ..rows.slice(1).map(row => row.map(cell)).sum(default: ()),
  )
}

#let passage(line, indent, width) = {
  let hanging = if line.kind == "item" { 6mm } else { 0mm }
  let words = breaking(width - hanging - indent, styled(line.spans))
  let placed = block.with(spacing: 0.8em, inset: (left: indent), sticky: line.leads_on)
  if line.kind == "heading" {
    heading(level: 3, words)
  } else if line.kind == "table" {
    block(spacing: 1.1em, ruled(line.rows, width))
  } else if line.kind == "paragraph" {
    placed(spacing: 1.1em, words)
  } else {
    let bullet = if line.depth == 0 [•] else [–]
    let marker = if line.marker == "" { bullet } else { line.marker }
    let least = box(width: hanging, height: 0pt)  // so that the words of a list line up
    placed(grid(columns: (auto, 1fr), stack(least, pad(right: 1mm, marker)), words))
  }
}

#let rules(chapters, width) = {
  let lines = chapters.map(chapter => chapter.lines).sum(default: ())
  let step = calc.min(6mm, 100mm / calc.max(1, ..lines.map(line => line.depth)))
  for chapter in chapters {
    if chapter.title != "" { heading(level: 2, breaking(width, chapter.title)) }
    for line in chapter.lines { passage(line, line.depth * step, width) }
  }
}

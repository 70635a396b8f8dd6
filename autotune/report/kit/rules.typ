// The rules of the kit. rules.py gives the chapters.
#import "lettering.typ": breaking

#let rules(chapters, width) = {
  let deepest = calc.max(1, ..chapters.map(one => calc.max(..one.lines.map(line => line.depth))))
  let step = calc.min(6mm, 100mm / deepest)
  for chapter in chapters {
    heading(level: 2, chapter.title)
    for line in chapter.lines {
      let marker = if line.depth == 0 [•] else [–]
      let indent = line.depth * step
      let words = breaking(width - 6mm - indent, line.text)
      let leads-on = line.text.ends-with(":")
      block(spacing: 0.8em, inset: (left: indent), sticky: leads-on, list(marker: marker, words))
    }
  }
}

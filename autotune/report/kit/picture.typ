#import "lettering.typ": missing-letters
#let data = json(bytes(sys.inputs.data))
#let width = data.width * 0.75pt
#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(data.svg), format: "svg", width: width)
#context {
  let note = missing-letters(data.letters)
  [#metadata(if note == none { () } else { (note,) }) <notes>]
  if note != none { block(width: width, inset: 9pt, spacing: 0pt, note) }
}

// A designer's SVG, as large as it fits in so many pixels. artwork.py gives the data.
#let (width, height) = json(bytes(sys.inputs.data)).pixels.map(pixels => pixels * 1pt)
#set page(width: width, height: height, margin: 0pt, fill: none)
#image("drawing.svg", width: width, height: height, fit: "contain")

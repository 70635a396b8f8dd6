// The board, on one sheet or on several to tape together. board.py gives the picture.
#import "card_sheets.typ": cut

#let board-sheets(picture) = {
  let (across, down, is_flipped) = picture
  let (width, height) = (picture.width * 1mm, picture.height * 1mm)
  let whole = (width: across * width, height: down * height)
  let board = box(..whole, image(bytes(picture.svg), format: "svg", ..whole))
  for row in range(down) {
    for column in range(across) {
      page(flipped: is_flipped, align(center + horizon, {
        let share = place(top + left, dx: -column * width, dy: -row * height, board)
        block(width: width, height: height, clip: true, share)
        if across * down > 1 {
          place(center + horizon, rect(width: width, height: height, stroke: cut))
          place(bottom + center, dy: 2mm, text(9pt, luma(90))[
            Row #(row + 1) of #down, column #(column + 1) of #across.
            Cut along the dashes, and tape the sheets edge to edge.
          ])
        }
      }))
    }
  }
}

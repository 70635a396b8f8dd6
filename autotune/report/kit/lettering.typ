// Typst neither breaks a long word, nor says that it has no font for a letter. These do.

// Lets the words that are wider than `room` break between any two letters.
#let breaking(room, body) = {
  let always-fit = calc.floor(room / 24pt)  // letters, at our largest size. Measuring is slow
  show regex("\S{" + str(always-fit + 1) + ",}"): word => context {
    if measure(word).width > room { word.text.clusters().map(box).join() } else { word }
  }
  body
}

// A note on those of `letters` that no font has. They are set as the same box as a code that is no
// letter at all, so their ink has its size. Call it in a context.
#let missing-letters(letters) = {
  let ink(letter) = measure(text(top-edge: "bounds", bottom-edge: "bounds", letter))
  let none-at-all = ink("\u{dfffd}")
  let missing = letters.filter(one => ink(one.letter) == none-at-all).map(one => one.name)
  if missing.len() > 0 {
    let named = missing.slice(0, calc.min(missing.len(), 6))
    if missing.len() > named.len() { named.push(str(missing.len() - named.len()) + " more") }
    (
      "This machine has no font for " + named.join(", ", last: " and ")
        + ", so a box stands there. Install a font that has it, such as one of Noto, and print again."
    )
  }
}

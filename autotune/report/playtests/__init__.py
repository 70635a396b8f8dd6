"""What a playtest sheet says of a game: in words, on a page, and for a program."""

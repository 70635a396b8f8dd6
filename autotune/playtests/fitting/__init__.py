"""Finding a game's values from a sheet. The way in is `fit`."""

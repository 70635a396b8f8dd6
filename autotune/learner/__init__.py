"""Strong play: a player that learns any game by playing it against itself."""

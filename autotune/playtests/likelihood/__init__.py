"""How likely a sheet is, if the game is as its file says."""

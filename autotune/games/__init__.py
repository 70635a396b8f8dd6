"""Each kind of game, and how it becomes a Process. The rules of play are in `kernels/`."""

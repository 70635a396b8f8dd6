"""A pawn's game on the interpreter, so that it can be stepped, and can have effects."""

"""A Chain becomes numbers. Nothing here knows a game."""

"""Answers to queries about a game: solved where they can be, and otherwise sampled."""

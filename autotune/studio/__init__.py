"""The studio: a page on which a designer works on a game by hand, and the server behind it."""

"""The interface of a game that has to be played, and the built-in models."""

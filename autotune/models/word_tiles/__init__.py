"""A word-tile game for two players, each making the highest-scoring move that they know."""

from autotune.models.word_tiles.figures import MODEL

__all__ = ["MODEL"]

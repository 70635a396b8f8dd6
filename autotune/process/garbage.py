"""Freeing the games that nobody holds any more.

A game and its Chain refer to each other, so only Python's collector frees them. It goes by the
number of objects and not by their size, and so would leave gigabytes of old listings lying.
"""

import gc

_MOST_NODES = 2_000_000  # under 1 GB. With a quarter of that, a search took a seventh longer


class _Litter:
    def __init__(self) -> None:
        self.nodes = 0  # listed since the last collection

    def clear_if_much(self) -> None:
        if self.nodes > _MOST_NODES:
            self.nodes = 0
            gc.collect()


LITTER = _Litter()

"""Where each square lies in a board's picture."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from autotune.core.arrays import Ints
from autotune.games.board import Board

LAYOUTS = ("serpentine", "spiral", "ring")


def cells_of(board: Board) -> Ints:
    """By square from 0, its column and row. Row 0 is at the bottom, where the track begins."""
    return _cells(board.squares, min(board.columns, board.squares), board.layout)


@lru_cache(maxsize=8)
def _cells(count: int, columns: int, layout: str) -> Ints:
    if layout == "serpentine":
        row, along = np.divmod(np.arange(count), columns)
        cells = np.column_stack([np.where(row % 2, columns - 1 - along, along), row])
    else:
        cells = np.array([(at.real, at.imag) for at in _spiral(count, columns, layout == "ring")])
    return np.vstack([(-1, 0), cells]).astype(np.int64)


def _spiral(count: int, columns: int, is_ring: bool) -> Iterator[complex]:
    rows = -(-count // columns)
    if is_ring:  # the outermost turn of a spiral that is just large enough
        half = (count + 1) // 2 + 2
        columns = (half + 1) // 2
        rows = half - columns
    at = 0j
    way = 1 + 0j
    taken = set()
    for _ in range(count):
        yield at
        taken.add(at)
        ahead = at + way
        if ahead in taken or not (0 <= ahead.real < columns and 0 <= ahead.imag < rows):
            way *= 1j
        at += way

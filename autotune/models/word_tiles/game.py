"""The tiles, the board and the course of one game."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Ints
from autotune.models.kernels import words
from autotune.models.kernels.words import BLANK, BLANK_TILE, EMPTY, RACK, TileTable, Trie, WordRoom

_COUNTS = (9, 2, 2, 4, 12, 2, 3, 2, 9, 1, 1, 4, 2, 6, 8, 2, 1, 6, 4, 6, 4, 2, 2, 1, 2, 1, 2)
_VALUES = (1, 3, 3, 2, 1, 4, 2, 4, 1, 8, 5, 1, 3, 1, 1, 3, 10, 1, 1, 1, 1, 4, 4, 8, 4, 10, 0)
BAG = np.repeat(np.arange(27), _COUNTS)
# d and t double and triple a letter, and D and T a word. The rest of the board mirrors this corner.
PREMIUMS = ".dtDT"
_CORNER = """
    T..d...T
    .D...t..
    ..D...d.
    d..D...d
    ....D...
    .t...t..
    ..d...d.
    T..d...D
"""


class TileTurn(NamedTuple):
    rack: list[int]
    choices: int
    move: list[int] | None  # the columns words.SCORE to words.TILES; None is a pass
    scores: tuple[int, int]


def standard_board(size: int) -> list[str]:
    """A smaller board is the standard one without its outer rings."""
    half = [row + row[-2::-1] for row in _CORNER.split()]
    cut = (15 - size) // 2
    return [row[cut : 15 - cut] for row in (half + half[-2::-1])[cut : 15 - cut]]


def new_table(rows: Sequence[str]) -> TileTable:
    def times(double: str, triple: str) -> Ints:
        grid = np.pad([[{double: 2, triple: 3}.get(mark, 1) for mark in row] for row in rows], 1)
        return np.array([grid, grid.T], np.int64)

    letters = times("d", "t")
    values = np.zeros(2 * BLANK, np.int64)
    values[:27] = _VALUES
    return TileTable(np.full_like(letters, EMPTY), letters, times("D", "T"), values)


@lru_cache(maxsize=2)
def new_work(nodes: int, listed: int = 0) -> WordRoom:
    # Six letters can be laid in 22 ways with two blanks. Memory that isn't used is never touched.
    shapes = 32, 32, 2**RACK, 27, (22 * nodes, 4), (52 * (RACK + 1), 4), (1 + listed, 6)
    return WordRoom(*(np.zeros(shape, np.int64) for shape in shapes))


def squares_of(table: TileTable, move: Sequence[int]) -> list[tuple[int, int, int]]:
    """The row, column and tile of each tile that a move lays."""
    _, way, row, at, count, laid = move
    found: list[tuple[int, int, int]] = []
    while len(found) < count:
        at -= 1
        if table.tiles[way, row, at] == EMPTY:
            tile = laid >> 6 * len(found) & 63
            found.append((at, row, tile) if way else (row, at, tile))
    return found[::-1]


def turns(
    trie: Trie, known: Sequence[words.Bits], table: TileTable, bag: list[int]
) -> Iterator[TileTurn]:
    """It ends when a player is out of tiles or both pass. Tiles left over then count against."""
    work = new_work(len(trie.first))
    scores = [0, 0]
    racks = [bag[:RACK], bag[RACK : 2 * RACK]]
    bag = bag[2 * RACK :]
    player = passes = 0
    while passes < 2 and all(racks):
        rack = racks[player]
        held = sorted(racks[player])
        choices = words.find_moves(trie, known[player], table, np.array(held), work)
        move = work.moves[0].tolist() if choices else None
        passes = 0 if move else passes + 1
        for row, column, tile in squares_of(table, move) if move else ():
            table.tiles[0, row, column] = table.tiles[1, column, row] = tile
            rack.remove(BLANK_TILE if tile & BLANK else tile)
            rack += [bag.pop()] if bag else []
        scores[player] += move[words.SCORE] if move else 0
        if passes == 2 or not rack:
            left = [sum(_VALUES[tile] for tile in tiles) for tiles in racks]
            scores = [score - own for score, own in zip(scores, left, strict=True)]
            scores[player] += 0 if rack else sum(left)
        yield TileTurn(held, choices, move, (scores[0], scores[1]))
        player = 1 - player

"""A small game as a hidden Markov model: a matrix of chances for each kind of row that a log has.

That follows a long log in compiled code. A larger game is followed a row at a time.
"""

from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Floats, Ints
from autotune.playtests.likelihood.kernels.forward import follow
from autotune.playtests.likelihood.logs import WrittenLogs, matching

ENTRIES_A_ROW = 2_000  # of the matrices, which take as long to make as a row takes without them
MOST_ENTRIES = 10_000_000


class WholeTurns(NamedTuple):
    """By turn. Play starts from position 0."""

    sources: Ints
    targets: Ints
    chances: Floats
    shown: Floats  # and by column


def matrices_of(turns: WholeTurns, positions: int, logs: WrittenLogs) -> Floats:
    """Positions with the same future become one: the last face of a die seldom matters again."""
    kind, turn = np.nonzero(matching(turns.shown, logs.different[:, None]))
    shape = (positions, len(logs.different), positions)
    places = np.ravel_multi_index((turns.sources[turn], kind, turns.targets[turn]), shape)
    futures = np.bincount(places, turns.chances[turn], np.prod(shape)).reshape(shape)
    numbers: dict[bytes, int] = {}
    same = np.array([numbers.setdefault(one.tobytes(), len(numbers)) for one in futures])
    _, kept = np.unique(same, return_index=True)
    merged = futures[kept] @ np.eye(len(kept))[same]
    return np.ascontiguousarray(merged.transpose(1, 0, 2))


def chances_by(matrices: Floats, logs: WrittenLogs) -> Floats:
    """By turn, given those before it. A log is left at 0 from a row that can't be."""
    chances = np.zeros(len(logs.kinds))
    follow(matrices, logs.kinds, logs.first, np.zeros(2 * matrices.shape[1]), chances)
    return chances

"""The linear system of a game, (I - P) x = b, solved by the method that suits it.

1. Elimination in the game's own order, which is all that a track needs.
2. If that fills in, strongly connected components (Tarjan, 1972), one after another. Runs of small
   ones are eliminated together. A large one is eliminated in a minimum-degree order, or if that
   fills in too, solved by iteration.
3. An answer that iteration had a part in is kept only if its error is proven to be small: the
   inverse of I - P has no negative entry, so the error is at most the residual times the longest
   mean game. Otherwise the large components are eliminated after all, whatever it costs.
"""

from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints, Numbers, gather
from autotune.core.estimate import Unknown
from autotune.process.graph import components
from autotune.solver.factor import MOST_WORK, Factor, Matrix, TooTangled, sparse_order
from autotune.solver.iteration import Iteration

PRECISION = 1e-11  # of an iterated solution: its largest entry if solved right, its sum if left
_LARGE = 200  # states of a component; the densest smaller one is eliminated in 3 ms
# Elimination is tried for about as long as iteration would take: a start, and so much for each row.
_QUICK_WORK, _QUICK_WORK_A_ROW = 20_000_000, 100
_ROUNDING = 4 * float(np.finfo(float).eps)  # in a residual, for each unit of its terms


class _Block(NamedTuple):
    states: Ints
    solver: Factor | Iteration
    rows_out: Ints  # to later blocks


class System:
    """Solves over the `live` states, from each of which a pawn must be able to leave them."""

    def __init__(
        self,
        source: Ints,
        target: Ints,
        chance: Numbers,
        live: Flags,
        kept: Flags | None = None,
        most_work: int = MOST_WORK,
    ) -> None:
        """Rows that are not `kept` count as leaving."""
        self.size, self.states, self._most_work = len(live), np.flatnonzero(live), most_work
        whole = Matrix(source, target, chance, np.zeros(self.size, chance.dtype))
        self._matrix = whole.among(self.states, kept)
        try:
            factor = Factor(self._matrix, _quick_work(self._matrix))
            self._blocks = [_Block(np.arange(len(self.states)), factor, np.zeros(0, np.int64))]
        except TooTangled:
            if chance.dtype == object:
                raise
            self._blocks = self._by_components(may_iterate=True)

    @property
    def iterates(self) -> bool:
        return any(isinstance(block.solver, Iteration) for block in self._blocks)

    def right(self, gain: Numbers) -> Numbers:
        """From each state, the mean sum of `gain` over the live states visited."""
        return self._solve(gain, left=False)

    def left(self, entries: Numbers) -> Numbers:
        """The mean visits to each live state, for pawns that enter as given."""
        return self._solve(entries, left=True)

    def _by_components(self, may_iterate: bool) -> list[_Block]:
        matrix, count = self._matrix, len(self.states)
        component = components(matrix.source, matrix.target, count)
        # scipy numbers them last first, but doesn't promise to.
        if (component[matrix.source] < component[matrix.target]).any():
            component[:] = 0
        order = np.argsort(-component, kind="stable")
        large = np.where(np.bincount(component)[component] > _LARGE, component, -1)[order]
        cuts = [0, *(np.flatnonzero(np.diff(large)) + 1), count]
        block_of = np.empty(count, np.int64)
        block_of[order] = np.repeat(np.arange(len(cuts) - 1), np.diff(cuts))
        by_block = np.argsort(block_of[matrix.source], kind="stable")
        row_cuts = np.searchsorted(block_of[matrix.source][by_block], np.arange(len(cuts)))
        blocks = []
        for number, (low, high) in enumerate(pairwise(cuts)):
            states, rows = order[low:high], by_block[row_cuts[number] : row_cuts[number + 1]]
            own = Matrix(matrix.source[rows], matrix.target[rows], matrix.chance[rows], matrix.leak)
            rows_out = rows[block_of[own.target] != number]
            if large[low] >= 0:
                states = states[sparse_order(own.among(states))]
            inner = own.among(states)
            blocks.append(_Block(states, self._solver(inner, may_iterate), rows_out))
        return blocks

    def _solver(self, matrix: Matrix, may_iterate: bool) -> Factor | Iteration:
        if not may_iterate:
            return Factor(matrix, self._most_work)
        with suppress(TooTangled):
            return Factor(matrix, _quick_work(matrix))
        return Iteration(matrix)

    def _solve(self, given: Numbers, left: bool) -> Numbers:
        b = given[self.states].astype(self._matrix.chance.dtype)
        x = self._through_blocks(b, left)
        if self.iterates and not self._is_proven(b, x, left):
            self._blocks = self._by_components(may_iterate=False)
            x = self._through_blocks(b, left)
        if x.dtype != object and not np.isfinite(x).all():
            raise Unknown("is out of reach: it takes numbers above 1e308.")
        result = np.zeros(self.size, x.dtype)
        result[self.states] = np.maximum(x, 0) if self.iterates and (b >= 0).all() else x
        return result

    def _through_blocks(self, b: Numbers, left: bool) -> Numbers:
        """Visits flow forward through the blocks, and totals are passed back."""
        source, target, chance, _ = self._matrix
        x = b.copy()
        for states, solver, rows in self._blocks if left else reversed(self._blocks):
            if len(rows) and not left:
                np.add.at(x, source[rows], chance[rows] * x[target[rows]])
            x[states] = solver.solve(x[states], left)
            if len(rows) and left:
                np.add.at(x, target[rows], chance[rows] * x[source[rows]])
        return x

    def _residual(self, b: Floats, x: Floats, left: bool) -> Floats:
        """An upper bound on the size of each entry."""
        source, target, chance, _ = self._matrix
        to, of = (target, source) if left else (source, target)
        return np.asarray(abs(b + gather(to, chance * x[of], len(x)) - x) + _ROUNDING * abs(x))

    @cached_property
    def _longest_game(self) -> float:
        """An upper bound on the mean moves from any state."""
        ones = np.ones(len(self.states))
        moves = self._through_blocks(ones, left=False)
        doubt = self._residual(ones, moves, left=False).max()
        return float(moves.max() / (1 - doubt)) if doubt < 1 else np.inf

    def _is_proven(self, b: Floats, x: Floats, left: bool) -> bool:
        norm = np.sum if left else np.max
        with np.errstate(all="ignore"):
            error = self._longest_game * norm(self._residual(b, x, left))
            return bool(error <= PRECISION * norm(abs(x)))


def _quick_work(matrix: Matrix) -> int:
    return _QUICK_WORK + _QUICK_WORK_A_ROW * len(matrix.source)

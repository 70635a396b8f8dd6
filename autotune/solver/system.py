"""The linear system of a game, (I - P) x = b, solved by the method that suits it.

1. A small game is eliminated whole, with its strongly connected components (Tarjan, 1972) in order.
2. Otherwise they are solved one after another. A large one is eliminated in the game's own order,
   or in a sparse order, or if that fills in too, solved by iteration. After that, so is any other
   large one that pawns soon leave.
3. An answer that iteration had a part in is kept only if its error is proven to be small: the
   inverse of I - P has no negative entry, so the error is at most the residual times the longest
   mean game. Otherwise the large components are eliminated after all, whatever it costs.

To solve right, a chance may be below 0: the value beyond that row then counts for the other side.
"""

from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints, Numbers, gather, rows_from
from autotune.core.clock import checkpoint
from autotune.core.estimate import Unknown
from autotune.process.graph import ALL_ROWS, Components, components_from
from autotune.solver.factor import MOST_WORK, Factor, Matrix, TooTangled
from autotune.solver.iteration import Iteration
from autotune.solver.kernels import sweep
from autotune.solver.ordering import sparse_order

PRECISION = 1e-11  # of an iterated solution: its largest entry if solved right, its sum if left
_FEW_ROWS, _MIXING = 20_000, 10  # and so many times fewer, in a game that mixes
# Elimination is tried for about as long as iteration would take: a start, and so much for each row.
_QUICK_WORK = 20_000_000
_QUICK_WORK_A_ROW = 100
ROUNDING = 4 * float(np.finfo(float).eps)  # in a residual, for each unit of its terms
_MIXED = 500  # states of a component
_SMALL_DOUBT = 0.1  # of the longest game: a rough figure that is off by no more will do
_STATES_AT_A_GO = 20_000  # between two looks at the clock


class _Block(NamedTuple):
    states: Ints
    solver: Factor | Iteration

    def solved(
        self, b: Numbers, left: bool, guess: Floats | None = None, roughly: bool = False
    ) -> Numbers:
        """For its own states. The arrays that it is given are by all of them."""
        if isinstance(self.solver, Factor):
            return self.solver.solve(b[self.states], left)
        if left:
            return self.solver.left(b[self.states])
        start = None if guess is None else np.nan_to_num(guess[self.states], posinf=0, neginf=0)
        return self.solver.right(b[self.states], start, roughly)


class System:
    """Solves over the `live` states, from each of which a pawn must be able to leave them."""

    def __init__(
        self,
        first: Ints,
        target: Ints,
        chance: Numbers,
        live: Flags,
        kept: Flags = ALL_ROWS,
        parts: Components | None = None,
        mixes: bool = False,
    ) -> None:
        """Rows that are not `kept` count as leaving. A component is live as a whole, or not at all.

        A game that `mixes` is known to be too tangled to eliminate.
        """
        self._rows = (first, target, chance)
        self._live = live
        self._kept = kept
        self._parts = parts or components_from(np.flatnonzero(live), first, target, kept)
        self._rank = np.full(len(live), -1)  # room for `_matrix` to work in
        self._whole: _Block | None = None
        self._blocks: dict[int, _Block] = {}  # the large components
        self._may_iterate = True
        self._mixes = mixes
        self._is_tangled = False  # until a component is seen to fill in
        if len(target) <= _FEW_ROWS // (1 + _MIXING * mixes) or chance.dtype == object:
            states = np.flatnonzero(live)
            states = states[np.argsort(-self._parts.component[states], kind="stable")]
            try:
                self._whole = _Block(states, _quickly(self._matrix(states)))
            except TooTangled:
                if chance.dtype == object:
                    raise

    @property
    def iterates(self) -> bool:
        """Whether it has done so."""
        return any(isinstance(block.solver, Iteration) for block in self._blocks.values())

    def right(self, gain: Numbers, guess: Floats | None = None) -> Numbers:
        """From each state, the mean sum of `gain` over the live states visited.

        A good `guess` saves time, and a bad one does no harm.
        """
        return self._solve(gain, left=False, guess=guess)

    def left(self, entries: Numbers) -> Numbers:
        """The mean visits to each live state, for pawns that enter as given."""
        return self._solve(entries, left=True)

    def astray(self, entries: Floats, visits: Floats) -> float:
        """The share of pawns that these visits can't account for. No chance is off by more."""
        return float(self._residual(entries * self._live, visits, left=True).sum())

    def warm_up(self) -> None:
        """Compile what a large game would need."""
        sweep.pass_out(self._room[0], 0, self._swept(np.zeros(len(self._live)), left=True))

    def _matrix(self, states: Ints) -> Matrix:
        """Of only these states, in this order."""
        first, target, chance = self._rows
        source, rows = rows_from(first, states)
        self._rank[states] = np.arange(len(states))
        to = self._rank[target[rows]]
        chance = chance[rows]
        self._rank[states] = -1
        inside = (to >= 0) & self._kept[rows] if len(self._kept) else to >= 0
        leak = gather(source[~inside], np.abs(chance[~inside]), len(states))
        if (negative := inside & (chance < 0)).any():
            leak -= 2 * gather(source[negative], chance[negative], len(states))
        return Matrix(source[inside], to[inside], chance[inside], leak)

    def _large(self, number: int) -> _Block:
        states = np.sort(self._parts.order[self._parts.cuts[number] : self._parts.cuts[number + 1]])
        matrix = self._matrix(states)
        iteration = Iteration(matrix)
        if self._may_iterate and (self._mixes or (self._is_tangled and iteration.is_quick())):
            return _Block(states, iteration)
        with suppress(TooTangled):
            return _Block(states, _quickly(matrix))
        work = _quick_work(matrix) if self._may_iterate else MOST_WORK
        try:
            sparse = states[sparse_order(matrix, work)]
            return _Block(sparse, Factor(self._matrix(sparse), work))
        except TooTangled:
            if not self._may_iterate:
                raise
        self._is_tangled = True
        _, _, large = self._room
        large |= np.diff(self._parts.cuts) > _MIXED
        return _Block(states, iteration)

    def _solve(self, given: Numbers, left: bool, guess: Floats | None = None) -> Numbers:
        b = np.where(self._live, given, 0).astype(self._rows[2].dtype, copy=False)
        if self._whole:
            x = np.zeros_like(b)
            x[self._whole.states] = self._whole.solved(b, left)
        else:
            x = self._swept(b, left, guess)
        if self.iterates and not self._is_proven(b, x, left):
            self._may_iterate = False
            self._blocks = {}
            x = self._swept(b, left)
        if x.dtype != object and not np.isfinite(x).all():
            raise Unknown("is out of reach: it takes numbers above 1e308.")
        return np.maximum(x, 0) if self.iterates and (b >= 0).all() and not self._has_signs else x

    @cached_property
    def _room(self) -> tuple[sweep.Graph, sweep.Small, Flags]:
        (first, target, chance) = self._rows
        parts = self._parts
        rows = (first, target.astype(np.int32, copy=False), np.ascontiguousarray(chance))
        graph = sweep.Graph(*rows, self._kept, parts.component, parts.order, parts.cuts)
        large = (np.diff(parts.cuts) > _MIXED) & self._mixes
        return graph, sweep.new_small(len(self._live)), large

    def _swept(
        self, b: Floats, left: bool, guess: Floats | None = None, roughly: bool = False
    ) -> Floats:
        (graph, small, large) = self._room
        x = b.copy()
        done = 0
        at_a_go = 1 + _STATES_AT_A_GO * len(large) // (len(graph.order) + 1)
        while done < len(large):
            checkpoint()
            end = min(done + at_a_go, len(large))
            if (done := sweep.sweep(graph, small, large, self._live, x, left, done, end)) < end:
                number = len(large) - 1 - done if left else done
                done = done + 1
                if number not in self._blocks:
                    self._blocks[number] = self._large(number)
                block = self._blocks[number]
                x[block.states] = block.solved(x, left, guess, roughly)
                if left:
                    sweep.pass_out(graph, number, x)
        x[~self._live] = 0
        return x

    @cached_property
    def _has_signs(self) -> bool:
        return bool(self._rows[2].min(initial=0) < 0)

    def _residual(self, b: Floats, x: Floats, left: bool) -> Floats:
        """An upper bound on the size of each entry."""
        checkpoint()
        after = b.copy()
        sweep.add_a_move(self._room[0], x, after, left)
        return np.asarray((abs(after - x) + ROUNDING * abs(x)) * self._live)

    @cached_property
    def _longest_game(self) -> float:
        """An upper bound on the mean moves from any state."""
        if self._has_signs:
            first, target, chance = self._rows
            plain = System(first, target, np.abs(chance), self._live, self._kept, self._parts)
            plain._is_tangled = True
            return plain._longest_game
        ones = self._live.astype(float)
        moves = self._swept(ones, left=False, roughly=True)
        doubt = self._residual(ones, moves, left=False).max()
        if not doubt < _SMALL_DOUBT:
            moves = self._swept(ones, left=False, guess=moves)
            doubt = self._residual(ones, moves, left=False).max()
        return float(moves.max() / (1 - doubt)) if doubt < 1 else np.inf

    def _is_proven(self, b: Floats, x: Floats, left: bool) -> bool:
        norm = np.sum if left else np.max
        with np.errstate(all="ignore"):
            error = self._longest_game * norm(self._residual(b, x, left))
            return bool(error <= PRECISION * norm(abs(x)))


def _quick_work(matrix: Matrix) -> int:
    return _QUICK_WORK + _QUICK_WORK_A_ROW * len(matrix.source)


def _quickly(matrix: Matrix) -> Factor:
    return Factor(matrix, _quick_work(matrix))

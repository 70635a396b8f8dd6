"""Figures on (state, money), found level by level without building that larger chain.

This is Gauss-Seidel iteration, from the lowest level up, so that a sweep follows any run of
payments to its end and has to guess only past a gain. Each cell holds four figures. The first three
start as a guess and the fourth, DOUBT, as the chance that the guess is wrong. Sweeps carry all four
alike, so DOUBT always bounds the error.
"""

from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Flags, Floats, Ints, row_starts
from autotune.core.clock import checkpoint
from autotune.process import graph
from autotune.process.chain import Chain
from autotune.solver.factor import Factor, Matrix, TooTangled
from autotune.solver.kernels.levels import DOUBT, LANES, MOVES, LevelSums, sweep
from autotune.solver.purses import not_bounded, too_many_levels

# Work is counted in rows times levels, of which some 1e9 go in a second.
MOST_WORK = 6_000_000_000
_WORK_AT_A_GO = 100_000_000  # between two looks at the clock
_CALL = 10_000  # what a sweep costs besides its rows
_SWEEPS_AT_A_GO = 4  # between two looks at the doubt, which costs about as much as a sweep
_SLOW = 300  # sweeps, after which solving outright is tried
_STALLED = 1e-3  # the doubt has stopped falling, if it does by a smaller share than this
_OUTRIGHT_ROWS = 1_000_000
_OUTRIGHT_WORK_A_ROW = 500


class Inputs(NamedTuple):
    """Some rows also add in a cell of their own level, beyond those of the states."""

    rows: Ints
    cells: Ints


def program_of(
    chain: Chain, rise: Ints, live: Flags, width: int, inputs: Inputs | None = None
) -> LevelSums:
    """The steps of a sweep. Free moves stay inside a level, and their factors solve them."""
    mine = live[chain.source]
    free = mine & (rise == 0) & live[chain.target]
    rows = np.flatnonzero(mine & ~free)
    states = np.flatnonzero(live)
    offset = rise[rows] * width + chain.target[rows]
    if inputs:
        rows = np.append(rows, inputs.rows)
        offset = np.append(offset, inputs.cells)
    size = len(states)
    rank = np.cumsum(live) - 1
    step = rank[chain.source[rows]]
    weight = chain.chance[rows]
    moves = np.ones(size)
    if free.any():
        whole = Matrix(chain.source, chain.target, chain.chance, np.zeros(chain.size))
        factors = Factor(whole.among(states, free)).factors
        # Forward substitution joins the first pass over the states, and a second goes back.
        half = np.repeat(np.arange(2 * size), np.diff(factors.bounds))
        own = half // 2
        backward = half % 2 == 1
        last = 2 * size - 1
        values = factors.value[: len(half)] / np.where(backward, factors.pivot[own], 1)
        step = np.concatenate([step, np.where(backward, last - own, own), last - rank[states]])
        offset = np.concatenate([offset, states[factors.column[: len(half)]], states])
        weight = np.concatenate([weight, values, 1 / factors.pivot])
        states = np.append(states, states[::-1])
        moves = np.append(moves, np.zeros(size))
    order = np.argsort(step, kind="stable")
    return LevelSums(states, row_starts(step, len(states)), offset[order], weight[order], moves)


def sweep_levels(table: Floats, low: int, high: int, program: LevelSums) -> None:
    """`table` is by level, cell and lane."""
    at_a_go = max(_WORK_AT_A_GO // (len(program.offset) + 1), 1)
    for level in range(low, high, at_a_go):
        checkpoint()
        sweep(table.reshape(-1), table.shape[1], level, min(level + at_a_go, high), program)


class Levels:
    def __init__(self, chain: Chain, rise: Ints, live: Flags, most_work: int = MOST_WORK) -> None:
        """`rise` has the rows' changes of level. States that aren't live keep their cells."""
        self.chain = chain
        self.rise = rise
        self.live = live
        self._work_left = most_work
        mine = rise[live[chain.source]]
        self.gain = max(0, int(mine.max(initial=0)))
        self.fall = max(0, -int(mine.min(initial=0)))

    def solve(
        self, levels: int, guess: Callable[[Ints], Floats], doubt: Callable[[Floats], float]
    ) -> tuple[Floats, bool]:
        """The table for levels 0 to `levels` - 1, and whether `doubt` of it came down to 1.

        `guess` gives the cells of any levels, those below 0 and above the top too.
        """
        width = self.chain.size
        below = min(self.fall, levels)
        above = min(self.gain, levels)
        if (below + levels + above) * width > limits.MONEY_CELLS:
            raise too_many_levels(levels, width)
        rise = np.clip(self.rise, -below, above)
        program = program_of(self.chain, rise, self.live, width)
        work = levels * len(program.offset) + _CALL
        if self._work_left < work * (_SWEEPS_AT_A_GO if self.gain else 1):
            raise not_bounded()
        table = guess(np.arange(-below, levels + above))
        inside = table[below : below + levels]
        before = np.inf
        for sweeps in count(1):
            sweep_levels(table, below, below + levels, program)
            self._work_left -= work
            if not self.gain:
                break
            if self._work_left < 0:
                raise not_bounded()
            if sweeps % _SWEEPS_AT_A_GO:
                continue
            if doubt(inside) <= 1:
                break
            left = float(inside[: levels // 2 + 1, :, DOUBT].sum())
            stalled = left >= before * (1 - _STALLED)
            if sweeps == _SLOW or (stalled and inside[0, self.chain.start, DOUBT] > _STALLED):
                stalled |= self._solve_outright(table, rise, below, levels)
            if stalled:
                break
            before = left
        return inside, doubt(inside) <= 1

    def _solve_outright(self, table: Floats, rise: Ints, below: int, levels: int) -> bool:
        """Solve the whole (state, money) chain, where it is small. Sweeps can be endless."""
        chain = self.chain
        cells = table.reshape(-1, LANES)
        rows = np.flatnonzero(self.live[chain.source])
        work = _OUTRIGHT_WORK_A_ROW * len(rows) * levels
        if len(rows) * levels > _OUTRIGHT_ROWS or work > self._work_left:
            return False
        self._work_left -= work
        base = np.arange(below, below + levels)[:, None] * chain.size
        source = (base + chain.source[rows]).ravel()
        target = (base + rise[rows] * chain.size + chain.target[rows]).ravel()
        chance = np.tile(chain.chance[rows], levels)
        live = np.zeros(len(cells), np.bool_)
        live[source] = True
        live &= graph.distances(target, source, ~live) >= 0
        states = np.flatnonzero(live)
        try:
            matrix = Matrix(source, target, chance, np.zeros(len(cells))).among(states)
            factor = Factor(matrix, MOST_WORK // 4)
        except TooTangled:
            self._work_left -= MOST_WORK // 4
            return False
        for lane in range(LANES):
            known = np.where(live, 0, cells[:, lane])
            gain = np.bincount(source, chance * known[target], len(cells)) + (lane == MOVES)
            cells[states, lane] = factor.solve(gain[states], left=False)
        return True

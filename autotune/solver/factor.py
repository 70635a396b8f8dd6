"""Solving by elimination: the factors of I - P, for floats and for fractions."""

from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Ints, Numbers, gather, row_starts
from autotune.core.clock import checkpoint
from autotune.core.estimate import Unknown
from autotune.core.jit import for_numbers
from autotune.solver.kernels import elimination

# Work is counted in multiplications. Floats do some 1e9 a second, and fractions 1e5.
MOST_WORK = 20_000_000_000
_MOST_EXACT_WORK = 400_000
WORK_AT_A_GO, _EXACT_WORK_AT_A_GO = 100_000_000, 10_000  # between two looks at the clock
MOST_ENTRIES, _MOST_EXACT_ENTRIES = 60_000_000, 1_200_000  # 1 GB
_USUAL_FILL = 8  # entries of the factors for each of the matrix, to try first
_LEAST_PIVOT = 1e-290


class TooTangled(Unknown):
    def __init__(self) -> None:
        super().__init__("is out of reach: the game is too large and tangled to solve.")


class Matrix(NamedTuple):
    """Rows among states 0, 1, 2, ..., sorted by source, and each state's chance to leave them."""

    source: Ints
    target: Ints
    chance: Numbers
    leak: Numbers

    def among(self, states: Ints, kept: Flags | None = None) -> "Matrix":
        """Only these states, in this order. Rows that are not `kept` count as leaving."""
        rank = np.full(len(self.leak), -1)
        rank[states] = np.arange(len(states))
        source = rank[self.source]
        target = rank[self.target]
        inside = (source >= 0) & (target >= 0) & (True if kept is None else kept)
        leaving = (source >= 0) & ~inside
        leak = self.leak[states] + gather(source[leaving], self.chance[leaving], len(states))
        rows = np.flatnonzero(inside)
        if (states[1:] < states[:-1]).any():
            rows = rows[np.argsort(source[rows], kind="stable")]
        return Matrix(source[rows], target[rows], self.chance[rows], leak)


class Factor:
    """From each state of the matrix, a pawn must be able to leave it."""

    def __init__(self, matrix: Matrix, most_work: int = MOST_WORK) -> None:
        self.exact = matrix.chance.dtype == object
        most_work = _MOST_EXACT_WORK if self.exact else most_work
        most_entries = min(_MOST_EXACT_ENTRIES if self.exact else MOST_ENTRIES, most_work)
        usual = _USUAL_FILL * len(matrix.source) + len(matrix.leak)
        if not any(self._eliminate(matrix, room, most_work) for room in (usual, most_entries)):
            raise TooTangled
        if not self.exact and not (self.pivot > _LEAST_PIVOT).all():
            raise Unknown("is out of reach: some squares take over 1e290 moves to leave.")

    def _eliminate(self, matrix: Matrix, room: int, most_work: int) -> bool:
        """False if it needs more room."""
        count = len(matrix.leak)
        kind = matrix.chance.dtype
        # Pages that are never written cost no memory.
        self.factors = elimination.new_factors(count, room, kind)
        self.pivot = self.factors.pivot
        rows = (row_starts(matrix.source, count), matrix.target, matrix.chance, matrix.leak.copy())
        at_a_go = min(_EXACT_WORK_AT_A_GO if self.exact else WORK_AT_A_GO, most_work)
        eliminate = for_numbers(elimination.eliminate, matrix.chance)
        done = 0
        for _ in range(most_work // at_a_go):
            checkpoint()
            done = eliminate(*rows, self.factors, done, at_a_go)
            if done in (count, elimination.FILLED_IN):
                return done == count
        raise TooTangled

    def solve(self, given: Numbers, left: bool) -> Numbers:
        """The x with x (I - P) = given if `left`, else with (I - P) x = given."""
        x = given.astype(self.pivot.dtype)
        for_numbers(elimination.solve_left if left else elimination.solve_right, x)(self.factors, x)
        return x

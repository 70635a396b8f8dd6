"""Solving by iteration, for a large tangle in which play mixes fast: pawns that meet, say.

The method is BiCGSTAB (van der Vorst, 1992). Nothing is known of its error until `system.py` has
bounded it from the residual.
"""

import numpy as np

from autotune.core.arrays import Floats
from autotune.core.clock import checkpoint
from autotune.solver.factor import Matrix

_MOST_STEPS = 150  # a game that needs more is long and thin, and elimination suits it better
_REFINEMENTS = 3
_EACH_GAINS = 1e-6  # so that three of them reach the last digit


class Iteration:
    def __init__(self, matrix: Matrix) -> None:
        from scipy.sparse import coo_array, eye_array

        count = len(matrix.leak)
        moves = coo_array((matrix.chance, (matrix.source, matrix.target)), shape=(count, count))
        self._leaving = (eye_array(count) - moves).tocsr()

    def solve(self, given: Floats, left: bool) -> Floats:
        from scipy.sparse.linalg import bicgstab

        leaving = self._leaving.T if left else self._leaving
        # The method breaks down on a residual with few entries, as one start would give.
        x = np.full(len(given), np.abs(given).mean())
        for _ in range(_REFINEMENTS):
            residual = given - leaving @ x
            if size := np.abs(residual).max():
                with np.errstate(all="ignore"):
                    step, _ = bicgstab(
                        leaving,
                        residual / size,
                        rtol=_EACH_GAINS,
                        maxiter=_MOST_STEPS,
                        callback=lambda _: checkpoint(),
                    )
                    x += size * np.nan_to_num(step, nan=0, posinf=0, neginf=0)
        return x

"""Solving by iteration, for a large tangle in which play mixes fast: pawns that meet, say.

The method is BiCGSTAB (van der Vorst, 1992), on what a Gauss-Seidel sweep leaves undone. Nothing
is known of its error until the caller has bounded it from the residual.
"""

from collections.abc import Callable

import numpy as np

from autotune.core.arrays import Floats, row_starts
from autotune.core.clock import checkpoint
from autotune.solver.factor import Matrix
from autotune.solver.kernels.sweep import relax

_MOST_STEPS = 150  # a game that needs more is long and thin, and elimination suits it better
_REFINEMENTS = 3
_EACH_GAINS = 1e-7  # so that two of them nearly reach the last digit
_ENOUGH = 2  # times what two should leave


def converged(
    apply: Callable[[Floats], Floats], given: Floats, gain: float = _EACH_GAINS
) -> Floats:
    """The x with apply(x) = given, for a linear function that changes little."""
    from scipy.sparse.linalg import LinearOperator, bicgstab

    operator = LinearOperator((len(given),) * 2, apply, dtype=float)
    # The method breaks down on a residual with few entries, as one start would give.
    x = 2 * given - apply(given)
    for _ in range(_REFINEMENTS):
        residual = given - apply(x)
        if (size := np.abs(residual).sum()) <= _ENOUGH * gain**2 * np.abs(x).sum():
            break
        with np.errstate(all="ignore"):
            residual /= size
            step, _ = bicgstab(operator, residual, rtol=gain, maxiter=_MOST_STEPS)
            x += size * np.nan_to_num(step, copy=False, nan=0, posinf=0, neginf=0)
            del step  # each of these may take 100 MB
    return x


class Iteration:
    def __init__(self, matrix: Matrix) -> None:
        """Its states should be in the order of play."""
        self._rows = row_starts(matrix.source, len(matrix.leak)), matrix.target, matrix.chance

    def solve(self, given: Floats, left: bool) -> Floats:
        def swept(values: Floats, gains: Floats) -> Floats:
            checkpoint()
            relax(*self._rows, values := values.copy(), gains, left)
            return values

        nothing = np.zeros(len(given))
        if not left:
            return converged(lambda x: x - swept(x, nothing), swept(nothing, given))
        carried, visits = converged(lambda x: x - swept(x, nothing), given), np.zeros(len(given))
        swept(carried, visits)
        return visits

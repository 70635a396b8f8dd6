"""Solving by iteration, for a large tangle in which play mixes fast: pawns that meet, say.

It begins with Gauss-Seidel sweeps. If those are slow, it goes on with BiCGSTAB (van der Vorst,
1992), on what a sweep leaves undone. Nothing is known of its error until the caller has bounded it
from the residual.
"""

from collections.abc import Callable, Sequence

import numpy as np

from autotune.core.arrays import Floats, row_starts
from autotune.core.clock import checkpoint
from autotune.solver.factor import Matrix
from autotune.solver.kernels.sweep import relax

_MOST_STEPS = 150  # a game that needs more is long and thin, and elimination suits it better
_REFINEMENTS = 3
_EACH_GAINS = 1e-7  # so that two of them nearly reach the last digit
_ENOUGH = 2  # times what two should leave
_ROUGHLY_GAINS = 3e-3  # which mostly does for a bound on the length of a game
_ROUGH_CHANGE = 0.05  # moves: the same, for a plain sweep
_LAST_DIGIT = 1e-15
# A step of BiCGSTAB costs three sweeps or so. Plain ones win if they shrink the change so fast.
_JUDGED_OVER = 4
_SHRINKS = 0.3
_TRIAL_SWEEPS, _STILL_THERE = 10, 0.75  # iteration is quick if they leave no more of the pawns


def converged(
    apply: Callable[[Floats], Floats],
    given: Floats,
    gain: float = _EACH_GAINS,
    guess: Floats | None = None,
) -> Floats:
    """The x with apply(x) = given, for a linear function that changes little."""
    from scipy.sparse.linalg import LinearOperator, bicgstab

    operator = LinearOperator((len(given),) * 2, apply, dtype=float)
    # The method breaks down on a residual with few entries, as one start would give.
    x = 2 * given - apply(given) if guess is None else guess.copy()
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

    def is_quick(self) -> bool:
        """Whether pawns leave within a few sweeps."""
        first, target, chance = self._rows
        chance = np.abs(chance)
        staying = np.ones(len(first) - 1)
        nothing = np.zeros(len(first) - 1)
        for _ in range(_TRIAL_SWEEPS):
            checkpoint()
            relax(first, target, chance, staying, nothing, False)
            if staying.mean() <= _STILL_THERE:
                return True
        return False

    def right(self, gains: Floats, guess: Floats | None = None, roughly: bool = False) -> Floats:
        """`roughly` does for a bound on the length of a game, where each gain is 1 or more."""
        nothing = np.zeros(len(gains))
        x = nothing if guess is None else guess
        changes = list[float]()
        while _goes_well(changes):
            before = x
            x = self._swept(x, gains, left=False)
            changes.append(np.abs(x - before).max())
            if changes[-1] <= (_ROUGH_CHANGE if roughly else _LAST_DIGIT * np.abs(x).max()):
                return x
        return converged(
            lambda x: x - self._swept(x, nothing, left=False),
            self._swept(nothing, gains, left=False),
            _ROUGHLY_GAINS if roughly else _EACH_GAINS,
            x,
        )

    def left(self, entries: Floats) -> Floats:
        visits = np.zeros(len(entries))
        moving = entries.copy()
        carried = entries.copy()
        changes = list[float]()
        enough = _LAST_DIGIT * np.abs(entries).sum()
        while _goes_well(changes):
            checkpoint()
            relax(*self._rows, moving, visits, True)
            carried += moving
            changes.append(np.abs(moving).sum())
            if changes[-1] <= enough:
                break
        else:
            carried = converged(
                lambda x: x - self._swept(x, visits, left=True), entries, guess=carried
            )
        self._swept(carried, visits, left=True)
        return visits

    def _swept(self, values: Floats, gains: Floats, left: bool) -> Floats:
        checkpoint()
        relax(*self._rows, values := values.copy(), gains, left)
        return values


def _goes_well(changes: Sequence[float]) -> bool:
    """Whether plain sweeps, which changed so much, are still the quicker method."""
    return len(changes) <= _JUDGED_OVER or changes[-1] < _SHRINKS * changes[-1 - _JUDGED_OVER]

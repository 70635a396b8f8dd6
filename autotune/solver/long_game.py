"""Figures on (state, money) for a long game, in which the payments far outweigh the gains.

Sweeps alone would need one more for each gain in the longest game, and a table of every level. So
this sweeps the game *without* its gains, which takes one pass and a window of a few levels. Each
row that gains is given a correction: what the gain is worth at that level. The corrections follow
from the figures, and GMRES (Saad and Schultz, 1986) finds those that give themselves back. An error
in them is made once for each gain, which bounds the error of the figures.
"""

from collections.abc import Callable

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Flags, Floats, Ints
from autotune.process.chain import Chain
from autotune.solver.kernels.levels import DOUBT, LANES, MOVES
from autotune.solver.levels import Inputs, program_of, sweep_levels
from autotune.solver.purses import not_bounded, too_many_levels

_WINDOW_CELLS = 30_000  # 1 MB, so that a window stays in the processor's cache
_MOST_WORK = 12_000_000_000  # rows times levels, over all sweeps
_MOST_SWEEPS = 60
_KEPT_SWEEPS = 10  # GMRES keeps a table of corrections for each; this share of the cells' limit
_SETTLED = 1e-14  # the corrections' error, as a share of their size; about what floats allow


class LongGame:
    def __init__(self, chain: Chain, rise: Ints, live: Flags, levels: int) -> None:
        self.chain, self.levels = chain, levels
        rise = np.maximum(rise, -levels)
        mine = live[chain.source] & live[chain.target]
        gaining = np.flatnonzero(mine & (rise > 0))
        # A gain is swept as the least payment, unless there are free moves to solve for anyway.
        self._stand_in = 0 if (mine & (rise == 0)).any() else -1
        kinds, kind_of = np.unique(
            np.column_stack([chain.target[gaining], rise[gaining]]), axis=0, return_inverse=True
        )
        self._targets, self._gains = kinds.T
        self._width = chain.size + len(kinds)
        swept = np.where(rise > 0, np.where(mine, self._stand_in, 0), rise)
        self._fall = max(1, -int(swept.min()))
        top = levels + int(self._gains.max(initial=0))
        cells = max(2 * self._fall * self._width, _KEPT_SWEEPS * top * len(kinds), top)
        if cells > limits.MONEY_CELLS:
            raise too_many_levels(levels, chain.size)
        inputs = Inputs(gaining, chain.size + kind_of.ravel())
        self._program = program_of(chain, swept, live, self._width, inputs)
        self._sweeps = min(_MOST_WORK // (levels * len(self._program.offset) + 1), _MOST_SWEEPS)
        if self._sweeps < (_KEPT_SWEEPS if len(kinds) else 1):
            raise not_bounded()

    def solve(self, guess: Callable[[Ints], Floats], gains: float) -> Floats:
        """The start's cells, by level. `gains` bounds the mean number of them in a game."""
        shape = (self.levels, len(self._targets), LANES)
        cells, corrections = self._sweep(guess, np.zeros(shape))
        if not len(self._targets):
            return cells
        from scipy.sparse.linalg import LinearOperator, gmres

        scale = np.ones(LANES)
        scale[MOVES] = max(cells[:, MOVES].max(), 1)
        first = (corrections / scale).ravel()

        def less_their_effect(given: Floats) -> Floats:
            _, effect = self._sweep(guess, given.reshape(shape) * scale)
            return np.asarray(given - (effect / scale).ravel() + first)

        operator = LinearOperator((first.size,) * 2, less_their_effect, dtype=np.float64)
        found, _ = gmres(operator, first, rtol=_SETTLED, restart=self._sweeps, maxiter=1)
        cells, again = self._sweep(guess, found.reshape(shape) * scale)
        error = gains * np.abs(again / scale - found.reshape(shape)).max()
        cells[:, DOUBT] = np.abs(cells[:, DOUBT]) + 2 * error  # DOUBT itself has that error too
        return np.maximum(cells, 0)

    def _sweep(self, guess: Callable[[Ints], Floats], corrections: Floats) -> tuple[Floats, Floats]:
        """The start's cells with these corrections, and the corrections that follow from them."""
        size, fall, levels = self.chain.size, self._fall, self.levels
        height = max(_WINDOW_CELLS // self._width, fall)
        window = np.zeros((fall + height, self._width, LANES))
        window[:, :size] = guess(np.arange(-fall, height))
        watched, above = np.append(self._targets, self.chain.start), self._gains.max(initial=0)
        found = np.empty((1 + levels + above, len(watched), LANES))  # from level -1 up
        found[0] = window[fall - 1, watched]
        found[1 + levels :] = guess(np.array([levels]))[:, watched]
        for low in range(0, levels, height):
            count = min(height, levels - low)
            window[fall : fall + count, size:] = corrections[low : low + count]
            sweep_levels(window, fall, fall + count, self._program)
            found[1 + low : 1 + low + count] = window[fall : fall + count, watched]
            window[:fall] = window[height:]
        level, kind = np.arange(1, 1 + levels)[:, None], np.arange(len(self._targets))
        worth = found[level + self._gains, kind] - found[level + self._stand_in, kind]
        return found[1 : 1 + levels, -1], worth

"""Figures on (state, money) for a long game, in which the payments far outweigh the gains.

Sweeps alone would need one more for each gain in the longest game, and a table of every level. So
this sweeps the game *without* its gains, which takes one pass and a window of a few levels. Each
row that gains is given a correction: what the gain is worth at that level. The corrections follow
from the figures, and GMRES (Saad and Schultz, 1986) finds those that give themselves back. An error
in them is made once for each gain, which bounds the error of the figures.

A correction has the same effect on the levels above it, whichever level it is made on. So where
there are few kinds of gain, GMRES needs no sweeps, but only a convolution with that effect.
"""

from collections.abc import Callable

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Flags, Floats, Ints
from autotune.core.clock import checkpoint
from autotune.process.chain import Chain
from autotune.solver.kernels.levels import DOUBT, LANES, MOVES, LevelSums
from autotune.solver.levels import Inputs, program_of, sweep_levels
from autotune.solver.purses import not_bounded, too_many_levels

_WINDOW_CELLS = 30_000  # 1 MB, so that a window stays in the processor's cache
_MOST_WORK = 12_000_000_000  # rows times levels, over all sweeps
_MOST_SWEEPS = 60
_MOST_KINDS = 24  # of gain, for convolutions: it takes a sweep for each LANES of them to begin
_KEPT_SWEEPS = 10  # GMRES keeps a table of corrections for each; this share of the cells' limit
_SETTLED = 1e-14  # the corrections' error, as a share of their size; about what floats allow
Operator = Callable[[Floats], Floats]  # on corrections by level, kind and lane
Guess = Callable[[Ints], Floats]  # the cells of some levels


class LongGame:
    def __init__(self, chain: Chain, rise: Ints, live: Flags, levels: int) -> None:
        self.chain = chain
        self.levels = levels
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

    def solve(self, guess: Guess, gains: float) -> Floats:
        """The start's cells, by level. `gains` bounds the mean number of them in a game."""
        shape = (self.levels, len(self._targets), LANES)
        cells, corrections = self._sweep(guess, np.zeros(shape))
        if not len(self._targets):
            return cells
        from scipy.sparse.linalg import LinearOperator, gmres

        scale = np.ones(LANES)
        scale[MOVES] = max(cells[:, MOVES].max(), 1)
        first = (corrections / scale).ravel()

        def by_a_sweep(given: Floats) -> Floats:
            return np.asarray((self._sweep(guess, given * scale)[1] - corrections) / scale)

        def operator(function: Operator) -> "LinearOperator[np.float64]":
            def flat(given: Floats) -> Floats:
                checkpoint()
                return function(given.reshape(shape)).ravel()

            return LinearOperator((first.size,) * 2, flat, dtype=np.float64)

        kinds = len(self._targets)
        convolves = kinds <= _MOST_KINDS and self.levels * kinds**2 <= limits.MONEY_CELLS // 4
        effect, nearly_solve = self._convolutions() if convolves else (by_a_sweep, np.copy)
        system = operator(lambda given: given - effect(given))
        helper = operator(nearly_solve)
        found, _ = gmres(system, first, rtol=_SETTLED, restart=self._sweeps, maxiter=1, M=helper)
        cells, again = self._sweep(guess, found.reshape(shape) * scale)
        error = gains * np.abs(again / scale - found.reshape(shape)).max()
        cells[:, DOUBT] = np.abs(cells[:, DOUBT]) + 2 * error  # DOUBT itself has that error too
        return np.maximum(cells, 0)

    def _convolutions(self) -> tuple[Operator, Operator]:
        """The effect of corrections on the next ones; and a preconditioner for GMRES.

        That solves the system as if the levels lay on a circle (Strang, 1986).
        """
        from scipy import fft

        levels = self.levels
        kinds = len(self._targets)
        length = fft.next_fast_len(2 * levels, real=True)
        bare = self._program._replace(moves=np.zeros_like(self._program.moves))
        effects = []  # by level, target and the kind corrected
        for first in range(0, kinds, LANES):
            pulse = np.zeros((levels, kinds, LANES))
            pulse[0] = np.eye(kinds, LANES, -first)
            found = self._found(lambda at: np.zeros((len(at), self.chain.size, LANES)), pulse, bare)
            effects.append(found[1 : 1 + levels, :kinds])
        spectrum = fft.rfft(np.concatenate(effects, axis=2)[:, :, :kinds], length, axis=0)
        padding = (1, int(self._gains.max())), (0, 0), (0, 0)

        def convolved(corrections: Floats) -> Floats:
            product = spectrum @ fft.rfft(corrections, length, axis=0)
            return self._worth(np.pad(fft.irfft(product, length, axis=0)[:levels], padding))

        angles = 2j * np.pi * fft.rfftfreq(length)[:, None]
        shifts = np.exp(angles * self._gains) - np.exp(angles * self._stand_in)
        inverse = np.linalg.inv(np.eye(kinds) - shifts[:, :, None] * spectrum)

        def on_a_circle(given: Floats) -> Floats:
            return fft.irfft(inverse @ fft.rfft(given, length, axis=0), length, axis=0)[:levels]

        return convolved, on_a_circle

    def _sweep(self, guess: Guess, corrections: Floats) -> tuple[Floats, Floats]:
        """The start's cells with these corrections, and the corrections that follow from them."""
        found = self._found(guess, corrections, self._program)
        return found[1 : 1 + self.levels, -1], self._worth(found)

    def _worth(self, found: Floats) -> Floats:
        level = np.arange(1, 1 + self.levels)[:, None]
        kind = np.arange(len(self._targets))
        return np.asarray(found[level + self._gains, kind] - found[level + self._stand_in, kind])

    def _found(self, guess: Guess, corrections: Floats, program: LevelSums) -> Floats:
        """The cells of the gains' targets and of the start, from level -1 up."""
        size = self.chain.size
        fall = self._fall
        levels = self.levels
        height = max(_WINDOW_CELLS // self._width, fall)
        window = np.zeros((fall + height, self._width, LANES))
        window[:, :size] = guess(np.arange(-fall, height))
        watched = np.append(self._targets, self.chain.start)
        above = self._gains.max(initial=0)
        found = np.empty((1 + levels + above, len(watched), LANES))
        found[0] = window[fall - 1, watched]
        found[1 + levels :] = guess(np.array([levels]))[:, watched]
        for low in range(0, levels, height):
            count = min(height, levels - low)
            window[fall : fall + count, size:] = corrections[low : low + count]
            sweep_levels(window, fall, fall + count, program)
            found[1 + low : 1 + low + count] = window[fall : fall + count, watched]
            window[:fall] = window[height:]
        return found

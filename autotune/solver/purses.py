"""Figures on (state, money), found by carrying the first purse forward from the start.

Nothing is subtracted, so what has not yet been accounted for bounds the error. It suits a game whose
money rises and falls many times, such as a ring: one pass over the states plays a whole lap.
"""

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Flags, Ints
from autotune.core.clock import checkpoint
from autotune.core.estimate import Unknown
from autotune.core.records import blank_table
from autotune.process.chain import Chain
from autotune.solver.kernels.purses import Purses, Sums, Window, carry

_MOST_WORK = 12_000_000_000  # rows times levels; some 5e9 go in a second
_PASS = 50_000  # the same work as calling the kernel takes


class Carrier:
    def __init__(
        self, chain: Chain, rise: Ints, live: Flags, level: int, levels: int, by_turns: bool = False
    ) -> None:
        """The pawn starts on `level`, of `levels`. `by_turns` keeps apart who moves in which turn."""
        self.delay = chain.turns if by_turns else np.zeros_like(rise)
        self.slots = int(self.delay.max(initial=0)) + 1
        if not level < levels <= limits.MONEY_CELLS // (self.slots * chain.size):
            raise too_many_levels(levels, chain.size)
        self.chain, self.rise, self._passes = chain, rise, 0
        states = np.flatnonzero(live)
        self._order = states[np.argsort(chain.progress[states], kind="stable")]
        self._follows = np.full(chain.size, -1)
        self._follows[self._order] = np.arange(len(states))
        self.purses = Purses(
            mass=np.zeros((self.slots, chain.size, levels)),
            windows=blank_table(Window, self.slots * chain.size),
            settled=np.zeros(chain.size),
            rich=np.zeros(chain.size),
            taken=np.zeros(levels),
            sums=blank_table(Sums, 1),
        )
        self.purses.windows["low"] = levels
        self.purses.mass[0, chain.start, level] = 1
        self.purses.windows["low"][chain.start] = level
        self.purses.windows["high"][chain.start] = level + 1

    def carry(self, negligible: float, turn: int = 0) -> Sums:
        """One pass. Gives the sums so far."""
        checkpoint()
        chain, self._passes = self.chain, self._passes + 1
        rows = (chain.first, chain.target, chain.chance, self.rise, self.delay)
        carry(*rows, self._order, self._follows, self.purses, turn % self.slots, negligible)
        sums = Sums(*np.asarray(self.purses.sums)[0].item())
        if sums.work + _PASS * self._passes > _MOST_WORK:
            raise not_bounded()
        return sums


def too_many_levels(levels: int, positions: int) -> Unknown:
    return Unknown(
        f"is out of reach: it needs {levels:,} levels of money on {positions:,} positions. "
        "Amounts that share a larger step need fewer."
    )


def not_bounded() -> Unknown:
    return Unknown("could not be bounded: money rises and falls for too long.")

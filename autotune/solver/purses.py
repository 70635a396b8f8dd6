"""Figures on (state, money), found by carrying the first purse forward from the start.

Nothing is subtracted, so what has not yet been accounted for bounds the error. One pass over the
states plays a game on until it steps back, or on a ring for a whole lap, whatever it gains.
"""

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Flags, Floats, Ints
from autotune.core.clock import checkpoint
from autotune.core.estimate import Unknown
from autotune.core.records import blank_table
from autotune.process.chain import Chain
from autotune.solver.kernels.purses import Moves, Purses, Window, carry

# Work is counted in rows times levels, of which some 5e9 go in a second.
MOST_WORK = 12_000_000_000
_WORK_AT_A_GO = 200_000_000


class Carrier:
    def __init__(
        self,
        chain: Chain,
        rise: Ints,
        live: Flags,
        worth: Floats,
        risk: Floats,
        levels: range,
        by_turns: bool = False,
        most_work: int = MOST_WORK,
    ) -> None:
        """The pawn starts on the first of `levels`, and is followed from 0 up to their end."""
        delay = np.ascontiguousarray(chain.turns) if by_turns else np.zeros_like(rise)
        slots = int(delay.max(initial=0)) + 1
        self._work_left = most_work
        if not levels.start < levels.stop <= limits.MONEY_CELLS // (slots * chain.size):
            raise too_many_levels(levels.stop, chain.size)
        states = np.flatnonzero(live)
        order = states[np.argsort(chain.progress[states], kind="stable")]
        rank = np.full(chain.size, -1)
        rank[order] = np.arange(len(order))
        rows = (chain.first, chain.target, chain.chance, rise, delay)
        self._moves = Moves(*rows, order, rank, worth, risk * live)
        mass = np.zeros((slots, chain.size, levels.stop))
        windows = blank_table(Window, slots * chain.size)
        self._purses = Purses(mass, windows, np.zeros(levels.stop))
        windows["low"] = levels.stop
        mass[0, chain.start, levels.start] = 1
        windows["low"][chain.start] = levels.start
        windows["high"][chain.start] = levels.start + 1

    @property
    def playing(self) -> float:
        return float(self._purses.mass[:, :, : self._purses.windows["high"].max()].sum())

    def carry(self, log: Floats, negligible: float, enough: float, turn: int = 0) -> float:
        """Add a turn's figures to each row of `log`. Gives the mass that is left waiting."""
        done = 0
        waiting = 0.0
        while done < len(log):
            checkpoint()
            if self._work_left <= 0:
                raise not_bounded()
            budget = min(_WORK_AT_A_GO, self._work_left)
            played, waiting, work = carry(
                self._moves, self._purses, turn + done, log[done:], negligible, enough, budget
            )
            done = done + played
            self._work_left = self._work_left - work
        return waiting


def too_many_levels(levels: int, positions: int) -> Unknown:
    return Unknown(
        f"is out of reach: it needs {levels:,} levels of money on {positions:,} positions. "
        "Amounts that share a larger step need fewer."
    )


def not_bounded() -> Unknown:
    return Unknown("could not be bounded: money rises and falls for too long.")

"""The distribution of a tally that can rise and fall, such as a game's net spending."""

import numpy as np

from autotune.core.arrays import Floats, Ints
from autotune.core.estimate import Undefined
from autotune.process.funded import unit_of
from autotune.solver.bankruptcy import TIE
from autotune.solver.fall import FallBound, may_lose
from autotune.solver.kernels.levels import DOUBT, LANES, REACHED
from autotune.solver.levels import Levels
from autotune.solver.passage import Passage

_FIRST_SPAN = 64  # levels above 0; it doubles until the share is reached
_GAINS_IN_A_ROW = 16  # the room below 0, to begin with


def distribution(passage: Passage, per_row: Ints, share: float) -> tuple[Ints, Floats]:
    """Totals, and the chance that a game comes to no more, up to where that passes `share`."""
    chain = passage.chain
    if (passage.trapped[chain.source] & (per_row != 0)).any():
        raise Undefined("has no value: some games never end, and go on paying.")
    unit = unit_of(per_row)
    rise = -per_row // unit
    levels = Levels(chain, rise, may_lose(chain, -abs(rise)) & passage.reachable)
    fall, gain = (FallBound(chain, sign * rise, passage.reachable) for sign in (1, -1))
    span = _FIRST_SPAN
    margin = _GAINS_IN_A_ROW * levels.gain

    def guess(at: Ints) -> Floats:
        # A level is what the game may still cost. Guess that the rest of it is free.
        allowed = at - margin
        table = np.zeros((len(at), chain.size, LANES))
        table[allowed >= 0, :, REACHED] = 1
        table[:, :, DOUBT] = np.where(
            allowed[:, None] >= 0, fall.at(allowed), gain.at(-1 - allowed)
        )
        return table

    def doubt(cells: Floats) -> float:
        return float(cells[margin // 2 : margin + span, chain.start, DOUBT].max()) / (TIE / 10)

    while True:
        table, settled = levels.solve(2 * margin + span, guess, doubt)
        within = np.minimum(table[margin // 2 : margin + span, chain.start, REACHED], 1)
        if not settled or (margin and within[0] > TIE):
            margin = 2 * margin + 1
        elif within[-1] < share - TIE:
            span *= 2
        else:
            return (np.arange(len(within)) + margin // 2 - margin) * unit, within

"""Sweeps over the positions of a table that keep the mover first."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from autotune.core.arrays import Flags, Floats, Ints, SmallInts, unsigned, unsigned32
from autotune.core.bundles import Bundle
from autotune.core.jit import hot, prefetch

TOTALS = ("moves", "rounds", "meetings")
MOVES, ROUNDS, MEETINGS, NO_WINNER, WINS = range(5)  # the sums; each seat has its WINS
NO_SUMS = np.zeros(0)
_AHEAD = 24  # rows, whose positions are fetched from memory meanwhile


@dataclass(frozen=True, eq=False)
class Turning(Bundle):
    """As much of the table's Process as the sweeps read."""

    first: Ints
    target: SmallInts
    chance: Floats
    passed: NDArray[np.int16]  # by row: how many seats on the next move is
    spare: Floats  # room for twice the seats


@hot
def add_chances_to_meet(joint: Turning, deed: SmallInts, met: Ints, meets: Floats) -> None:
    """`deed` is by row, and `met` by deed."""
    for position in range(len(meets)):
        for row in range(joint.first[position], joint.first[position + 1]):
            meets[position] += joint.chance[row] * met[unsigned32(deed[row])]


@hot
def carry(joint: Turning, live: Flags, meets: Floats, mass: Floats, sums: Floats) -> None:
    """Move on the mass of each position in turn, by the seat whose move it is.

    What goes to a later position moves again. `sums`, unless it is empty, gains what happens.
    """
    seats = unsigned(mass.shape[1])
    flat = mass.reshape(-1)
    last = unsigned(len(joint.target) - 1)
    here = joint.spare
    for position in range(unsigned(len(live))):
        if not live[position]:
            continue
        for seat in range(seats):
            here[seat] = here[seat + seats] = flat[position * seats + seat]
            flat[position * seats + seat] = 0.0
        first = unsigned(joint.first[position])
        end = unsigned(joint.first[position + unsigned(1)])
        for row in range(first, end):
            prefetch(flat, unsigned32(joint.target[min(row + unsigned(_AHEAD), last)]) * seats)
            to = unsigned32(joint.target[row])
            chance = joint.chance[row]
            if seats == 1:
                flat[to] += chance * here[0]
                continue
            passed = unsigned(joint.passed[row])
            back = seats - (passed if passed <= seats else passed % seats)
            for seat in range(seats):
                flat[to * seats + seat] += chance * here[seat + back]
        for seat in range(unsigned(seats * (len(sums) > 0))):
            sums[MEETINGS] += here[seat] * meets[position]
            behind = (seat + seats - unsigned(1)) % seats
            for row in range(first, end):
                to = unsigned32(joint.target[row])
                flow = joint.chance[row] * here[seat]
                sums[MOVES] += flow
                sums[ROUNDS] += flow * ((unsigned(joint.passed[row]) + behind) // seats)
                if not live[to]:
                    sums[WINS + np.int64(seat) if to < seats else NO_WINNER] += flow
    for position in range(unsigned(len(live))):
        for seat in range(unsigned(seats * (not live[position]))):
            flat[position * seats + seat] = 0.0


@hot
def lengthen(joint: Turning, live: Flags, moves: Floats) -> float:
    """One sweep towards the mean moves left, from below. Gives the largest rise."""
    rise = 0.0
    for position in range(len(live) - 1, -1, -1):
        total = 1.0
        for row in range(unsigned(joint.first[position]), unsigned(joint.first[position + 1])):
            total += joint.chance[row] * moves[unsigned32(joint.target[row])]
        if live[position]:
            rise = max(rise, total - moves[position])
            moves[position] = total
    return rise

"""Carrying the chances of each balance forward along the moves, a whole row of levels at a time."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Floats, Ints
from autotune.core.jit import inline, summing
from autotune.core.records import Table


@dataclass
class Window:
    """The levels outside `low` to `high` - 1 hold nothing."""

    low: int
    high: int


@dataclass
class Sums:
    moves: float
    broke: float
    dropped: float  # as negligible
    waiting: float  # carried to a state that this pass had left behind
    work: float


class Purses(NamedTuple):
    mass: Floats  # by slot, state and level. Only a race by turns needs more than one slot
    windows: Table[Window]  # by slot and state, flat
    settled: Floats  # by state: has come to one where the money no longer matters
    rich: Floats  # by state: has come there with more than the top level
    taken: Floats  # by level: only room to work in
    sums: Table[Sums]  # one row


@inline
def _sum(values: Floats, low: int, high: int) -> float:
    total = 0.0
    for level in range(np.uint64(low), np.uint64(max(low, high))):
        total += values[level]
    return total


@summing
def carry(
    first: Ints,
    target: Ints,
    chance: Floats,
    rise: Ints,
    delay: Ints,
    order: Ints,
    follows: Ints,
    purses: Purses,
    slot: int,
    negligible: float,
) -> None:
    """Let each state in `order` make its move, with all the mass that it has in `slot`.

    A row adds `rise` levels, and lands `delay` slots later. `follows` has each state's rank in the
    order, or -1 where the money no longer matters. Levels below 0 are bankrupt.
    """
    slots, states, levels = purses.mass.shape
    sums, taken = purses.sums[0], purses.taken
    sums.waiting = 0.0
    for state in order:
        window, own = purses.windows[slot * states + state], purses.mass[slot, state]
        low, high = window.low, window.high
        window.low, window.high = levels, 0
        for level in range(np.uint64(min(low, high)), np.uint64(high)):
            taken[level], own[level] = own[level], 0.0
        while low < high and taken[low] < negligible:
            sums.dropped, low = sums.dropped + taken[low], low + 1
        while low < high and taken[high - 1] < negligible:
            sums.dropped, high = sums.dropped + taken[high - 1], high - 1
        if low >= high:
            continue
        whole = _sum(taken, low, high)
        sums.moves += whole
        sums.work += (high - low) * (first[state + 1] - first[state])
        for row in range(first[state], first[state + 1]):
            to, share, shift = target[row], chance[row], rise[row]
            solvent = min(max(low, -shift), high)
            sums.broke += share * _sum(taken, low, solvent)
            if follows[to] < 0:
                purses.settled[to] += share * _sum(taken, solvent, high)
                continue
            end = max(min(high, levels - shift), solvent)
            purses.rich[to] += share * _sum(taken, end, high)
            if solvent == end:
                continue
            later = (slot + delay[row]) % slots if delay[row] else slot
            there, to_window = purses.mass[later, to], purses.windows[later * states + to]
            to_window.low = min(to_window.low, solvent + shift)
            to_window.high = max(to_window.high, end + shift)
            begin, offset = np.uint64(solvent), np.uint64(solvent + shift)
            for level in range(np.uint64(end - solvent)):
                there[offset + level] += share * taken[begin + level]
            if later == slot and follows[to] <= follows[state]:
                sums.waiting += share * whole

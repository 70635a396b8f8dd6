"""Carrying the chances of each balance forward along the moves, a whole row of levels at a time."""

from dataclasses import dataclass

import numpy as np

from autotune.core.arrays import Floats, Ints
from autotune.core.bundles import Bundle
from autotune.core.jit import hot, inline_summing
from autotune.core.records import Table
from autotune.solver.kernels.levels import BROKE, DOUBT, LANES, MOVES

_A_ROW = 50  # the work of a row besides its levels


@dataclass
class Window:
    """The levels outside `low` to `high` - 1 hold nothing."""

    low: int
    high: int


@dataclass(frozen=True, eq=False)
class Moves(Bundle):
    first: Ints
    target: Ints
    chance: Floats
    rise: Ints  # in levels
    delay: Ints  # in slots
    order: Ints  # the states in which the money matters
    rank: Ints  # by state: its place in that order, or -1
    worth: Floats  # by state and lane: what coming there adds, where the money no longer matters
    risk: Floats  # by state: the doubt of coming there with more than the top level


@dataclass(frozen=True, eq=False)
class Purses(Bundle):
    mass: Floats  # by slot, state and level. Only a race by turns needs more than one slot
    windows: Table[Window]  # by slot and state, flat
    taken: Floats  # by level: only room to work in


@inline_summing
def _sum(values: Floats, low: int, high: int) -> float:
    total = 0.0
    for level in range(np.uint64(low), np.uint64(max(low, high))):
        total += values[level]
    return total


@inline_summing
def _pass(
    moves: Moves, purses: Purses, slot: int, negligible: float, sums: Floats
) -> tuple[float, int]:
    """Let each state make its move. Gives the mass left behind for the next pass, and the work."""
    slots, states, levels = purses.mass.shape
    taken = purses.taken
    waiting = 0.0
    work = len(moves.order)
    for state in moves.order:
        window = purses.windows[slot * states + state]
        own = purses.mass[slot, state]
        low = window.low
        high = window.high
        whole = 0.0
        window.low = levels
        window.high = 0
        while low < high and own[low] < negligible:
            sums[DOUBT] = sums[DOUBT] + own[low]
            own[low] = 0.0
            low = low + 1
        while low < high and own[high - 1] < negligible:
            sums[DOUBT] = sums[DOUBT] + own[high - 1]
            own[high - 1] = 0.0
            high = high - 1
        if low >= high:
            continue
        for level in range(np.uint64(low), np.uint64(high)):
            whole += own[level]
            taken[level] = own[level]
            own[level] = 0.0
        sums[MOVES] += whole
        for row in range(moves.first[state], moves.first[state + 1]):
            to = moves.target[row]
            share = moves.chance[row]
            shift = moves.rise[row]
            solvent = min(max(low, -shift), high)
            end = max(min(high, levels - shift), solvent) if moves.rank[to] >= 0 else solvent
            sums[BROKE] += share * _sum(taken, low, solvent)
            work += _A_ROW + high - low
            if end < high:
                settled = share * _sum(taken, end, high)
                sums[DOUBT] += settled * moves.risk[to]
                for lane in range(LANES):
                    sums[lane] += settled * moves.worth[to, lane]
            if solvent == end:
                continue
            later = slot + moves.delay[row] - slots * (slot + moves.delay[row] >= slots)
            there = purses.mass[later, to]
            to_window = purses.windows[later * states + to]
            to_window.low = min(to_window.low, solvent + shift)
            to_window.high = max(to_window.high, end + shift)
            begin = np.uint64(solvent)
            offset = np.uint64(solvent + shift)
            for level in range(np.uint64(end - solvent)):
                there[offset + level] += share * taken[begin + level]
            if later == slot and moves.rank[to] <= moves.rank[state]:
                waiting += share * whole
    return waiting, work


@hot
def carry(
    moves: Moves,
    purses: Purses,
    turn: int,
    log: Floats,
    negligible: float,
    enough: float,
    budget: int,
) -> tuple[int, float, int]:
    """Play a turn for each row of `log`, from `turn` on, and add there what it came to.

    A turn is over once no more than `enough` is left waiting in it. With one slot, that is the
    whole game. Gives how many were played within the budget, the mass waiting, and the work.
    """
    played = 0
    waiting = 1.0
    work = 0
    while played < len(log) and work < budget:
        waiting, more = _pass(
            moves, purses, (turn + played) % len(purses.mass), negligible, log[played]
        )
        played = played + (waiting <= enough)
        work = work + more
    return played, waiting, work

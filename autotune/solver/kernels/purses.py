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
    taken, waiting, work = purses.taken, 0.0, len(moves.order)
    for state in moves.order:
        window, own = purses.windows[slot * states + state], purses.mass[slot, state]
        low, high, whole = window.low, window.high, 0.0
        window.low, window.high = levels, 0
        while low < high and own[low] < negligible:
            sums[DOUBT], own[low], low = sums[DOUBT] + own[low], 0.0, low + 1
        while low < high and own[high - 1] < negligible:
            sums[DOUBT], own[high - 1], high = sums[DOUBT] + own[high - 1], 0.0, high - 1
        if low >= high:
            continue
        for level in range(np.uint64(low), np.uint64(high)):
            whole += own[level]
            taken[level], own[level] = own[level], 0.0
        sums[MOVES] += whole
        for row in range(moves.first[state], moves.first[state + 1]):
            to, share, shift = moves.target[row], moves.chance[row], moves.rise[row]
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
            there, to_window = purses.mass[later, to], purses.windows[later * states + to]
            to_window.low = min(to_window.low, solvent + shift)
            to_window.high = max(to_window.high, end + shift)
            begin, offset = np.uint64(solvent), np.uint64(solvent + shift)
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
    played, waiting, work = 0, 1.0, 0
    while played < len(log) and work < budget:
        waiting, more = _pass(
            moves, purses, (turn + played) % len(purses.mass), negligible, log[played]
        )
        played, work = played + (waiting <= enough), work + more
    return played, waiting, work

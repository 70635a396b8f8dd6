"""Carrying the pawn's distribution forward, move by move and turn by turn."""

import numpy as np

from autotune.core.arrays import Floats, Ints, Numbers
from autotune.core.jit import hot, summing
from autotune.process.kernels.seats import sole_leader
from autotune.process.seats import OUT_OF_THE_RACE

_NEGLIGIBLE = 1e-40  # so that a turn with rolls again comes to an end


@summing
def advance(
    first: Ints,
    target: Ints,
    chance: Numbers,
    watched: Numbers,
    mass: Numbers,
    spare: Numbers,
    log: Numbers,
    floor: float,
) -> None:
    """Make a move for each row of `log`, and write there the mean of each row of `watched`.

    `spare` is all zeros, before and after. Masses up to `floor` are dropped.
    """
    for move in range(len(log)):
        for state in range(len(mass)):
            here = mass[state]
            low = np.uint64(first[state])
            high = np.uint64(first[state + 1])
            if here > floor:  # subnormal numbers are slow, and too small to matter
                if low == high:
                    spare[state] += here
                for row in range(low, high):
                    spare[np.uint64(target[row])] += here * chance[row]
        for state in range(len(mass)):
            mass[state] = spare[state]
            spare[state] = 0
        for what in range(len(watched)):
            mean = 0 * mass[0]
            for state in range(len(mass)):
                mean += mass[state] * watched[what, state]
            log[move, what] = mean


@hot
def settle(
    first: Ints, target: Ints, chance: Numbers, free: Ints, mass: Numbers, left: float, rounds: int
) -> bool:
    """Move the mass off the `free` states, until only so much is `left`. False if it never is."""
    for _ in range(rounds):
        for index in range(len(free)):
            state = free[index]
            here = mass[state]
            mass[state] = 0
            for row in range(first[state], first[state + 1] if here else 0):
                mass[target[row]] += here * chance[row]
        remaining = 0 * mass[0]
        for index in range(len(free)):
            remaining += mass[free[index]]
        if remaining <= left:
            return True
    return False


@hot
def find_leaders(standings: Ints, leaders: Ints) -> None:
    for row in range(len(leaders)):
        leaders[row] = sole_leader(standings[row], OUT_OF_THE_RACE)


@hot
def play_turns(
    first: Ints,
    target: Ints,
    chance: Floats,
    turns: Ints,
    fate: Ints,
    due: Floats,
    begin: int,
    log: Floats,
    most_work: int,
) -> bool:
    """Play turns from `begin` on. due[t % len(due)] is the mass that moves next in turn t.

    A state's fate is the column of `log` that counts arrivals there, or 0 if play goes on. Column 0
    counts the moves. False if one turn takes over `most_work` rows.
    """
    for turn in range(len(log)):
        slot = (begin + turn) % len(due)
        for _ in range(most_work // (len(target) + len(fate)) + 2):
            again = 0.0
            for state in range(len(fate)):
                here = due[slot, state]
                if here == 0.0:
                    continue
                due[slot, state] = 0.0
                log[turn, 0] += here
                for row in (
                    range(first[state], first[state + 1]) if here > _NEGLIGIBLE else range(0)
                ):
                    flow = here * chance[row]
                    if fate[target[row]]:
                        log[turn, fate[target[row]]] += flow
                    else:
                        later = slot + turns[row]
                        due[later if later < len(due) else later - len(due), target[row]] += flow
                        if not turns[row]:
                            again += flow
            if again == 0.0:
                break
        else:
            return False
    return True

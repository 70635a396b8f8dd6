"""Carrying the pawn's distribution forward, move by move and turn by turn."""

from autotune.core.chain import Floats, Ints, Numbers
from autotune.core.jit import hot


@hot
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
    """Make a move for each row of `log`, and write there the mean of each column of `watched`."""
    for move in range(len(log)):
        for state in range(len(mass)):
            here = mass[state]
            if here > floor:  # subnormal numbers are slow, and too small to matter
                if first[state] == first[state + 1]:
                    spare[state] += here
                for row in range(first[state], first[state + 1]):
                    spare[target[row]] += here * chance[row]
        for state in range(len(mass)):
            here = mass[state] = spare[state]
            if here > 0:
                spare[state] = 0
                for what in range(log.shape[1]):
                    log[move, what] += here * watched[state, what]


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
) -> bool:
    """Play turns from `begin` on. due[t % len(due)] is the mass that moves next in turn t.

    A state's fate is the column of `log` that counts arrivals there, or 0 if play goes on. Column 0
    counts the moves. False if a turn goes on and on.
    """
    for turn in range(len(log)):
        slot = (begin + turn) % len(due)
        for _ in range(100_000):
            again = 0.0
            for state in range(len(fate)):
                here = due[slot, state]
                if here == 0.0:
                    continue
                due[slot, state] = 0.0
                log[turn, 0] += here
                for row in range(first[state], first[state + 1]) if here > 1e-40 else range(0):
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

"""Working up through the levels of money."""

import numpy as np

from autotune.core.chain import Flags, Floats, Ints
from autotune.core.jit import hot

LANES = 4


@hot
def sweep(
    table: Floats,
    width: int,
    low: int,
    high: int,
    state: Ints,
    first: Ints,
    offset: Ints,
    weight: Floats,
    moves: Floats,
) -> None:
    """One Gauss-Seidel pass over the levels from `low` up to `high`.

    `table` holds four figures a state, `width` states a level. Step i sets those of state[i]
    to a weighted sum of the cells at some offsets, and adds moves[i] to the third figure.
    """
    one, two, three = np.uint64(1), np.uint64(2), np.uint64(3)  # unsigned: no test for wrapping
    for level in range(low, high):
        base = level * width
        for i in range(len(state)):
            a, b, c, d = 0.0, 0.0, moves[i], 0.0
            for row in range(np.uint64(first[i]), np.uint64(first[i + 1])):
                cell = np.uint64(LANES * (base + offset[row]))
                a += weight[row] * table[cell]
                b += weight[row] * table[cell + one]
                c += weight[row] * table[cell + two]
                d += weight[row] * table[cell + three]
            cell = np.uint64(LANES * (base + state[i]))
            table[cell], table[cell + one], table[cell + two], table[cell + three] = a, b, c, d


@hot
def find_barrier(
    first: Ints, target: Ints, weight: Floats, risky: Flags, barrier: Floats, rounds: int
) -> bool:
    """Raise `barrier` until each risky state's is at least the weighted sum of its targets'."""
    for _ in range(rounds):
        settled = True
        for state in range(len(barrier) - 1, -1, -1):
            if risky[state]:
                total = 0.0
                for row in range(first[state], first[state + 1]):
                    total += weight[row] * barrier[target[row]]
                if total > barrier[state]:
                    if total > 1e100:
                        return False
                    barrier[state] = total * (1 + 1e-5)  # overshoot a little, so as to stop
                    settled = False
        if settled:
            return True
    return False

"""Working up through the levels of money."""

from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints
from autotune.core.jit import hot

LANES = 4
REACHED, BROKE, MOVES, DOUBT = range(LANES)
_BLOWN_UP = 1e100
_OVERSHOOT = 1 + 1e-5  # so that raising a barrier comes to a stop


class LevelSums(NamedTuple):
    """Step i sets a state's cell to a weighted sum of the cells at some offsets."""

    state: Ints
    first: Ints  # by step: where its offsets and weights begin
    offset: Ints
    weight: Floats
    moves: Floats  # by step: added to MOVES


@hot
def sweep(table: Floats, width: int, low: int, high: int, program: LevelSums) -> None:
    """One pass over the levels from `low` up to `high`. A level has `width` cells of LANES figures.

    The four sums fill one vector register.
    """
    state, first, offset, weight, moves = program
    one, two, three = np.uint64(1), np.uint64(2), np.uint64(3)  # unsigned: no test for wrapping
    for level in range(low, high):
        base = level * width
        for i in range(len(state)):
            a = 0.0
            b = 0.0
            c = moves[i]
            d = 0.0
            for row in range(np.uint64(first[i]), np.uint64(first[i + 1])):
                cell = np.uint64(LANES * (base + offset[row]))
                a += weight[row] * table[cell]
                b += weight[row] * table[cell + one]
                c += weight[row] * table[cell + two]
                d += weight[row] * table[cell + three]
            cell = np.uint64(LANES * (base + state[i]))
            table[cell] = a
            table[cell + one] = b
            table[cell + two] = c
            table[cell + three] = d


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
                    if total > _BLOWN_UP:
                        return False
                    barrier[state] = total * _OVERSHOOT
                    settled = False
        if settled:
            return True
    return False

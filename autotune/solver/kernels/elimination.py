"""Sparse elimination that never subtracts (Grassmann, Taksar and Heyman, 1985).

Each pivot is the sum of the chances of leaving its state, so tiny chances keep their digits.
Python runs the same code on fractions.
"""

from autotune.core.chain import Ints, Numbers
from autotune.core.jit import hot

NO_ROOM, TOO_LONG, DONE = -1, -2, 0


@hot
def eliminate(
    first: Ints,
    target: Ints,
    chance: Numbers,
    leak: Numbers,
    bounds: Ints,
    column: Ints,
    value: Numbers,
    pivot: Numbers,
    work: Numbers,
    seen: Ints,
    heap: Ints,
    budget: int,
) -> int:
    """Factor I - P by rows. `leak` is each state's chance of leaving the system.

    Row i keeps its multipliers in bounds[2i]:bounds[2i+1], and later columns up to bounds[2i+2].
    """
    used = 0
    for i in range(len(pivot)):
        queued = 0
        columns, values, scale = target, chance, 1 + 0 * leak[i]
        low, high = first[i], first[i + 1]
        bounds[2 * i + 1] = used
        while True:
            # Add a row to `work`: first the state's own, then each earlier one that it reaches.
            budget -= high - low
            for at in range(low, high):
                j = columns[at]
                if seen[j] == i:
                    work[j] += scale * values[at]
                elif j != i:
                    seen[j] = i
                    work[j] = scale * values[at]
                    hole = queued
                    queued += 1
                    while hole and heap[(hole - 1) >> 1] > j:
                        heap[hole] = heap[(hole - 1) >> 1]
                        hole = (hole - 1) >> 1
                    heap[hole] = j
            if budget < 0:
                return TOO_LONG
            if used + queued > len(column):
                return NO_ROOM
            if not queued or heap[0] > i:
                break
            k = heap[0]
            queued -= 1
            hole = 0
            while 2 * hole + 1 < queued:
                child = 2 * hole + 1
                if child + 1 < queued and heap[child + 1] < heap[child]:
                    child += 1
                if heap[child] >= heap[queued]:
                    break
                heap[hole] = heap[child]
                hole = child
            heap[hole] = heap[queued]
            scale = work[k] / pivot[k]
            column[used], value[used] = k, scale
            used += 1
            leak[i] += scale * leak[k]
            columns, values = column, value
            low, high = bounds[2 * k + 1], bounds[2 * k + 2]
        bounds[2 * i + 1] = used
        pivot[i] = leak[i]
        for at in range(queued):
            column[used], value[used] = heap[at], work[heap[at]]
            pivot[i] += value[used]
            used += 1
        bounds[2 * i + 2] = used
    return DONE


@hot
def solve_right(bounds: Ints, column: Ints, value: Numbers, pivot: Numbers, x: Numbers) -> None:
    """Replace x by the y with (I - P) y = x."""
    for i in range(len(x)):
        total = x[i]
        for at in range(bounds[2 * i], bounds[2 * i + 1]):
            total += value[at] * x[column[at]]
        x[i] = total
    for i in range(len(x) - 1, -1, -1):
        total = x[i]
        for at in range(bounds[2 * i + 1], bounds[2 * i + 2]):
            total += value[at] * x[column[at]]
        x[i] = total / pivot[i]


@hot
def solve_left(bounds: Ints, column: Ints, value: Numbers, pivot: Numbers, x: Numbers) -> None:
    """Replace x by the y with y (I - P) = x."""
    for i in range(len(x)):
        x[i] /= pivot[i]
        for at in range(bounds[2 * i + 1], bounds[2 * i + 2]):
            x[column[at]] += value[at] * x[i]
    for i in range(len(x) - 1, -1, -1):
        for at in range(bounds[2 * i], bounds[2 * i + 1]):
            x[column[at]] += value[at] * x[i]

"""Sparse elimination that never subtracts (Grassmann, Taksar and Heyman, 1985).

Each pivot is the sum of the chances of leaving its state, so tiny chances keep their digits.
Python runs the same code on fractions.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from autotune.core.arrays import Floats, Ints, Numbers
from autotune.core.bundles import Bundle
from autotune.core.jit import hot

FILLED_IN = -1


@dataclass(frozen=True, eq=False)
class Factors(Bundle):
    """Row i has its multipliers in bounds[2i]:bounds[2i+1], then later columns to bounds[2i+2]."""

    bounds: Ints
    column: Ints
    value: Numbers
    pivot: Numbers
    work: Numbers  # this and the next two are only room to work in
    seen: Ints
    heap: Ints


def new_factors(states: int, entries: int, kind: DTypeLike = np.float64) -> Factors:
    return Factors(
        bounds=np.zeros(2 * states + 1, np.int64),
        column=np.empty(entries, np.int64),
        value=np.empty(entries, kind),
        pivot=np.zeros(states, kind),
        work=np.zeros(states, kind),
        seen=np.zeros(states, np.int64),
        heap=np.zeros(states + 1, np.int64),
    )


@hot
def eliminate(
    first: Ints,
    target: Ints,
    chance: Numbers,
    leak: Numbers,
    factors: Factors,
    begin: int,
    budget: int,
) -> int:
    """Factor I - P by rows, from `begin` on. `leak` is each state's chance of leaving the system.

    Gives the next row, once there is none or `budget` multiplications are spent; or FILLED_IN.
    """
    bounds = factors.bounds
    column = factors.column
    value = factors.value
    pivot = factors.pivot
    work = factors.work
    seen = factors.seen
    heap = factors.heap
    for i in range(0 if begin else len(leak)):
        seen[i] = -1
    used = bounds[2 * begin]
    for i in range(begin, len(leak)):
        if budget < 0:
            return i
        queued = 0
        columns = target
        values = chance
        scale = 1 + 0 * leak[i]
        low = first[i]
        high = first[i + 1]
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
            if used + queued > len(column):
                return FILLED_IN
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
            column[used] = k
            value[used] = scale
            used += 1
            leak[i] += scale * leak[k]
            columns = column
            values = value
            low = bounds[2 * k + 1]
            high = bounds[2 * k + 2]
        bounds[2 * i + 1] = used
        pivot[i] = leak[i]
        for at in range(queued):
            column[used] = heap[at]
            value[used] = work[heap[at]]
            pivot[i] += value[used]
            used += 1
        bounds[2 * i + 2] = used
    return len(leak)


@hot
def solve_right(factors: Factors, x: Numbers) -> None:
    """Replace x by the y with (I - P) y = x."""
    bounds = factors.bounds
    column = factors.column
    value = factors.value
    pivot = factors.pivot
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
def solve_right_abreast(factors: Factors, x: Floats) -> None:
    """The same for each column of x."""
    bounds = factors.bounds
    column = factors.column
    value = factors.value
    pivot = factors.pivot
    size, width = x.shape
    for half in range(2 * size):
        i, upper = (half, 0) if half < size else (2 * size - 1 - half, 1)
        for at in range(bounds[2 * i + upper], bounds[2 * i + upper + 1]):
            own = x[i]
            other = x[column[at]]
            share = value[at]
            for j in range(np.uint64(width)):
                own[j] += share * other[j]
        for j in range(np.uint64(width * upper)):
            x[i, j] /= pivot[i]


@hot
def solve_left(factors: Factors, x: Numbers) -> None:
    """Replace x by the y with y (I - P) = x."""
    bounds = factors.bounds
    column = factors.column
    value = factors.value
    pivot = factors.pivot
    for i in range(len(x)):
        x[i] /= pivot[i]
        for at in range(bounds[2 * i + 1], bounds[2 * i + 2]):
            x[column[at]] += value[at] * x[i]
    for i in range(len(x) - 1, -1, -1):
        for at in range(bounds[2 * i], bounds[2 * i + 1]):
            x[column[at]] += value[at] * x[i]

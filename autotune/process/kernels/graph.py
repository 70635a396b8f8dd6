"""Searching the graph of moves."""

import numpy as np

from autotune.core.arrays import Flags, Ints
from autotune.core.jit import kernel


@kernel
def distances(source: Ints, target: Ints, seeds: Flags) -> Ints:
    """The fewest rows from any seed to each state, or -1. The rows may be in any order."""
    size = len(seeds)
    head = np.full(size, -1)
    link = np.full(len(source), -1)
    for row in range(len(source)):
        link[row] = head[source[row]]
        head[source[row]] = row
    distance = np.full(size, -1)
    queue = np.full(size, -1)
    queued = 0
    for state in range(size):
        if seeds[state]:
            distance[state] = 0
            queue[queued] = state
            queued += 1
    done = 0
    while done < queued:
        state = queue[done]
        done += 1
        row = head[state]
        while row >= 0:
            if distance[target[row]] < 0:
                distance[target[row]] = distance[state] + 1
                queue[queued] = target[row]
                queued += 1
            row = link[row]
    return distance

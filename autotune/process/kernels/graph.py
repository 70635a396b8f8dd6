"""Searching the graph of moves."""

import numpy as np

from autotune.core.arrays import Flags, Ints, SmallInts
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


@kernel
def strong_components(
    first: Ints, target: Ints, kept: Flags, roots: Ints
) -> tuple[SmallInts, SmallInts, SmallInts, Flags]:
    """Tarjan's (1972) method, without recursion, over the rows that are `kept`: all, if empty.

    Gives the fields of `graph.Components`.
    """
    size = len(first) - 1
    component = np.full(size, -1, np.int32)
    low = np.zeros(size, np.int32)
    order = np.empty(size, np.int32)
    cuts = np.zeros(size + 1, np.int32)
    leaves = np.zeros(size, np.bool_)
    closed = np.empty(size, np.bool_)
    path = np.empty((size, 4), np.int32)  # a state, its next row, its number, and `finished` then
    waiting = np.empty(size, np.int32)
    finished = 0
    seen = 0
    count = 0
    for root in range(len(roots)):
        depth = -1
        new = -1 if low[roots[root]] else roots[root]
        while new >= 0 or depth >= 0:
            if new >= 0:
                depth = depth + 1
                seen = seen + 1
                path[depth, 0] = new
                path[depth, 1] = first[new]
                path[depth, 2] = seen
                path[depth, 3] = finished
                low[new] = seen
                new = -1
            state = np.uint32(path[depth, 0])
            for row in range(np.uint64(path[depth, 1]), np.uint64(first[state + np.uint32(1)])):
                if not len(kept) or kept[row]:
                    other = np.uint32(target[row])
                    if not low[other]:
                        path[depth, 1] = row
                        new = np.int64(other)
                        break
                    if component[other] < 0:
                        low[state] = min(low[state], low[other])
                    else:
                        leaves[state] = True
            if new >= 0:
                continue
            waiting[finished] = state
            finished = finished + 1
            if low[state] == path[depth, 2]:
                closed[count] = True
                cuts[count + 1] = cuts[count] + finished - path[depth, 3]
                for member in range(finished - path[depth, 3]):
                    other = np.uint32(waiting[path[depth, 3] + member])
                    order[cuts[count] + member] = other
                    component[other] = count
                    closed[count] &= not leaves[other]
                finished = path[depth, 3]
                count = count + 1
            depth -= 1
    return component, order[: cuts[count]], cuts[: count + 1], closed[:count]


@kernel
def cheapest(first: Ints, target: Ints, free: Flags, start: int) -> Ints:
    """The fewest rows to each state, where those from a `free` state don't count."""
    size = len(free)
    distance = np.full(size, size)
    now = np.full(size, start)
    later = np.empty(size, np.int64)
    distance[start] = 0
    waiting = 1
    moves = 0
    while waiting:
        done = 0
        queued = 0
        while done < waiting:
            state = now[done]
            done = done + 1
            for row in range(first[state], first[state + 1] * (distance[state] == moves)):
                to = target[row]
                if free[state] and distance[to] > moves:
                    distance[to] = moves
                    now[waiting] = to
                    waiting = waiting + 1
                elif distance[to] > moves + 1:
                    distance[to] = moves + 1
                    later[queued] = to
                    queued = queued + 1
        now, later = later, now
        waiting = queued
        moves += 1
    return distance

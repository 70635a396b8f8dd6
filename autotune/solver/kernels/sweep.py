"""Solving a large system one strongly connected component after another.

A small component is eliminated afresh each time, in room that stays in the processor's cache. That
is about as quick as keeping its factors, and a game of millions of rows needs no copy of them.
"""

from dataclasses import dataclass

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints, SmallInts, unsigned, unsigned32
from autotune.core.bundles import Bundle
from autotune.core.jit import hot, inline, inner
from autotune.solver.kernels.elimination import (
    Factors,
    eliminate,
    new_factors,
    solve_left,
    solve_right,
)

SMALL_STATES = 5_000
_SMALL_ROWS = 200_000
_SMALL_ENTRIES = 400_000
_WORK, _WORK_A_ROW = 3_000_000, 100  # the first will do for any component of 200 states


@dataclass(frozen=True, eq=False)
class Graph(Bundle):
    """Rows, and their `graph.Components`."""

    first: Ints
    target: SmallInts
    chance: Floats
    kept: Flags  # by row, or empty for all. The others count as leaving the system
    component: SmallInts
    order: SmallInts
    cuts: SmallInts


@dataclass(frozen=True, eq=False)
class Small(Bundle):
    """Room for one small component."""

    rank: SmallInts  # by state: its place in its component
    first: Ints
    target: Ints
    chance: Floats
    leak: Floats
    x: Floats
    factors: Factors


def new_small(states: int) -> Small:
    most = min(states, SMALL_STATES)
    entries = min(most * most, _SMALL_ENTRIES)
    return Small(
        rank=np.empty(states, np.int32),
        first=np.empty(most + 1, np.int64),
        target=np.empty(_SMALL_ROWS, np.int64),
        chance=np.empty(_SMALL_ROWS),
        leak=np.empty(most),
        x=np.empty(most),
        factors=new_factors(most, entries),
    )


@inline
def _is_kept(graph: Graph, row: int) -> bool:
    return not len(graph.kept) or bool(graph.kept[row])


@inline
def rows_of(graph: Graph, state: int) -> range:
    return range(unsigned(graph.first[state]), unsigned(graph.first[state + unsigned32(1)]))


@inner
def factor_small(graph: Graph, small: Small, number: int) -> bool:
    """False if the component is too large or too tangled for that."""
    begin = graph.cuts[number]
    count = graph.cuts[number + 1] - graph.cuts[number]
    rows = 0
    if count > len(small.leak):
        return False
    for rank in range(count):
        small.rank[graph.order[begin + rank]] = rank
    for rank in range(count):
        state = unsigned32(graph.order[begin + rank])
        leak = 0.0
        small.first[rank] = rows
        if rows + graph.first[state + unsigned32(1)] - graph.first[state] > len(small.target):
            return False
        for row in rows_of(graph, state):
            to = unsigned32(graph.target[row])
            if graph.component[to] != number or not _is_kept(graph, row):
                leak += abs(graph.chance[row])
            elif graph.chance[row]:
                leak += abs(graph.chance[row]) - graph.chance[row]
                small.target[rows] = small.rank[to]
                small.chance[rows] = graph.chance[row]
                rows += 1
        small.leak[rank] = leak
    small.first[count] = rows
    work = _WORK + _WORK_A_ROW * rows
    leaks = small.leak[:count]
    done = eliminate(small.first, small.target, small.chance, leaks, small.factors, 0, work)
    return bool(done == count)


@inline
def solve_small(graph: Graph, small: Small, number: int, x: Floats, left: bool) -> None:
    """With its factors."""
    begin = graph.cuts[number]
    count = graph.cuts[number + 1] - graph.cuts[number]
    for rank in range(count):
        small.x[rank] = x[unsigned32(graph.order[begin + rank])]
    if left:
        solve_left(small.factors, small.x[:count])
    else:
        solve_right(small.factors, small.x[:count])
    for rank in range(count):
        x[unsigned32(graph.order[begin + rank])] = small.x[rank]


@inline
def pass_on(graph: Graph, number: int, x: Floats, left: bool) -> float:
    """Along the rows out of a component: visits flow forward, and totals are passed back.

    Gives the chance of not staying put, if it has only one state.
    """
    moving = 0.0
    for at in range(unsigned(graph.cuts[number]), unsigned(graph.cuts[number + 1])):
        state = unsigned32(graph.order[at])
        total = x[state]
        for row in rows_of(graph, state):
            to = unsigned32(graph.target[row])
            is_kept = _is_kept(graph, row)
            moving += abs(graph.chance[row]) - graph.chance[row] * (to == state and is_kept)
            if graph.component[to] != number and is_kept:
                if left:
                    x[to] += total * graph.chance[row]
                else:
                    total += graph.chance[row] * x[to]
        x[state] = total
    return moving


@hot
def sweep(
    graph: Graph,
    small: Small,
    large: Flags,
    live: Flags,
    x: Floats,
    left: bool,
    done: int,
    end: int,
) -> int:
    """Solve the components up to the `end`th, counted in the order of solving.

    Gives how many are done. If that is fewer, the next is now marked `large`. The caller solves it,
    and then sees to its rows with `pass_out`.
    """
    for step in range(done, end):
        number = len(large) - 1 - step if left else step
        begin = graph.cuts[number]
        count = graph.cuts[number + 1] - graph.cuts[number]
        state = unsigned32(graph.order[begin])
        is_empty = left
        for at in range(begin, begin + count * left):
            is_empty &= not x[unsigned32(graph.order[at])]
        if is_empty or not live[state]:
            continue
        moving = 0.0 if left else pass_on(graph, number, x, False)
        if count == 1:
            for row in rows_of(graph, state) if left else range(unsigned(0), unsigned(0)):
                stays = graph.target[row] == state and _is_kept(graph, row)
                moving += 0.0 if stays else graph.chance[row]
            x[state] /= moving
        elif not large[number] and factor_small(graph, small, number):
            solve_small(graph, small, number, x, left)
        else:
            large[number] = True
            return step
        if left:
            pass_on(graph, number, x, True)
    return end


@hot
def pass_out(graph: Graph, number: int, x: Floats) -> None:
    pass_on(graph, number, x, True)


@hot
def add_a_move(graph: Graph, x: Floats, total: Floats, left: bool) -> None:
    """Add x P to the total if `left`, else P x."""
    for state in range(unsigned(len(x))):
        for row in rows_of(graph, state):
            to = unsigned32(graph.target[row])
            if _is_kept(graph, row):
                if left:
                    total[to] += x[state] * graph.chance[row]
                else:
                    total[state] += graph.chance[row] * x[to]


@hot
def relax(first: Ints, target: Ints, chance: Floats, x: Floats, gains: Floats, left: bool) -> None:
    """A Gauss-Seidel sweep. Totals are passed back, last state first, each with its gain.

    If `left`, the mass in x moves on, first state first, and `gains` is set to what each had.
    """
    for at in range(len(x)):
        state = unsigned(at if left else len(x) - 1 - at)
        here = x[state] if left else gains[state]
        if left:
            x[state] = 0.0
            gains[state] = here
        for row in range(unsigned(first[state]), unsigned(first[state + unsigned(1)])):
            if left:
                x[unsigned(target[row])] += here * chance[row]
            else:
                here += chance[row] * x[unsigned(target[row])]
        if not left:
            x[state] = here

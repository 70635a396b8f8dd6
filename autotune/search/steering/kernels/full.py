"""Solving a candidate in full, with the solver's own elimination.

Each move is given a tiny chance that the player walks away. So a trap needs no special care: its
games are just very long, and the share who walk away is the share who would never end.
"""

import math
from dataclasses import dataclass
from typing import Generic, NamedTuple

from autotune.core.arrays import Flags, Floats, unsigned
from autotune.core.bundles import Bundle
from autotune.core.jit import inline, inner
from autotune.process.kernels.moves import Rows
from autotune.process.kernels.process import Deed, Node, Process
from autotune.process.names import Ending
from autotune.solver.kernels.elimination import (
    FILLED_IN,
    Factors,
    eliminate,
    solve_left,
    solve_right,
)

WALKS_AWAY = 1e-14  # so that a game of 10,000 moves is right in ten digits
ANY_WORK = 2**62


@dataclass(frozen=True, eq=False)
class Full(Bundle, Generic[Deed]):
    """Room to work in. A scorer lists the Process, and makes the rows of it."""

    process: Process[Deed]
    rows: Rows
    factors: Factors
    too_dense: Flags  # one entry: the factors lacked room
    leak: Floats  # this and the next are by state
    visits: Floats
    work: Floats  # three more such arrays
    by_row: Floats


@inline
def start_of(full: Full[Deed]) -> int:
    return int(full.rows.state[full.process.filled[0].start])


@inline
def node_at(full: Full[Deed], state: int) -> Node:
    return full.process.nodes[unsigned(full.rows.node[unsigned(state)])]


@inline
def rows_of(full: Full[Deed], state: int) -> range:
    first = full.rows.first
    return range(unsigned(first[unsigned(state)]), unsigned(first[unsigned(state + 1)]))


@inner
def factor(full: Full[Deed], stops: bool) -> bool:
    """And find the visits. False if it needs more room.

    If the game `stops` early, its chances are those in `by_row`. What they lack goes to `work[0]`.
    """
    rows = full.rows
    states = rows.counted[0].states
    chance = full.by_row if stops else rows.chance
    for state in range(states):
        full.leak[state] = WALKS_AWAY if rows.first[state] < rows.first[state + 1] else 1.0
        full.visits[state] = 0.0
        if stops:
            lacks = 0.0
            for row in rows_of(full, state):
                lacks += rows.chance[row] - chance[row]
            full.leak[state] += lacks
            full.work[0, state] = lacks
    done = eliminate(rows.first, rows.target, chance, full.leak[:states], full.factors, 0, ANY_WORK)
    full.too_dense[0] = done == FILLED_IN
    if done == FILLED_IN:
        return False
    full.visits[start_of(full)] = 1.0
    solve_left(full.factors, full.visits[:states])
    return True


@inline
def mean_step(full: Full[Deed], state: int) -> float:
    """Of the amounts in `by_row`."""
    total = 0.0
    for row in rows_of(full, state):
        total += full.rows.chance[row] * full.by_row[row]
    return total


@inner
def mean_of(full: Full[Deed]) -> float:
    """Over a game, of the amounts in `by_row`."""
    total = 0.0
    for state in range(full.rows.counted[0].states):
        total += full.visits[unsigned(state)] * mean_step(full, state)
    return total


@inner
def variance_of(full: Full[Deed]) -> float:
    """A total's square is the sum of each amount times itself and twice all that follows it."""
    rows = full.rows
    states = rows.counted[0].states
    later = full.work[0]
    for state in range(states):
        later[state] = mean_step(full, state)
    solve_right(full.factors, later[:states])
    square = 0.0
    for state in range(states):
        for row in rows_of(full, state):
            amount = full.by_row[row]
            flow = full.visits[state] * rows.chance[row]
            square += flow * amount * (amount + 2 * later[unsigned(rows.target[row])])
    return max(square - float(later[start_of(full)]) ** 2, 0.0)


@inner
def chance_to_stop(full: Full[Deed]) -> float:
    """To come to a row whose chance `by_row` has set to 0. Infinite, if there is no room.

    It uses the factors up, and leaves that chance from each state in `work[0]`.
    """
    states = full.rows.counted[0].states
    if not factor(full, True):
        return math.inf
    solve_right(full.factors, full.work[0, :states])
    return float(full.work[0, start_of(full)])


class Moments(NamedTuple):
    """Of a tally, among the games that count."""

    share: float  # of all games
    mean: float
    spread: float
    skew: float


@inner
def moments(full: Full[Deed], finishing: bool) -> Moments:
    """Of the amounts in `by_row`. Each moment of a state's total follows from the lower ones."""
    rows = full.rows
    states = full.rows.counted[0].states
    share = full.work[0]
    first = full.work[1]
    second = full.work[2]
    for state in range(states):
        share[state] = not finishing or node_at(full, state).ending == Ending.FINISH.value
    if finishing:
        solve_right(full.factors, share[:states])
    third = 0.0
    for order in range(1, 4):
        for state in range(states):
            total = 0.0
            for row in rows_of(full, state):
                to = unsigned(rows.target[row])
                a = full.by_row[row]
                term = a * share[to]
                if order > 1:
                    term = a * (term + order * first[to])
                if order > 2:
                    term = a * (term + order * second[to])
                total += rows.chance[row] * term
            if order < 3:
                full.work[order, state] = total
            else:
                third += full.visits[state] * total
        if order < 3:
            solve_right(full.factors, full.work[order, :states])
    start = start_of(full)
    weight = max(share[start], 1e-300)
    mean = first[start] / weight
    variance = max(second[start] / weight - mean * mean, 1e-6)  # never quite 0, to divide by
    spread = variance**0.5
    skew = (third / weight - mean * (3 * variance + mean * mean)) / (variance * spread)
    return Moments(share[start], mean, spread, skew)

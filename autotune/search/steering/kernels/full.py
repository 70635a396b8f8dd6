"""Solving a candidate in full, with the solver's own elimination.

Each move is given a tiny chance that the player walks away. So a trap needs no special care: its
games are just very long, and the share who walk away is the share who would never end.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Floats
from autotune.core.bundles import Bundle
from autotune.core.jit import inline, inner
from autotune.games.kernels.tables import Rules
from autotune.games.kernels.unfold import unfold
from autotune.process.kernels.draft import DONE, NO_ROOM, Draft
from autotune.process.kernels.moves import NO_LEG, Rows, follow_moves
from autotune.process.names import ANY_PIECE, MOVES, TALLIES, Ending
from autotune.search.steering.kernels.means import Means, clear, count_acts
from autotune.solver.kernels import elimination
from autotune.solver.kernels.elimination import Factors, eliminate, solve_left, solve_right

WALKS_AWAY = 1e-14  # so that a game of 10,000 moves is right in ten digits
_NEGLIGIBLE = 1e-11  # the chance of a way through a loop of portals
_ANY_WORK = 2**62


@dataclass(frozen=True, eq=False)
class Full(Bundle):
    """Room to work in. The arrays after `factors` are by state, but for the last two."""

    draft: Draft
    rows: Rows
    factors: Factors
    leak: Floats
    visits: Floats
    work: Floats  # several such arrays
    by_row: Floats
    touched: Flags  # by place


@inline
def start_of(full: Full) -> int:
    return int(full.rows.state[full.draft.filled[0].start])


@inner
def factor(full: Full, chance: Floats) -> bool:
    """With these chances by row, which may be less than the game's. False if it needs more room."""
    rows = full.rows
    states = full.rows.counted[0].states
    for state in range(states):
        full.leak[state] = WALKS_AWAY if rows.first[state] < rows.first[state + 1] else 1.0
        full.visits[state] = 0.0
        for row in range(rows.first[state], rows.first[state + 1]):
            full.leak[state] += rows.chance[row] - chance[row]
    done = eliminate(
        rows.first, rows.target, chance, full.leak[:states], full.factors, 0, _ANY_WORK
    )
    if done == elimination.NO_ROOM:
        return False
    full.visits[start_of(full)] = 1.0
    solve_left(full.factors, full.visits[:states])
    return True


@inner
def solve_means(rules: Rules, full: Full, means: Means) -> int:
    draft = full.draft
    rows = full.rows
    extras = means.extras[0]
    rules.track[0].open = 0
    status = unfold(rules, draft)
    if status == DONE:
        status = follow_moves(draft, rows, _NEGLIGIBLE)
    if status != DONE:
        return status
    if not factor(full, rows.chance):
        return NO_ROOM
    clear(means, draft)
    states = rows.counted[0].states
    left = full.work[0]
    for place in range(len(full.touched)):
        full.touched[place] = False
    for state in range(states):
        visits = full.visits[state]
        node = draft.nodes[rows.node[state]]
        left[state] = not node.ending
        if not visits:
            continue
        full.touched[node.place] = True
        means.endings[node.ending] += visits if node.ending else visits * WALKS_AWAY
        for row in range(np.uint64(rows.first[state]), np.uint64(rows.first[state + 1])):
            flow = visits * rows.chance[row]
            leg = rows.last_leg[row]
            for tally in range(len(TALLIES)):
                means.totals[tally] += flow * rows.amounts[tally, row]
            while True:
                step = draft.steps[leg.step]
                if step.events & ANY_PIECE:
                    count_acts(means, step.place, step.events, flow)
                    full.touched[step.place] = True
                if leg.after == NO_LEG:
                    break
                leg = rows.legs[leg.after]
    extras.unreached = 0
    for place in range(rules.track[0].first, len(full.touched)):
        extras.unreached += not full.touched[place]
    if extras.wants_variance:
        solve_right(full.factors, left[:states])
        mean = means.totals[MOVES]
        weighted = 0.0
        for state in range(states):
            weighted += full.visits[state] * left[state]
        extras.variance = max(2 * weighted - mean - mean * mean, 0.0)
    return DONE


class Moments(NamedTuple):
    """Of a tally, among the games that count."""

    share: float  # of all games
    mean: float
    spread: float
    skew: float


@inner
def moments(full: Full, finishing: bool) -> Moments:
    """Of the amounts in `by_row`. Each moment of a state's total follows from the lower ones."""
    rows = full.rows
    states = full.rows.counted[0].states
    share = full.work[0]
    first = full.work[1]
    second = full.work[2]
    for state in range(states):
        share[state] = (
            not finishing or full.draft.nodes[rows.node[state]].ending == Ending.FINISH.value
        )
    if finishing:
        solve_right(full.factors, share[:states])
    third = 0.0
    for order in range(1, 4):
        for state in range(states):
            total = 0.0
            for row in range(np.uint64(rows.first[state]), np.uint64(rows.first[state + 1])):
                to = np.uint64(rows.target[row])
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

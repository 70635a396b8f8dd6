"""Scoring a candidate of a game of rules without leaving compiled code.

Its numbers go into their cells, its positions are explored, and the chain is eliminated in the
order of a depth-first search, in which most rows lead only to earlier ones. As on a board, each
row has a tiny chance that the player walks away, so that a trap needs no special care.
"""

import math
from dataclasses import dataclass

from autotune.core.arrays import Floats, Ints, signed, unsigned, unsigned32
from autotune.core.bundles import Bundle
from autotune.core.jit import inline, inner
from autotune.core.records import Table
from autotune.process.kernels import draft
from autotune.rules.kernels import codes, explore
from autotune.rules.kernels.codes import Cell, Machine
from autotune.rules.kernels.explore import ONE_LOSER, OVER, Web
from autotune.rules.kernels.lists import put
from autotune.rules.kernels.numbers import as_float, fraction
from autotune.rules.kernels.positions import Reading, read_counter, unpack
from autotune.rules.kernels.run import run
from autotune.search.steering.kernels.full import WALKS_AWAY
from autotune.search.steering.kernels.score import (
    AT_SIGHT,
    ILLEGAL,
    Aim,
    Operation,
    Status,
    set_values,
)
from autotune.solver.kernels.elimination import Factors, eliminate, solve_left, solve_right

# How a query is answered. The last uses the factors up.
TOTAL, ROUNDS, VARIANCE, ENDS_AT, WINS, LOSES, ENDS, FINAL, REACHES = range(9)
NOT_LISTED = -1
_UNSEEN, _AN_ENDING = -1, -2  # in place of a rank
_ANY_WORK = 2**62


@dataclass
class Feed:
    """One cell of a candidate, and the machine's cell that it fills."""

    cell: int
    to: int
    low: int  # the number is (low + step * cell) / bottom, unless they are listed
    step: int
    bottom: int
    listed: int  # where its numbers begin


@dataclass
class Ask:
    how: int
    what: int = 0  # a kind of event, an ending's label, a seat, or a reading
    answer: float = 0.0


@dataclass(frozen=True, eq=False)
class Room(Bundle):
    """The nodes that are no ending, by their rank; and their steps to one another."""

    rank: Ints  # by node
    node: Ints
    path: Ints  # of the search: a node, and its next step
    first: Ints
    target: Ints
    chance: Floats
    leak: Floats
    visits: Floats
    totals: Floats
    amounts: Floats  # by effect
    factors: Factors


@dataclass(frozen=True, eq=False)
class RulesSteering(Bundle):
    feeds: Table[Feed]
    numbers: Table[Cell]
    machine: Machine
    cells: int  # of the program
    web: Web
    room: Room
    readings: Table[Reading]
    asks: Table[Ask]
    operations: Table[Operation]
    stack: Floats
    aims: Table[Aim]
    status: Table[Status]  # one row


@inline
def _explore(steering: RulesSteering, candidate: Ints) -> int:
    machine = steering.machine
    web = steering.web
    for number in range(len(steering.feeds)):
        feed = steering.feeds[number]
        if feed.listed == NOT_LISTED:
            put(
                machine, feed.to, fraction(feed.low + feed.step * candidate[feed.cell], feed.bottom)
            )
        else:
            listed = steering.numbers[feed.listed + candidate[feed.cell]]
            put(machine, feed.to, (listed.top, listed.bottom))
    state = machine.state[0]
    filled = web.filled[0]
    state.at = 0
    state.kept = steering.cells
    state.used = steering.cells
    state.logged = 0
    machine.cells[codes.SEAT].top = 1
    if run(machine) == codes.FAULT:
        return explore.FAULTED
    for slot in range(len(web.node_index)):
        web.node_index[slot] = 0
        web.effect_index[slot] = 0
    filled.nodes = filled.done = filled.steps = filled.words = filled.work = 0
    filled.expanded = filled.waiting = filled.waiting_words = 0
    return explore.explore(machine, web, _ANY_WORK)


@inline
def _rank_nodes(web: Web, room: Room) -> int:
    for node in range(web.filled[0].nodes):
        room.rank[node] = _AN_ENDING if web.nodes[node].kind == OVER else _UNSEEN
    depth = count = room.rank[0] = room.path[0, 0] = room.path[0, 1] = 0
    while depth >= 0:
        node = room.path[depth, 0]
        step = room.path[depth, 1]
        while (
            step < web.first[node + 1]
            and room.rank[unsigned32(web.target[unsigned(step)])] != _UNSEEN
        ):
            step += 1
        if step == web.first[node + 1]:
            room.rank[node] = count
            room.node[count] = node
            count = count + 1
            depth = depth - 1
        else:
            room.path[depth, 1] = step + 1
            node = web.target[step]
            depth = depth + 1
            room.rank[node] = 0
            room.path[depth, 0] = node
            room.path[depth, 1] = web.first[node]
    return count


@inline
def _steps(web: Web, node: int) -> range:
    return range(unsigned(web.first[unsigned(node)]), unsigned(web.first[unsigned(node + 1)]))


@inner
def _factor(web: Web, room: Room, count: int, until_added: bool) -> bool:
    rows = 0
    for rank in range(unsigned(count)):
        room.first[rank] = rows
        leak = WALKS_AWAY
        for step in _steps(web, room.node[rank]):
            to = room.rank[unsigned32(web.target[step])]
            if to == _AN_ENDING or (until_added and room.amounts[unsigned32(web.effect[step])]):
                leak += web.chance[step]
            else:
                room.target[unsigned(rows)] = to
                room.chance[unsigned(rows)] = web.chance[step]
                rows += 1
        room.leak[rank] = leak
    room.first[count] = rows
    leaks = room.leak[:count]
    return (
        eliminate(room.first, room.target, room.chance, leaks, room.factors, 0, _ANY_WORK) == count
    )


@inline
def _take_amounts(web: Web, room: Room, what: int, only_whether: bool) -> None:
    room.amounts[0] = 0.0
    for number in range(1, web.filled[0].effects):
        effect = web.effects[number]
        own = 0.0
        if effect.what == what:
            own = as_float(effect.top, effect.bottom) if what >= 0 and not only_whether else 1.0
        room.amounts[number] = room.amounts[effect.before] + own


@inner
def _of_a_tally(steering: RulesSteering, ask: Ask, count: int) -> float:
    web = steering.web
    room = steering.room
    players = steering.machine.players
    mean = 0.0
    _take_amounts(web, room, ask.what, ask.how == REACHES)
    for rank in range(unsigned(count)):
        node = room.node[rank]
        total = 0.0
        for step in _steps(web, node):
            amount = room.amounts[unsigned32(web.effect[step])]
            if ask.how == ROUNDS:
                amount = (amount + (web.nodes[node].seat - 1) % players) // players
            total += web.chance[step] * (min(amount, 1.0) if ask.how == REACHES else amount)
        room.totals[rank] = total
        mean = mean + room.visits[rank] * total
    if ask.how <= ROUNDS:
        return mean
    if ask.how == REACHES and not _factor(web, room, count, True):
        return math.inf
    solve_right(room.factors, room.totals[:count])
    square = 0.0
    for rank in range(unsigned(count * (ask.how == VARIANCE))):
        for step in _steps(web, room.node[rank]):
            amount = room.amounts[unsigned32(web.effect[step])]
            to = room.rank[unsigned32(web.target[step])]
            later = room.totals[unsigned(to)] if to != _AN_ENDING else 0.0
            square += room.visits[rank] * web.chance[step] * amount * (amount + 2 * later)
    return max(square - mean * mean, 0.0) if ask.how == VARIANCE else float(room.totals[count - 1])


@inner
def _of_the_ending(steering: RulesSteering, ask: Ask, count: int) -> float:
    web = steering.web
    room = steering.room
    machine = steering.machine
    mean = 0.0
    for rank in range(unsigned(count)):
        for step in _steps(web, room.node[rank]):
            end = web.nodes[unsigned32(web.target[step])]
            value = 1.0
            if end.kind != OVER:
                continue
            if ask.how == FINAL:
                unpack(machine, web.keys, 8 * signed(end.key))
                value = read_counter(machine, steering.readings[ask.what])
            elif ask.how == WINS:
                value = end.winner >= 0 and (end.seat + end.winner) % machine.players == ask.what
            elif ask.how != ENDS:
                value = end.ending == ask.what if ask.how == ENDS_AT else end.winner == ONE_LOSER
            mean += room.visits[rank] * web.chance[step] * value
    return mean


@inner
def find_figures(steering: RulesSteering, candidate: Ints, stage: int) -> int:
    """As in `score.py`, but every figure is found by the QUICK stage."""
    if stage == AT_SIGHT:
        set_values(steering, candidate, stage)
        return draft.DONE
    web = steering.web
    room = steering.room
    status = _explore(steering, candidate)
    if status != explore.DONE:
        return draft.NO_ROOM if status == explore.NO_ROOM else ILLEGAL
    count = _rank_nodes(web, room)
    if not _factor(web, room, count, False):
        return draft.NO_ROOM
    for rank in range(count):
        room.visits[rank] = rank == count - 1
    solve_left(room.factors, room.visits[:count])
    for late in range(2):
        for number in range(len(steering.asks)):
            ask = steering.asks[number]
            if late == (ask.how == REACHES):
                of_ending = ENDS_AT <= ask.how <= FINAL
                ask.answer = (
                    _of_the_ending(steering, ask, count)
                    if of_ending
                    else _of_a_tally(steering, ask, count)
                )
    set_values(steering, candidate, stage)
    return draft.DONE

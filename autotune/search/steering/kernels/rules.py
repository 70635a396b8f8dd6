"""Scoring a candidate of a game of rules. Each node is a state, and each step a row.

The states are in the order of a depth-first search, in which most rows lead only to earlier ones.
"""

from dataclasses import dataclass

from autotune.core.arrays import Floats, Ints, unsigned, unsigned32
from autotune.core.bundles import Bundle
from autotune.core.jit import inline, inner
from autotune.core.records import Table
from autotune.process.kernels.keys import count_of
from autotune.process.kernels.process import DONE, NO_ROOM, Node, clear, list_nodes, steps_of
from autotune.process.kernels.rules import NO_DEED, Logged, RulesLister, visit
from autotune.process.seats import NOBODY
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import Cell
from autotune.rules.kernels.lists import put
from autotune.rules.kernels.numbers import as_float, fraction
from autotune.rules.kernels.positions import Reading, read_counter
from autotune.rules.kernels.run import run
from autotune.search.steering.kernels.asks import (
    AT_SIGHT,
    ENDS,
    ENDS_AT,
    FINAL,
    REACHES,
    ROUNDS,
    VARIANCE,
    WINS,
    WINS_AS,
    Ask,
)
from autotune.search.steering.kernels.full import (
    ANY_WORK,
    Full,
    chance_to_stop,
    factor,
    mean_of,
    node_at,
    rows_of,
    variance_of,
)
from autotune.search.steering.kernels.score import ANSWERS, ILLEGAL, SOLVES, Steering

NOT_LISTED = -1
ANY_ROLE = -1
_UNSEEN = -1  # in place of a state


@dataclass
class NumberFeed:
    """One cell of a candidate, and the machine's cell that it fills."""

    cell: int
    to: int
    low: int  # the number is (low + step * cell) / bottom, unless they are listed
    step: int
    bottom: int
    listed: int  # where its numbers begin


@dataclass
class Descent:
    """A node on the path of the search."""

    node: int
    step: int  # the next to follow


@dataclass(frozen=True, eq=False)
class RulesTables(Bundle):
    feeds: Table[NumberFeed]
    numbers: Table[Cell]
    lister: RulesLister
    cells: int  # of the program
    readings: Table[Reading]
    side: Ints  # by seat: the first seat of its side
    role_readings: Table[Reading]  # by seat, if any role is asked about
    role_of_label: Ints
    # The rest is room to work in.
    path: Table[Descent]
    by_deed: Floats
    wins_as: Floats  # by role, and by the next seat's: the chance of that game, won by the first


@inline
def _set_out(game: RulesTables, candidate: Ints) -> bool:
    """Run the machine to its start, with the candidate's numbers. False on a fault."""
    machine = game.lister.machine
    for number in range(len(game.feeds)):
        feed = game.feeds[number]
        held = candidate[feed.cell]
        if feed.listed == NOT_LISTED:
            put(machine, feed.to, fraction(feed.low + feed.step * held, feed.bottom))
        else:
            listed = game.numbers[feed.listed + held]
            put(machine, feed.to, (listed.top, listed.bottom))
    state = machine.state[0]
    state.at = 0
    state.kept = game.cells
    state.used = game.cells
    state.logged = 0
    machine.cells[codes.SEAT].top = 1
    return run(machine) != codes.FAULT


@inline
def _number_states(game: RulesTables, full: Full[Logged]) -> None:
    process = full.process
    rows = full.rows
    for node in range(unsigned(count_of(process.keys))):
        rows.state[node] = _UNSEEN
    rows.state[0] = 0
    game.path[0].node = 0
    game.path[0].step = 0
    depth = 0
    count = 0
    while depth >= 0:
        here = game.path[unsigned(depth)]
        step = here.step
        end = process.first[unsigned(here.node + 1)]
        while step < end and rows.state[unsigned32(process.target[unsigned(step)])] != _UNSEEN:
            step += 1
        if step == end:
            rows.state[unsigned(here.node)] = count
            rows.node[unsigned(count)] = here.node
            count += 1
            depth -= 1
        else:
            here.step = step + 1
            depth += 1
            there = game.path[unsigned(depth)]
            there.node = process.target[unsigned(step)]
            there.step = process.first[unsigned(there.node)]
            rows.state[unsigned(there.node)] = 0  # seen, but still to be numbered
    rows.counted[0].states = count


@inline
def _write_rows(full: Full[Logged]) -> None:
    process = full.process
    rows = full.rows
    row = unsigned(0)
    for state in range(unsigned(rows.counted[0].states)):
        for step in steps_of(process, rows.node[state]):
            rows.target[row] = rows.state[unsigned32(process.target[step])]
            rows.chance[row] = process.chance[step]
            rows.last_leg[row].deed = process.deed[step]
            row += unsigned(1)
        rows.first[state + unsigned(1)] = row


@inline
def _side_wins(game: RulesTables, node: Node, seat: int) -> bool:
    """At an ending. The seat counts from 0."""
    winner = (node.seat + node.winner) % len(game.side)
    return bool(node.winner != NOBODY and game.side[winner] == game.side[seat])


@inline
def _role_of(game: RulesTables, seat: int) -> int:
    label = read_counter(game.lister.machine, game.role_readings[seat % len(game.side)])
    return int(game.role_of_label[int(label)])


@inline
def _add_up_wins(game: RulesTables, full: Full[Logged]) -> None:
    """Into `wins_as`, once for all the roles."""
    for role in range(len(game.wins_as)):
        for other in range(len(game.wins_as)):
            game.wins_as[role, other] = 0.0
    for state in range(full.rows.counted[0].states):
        node = node_at(full, state)
        if not node.ending:
            continue
        visit(game.lister.machine, full.process, full.rows.node[state])
        for seat in range(len(game.side)):
            if _side_wins(game, node, seat):
                game.wins_as[_role_of(game, seat), _role_of(game, seat + 1)] += full.visits[state]


@inline
def _wins_as(game: RulesTables, ask: Ask) -> float:
    total = 0.0
    for other in range(len(game.wins_as)):
        if ask.where == ANY_ROLE or ask.where == other:
            total += game.wins_as[ask.tally, other]
    return total / ask.share


@inner
def _solve(game: RulesTables, steering: Steering, candidate: Ints, stage: int) -> int:
    """Every figure is found by the QUICK stage."""
    full = steering.full
    if stage == AT_SIGHT:
        return DONE
    if not _set_out(game, candidate):
        return ILLEGAL
    clear(full.process)
    status = list_nodes(game.lister, full.process, ANY_WORK)
    if status != DONE:
        return NO_ROOM if status == NO_ROOM else ILLEGAL
    _number_states(game, full)
    _write_rows(full)
    if not factor(full, False):
        return NO_ROOM
    if len(game.role_readings):
        _add_up_wins(game, full)
    return DONE


@inline
def _take_amounts(game: RulesTables, full: Full[Logged], ask: Ask) -> None:
    """Into `by_row`. For REACHES, it gets the chances of the rows that add nothing."""
    rows = full.rows
    players = game.lister.machine.players
    has_amounts = ask.tally >= 0 and ask.how != REACHES
    game.by_deed[NO_DEED] = 0.0
    for number in range(NO_DEED + 1, count_of(game.lister.logs)):
        deed = full.process.deeds[number]
        own = 0.0
        if deed.what == ask.tally:
            own = as_float(deed.top, deed.bottom) if has_amounts else 1.0
        game.by_deed[number] = game.by_deed[deed.before] + own
    for row in range(unsigned(rows.first[rows.counted[0].states])):
        amount = game.by_deed[unsigned32(rows.last_leg[row].deed)]
        if ask.how == REACHES:
            amount = 0.0 if amount else rows.chance[row]
        full.by_row[row] = amount
    if ask.how == ROUNDS:  # each turn of the first seat is a round begun
        for state in range(rows.counted[0].states):
            behind = (node_at(full, state).seat - 1) % players
            for row in rows_of(full, state):
                full.by_row[row] = (full.by_row[row] + behind) // players


@inline
def _of_the_ending(game: RulesTables, full: Full[Logged], ask: Ask) -> float:
    machine = game.lister.machine
    total = 0.0
    ends = 0.0
    for state in range(full.rows.counted[0].states):
        node = node_at(full, state)
        if not node.ending:
            continue
        if ask.how == FINAL:
            visit(machine, full.process, full.rows.node[state])
            value = read_counter(machine, game.readings[ask.tally])
        elif ask.how == WINS:
            value = 1.0 if _side_wins(game, node, ask.count - 1) else 0.0
        else:
            counts = node.ending == ask.tally if ask.how == ENDS else node.place == ask.where
            value = 1.0 if counts else 0.0
        total += full.visits[state] * value
        ends += full.visits[state]
    return total / ends if ask.how == FINAL else total


@inner
def _answer(game: RulesTables, steering: Steering, ask: Ask) -> float:
    full = steering.full
    if ask.how == WINS_AS:
        return _wins_as(game, ask)
    if ask.how == ENDS or ENDS_AT <= ask.how <= WINS:
        return _of_the_ending(game, full, ask)
    _take_amounts(game, full, ask)
    if ask.how == REACHES:
        return chance_to_stop(full)
    return variance_of(full) if ask.how == VARIANCE else mean_of(full)


SOLVES[RulesTables] = _solve
ANSWERS[RulesTables] = _answer

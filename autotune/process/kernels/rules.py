"""The lister of a game of rules: the machine runs on from each outcome of each stop.

Node 0 is the start. A draw's steps are its outcomes, and a choice's are its options in order.
"""

from dataclasses import dataclass

from autotune.core import limits
from autotune.core.arrays import Floats, Ints, signed, unsigned
from autotune.core.bundles import Bundle
from autotune.core.jit import hot, inline, inner
from autotune.core.records import Table
from autotune.process.kernels.keys import MISSING, Keys, count_of, forget, mark_of, number_of
from autotune.process.kernels.process import (
    BEGINS,
    CHOICE,
    DONE,
    DRAW,
    NO_ROOM,
    STEPS,
    STUCK,
    STYLED_CHOICE,
    Node,
    Process,
)
from autotune.process.kernels.queue import Queue, add_outcome, end_node, flush
from autotune.process.names import MOVES, TURNS, Ending
from autotune.process.seats import NOBODY
from autotune.rules.kernels import codes, draws, listing
from autotune.rules.kernels.codes import FAULT, IS_PLAYER, SEAT, Cell, Machine
from autotune.rules.kernels.draws import NO_FAULT
from autotune.rules.kernels.lists import value_in
from autotune.rules.kernels.positions import (
    TOO_LARGE,
    Reading,
    keep_position,
    pack,
    packed,
    read_counter,
    unpack,
)
from autotune.rules.kernels.run import go_on, log_offer, run

ONE_LOSER = -2  # in place of a winner
NO_DEED, A_MOVE = range(2)  # the deeds that all others begin with
MOST_OUTCOMES = 1_000_000  # of one draw
_LOOK_BACK = 12  # steps of a draw, for one that a new step can join
_WORK_OF_A_WORD = 4  # of a key, in instructions that take as long


@dataclass
class Logged:
    """A deed: all that is logged on a step. It is an earlier deed, and then one more event."""

    before: int
    what: int
    top: int
    bottom: int


@dataclass(frozen=True, eq=False)
class RulesLister(Bundle):
    machine: Machine
    queue: Queue  # whose words are those of the machine's key
    logs: Keys  # they number the deeds, whose rows are their words
    places: Ints  # of the endings, by label
    saved: Table[Cell]  # room for the node at hand
    outcome: Ints  # one entry: that node's outcome at hand, or MISSING


@inner
def find(machine: Machine, process: Process[Logged], adding: bool) -> int:
    """The node of the position that the machine is in, or MISSING."""
    key = machine.key_words[: packed(machine)]
    return number_of(process.keys, key, mark_of(key), adding)


@inline
def visit(machine: Machine, process: Process[Logged], node: int) -> None:
    unpack(machine, process.keys.as_bytes, 8 * signed(process.keys.begins[unsigned(node)]))


@inline
def winner_of(machine: Machine) -> int:
    """At an ending: counted from the seat whose turn it is; or NOBODY, or ONE_LOSER."""
    who = machine.cells[machine.code[machine.state[0].at].b]
    if who.bottom == IS_PLAYER:
        return who.top
    return ONE_LOSER if who.top else NOBODY


@inline
def _deed_of(lister: RulesLister, process: Process[Logged], row: tuple[int, ...]) -> int:
    """`row` has the fields of `Logged`. MISSING if there is no room."""
    known = count_of(lister.logs)
    before, what, top, bottom = row
    # Those are mostly small, and one word is hashed sooner than four.
    mark = mark_of((top ^ bottom << 24 ^ what << 32 ^ before << 40,))
    deed = number_of(lister.logs, row, mark, True)
    if deed == known:
        amounts = process.amounts
        amounts[deed, MOVES] = amounts[before, MOVES] + (what == codes.MOVED)
        amounts[deed, TURNS] = amounts[before, TURNS] + (what == codes.TURNED)
    return deed


@inline
def _with_log(lister: RulesLister, process: Process[Logged], deed: int) -> int:
    """The deed that the log adds up to, after another. The log is then empty."""
    machine = lister.machine
    for number in range(unsigned(machine.state[0].logged)):
        event = machine.log[number]
        deed = _deed_of(lister, process, (deed, event.what, event.top, event.bottom))
        if deed == MISSING:
            break
    machine.state[0].logged = 0
    return deed


@inline
def _add_outcomes(lister: RulesLister, process: Process[Logged], node: Node) -> int:
    """If it is STUCK with no fault, the draw has over MOST_OUTCOMES."""
    machine = lister.machine
    queue = lister.queue
    state = machine.state[0]
    filled = process.filled[0]
    draw = machine.draw[0]
    stop = state.at
    used = state.used
    lister.outcome[0] = MISSING
    state.fault = listing.open_listing(machine)
    state.logged = 0
    filled.work += state.work
    if state.fault != NO_FAULT or listing.outcomes(draw) > MOST_OUTCOMES:
        return STUCK
    styled = MISSING
    before = A_MOVE if draws.is_move(machine, stop) else NO_DEED
    look_back = _LOOK_BACK
    node.total = listing.total_of(draw)
    if node.kind == CHOICE:
        look_back = 0
        if draws.is_styled(machine, stop):
            styled = draws.styled_side(machine, stop)
            node.kind = STYLED_CHOICE
            node.total = 1.0
        log_offer(machine, value_in(machine, machine.code[stop].a))
        before = _with_log(lister, process, before)
        if before == MISSING:
            return NO_ROOM
    keep_position(machine, lister.saved, stop, False)
    listing.first_outcome(machine)
    while True:
        lister.outcome[0] += 1
        weight = listing.weight_of(machine, node.total)
        if weight:
            if not draws.take(machine, stop) or go_on(machine) == FAULT:
                return STUCK
            length = pack(machine, queue.queued[0].words)
            if length == TOO_LARGE:
                state.fault = codes.LARGE_POSITION
                return STUCK
            filled.work += state.work + _WORK_OF_A_WORD * length + draw.dice
            deed = _with_log(lister, process, before)
            if deed == MISSING or filled.work > limits.EXPLORING:
                return NO_ROOM
            if styled != MISSING and styled != lister.outcome[0]:
                weight = 0.0
            if not add_outcome(queue, process, length, deed, weight, look_back):
                return NO_ROOM
            state.used = used
            keep_position(machine, lister.saved, stop, True)
        if not listing.next_outcome(machine):
            return DONE


@inline
def _begin(lister: RulesLister, process: Process[Logged]) -> int:
    """Where the machine stands."""
    machine = lister.machine
    forget(lister.logs)
    lister.queue.queued[0].outcomes = 0
    lister.queue.queued[0].words = 0
    for what in (codes.NO_EVENT, codes.MOVED):  # NO_DEED, and A_MOVE
        _deed_of(lister, process, (NO_DEED, what, 0, codes.WHOLE))
    if packed(machine) == TOO_LARGE:
        machine.state[0].fault = codes.LARGE_POSITION
        lister.outcome[0] = MISSING
        return STUCK
    return NO_ROOM if find(machine, process, True) == MISSING else DONE


@inline
def _step(lister: RulesLister, process: Process[Logged], number: int) -> int:
    machine = lister.machine
    visit(machine, process, number)
    instruction = machine.code[machine.state[0].at]
    node = process.nodes[unsigned(number)]
    node.seat = machine.cells[SEAT].top - 1
    node.kind = CHOICE if instruction.op == codes.CHOOSE else DRAW
    if instruction.op == codes.OVER:
        winner = winner_of(machine)
        node.total = 1.0
        node.place = lister.places[machine.cells[instruction.a].top]
        node.ending = Ending.HOLE.value if winner == ONE_LOSER else Ending.FINISH.value
        node.winner = max(winner, NOBODY)
    else:
        node.place = 0
        node.ending = Ending.NONE.value
        status = _add_outcomes(lister, process, node)
        if status != DONE:  # the steps so far tell the way to a fault
            return status if status == STUCK and flush(lister.queue, process) else NO_ROOM
    return DONE if end_node(lister.queue, process, node.total) else NO_ROOM


BEGINS[RulesLister] = _begin
STEPS[RulesLister] = _step


@hot
def read_counters(
    machine: Machine,
    process: Process[Logged],
    readings: Table[Reading],
    nodes: Ints,
    seats: Ints,
    values: Floats,
) -> None:
    """Into `values`, by reading and by each of `nodes`, in which it is the turn of `seats`."""
    for number in range(len(nodes)):
        visit(machine, process, nodes[number])
        machine.cells[SEAT].top = seats[number] + 1
        for reading in range(len(readings)):
            values[reading, number] = read_counter(machine, readings[reading])


@hot
def outcome_to(machine: Machine, process: Process[Logged], node: int, target: int) -> int:
    """The first outcome of a node's draw that leads to this other node."""
    visit(machine, process, node)
    listing.look(machine)
    listing.first_outcome(machine)
    number = 0
    stop = machine.state[0].at
    while True:
        machine.state[0].logged = 0
        if (
            listing.weight_of(machine, 0.0)
            and draws.take(machine, stop)
            and run(machine) != FAULT
            and find(machine, process, False) == target
        ):
            return number
        visit(machine, process, node)
        number += 1
        if not listing.next_outcome(machine):
            return 0


@hot
def node_of(machine: Machine, process: Process[Logged]) -> int:
    """`find`, for Python."""
    return find(machine, process, False)

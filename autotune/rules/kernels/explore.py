"""Finding every position that a game can reach, breadth first, and the steps between them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from autotune.core import limits
from autotune.core.arrays import Floats, Ints, SmallInts, signed, unsigned, unsigned32
from autotune.core.bundles import Bundle
from autotune.core.jit import hot, inline, inner, prefetch
from autotune.core.records import Small, Table
from autotune.rules.kernels import codes, draws, listing
from autotune.rules.kernels.codes import FAULT, IS_PLAYER, SEAT, WAITING_WORDS, Cell, Machine
from autotune.rules.kernels.draws import NO_FAULT
from autotune.rules.kernels.lists import put, value_in
from autotune.rules.kernels.positions import (
    TOO_LARGE,
    Bytes,
    Reading,
    counters_end,
    pack,
    packed,
    read_counter,
    unpack,
)
from autotune.rules.kernels.run import go_on, log_offer, run

DONE, NO_ROOM, FAULTED, UNFINISHED, MANY_OUTCOMES = range(5)  # how exploring can turn out
DRAW, CHOICE, STYLED_CHOICE, PAUSE, OVER = range(5)  # the kinds of node
NO_WINNER, ONE_LOSER = -1, -2  # in place of a winner
NO_MOVE, A_MOVE = range(2)  # the effects that all others begin with
MISSING = -1
_MOST_OUTCOMES = 1_000_000  # of one draw
_LOOK_BACK = 12  # steps of a node, for one that a new step can join
_GOLDEN = unsigned(0x9E3779B97F4A7C15)  # Fibonacci hashing (Knuth, section 6.4)
_HALF = unsigned(32)


@dataclass
class Node:
    total: float  # what its chances are fractions of; 0 if that is not known
    key: Small  # the first word
    kind: Small
    seat: Small  # from 0
    ending: Small  # a label
    winner: Small  # counted from the seat whose turn it is


@dataclass
class Effect:
    """All that is logged on a step: an earlier effect, and then one more event."""

    before: int
    what: int
    top: int
    bottom: int


@dataclass
class Waiting:
    """An outcome whose key is in the machine. One with no key marks the end of a node's."""

    at: int
    length: int
    mark: int
    effect: int
    weight: float


@dataclass
class Filled:
    nodes: int = 0
    done: int = 0  # nodes whose steps are written
    expanded: int = 0  # and those whose outcomes wait, too
    waiting: int = 0
    waiting_words: int = 0
    steps: int = 0
    words: int = 0
    effects: int = 0
    work: int = 0
    outcome: int = 0  # of the next node, that led to a fault


@dataclass(frozen=True, eq=False)
class Web(Bundle):
    """Node 0 is the start. A draw's steps are its outcomes, and a choice's its options in order."""

    nodes: Table[Node]
    first: Ints  # by node: where its steps begin
    target: SmallInts
    effect: SmallInts
    chance: Floats
    effects: Table[Effect]
    words: NDArray[np.uint64]  # the keys
    keys: Bytes  # a view of those
    node_index: NDArray[np.uint64]  # hash tables, of a power of 2. An entry has half of a key's
    effect_index: SmallInts  # hash, and its node from 1
    waiting: Table[Waiting]
    saved: Table[Cell]  # room for the node at hand
    filled: Table[Filled]  # one row


@inline
def _mark(machine: Machine, at: int, length: int) -> int:
    """The hash of the key that was packed at this word."""
    mixed = unsigned(length)
    for word in range(unsigned(at), unsigned(at + length)):
        mixed = (mixed ^ machine.key_words[word]) * _GOLDEN
        mixed ^= mixed >> _HALF
    return signed((mixed * _GOLDEN) >> _HALF)


@inline
def _look_up(machine: Machine, web: Web, at: int, length: int, marked: int, adding: bool) -> int:
    filled = web.filled[0]
    key = machine.key_words[at:]
    mark = unsigned(marked)
    last = unsigned(len(web.node_index) - 1)
    slot = mark & last
    while web.node_index[slot]:
        entry = web.node_index[slot]
        if entry >> _HALF == mark:
            number = unsigned32(entry) - unsigned32(1)
            known = unsigned(web.nodes[number].key)
            word = unsigned(0)
            # No key is the beginning of another, so the lengths needn't be compared.
            while word < length and web.words[known + word] == key[word]:
                word += unsigned(1)
            if word == length:
                return signed(number)
        slot = (slot + unsigned(1)) & last
    if not adding or filled.nodes == len(web.nodes) or filled.words + length > len(web.words):
        return MISSING
    for word in range(length):
        web.words[filled.words + word] = key[word]
    web.nodes[filled.nodes].key = filled.words
    filled.nodes = filled.nodes + 1
    filled.words = filled.words + length
    web.node_index[slot] = mark << _HALF | unsigned(filled.nodes)
    return filled.nodes - 1


@inner
def find(machine: Machine, web: Web, adding: bool) -> int:
    """The node of the position that the machine is in."""
    length = packed(machine)
    return _look_up(machine, web, 0, length, _mark(machine, 0, length), adding)


@inline
def _with_log(machine: Machine, web: Web, before: int) -> int:
    """The effect that the log adds up to, after another. The log is then empty."""
    filled = web.filled[0]
    last = unsigned(len(web.effect_index) - 1)
    for number in range(unsigned(machine.state[0].logged)):
        event = machine.log[number]
        mixed = (unsigned((before << 20) + event.what) * _GOLDEN) ^ unsigned(event.top)
        slot = ((mixed * _GOLDEN + unsigned(event.bottom)) * _GOLDEN >> _HALF) & last
        while web.effect_index[slot]:
            known = web.effects[unsigned32(web.effect_index[slot])]
            if (
                (known.before == before)
                & (known.what == event.what)
                & (known.top == event.top)
                & (known.bottom == event.bottom)
            ):
                break
            slot = (slot + unsigned(1)) & last
        if not web.effect_index[slot]:
            if filled.effects == len(web.effects):
                return MISSING
            new = web.effects[filled.effects]
            new.before = before
            new.what = event.what
            new.top = event.top
            new.bottom = event.bottom
            web.effect_index[slot] = filled.effects
            filled.effects += 1
        before = signed(web.effect_index[slot])
    machine.state[0].logged = 0
    return before


@inline
def _save(machine: Machine, web: Web, stop: int, back: bool) -> None:
    """Keep the cells of the position, or put them back."""
    listed = signed(machine.code[stop].c)
    counters = counters_end(machine) - SEAT
    for entry in range(counters + machine.live[listed]):
        cell = SEAT + entry if entry < counters else machine.live[listed + 1 + entry - counters]
        kept = web.saved[unsigned(entry)]
        if back:
            put(machine, unsigned(cell), (kept.top, kept.bottom))
        else:
            kept.top, kept.bottom = value_in(machine, unsigned(cell))


@inline
def winner_of(machine: Machine) -> int:
    who = machine.cells[machine.code[machine.state[0].at].b]
    return who.top if who.bottom == IS_PLAYER else ONE_LOSER if who.top else NO_WINNER


@inline
def _add_step(web: Web, first: int, target: int, effect: int, weight: float, joins: bool) -> bool:
    filled = web.filled[0]
    for step in range(max(first, filled.steps - _LOOK_BACK * joins), filled.steps):
        if (web.target[unsigned(step)] == target) & (web.effect[unsigned(step)] == effect):
            web.chance[unsigned(step)] += weight
            return True
    if filled.steps == len(web.target):
        return False
    step = unsigned(filled.steps)
    web.target[step] = target
    web.effect[step] = effect
    web.chance[step] = weight
    filled.steps += 1
    return True


@inner
def _write_waiting(machine: Machine, web: Web) -> bool:
    """Turn the waiting outcomes into steps. False if there is no room."""
    filled = web.filled[0]
    for number in range(unsigned(filled.waiting)):
        one = web.waiting[number]
        node = web.nodes[filled.done]
        first = web.first[filled.done]
        if one.length:
            target = _look_up(machine, web, one.at, one.length, one.mark, True)
            if target == MISSING or not _add_step(
                web, first, target, one.effect, one.weight, node.kind == DRAW
            ):
                return False
        else:
            for step in range(unsigned(first), unsigned(filled.steps if node.total else first)):
                web.chance[step] /= node.total
            filled.done += 1
            web.first[filled.done] = filled.steps
    filled.waiting = filled.waiting_words = 0
    return True


@inline
def _wait(machine: Machine, web: Web, length: int, effect: int, weight: float) -> bool:
    """An outcome waits a while, so that its entry of the index can come from memory meanwhile."""
    filled = web.filled[0]
    one = web.waiting[unsigned(filled.waiting)]
    one.at = filled.waiting_words
    one.length = length
    one.effect = effect
    one.weight = weight
    one.mark = _mark(machine, one.at, length)
    prefetch(web.node_index, one.mark & len(web.node_index) - 1)
    filled.waiting = filled.waiting + 1
    filled.waiting_words = one.at + length
    has_room = filled.waiting < len(web.waiting) and filled.waiting_words < WAITING_WORDS
    return has_room or _write_waiting(machine, web)


@inline
def _expand(machine: Machine, web: Web, node: Node) -> int:
    state = machine.state[0]
    filled = web.filled[0]
    draw = machine.draw[0]
    stop = state.at
    used = state.used
    filled.outcome = MISSING
    state.fault = listing.open_listing(machine)
    state.logged = 0
    filled.work += state.work
    if state.fault != NO_FAULT:
        return FAULTED
    if listing.outcomes(draw) > _MOST_OUTCOMES:
        return MANY_OUTCOMES
    styled = MISSING
    before = A_MOVE if draws.is_move(machine, stop) else NO_MOVE
    node.total = listing.total_of(draw)
    if node.kind == CHOICE:
        if draws.is_styled(machine, stop):
            styled = draws.styled_side(machine, stop)
            node.kind = STYLED_CHOICE
            node.total = 1.0
        log_offer(machine, value_in(machine, machine.code[stop].a))
        before = _with_log(machine, web, before)
        if before == MISSING:
            return NO_ROOM
    _save(machine, web, stop, False)
    listing.first_outcome(machine)
    while True:
        filled.outcome += 1
        weight = listing.weight_of(machine, node.total)
        if weight:
            if not draws.take(machine, stop) or go_on(machine) == FAULT:
                return FAULTED
            length = pack(machine, filled.waiting_words)
            if length == TOO_LARGE:
                state.fault = codes.LARGE_POSITION
                return FAULTED
            filled.work += state.work + 4 * length + draw.dice
            effect = _with_log(machine, web, before)
            is_taken = styled in (MISSING, filled.outcome)
            if effect == MISSING or filled.work > limits.EXPLORING:
                return NO_ROOM
            if not _wait(machine, web, length, effect, weight * is_taken):
                return NO_ROOM
            state.used = used
            _save(machine, web, stop, True)
        if not listing.next_outcome(machine):
            break
    return DONE


@hot
def explore(machine: Machine, web: Web, work: int) -> int:
    """Go on until so much `work` is done in all. An empty web begins where the machine stands."""
    filled = web.filled[0]
    state = machine.state[0]
    if not filled.nodes:
        filled.effects = A_MOVE + 1
        web.first[0] = 0
        for root in range(filled.effects):
            effect = web.effects[root]
            effect.before = NO_MOVE
            effect.top = 0
            effect.bottom = 1
            effect.what = codes.MOVED if root == A_MOVE else codes.NO_EVENT
        if packed(machine) == TOO_LARGE:
            state.fault = codes.LARGE_POSITION
            filled.outcome = MISSING
            return FAULTED
        if find(machine, web, True) == MISSING:
            return NO_ROOM
    while filled.done < filled.nodes:
        if filled.work > work:
            return UNFINISHED
        if filled.expanded == filled.nodes:
            if not _write_waiting(machine, web):
                return NO_ROOM
            continue
        node = web.nodes[filled.expanded]
        unpack(machine, web.keys, 8 * signed(node.key))
        instruction = machine.code[state.at]
        op = instruction.op
        node.seat = machine.cells[SEAT].top - 1
        node.winner = NO_WINNER
        node.kind = CHOICE if op == codes.CHOOSE else PAUSE if op == codes.PAUSE else DRAW
        if op == codes.OVER:
            node.kind = OVER
            node.total = 1.0
            node.ending = machine.cells[instruction.a].top
            node.winner = winner_of(machine)
        status = DONE if op == codes.OVER else _expand(machine, web, node)
        if status != DONE:
            return status if _write_waiting(machine, web) else NO_ROOM
        filled.expanded += 1
        if not _wait(machine, web, 0, NO_MOVE, 0.0):
            return NO_ROOM
    return DONE


@hot
def read_counters(
    machine: Machine, web: Web, readings: Table[Reading], nodes: Ints, seats: Ints, values: Floats
) -> None:
    """Into `values`, by reading and by each of `nodes`, in which it is the turn of `seats`."""
    for number in range(len(nodes)):
        unpack(machine, web.keys, 8 * signed(web.nodes[nodes[number]].key))
        machine.cells[SEAT].top = seats[number] + 1
        for reading in range(len(readings)):
            values[reading, number] = read_counter(machine, readings[reading])


@hot
def outcome_to(machine: Machine, web: Web, node: int, target: int) -> int:
    """The first outcome of a node's draw that leads to this other node."""
    unpack(machine, web.keys, 8 * signed(web.nodes[node].key))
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
            and find(machine, web, False) == target
        ):
            return number
        unpack(machine, web.keys, 8 * signed(web.nodes[node].key))
        number += 1
        if not listing.next_outcome(machine):
            return 0


@hot
def node_of(machine: Machine, web: Web) -> int:
    """`find`, for Python."""
    return find(machine, web, False)

"""The lister of all the pawns at once. Each step is a whole move of one of them.

The first nodes are the endings: each seat's win, and nobody's. Then comes the start.
"""

from dataclasses import dataclass

from autotune.core.arrays import signed, unsigned
from autotune.core.bundles import Bundle
from autotune.core.jit import inline
from autotune.core.records import Table
from autotune.process.kernels.keys import MISSING, Keys, count_of, mark_of, number_of, word_of
from autotune.process.kernels.process import BEGINS, DONE, NO_ROOM, STEPS, WORK_OF_A_STEP, Process
from autotune.process.kernels.queue import Queue, add_outcome, end_node
from autotune.process.kernels.table import (
    FREE,
    OUT,
    PLAYS_ON,
    Runner,
    TableRules,
    chance_of,
    move,
    set_out,
)
from autotune.process.names import MOVES, TURNS, Ending
from autotune.process.seats import NOBODY

KEY_BITS = 62
_WAY_BITS = 32  # of a deed's key


@dataclass
class JointDeed:
    way: int  # of the lone pawn; 0 unless best play is to choose among them
    met: int


@dataclass(frozen=True, eq=False)
class JointLister(Bundle):
    """A key is one word, with a field for each part of each pawn. An ending's is below 0."""

    table: TableRules
    rotates: int  # the mover's pawn comes first, and which seat it is is left out
    state_bits: int
    status_bits: int  # past the last status, they hold the turns that a pawn misses
    balance_bits: int
    most_balance: int
    queue: Queue
    deed_keys: Keys
    before: Table[Runner]  # this and the next are room to work in
    after: Table[Runner]


@inline
def _ending_key(winner: int, seats: int) -> int:
    return -1 - (seats if winner == NOBODY else winner)


@inline
def _key_of(lister: JointLister, seat: int) -> int:
    """Of the pawns in `after`."""
    seats = len(lister.after)
    key = 0 if lister.rotates else seat
    first = seat if lister.rotates else 0
    for at in range(first, first + seats):
        pawn = lister.after[unsigned(at - seats if at >= seats else at)]
        key = key << lister.state_bits | pawn.state
        key = key << lister.status_bits | (OUT + pawn.misses if pawn.misses else pawn.status)
        key = key << lister.balance_bits | pawn.balance
    return key


@inline
def _unpack(lister: JointLister, key: int) -> int:
    """Into `before`. Gives the seat whose move it is."""
    for at in range(len(lister.before) - 1, -1, -1):
        pawn = lister.before[unsigned(at)]
        pawn.balance = key & (1 << lister.balance_bits) - 1
        key >>= lister.balance_bits
        field = key & (1 << lister.status_bits) - 1
        pawn.misses = max(field - OUT, 0)
        pawn.status = FREE if pawn.misses else field
        key >>= lister.status_bits
        pawn.state = key & (1 << lister.state_bits) - 1
        key >>= lister.state_bits
    return key


@inline
def _deed_of(
    lister: JointLister, process: Process[JointDeed], way: int, met: int, passed: int
) -> int:
    known = count_of(lister.deed_keys)
    key = ((2 * passed + met) << _WAY_BITS | way,)
    deed = number_of(lister.deed_keys, key, mark_of(key), True)
    if deed == known:
        process.deeds[deed].way = way
        process.deeds[deed].met = met
        process.amounts[deed, MOVES] = 1
        process.amounts[deed, TURNS] = passed
    return deed


@inline
def _begin(lister: JointLister, process: Process[JointDeed]) -> int:
    seats = len(lister.after)
    for seat in range(seats):
        set_out(lister.table, lister.after[seat])
    for number in range(seats + 2):
        winner = number if number < seats else NOBODY
        key = (_ending_key(winner, seats) if number <= seats else _key_of(lister, 0),)
        if number_of(process.keys, key, mark_of(key), True) == MISSING:
            return NO_ROOM
        if number <= seats:
            node = process.nodes[number]
            node.ending = Ending.HOLE.value if winner == NOBODY else Ending.FINISH.value
            node.winner = winner
    process.filled[0].start = seats + 1
    return DONE


@inline
def _add_moves(lister: JointLister, process: Process[JointDeed], seat: int) -> bool:
    """Of the pawns in `before`. False if there is no room."""
    table = lister.table
    queue = lister.queue
    seats = len(lister.before)
    mover = lister.before[unsigned(seat)]
    first = signed(table.first[unsigned(mover.state)])
    end = signed(table.first[unsigned(mover.state + 1)])
    is_open = table.is_open[table.style[unsigned(seat)]]
    process.filled[0].work += WORK_OF_A_STEP * (end - first)
    for way in range(first, end):
        chance = chance_of(table, seat, mover, way)
        if not chance:
            continue
        for other in range(unsigned(seats)):
            new = lister.after[other]
            old = lister.before[other]
            new.state = old.state
            new.status = old.status
            new.misses = old.misses
            new.balance = old.balance
        winner, met, passed = move(table, lister.after, seat, table.ways[unsigned(way)])
        key = _ending_key(winner, seats)
        if winner == PLAYS_ON:
            if lister.after[unsigned(seat)].balance > lister.most_balance:
                return False
            key = _key_of(lister, (seat + passed) % seats)
        queue.words[unsigned(queue.queued[0].words)] = unsigned(key)
        deed = _deed_of(lister, process, way if is_open else 0, met, passed)
        look_back = 0 if is_open else end - first
        if deed == MISSING or not add_outcome(queue, process, 1, deed, chance, look_back):
            return False
    return True


@inline
def _step(lister: JointLister, process: Process[JointDeed], number: int) -> int:
    key = word_of(process.keys, number, 0)
    if key >= 0:
        seat = _unpack(lister, key)
        if not lister.rotates:  # or else the nodes stay blank, and take no memory
            process.nodes[unsigned(number)].seat = seat
        if not _add_moves(lister, process, seat):
            return NO_ROOM
    return DONE if end_node(lister.queue, process, 0.0) else NO_ROOM


BEGINS[JointLister] = _begin
STEPS[JointLister] = _step

"""What one seat sees of a position, as a list of features.

A feature is a slot, found by hashing what it tells of, and an amount. A number gives two: that it
has this very value, and how large it is. A 0 gives none, so that empty piles cost nothing.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from autotune.core.arrays import Ints, SmallInts, signed, unsigned
from autotune.core.bundles import Bundle
from autotune.core.jit import inline, inner
from autotune.core.records import Table
from autotune.rules.kernels.codes import IS_LABEL, ROUGH, SEAT, WHOLE, Machine
from autotune.rules.kernels.lists import length_of, value_in
from autotune.rules.kernels.numbers import Value, as_float
from autotune.rules.kernels.piles import size_of

Singles = NDArray[np.float32]
SLOT_BITS = 18  # a thousand features then have about two pairs that share a slot
MOST_FEATURES = 1_024  # of one position. Any more go unseen
_ROOM_FOR_AN_OPTION = 32  # of those: a list of a few numbers needs no more
ALWAYS_SEEN = MOST_FEATURES - _ROOM_FOR_AN_OPTION
NO_PILE = -1  # in place of a table
_TOLD_APART = 128  # numbers up to this size. Larger ones are told apart by their first digits
_STEPS_AN_OCTAVE = 8
_COUNTED = 64  # a list's entries from 0 to below this are counted, so that their order is ignored
_MIXER = 0x5851F42D4C957F2D  # odd, with its bits well mixed
_SIZE, _ENTRY, _COPIES, _LENGTH, _OWNED, _SEAT = range(2, 8)  # kinds of feature, for the hashes
_OPTION = 9


@dataclass
class Input:
    """A cell of the machine. The players' own go by the mover's."""

    mark: int  # for what it holds, which is the same in any Program of the game
    table: int = NO_PILE  # if it is a pile
    is_hidden: int = 0


@dataclass(frozen=True, eq=False)
class Eyes(Bundle):
    inputs: Table[Input]  # by cell
    stops: Ints  # the marks, by instruction
    first_held: Ints  # by instruction: where its part of the next begins
    held: Ints  # the cells that the turn has set, as far as its player may see them
    labels: Ints  # the marks, by label
    hides_cards: int
    tables: int  # that the players have piles of
    counts: Ints  # room, by row or by entry
    slots: SmallInts  # this and the next are what was last seen
    amounts: Singles
    seen: Ints  # one entry: how many features those are


@inline
def _mixed(mark: int, number: int) -> int:
    bits = (unsigned(mark) + unsigned(number)) * unsigned(_MIXER)
    return signed(bits ^ (bits >> unsigned(32)))


@inline
def _add(eyes: Eyes, mark: int, amount: float) -> None:
    count = eyes.seen[0]
    if count < MOST_FEATURES:
        eyes.slots[unsigned(count)] = (unsigned(mark) * unsigned(_MIXER)) >> unsigned(
            64 - SLOT_BITS
        )
        eyes.amounts[unsigned(count)] = amount
        eyes.seen[0] = count + 1


@inline
def _see_whole(eyes: Eyes, mark: int, number: int) -> None:
    if number == 0:
        return
    sign = 1 if number > 0 else -1
    band = number
    if abs(number) > _TOLD_APART:
        band = sign * (_TOLD_APART + int(_STEPS_AN_OCTAVE * math.log2(abs(number))))
    _add(eyes, _mixed(mark, band), 1.0)
    if number != sign:
        _add(eyes, mark, float(number - sign))


@inline
def _see_one(eyes: Eyes, mark: int, value: Value) -> None:
    """Of a list within a list, only its length is seen."""
    if value[1] == WHOLE:
        _see_whole(eyes, mark, value[0])
    elif value[1] >= ROUGH:
        _add(eyes, _mixed(mark, _SIZE << 32), as_float(*value))
    elif value[1] == IS_LABEL:
        _add(eyes, _mixed(mark, eyes.labels[unsigned(value[0])]), 1.0)
    else:
        _add(eyes, _mixed(mark, (value[1] << 32) + (value[0] if length_of(value) < 0 else 0)), 1.0)


@inline
def _see_list(machine: Machine, eyes: Eyes, mark: int, entries: Value) -> None:
    highest = 0
    copies = _mixed(mark, _COPIES << 32)
    _add(eyes, _mixed(mark, (_LENGTH << 32) + length_of(entries)), 1.0)
    for entry in range(min(length_of(entries), MOST_FEATURES)):
        value = value_in(machine, unsigned(entries[0] + entry))
        _see_one(eyes, _mixed(mark, (_ENTRY << 32) + entry), value)
        if value[1] == WHOLE and 0 < value[0] < _COUNTED:
            eyes.counts[unsigned(value[0])] += 1
            highest = max(highest, value[0])
        elif value[1] == IS_LABEL:
            _see_one(eyes, copies, value)
    _see_counts(eyes, copies, highest + 1)


@inline
def _see_counts(eyes: Eyes, mark: int, end: int) -> None:
    """They are then all 0 again."""
    for number in range(unsigned(end)):
        if eyes.counts[number]:
            _see_whole(eyes, _mixed(mark, signed(number)), eyes.counts[number])
            eyes.counts[number] = 0


@inner
def _see(machine: Machine, eyes: Eyes, mark: int, value: Value) -> None:
    if length_of(value) >= 0:
        _see_list(machine, eyes, mark, value)
    else:
        _see_one(eyes, mark, value)


@inline
def _count_cards(machine: Machine, eyes: Eyes, pile: Value) -> int:
    """Add them to the counts. Gives the rows."""
    for row in range(length_of(pile)):
        eyes.counts[unsigned(row)] += machine.cells[unsigned(pile[0] + row)].top
    return max(length_of(pile), 0)


@inner
def _see_counter(machine: Machine, eyes: Eyes, cell: int, kind: int, away: int) -> None:
    """`kind` is its cell among the inputs. Its owner sits `away` seats after the viewer."""
    one = eyes.inputs[unsigned(kind)]
    value = value_in(machine, unsigned(cell))
    mark = _mixed(one.mark, away)
    if one.table == NO_PILE:
        _see(machine, eyes, mark, value)
        return
    _see_whole(eyes, _mixed(mark, _SIZE << 32), size_of(machine, value))
    if away == 0 or not one.is_hidden:
        _see_counts(eyes, mark, _count_cards(machine, eyes, value))


@inline
def _see_all_owned(machine: Machine, eyes: Eyes, first: int, away: int) -> None:
    """A player's cards, in whichever of their piles those lie now."""
    for table in range(eyes.tables):
        rows = 0
        for counter in range(machine.each):
            one = eyes.inputs[unsigned(machine.own + counter)]
            if one.table == table and (away == 0 or not one.is_hidden):
                rows = _count_cards(machine, eyes, value_in(machine, unsigned(first + counter)))
        _see_counts(eyes, _mixed(_mixed(_OWNED, table), away), rows)


@inner
def look(machine: Machine, eyes: Eyes, viewer: int) -> None:
    """At the stop where the machine stands. `viewer` is a seat, from 0."""
    stop = machine.state[0].at
    players = machine.players
    mover = (machine.cells[SEAT].top - 1 - viewer) % players  # in seats after the viewer
    eyes.seen[0] = 0
    _add(eyes, _mixed(_SEAT, viewer), 1.0)
    _add(eyes, _mixed(eyes.stops[unsigned(stop)], mover), 1.0)
    for cell in range(SEAT + 1, machine.own):
        _see_counter(machine, eyes, cell, cell, players)
    for away in range(players):
        first = machine.own + (away - mover) % players * machine.each
        for counter in range(machine.each):
            _see_counter(machine, eyes, first + counter, machine.own + counter, away)
        _see_all_owned(machine, eyes, first, away)
    if mover and eyes.hides_cards:  # the names of another's turn may hold their cards
        return
    for entry in range(eyes.first_held[unsigned(stop)], eyes.first_held[unsigned(stop + 1)]):
        cell = eyes.held[unsigned(entry)]
        mark = eyes.inputs[unsigned(cell)].mark
        _see(machine, eyes, _mixed(mark, mover), value_in(machine, unsigned(cell)))


@inner
def look_at_option(machine: Machine, eyes: Eyes, option: Value) -> None:
    """Besides what is already seen, at the choice that offers it."""
    mark = _mixed(eyes.stops[unsigned(machine.state[0].at)], _OPTION << 32)
    eyes.seen[0] = min(eyes.seen[0], ALWAYS_SEEN)
    _add(eyes, mark + 1, 1.0)
    _see(machine, eyes, mark, option)

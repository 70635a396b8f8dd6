"""A position as a key: the stop, the counters, and the other names that still matter there.

Numbers take seven bits a byte, so that most keys fit one word. A list's entries follow at the end.
Unpacking a key also clears away every list that nothing holds any more.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from autotune.core import limits
from autotune.core.arrays import signed, unsigned
from autotune.core.jit import hot, inline, inner
from autotune.core.records import Table
from autotune.rules.kernels.codes import EMPTY_LIST, IS_LABEL, OVER, SEAT, WHOLE, Cell, Machine
from autotune.rules.kernels.lists import length_of, put, value_in
from autotune.rules.kernels.numbers import Value, reduced
from autotune.rules.kernels.run import counters_end

Bytes = NDArray[np.uint8]
TOO_LARGE = 0  # in place of a key's length
ALL = -1  # seats, or entries
MOST_LITTER = 20_000  # cells of lists, before a game in play clears away those that nothing holds


@inline
def _write(key: Bytes, at: int, number: int) -> int:
    bits = unsigned(number)
    while bits > unsigned(127):
        key[unsigned(at)] = bits | unsigned(128)
        at = at + 1
        bits = bits >> unsigned(7)
    key[unsigned(at)] = bits
    return at + 1


@inline
def _read(key: Bytes, at: int) -> tuple[int, int]:
    number = shift = 0
    while True:
        byte = signed(key[unsigned(at)])
        number = number | (byte & 127) << shift
        shift = shift + 7
        at = at + 1
        if byte < 128:
            return number, at


@inline
def _folded(number: int) -> int:
    """0, -1, 1, -2 ... as 0, 1, 2, 3 ..."""
    return number << 1 ^ number >> 63


@inline
def _unfolded(code: int) -> int:
    return code >> 1 ^ -(code & 1)


@inline
def _write_other(machine: Machine, at: int, value: Value, queued: int) -> tuple[int, int]:
    top, bottom = reduced(*value)
    at = _write(machine.key, at, _folded(bottom) << 1 | 1)
    if length_of(value) < 0:
        return _write(machine.key, at, top), queued
    for entry in range(length_of(value) if queued <= limits.VALUES else 0):
        machine.queue[queued + entry] = top + entry
    return at, queued + length_of(value)


@inline
def _write_cell(machine: Machine, at: int, cell: int, queued: int) -> tuple[int, int]:
    value = value_in(machine, unsigned(cell))
    if value[1] == WHOLE:
        return _write(machine.key, at, _folded(value[0]) << 1), queued
    return _write_other(machine, at, value, queued)


@inline
def _counters_at(machine: Machine, stop: int) -> range:
    forgets = not machine.keeps_finals and machine.code[unsigned(stop)].op == OVER
    return range(machine.remembered, SEAT + 1 if forgets else counters_end(machine))


@inline
def pack(machine: Machine, word: int) -> int:
    """Write the position into `key`, from this word on. Gives its length in words."""
    stop = machine.state[0].at
    at = _write(machine.key, 8 * word, stop)
    queued = 0
    listed = signed(machine.code[stop].c)
    for cell in _counters_at(machine, stop):
        at, queued = _write_cell(machine, at, cell, queued)
    for entry in range(listed + 1, listed + 1 + machine.live[listed]):
        at, queued = _write_cell(machine, at, machine.live[unsigned(entry)], queued)
    done = 0
    while done < queued:
        if queued > limits.VALUES:
            return TOO_LARGE
        at, queued = _write_cell(machine, at, machine.queue[done], queued)
        done += 1
    if at & 7:
        written = (unsigned(1) << unsigned(8 * (at & 7))) - unsigned(1)
        machine.key_words[unsigned(at >> 3)] &= written
    return ((at + 7) >> 3) - word


@inline
def _read_cell(machine: Machine, key: Bytes, at: int, cell: int) -> int:
    code, at = _read(key, at)
    top = _unfolded(code >> 1)
    bottom = WHOLE
    if code & 1:
        top, bottom = machine.state[0].used, top
        if bottom > EMPTY_LIST:
            top, at = _read(key, at)
        else:
            machine.state[0].used += EMPTY_LIST - bottom
    put(machine, unsigned(cell), (top, bottom))
    return at


@hot
def unpack(machine: Machine, key: Bytes, at: int) -> None:
    """Put the machine into the position whose key begins at this byte."""
    state = machine.state[0]
    state.at, at = _read(key, at)
    state.used, listed = state.kept, signed(machine.code[state.at].c)
    for cell in _counters_at(machine, state.at):
        at = _read_cell(machine, key, at, cell)
    for entry in range(listed + 1, listed + 1 + machine.live[listed]):
        at = _read_cell(machine, key, at, machine.live[entry])
    cell = state.kept
    while cell < state.used:
        at = _read_cell(machine, key, at, cell)
        cell = cell + 1


@inline
def keep_position(machine: Machine, saved: Table[Cell], stop: int, back: bool) -> None:
    """Keep the cells of the position, or put them back."""
    listed = signed(machine.code[stop].c)
    counters = counters_end(machine) - SEAT
    for entry in range(counters + machine.live[listed]):
        cell = SEAT + entry if entry < counters else machine.live[listed + 1 + entry - counters]
        kept = saved[unsigned(entry)]
        if back:
            put(machine, unsigned(cell), (kept.top, kept.bottom))
        else:
            kept.top, kept.bottom = value_in(machine, unsigned(cell))


@hot
def packed(machine: Machine) -> int:
    """`pack`, for Python, and for loops that seldom need it."""
    return pack(machine, 0)


@dataclass
class Reading:
    """A counter as one number: a list by its sum, and the players' by their mean."""

    cell: int
    seat: int = ALL  # from 0
    entry: int = ALL
    squares: int = 0  # each number is squared first, which shows a spread that grows
    is_label: int = 0  # the counter holds one, and the reading is its number


@inline
def _term(reading: Reading, number: int) -> float:
    return float(number) * (number if reading.squares else 1)


@inner
def read_counter(machine: Machine, reading: Reading) -> float:
    """NaN if its list has no such entry, or if it holds a label in place of a number."""
    total = 0.0
    seats = machine.players if reading.cell >= machine.own else 1
    for ahead in range(seats):
        if reading.seat != ALL and (machine.cells[SEAT].top - 1 + ahead) % seats != reading.seat:
            continue
        value = value_in(machine, reading.cell + ahead * machine.each)
        is_label = value[1] == IS_LABEL
        if reading.entry >= max(length_of(value), 0) or (is_label and not reading.is_label):
            return np.nan
        total += _term(reading, value[0]) if value[1] == WHOLE or is_label else 0
        for entry in range(length_of(value)):
            if reading.entry in (ALL, entry):
                held = machine.cells[value[0] + entry]
                total += _term(reading, held.top) if held.bottom == WHOLE else np.nan
    return total / seats if reading.seat == ALL else total

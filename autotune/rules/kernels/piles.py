"""Piles. One is a list with the copies of each row of its table, and so has no order."""

from autotune.core.jit import inline
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import EMPTY_LIST, FAULTY, IS_LABEL, WHOLE, Machine
from autotune.rules.kernels.lists import length_of, new_list, put, value_in
from autotune.rules.kernels.numbers import Value


@inline
def _merged(machine: Machine, pile: Value, cards: Value, sign: int) -> Value:
    made = new_list(machine, length_of(pile), (0, EMPTY_LIST))
    for row in range(length_of(made)):
        more, kind = value_in(machine, cards[0] + row)
        if kind != WHOLE or not 0 <= more <= codes.MOST_COPIES:
            return codes.NO_COPIES, FAULTY
        copies = machine.cells[pile[0] + row].top + sign * more
        put(machine, made[0] + row, (copies, WHOLE))
    return made


@inline
def size_of(machine: Machine, pile: Value) -> int:
    size = 0
    for row in range(length_of(pile)):
        size += machine.cells[pile[0] + row].top
    return size


@inline
def _spread(machine: Machine, pile: Value, rows: Value) -> Value:
    made = new_list(machine, size_of(machine, pile), (0, EMPTY_LIST))
    if made[1] == FAULTY:
        return made
    cell = made[0]
    for row in range(length_of(pile)):
        for _ in range(machine.cells[pile[0] + row].top):
            put(machine, cell, value_in(machine, rows[0] + row))
            cell += 1
    return made


@inline
def _row_of(machine: Machine, label: Value, rows: Value, may_lack: int) -> Value:
    row = machine.cells[rows[0] + label[0]].top if label[1] == IS_LABEL else codes.NO_SUCH_ROW
    if row == codes.NO_SUCH_ROW and not may_lack:
        return codes.NO_ROW, FAULTY
    return row, WHOLE


@inline
def of_a_pile(machine: Machine, op: int, a: Value, b: Value, c: int) -> Value:
    """What one of the instructions for piles and rows gives."""
    machine.state[0].work += max(length_of(a), 0)
    if op == codes.SIZE:
        return size_of(machine, a), WHOLE
    if op == codes.SPREAD:
        return _spread(machine, a, b)
    if op == codes.ROW:
        return _row_of(machine, a, b, c)
    return _merged(machine, a, b, 1 if op == codes.WITH_CARDS else -1)

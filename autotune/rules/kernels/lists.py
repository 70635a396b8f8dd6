"""Lists. One never changes, so that assigning it copies nothing: a change makes a new one."""

from autotune.core import limits
from autotune.core.arrays import unsigned
from autotune.core.jit import inline
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import EMPTY_LIST, FAULTY, IS_LABEL, ROUGH, WHOLE, Machine
from autotune.rules.kernels.numbers import UNDECIDED, Value, calculate, order

_GAPS = (1750, 701, 301, 132, 57, 23, 10, 4, 1)  # of Shell's sort (Ciura, 2001)
_ENTRIES_A_STEP = 4  # that are copied or looked at in the time of one instruction


@inline
def value_in(machine: Machine, cell: int) -> Value:
    held = machine.cells[cell]
    return held.top, held.bottom


@inline
def put(machine: Machine, cell: int, value: Value) -> None:
    held = machine.cells[cell]
    held.top, held.bottom = value


@inline
def length_of(value: Value) -> int:
    """Below 0 if it is no list."""
    return EMPTY_LIST - value[1]


@inline
def _count_work(machine: Machine, entries: int) -> None:
    machine.state[0].work += entries // _ENTRIES_A_STEP


@inline
def new_list(machine: Machine, length: int, begun: Value) -> Value:
    """One that begins with the entries of `begun`. The caller fills in the rest."""
    state = machine.state[0]
    first = begun[0]
    known = length_of(begun)
    if length > limits.LIST:
        return codes.LONG_LIST, FAULTY
    if state.used + length > len(machine.cells):
        return codes.MANY_LISTS, FAULTY
    # The newest list can grow where it lies: its old self is only shorter.
    if length == known or first + known != state.used or first < state.kept:
        for entry in range(known):
            put(machine, state.used + entry, value_in(machine, first + entry))
        first = state.used
    _count_work(machine, first + length - state.used)
    state.used = first + length
    return first, EMPTY_LIST - length


@inline
def differ(machine: Machine, a: Value, b: Value) -> int:
    """0 if two values of any kind are equal; else 1, or UNDECIDED."""
    waiting = done = 0
    while True:
        if min(a[1], b[1]) >= ROUGH:
            unequal = abs(order(a, b))
            if unequal:
                return unequal
        elif a[1] != b[1] or (length_of(a) < 0 and a[0] != b[0]):
            return 1
        elif a[0] != b[0]:
            if waiting + 2 * length_of(a) > len(machine.queue):
                return UNDECIDED
            for entry in range(length_of(a)):
                machine.queue[waiting] = a[0] + entry
                machine.queue[waiting + 1] = b[0] + entry
                waiting += 2
            machine.state[0].work += length_of(a)
        if done == waiting:
            return 0
        a = value_in(machine, machine.queue[done])
        b = value_in(machine, machine.queue[done + 1])
        done += 2


@inline
def rank(a: Value, b: Value) -> int:
    """Like `order`. Labels are numbered as the alphabet goes, and come after all numbers."""
    if min(a[1], b[1]) >= ROUGH:
        return order(a, b)
    lead = a[0] - b[0] if a[1] == b[1] else b[1] - a[1]
    return int(lead > 0) - int(lead < 0)


@inline
def sort(machine: Machine, entries: Value, falling: bool) -> Value:
    """A list that is new, in place."""
    first = entries[0]
    end = entries[0] + length_of(entries)
    for cell in range(first, end):
        if machine.cells[cell].bottom < IS_LABEL:
            return codes.NO_NUMBER, FAULTY
    for gap in _GAPS:
        for cell in range(first + gap, end):
            value = value_in(machine, cell)
            hole = cell
            while hole - gap >= first:
                before = value_in(machine, hole - gap)
                if rank(before, value) != (-1 if falling else 1):
                    break
                put(machine, hole, before)
                hole -= gap
            put(machine, hole, value)
            machine.state[0].work += 1 + (cell - hole) // gap
    return entries


@inline
def _has_label(machine: Machine, entries: Value, label: int) -> bool:
    found = False
    for cell in range(entries[0], entries[0] + length_of(entries)):
        held = machine.cells[unsigned(cell)]
        found |= (held.top == label) & (held.bottom == IS_LABEL)
    return found


@inline
def _contains(machine: Machine, entries: Value, value: Value) -> Value:
    _count_work(machine, length_of(entries))
    if value[1] == IS_LABEL:
        return int(_has_label(machine, entries, value[0])), WHOLE
    for cell in range(entries[0], entries[0] + length_of(entries)):
        unequal = differ(machine, value_in(machine, cell), value)
        if unequal != 1:
            return (codes.TOO_CLOSE, FAULTY) if unequal else (1, WHOLE)
        if machine.state[0].work > limits.STEPS:
            return codes.ENDLESS, FAULTY
    return 0, WHOLE


@inline
def _are_labels_apart(machine: Machine, entries: Value) -> bool:
    """True only if they are all labels, and all differ. That is told by one bit for each."""
    seen = 0
    for cell in range(entries[0], entries[0] + length_of(entries)):
        label, kind = value_in(machine, unsigned(cell))
        bit = 1 << (label & 63)
        if kind != IS_LABEL or seen & bit:
            return False
        seen |= bit
    return True


@inline
def _distinct(machine: Machine, entries: Value) -> Value:
    if _are_labels_apart(machine, entries):
        return entries
    kept = (0, EMPTY_LIST)
    highest = -limits.NUMBER
    for cell in range(entries[0], entries[0] + length_of(entries)):
        value = value_in(machine, cell)
        # Options are mostly a range, and then none has to be looked for.
        is_new = value[1] == WHOLE and value[0] > highest
        found = (0, WHOLE) if is_new else _contains(machine, kept, value)
        highest = value[0] if is_new else highest
        if found == (0, WHOLE):
            kept = new_list(machine, length_of(kept) + 1, kept)
        if found[1] == FAULTY or kept[1] == FAULTY:
            return found if found[1] == FAULTY else kept
        if found == (0, WHOLE):
            put(machine, kept[0] + length_of(kept) - 1, value)
    return kept


@inline
def _fold(machine: Machine, op: int, entries: Value) -> Value:
    if not length_of(entries):
        return (0, WHOLE) if op == codes.ADD else (codes.IS_EMPTY, FAULTY)
    result = (0, WHOLE) if op == codes.ADD else value_in(machine, entries[0])
    machine.state[0].work += length_of(entries)
    for cell in range(entries[0], entries[0] + length_of(entries)):
        result = calculate(op, result, value_in(machine, cell))
        if result[1] == FAULTY:
            break
    return result


@inline
def range_of(machine: Machine, low: Value, end: Value, step: Value) -> Value:
    if not low[1] == end[1] == step[1] == WHOLE:
        return codes.NO_WHOLE, FAULTY
    if not step[0]:
        return codes.NO_STEP, FAULTY
    made = new_list(machine, max(-((low[0] - end[0]) // step[0]), 0), (0, EMPTY_LIST))
    for entry in range(length_of(made)):
        put(machine, made[0] + entry, (low[0] + entry * step[0], WHOLE))
    return made


@inline
def joined(machine: Machine, op: int, a: Value, b: Value) -> Value:
    """Two lists added, or a list times a whole number."""
    a, b = (a, b) if length_of(a) >= 0 else (b, a)
    if op == codes.ADD and length_of(b) >= 0:
        begun = a
        more = b
        length = length_of(a) + length_of(b)
    elif op == codes.MULTIPLY and b[1] == WHOLE:
        begun = (0, EMPTY_LIST)
        more = a
        length = length_of(a) * min(max(b[0], 0), limits.LIST + 1)
    else:
        return codes.NO_NUMBER, FAULTY
    made = new_list(machine, length, begun)
    for entry in range(length_of(made) - length_of(begun)):
        value = value_in(machine, more[0] + entry % length_of(more))
        put(machine, made[0] + length_of(begun) + entry, value)
    return made


@inline
def of_a_list(machine: Machine, op: int, entries: Value, b: Value, c: int) -> Value:
    """What an instruction makes of the list in its cell a."""
    length = length_of(entries)
    if length < 0:
        return codes.NO_LIST, FAULTY
    if op == codes.LENGTH:
        return length, WHOLE
    if op == codes.CONTAINS:
        return _contains(machine, entries, b)
    if op == codes.DISTINCT:
        return _distinct(machine, entries)
    if op == codes.FOLD:
        return _fold(machine, c, entries)
    if op <= codes.WITH_ITEM and (b[1] != WHOLE or not 0 <= b[0] < length):
        return codes.OUTSIDE if b[1] == WHOLE else codes.NO_WHOLE, FAULTY
    if op == codes.ITEM:
        return value_in(machine, entries[0] + b[0])
    made = new_list(machine, length + (op == codes.APPEND), entries)
    if made[1] == FAULTY:
        return made
    if op == codes.SORTED:
        return sort(machine, made, b[0] != 0)
    if op == codes.APPEND:
        put(machine, made[0] + length, b)
    else:
        put(machine, made[0] + b[0], value_in(machine, c))
    return made

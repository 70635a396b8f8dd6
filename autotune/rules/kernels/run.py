"""The interpreter. Solving, playing, telling and searching all run a game through this one loop."""

from autotune.core import limits
from autotune.core.arrays import signed, unsigned, unsigned32
from autotune.core.jit import hot, inline, inner
from autotune.rules.kernels import codes, lists
from autotune.rules.kernels.codes import (
    FAULT,
    FAULTY,
    IS_LABEL,
    IS_PLAYER,
    ROUGH,
    SEAT,
    UNSET,
    WHOLE,
    Instruction,
    Machine,
)
from autotune.rules.kernels.lists import length_of, put, value_in
from autotune.rules.kernels.numbers import SAFE, UNDECIDED, Value, calculate, reduced

_DONE = (0, WHOLE)  # what an instruction gives that sets no cell


@inline
def log(machine: Machine, what: int, value: Value) -> None:
    state = machine.state[0]
    event = machine.log[unsigned(state.logged)]
    event.what, event.top, event.bottom = what, value[0], value[1]
    state.logged += 1


@inline
def log_offer(machine: Machine, options: Value) -> None:
    machine.state[0].work += length_of(options)
    for cell in range(options[0], options[0] + length_of(options)):
        log(machine, codes.OFFERED, value_in(machine, cell))


@inline
def log_choice(machine: Machine, options: Value, option: Value) -> None:
    log(machine, codes.DECIDED if length_of(options) > 1 else codes.CHOSE, option)


@inner
def _can_hold(machine: Machine, cell: int, value: Value) -> bool:
    """A counter holds a whole number, or a list of them."""
    if value[1] == WHOLE or not SEAT < cell < machine.own + machine.each * machine.players:
        return True
    wholes = 0
    for entry in range(length_of(value)):
        wholes += machine.cells[value[0] + entry].bottom == WHOLE
    machine.state[0].work += wholes // 4
    return wholes == length_of(value)


@inline
def store(machine: Machine, cell: int, value: Value) -> bool:
    """False on a fault, of which the state then tells."""
    if value[1] == WHOLE or (value[1] != FAULTY and _can_hold(machine, cell, value)):
        put(machine, cell, value)
        return True
    state = machine.state[0]
    state.fault = value[0] if value[1] == FAULTY else codes.NO_COUNT
    state.top, state.bottom = value
    return False


@inline
def _next_seat(machine: Machine) -> None:
    """The mover's counters always come first, so that the rules find them in the same cells."""
    each, end = machine.each, machine.own + machine.each * machine.players
    seat = machine.cells[SEAT]
    seat.top = seat.top + 1 if seat.top < machine.players else 1
    machine.state[0].work += end - machine.own
    for first in range(machine.own, machine.own + each):
        movers = value_in(machine, first)
        while first + each < end:
            put(machine, first, value_in(machine, first + each))
            first += each
        put(machine, first, movers)


@inline
def _holds(machine: Machine, op: int, a: Value, b: Value) -> Value:
    """Whether a jump is taken."""
    if op >= codes.IF_TRUE and a[1] < ROUGH:
        return int((length_of(a) != 0) == (op == codes.IF_TRUE)), WHOLE
    if op >= codes.IF_EQUAL:
        found = lists.differ(machine, a, b)
        holds = (found != 0) == (op == codes.IF_UNEQUAL or op == codes.IF_TRUE)
    elif min(a[1], b[1]) < ROUGH:
        return codes.NO_NUMBER, FAULTY
    else:
        found = lists.rank(a, b)
        holds = (found < 0) == (op == codes.IF_LESS)
    return (codes.TOO_CLOSE, FAULTY) if found == UNDECIDED else (int(holds), WHOLE)


@inner
def _obey(machine: Machine, instruction: Instruction, a: Value, b: Value) -> Value:
    """Any instruction but a stop, on values of any kind."""
    op, c = signed(instruction.op), signed(instruction.c)
    if (
        a[1] == UNSET
        or b[1] == UNSET
        or (op == codes.WITH_ITEM and value_in(machine, c)[1] == UNSET)
    ):
        return codes.NO_NUMBER, FAULTY
    if op == codes.MOVE:
        return a
    if op <= codes.POWER:
        if max(length_of(a), length_of(b)) >= 0:
            return lists.joined(machine, op, a, b)
        return calculate(op, a, b)
    if op >= codes.IF_LESS:
        return _holds(machine, op, a, b)
    if op == codes.TALLY:
        if a[1] != IS_LABEL or b[1] < ROUGH:
            return codes.NO_LABEL if a[1] != IS_LABEL else codes.NO_NUMBER, FAULTY
        if b[0]:
            log(machine, a[0], reduced(*b))
        return _DONE
    if op == codes.EXPECT:
        kind = WHOLE if c == codes.NO_WHOLE else IS_LABEL if c == codes.NO_LABEL else IS_PLAYER
        return a if a[1] == kind else (c, FAULTY)
    if op == codes.CLEAR:
        return 0, UNSET
    if op == codes.RANGE:
        return lists.range_of(machine, a, b, value_in(machine, c))
    if op <= codes.FOLD:
        return lists.of_a_list(machine, op, a, b, c)
    if op == codes.PLAYER:
        return (a[0] % machine.players, IS_PLAYER) if a[1] == WHOLE else (codes.NO_WHOLE, FAULTY)
    if op <= codes.SET_THEIRS:
        if a[1] != IS_PLAYER:
            return codes.NO_PLAYER, FAULTY
        cell = machine.own + a[0] * machine.each + c
        if op == codes.THEIRS:
            found = value_in(machine, cell)
            return found if found[1] != UNSET else (codes.NO_NUMBER, FAULTY)
        return _DONE if store(machine, cell, b) else (codes.NO_COUNT, FAULTY)
    if op == codes.KEEP:
        machine.state[0].kept = machine.state[0].used
        return _DONE
    return c, FAULTY


@inline
def _on_wholes(op: int, a: int, b: int) -> tuple[int, bool]:
    """The usual case of arithmetic, and whether this is one."""
    if op == codes.MOVE:
        return a, True
    if op == codes.ADD:
        return a + b, abs(a + b) <= limits.NUMBER
    if op == codes.SUBTRACT:
        return a - b, abs(a - b) <= limits.NUMBER
    if op == codes.MULTIPLY:
        return a * b, max(abs(a), abs(b)) < SAFE
    if op == codes.LEAST:
        return min(a, b), True
    if op == codes.MOST:
        return max(a, b), True
    if op == codes.FLOOR_DIVIDE and b > 0:
        return a // b, True
    if op == codes.MODULO and b > 0:
        return a % b, True
    return 0, False


@inline
def _jumps(op: int, a: int, b: int) -> bool:
    if op <= codes.IF_NOT_LESS:
        return op == codes.JUMP or (a < b) == (op == codes.IF_LESS)
    return (a == b) == ((op == codes.IF_EQUAL) | (op == codes.IF_FALSE))


@hot
def run(machine: Machine) -> int:
    """Go on to the next stop, and give its instruction; or FAULT. The log grows on the way."""
    state, at, steps = machine.state[0], unsigned32(machine.state[0].at), 0
    state.work = 0
    while True:
        instruction = machine.code[at]
        op, to = signed(instruction.op), instruction.to
        a, b = value_in(machine, instruction.a), value_in(machine, instruction.b)
        following, steps = unsigned32(at + unsigned32(1)), steps + 1
        if op <= codes.MOST and (a[1] == WHOLE) & (b[1] == WHOLE):
            number, is_usual = _on_wholes(op, a[0], b[0])
            if is_usual:
                put(machine, to, (number, WHOLE))
                at = following
                continue
        if steps + state.work > limits.STEPS:
            state.fault, op = codes.ENDLESS, FAULT
            break
        if op >= codes.CHOOSE:
            is_made = length_of(a) == 1 or (b[1] != UNSET and machine.follows_styles != 0)
            if op != codes.CHOOSE or not is_made:
                break
            option = value_in(machine, a[0]) if length_of(a) == 1 else b
            log_offer(machine, a)
            log_choice(machine, a, option)
            put(machine, to, option)
        elif op >= codes.JUMP and (a[1] == b[1]) & (
            (a[1] == WHOLE) | (op >= codes.IF_EQUAL) & (a[1] == IS_LABEL)
        ):
            following = to if _jumps(op, a[0], b[0]) else following
        elif op == codes.NEXT_SEAT:
            _next_seat(machine)
            if instruction.c:
                log(machine, codes.TURNED, _DONE)
                if state.stops_at_turns:
                    at = following
                    break
        elif (
            op == codes.ITEM
            and b[1] == WHOLE
            and 0 <= b[0] < length_of(a)
            and machine.cells[a[0] + b[0]].bottom == WHOLE
        ):
            put(machine, to, value_in(machine, a[0] + b[0]))
        elif op == codes.TALLY and a[1] == IS_LABEL and b[1] == WHOLE:
            if b[0]:
                log(machine, a[0], b)
        else:
            value = _obey(machine, instruction, a, b)
            if value[1] == FAULTY and op > codes.THEIRS:
                state.fault, op = value[0], FAULT
                break
            if op <= codes.THEIRS and not store(machine, signed(to), value):
                op = FAULT
                break
            following = to if op >= codes.JUMP and value[0] else following
        at = following
    if op == codes.OVER:
        log(machine, codes.TURNED, _DONE)
    state.at, state.work = at, state.work + steps
    return int(op)

"""The interpreter. Solving, playing, telling and searching all run a game through this one loop."""

from autotune.core import limits
from autotune.core.arrays import signed, unsigned
from autotune.core.callbacks import call_at
from autotune.core.jit import hot, inline
from autotune.rules.kernels import codes, lists, piles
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
from autotune.rules.kernels.numbers import (
    SAFE,
    UNDECIDED,
    Value,
    as_float,
    calculate,
    is_noise,
    reduced,
)

_SETS, _FAILED = -1, -2  # in place of the next instruction
_DONE = (0, WHOLE)  # what an instruction gives that sets no cell


@inline
def log(machine: Machine, what: int, value: Value) -> None:
    state = machine.state[0]
    event = machine.log[unsigned(state.logged)]
    event.what = what
    event.top = value[0]
    event.bottom = value[1]
    state.logged += 1


@inline
def _log_each(machine: Machine, what: int, options: Value) -> None:
    machine.state[0].work += length_of(options)
    for cell in range(options[0], options[0] + length_of(options)):
        log(machine, what, value_in(machine, cell))


@inline
def log_offer(machine: Machine, options: Value) -> None:
    """A lone option is no choice, and so no offer."""
    if length_of(options) > 1:
        _log_each(machine, codes.OFFERED, options)


@inline
def _log_answer(machine: Machine, question: int, options: Value, option: Value) -> None:
    if length_of(options) > 1:
        offered = codes.FIRST_QUESTION - 2 * question
        _log_each(machine, offered, options)
        log(machine, offered - 1, option)


@inline
def log_choice(machine: Machine, options: Value, option: Value) -> None:
    if length_of(options) > 1:
        log(machine, codes.DECIDED, option)


@inline
def _trace_jump(machine: Machine, at: int, following: int) -> None:
    trace = machine.trace
    if len(trace.jumped):
        trace.jumped[unsigned(at)] += following != at + 1
        trace.went_on[unsigned(at)] += following == at + 1


@inline
def _trace_result(machine: Machine, at: int, number: float) -> None:
    trace = machine.trace
    if len(trace.lowest):
        trace.lowest[unsigned(at)] = min(trace.lowest[unsigned(at)], number)
        trace.highest[unsigned(at)] = max(trace.highest[unsigned(at)], number)


@inline
def _trace_entry(machine: Machine, cell: int) -> None:
    if cell < len(machine.trace.looked_up):
        machine.trace.looked_up[unsigned(cell)] = 1


@inline
def counters_end(machine: Machine) -> int:
    return machine.own + machine.each * machine.players


@inline
def _expected(fault: int) -> int:
    """The kind of value that an EXPECT with this fault lets pass."""
    return WHOLE if fault == codes.NO_WHOLE else IS_LABEL if fault == codes.NO_LABEL else IS_PLAYER


@inline
def _can_hold(machine: Machine, cell: int, value: Value) -> bool:
    """A counter holds a whole number or a label, or a list of those."""
    if value[1] == IS_LABEL or not SEAT < cell < counters_end(machine):
        return True
    fitting = 0
    for entry in range(length_of(value)):
        kind = machine.cells[value[0] + entry].bottom
        fitting += (kind == WHOLE) | (kind == IS_LABEL)
    machine.state[0].work += fitting // 4
    return fitting == length_of(value)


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
    each = machine.each
    end = counters_end(machine)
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


@inline
def _obey(machine: Machine, instruction: Instruction, a: Value, b: Value) -> Value:
    """Any instruction but a stop, on values of any kind."""
    op = signed(instruction.op)
    c = signed(instruction.c)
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
        if is_noise(b):
            return codes.TOO_CLOSE, FAULTY
        if as_float(*b):
            log(machine, a[0], reduced(*b))
        return _DONE
    if op == codes.ANSWERED:
        _log_answer(machine, c, a, b)
        return _DONE
    if op == codes.EXPECT:
        return a if a[1] == _expected(c) else (c, FAULTY)
    if op == codes.CLEAR:
        return 0, UNSET
    if op == codes.RANGE:
        return lists.range_of(machine, a, b, value_in(machine, c))
    if op <= codes.FOLD:
        return lists.of_a_list(machine, op, a, b, c)
    if op <= codes.ROW:
        return piles.of_a_pile(machine, op, a, b, c)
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
def _with_care(machine: Machine, at: int) -> int:
    """One instruction that is not the usual case. Gives the next one, or _FAILED."""
    instruction = machine.code[at]
    op = signed(instruction.op)
    to = signed(instruction.to)
    a = value_in(machine, instruction.a)
    b = value_in(machine, instruction.b)
    if op == codes.CHOOSE:  # there is one option, or a style has picked one
        value = value_in(machine, a[0]) if length_of(a) == 1 else b
        log_offer(machine, a)
        log_choice(machine, a, value)
    elif op == codes.HOST:
        value = call_at(machine.host.code, machine.host.data, signed(instruction.c), a)
    else:
        value = _obey(machine, instruction, a, b)
    if (codes.MULTIPLY <= op <= codes.MOST or op == codes.FOLD) and value[1] >= ROUGH:
        _trace_result(machine, at, as_float(*value))
    if op <= codes.THEIRS or op == codes.CHOOSE:
        return at + 1 if store(machine, to, value) else _FAILED
    if value[1] == FAULTY:
        machine.state[0].fault = value[0]
        return _FAILED
    return to if op >= codes.JUMP and value[0] else at + 1


@inline
def go_on(machine: Machine) -> int:
    """To the next stop, and give its instruction; or FAULT. The log grows on the way.

    Whole numbers and labels take the short way through this loop. All else goes to `_with_care`.
    """
    state = machine.state[0]
    at = machine.state[0].at
    steps = 0
    state.work = 0
    while True:
        instruction = machine.code[unsigned(at)]
        op = signed(instruction.op)
        to = signed(instruction.to)
        steps = steps + 1
        (a, kind) = value_in(machine, instruction.a)
        (b, other) = value_in(machine, instruction.b)
        is_usual = (kind == WHOLE) & (other == WHOLE)
        number = a
        gives = WHOLE
        following = _SETS
        if op == codes.MOVE:
            gives = kind
            is_usual |= kind == IS_LABEL
            is_usual |= (kind <= codes.EMPTY_LIST) & (to >= counters_end(machine))
        elif op == codes.EXPECT:
            gives = kind
            is_usual = (kind == _expected(signed(instruction.c))) & (to >= counters_end(machine))
        elif op == codes.ADD:
            number = a + b
            is_usual = is_usual & (abs(a + b) <= limits.NUMBER)
        elif op == codes.SUBTRACT:
            number = a - b
            is_usual = is_usual & (abs(a - b) <= limits.NUMBER)
        elif op == codes.MULTIPLY:
            number = a * b
            is_usual = is_usual & (max(abs(a), abs(b)) < SAFE)
        elif op == codes.FLOOR_DIVIDE:
            number = a // max(b, 1)
            is_usual = is_usual & (b > 0)
        elif op == codes.MODULO:
            number = a % max(b, 1)
            is_usual = is_usual & (b > 0)
        elif op == codes.LEAST:
            number = min(a, b)
        elif op == codes.MOST:
            number = max(a, b)
        elif op == codes.ITEM:
            is_usual = other == WHOLE and 0 <= b < length_of((a, kind))
            entry = a + b if is_usual else codes.ZERO
            _trace_entry(machine, entry)
            number, gives = value_in(machine, unsigned(entry))
            is_usual &= (gives == WHOLE) | (gives == IS_LABEL)
        elif op == codes.LENGTH:
            number = length_of((a, kind))
            is_usual = number >= 0
        elif op == codes.ROW:
            number = machine.cells[unsigned(b + a if kind == IS_LABEL else codes.ZERO)].top
            is_usual = (kind == IS_LABEL) & (number != codes.NO_SUCH_ROW)
        elif op == codes.JUMP:
            following = to
        elif op == codes.IF_LESS:
            following = to if a < b else at + 1
        elif op == codes.IF_NOT_LESS:
            following = at + 1 if a < b else to
        elif op == codes.IF_EQUAL or op == codes.IF_FALSE:
            following = to if a == b else at + 1
            is_usual |= (kind == IS_LABEL) & (other == IS_LABEL)
        elif op == codes.IF_UNEQUAL or op == codes.IF_TRUE:
            following = at + 1 if a == b else to
            is_usual |= (kind == IS_LABEL) & (other == IS_LABEL)
        elif op == codes.TALLY:
            following = at + 1
            is_usual = (kind == IS_LABEL) & (other == WHOLE)
            if is_usual and b:
                log(machine, a, (b, WHOLE))
        elif op == codes.NEXT_SEAT:
            following = to
            if machine.players > 1:
                _next_seat(machine)
            if instruction.c:
                log(machine, codes.TURNED, _DONE)
                if state.stops_at_turns:
                    at = to
                    break
        elif op == codes.CHOOSE:
            is_usual = False
            if length_of((a, kind)) != 1 and (other == UNSET or not machine.follows_styles):
                break
        elif op > codes.CHOOSE:
            break
        else:
            is_usual = False
        if is_usual and following == _SETS:
            put(machine, unsigned(to), (number, gives))
            if codes.MULTIPLY <= op <= codes.MOST:
                _trace_result(machine, at, float(number))
            at += 1
            continue
        following = following if is_usual else _with_care(machine, at)
        if following == _FAILED or steps + state.work > limits.STEPS:
            state.fault = state.fault if following == _FAILED else codes.ENDLESS
            op = FAULT
            break
        if codes.IF_LESS <= op <= codes.IF_FALSE:
            _trace_jump(machine, at, following)
        at = following
    if op == codes.OVER:
        log(machine, codes.TURNED, _DONE)
    state.at = at
    state.work = state.work + steps
    return op


@hot
def run(machine: Machine) -> int:
    """`go_on`, for Python, and for loops that seldom need it."""
    return go_on(machine)

"""The outcomes of a draw or a choice. One can be taken, or picked at random."""

import math

from autotune.core import limits
from autotune.core.arrays import signed, unsigned
from autotune.core.jit import inline, inner
from autotune.core.random import Seed, uniform
from autotune.rules.kernels import codes, deals, lists
from autotune.rules.kernels.codes import (
    EMPTY_LIST,
    EVEN,
    FAULTY,
    IS_LABEL,
    NUMBERED,
    ROUGH,
    UNSET,
    WHOLE,
    Draw,
    Machine,
)
from autotune.rules.kernels.lists import length_of, put, value_in
from autotune.rules.kernels.numbers import Value, as_float
from autotune.rules.kernels.run import log_choice, store

EXACT_TOTAL = 2.0**50  # whole weights up to this sum can be read back from the chances
NO_FAULT = -1
_ROUNDING = 1e-12  # by which a rough chance may pass 0 or 1


@inline
def _weigh_chance(machine: Machine, draw: Draw, chance: Value) -> int:
    draw.sides = 2
    draw.faces = codes.ZERO
    draw.weights = 0
    share = as_float(*chance) if chance[1] >= ROUGH else -1.0
    if chance[1] > ROUGH and 0 <= chance[0] <= chance[1]:
        machine.weights[0] = chance[1] - chance[0]
        machine.weights[1] = chance[0]
        draw.total = chance[1]
    elif chance[1] == ROUGH and -_ROUNDING <= share <= 1 + _ROUNDING:
        machine.weights[0] = max(1 - share, 0.0)
        machine.weights[1] = max(share, 0.0)
        draw.total = 1.0
        draw.is_exact = 0
    else:
        return codes.NO_CHANCE
    return NO_FAULT


@inner
def _weigh_pick(machine: Machine, draw: Draw, weights: Value) -> int:
    """In whole numbers, as far as that can be done."""
    unit = 1
    draw.weights = 0
    draw.total = 0.0
    for side in range(draw.sides):
        top, bottom = value_in(machine, weights[0] + side)
        if bottom < ROUGH or as_float(top, bottom) < 0:
            return codes.NO_WEIGHT
        if bottom == ROUGH or float(unit) * bottom > EXACT_TOTAL:
            draw.is_exact = 0
        elif bottom != WHOLE:
            unit *= bottom // math.gcd(unit, bottom)
    for side in range(draw.sides):
        top, bottom = value_in(machine, weights[0] + side)
        weight = float(top) * (unit // bottom) if draw.is_exact else as_float(top, bottom)
        machine.weights[side] = weight
        draw.total = draw.total + weight
    return NO_FAULT if draw.total else codes.NO_WEIGHT


@inline
def open_draw(machine: Machine) -> int:
    """Set `draw` to that of the stop where the machine is. Gives the fault, if there is one."""
    instruction = machine.code[unsigned(machine.state[0].at)]
    draw = machine.draw[0]
    op = instruction.op
    a = value_in(machine, instruction.a)
    draw.faces = NUMBERED
    draw.weights = EVEN
    draw.is_exact = 1
    draw.dice = 1
    draw.is_deal = 0
    if op == codes.DEAL:
        is_open = deals.open_deal(machine, draw, a, value_in(machine, instruction.b))
        return NO_FAULT if is_open else codes.NO_DEAL
    if op == codes.CHANCE:
        return _weigh_chance(machine, draw, a)
    if op == codes.ROLL_EACH:
        draw.dice, kind = value_in(machine, instruction.b)
        if kind != WHOLE or not 0 <= draw.dice <= limits.DICE:
            return codes.NO_WHOLE
    if a[1] == IS_LABEL:
        die = machine.dice[unsigned(a[0])]
        draw.sides = die.sides
        draw.faces = die.faces
        draw.weights = die.weights
        draw.total = die.total
        draw.is_exact = die.is_exact
    else:
        draw.sides, draw.faces = (a[0], NUMBERED) if a[1] == WHOLE else (length_of(a), a[0])
        draw.total = draw.sides
    if op == codes.PICK:
        return _weigh_pick(machine, draw, value_in(machine, instruction.b))
    return NO_FAULT if draw.sides > 0 else codes.NO_DIE


@inline
def is_move(machine: Machine, stop: int) -> bool:
    if machine.move_at != codes.EVERY_DRAW:
        return stop == machine.move_at
    return codes.CHOOSE < machine.code[unsigned(stop)].op < codes.PAUSE


@inline
def face_of(machine: Machine, side: int) -> Value:
    faces = machine.draw[0].faces
    return (side + 1, WHOLE) if faces == NUMBERED else value_in(machine, faces + side)


@inline
def _all_faces(machine: Machine) -> Value:
    shown = lists.new_list(machine, machine.draw[0].dice, (0, EMPTY_LIST))
    for die in range(length_of(shown)):
        put(machine, shown[0] + die, face_of(machine, machine.picks[length_of(shown) - 1 - die]))
    return shown if shown[1] == FAULTY else lists.sort(machine, shown, True)


@inline
def take(machine: Machine, stop: int) -> bool:
    """Go on from the stop, with the outcome in `picks`. False on a fault."""
    instruction = machine.code[unsigned(stop)]
    machine.state[0].at = stop
    if instruction.op != codes.PAUSE:
        if instruction.op == codes.ROLL_EACH:
            result = _all_faces(machine)
        elif instruction.op == codes.DEAL:
            result = deals.dealt(machine)
        else:
            result = face_of(machine, machine.picks[0])
        if instruction.op == codes.CHOOSE:
            log_choice(machine, value_in(machine, instruction.a), result)
        if not store(machine, signed(instruction.to), result):
            return False
    machine.state[0].at = stop + 1
    return True


@inline
def is_styled(machine: Machine, stop: int) -> bool:
    return machine.cells[machine.code[stop].b].bottom != UNSET


@inline
def styled_side(machine: Machine, stop: int) -> int:
    """The option that a style has picked at this choice."""
    picked = value_in(machine, machine.code[stop].b)
    for side in range(machine.draw[0].sides):
        if not lists.differ(machine, face_of(machine, side), picked):
            return side
    return 0


@inline
def throw(seed: Seed, machine: Machine) -> None:
    draw = machine.draw[0]
    if draw.is_deal:
        deals.deal_at_random(seed, machine)
        return
    for die in range(draw.dice):
        left = uniform(seed) * draw.total
        side = min(int(left), draw.sides - 1)
        if draw.weights != EVEN:
            side = 0
            for other in range(draw.sides - 1):
                left -= machine.weights[unsigned(draw.weights + other)]
                side += left >= 0
        machine.picks[die] = side

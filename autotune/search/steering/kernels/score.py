"""How far a candidate is from the goals, with the cheap figures first."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from autotune.core.arrays import Floats, Ints
from autotune.core.bundles import Bundle, by_bundle
from autotune.core.jit import inline, inner
from autotune.core.records import Table
from autotune.metrics.goals import NO_VALUE, STRETCH
from autotune.process.kernels.process import DONE
from autotune.search.steering.kernels.asks import Ask
from autotune.search.steering.kernels.full import Full
from autotune.search.steering.kernels.operators import (
    ANSWER,
    HELD,
    IF,
    NUMBER,
    ONE_PART,
    of_one,
    of_two,
)

ILLEGAL = -1  # beside the ways that listing can turn out


@dataclass
class Operation:
    """A formula is a list of these, which work on a stack."""

    code: int
    ask: int = 0  # or a cell of the candidate
    number: float = 0.0


@dataclass
class SteeredGoal:
    """A goal, as the search steers for it."""

    first: int  # of its operations
    end: int
    stage: int
    low: float
    high: float
    weight: float = 0.0  # of its miss
    push: float = 0.0  # above 0 to maximize
    correction: float = 0.0  # the true figure less the rough one, where last solved
    value: float = 0.0


@dataclass
class Status:
    """Of the candidate at hand."""

    solved_in_full: int = 0
    unused: int = 0  # placed pieces that never act


@dataclass(frozen=True, eq=False)
class Steering(Bundle):
    game: Bundle  # what its scorer alone needs
    full: Full[Any]
    asks: Table[Ask]
    operations: Table[Operation]
    stack: Floats
    aims: Table[SteeredGoal]
    status: Table[Status]  # one row


# A scorer's two kernels, by the class of its `game`. The first puts a candidate into the game,
# and solves as much as a stage needs.
SOLVES: dict[type, Callable[[Any, Steering, Ints, int], int]] = {}
ANSWERS: dict[type, Callable[[Any, Steering, Ask], float]] = {}
_solve = by_bundle(SOLVES)
_answer = by_bundle(ANSWERS)


@inline
def _value(steering: Steering, aim: SteeredGoal, candidate: Ints) -> float:
    stack = steering.stack
    top = -1
    for number in range(aim.first, aim.end):
        operation = steering.operations[number]
        code = operation.code
        top += 1 if code <= HELD else 0 if code <= ONE_PART else -2 if code == IF else -1
        if code == NUMBER:
            stack[top] = operation.number
        elif code == ANSWER:
            stack[top] = steering.asks[operation.ask].answer
        elif code == HELD:
            stack[top] = candidate[operation.ask]
        elif code <= ONE_PART:
            stack[top] = of_one(code, stack[top])
        elif code == IF:
            stack[top] = stack[top + 1] if stack[top] else stack[top + 2]
        else:
            stack[top] = of_two(code, stack[top], stack[top + 1])
    return float(stack[0])


@inner
def find_figures(steering: Steering, candidate: Ints, stage: int) -> int:
    """Set the values of one stage's aims. FULL comes after QUICK. Gives DONE, or why not."""
    outcome: int = _solve(steering.game, steering, candidate, stage)
    if outcome != DONE:
        return outcome
    for number in range(len(steering.asks)):
        ask = steering.asks[number]
        if ask.stage == stage:
            ask.answer = _answer(steering.game, steering, ask)
    for number in range(len(steering.aims)):
        aim = steering.aims[number]
        if aim.stage == stage:
            aim.value = _value(steering, aim, candidate) + aim.correction
    return DONE


@inner
def miss_and_push(aims: Table[SteeredGoal], stage: int) -> tuple[float, float]:
    """Of the aims up to a stage: the weighted miss, and what is to be pushed down."""
    miss = 0.0
    push = 0.0
    for number in range(len(aims)):
        aim = aims[number]
        if aim.stage > stage:
            continue
        if not abs(aim.value) < math.inf:
            miss += NO_VALUE
            continue
        miss += aim.weight * max(aim.low - aim.value, aim.value - aim.high, 0.0)
        if aim.push:
            push -= aim.push * math.asinh(aim.value * STRETCH)
    return miss, push

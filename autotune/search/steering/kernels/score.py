"""How far a candidate is from the goals, with the cheap figures first."""

import math
from dataclasses import dataclass
from typing import Protocol

from autotune.core.arrays import Floats, Ints
from autotune.core.bundles import Bundle
from autotune.core.jit import inline, inner
from autotune.core.records import Table
from autotune.games.kernels.tables import Rules
from autotune.metrics.goals import NO_VALUE, STRETCH
from autotune.process.kernels.draft import DONE, TANGLED, Draft
from autotune.process.names import PIECES
from autotune.search.steering.kernels.answers import ALL_USE, Ask, House, full_answer, quick_answer
from autotune.search.steering.kernels.full import Full, solve_means
from autotune.search.steering.kernels.low_rank import Bare, Update, update_means
from autotune.search.steering.kernels.means import NEVER, Means
from autotune.search.steering.kernels.slots import Slots, fill

# The stages in which figures are found. The last is the solver's, outside compiled code.
QUICK, FULL, EXACT = range(3)
ILLEGAL = -1  # beside the statuses of a draft
NUMBER, ANSWER, ADD, SUBTRACT, MULTIPLY, DIVIDE, ROOT = range(7)
_PATIENCE = 8  # failures of the low-rank update, beyond its successes, before it is given up


@dataclass
class Operation:
    """A formula is a list of these, which work on a stack."""

    code: int
    ask: int = 0
    number: float = 0.0


@dataclass
class Aim:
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
    low_rank_credit: int  # the update is tried while this is above 0
    solved_in_full: int = 0
    unused: int = 0  # placed pieces that never act


class Answered(Protocol):
    answer: float


class Scoring(Protocol):
    """What the steering of every kind of game has."""

    @property
    def asks(self) -> Table[Answered]: ...
    @property
    def operations(self) -> Table[Operation]: ...
    @property
    def stack(self) -> Floats: ...
    @property
    def aims(self) -> Table[Aim]: ...
    @property
    def status(self) -> Table[Status]: ...


@dataclass(frozen=True, eq=False)
class Steering(Bundle):
    slots: Slots
    rules: Rules
    bare: Bare
    update: Update
    full: Full
    means: Means
    house: House
    asks: Table[Ask]
    operations: Table[Operation]
    stack: Floats
    aims: Table[Aim]
    status: Table[Status]  # one row


@inline
def _value(steering: Scoring, aim: Aim) -> float:
    stack, top = steering.stack, -1
    for number in range(aim.first, aim.end):
        operation = steering.operations[number]
        code = operation.code
        if code <= ANSWER:
            top += 1
            stack[top] = steering.asks[operation.ask].answer if code == ANSWER else operation.number
        elif code == ROOT:
            stack[top] = math.sqrt(max(stack[top], 0.0))
        else:
            top -= 1
            a, b = stack[top], stack[top + 1]
            stack[top] = (
                a + b
                if code == ADD
                else a - b
                if code == SUBTRACT
                else a * b
                if code == MULTIPLY
                else a / b
            )
    return float(stack[0])


@inline
def set_values(steering: Scoring, stage: int) -> None:
    """Of one stage's aims, from the answers to the asks."""
    for number in range(len(steering.aims)):
        aim = steering.aims[number]
        if aim.stage == stage:
            aim.value = _value(steering, aim) + aim.correction


@inline
def _unused(means: Means, draft: Draft) -> int:
    unused = 0
    for number in range(draft.filled[0].pieces):
        piece, uses = draft.pieces[number], 0.0
        for kind in range(len(PIECES)):
            uses += means.uses[piece.place, kind]
        unused += piece.placed and uses < NEVER
    return unused


@inner
def find_figures(steering: Steering, candidate: Ints, stage: int) -> int:
    """Set the values of one stage's aims. QUICK comes first. Gives DONE, or why not."""
    status, rules, means = steering.status[0], steering.rules, steering.means
    updated = False
    if stage == QUICK:
        if not fill(steering.slots, rules, candidate):
            return ILLEGAL
        status.solved_in_full = 0
        if status.low_rank_credit > 0:
            outcome = update_means(rules, steering.bare, steering.update, means)
            if outcome == TANGLED:
                return ILLEGAL
            updated = outcome == DONE
            status.low_rank_credit = min(status.low_rank_credit + (1 if updated else -1), _PATIENCE)
    if not updated and not status.solved_in_full:
        outcome = solve_means(rules, steering.full, means)
        if outcome != DONE:
            return outcome
        status.solved_in_full = 1
    draft = steering.update.draft if updated else steering.full.draft
    status.unused = _unused(means, draft)
    for number in range(len(steering.asks)):
        ask = steering.asks[number]
        if ask.stage == stage and ask.how <= ALL_USE:
            ask.answer = quick_answer(ask, steering.house, means, draft)
        elif ask.stage == stage:
            ask.answer = full_answer(ask, steering.house, rules, steering.full, means)
    set_values(steering, stage)
    return DONE


@inner
def miss_and_push(aims: Table[Aim], stage: int) -> tuple[float, float]:
    """Of the aims up to a stage: the weighted miss, and what is to be pushed down."""
    miss = push = 0.0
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

"""How far a candidate is from the goals, with the cheap figures first."""

import math
from dataclasses import dataclass
from typing import Protocol

from autotune.core.arrays import Floats, Ints
from autotune.core.bundles import Bundle
from autotune.core.jit import inline, inner
from autotune.core.records import Table
from autotune.games.kernels.looks import look
from autotune.games.kernels.tables import Rules
from autotune.metrics.goals import NO_VALUE, STRETCH
from autotune.process.kernels.draft import DONE, TANGLED, Draft
from autotune.process.names import PIECES
from autotune.search.steering.kernels.answers import (
    ALL_USE,
    LOOK,
    Ask,
    House,
    full_answer,
    quick_answer,
)
from autotune.search.steering.kernels.full import Full, solve_means
from autotune.search.steering.kernels.low_rank import Bare, Update, update_means
from autotune.search.steering.kernels.means import NEVER, Means
from autotune.search.steering.kernels.operators import (
    ANSWER,
    HELD,
    IF,
    NUMBER,
    ONE_PART,
    of_one,
    of_two,
)
from autotune.search.steering.kernels.slots import Slots, fill

# The stages in which figures are found. The first solves nothing, and EXACT is the solver's,
# outside compiled code. An aim that is OFF doesn't count.
AT_SIGHT, QUICK, FULL, EXACT, OFF = range(-1, 4)
ILLEGAL = -1  # beside the statuses of a draft
_PATIENCE = 8  # failures of the low-rank update, beyond its successes, before it is given up


@dataclass
class Operation:
    """A formula is a list of these, which work on a stack."""

    code: int
    ask: int = 0  # or a cell of the candidate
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
def _value(steering: Scoring, aim: Aim, candidate: Ints) -> float:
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
def set_values(steering: Scoring, candidate: Ints, stage: int) -> None:
    """Of one stage's aims, from the answers to the asks."""
    for number in range(len(steering.aims)):
        aim = steering.aims[number]
        if aim.stage == stage:
            aim.value = _value(steering, aim, candidate) + aim.correction


@inline
def _unused(means: Means, draft: Draft) -> int:
    unused = 0
    for number in range(draft.filled[0].pieces):
        piece = draft.pieces[number]
        uses = 0.0
        for kind in range(len(PIECES)):
            uses += means.uses[piece.place, kind]
        unused += piece.placed and uses < NEVER
    return unused


@inner
def find_figures(steering: Steering, candidate: Ints, stage: int) -> int:
    """Set the values of one stage's aims. FULL comes after QUICK. Gives DONE, or why not."""
    status = steering.status[0]
    rules = steering.rules
    means = steering.means
    updated = False
    if stage == AT_SIGHT:
        if not fill(steering.slots, rules, candidate):
            return ILLEGAL
        for number in range(len(steering.asks)):
            ask = steering.asks[number]
            if ask.how == LOOK and ask.stage == stage:
                ask.answer = look(ask.tally, rules, steering.house.cells, steering.full.touched)
        set_values(steering, candidate, stage)
        return DONE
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
    set_values(steering, candidate, stage)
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

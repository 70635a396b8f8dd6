"""The tables that steer a search of one shape. Threads share them, and each has its own room."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from autotune.core.arrays import Number
from autotune.core.records import table_of
from autotune.metrics.goals import Goal
from autotune.process import queries as ask
from autotune.process.names import Ending
from autotune.search.spaces.shape import Shape
from autotune.search.steering.kernels import asks as by
from autotune.search.steering.kernels.asks import AT_SIGHT, EXACT, Ask
from autotune.search.steering.kernels.full import Full
from autotune.search.steering.kernels.operators import ANSWER, CODES, HELD, NUMBER
from autotune.search.steering.kernels.score import Operation, Status, SteeredGoal, Steering
from autotune.search.steering.pawn_scorer import PawnScorer
from autotune.search.steering.rules_scorer import RulesScorer
from autotune.search.steering.scorer import MOST_STEPS, NoAnswer, Scorer, Size
from autotune.solver.kernels.elimination import new_factors

_MOST_ENTRIES = 20_000_000  # of the factors: 320 MB
_ROUNDING = 1e-9  # of a goal's size: what a figure that is not guessed may be off by
_MARGIN = 0.3  # of the width between two bounds, on each side, for a guess to be off by
_ONE_SIDED_MARGIN = 1e-3  # this and the next are of the bound's size; guesses are seldom worse
_WIDEST_MARGIN = 1e-2


class Guide:
    """It turns each goal's formula into asks of the game's scorer, and operations on those."""

    def __init__(
        self,
        shape: Shape,
        goals: Sequence[Goal],
        formulas: Sequence[ask.Formula],
        low_rank: bool = True,
        ignores_effects: bool = False,
    ) -> None:
        """A board's kernels don't read its effects. If it `ignores_effects`, they give guesses."""
        self._ignores_effects = ignores_effects
        self.shape = shape
        self.pieces = shape.layout.pieces
        self.guessed = list[bool]()  # by goal
        self._scorer: Scorer = (
            PawnScorer(shape, low_rank and not _wants_traps(goals, formulas), ignores_effects)
            if shape.game.has_pawns
            else RulesScorer(shape)
        )
        self._asks = list[Ask]()
        self._operations = list[Operation]()
        self._aims = list[SteeredGoal]()
        for goal, formula in zip(goals, formulas, strict=True):
            self._add_aim(goal, formula)
        order = sorted(range(len(self._asks)), key=lambda number: self._asks[number].how)
        self._asks = [self._asks[number] for number in order]
        for operation in self._operations:
            if operation.code == ANSWER:
                operation.ask = order.index(operation.ask)

    def _add_aim(self, goal: Goal, formula: ask.Formula) -> None:
        known = len(self._asks)
        try:
            own = operations_of(formula, partial(self._answer, goal))
        except NoAnswer:
            own = []
            del self._asks[known:]
        asks = self._asks[known:]
        stage = max((one.stage for one in asks), default=AT_SIGHT) if own else EXACT
        guessed = any(by.PERCENTILE <= one.how <= by.SEAT_WINS for one in asks)
        guessed |= self._ignores_effects and AT_SIGHT < stage < EXACT
        whole = bool(own) and isinstance(formula, ask.Percentile | ask.MoneyFor)
        first = len(self._operations)
        self._aims.append(
            SteeredGoal(first, first + len(own), stage, *_bounds(goal, guessed, whole))
        )
        self._operations += own
        self.guessed.append(guessed)

    def _answer(self, goal: Goal, query: ask.Query) -> int | ask.Formula:
        found = self._scorer.ask(query, goal)
        if isinstance(found, ask.Formula):
            return found
        self._asks.append(found)
        return len(self._asks) - 1

    def steering(self) -> Steering:
        return self._steering(self._scorer.size)

    def with_more_room(self, steering: Steering) -> Steering | None:
        """None if the candidate that needs it is too large to steer."""
        full = steering.full
        nodes = len(full.process.nodes)
        steps = len(full.process.target)
        entries = len(full.factors.value)
        if steps > 2 * MOST_STEPS or entries > _MOST_ENTRIES:
            return None
        fill = entries // steps
        size = (
            Size(nodes, steps, 2 * fill) if full.too_dense[0] else Size(2 * nodes, 2 * steps, fill)
        )
        return replace(self._steering(size), aims=steering.aims)

    def _steering(self, size: Size) -> Steering:
        game, process, rows = self._scorer.room(size)
        full = Full(
            process=process,
            rows=rows,
            factors=new_factors(size.nodes, size.fill * size.steps),
            too_dense=np.zeros(1, np.bool_),
            leak=np.zeros(size.nodes),
            visits=np.zeros(size.nodes),
            work=np.zeros((3, size.nodes)),
            by_row=np.zeros(len(rows.target)),
        )
        return Steering(
            game=game,
            full=full,
            asks=table_of(Ask, self._asks),
            operations=table_of(Operation, self._operations),
            stack=np.zeros(len(self._operations) + 1),
            aims=table_of(SteeredGoal, self._aims),
            status=table_of(Status, [Status()]),
        )


def _wants_traps(goals: Sequence[Goal], formulas: Sequence[ask.Formula]) -> bool:
    """The low-rank update takes a trap for a fault, so it won't do for a goal that asks for one."""
    return any(
        formula == ask.Ends(Ending.NONE) and (goal.low > 0 or goal.push > 0)
        for goal, formula in zip(goals, formulas, strict=True)
    )


def operations_of(
    formula: ask.Formula | Number, answer: Callable[[ask.Query], int | ask.Formula]
) -> list[Operation]:
    """`answer` gives the number of a query's ask, or another formula that comes to the same."""
    match formula:
        case ask.Combined(operator, operands):
            before = [step for operand in operands for step in operations_of(operand, answer)]
            times = len(operands) - 1 if operator in ("sum", "min", "max") else 1
            return before + [Operation(CODES[operator]) for _ in range(times)]
        case ask.Held(cell):
            return [Operation(HELD, cell)]
        case ask.Rate(tally, per):
            return operations_of(ask.Total(tally) / ask.Total(per), answer)
        case ask.Gap():
            return operations_of(formula.as_formula(), answer)
        case ask.Query():
            found = answer(formula)
            return (
                [Operation(ANSWER, found)]
                if isinstance(found, int)
                else operations_of(found, answer)
            )
    assert not isinstance(formula, ask.Formula)
    return [Operation(NUMBER, number=float(formula))]


def _bounds(goal: Goal, guessed: bool, whole: bool) -> tuple[float, float]:
    """The bounds to steer for, which leave room for the error of the figure that steers."""
    low = goal.low
    high = goal.high
    if whole:  # its rough figure has a fraction, and rounds to the true one
        low = float(np.ceil(low)) - 0.5
        high = float(np.floor(high)) + 0.5
    if not guessed:
        return low - _ROUNDING * goal.scale, high + _ROUNDING * goal.scale
    margin = _MARGIN * (high - low) if math.isfinite(high - low) else _ONE_SIDED_MARGIN * goal.scale
    margin = min(margin, _WIDEST_MARGIN * goal.scale)
    # No chance can cross a bound of 0 or 1.
    return low + margin if low else -math.inf, high - margin if high != 1 else math.inf

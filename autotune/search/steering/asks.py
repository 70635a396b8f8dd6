"""From the goals' formulas to what the compiled steering is to work out, and in which stage."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Number
from autotune.core.records import Table, table_of
from autotune.games.cells import cells_of
from autotune.games.game import Game
from autotune.metrics.goals import Goal
from autotune.process import names
from autotune.process import queries as ask
from autotune.process.names import Ending
from autotune.process.seats import Purse
from autotune.search.steering.kernels import answers as by
from autotune.search.steering.kernels.answers import Ask, House
from autotune.search.steering.kernels.operators import ANSWER, CODES, HELD, NUMBER
from autotune.search.steering.kernels.score import AT_SIGHT, EXACT, FULL, QUICK, Aim, Operation

_MOST_STEPPED = 10_000  # rows times moves: as dear as a full solve. Past it, a guess does
_MOST_STEPPED_UNGUESSED = 10_000_000  # where there is no guess: about as dear as the solver
_PAST_THE_BOUNDS = 2  # times their size; a percentile is followed no further
_ROUNDING = 1e-9  # of a goal's size: what a figure that is not guessed may be off by
_MARGIN = 0.3  # of the width between two bounds, on each side, for a guess to be off by
_ONE_SIDED_MARGIN, _WIDEST_MARGIN = 1e-3, 1e-2  # of the bound's size; guesses are seldom worse


class Asked(NamedTuple):
    house: House
    asks: Table[Ask]
    operations: Table[Operation]
    aims: Table[Aim]
    guessed: Sequence[bool]  # by goal


class NoAnswer(Exception):
    """Only the solver can answer."""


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
        case ask.Query():
            found = answer(formula)
            return (
                [Operation(ANSWER, found)]
                if isinstance(found, int)
                else operations_of(found, answer)
            )
    assert not isinstance(formula, ask.Formula)
    return [Operation(NUMBER, number=float(formula))]


def aim_of(
    goal: Goal, first: int, count: int, stage: int, guessed: bool = False, whole: bool = False
) -> Aim:
    """Its formula is `count` operations, from `first` on."""
    return Aim(first, first + count, stage, *_bounds(goal, guessed, whole))


class Asker:
    def __init__(
        self, game: Game, rows: int, has_ending: bool, low_rank: bool, blind: bool
    ) -> None:
        """`blind` leaves every query to the solver."""
        self.purse = game.purse or Purse()
        self.rows = rows
        self.has_ending = has_ending
        self.low_rank, self.blind = (
            low_rank,
            blind or bool(self.purse.win_at or (game.board and game.board.rolls)),
        )
        self.seats = game.players.count if game.players else 1
        self._wheres = [np.ones(game.places.numbers.stop, np.bool_)]
        self._asks: list[Ask] = []
        self._cells = cells_of(game.board) if game.board else np.zeros((0, 2), np.int64)

    def asked(self, goals: Sequence[Goal], formulas: Sequence[ask.Formula]) -> Asked:
        operations: list[Operation] = []
        aims = []
        guessed = []
        for goal, formula in zip(goals, formulas, strict=True):
            known = len(self._asks)
            try:
                own = operations_of(formula, partial(self._answer, goal))
            except NoAnswer:
                own = []
                self._asks[known:] = []
            asks = self._asks[known:]
            stage = max((one.stage for one in asks), default=AT_SIGHT) if own else EXACT
            guessed.append(any(by.PERCENTILE <= one.how <= by.SEAT_WINS for one in asks))
            whole = bool(own) and isinstance(formula, ask.Percentile | ask.MoneyFor)
            aims.append(aim_of(goal, len(operations), len(own), stage, guessed[-1], whole))
            operations += own
        order = sorted(range(len(self._asks)), key=lambda number: self._asks[number].how)
        for operation in operations:
            if operation.code == ANSWER:
                operation.ask = order.index(operation.ask)
        house = House(
            self.seats,
            self.purse.can_run_out,
            np.array(self._wheres),
            np.zeros((by.STAGGER, 1)),
            self._cells,
        )
        asks_in_order = table_of(Ask, [self._asks[number] for number in order])
        return Asked(
            house, asks_in_order, table_of(Operation, operations), table_of(Aim, aims), guessed
        )

    def _answer(self, goal: Goal, query: ask.Query) -> int | ask.Formula:
        if self.blind:
            raise NoAnswer
        if query in (ask.Total(ask.PAYOUT), ask.Variance(ask.PAYOUT)):
            return (
                0 - ask.Total(ask.COST) if isinstance(query, ask.Total) else ask.Variance(ask.COST)
            )
        one = self._ask(query, goal)
        is_quick = one.how <= by.ALL_USE or (one.how <= by.LONG_RUN and not self.low_rank)
        one.stage = AT_SIGHT if one.how == by.LOOK else QUICK if is_quick else FULL
        self._asks.append(one)
        return len(self._asks) - 1

    def _where(self, where: ask.Where | None) -> int:
        if where is None:
            return 0
        self._wheres.append(np.isin(np.arange(len(self._wheres[0])), where))
        return len(self._wheres) - 1

    def _of(self, how: int, tally: ask.Tally, count: int = 0, share: Number = 0) -> Ask:
        if type(tally) is not ask.Tally or tally.name not in names.TALLIES:
            raise NoAnswer
        return Ask(
            how, names.TALLIES.index(tally.name), self._where(tally.where), count, float(share)
        )

    def _ask(self, query: ask.Query, goal: Goal) -> Ask:
        match query:
            case ask.Seen(what) if what != names.CHANGE:
                return Ask(by.LOOK, what)
            case ask.Ends(ending):
                return Ask(by.ENDS, ending)
            case ask.EndsAt(where):
                return Ask(by.ENDS_AT, where=self._where(where))
            case ask.LongRun(where):
                return Ask(by.LONG_RUN, where=self._where(where))
            case ask.Reaches(tuple(where)):
                return Ask(by.REACHES, where=self._where(where))
            case ask.Total(tally) if type(tally) is ask.Tally and tally.name in names.PIECES:
                return Ask(by.ALL_USE, names.events_of(tally.name), self._where(tally.where))
            case ask.Total(tally):
                return self._of(by.TOTAL_ON if tally.where else by.TOTAL, tally)
            case ask.TotalToFinish(tally):
                return self._of(by.TOTAL_TO_FINISH, tally)
            case ask.TotalUntil(tally, tuple(where)) if tally in (ask.MOVES, ask.COST):
                return Ask(by.TOTAL_UNTIL, self._of(0, tally).tally, self._where(where))
            case ask.PieceUse(most, kind):
                kinds = names.events_of(kind) if kind else names.ANY_PIECE
                return Ask(by.MOST_USE if most else by.LEAST_USE, kinds)
            case ask.Variance(tally):
                return (
                    Ask(by.MOVES_VARIANCE) if tally == ask.MOVES else self._of(by.VARIANCE, tally)
                )
            case ask.FewestMoves():
                return Ask(by.FEWEST_MOVES)
            case ask.Unreached():
                return Ask(by.UNREACHED)
            case ask.EndsWithin(Ending.FINISH, moves) if moves * self.rows > _MOST_STEPPED:
                return Ask(by.FINISH_WITHIN, names.MOVES, count=moves)
            case ask.EndsWithin(ending, moves) if self._can_step(moves):
                return Ask(by.ENDS_WITHIN, ending, count=moves)
            case ask.PlaceAfter(moves) if self._can_step(moves):
                return Ask(by.PLACE_AFTER, count=moves)
            case ask.TotalWithin(tally, moves) if self._can_step(moves):
                return self._of(by.TOTAL_WITHIN, tally, moves)
            case ask.Percentile(tally, share) if share < 1:
                bounded = math.isfinite(goal.high) and not goal.push
                if tally == ask.MOVES and bounded and goal.scale * self.rows <= _MOST_STEPPED:
                    farthest = int(_PAST_THE_BOUNDS * goal.scale) + by.STAGGER
                    return Ask(by.STEPPED_PERCENTILE, count=farthest, share=float(share))
                return self._of(by.PERCENTILE, tally, share=share)
        return self._ask_with_money(query)

    def _can_step(self, moves: int) -> bool:
        return moves * self.rows <= _MOST_STEPPED_UNGUESSED

    def _ask_with_money(self, query: ask.Query) -> Ask:
        purse = self.purse
        match query:
            case ask.PurseEnds(ending) if purse.forgives:
                return Ask(by.ENDS, ending)
            case _ if not self.has_ending:
                raise NoAnswer
            case ask.PurseEnds(ending):
                return Ask(by.SOLVENT_FINISH if ending == Ending.FINISH else by.BANKRUPT)
            case ask.MoneyFor(share) if not purse.forgives:
                return Ask(by.MONEY_FOR, share=float(share))
            case _ if purse.restarts:
                raise NoAnswer
            case ask.PurseMoves():
                return Ask(by.PURSE_MOVES, count=1)
            case ask.SeatWins(seat):
                return Ask(by.SEAT_WINS, count=seat)
            case ask.TableTotal("rounds"):
                return Ask(by.ROUNDS, count=1)
            case ask.TableTotal("moves"):
                return Ask(by.TABLE_MOVES, count=1)
        raise NoAnswer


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

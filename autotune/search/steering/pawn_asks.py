"""Which of the compiled answers a query about a lone pawn takes, and in which stage."""

import math

import numpy as np

from autotune.core.arrays import Number
from autotune.games.cells import cells_of
from autotune.games.game import Game
from autotune.metrics.goals import Goal
from autotune.process import names
from autotune.process import queries as ask
from autotune.process.names import Ending
from autotune.process.seats import Purse
from autotune.search.steering.kernels import asks as by
from autotune.search.steering.kernels.asks import AT_SIGHT, FULL, QUICK, Ask
from autotune.search.steering.kernels.pawn_answers import STAGGER, Scene
from autotune.search.steering.scorer import NoAnswer

_MOST_STEPPED = 10_000  # rows times moves: as dear as a full solve. Past it, a guess does
_MOST_STEPPED_UNGUESSED = 10_000_000  # where there is no guess: about as dear as the solver
_PAST_THE_BOUNDS = 2  # times their size; a percentile is followed no further


class Asker:
    def __init__(self, game: Game, rows: int, has_ending: bool, low_rank: bool) -> None:
        self.purse = game.purse or Purse()
        self.rows = rows
        self.has_ending = has_ending
        self.low_rank = low_rank
        self.asked = set[int]()  # each `how`
        self._seats = game.seats
        self._wheres = [np.ones(game.places.numbers.stop, np.bool_)]
        self._cells = cells_of(game.board) if game.board else np.zeros((0, 2), np.int64)

    def scene(self) -> Scene:
        """Once all is asked."""
        return Scene(
            seats=self._seats,
            has_purse=self.purse.can_run_out,
            wheres=np.array(self._wheres),
            log=np.zeros((STAGGER, 1)),
            cells=self._cells,
        )

    def answer(self, query: ask.Query, goal: Goal) -> Ask | ask.Formula:
        if query == ask.Total(ask.PAYOUT):
            return 0 - ask.Total(ask.COST)
        if query == ask.Variance(ask.PAYOUT):
            return ask.Variance(ask.COST)
        one = self._ask(query, goal)
        is_a_mean = one.how <= by.LONG_RUN and one.how != by.VARIANCE
        is_quick = one.how <= by.ALL_USE or (is_a_mean and not self.low_rank)
        one.stage = AT_SIGHT if one.how == by.LOOK else QUICK if is_quick else FULL
        self.asked.add(one.how)
        return one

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
                    farthest = int(_PAST_THE_BOUNDS * goal.scale) + STAGGER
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
                return Ask(by.RACE_ROUNDS, count=1)
            case ask.TableTotal("moves"):
                return Ask(by.TABLE_MOVES, count=1)
        raise NoAnswer

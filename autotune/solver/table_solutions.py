"""Exact answers about the whole table of a board, from what one pawn can do."""

from contextlib import suppress
from fractions import Fraction
from functools import cached_property

import numpy as np

from autotune.core.clock import checkpoint
from autotune.core.estimate import (
    BetterPlayed,
    Distribution,
    Estimate,
    Infinite,
    Undefined,
    Unknown,
    within,
)
from autotune.process import funded
from autotune.process import queries as ask
from autotune.process.chain import Chain
from autotune.process.table import Sitting
from autotune.solver import capped
from autotune.solver.meeting import Rotated, joint_chain
from autotune.solver.percentiles import SAME_SHARE
from autotune.solver.race import Race, can_follow_all, lead_changes, race, race_for_money
from autotune.solver.solution import Solution
from autotune.solver.too_large import games_for

_FOR_A_PLOT = 20_000  # games: each bar is then right to a third of a percent


class MeetingSolution:
    """Where pawns meet, or the seats don't play alike, all of them are followed at once."""

    def __init__(self, sitting: Sitting) -> None:
        self.sitting = sitting

    @cached_property
    def _all_pawns(self) -> Solution | Rotated | None:
        """None if they have too many positions."""
        chain = joint_chain(self.sitting)
        return Solution(chain) if chain else Rotated.of(self.sitting)

    def answer(self, query: ask.Query) -> Estimate:
        checkpoint()
        is_known = query != ask.TableTotal("lead_changes")  # no position says who led last
        if is_known and self._all_pawns and (estimate := self._all_pawns.answer(query)):
            return estimate
        raise BetterPlayed(games_for(self.sitting.moves))

    def distribution(self, of: ask.Tally | ask.Counter, share: float) -> Distribution:
        raise BetterPlayed(_FOR_A_PLOT)


class RaceSolution:
    """Where no pawn minds another, the race follows from the game of one."""

    def __init__(self, pawn: Solution) -> None:
        self.pawn = pawn
        self.purse = pawn.purse
        self.seats = pawn.seats

    def answer(self, query: ask.Query) -> Estimate:
        checkpoint()
        match query:
            case ask.SeatWins(seat):
                return within(float(self._race.wins[seat - 1]))
            case ask.NobodyWins():
                return within(self._race.nobody)
            case ask.TablePercentile(what, share):
                return within(self._percentile(what, share))
            case ask.TableTotal("meetings"):
                return within(0)
            case ask.TableTotal("lead_changes"):
                return within(self._lead_changes)
            case ask.TableTotal("rounds"):
                return within(self._finite_race.rounds)
            case ask.TableTotal("moves"):
                return within(self._finite_race.moves)
        raise NotImplementedError(query)

    def distribution(self, of: ask.Tally | ask.Counter, share: float) -> Distribution:
        """Of the rounds."""
        assert of == ask.ROUNDS
        over = 1 - self._race.playing
        if not over[-1]:
            raise Infinite("is infinite: no game ends.")
        return Distribution(np.arange(len(over)), np.diff(over, prepend=0))

    @cached_property
    def _seat(self) -> Chain:
        """What one seat plays: money runs out, and the lost may restart."""
        chain = self.pawn.chain
        if self.pawn.money.can_run_out:
            chain = capped.as_played(chain, self.purse, self.pawn.passage)
        return funded.restarting(chain) if self.purse.restarts else chain

    @cached_property
    def _race(self) -> Race:
        if self.pawn.chain.ending[self.pawn.chain.start]:
            raise Undefined("has no value: the game is over before it starts.")
        if self.pawn.money.can_run_out and not self.purse.restarts and self.pawn.passage.ends:
            with suppress(Unknown):
                return race_for_money(self.pawn.chain, self.seats, self.purse.start or 0)
        return race(self._seat, self.seats)

    @property
    def _finite_race(self) -> Race:
        if not self._race.ends:
            raise Infinite("is infinite: some games never end.")
        return self._race

    def _percentile(self, what: str, share: Fraction) -> int:
        playing = self._race.playing
        if share == 1:
            raise Unknown("is out of reach.")
        if what == "moves" or playing[-1] > 1 - share + SAME_SHARE:
            raise BetterPlayed(games_for(self._finite_race.moves))
        return int((playing <= 1 - share + SAME_SHARE).argmax())

    @cached_property
    def _lead_changes(self) -> float:
        rounds = self._finite_race.rounds
        moves = self._finite_race.moves
        if self.pawn.money.can_run_out and not can_follow_all(self._fewest_purses(), self.seats, 1):
            raise BetterPlayed(games_for(moves))
        seat = self._seat
        if (seat.turns != 1).any() or not can_follow_all(seat.size, self.seats, rounds):
            raise BetterPlayed(games_for(moves))
        return lead_changes(seat, self.seats)

    def _fewest_purses(self) -> float:
        """The positions with no room above the starting money: a quick lower bound."""
        try:
            return funded.with_purse(self.pawn.chain, self.purse).chain.size
        except Unknown:
            return np.inf

"""Sampled answers to queries. All those about one pawn come from the same games."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from autotune.core.arrays import Flags, Floats, Numbers
from autotune.core.estimate import Basis, Estimate, Undefined, Unknown
from autotune.core.records import Table
from autotune.process import funded, reach, tallies
from autotune.process import queries as ask
from autotune.process.chain import Chain
from autotune.process.names import Ending
from autotune.process.seats import NOBODY, Purse
from autotune.simulator.kernels.play import Solo, TableGame
from autotune.simulator.play import play_alone, play_sitting, play_table
from autotune.simulator.samples import (
    LONG_RUN,
    Sampled,
    least_of,
    mean_of,
    percentile_of,
    ratio_of,
    share_of,
    variance_of,
)

_LONGEST = 10_000_000  # moves, after which a game is given up
_PARTS = 2**24  # of 1, in which the mean acts inside a loop of portals are added up


class Simulation:
    def __init__(self, chain: Chain, games: int, seed: int, jobs: int = 1) -> None:
        self.chain = funded.whole_game(chain)
        self.games = games
        self.seed = seed
        self.jobs = jobs
        self.purse = chain.purse or Purse()
        self._counts_leads = False
        self._solos, self._table_games = cache(self._play_alone), cache(self._play_table)

    def expect(self, queries: Sequence[ask.Query]) -> None:
        """So that the table's games are played once for all of these."""
        if ask.TableTotal("lead_changes") in queries and not self._counts_leads:
            self._counts_leads = True
            self._table_games.cache_clear()

    def answer(self, query: ask.Query) -> Sampled:
        """Raises NoValue where there is no number to give."""
        chain = self.chain
        self.expect([query])
        match query:
            case ask.Skill():
                raise Unknown("can't be found by playing.")
            case ask.LeastChosen():
                return least_of(
                    map(ask.chosen, chain.chooser.options if chain.chooser else ()), self.answer
                )
            case ask.Ends(ending):
                return share_of(self._endings() == ending)
            case ask.EndsAt(where):
                return share_of(chain.at(where)[self._solos()["last"]])
            case ask.EndsWithin(ending, moves):
                return share_of(self._endings(moves) == ending)
            case ask.OverWithin(turns):
                return share_of(self.totals(ask.TURNS) <= turns)
            case ask.Reaches(where):
                return share_of(self._reached(where))
            case ask.Total(tally):
                return mean_of(self.totals(tally))
            case ask.TotalToFinish(tally):
                finished = self._endings() == Ending.FINISH
                return ratio_of(self.totals(tally) * finished, finished)
            case ask.TotalWithin(tally, moves):
                return mean_of(self.totals(tally, moves))
            case ask.TotalUntil(tally, where):
                reached = self._reached(where)
                return ratio_of(self.totals(tally, until=where) * reached, reached)
            case ask.PieceUse(most, kind):
                return self._piece_use(most, kind)
            case ask.Variance(tally):
                tallies.true_per_row(chain, tally)
                return variance_of(self.totals(tally))
            case ask.Percentile(tally, share):
                tallies.true_per_row(chain, tally)
                return percentile_of(self.totals(tally), share)
            case ask.PlaceAfter(moves):
                return mean_of(chain.place[self.states_after(moves)])
            case ask.FewestMoves():
                return self._certain(reach.fewest_moves(chain))
            case ask.Unreached():
                touched = tallies.touched(chain, self._reachable)
                return self._certain(len(chain.places.numbers) - int(touched.sum()))
            case ask.LongRun(where) if not chain.ending[self._reachable].any():
                return mean_of(self._in_the_long_run(ask.Tally("moves", where)) / LONG_RUN)
            case ask.LongRun(where):
                return self.answer(ask.EndsAt(where))
            case ask.Rate(tally, per) if not chain.ending[self._reachable].any():
                pace = self._turns_in_its_trap()
                return ratio_of(*(self._in_the_long_run(one) / pace for one in (tally, per)))
            case ask.Rate(tally, per):
                return ratio_of(self.totals(tally), self.totals(per))
        return self._at_the_table(query)

    def states_after(self, moves: int) -> Numbers:
        return self._solos(None, moves)["last"]

    def rounds(self) -> Numbers:
        """Of each game at the table."""
        seats = self.chain.routes.players.count if self.chain.routes.players else 1
        return self._table_games(self.purse, seats)["rounds"]

    def longest_at_the_table(self) -> int:
        """The moves of the longest of those games."""
        seats = self.chain.players.count if self.chain.players else 1
        return int(self._table_games(self.purse, seats)["moves"].max())

    def _at_the_table(self, query: ask.Query) -> Sampled:
        first_purse = replace(self.purse, on_bankrupt="out") if self.purse.restarts else self.purse
        seats = self.chain.players.count if self.chain.players else 1
        match query:
            case ask.PurseEnds(ending):
                return share_of(self._table_games(first_purse, 1)["ending"] == ending)
            case ask.PurseMoves():
                return mean_of(self._table_games(self.purse, 1)["moves"])
            case ask.BankruptWithin(moves):
                return share_of(
                    self._table_games(first_purse, 1, moves)["ending"] == Ending.BANKRUPT
                )
            case ask.BalanceAfter(moves):
                return mean_of(self._table_games(self.purse, 1, moves)["balance"])
            case ask.MoneyFor(share):
                if self.purse.win_at or self.chain.chooser:
                    raise Unknown("can't be sampled where the money changes the play.")
                needs = self._solos(ask.COST)["peak"] * (not self.purse.forgives)
                return percentile_of(
                    np.where(self._endings() == Ending.FINISH, needs, np.inf), share
                )
            case ask.SeatWins(seat):
                return share_of(self._table_games(self.purse, seats)["winner"] == seat - 1)
            case ask.NobodyWins():
                return share_of(self._table_games(self.purse, seats)["winner"] == NOBODY)
            case ask.TablePercentile(what, share):
                return percentile_of(self._table_games(self.purse, seats)[what], share)
            case ask.TableTotal(what):
                return mean_of(self._table_games(self.purse, seats)[what])
        raise NotImplementedError(query)

    @cached_property
    def _reachable(self) -> Flags:
        return reach.moves_from_start(self.chain) >= 0

    def _certain(self, value: int) -> Sampled:
        """What can happen at all follows from the rules, with no game played."""
        return Sampled(Estimate(Basis.EXACT, value), np.zeros(self.games))

    def _piece_use(self, most: bool, kind: str | None) -> Sampled:
        pieces = [piece for piece in self.chain.routes.pieces if kind in (None, piece.kind)]
        if not pieces:
            raise Undefined(f"has no value: the game has no {kind or 'piece'}s.")
        uses = (self.totals(ask.Tally(piece.kind, (piece.place,))) for piece in pieces)
        return mean_of((max if most else min)(uses, key=lambda times: times.mean()))

    def _endings(self, moves: int | None = None) -> Numbers:
        return np.asarray(self.chain.ending[self._solos(None, moves)["last"]])

    def _reached(self, where: ask.Target) -> Flags:
        return np.asarray(self._solos(None, None, where)["last"] == self.chain.size)

    def totals(
        self, tally: ask.Tally, moves: int | None = None, until: ask.Target | None = None
    ) -> Numbers:
        if tally == ask.MOVES:
            return self._solos(None, moves, until)["moves"]
        return self._solos(tally, moves, until)["total"] / self._parts(tally)

    def _in_the_long_run(self, tally: ask.Tally) -> Floats:
        return self._solos(tally, 2 * LONG_RUN, None, LONG_RUN)["total"] / self._parts(tally)

    def _turns_in_its_trap(self) -> Floats:
        """By game: the mean turns that those moves take, in the trap that it has come to."""
        last = self._solos(ask.TURNS, 2 * LONG_RUN, None, LONG_RUN)["last"]
        traps = reach.closed_classes(reach.from_start(self.chain))[last]
        trap = np.unique(traps, return_inverse=True)[1]
        turns = np.bincount(trap, self._in_the_long_run(ask.TURNS)) / np.bincount(trap)
        return np.asarray(np.where(turns, turns, LONG_RUN)[trap])

    def _parts(self, tally: ask.Tally) -> int:
        return 1 if tallies.per_row(self.chain, tally).dtype == np.int64 else _PARTS

    def _play_alone(
        self,
        tally: ask.Tally | None = None,
        moves: int | None = None,
        until: ask.Target | None = None,
        counted_from: int = 0,
    ) -> Table[Solo]:
        chain = tallies.until(self.chain, until) if until else self.chain
        if moves is None:
            may_end = reach.leading_to(chain, chain.ending != 0)
            if not may_end[reach.moves_from_start(chain) >= 0].all():
                raise Unknown("can't be sampled: some games never end.")
        amounts = None
        if tally:
            amounts = (tallies.per_row(chain, tally) * self._parts(tally)).astype(np.int64)
        longest = _LONGEST if moves is None else moves
        games = play_alone(chain, self.games, self.seed, longest, self.jobs, amounts, counted_from)
        if moves is None and not chain.ending[games["last"]].all():
            raise _too_long()
        return games

    def _play_table(self, purse: Purse, seats: int, moves: int | None = None) -> Table[TableGame]:
        if self.chain.ending[self.chain.start]:
            raise Undefined("has no value: the game is over before it starts.")
        longest = _LONGEST if moves is None else moves
        if not (sitting := self.chain.sitting if seats > 1 else None):
            games = play_table(self.chain, purse, seats, self.games, self.seed, longest)
        elif sitting.chooses:
            raise Unknown("can't be sampled, where best play minds the other pawns.")
        else:
            games = play_sitting(sitting, self.games, self.seed, longest, self._counts_leads)
        if len(games) < self.games or (moves is None and not games["is_over"].all()):
            raise _too_long()
        return games


def _too_long() -> Unknown:
    return Unknown(f"can't be sampled: a game went on for {_LONGEST:,} moves.")

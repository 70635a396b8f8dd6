"""Games of one pawn, played by walking the rows of its Chain."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from autotune.core.arrays import Flags, Floats, Numbers
from autotune.core.estimate import NeedsSolving, Unknown
from autotune.core.records import Table
from autotune.process import funded, reach, tallies
from autotune.process import queries as ask
from autotune.process.chain import Chain
from autotune.process.places import PieceAt
from autotune.process.seats import Purse
from autotune.simulator.kernels.play import Solo
from autotune.simulator.long_run import Counted
from autotune.simulator.play import LONGEST, play_alone, too_long
from autotune.simulator.records import WHOLE_GAME, Deal, Money, Records, Span
from autotune.simulator.samples import LONG_RUN
from autotune.simulator.table_records import TableRecords, apart

_PARTS = 2**24  # of 1, in which the mean acts inside a loop of portals are added up
_SETTLED = Span(2 * LONG_RUN, counted_from=LONG_RUN)


class ChainRecords(Records):
    def __init__(self, chain: Chain, deal: Deal) -> None:
        self.chain = funded.whole_game(chain)
        self.deal = deal
        self.purse = chain.purse or Purse()
        self.options = chain.chooser.options if chain.chooser else ()
        self._played = cache(self._play)
        self._with_money = cache(self._sit_alone)

    @cached_property
    def _reachable(self) -> Flags:
        return reach.moves_from_start(self.chain) >= 0

    @property
    def has_end(self) -> bool:
        return bool(self.chain.ending[self._reachable].any())

    def expect(self, queries: Sequence[ask.Query]) -> None:
        """Each tally takes a walk of its own, through the same games."""

    def endings(self, span: Span = WHOLE_GAME) -> Numbers:
        if span.money is not Money.ENDLESS:
            return self._purses(span).endings(span)
        last = self._games(span)["last"]
        return np.asarray(self._stopped(span).ending[last])

    def pieces(self) -> Sequence[PieceAt]:
        return self.chain.routes.pieces

    def places(self, span: Span = WHOLE_GAME) -> Numbers:
        return np.asarray(self.chain.place[self._games(span)["last"]])

    def totals(self, tally: ask.Tally, span: Span = WHOLE_GAME) -> Numbers:
        if span.money is not Money.ENDLESS:
            return self._purses(span).totals(tally, span)
        if tally == ask.MOVES and not span.counted_from:
            return self._games(span)["moves"]
        return self._games(span, tally)["total"] / self._parts(tally)

    def true_totals(self, tally: ask.Tally) -> Numbers:
        tallies.true_per_row(self.chain, tally)
        return self.totals(tally)

    def finals(self, counter: ask.Counter) -> Floats:
        states, index = np.unique(self._games(WHOLE_GAME)["last"], return_inverse=True)
        [values] = self.chain.routes.counters([counter], states)
        return np.asarray(values[index])

    def balances(self, span: Span) -> Numbers:
        return self._purses(span).balances(span)

    def money_needed(self) -> Numbers:
        if self.purse.win_at or self.chain.chooser or self.chain.balance is not None:
            raise Unknown("can't be sampled where the money changes the play.")
        if self.purse.forgives:
            return np.zeros(self.games)
        return self._games(WHOLE_GAME, ask.COST)["peak"]

    def long_run(self, rate: ask.Rate) -> Counted:
        """Each game counts for as many turns as any other, whichever trap it has come to."""
        last = self._games(_SETTLED, ask.TURNS)["last"]
        traps = reach.closed_classes(reach.from_start(self.chain))[last]
        trap = np.unique(traps, return_inverse=True)[1]
        turns = np.bincount(trap, self.totals(ask.TURNS, _SETTLED)) / np.bincount(trap)
        pace = np.where(turns, turns, LONG_RUN)[trap]
        above = self.totals(rate.tally, _SETTLED)
        below = self.totals(rate.per, _SETTLED)
        return Counted(above / pace, below / pace)

    def certain(self, query: ask.Query) -> int:
        match query:
            case ask.FewestMoves():
                return reach.fewest_moves(self.chain)
            case ask.Unreached():
                touched = tallies.touched(self.chain, self._reachable)
                return len(self.chain.places.numbers) - int(touched.sum())
        raise NeedsSolving

    def _stopped(self, span: Span) -> Chain:
        return tallies.until(self.chain, span.until) if span.until else self.chain

    def _parts(self, tally: ask.Tally) -> int:
        return 1 if tallies.per_row(self.chain, tally).dtype == np.int64 else _PARTS

    def _games(self, span: Span, tally: ask.Tally | None = None) -> Table[Solo]:
        return self._played(span._replace(turns=None), tally)

    def _play(self, span: Span, tally: ask.Tally | None) -> Table[Solo]:
        chain = self._stopped(span)
        if span.moves is None:
            may_end = reach.leading_to(chain, chain.ending != 0)
            if not may_end[reach.moves_from_start(chain) >= 0].all():
                raise Unknown("can't be sampled: some games never end.")
        amounts = None
        if tally:
            amounts = (tallies.per_row(chain, tally) * self._parts(tally)).astype(np.int64)
        longest = LONGEST if span.moves is None else span.moves
        _, seed, jobs = self.deal
        games = play_alone(chain, self.games, seed, longest, jobs, amounts, span.counted_from)
        if span.moves is None and not chain.ending[games["last"]].all():
            raise too_long()
        return games

    def _purses(self, span: Span) -> TableRecords:
        return self._with_money(self.purse.restarts and span.money is Money.EVERY_PURSE)

    def _sit_alone(self, restarts: bool) -> TableRecords:
        """Money runs out by the rules of the table, which here has one seat."""
        purse = self.purse
        if purse.restarts and not restarts:
            purse = replace(purse, on_bankrupt="out")
        return TableRecords(apart(self.chain, purse, seats=1), self.deal)

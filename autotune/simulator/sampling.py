"""The sampled answer to each query, from the records of played games."""

from collections.abc import Sequence

import numpy as np

from autotune.core.arrays import Flags, Numbers
from autotune.core.estimate import Basis, Course, Distribution, Estimate, InDoubt, Undefined
from autotune.core.words import figure
from autotune.process import queries as ask
from autotune.process.names import Ending
from autotune.process.seats import NOBODY
from autotune.simulator.long_run import rate_of
from autotune.simulator.records import WHOLE_GAME, Money, Records, Span
from autotune.simulator.samples import (
    LONG_RUN,
    least_of,
    mean_of,
    percentile_of,
    ratio_of,
    share_among,
    share_of,
    variance_of,
)

_DIGITS = 9  # of a total, so that sums in another order come to the same


class Sampling:
    def __init__(self, records: Records) -> None:
        self.records = records

    def answer(self, query: ask.Query) -> Estimate:
        """Raises NoValue where there is no number to give."""
        records = self.records
        records.expect([query])
        match query := ask.on_one_chain(query):
            case ask.Ends(ending) if not records.has_end:
                return Estimate(Basis.EXACT, int(ending == Ending.NONE))
            case ask.FewestMoves() | ask.Unreached():
                return Estimate(Basis.EXACT, records.certain(query))
            case ask.LongRun(where) if records.has_end:
                return self.answer(ask.EndsAt(where))
            case ask.Percentile(tally, share):
                return percentile_of(records.true_totals(tally), share)
            case ask.MoneyFor(share):
                needed = records.money_needed()
                return percentile_of(np.where(self._finish(), needed, np.inf), share)
            case ask.LeastChosen():
                shares = [ask.chosen(option) for option in records.options]
                records.expect(shares)
                return least_of(shares, self.answer)
            case ask.WinsAs():
                return self._wins_as(query)
        if (hits := self._hits(query)) is not None:
            return share_of(hits)
        return _doubted(self._mean(query), records.doubt(query))

    def distribution(self, of: ask.Tally | ask.Counter, share: float) -> Distribution:
        """All of it, whatever the `share`."""
        by_game = self._finals(of) if isinstance(of, ask.Counter) else self.records.totals(of)
        values, counts = np.unique(by_game.round(_DIGITS), return_counts=True)
        return Distribution(values, counts / len(by_game), len(by_game))

    def over_time(self, counters: Sequence[ask.Counter], moves: int) -> Course:
        return self.records.over_time(counters, moves)

    def _hits(self, query: ask.Query) -> Flags | None:
        """The games that count towards a chance. None if the query is no chance."""
        records = self.records
        match query:
            case ask.Ends(ending):
                return self._end_in(ending)
            case ask.EndsWithin(ending, moves):
                return self._end_in(ending, Span(moves))
            case ask.EndsAt(where):
                return np.isin(records.places(), where)
            case ask.LiesOn(where, moves):
                return np.isin(records.places(Span(moves)), where)
            case ask.OverWithin(turns):
                span = Span(turns=turns + 1)
                return ~self._end_in(Ending.NONE, span) & (records.totals(ask.TURNS, span) <= turns)
            case ask.Reaches(where):
                return self._finish(Span(until=where))
            case ask.PurseEnds(ending):
                return self._end_in(ending, Span(money=Money.FIRST_PURSE))
            case ask.BankruptWithin(moves):
                return self._end_in(Ending.BANKRUPT, Span(moves, money=Money.FIRST_PURSE))
            case ask.SeatWins(seat):
                return records.wins(seat - 1)
            case ask.NobodyWins():
                return np.asarray(records.winners() == NOBODY)
        return None

    def _mean(self, query: ask.Query) -> Estimate:
        records = self.records
        match query:
            case ask.Total(tally):
                return mean_of(records.totals(tally))
            case ask.TotalWithin(tally, moves):
                return mean_of(records.totals(tally, Span(moves)))
            case ask.TotalToFinish(tally):
                return self._mean_to_finish(tally, WHOLE_GAME)
            case ask.TotalUntil(tally, where):
                return self._mean_to_finish(tally, Span(until=where))
            case ask.Variance(tally):
                return variance_of(records.true_totals(tally))
            case ask.Rate(tally, per) if records.has_end:
                return ratio_of(records.totals(tally), records.totals(per))
            case ask.Rate():
                return rate_of(records.long_run(query))
            case ask.LongRun(where):
                settled = Span(2 * LONG_RUN, counted_from=LONG_RUN)
                return mean_of(records.totals(ask.Tally("moves", where), settled) / LONG_RUN)
            case ask.PieceUse(most, kind):
                return self._piece_use(most, kind)
            case ask.PlaceAfter(moves):
                return mean_of(records.places(Span(moves)))
            case ask.Final(counter):
                return mean_of(self._finals(counter))
            case ask.PurseMoves():
                return mean_of(records.totals(ask.MOVES, Span(money=Money.EVERY_PURSE)))
            case ask.BalanceAfter(moves):
                return mean_of(records.balances(Span(moves, money=Money.EVERY_PURSE)))
        raise NotImplementedError(query)

    def _wins_as(self, query: ask.WinsAs) -> Estimate:
        games, has_won = self.records.cast().appearances(query)
        if not len(games):
            raise InDoubt("could not be sampled: some roles never came up. Play more games.")
        return share_among(has_won, games, self.records.games)

    def _end_in(self, ending: Ending, span: Span = WHOLE_GAME) -> Flags:
        return np.asarray(self.records.endings(span) == ending)

    def _finish(self, span: Span = WHOLE_GAME) -> Flags:
        return self._end_in(Ending.FINISH, span)

    def _mean_to_finish(self, tally: ask.Tally, span: Span) -> Estimate:
        finish = self._finish(span)
        return ratio_of(self.records.totals(tally, span) * finish, finish)

    def _finals(self, counter: ask.Counter) -> Numbers:
        values = self.records.finals(counter)
        if np.isnan(values).any():
            raise Undefined("has no value: its list can be too short, or it can hold a label.")
        return values

    def _piece_use(self, most: bool, kind: str | None) -> Estimate:
        pieces = [piece for piece in self.records.pieces() if kind in (None, piece.kind)]
        if not pieces:
            raise Undefined(f"has no value: the game has no {kind or 'piece'}s.")
        acts = [ask.Tally(piece.kind, (piece.place,)) for piece in pieces]
        self.records.expect([ask.Total(tally) for tally in acts])
        extreme = max if most else min
        return mean_of(extreme(map(self.records.totals, acts), key=lambda times: times.mean()))


def _doubted(mean: Estimate, doubt: str) -> Estimate:
    """Games that are all alike, and lack what the rules allow, give no figure at all."""
    if doubt and not mean.varies:
        value = figure(float(mean.value or 0))
        raise InDoubt(f"came to {value} in every game played, but {doubt}")
    return mean.in_doubt(doubt)

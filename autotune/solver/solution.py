"""Exact answers about one Chain. What several share is worked out when it is first needed."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

import numpy as np

from autotune.core.arrays import Flags, Ints, Number, Numbers, gather
from autotune.core.clock import checkpoint
from autotune.core.estimate import (
    Course,
    Distribution,
    Estimate,
    Infinite,
    Undefined,
    Unknown,
    within,
)
from autotune.process import funded, names, reach, tallies
from autotune.process import queries as ask
from autotune.process.chain import Chain
from autotune.process.names import Ending
from autotune.process.places import PieceAt
from autotune.process.roles import Cast, roles_of_seats
from autotune.process.seats import NOBODY, Purse
from autotune.process.sides import wins_for
from autotune.process.tallies import per_row
from autotune.solver import percentiles, rates, totals
from autotune.solver.passage import Passage
from autotune.solver.starting_money import StartingMoney
from autotune.solver.timeline import Timeline

_MOST_EXACT_COUNTER = 1e11  # a float then tells its mean over the players from any other
_DUST = 1e-15  # what a difference of two sums leaves where there is no chance


class Solution:
    def __init__(self, chain: Chain) -> None:
        """With a chain of fractions the answers are fractions, or Unknown."""
        self.rules = chain
        self.purse = chain.purse or Purse()
        self.seats = chain.players.count if chain.players else 1
        self.sides = chain.sides
        self._passages: dict[ask.Target, Passage] = {}

    def answer(self, query: ask.Query) -> Estimate:
        """Raises NoValue where there is no number to give."""
        checkpoint()
        if self.rules.exact:
            self._check_fractions(query)
        if isinstance(query, ask.WITH_THE_PURSE):
            return self.money.answer(query)
        seating = self.rules.seating
        match query := ask.on_one_chain(query):
            case ask.SeatWins(seat) if seating:
                return self._chance(self.passage, wins_for(self.sides, seat - 1, seating.winner))
            case ask.WinsAs():
                return self._wins_as(query)
            case ask.NobodyWins() if seating:
                return self._chance(self.passage, seating.winner == NOBODY)
            case ask.LeastChosen():
                return self._least_chosen()
            case ask.Final(counter):
                values, chances, _ = self._final(counter)
                mean = (values * chances).sum() / chances.sum()
                return within(mean, 2 * self.passage.error(values) / float(chances.sum()))
            case ask.Ends(Ending.NONE):
                return self._chance(self.passage, self.passage.trapped)
            case ask.Ends(ending):
                return self._chance(self.passage, self.ending(ending))
            case ask.EndsAt(where):
                return self._chance(self.passage, self.chain.at(where) & (self.chain.ending != 0))
            case ask.Reaches(where):
                passage = self.until(where)
                return self._chance(passage, passage.chain.ending == Ending.FINISH)
            case ask.Total(tally):
                amounts = per_row(self.chain, tally)
                return within(self.passage.total(amounts), self.passage.error(amounts))
            case ask.TotalToFinish(tally):
                return self._total_to_finish(self.passage, tally)
            case ask.TotalUntil(tally, where):
                return self._total_to_finish(self.until(where), tally)
            case ask.Variance(tally):
                return self._variance(tallies.true_per_row(self.chain, tally))
            case ask.PieceUse(most, kind):
                return self._piece_use(most, kind)
            case ask.LongRun(where):
                share = self.passage.long_run[self.chain.at(where)].sum()
                return within(share, rates.long_run_error(self.passage))
            case ask.Rate(tally, per):
                return rates.rate(self.passage, tally, per)
        return within(self._value(query))

    def _value(self, query: ask.Query) -> Number:
        match query:
            case ask.EndsWithin(ending, moves):
                return self.timeline.mean_after(moves, self.ending(ending))
            case ask.LiesOn(where, moves):
                return self.timeline.mean_after(moves, self.chain.at(where))
            case ask.OverWithin(turns):
                return self._over_within(turns)
            case ask.PlaceAfter(moves):
                return self.timeline.mean_after(moves, self.chain.place)
            case ask.TotalWithin(tally, moves):
                return self.timeline.total_within(moves, per_row(self.chain, tally))
            case ask.Percentile(tally, share):
                return percentiles.percentile(self.passage, self.timeline, tally, share)
            case ask.FewestMoves():
                return reach.fewest_moves(self.chain)
            case ask.Unreached():
                return len(self.chain.places.numbers) - int(self.touched.sum())
        raise NotImplementedError(query)

    def distribution(self, of: ask.Tally | ask.Counter, share: float) -> Distribution:
        """Of a tally's total, up to where it passes `share`; or of a counter at the end."""
        if isinstance(of, ask.Counter):
            return self._final(of)
        values, chances, _ = percentiles.distribution(self.passage, of, share)
        _, unit = tallies.in_units(self.chain, of)
        some = chances > _DUST
        return Distribution(values[some] / unit.denominator, chances[some])

    def over_time(self, counters: Sequence[ask.Counter], moves: int) -> Course:
        chain = self.chain
        values = chain.routes.counters(counters, np.arange(chain.size))
        log = self.timeline.log(moves, np.vstack([chain.ending == 0, values]))
        return Course(playing=log[:, 0], means=log[:, 1:])

    def _check_fractions(self, query: ask.Query) -> None:
        """A loop of portals that costs money has its rarest sums cut off."""
        is_of_money = (
            isinstance(query, ask.WITH_THE_PURSE)
            or self.purse.win_at
            or getattr(query, "tally", None) in (ask.COST, ask.PAYOUT)
        )
        is_cut = (self.rules.routes.happenings.events & names.CUT).any()
        if (is_cut and is_of_money) or isinstance(query, ask.MoneyFor):
            raise Unknown("has no fraction within reach.")

    @cached_property
    def chain(self) -> Chain:
        return funded.whole_game(self.rules)

    @cached_property
    def passage(self) -> Passage:
        return Passage(self.chain)

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.chain)

    @cached_property
    def money(self) -> StartingMoney:
        return StartingMoney(self.rules, self.passage)

    @cached_property
    def touched(self) -> Flags:
        return tallies.touched(self.chain, self.passage.reachable)

    def ending(self, kind: Ending) -> Flags:
        return np.asarray(self.chain.ending == kind)

    def until(self, where: ask.Target) -> Passage:
        if where not in self._passages:
            self._passages[where] = Passage(tallies.until(self.chain, where))
        return self._passages[where]

    @cached_property
    def uses(self) -> dict[PieceAt, Number]:
        """How often each piece acts in a game; infinite inside a trap."""
        chain = self.chain
        passage = self.passage
        places = self.chain.places.numbers.stop
        route, place, events, times = chain.routes.happenings
        flow = gather(chain.route, passage.flow, len(chain.routes))
        flow[chain.route[passage.trapped[chain.source]]] = np.inf
        acts = (flow[route] * times).astype(flow.dtype)
        by_kind = {}
        for kind in {piece.kind for piece in chain.routes.pieces}:
            own = events & names.events_of(kind) != 0
            by_kind[kind] = gather(place[own], acts[own], places)
        return {piece: by_kind[piece.kind][piece.place] for piece in chain.routes.pieces}

    def _piece_use(self, most: bool, kind: str | None) -> Estimate:
        uses = [times for piece, times in self.uses.items() if kind in (None, piece.kind)]
        if not uses:
            raise Undefined(f"has no value: the game has no {kind or 'piece'}s.")
        times = max(uses) if most else min(uses)
        if times == np.inf:
            raise Infinite("is infinite: some games never end.")
        return within(times, self.passage.error())

    def _chance(self, passage: Passage, goals: Flags) -> Estimate:
        chance = passage.chance(goals)
        return within(chance, 0 if type(chance) is int else passage.chance_error)

    @cached_property
    def _over(self) -> Ints:
        """The states in which the game is over."""
        return np.flatnonzero(self.chain.ending)

    @cached_property
    def _cast(self) -> Cast:
        """By each of those."""
        routes = self.chain.routes
        assert routes.playable and self.chain.seating
        roles = routes.counters(roles_of_seats(self.seats), self._over)
        return Cast(routes.playable.program, roles, self.chain.seating.winner[self._over])

    def _wins_as(self, query: ask.WinsAs) -> Estimate:
        endings, has_won = self._cast.appearances(query)
        goals = np.zeros(self.chain.size, np.bool_)
        goals[self._over[endings[has_won]]] = True
        dealt = query.dealt if self.chain.exact else float(query.dealt)
        error = self.passage.chance_error / float(dealt)
        return within(self.passage.chance(goals) / dealt, error)

    def _total_to_finish(self, passage: Passage, tally: ask.Tally) -> Estimate:
        amounts = per_row(passage.chain, tally)
        goals = passage.chain.ending == Ending.FINISH
        total = passage.total_given(amounts, goals)
        # The visits, and the chances above and below the line, each have that error.
        error = 2 * passage.error(amounts) + passage.error() * abs(float(total))
        return within(total, error and error / float(passage.chance(goals)))

    def _variance(self, amounts: Numbers) -> Estimate:
        passage = self.passage
        variance = passage.variance(amounts)
        if error := passage.error(amounts):  # in two products with the totals to come, and a square
            error *= 6 * np.abs(passage.totals(amounts)).max() + np.abs(amounts).max()
        return within(variance, error)

    def _over_within(self, turns: int) -> Number:
        chain = self.chain
        if (chain.turns == 1).all() and not chain.free.any():
            return self.timeline.mean_after(turns, chain.ending != 0)
        if chain.exact:
            raise Unknown("has no fraction within reach.")
        return totals.ends_within(self.passage, chain.turns.astype(np.int64), turns)

    def longest_wait(self) -> float:
        """The most mean moves that are still to come, wherever a pawn can be."""
        if not self.passage.ends:
            return np.inf
        return float(self.passage.totals(per_row(self.chain, ask.MOVES)).max())

    def _least_chosen(self) -> Estimate:
        shares = []
        for option in self.rules.chooser.options if self.rules.chooser else ():
            with suppress(Undefined):
                shares.append(self.answer(ask.chosen(option)))
        if not shares:
            raise Undefined("has no value: no named option is ever offered.")
        return min(shares, key=lambda share: share.value or 0)

    def _final(self, counter: ask.Counter) -> Distribution:
        """Of the games that end."""
        states = np.flatnonzero((self.chain.ending != 0) & self.passage.reachable)
        [values] = self.chain.routes.counters([counter], states)
        if not len(states) or np.isnan(values).any():
            why = "its list can be too short, or it can hold a label"
            raise Undefined(f"has no value: {why if len(states) else 'no game ends'}.")
        values, index = np.unique(values, return_inverse=True)
        if self.chain.exact:
            if np.abs(values).max() > _MOST_EXACT_COUNTER:
                raise Unknown("has no fraction within reach.")
            values = np.array([Fraction(v).limit_denominator(self.seats) for v in values.tolist()])
        return Distribution(values, gather(index, self.passage.outcome[states], len(values)))

"""Exact answers to queries. What several of them share is worked out when it is first needed."""

from bisect import bisect_left
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Flags, Number, Numbers, gather
from autotune.core.clock import OutOfTime, checkpoint
from autotune.core.estimate import Basis, Estimate, Infinite, Interval, Undefined, Unknown
from autotune.process import funded, names, reach, tallies
from autotune.process import queries as ask
from autotune.process.chain import Chain
from autotune.process.names import Ending
from autotune.process.process import PieceAt
from autotune.process.seats import NOBODY, Purse
from autotune.process.tallies import per_row
from autotune.solver import capped, spending, totals
from autotune.solver.bankruptcy import TIE, Bankruptcy, FirstPurse
from autotune.solver.choices import skill
from autotune.solver.meeting import Rotated, joint_chain
from autotune.solver.passage import Passage
from autotune.solver.race import Race, can_follow_all, lead_changes, race, race_for_money
from autotune.solver.timeline import Timeline
from autotune.solver.totals import Distribution

_MOST_EXACT_PURSES = 10_000  # positions with their balances
_SAME_SHARE = 1e-12
# What is too large to solve is played for this many moves, in about a tenth of a second.
_SAMPLED_MOVES = 10_000_000
_FEWEST_GAMES = 1_000
_MOST_GAMES = 100_000
_MOST_EXACT_COUNTER = 1e11  # a float then tells its mean over the players from any other


class BetterPlayed(Unknown):
    """Too large to solve, but sure to end, so that games can be sampled."""

    def __init__(self, moves: float) -> None:
        """`moves` is their mean in a game."""
        super().__init__("is out of reach: it takes too many positions to solve.")
        self.games = int(min(max(_SAMPLED_MOVES / (moves + 1), _FEWEST_GAMES), _MOST_GAMES))


def _within(value: Number, error: float = 0) -> Estimate:
    if not error:
        return Estimate(Basis.EXACT, value)
    return Estimate(Basis.BOUNDED, value, Interval(float(value) - error, float(value) + error))


def _plain(number: Fraction) -> Number:
    number = Fraction(int(number.numerator), int(number.denominator))
    return int(number) if number.denominator == 1 else number


class Solution:
    def __init__(self, chain: Chain) -> None:
        """With a chain of fractions the answers are fractions, or Unknown."""
        self.rules = chain
        self.purse = chain.purse or Purse()
        self._can_run_out = self.purse.can_run_out and chain.balance is None
        self.seats = chain.players.count if chain.players else 1
        self._passages: dict[ask.Target, Passage] = {}
        self._funded: dict[tuple[int, bool], tuple[Timeline, Numbers]] = {}

    def answer(self, query: ask.Query) -> Estimate:
        """Raises NoValue where there is no number to give."""
        checkpoint()
        if self.rules.exact:
            self._check_fractions(query)
        if self.rules.sitting and isinstance(query, ask.AT_THE_TABLE):
            return self._together(query)
        seating = self.rules.seating
        match query := ask.on_one_chain(query) if seating else query:
            case ask.SeatWins(seat) if seating:
                return self._chance(self.passage, seating.winner == seat - 1)
            case ask.NobodyWins() if seating:
                return self._chance(self.passage, seating.winner == NOBODY)
            case ask.TableTotal("meetings"):
                return _within(0)
            case ask.Skill():
                return skill(
                    self.rules,
                    lambda one, asked: (self if one is self.rules else Solution(one)).answer(asked),
                )
            case ask.LeastChosen():
                return self._least_chosen()
            case ask.Final(counter):
                values, chances = self.final(counter)
                mean = (values * chances).sum() / chances.sum()
                return _within(mean, 2 * self.passage.error(values) / float(chances.sum()))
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
                return _within(self.passage.total(amounts), self.passage.error(amounts))
            case ask.TotalToFinish(tally):
                return self._total_to_finish(self.passage, tally)
            case ask.TotalUntil(tally, where):
                return self._total_to_finish(self.until(where), tally)
            case ask.Variance(tally):
                return self._variance(tallies.true_per_row(self.chain, tally))
            case ask.PieceUse(most, kind):
                uses = [times for piece, times in self.uses.items() if kind in (None, piece.kind)]
                if not uses:
                    raise Undefined(f"has no value: the game has no {kind or 'piece'}s.")
                if (times := max(uses) if most else min(uses)) == np.inf:
                    raise Infinite("is infinite: some games never end.")
                return _within(times, self.passage.error())
            case ask.LongRun(where):
                return _within(self.passage.long_run[self.chain.at(where)].sum(), self._long_error)
            case ask.Rate(tally, per):
                return self._rate(tally, per)
            case ask.PurseEnds(ending):
                first = self.first_purse
                return _within(
                    first.reached if ending == Ending.FINISH else first.broke, first.doubt
                )
        return _within(self._value(query))

    def _value(self, query: ask.Query) -> Number:
        match query:
            case ask.EndsWithin(ending, moves):
                return self.timeline.mean_after(moves, self.ending(ending))
            case ask.OverWithin(turns):
                return self._over_within(turns)
            case ask.PlaceAfter(moves):
                return self.timeline.mean_after(moves, self.chain.place)
            case ask.TotalWithin(tally, moves):
                return self.timeline.total_within(moves, per_row(self.chain, tally))
            case ask.Percentile(tally, share):
                return self._percentile(tally, share)
            case ask.FewestMoves():
                return reach.fewest_moves(self.chain)
            case ask.Unreached():
                return len(self.chain.places.numbers) - int(self.touched.sum())
            case ask.PurseMoves():
                return self._purse_moves()
            case ask.MoneyFor(share):
                return self.money_for(share)
            case ask.BankruptWithin(moves):
                timeline, _ = self._with_money(moves, restarts=False)
                return timeline.mean_after(moves, timeline.chain.ending == Ending.BANKRUPT)
            case ask.BalanceAfter(moves):
                timeline, balance = self._with_money(moves, self.purse.restarts)
                return timeline.mean_after(moves, balance)
            case ask.SeatWins(seat):
                return float(self.race.wins[seat - 1])
            case ask.NobodyWins():
                return self.race.nobody
            case ask.TablePercentile(what, share):
                return self._table_percentile(what, share)
            case ask.TableTotal("lead_changes"):
                return self._lead_changes
            case ask.TableTotal(what):
                return self.finite_race.rounds if what == "rounds" else self.finite_race.moves
        raise NotImplementedError(query)

    def _check_fractions(self, query: ask.Query) -> None:
        of_purse = isinstance(
            query, ask.PurseEnds | ask.PurseMoves | ask.BankruptWithin | ask.BalanceAfter
        )
        of_money = (
            of_purse or self.purse.win_at or getattr(query, "tally", None) in (ask.COST, ask.PAYOUT)
        )
        cut = (self.rules.routes.happenings.events & names.CUT).any()
        of_a_race = (
            isinstance(query, ask.WITH_THE_PURSE) and not of_purse and not self.rules.seating
        )
        if (cut and of_money) or of_a_race or query == ask.Skill():
            raise Unknown("has no fraction within reach.")

    # One pawn, whose money never runs out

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

    @property
    def _long_error(self) -> float:
        return self.passage.error() + self.passage.long_run_error

    def _chance(self, passage: Passage, goals: Flags) -> Estimate:
        chance = passage.chance(goals)
        return _within(chance, 0 if type(chance) is int else passage.chance_error)

    def _total_to_finish(self, passage: Passage, tally: ask.Tally) -> Estimate:
        amounts = per_row(passage.chain, tally)
        goals = passage.chain.ending == Ending.FINISH
        total = passage.total_given(amounts, goals)
        # The visits, and the chances above and below the line, each have that error.
        error = 2 * passage.error(amounts) + passage.error() * abs(float(total))
        return _within(total, error and error / float(passage.chance(goals)))

    def _variance(self, amounts: Numbers) -> Estimate:
        passage = self.passage
        variance = passage.variance(amounts)
        if error := passage.error(amounts):  # in two products with the totals to come, and a square
            error *= 6 * np.abs(passage.totals(amounts)).max() + np.abs(amounts).max()
        return _within(variance, error)

    def _over_within(self, turns: int) -> Number:
        chain = self.chain
        if (chain.turns == 1).all() and not chain.free.any():
            return self.timeline.mean_after(turns, chain.ending != 0)
        if chain.exact:
            raise Unknown("has no fraction within reach.")
        return totals.ends_within(self.passage, chain.turns.astype(np.int64), turns)

    @cached_property
    def longest_wait(self) -> float:
        """The most mean moves that are still to come, wherever a pawn can be."""
        if not self.passage.ends:
            return np.inf
        return float(self.passage.totals(per_row(self.chain, ask.MOVES)).max())

    def _long_flow(self, above: Numbers, per: ask.Tally) -> tuple[Numbers, float]:
        """The uses of each row in a turn of the long run; and the most moves in such a turn.

        Each trap goes at its own pace. One in which no turn ever ends counts by its moves.
        """
        chain = self.chain
        passage = self.passage
        rows = np.flatnonzero(passage.trapped[chain.source])
        trap = passage.classes[chain.source[rows]]
        flow = passage.long_run[chain.source[rows]] * chain.chance[rows]
        moves = gather(trap, flow, chain.size)[trap]
        turns = gather(trap, flow * per_row(chain, ask.TURNS)[rows], chain.size)[trap]
        if per == ask.TURNS and above[rows][turns == 0].any():
            raise Infinite("is infinite: a turn can go on adding to it for ever.")
        pace = np.where(turns != 0, moves, 1) / np.where(turns != 0, turns, 1).astype(flow.dtype)
        by_row = np.zeros_like(chain.chance)
        by_row[rows] = flow * np.where(turns != 0, pace, 1)
        return by_row, float(pace.max())

    def _rate(self, tally: ask.Tally, per: ask.Tally) -> Estimate:
        chain = self.chain
        passage = self.passage
        above = per_row(chain, tally)
        below = per_row(chain, per)
        flow, pace = (passage.flow, 1.0) if passage.ends else self._long_flow(above, per)
        flow = flow if passage.ends or (flow * below).any() else passage.flow
        if not (units := (flow * below).sum()):
            why = (
                "it is never offered beside another option"
                if isinstance(per, ask.Option)
                else f"a game has no {per.name}"
            )
            raise Undefined(f"has no value: {why}.")
        rate = (flow * above).sum() / units
        error = self._long_error * max(pace, 1)
        if error:
            error *= (np.abs(above).max() + abs(rate) * np.abs(below).max()) / abs(units)
        return _within(rate, error)

    def _least_chosen(self) -> Estimate:
        shares = []
        for option in self.rules.chooser.options if self.rules.chooser else ():
            with suppress(Undefined):
                shares.append(self.answer(ask.chosen(option)))
        if not shares:
            raise Undefined("has no value: no named option is ever offered.")
        return min(shares, key=lambda share: share.value or 0)

    def _percentile(self, tally: ask.Tally, share: Fraction) -> Number:
        chain = self.chain
        passage = self.passage
        (amounts, unit) = tallies.in_units(chain, tally)
        rows = passage.reachable[chain.source]
        is_time = bool((amounts == chain.amounts[names.MOVES]).all()) and passage.ends
        if not (amounts[passage.trapped[chain.source]] < 0).any() and tally != ask.COST:
            done = chain.ending != 0 if tally == ask.MOVES else totals.settled(passage, amounts)
            over = 1 if passage.ends else passage.chance(done)
            if share > over + _SAME_SHARE:
                raise Infinite(f"is infinite: only {float(over):.6%} of games ever end.")
            if share < over - _SAME_SHARE and (is_time or tally == ask.MOVES):
                return _plain(self.timeline.percentile(share) * unit)
            rows &= reach.leading_to(chain, done)[chain.target]
        else:
            over = 1
        if share < over - _SAME_SHARE:
            if chain.exact:
                raise Unknown("has no fraction within reach.")
            found = self.distribution(tally, float(share))
            return _plain(found.values[found.percentile(float(share))] * unit)
        most = reach.greatest_need(chain, rows, amounts, whole_way=tally != ask.MOVES)
        if most is None:
            raise Infinite("is infinite: there is no limit to what an unlucky game comes to.")
        return _plain(most * unit)

    def distribution(self, tally: ask.Tally, share: float) -> Distribution:
        """In the units of `tallies.in_units`, up to where it passes `share`."""
        amounts, _ = tallies.in_units(self.chain, tally)
        try:
            if tally != ask.COST:
                return totals.distribution(self.passage, amounts, share)
        except Unknown as why:
            if isinstance(why, OutOfTime) or not self.passage.ends:
                raise
            raise BetterPlayed(self.passage.visits.sum()) from None
        values, within = spending.distribution(self.passage, amounts, share)
        return Distribution(values, np.maximum(np.diff(within, prepend=0), 0))

    def final(self, counter: ask.Counter) -> Distribution:
        """Of the games that end."""
        states = np.flatnonzero((self.chain.ending != 0) & self.passage.reachable)
        [values] = self.chain.routes.counters([counter], states)
        if not len(states) or np.isnan(values).any():
            why = "its list can be too short" if len(states) else "no game ends"
            raise Undefined(f"has no value: {why}.")
        values, index = np.unique(values, return_inverse=True)
        if self.chain.exact:
            if np.abs(values).max() > _MOST_EXACT_COUNTER:
                raise Unknown("has no fraction within reach.")
            values = np.array([Fraction(v).limit_denominator(self.seats) for v in values.tolist()])
        return Distribution(values, gather(index, self.passage.outcome[states], len(values)))

    # With the starting money

    @cached_property
    def bankruptcy(self) -> Bankruptcy:
        return Bankruptcy(self.passage, self.ending(Ending.FINISH))

    def starting_with(self, start: int) -> "Solution":
        if chooser := self.rules.chooser:
            return Solution(chooser.replayed(chooser.play, start))
        return Solution(replace(self.rules, purse=replace(self.purse, start=start)))

    def money_for(self, share: Number) -> int:
        if self.purse.win_at or self.rules.chooser:

            def enough(start: int) -> bool:
                return bool(self.starting_with(start).first_purse.reached >= share - TIE)

            top = self.purse.win_at or (self.purse.start or 0) + 1
            before = -1.0
            while not self.purse.win_at and not enough(top):
                now = float(self.starting_with(top).first_purse.reached)
                if 0 < now <= before + TIE or top > limits.MONEY_CELLS:
                    raise Unknown("was not found: more money has stopped helping.")
                top = 2 * top
                before = now
            return bisect_left(range(top), True, key=enough)
        if not self.purse.forgives:
            return self.bankruptcy.money_for(share)
        if self.passage.chance(self.ending(Ending.FINISH)) < share - TIE:
            raise Undefined("has no value: too few finish, however rich they start.")
        return 0

    @cached_property
    def _purse_passage(self) -> Passage | None:
        """Where the first purse is a plain game of its own, that game."""
        if not self._can_run_out:
            return self.passage
        if not self.chain.exact:
            return None
        purses = funded.with_purse(self.chain, self.purse, int(-self.chain.cost.min(initial=0)))
        if purses.rich.any() or purses.chain.size > _MOST_EXACT_PURSES:
            raise Unknown("is out of reach: money can grow, or has too many levels.")
        return Passage(purses.chain)

    @cached_property
    def _first_purse(self) -> FirstPurse | Unknown:
        """Several queries ask, and finding out that it is out of reach takes longest of all."""
        try:
            if not (passage := self._purse_passage):
                return self.bankruptcy.with_money(self.purse.start or 0)
        except Unknown as why:
            return why
        ending = passage.chain.ending
        finish, broke = (passage.chance(ending == e) for e in (Ending.FINISH, Ending.BANKRUPT))
        return FirstPurse(finish, broke, passage.visits.sum(), passage.error())

    @property
    def first_purse(self) -> FirstPurse:
        if isinstance(self._first_purse, Unknown):
            raise self._first_purse
        return self._first_purse

    def _purse_moves(self) -> Number:
        first = self.first_purse
        passage = self._purse_passage or self.passage
        ends = passage.ends
        if not ends and not self._purse_passage:
            # With no ending at all, whoever doesn't go bankrupt plays for ever.
            ends = first.broke >= 1 - 2 * TIE
            if self.chain.ending.any():
                trapped = Bankruptcy(passage, passage.trapped)
                ends = not trapped.with_money(self.purse.start or 0).reached
        if not ends or (self.purse.restarts and not first.reached):
            raise Infinite("is infinite: some players never stop.")
        # Tries are alike, and it takes 1 / reached of them on average.
        return first.moves / first.reached if self.purse.restarts else first.moves

    def _with_money(self, moves: int, restarts: bool) -> tuple[Timeline, Numbers]:
        """The first moves with the starting money, and the balance in each state."""

        def played(purses: funded.Funded) -> Chain:
            return funded.restarting(purses.chain) if restarts else purses.chain

        def risk(purses: funded.Funded) -> float:
            chain = played(purses)
            rising = tallies.stopped_at(chain, purses.rich[chain.target])
            return float(Timeline(rising).mean_after(moves, rising.ending == Ending.FINISH))

        if (moves, restarts) not in self._funded:
            if (balance := self.rules.balance) is None:
                purses = capped.with_room(self.rules, self.purse, risk)
            else:
                purses = funded.Funded(
                    self.rules, balance, (balance == balance.max()) & (not self.purse.win_at)
                )
                if risk(purses) > _SAME_SHARE:
                    raise Unknown("is out of reach: money can grow too far.")
            if self.chain.exact and purses.rich.any() and risk(purses):
                raise Unknown("is out of reach: money can grow too far.")
            self._funded[moves, restarts] = Timeline(played(purses)), purses.balance
        return self._funded[moves, restarts]

    # At the table

    @cached_property
    def all_pawns(self) -> "Solution | Rotated | None":
        """The game of a `sitting`. None if it has too many positions."""
        assert self.rules.sitting
        chain = joint_chain(self.rules.sitting)
        return Solution(chain) if chain else Rotated.of(self.rules.sitting)

    def _together(self, query: ask.Query) -> Estimate:
        assert self.rules.sitting
        is_sampled = query == ask.TableTotal("lead_changes") or not self.all_pawns
        if not is_sampled and self.all_pawns and (estimate := self.all_pawns.answer(query)):
            return estimate
        raise BetterPlayed(self.rules.sitting.moves)

    @cached_property
    def _seat(self) -> Chain:
        """What one seat plays: money runs out, and the lost may restart."""
        chain = self.chain
        if self._can_run_out:
            chain = capped.as_played(chain, self.purse, self.passage)
        return funded.restarting(chain) if self.purse.restarts else chain

    @cached_property
    def race(self) -> Race:
        if self.chain.ending[self.chain.start]:
            raise Undefined("has no value: the game is over before it starts.")
        if self._can_run_out and not self.purse.restarts and self.passage.ends:
            with suppress(Unknown):
                return race_for_money(self.chain, self.seats, self.purse.start or 0)
        return race(self._seat, self.seats)

    @property
    def finite_race(self) -> Race:
        if not self.race.ends:
            raise Infinite("is infinite: some games never end.")
        return self.race

    def _table_percentile(self, what: str, share: Fraction) -> int:
        playing = self.race.playing
        if what == "moves" or playing[-1] > 1 - share + _SAME_SHARE or share == 1:
            raise BetterPlayed(self.finite_race.moves) if share < 1 else Unknown("is out of reach.")
        return int((playing <= 1 - share + _SAME_SHARE).argmax())

    @cached_property
    def _lead_changes(self) -> float:
        rounds = self.finite_race.rounds
        moves = self.finite_race.moves
        if self._can_run_out and not can_follow_all(self._fewest_purses(), self.seats, 1):
            raise BetterPlayed(moves)
        seat = self._seat
        if (seat.turns != 1).any() or not can_follow_all(seat.size, self.seats, rounds):
            raise BetterPlayed(moves)
        return lead_changes(seat, self.seats)

    def _fewest_purses(self) -> float:
        """The positions with no room above the starting money: a quick lower bound."""
        try:
            return funded.with_purse(self.chain, self.purse).chain.size
        except Unknown:
            return np.inf

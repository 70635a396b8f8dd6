"""Sampled answers to queries about a game of rules. All of them come from the same games."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from autotune.core.arrays import Flags, Floats, Numbers
from autotune.core.clock import OutOfTime
from autotune.core.estimate import (
    Basis,
    Estimate,
    InDoubt,
    Infinite,
    NeedsSolving,
    Undefined,
    Unknown,
)
from autotune.core.words import figure
from autotune.process import queries as ask
from autotune.process.names import Ending
from autotune.process.rules_chain import events_of, place_by_label, reading_of
from autotune.rules.kernels.explore import ONE_LOSER
from autotune.rules.positions import Playable
from autotune.simulator import long_run
from autotune.simulator.bearing import Bearing
from autotune.simulator.dealer import ENDLESS, Dealer, Dealt, Plan
from autotune.simulator.kernels.rules import CUT, Record, Watch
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
from autotune.simulator.unseen import Unseen

_PILOT = 32  # games, which show how long one takes
_USUAL_WORK = 200_000_000  # steps: about half a second on two cores
_FEWEST_GAMES = 200
MOST_USUAL_GAMES = 1_000_000
_MOST_WORK = 4_000_000_000  # even for the fewest games
_MOST_CELLS = 60_000_000  # figures of games that are kept at once: 1 GB
_FEWEST_TURNS = 50  # that stand for the long run, however many moves they take
_OWN = (ask.MOVES, ask.TURNS, ask.ROUNDS)  # the tallies that each game's record has anyway


class Playing:
    def __init__(
        self, rules: Playable, games: int | None = None, seed: int = 1, jobs: int = 1, why: str = ""
    ) -> None:
        """Unless it is told how many `games`, it plays for about half a second."""
        self.rules = rules
        self.program = rules.program
        self.why = why
        self.jobs = jobs
        self._games = games
        self._dealer = Dealer(rules, seed, jobs)
        self._tallies: list[ask.Tally] = []
        self._counters: list[ask.Counter] = []
        self._records = cache(self._deal)
        self.has_end = bool(self.program.endings)
        self._whole_plan = Plan(longest=ENDLESS if self.has_end else 2 * LONG_RUN)

    def again(self, games: int, seed: int) -> "Playing":
        return Playing(self.rules, games, seed, self.jobs, self.why)

    @cached_property
    def _pilot(self) -> Dealt | None:
        """A few games, or as much of them as stands for the long run. None if they are too long."""
        try:
            return self._dealer.play(self._whole_plan, _PILOT)
        except OutOfTime:
            raise
        except Unknown:
            return None

    @property
    def work(self) -> float:
        """The mean steps of those."""
        return float(self._pilot.record.games["work"].mean()) + 1 if self._pilot else np.inf

    @property
    def games(self) -> int:
        if self._games:
            return self._games
        games = int(min(max(_USUAL_WORK / self.work, _FEWEST_GAMES), MOST_USUAL_GAMES))
        return round(games, 1 - len(str(games)))

    def expect(self, queries: Sequence[ask.Query]) -> None:
        """So that the games are played once for all of these."""
        for query in map(ask.on_one_chain, queries):
            for part in vars(query).values():
                if isinstance(part, ask.Counter) and part not in self._counters:
                    self._counters.append(part)
                    self._records.cache_clear()
                elif isinstance(part, ask.Tally) and part not in (*_OWN, *self._tallies):
                    self._tallies.append(part)
                    self._records.cache_clear()

    def answer(self, query: ask.Query) -> Sampled:
        """Raises NoValue where there is no number to give."""
        self.expect([query])
        match query := ask.on_one_chain(query):
            case ask.Ends(ending) if not self.has_end:
                return self._certain(int(ending == Ending.NONE))
            case ask.Ends(ending):
                return share_of(self._endings() == ending)
            case ask.EndsWithin(ending, moves):
                return share_of(self._endings(moves) == ending)
            case ask.OverWithin(turns):
                games = self._dealt(Plan(longest=turns + 1, by_turns=True)).record.games
                return share_of((games["ending"] != CUT) & (games["turns"] <= turns))
            case ask.EndsAt(where) | ask.Reaches(tuple(where)):
                return share_of(np.isin(self.places(), where))
            case ask.SeatWins(seat):
                return share_of(self._whole().games["winner"] == seat - 1)
            case ask.NobodyWins():
                return share_of(self._whole().games["winner"] < 0)
            case ask.Reaches(ask.Tally() as tally):
                return share_of(self._first(tally, "turns") > 0)
            case ask.Percentile(tally, share):
                return percentile_of(self.totals(tally), share)
            case ask.LeastChosen():
                self.expect(shares := list(map(ask.chosen, self.program.options)))
                return least_of(shares, self.answer)
            case ask.Rate() if not self.has_end:
                return self._in_the_long_run(query)
        found = self._mean(query)
        bearing = Bearing(self.program, self._dealt(self._whole_plan).trace)
        return self._checked(found, Unseen(bearing, self._dealer.machine).doubt(query))

    def _mean(self, query: ask.Query) -> Sampled:
        match query:
            case ask.Total(tally):
                return mean_of(self.totals(tally))
            case ask.Variance(tally):
                return variance_of(self.totals(tally))
            case ask.TotalToFinish(tally):
                return self._among(self._endings() == Ending.FINISH, self.totals(tally))
            case ask.TotalUntil(tally, ask.Tally() as target):
                return self._among(
                    self._first(target, "turns") > 0, self._first(target, tally.name)
                )
            case ask.TotalUntil(tally, tuple(where)):
                return self._among(np.isin(self.places(), where), self.totals(tally))
            case ask.Rate(tally, per):
                return ratio_of(self.totals(tally), self.totals(per))
            case ask.Final(counter):
                return mean_of(self.finals(counter))
        raise NeedsSolving

    def _checked(self, found: Sampled, doubt: str) -> Sampled:
        """Games that are all alike, and lack what the rules allow, give no figure at all."""
        if doubt and not found.influence.any():
            value = figure(float(found.estimate.value or 0))
            raise InDoubt(f"came to {value} in every game played, but {doubt}")
        return found.in_doubt(doubt)

    def _in_the_long_run(self, query: ask.Rate) -> Sampled:
        """Time goes by turns, so that a game whose turns take more moves counts for no less."""
        if not self._pilot:
            raise Unknown("can't be sampled: the turns are too long, and may never end.")
        settling = max(int(self._pilot.record.games["turns"].mean()) // 2, _FEWEST_TURNS)
        plan = Plan(longest=2 * settling, counted_from=settling, by_turns=True)
        whole = self._dealt(plan._replace(over_time=True))
        bearing = Bearing(self.program, whole.trace)
        read = bearing.read_by(bearing.on(query))
        means, squares = np.split(whole.record.over_time.T, 2)
        for number, (name, counter) in enumerate(self.program.counters.items()):
            drifts = long_run.drifts(means[number]) or long_run.drifts(squares[number])
            if drifts and counter.cell in read:
                raise long_run.still_drifts(name, plan.longest)

        def counted(record: Record) -> tuple[Numbers, Numbers]:
            above = self._totals(record, query.tally)
            if query.per == ask.TURNS:
                return above, np.full(self.games, record.longest - settling)
            return above, self._totals(record, query.per)

        part = self._dealt(plan._replace(longest=settling + int(long_run.FIRST_PART * settling)))
        found = long_run.rate_of(counted(whole.record), counted(part.record))
        unseen = Unseen(bearing, self._dealer.machine, long_run.ENOUGH_TIMES)
        return self._checked(found, unseen.doubt(query))

    def totals(self, tally: ask.Tally) -> Numbers:
        """By game."""
        self.expect([ask.Total(tally)])
        if not self.has_end and tally == ask.TURNS:
            raise Infinite("is infinite: the game has no ending.")
        return self._totals(self._whole(), tally)

    def finals(self, counter: ask.Counter) -> Floats:
        self.expect([ask.Final(counter)])
        values = self._whole().finals[:, self._counters.index(counter)]
        if np.isnan(values).any():
            raise Undefined("has no value: its list can be too short.")
        return values

    def places(self) -> Numbers:
        """Where each game ends."""
        return np.asarray(place_by_label(self.program)[self._whole().games["ending"]])

    def over_time(self, counters: Sequence[ask.Counter], moves: int) -> tuple[Floats, Floats]:
        """After each of 0 to `moves` moves: the share that plays on, and each counter's mean."""
        readings = [reading_of(self.program, counter) for counter in counters]
        record = self._dealer.play(Plan((), readings, moves, over_time=True), self.games).record
        over = np.bincount(record.games["moves"], record.games["ending"] != CUT, moves + 1)
        return 1 - np.cumsum(over) / self.games, record.over_time / self.games

    def _certain(self, value: int) -> Sampled:
        return Sampled(Estimate(Basis.EXACT, value), np.zeros(self.games))

    def _among(self, games: Flags, values: Numbers) -> Sampled:
        return ratio_of(values * games, games)

    def _endings(self, moves: int | None = None) -> Numbers:
        games = (self._whole() if moves is None else self._cut(moves)).games
        over = np.where(games["winner"] == ONE_LOSER, Ending.HOLE, Ending.FINISH)
        return np.asarray(over * (games["ending"] != CUT))

    def _sums(self, record: Record, tally: ask.Tally, column: str) -> Numbers:
        return record.sums[column][self._tallies.index(tally) :: len(self._tallies)]

    def _totals(self, record: Record, tally: ask.Tally) -> Numbers:
        if tally == ask.ROUNDS:
            return np.asarray(-(-record.games["turns"] // self.program.players))
        return record.games[tally.name] if tally in _OWN else self._sums(record, tally, "total")

    def _first(self, tally: ask.Tally, column: str) -> Numbers:
        """A game with no end will do, if each one that is played gets there."""
        record = self._whole() if self.has_end else self._dealt(self._whole_plan).record
        if not self.has_end and not self._sums(record, tally, "turns").all():
            raise Unknown(
                f"can't be sampled: some games don't get there in {2 * LONG_RUN:,} moves."
            )
        return self._sums(record, tally, column)

    def _whole(self) -> Record:
        if not self.has_end:
            raise NeedsSolving("can't be sampled: the game has no ending.")
        if self.work * (0 if self._games else _FEWEST_GAMES) > _MOST_WORK or self.work == np.inf:
            raise Unknown("can't be sampled: the games are too long, and may never end.")
        return self._cut(ENDLESS)

    def _cut(self, moves: int) -> Record:
        return self._dealt(Plan(longest=moves)).record

    def _dealt(self, plan: Plan) -> Dealt:
        if isinstance(dealt := self._records(plan), Unknown):
            raise dealt
        return dealt

    def _deal(self, plan: Plan) -> Dealt | Unknown:
        """With all that is expected. Over time it reads each counter, and then their squares."""
        watches = []
        for kinds, option in (events_of(self.program, tally) for tally in self._tallies):
            watches.append(Watch(min(kinds), max(kinds), bool(option), *(option or (0, 0))))
        readings = [reading_of(self.program, counter) for counter in self._counters]
        if plan.over_time:
            readings = [
                replace(reading_of(self.program, ask.Counter(name)), squares=squares)
                for squares in (False, True)
                for name in self.program.counters
            ]
        if self.games * (2 * len(watches) + len(readings) // 2 + 3) > _MOST_CELLS:
            return Unknown("can't be sampled: that is too many games, for so many figures.")
        try:
            return self._dealer.play(plan._replace(watches=watches, readings=readings), self.games)
        except OutOfTime:
            raise
        except Unknown as why:
            return why

"""Games that are played on the Machine. All that is expected of them is noted in one go."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from autotune.core.arrays import Flags, Floats, Numbers
from autotune.core.clock import OutOfTime
from autotune.core.estimate import Course, Infinite, NeedsSolving, Unknown
from autotune.process import queries as ask
from autotune.process.kernels.rules import ONE_LOSER
from autotune.process.names import Ending
from autotune.process.positions import Playable
from autotune.process.roles import Cast, roles_of_seats
from autotune.process.rules_legend import events_of, place_by_label, reading_of
from autotune.process.seats import NOBODY
from autotune.process.sides import wins_for
from autotune.simulator import long_run
from autotune.simulator.bearing import Bearing
from autotune.simulator.dealer import ENDLESS, Dealer, Dealt, Plan
from autotune.simulator.kernels.rules import CUT, Record, Watch
from autotune.simulator.records import WHOLE_GAME, Deal, Money, Records, Span
from autotune.simulator.samples import LONG_RUN
from autotune.simulator.unseen import Unseen

_PILOT = 32  # games, which show how long one takes
_USUAL_WORK = 200_000_000  # steps: about half a second on two cores
_MORE_FOR_STRONG = 3  # times as much: its choices are dear, and it has taken long to learn
_FEWEST_GAMES = 200
_MOST_USUAL_GAMES = 1_000_000
_MOST_WORK = 4_000_000_000  # even for the fewest games
_MOST_CELLS = 60_000_000  # figures of games that are kept at once: 1 GB
_FEWEST_TURNS = 50  # that stand for the long run, however many moves they take
_OWN = (ask.MOVES, ask.TURNS, ask.ROUNDS)  # the tallies that each game's record has anyway


class MachineRecords(Records):
    def __init__(self, rules: Playable, deal: Deal) -> None:
        """Unless it is told how many games, it plays for about half a second."""
        self.program = rules.program
        self.options = rules.program.options
        self.deal = deal
        self._usual_work = _USUAL_WORK * (_MORE_FOR_STRONG if rules.strong else 1)
        self._dealer = Dealer(rules, deal.seed, deal.jobs)
        self._tallies: list[ask.Tally] = []
        self._counters: list[ask.Counter] = []
        self._records = cache(self._deal)
        self._whole_plan = Plan(longest=ENDLESS if self.has_end else 2 * LONG_RUN)

    @property
    def has_end(self) -> bool:
        return bool(self.program.endings)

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
    def _work(self) -> float:
        """The mean steps of those."""
        return float(self._pilot.record.games["work"].mean()) + 1 if self._pilot else np.inf

    @property
    def games(self) -> int:
        if self.deal.games:
            return self.deal.games
        games = int(min(max(self._usual_work / self._work, _FEWEST_GAMES), _MOST_USUAL_GAMES))
        return round(games, 1 - len(str(games)))

    def expect(self, queries: Sequence[ask.Query]) -> None:
        for query in map(ask.on_one_chain, queries):
            for part in self._parts_of(query):
                if isinstance(part, ask.Counter) and part not in self._counters:
                    self._counters.append(part)
                    self._records.cache_clear()
                elif isinstance(part, ask.Tally) and part not in (*_OWN, *self._tallies):
                    self._tallies.append(part)
                    self._records.cache_clear()

    def _parts_of(self, query: ask.Query) -> list[object]:
        match query:
            case ask.WinsAs():
                return [*roles_of_seats(self.program.players)]
            case ask.Gap(groups):
                return self._parts_of(groups[0][0])  # its chances are all of one kind
        return [*vars(query).values()]

    def endings(self, span: Span = WHOLE_GAME) -> Numbers:
        if isinstance(span.until, ask.Tally):
            return np.where(self._first(span.until, "turns"), Ending.FINISH, Ending.HOLE)
        if span.until:
            return np.where(np.isin(self.places(), span.until), Ending.FINISH, Ending.HOLE)
        games = self._record(span).games
        ending = np.where(games["winner"] == ONE_LOSER, Ending.HOLE, Ending.FINISH)
        return np.where(games["ending"] == CUT, Ending.NONE, ending)

    def places(self, span: Span = WHOLE_GAME) -> Numbers:
        return np.asarray(place_by_label(self.program)[self._record(span).games["ending"]])

    def winners(self) -> Numbers:
        winners = self._record(WHOLE_GAME).games["winner"]
        return np.where(winners < 0, NOBODY, winners)

    def wins(self, seat: int) -> Flags:
        return wins_for(self.program.sides, seat, self.winners())

    def cast(self) -> Cast:
        return self._cast

    @cached_property
    def _cast(self) -> Cast:
        """The games are the same, however often they are played again for other figures."""
        roles = [self.finals(role) for role in roles_of_seats(self.program.players)]
        return Cast(self.program, np.array(roles), self.winners())

    def totals(self, tally: ask.Tally, span: Span = WHOLE_GAME) -> Numbers:
        if isinstance(span.until, ask.Tally):
            return self._first(span.until, tally.name)
        self.expect([ask.Total(tally)])
        if tally == ask.TURNS and span == WHOLE_GAME and not self.has_end:
            raise Infinite("is infinite: the game has no ending.")
        return self._totals(self._record(span), tally)

    def finals(self, counter: ask.Counter) -> Floats:
        self.expect([ask.Final(counter)])
        return self._record(WHOLE_GAME).finals[:, self._counters.index(counter)]

    def over_time(self, counters: Sequence[ask.Counter], moves: int) -> Course:
        readings = [reading_of(self.program, counter) for counter in counters]
        record = self._dealer.play(Plan((), readings, moves, over_time=True), self.games).record
        over = np.bincount(record.games["moves"], record.games["ending"] != CUT, moves + 1)
        return Course(1 - np.cumsum(over) / self.games, record.over_time / self.games)

    def long_run(self, rate: ask.Rate) -> long_run.Counted:
        plan = self._long_plan()
        whole = self._dealt(plan)
        bearing = Bearing(self.program, whole.trace)
        read = bearing.read_by(bearing.on(rate))
        means, squares = np.split(whole.record.over_time.T, 2)
        for number, (name, counter) in enumerate(self.program.counters.items()):
            drifts = long_run.drifts(means[number]) or long_run.drifts(squares[number])
            if drifts and counter.cell in read:
                raise long_run.still_drifts(name, plan.longest)

        def counted(record: Record) -> tuple[Numbers, Numbers]:
            above = self._totals(record, rate.tally)
            if rate.per == ask.TURNS:
                return above, np.full(self.games, record.longest - plan.counted_from)
            return above, self._totals(record, rate.per)

        shorter = plan.counted_from + int(long_run.FIRST_PART * plan.counted_from)
        part = self._dealt(plan._replace(longest=shorter, over_time=False))
        return long_run.Counted(*counted(whole.record), first_part=counted(part.record))

    def doubt(self, query: ask.Query) -> str:
        plan = self._whole_plan
        enough = 1
        if isinstance(query, ask.Rate) and not self.has_end:
            plan = self._long_plan()
            enough = long_run.ENOUGH_TIMES
        bearing = Bearing(self.program, self._dealt(plan).trace)
        return Unseen(bearing, self._dealer.machine, enough).doubt(query)

    def _long_plan(self) -> Plan:
        """Time goes by turns, so that a game whose turns take more moves counts for no less."""
        if not self._pilot:
            raise Unknown("can't be sampled: the turns are too long, and may never end.")
        settling = max(int(self._pilot.record.games["turns"].mean()) // 2, _FEWEST_TURNS)
        return Plan(longest=2 * settling, counted_from=settling, over_time=True, by_turns=True)

    def _sums(self, record: Record, tally: ask.Tally, column: str) -> Numbers:
        return record.sums[column][self._tallies.index(tally) :: len(self._tallies)]

    def _totals(self, record: Record, tally: ask.Tally) -> Numbers:
        if tally == ask.ROUNDS:
            return np.asarray(-(-record.games["turns"] // self.program.players))
        return record.games[tally.name] if tally in _OWN else self._sums(record, tally, "total")

    def _first(self, tally: ask.Tally, column: str) -> Numbers:
        """The moves or the turns until it is first added to. The turns are 0 if it never is."""
        if self.has_end:
            return self._sums(self._record(WHOLE_GAME), tally, column)
        record = self._dealt(self._whole_plan).record
        if not self._sums(record, tally, "turns").all():
            raise Unknown(
                f"can't be sampled: some games don't get there in {2 * LONG_RUN:,} moves."
            )
        return self._sums(record, tally, column)

    def _record(self, span: Span) -> Record:
        if span.money is not Money.ENDLESS:
            raise NeedsSolving
        if span.turns is not None:
            return self._dealt(Plan(longest=span.turns, by_turns=True)).record
        if span.moves is not None:
            return self._dealt(
                Plan(longest=span.moves, counted_from=span.counted_from or -1)
            ).record
        if not self.has_end:
            raise NeedsSolving("can't be sampled: the game has no ending.")
        is_too_dear = not self.deal.games and self._work * _FEWEST_GAMES > _MOST_WORK
        if is_too_dear or self._work == np.inf:
            raise Unknown("can't be sampled: the games are too long, and may never end.")
        return self._dealt(self._whole_plan).record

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

"""One pawn's games on the Machine, for a board whose effects make it too large to list."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from autotune.core.arrays import Floats, Numbers
from autotune.core.estimate import NeedsSolving
from autotune.process import queries as ask
from autotune.process.names import HOSTED_ENDINGS, Ending
from autotune.process.positions import Playable
from autotune.rules.program import LonePawn
from autotune.simulator.kernels.rules import CUT
from autotune.simulator.machine_records import MachineRecords
from autotune.simulator.records import WHOLE_GAME, Deal, Money, Records, Span

_SQUARE = ask.Counter("square", seat=1)
_MONEY = ask.Counter("money", seat=1)
_LOGGED = (ask.MOVES, ask.TURNS, ask.COST, ask.PAYOUT, ask.ROLLED, ask.DECISIONS)


class PawnRecords(MachineRecords):
    """It keeps no record of the squares on the way."""

    def __init__(self, rules: Playable, pawn: LonePawn, deal: Deal) -> None:
        self._rules = rules
        self._pawn = pawn
        super().__init__(rules, deal)
        self.options = pawn.options
        self._counters += [one for one in (_SQUARE, _MONEY) if one.name in self.program.counters]

    @property
    def has_end(self) -> bool:
        return self._pawn.has_end

    def expect(self, queries: Sequence[ask.Query]) -> None:
        super().expect([query for query in queries if self._is_recorded(query)])

    def endings(self, span: Span = WHOLE_GAME) -> Numbers:
        if span.money is not Money.ENDLESS:
            return self._on_a_purse(span).endings(span._replace(money=Money.ENDLESS))
        if span.until:
            self._check(span.until)
            return super().endings(span)
        labels = self._record(span).games["ending"]
        by_label = [HOSTED_ENDINGS.get(label, Ending.NONE) for label in self.program.labels]
        return np.where(labels == CUT, Ending.NONE, np.array(by_label)[labels])

    def places(self, span: Span = WHOLE_GAME) -> Numbers:
        return self._record(span).finals[:, self._counters.index(_SQUARE)].astype(np.int64)

    def totals(self, tally: ask.Tally, span: Span = WHOLE_GAME) -> Numbers:
        if span.money is not Money.ENDLESS:
            return self._on_a_purse(span).totals(tally, span._replace(money=Money.ENDLESS))
        tally = self._as_logged(tally)
        self._check(tally)
        if span.until:
            self._check(span.until)
            if tally not in (ask.MOVES, ask.TURNS):
                raise NeedsSolving
        return super().totals(tally, span)

    def finals(self, counter: ask.Counter) -> Floats:
        return super().finals(ask.Counter(counter.name, 1, counter.entry))

    def balances(self, span: Span) -> Numbers:
        if span.money is not Money.ENDLESS:
            return self._on_a_purse(span).balances(span._replace(money=Money.ENDLESS))
        return self._record(span).finals[:, self._counters.index(_MONEY)] - self._pawn.reserve

    def _on_a_purse(self, span: Span) -> Records:
        if span.money is Money.EVERY_PURSE and self._pawn.restarts:
            raise NeedsSolving
        return self._with_money

    @cached_property
    def _with_money(self) -> Records:
        if not self._pawn.with_money:
            return self
        program = self._pawn.with_money()
        assert program.pawn
        return PawnRecords(self._rules._replace(program=program), program.pawn, self.deal)

    def doubt(self, query: ask.Query) -> str:
        parts = vars(query).items()
        tallies = {key: self._as_logged(one) for key, one in parts if isinstance(one, ask.Tally)}
        return super().doubt(replace(query, **tallies))

    def _as_logged(self, tally: ask.Tally) -> ask.Tally:
        if isinstance(tally, ask.Named) and tally.name in self._pawn.logged_as:
            return ask.Named(self._pawn.logged_as[tally.name])
        return tally

    def _is_logged(self, tally: ask.Tally) -> bool:
        if isinstance(tally, ask.Named):
            return tally.name in (*self.program.tallies, *self._pawn.logged_as.values())
        return isinstance(tally, ask.Option) or tally in _LOGGED

    def _is_recorded(self, query: ask.Query) -> bool:
        parts = vars(query).values()
        return all(self._is_logged(part) for part in parts if isinstance(part, ask.Tally))

    def _check(self, target: ask.Target) -> None:
        if not isinstance(target, ask.Tally) or not self._is_logged(target):
            raise NeedsSolving

"""What each option of a game is worth to strong play. Each figure is sampled."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from autotune.core.activity import part_of_the_work
from autotune.core.estimate import Distribution, Estimate, NoValue, Undefined, Unknown, sampled
from autotune.learner.exams import results_without
from autotune.learner.scoring import Examiner, ExamResults
from autotune.learner.strong import Strong
from autotune.process import queries as ask
from autotune.simulator.records import Deal
from autotune.simulator.samples import mean_of

_MORE_GAMES = 2  # times those of a stage's score, since a worth is a difference
_FEWEST_GAMES = 1_000
_MANY_CUT = 0.02  # of the games: if more are broken off, a total says too little


class Endless(Unknown):
    """Without the option too many games were broken off. Its worth may be infinite."""


class StrongWorths:
    """Its methods raise NoValue where there is no number to give. Each worth is found once."""

    def __init__(
        self,
        strong: Strong,
        deal: Deal,
        options: Sequence[str],
        times: Callable[[ask.Option], Distribution],
    ) -> None:
        """`times` is of a game in which strong play has every seat, and makes no mistakes."""
        self.options = options  # the named ones
        self._strong = strong
        self._deal = deal
        self._times = times
        self._known: dict[ask.Option, Estimate | Endless] = {}

    def answer(self, query: ask.Worth | ask.WorthOfAll) -> Estimate:
        if isinstance(query, ask.Worth):
            return self.of(query.option)
        if not self.options:
            raise Undefined("has no value: the game has no named options.")
        return self._most() if query.most else self._least()

    def of(self, option: ask.Option) -> Estimate:
        if option not in self._known:
            try:
                self._known[option] = self._work_out(option)
            except Endless as why:
                self._known[option] = why
        if isinstance(found := self._known[option], NoValue):
            raise found
        return found

    def times_taken(self, name: str, question: str = "") -> float:
        """In a game, on average. An option that is never taken needs no learning."""
        times = self._times(ask.Option(name, taken=True, question=question))
        return float(times.values @ times.chances)

    def _most(self) -> Estimate:
        return _extreme(max, [self.of(ask.Option(name)) for name in self.options])

    def _least(self) -> Estimate:
        found = []
        for name in self.options:
            with suppress(Endless):
                found.append(self.of(ask.Option(name)))
        if not found:
            raise Endless("could not be sampled: without any one option, games went on too long.")
        return _extreme(min, found)

    def _work_out(self, option: ask.Option) -> Estimate:
        if not self._strong.lesson.program.endings:
            raise Undefined("has no value: the game never ends.")
        if not self.times_taken(option.name, option.question):
            return mean_of(np.zeros(min(self._times(option).games, self._examiner.games)))._replace(
                influence=None
            )
        if _has_stalled(self._with_all):
            raise Unknown("could not be sampled: too many of strong play's games go on too long.")
        with part_of_the_work(f"doing without {option.name}"):
            without = results_without(self._strong, option, self._examiner)
        if _has_stalled(without):
            raise Endless(
                "could not be sampled: too many of the test games went on too long. "
                "Without it, the game may never end."
            )
        aim = self._strong.lesson.aim
        losses = (aim.sign if aim else 1) * np.ravel(
            np.subtract(self._with_all.scores, without.scores)
        )
        worth = mean_of(losses)._replace(influence=None)
        return worth if aim else worth._replace(doubt="")  # no win is an extreme game

    @cached_property
    def _with_all(self) -> ExamResults:
        with part_of_the_work("with all the options"):
            return results_without(self._strong, None, self._examiner)

    @cached_property
    def _examiner(self) -> Examiner:
        deal = self._deal
        usual = self._strong.learned(deal.jobs).examiner(deal.seed, deal.jobs)
        return usual._replace(games=deal.games or max(_MORE_GAMES * usual.games, _FEWEST_GAMES))


def _has_stalled(results: ExamResults) -> bool:
    """A side that stalls is tested on fewer games, so the others must not hide it."""
    return results.cut > _MANY_CUT * len(results.scores) * min(map(len, results.scores))


def _extreme(pick: Callable[[Iterable[float]], float], worths: Sequence[Estimate]) -> Estimate:
    """Its interval allows for any of them being the one."""
    intervals = [worth.interval for worth in worths if worth.interval]
    found = sampled(
        pick(float(worth.value or 0) for worth in worths),
        pick(interval.low for interval in intervals),
        pick(interval.high for interval in intervals),
    )
    return found.in_doubt(next((worth.doubt for worth in worths if worth.doubt), ""))

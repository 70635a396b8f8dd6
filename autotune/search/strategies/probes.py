"""Bursts that learn why nothing meets the goals, so that the advice can say.

A burst that goes for every goal ends on a compromise. That shows neither how near one goal can
come, nor which others stand in its way. A probe minds only some of the goals.
"""

from collections.abc import Collection, Iterator
from itertools import count
from random import Random

from autotune.metrics.goals import Goal, Objective, goals_of
from autotune.search.problem import LARGEST_SEED
from autotune.search.strategies.burst import GIVES_WAY, Order
from autotune.study.misses import Misses
from autotune.study.trial import Trial

Weights = tuple[float, ...]  # by goal


class Probes:
    def __init__(self, objective: Objective, misses: Misses[Trial], seed: str) -> None:
        """`misses` grows as the run goes on, and each probe is chosen by what it holds then."""
        self._goals = goals_of(objective)
        self._misses = misses
        self._random = Random(seed)
        self._rounds = count()

    def round(self) -> Iterator[Order]:
        number = next(self._rounds)  # which gives the length, as for any burst
        for weights in self._questions():
            if len(set(weights)) > 1:  # or else it is a burst like any other
                yield Order(self._random.randrange(LARGEST_SEED), number, weights)

    def _questions(self) -> Iterator[Weights]:
        misses = self._misses
        for goal in misses.never_met():
            yield self._only([goal])
        if out_of_reach := misses.never_met():
            yield self._giving_way(out_of_reach)
            return
        # A conflict that a probe resolves was only a gap in the trials. Another takes its place.
        asked: list[list[Goal]] = []
        while (conflict := misses.conflict()) not in asked and len(asked) < len(self._goals):
            asked.append(conflict)
            yield self._only(conflict)
        # A goal outside a conflict can't be the only one to loosen.
        for goal in misses.conflict():
            yield self._giving_way([goal])

    def _only(self, goals: Collection[Goal]) -> Weights:
        return tuple(1 if goal in goals else 0 for goal in self._goals)

    def _giving_way(self, goals: Collection[Goal]) -> Weights:
        return tuple(GIVES_WAY if goal in goals else 1 for goal in self._goals)

"""The candidates that the solver has scored for one burst, and which of them is the best."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Floats
from autotune.core.estimate import Estimate
from autotune.metrics.evaluator import Evaluation
from autotune.metrics.goals import Goal, goals_of, stretch
from autotune.search.game_problem import GameProblem
from autotune.search.spaces.shape import Candidate


class Rank(NamedTuple):
    """The lowest is the best."""

    miss: float
    push: float = 0
    blemishes: tuple[float, ...] = ()


class Checked:
    def __init__(
        self, problem: GameProblem[Candidate], weights: Sequence[float], pushes: Floats
    ) -> None:
        """`weights` and `pushes` are by goal."""
        self._problem = problem
        self._goals = goals_of(problem.objective)
        self._weights = weights
        self._pushes = pushes
        self._evaluations: dict[Candidate, Evaluation | None] = {}

    def __len__(self) -> int:
        return len(self._evaluations)

    def check(self, candidate: Candidate) -> Evaluation | None:
        """None if it is illegal. Each is solved only once."""
        if candidate not in self._evaluations:
            self._evaluations[candidate] = self._problem.evaluation(candidate)
        return self._evaluations[candidate]

    def figures(self, candidate: Candidate) -> Floats | None:
        """By goal, with NaN for no value."""
        if not (evaluation := self.check(candidate)):
            return None
        return np.array([_worse_end(goal, evaluation.estimates[goal.name]) for goal in self._goals])

    def rank(self, candidate: Candidate) -> Rank:
        if not (evaluation := self.check(candidate)):
            return Rank(math.inf)
        results = self._problem.verdict(evaluation).goals
        miss = sum(weight * one.miss for weight, one in zip(self._weights, results, strict=True))
        each = zip(self._pushes, results, strict=True)
        push = -sum(push * stretch(one.value or 0) for push, one in each)
        return Rank(miss, push, evaluation.blemishes)

    def is_met(self, candidate: Candidate) -> bool:
        """Every goal that has a weight."""
        return not self.rank(candidate).miss

    def best(self) -> Candidate:
        return min(self._evaluations, key=self.rank)


def _worse_end(goal: Goal, estimate: Estimate) -> float:
    """A sampled figure has to fit with all of its interval."""
    if estimate.sampled_interval:
        return max(map(float, estimate.sampled_interval), key=lambda end: abs(goal.gap(end)))
    return math.nan if estimate.value is None else float(estimate.value)

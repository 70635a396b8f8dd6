"""Searching where each candidate is dear: fit the figures so far, and try where they point.

This is Bayesian optimization. `forecast.py` picks each candidate, from the guesses of `surface.py`.
"""

from collections.abc import Generator
from contextlib import suppress
from random import Random

import numpy as np

from autotune.core.clock import Clock, OutOfTime
from autotune.core.errors import InputError
from autotune.games.game import Game
from autotune.metrics.goals import Goal, goals_of
from autotune.metrics.registry import DEFINITIONS
from autotune.search.collection import Collection
from autotune.search.game_problem import GameProblem
from autotune.search.spaces.conditions import Indices
from autotune.search.spaces.game_space import GameSpace
from autotune.search.spaces.shape import Candidate
from autotune.search.stops import Stop
from autotune.search.strategies.forecast import Forecast
from autotune.search.strategies.grid import ValueGrid
from autotune.search.strategies.in_full import InFull
from autotune.search.strategies.strategy import Proposal
from autotune.study.trial import changes_of

_LISTED = 5_000  # candidates; a space of no more is tried to the last, if need be


def _is_a_chance(goal: Goal, game: Game) -> bool:
    definition = DEFINITIONS.get(goal.metric.partition(".")[0])
    return bool(definition and definition.is_chance and goal.metric not in game.figures)


class Fitting(InFull[Candidate]):
    def __init__(
        self,
        problem: GameProblem[Candidate],
        space: GameSpace,
        collection: Collection,
        clock: Clock,
    ) -> None:
        super().__init__(problem, collection, clock)
        self.space = space
        self._tried: set[Indices] = set()
        self._in_the_study = [trial.changes for trial in collection.earlier]

    def reason_to_stop(self) -> Stop | None:
        return self.collection.reason_to_stop()

    def proposals(self, first_burst: int) -> Generator[Proposal[Candidate], None, None]:
        scope = self.space.scope
        random = np.random.default_rng([self.problem.settings.seed, first_burst])
        goals = goals_of(self.problem.objective)
        is_chance = np.array([_is_a_chance(goal, self.problem.game) for goal in goals], bool)
        forecast = Forecast(ValueGrid(scope), goals, is_chance, random)
        left = self._every_candidate()
        indices = scope.conditions.toward(scope.home.indices, Random(0))
        while not (self._tried and self.clock.stopped()):
            number = first_burst + len(self._tried)
            self._tried.add(indices)
            candidate = Candidate(indices, ())
            if not self._is_in_the_study(candidate):
                in_time = self.score([candidate])
                scored = self.scored.get(candidate)
                forecast.learn(indices, scored.verdict.goals if scored else None)
                if in_time and scored:
                    yield Proposal(candidate, scored.evaluation, 1, number)
            if left is not None:
                left.discard(indices)
                if not left:
                    self._note_that_all_were_tried()
                    return
            indices = self._next(forecast, left, random)

    def _every_candidate(self) -> set[Indices] | None:
        """None if there are too many."""
        with suppress(OutOfTime):
            if (every := self.space.listed(_LISTED)) is not None:
                return {candidate.indices for candidate in every}
        return None

    def _is_in_the_study(self, candidate: Candidate) -> bool:
        with suppress(InputError):  # scoring it will show that it is illegal
            changes = changes_of(self.space.document(candidate), self.problem.game.document)
            return changes in self._in_the_study
        return False

    def _next(
        self, forecast: Forecast, left: set[Indices] | None, random: np.random.Generator
    ) -> Indices:
        for indices in forecast.likeliest(lambda indices: indices not in self._tried):
            if not self.space.scope.conditions.broken(indices):
                return indices
        drawn = self.space.draw(Random(int(random.integers(2**62)))).indices
        return min(left) if left and drawn not in left else drawn

    def _note_that_all_were_tried(self) -> None:
        is_whole = not self._in_the_study and not self.clock.overdue()
        if not self.note_undecided() and is_whole:
            self.proofs |= {"searched_in_full": len(self.scored)} | self.covered()

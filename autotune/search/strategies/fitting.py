"""Searching where each candidate is dear: fit the figures so far, and try where they point.

This is Bayesian optimization. `forecast.py` picks each candidate, from the guesses of `surface.py`.
Where there are many values to choose from, `few_changes.py` keeps it near the designer's game.
"""

from collections.abc import Generator, Iterator
from contextlib import suppress
from random import Random

import numpy as np

from autotune.core.arrays import Flags
from autotune.core.clock import Clock, OutOfTime
from autotune.core.errors import InputError
from autotune.games.game import Game
from autotune.metrics.goals import Goal, goals_of, pushed
from autotune.metrics.registry import DEFINITIONS
from autotune.search.collection import Collection
from autotune.search.game_problem import GameProblem
from autotune.search.spaces.conditions import Indices
from autotune.search.spaces.game_space import GameSpace
from autotune.search.spaces.shape import Candidate
from autotune.search.stops import Stop
from autotune.search.strategies.few_changes import FewChanges
from autotune.search.strategies.forecast import Forecast
from autotune.search.strategies.grid import ValueGrid
from autotune.search.strategies.in_full import InFull
from autotune.search.strategies.strategy import Proposal
from autotune.study.trial import changes_of

LISTED = 5_000  # candidates; a space of no more is tried to the last, if need be
_STEPS_IN_A_ROW = 24  # single steps, after which the fit has every other pick
_DRAWS = 8  # at random, of which the likeliest to be legal is taken


def _is_a_chance(goal: Goal, game: Game) -> bool:
    definition = DEFINITIONS.get(goal.metric.partition(".")[0])
    return bool(definition and definition.is_chance and goal.metric not in game.figures)


def chances_among(problem: GameProblem[Candidate]) -> Flags:
    """By goal."""
    goals = goals_of(problem.objective)
    return np.array([_is_a_chance(goal, problem.game) for goal in goals], bool)


def likeliest_untried(
    space: GameSpace, forecast: Forecast, tried: set[Indices], random: np.random.Generator
) -> Indices:
    """Or else one at random, which may have been tried."""
    for indices in forecast.likeliest(lambda indices: indices not in tried):
        if not space.scope.conditions.broken(indices):
            return indices
    source = Random(int(random.integers(2**62)))
    return forecast.safest(space.draw(source).indices for _ in range(_DRAWS))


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
        forecast = Forecast(ValueGrid(scope), goals, chances_among(self.problem), random)
        left = self._every_candidate()
        home = scope.conditions.toward(scope.home.indices, Random(0))
        few_changes = FewChanges(scope, home, is_wanted=not pushed(self.problem.objective))
        for indices in self._picks(home, few_changes, forecast, left, random):
            number = first_burst + len(self._tried)
            scored = self._try(indices, forecast)
            if scored and self._surely_meets(scored[0]):
                scored += self._with_values_put_back(indices, few_changes, forecast)
                scored.sort(key=self._rank)
            # The first may well end the run, and so it counts them all.
            for place, candidate in enumerate(scored):
                evaluation = self.scored[candidate].evaluation
                yield Proposal(candidate, evaluation, 0 if place else len(scored), number + place)
            if left is not None:
                left -= self._tried
                if not left:
                    self._note_that_all_were_tried()
                    return
            if self.clock.stopped():
                return

    def _picks(
        self,
        home: Indices,
        few_changes: FewChanges,
        forecast: Forecast,
        left: set[Indices] | None,
        random: np.random.Generator,
    ) -> Iterator[Indices]:
        """Each is asked for once the one before has been tried."""
        yield home
        at_home = self.scored.get(Candidate(home, ()))
        goals = goals_of(self.problem.objective)
        results = at_home.verdict.goals if at_home else ()
        missed = [goal for goal, one in zip(goals, results, strict=False) if not one.holds]
        for count, indices in enumerate(few_changes.single_steps(missed)):
            if count >= _STEPS_IN_A_ROW:
                yield self._next(forecast, left, random)
            if indices not in self._tried:
                yield indices
        while True:
            yield self._next(forecast, left, random)

    def _try(self, indices: Indices, forecast: Forecast) -> list[Candidate]:
        """The candidate, if it is one to hand over."""
        self._tried.add(indices)
        candidate = Candidate(indices, ())
        if self._is_in_the_study(candidate):
            return []
        in_time = self.score([candidate])
        scored = self.scored.get(candidate)
        forecast.learn(indices, scored.verdict.goals if scored else None)
        return [candidate] if in_time and scored else []

    def _surely_meets(self, candidate: Candidate) -> bool:
        """By figures that are solved. Sampled ones have to be confirmed, each in its turn."""
        evaluation, verdict = self.scored[candidate]
        is_sampled = any(one.sampled_interval for one in evaluation.estimates.values())
        return verdict.met and not is_sampled

    def _with_values_put_back(
        self, indices: Indices, few_changes: FewChanges, forecast: Forecast
    ) -> list[Candidate]:
        """Those that it tries, as it undoes each change that the goals can do without."""
        tried: list[Candidate] = []
        for value in few_changes.changed_in(indices):
            nearer = few_changes.put_back(indices, value)
            if nearer is None or self.clock.stopped():
                continue
            if nearer not in self._tried:
                tried += self._try(nearer, forecast)
            if (candidate := Candidate(nearer, ())) in self.scored and self._surely_meets(
                candidate
            ):
                indices = nearer
        return tried

    def _rank(self, candidate: Candidate) -> tuple[float, tuple[float, ...]]:
        evaluation, verdict = self.scored[candidate]
        return verdict.score, evaluation.blemishes

    def _every_candidate(self) -> set[Indices] | None:
        """None if there are too many."""
        with suppress(OutOfTime):
            if (every := self.space.listed(LISTED)) is not None:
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
        picked = likeliest_untried(self.space, forecast, self._tried, random)
        return min(left) if left and picked not in left else picked

    def _note_that_all_were_tried(self) -> None:
        is_whole = not self._in_the_study and not self.clock.overdue()
        self.note_undecided()
        if is_whole and self.is_conclusive():
            self.proofs |= {"searched_in_full": len(self.scored)} | self.covered()

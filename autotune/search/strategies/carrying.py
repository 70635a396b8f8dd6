"""Searching against strong play, where learning a candidate afresh takes about a minute.

One player is carried from each candidate to the next, with a little practice at each. Its rough
figures steer a `Forecast`, and are never trials. A candidate becomes a trial only when a new player
has learned it afresh. That player is then the one to be carried.
"""

from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from random import Random

import numpy as np

from autotune.core.activity import part_of_the_work
from autotune.core.clock import Clock, OutOfTime
from autotune.core.errors import InputError
from autotune.metrics.evaluator import Estimates, Evaluation
from autotune.metrics.goals import pushed
from autotune.search.cluster import Cores
from autotune.search.collection import Collection
from autotune.search.game_problem import GameProblem
from autotune.search.spaces.game_space import GameSpace
from autotune.search.spaces.shape import Candidate
from autotune.search.strategies.few_changes import FewChanges
from autotune.search.strategies.fitting import LISTED, chances_among, likeliest_untried
from autotune.search.strategies.forecast import Forecast
from autotune.search.strategies.grid import ValueGrid
from autotune.search.strategies.strategy import Proposal, Strategy
from autotune.search.strong.players import Players, Practice
from autotune.search.strong.school import Course, School
from autotune.search.strong.sightings import Sightings
from autotune.search.strong.versions import rough_figures
from autotune.study.trial import changes_of

_PRACTICE = 0.04  # of the file's effort, for each look at a candidate
_LOOKS = 2  # before a confirmation, which costs some twenty. The first may have been lucky
# After so many looks the best so far is confirmed, even if it seems to miss. Looks and
# confirmations then take about equal time.
_PATIENCE = 16
_FIRST_DRAWS = 4  # layouts at random, before steps are taken from the best
_MOST_PASSED_OVER = 100  # picks in a row that were illegal, or tried before


class Carrying(Strategy[Candidate]):
    def __init__(
        self,
        problem: GameProblem[Candidate],
        space: GameSpace,
        collection: Collection,
        clock: Clock,
        cores: Cores,
    ) -> None:
        super().__init__(collection)
        self.problem = problem
        self.space = space
        self.clock = clock
        self._school = School(cores, clock)
        self._is_chance = chances_among(problem)
        self._sightings = Sightings(problem.objective, self._is_chance)
        self._carried: Players = {}
        self._tried: list[Candidate] = []
        self._looks = 0
        self._looks_counted = 0  # by the trials so far

    def evaluate(self, candidate: Candidate) -> Evaluation:
        return self.problem.evaluate(candidate)

    def proposals(self, first_burst: int) -> Generator[Proposal[Candidate], None, None]:
        picks = self._legal(self._picks(first_burst))
        abreast = self._school.abreast
        with suppress(OutOfTime):
            while not self.clock.stopped():
                chosen = self._due()[:abreast]
                if not chosen and (new := list(islice(picks, abreast))):
                    self._look_at(new)
                    continue
                if not (chosen := chosen or self._last_resorts()[:abreast]):
                    return
                if unsure := [one for one in chosen if self._sightings.looks_at(one) < _LOOKS]:
                    self._look_at(unsure)
                else:
                    yield from self._confirm(chosen, first_burst)
        self.proofs["stopped_learning"] = True

    # Which to confirm

    def _due(self) -> list[Candidate]:
        waiting = self._sightings.unconfirmed()
        if self._looks - self._looks_counted < _PATIENCE:
            return list(filter(self._sightings.is_well_within, waiting))
        return [one for one in waiting if self._sightings.may_gain(one, self.collection.front)]

    def _last_resorts(self) -> list[Candidate]:
        """Once there is none to pick. Any may have been slighted, but finer steps are likelier."""
        waiting = self._sightings.unconfirmed()
        if not self.space.coverage.has_gaps:
            return waiting
        return [one for one in waiting if self._sightings.may_gain(one, self.collection.front)]

    # Scoring

    def _look_at(self, candidates: Sequence[Candidate]) -> None:
        courses = []
        for number, candidate in enumerate(candidates, self._looks + 1):
            seed = self.problem.settings.seed + number
            work = partial(rough_figures, self.problem.version(candidate), seed)
            courses.append(Course(work, Practice(self._carried, _PRACTICE, number)))
        with part_of_the_work(f"trying version {self._number_of(candidates[0])}"):
            outcomes = list(self._school.outcomes(courses))
        self._looks += len(candidates)
        for candidate, (found, _) in zip(candidates, outcomes, strict=True):
            if isinstance(found, InputError):
                self._refuse(candidate, found)
            else:
                self._sightings.add_rough(candidate, found.estimates)
        self._carried = {**self._carried, **outcomes[0].players}

    def _confirm(
        self, candidates: Sequence[Candidate], first_burst: int
    ) -> Iterator[Proposal[Candidate]]:
        outcomes = self._school.outcomes([Course(self.problem.confirming(c)) for c in candidates])
        confirmed: dict[Candidate, Estimates] = {}
        for candidate in candidates:
            with part_of_the_work(f"checking version {self._number_of(candidate)}"):
                found, players = next(outcomes)
            if isinstance(found, InputError):
                self._refuse(candidate, found)
                continue
            if not confirmed:
                self._carried = {**self._carried, **players}
            confirmed[candidate] = found.estimates
            scored = self._looks - self._looks_counted
            self._looks_counted = self._looks
            evaluation = self.problem.with_blemishes(candidate, found)
            yield Proposal(candidate, evaluation, scored, first_burst + self._looks)
        self._sightings.add_confirmed(confirmed)

    def _number_of(self, candidate: Candidate) -> int:
        return 1 + self._tried.index(candidate)

    def _refuse(self, candidate: Candidate, error: InputError) -> None:
        self.problem.refusals.add(candidate, error)
        self._sightings.add_illegal(candidate)

    # Which to look at

    def _legal(self, picks: Iterator[Candidate]) -> Iterator[Candidate]:
        """Those that are new, too."""
        problem = self.problem
        in_the_study = [trial.changes for trial in self.collection.earlier]
        passed_over = 0
        for candidate in picks:
            passed_over += 1
            if passed_over > _MOST_PASSED_OVER or self.clock.stopped():
                return
            if candidate in self._tried:
                continue
            self._tried.append(candidate)
            try:
                problem.version(candidate)
            except InputError as error:
                self._refuse(candidate, error)
                continue
            document = self.space.document(candidate)
            if changes_of(document, problem.game.document) not in in_the_study:
                passed_over = 0
                yield candidate

    def _picks(self, first_burst: int) -> Iterator[Candidate]:
        seed = self.problem.settings.seed
        if self.space.scope.kinds:
            picks = self._layouts(Random(f"{seed} {first_burst}"))
        else:
            picks = self._values(np.random.default_rng([seed, first_burst]))
        every = self.space.listed(LISTED)
        for candidate in picks:
            if every is None or candidate not in self._tried:
                yield candidate
            elif left := [other for other in every if other not in self._tried]:
                yield left[0]
            else:
                return

    def _values(self, random: np.random.Generator) -> Iterator[Candidate]:
        scope = self.space.scope
        aims = self._sightings.aims
        home = scope.conditions.toward(scope.home.indices, Random(0))
        yield Candidate(home, ())
        # One step mostly changes a figure by less than a carried player errs, unless a goal is
        # about that very value.
        few_changes = FewChanges(scope, home, is_wanted=not pushed(self.problem.objective))
        at_home = dict(self._sightings.results()).get(Candidate(home, ())) or ()
        missed = [aim for aim, one in zip(aims, at_home, strict=False) if not one.holds]
        yield from (Candidate(indices, ()) for indices in few_changes.named_steps(missed))
        grid = ValueGrid(scope)
        while True:
            forecast = Forecast(grid, aims, self._is_chance, random)  # anew, as figures move
            for candidate, results in self._sightings.results():
                forecast.learn(candidate.indices, results)
            forecast.ignore_plateaus()
            tried = {candidate.indices for candidate in self._tried}
            yield Candidate(likeliest_untried(self.space, forecast, tried, random), ())

    def _layouts(self, random: Random) -> Iterator[Candidate]:
        """A Forecast knows nothing of pieces, so this steps on from the best so far."""
        while True:
            ranked = self._sightings.ranked()
            if len(ranked) >= _FIRST_DRAWS or (ranked and self.space.scope.start):
                yield self.space.neighbour(ranked[0], random)
                continue
            try:
                yield self.space.draw(random, from_own=not self._tried)
            except InputError:  # these values leave no room for the pieces
                yield self.space.scope.home

"""Searching where each candidate is dear: fit the figures so far, and try where they point.

Each goal's figure is fitted by a plane through the nearest candidate, with more weight on those
close to it. The next candidate is the one whose fitted figures miss least, within a radius that
grows after a success and shrinks after a failure: a trust region (Conn, Scheinberg and
Vicente, 2009).
"""

import math
from collections.abc import Generator
from contextlib import suppress
from random import Random
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Floats
from autotune.core.clock import Clock, OutOfTime
from autotune.core.errors import InputError
from autotune.games.game import Game
from autotune.metrics.goals import STRETCH, Goal, goals_of
from autotune.metrics.registry import DEFINITIONS
from autotune.search.collection import Collection
from autotune.search.game_problem import GameProblem
from autotune.search.spaces.game_space import GameSpace
from autotune.search.spaces.ranges import Choices
from autotune.search.spaces.shape import Candidate
from autotune.search.stops import Stop
from autotune.search.strategies.in_full import InFull
from autotune.search.strategies.strategy import Proposal
from autotune.study.trial import changes_of

_LISTED = 5_000  # candidates; a space of no more is tried to the last, if need be
_LOOKED_AT = 600  # by their fitted figures, for each that is scored
# The radius is a share of each range.
_FIRST_RADIUS = 0.25
_GROWS = 1.6
_SHRINKS = 0.75
_PATIENCE = 6  # failures in a row, and two more for each value, before it begins elsewhere
_RIDGE = 1e-6  # against slopes that the candidates so far say nothing of
_OFF_CENTRE, _DISTANCE = 0.05, 1e-4  # against the miss: to aim inside the bounds, and stay near
_PUSH = 0.01  # of a pushed figure's logarithm
_ABOVE_CERTAIN = 1.01  # so that a certainty has odds too: 100 to 1
_LARGEST_LOG = 300  # far from overflow


class Scales(NamedTuple):
    """By goal, the scale on which its figure is nearest to a plane.

    Most figures go by ratios, and so by their logarithms. A chance levels off at 1, but its odds
    go by ratios too.
    """

    by_ratio: Flags
    is_chance: Flags

    def straightened(self, figures: Floats) -> Floats:
        with np.errstate(all="ignore"):
            ratios = np.where(self.is_chance, figures / (_ABOVE_CERTAIN - figures), figures)
            return np.where(self.by_ratio, np.log(ratios), figures)

    def figures(self, straightened: Floats) -> Floats:
        ratios = np.exp(straightened.clip(-_LARGEST_LOG, _LARGEST_LOG))
        figures = np.where(self.is_chance, _ABOVE_CERTAIN * ratios / (1 + ratios), ratios)
        return np.where(self.by_ratio, figures, straightened)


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
        self.goals = goals_of(problem.objective)
        self.sizes = np.array([len(parameter.options) for parameter in space.scope.parameters], int)
        self.unordered = np.array(
            [isinstance(p.options, Choices) for p in space.scope.parameters], bool
        )
        self._is_chance = np.array([_is_a_chance(goal, problem.game) for goal in self.goals], bool)
        self._tried: set[tuple[int, ...]] = set()
        self._known = [trial.changes for trial in collection.earlier]

    def reason_to_stop(self) -> Stop | None:
        return self.collection.reason_to_stop()

    def proposals(self, first_burst: int) -> Generator[Proposal[Candidate], None, None]:
        random = np.random.default_rng([self.problem.settings.seed, first_burst])
        every = None
        with suppress(OutOfTime):
            every = self.space.listed(_LISTED)
        left = None if every is None else {candidate.indices for candidate in every}
        indices = self.space.scope.home.indices
        centre = None
        radius = _FIRST_RADIUS
        failures = 0
        indices = self.space.scope.conditions.toward(indices, Random(0))
        while not (self._tried and self.clock.stopped()):
            self._tried.add(indices)
            candidate = Candidate(indices, ())
            number = first_burst + len(self._tried) - 1
            if self._is_new(candidate) and self.score([candidate]) and candidate in self.scored:
                yield Proposal(candidate, self.scored[candidate].evaluation, 1, number)
            if self._loss_of(candidate) < self._loss_of(centre):
                centre, radius, failures = candidate, min(radius * (_GROWS if centre else 1), 1), 0
            elif len(self.scored) > len(self.sizes) + 1:
                radius = radius * _SHRINKS
                failures = failures + 1
            if failures > _PATIENCE + 2 * len(self.sizes):
                centre = None
                radius = _FIRST_RADIUS
                failures = 0
            if left is not None and not (left := left - {indices}):
                is_whole = not self._known and not self.clock.overdue()
                if not self.note_undecided() and is_whole:
                    self.proofs |= {"searched_in_full": len(self.scored)} | self.covered()
                return
            indices = self._next(centre, radius, random) or (
                min(left) if left else self._anywhere(random)
            )

    def _is_new(self, candidate: Candidate) -> bool:
        with suppress(InputError):
            return (
                changes_of(self.space.document(candidate), self.problem.game.document)
                not in self._known
            )
        return False

    def _values(self, candidate: Candidate) -> Floats:
        return np.array([goal.value for goal in self.scored[candidate].verdict.goals], float)

    def _loss(self, values: Floats) -> Floats:
        """By row of the goals' figures."""
        loss = np.zeros(len(values))
        for goal, column in zip(self.goals, values.T, strict=True):
            loss += np.abs(column - np.clip(column, goal.low, goal.high)) / goal.scale
            if math.isfinite(goal.high - goal.low):
                loss += _OFF_CENTRE * np.abs(column - (goal.low + goal.high) / 2) / goal.scale
            loss -= _PUSH * goal.push * np.arcsinh(column * STRETCH)
        loss[np.isnan(loss)] = np.inf
        return loss

    def _loss_of(self, candidate: Candidate | None) -> float:
        return (
            float(self._loss(self._values(candidate)[None])[0])
            if candidate in self.scored
            else np.inf
        )

    def _apart(self, points: Floats, centre: Candidate) -> Floats:
        """As shares of each range. Any two choices are one apart."""
        gaps = points - np.array(centre.indices)
        return np.asarray(np.where(self.unordered, gaps != 0, gaps / np.maximum(self.sizes - 1, 1)))

    def _anywhere(self, random: np.random.Generator) -> tuple[int, ...]:
        return self.space.draw(Random(int(random.integers(2**62)))).indices

    def _next(
        self, centre: Candidate | None, radius: float, random: np.random.Generator
    ) -> tuple[int, ...] | None:
        if centre is None:
            return fresh if (fresh := self._anywhere(random)) not in self._tried else None
        known = [candidate for candidate in self.scored if self._loss_of(candidate) < np.inf]
        reach = np.maximum(radius * (self.sizes - 1), 1)
        here = np.array(centre.indices)
        seen = self._apart(np.array([candidate.indices for candidate in known]), centre)
        for value in np.flatnonzero(~seen.any(axis=0) & (self.sizes > 1)).tolist():
            way = 1 if 2 * here[value] < self.sizes[value] else -1
            probe = here + way * round(reach[value]) * (np.arange(len(here)) == value)
            if (
                found := self.space.scope.in_order(probe.clip(0, self.sizes - 1).tolist())
            ) not in self._tried:
                return found
        values = np.array([self._values(candidate) for candidate in known])
        scales = Scales(np.asarray((values > 0).all(axis=0)), self._is_chance)
        own = scales.straightened(self._values(centre))
        rises = scales.straightened(values) - own
        weights = (1 / (np.linalg.norm(seen, axis=1) + radius / 4) ** 2)[:, None]
        ridge = math.sqrt(_RIDGE) * np.eye(len(here))
        wanted = np.vstack([weights * rises, np.zeros((len(here), len(own)))])
        slopes = np.linalg.lstsq(np.vstack([weights * seen, ridge]), wanted)[0]
        shape = (_LOOKED_AT, len(here))
        moved = random.random(shape) < random.uniform(1 / max(len(here), 1), 1.5, (_LOOKED_AT, 1))
        strides = (
            random.uniform(-1, 1, shape)
            * random.random((_LOOKED_AT, 1)) ** 0.5
            * (2 * reach + 1)
            * moved
        )
        points = np.where(
            self.unordered & moved,
            random.integers(self.sizes, size=shape),
            np.rint(here + strides).clip(0, self.sizes - 1),
        )
        fresh_ones = sorted(
            {self.space.scope.in_order(point) for point in points.astype(int).tolist()}
            - self._tried
        )
        if not fresh_ones:
            return None
        apart = self._apart(np.array(fresh_ones), centre)
        fitted = scales.figures(own + apart @ slopes)
        order = np.argsort(
            self._loss(fitted) + _DISTANCE * np.abs(apart).sum(axis=1), kind="stable"
        )
        ranked = (fresh_ones[index] for index in order.tolist())
        return next((one for one in ranked if not self.space.scope.conditions.broken(one)), None)

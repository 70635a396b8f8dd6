"""What is known so far of each candidate with strong play, and which is worth confirming.

A carried player flatters or slights a candidate. Each confirmation shows by how much, and the rough
figures since the confirmation before are moved by that. So are those to come, unless it was the
first: until then the carried player was only half taught, and it is now replaced.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from autotune.core.arrays import Flags, Floats
from autotune.metrics.evaluator import Estimates
from autotune.metrics.goals import Goal, GoalResult, Objective, goals_of, pushed, stretch
from autotune.search.spaces.shape import Candidate
from autotune.study import selection

# A search aims this far inside each bound, since the player that confirms will differ a little.
_MARGIN = 0.02  # of the bound
_MOST_MARGIN = 0.25  # of the room between two bounds


def _aim_of(goal: Goal) -> Goal:
    most = _MOST_MARGIN * (goal.high - goal.low)
    low, high = (
        min(_MARGIN * abs(bound), most) if np.isfinite(bound) else 0
        for bound in (goal.low, goal.high)
    )
    return replace(goal, low=goal.low + low, high=goal.high - high)


@dataclass
class _Sighting:
    figures: Floats  # by goal, with NaN for no value
    errors: Floats  # how far above those their intervals end
    is_rough: bool
    looks: int = 0  # by carried players, since the last confirmation


class Sightings:
    def __init__(self, objective: Objective, is_chance: Flags) -> None:
        self._objective = objective
        self._goals = goals_of(objective)
        self._is_chance = is_chance
        self.aims = list(map(_aim_of, self._goals))
        self._all: dict[Candidate, _Sighting | None] = {}  # None for an illegal one
        self._correction = np.zeros(len(self._goals))  # of the rough figures to come
        self._has_confirmed = False

    def add_illegal(self, candidate: Candidate) -> None:
        self._all[candidate] = None

    def add_rough(self, candidate: Candidate, estimates: Estimates) -> None:
        sighting = self._sighting(estimates, is_rough=True)
        sighting.looks = self.looks_at(candidate) + 1
        self._move(sighting, self._correction)
        self._all[candidate] = sighting

    def add_confirmed(self, found: Mapping[Candidate, Estimates]) -> None:
        """Each has had a rough look since the last time."""
        shifts = []
        for candidate, estimates in found.items():
            own = self._sighting(estimates, is_rough=False)
            shifts.append(np.nan_to_num(own.figures - self._of(candidate).figures))
            self._all[candidate] = own
        if not shifts:
            return
        shift = np.mean(shifts, axis=0)
        for one in self._all.values():
            if one and one.looks:
                self._move(one, shift)
                one.looks = 0
        if self._has_confirmed:
            self._correction += shift
        self._has_confirmed = True

    def _move(self, sighting: _Sighting, shift: Floats) -> None:
        moved = sighting.figures + shift
        sighting.figures = np.where(self._is_chance, moved.clip(0, 1), moved)

    def _sighting(self, estimates: Estimates, is_rough: bool) -> _Sighting:
        each = [estimates[goal.name] for goal in self._goals]
        figures = np.array([one.value for one in each], float)
        tops = [one.sampled_interval.high if one.sampled_interval else one.value for one in each]
        return _Sighting(figures, np.array(tops, float) - figures, is_rough)

    def _of(self, candidate: Candidate) -> _Sighting:
        sighting = self._all[candidate]
        assert sighting
        return sighting

    def looks_at(self, candidate: Candidate) -> int:
        sighting = self._all.get(candidate)
        return sighting.looks if sighting else 0

    def results(self) -> Iterator[tuple[Candidate, list[GoalResult] | None]]:
        """As a Forecast takes them."""
        for candidate, one in self._all.items():
            if not one:
                yield candidate, None
                continue
            each = zip(self.aims, one.figures.tolist(), one.errors.tolist(), strict=True)
            yield candidate, [aim.result(at, (at - error, at + error)) for aim, at, error in each]

    def _miss(self, candidate: Candidate, goals: Sequence[Goal]) -> float:
        each = zip(goals, self._of(candidate).figures.tolist(), strict=True)
        return sum(goal.result(None if np.isnan(at) else at, None).miss for goal, at in each)

    def _losses(self, candidate: Candidate) -> tuple[float, ...]:
        names = (goal.name for goal in self._goals)
        figures = dict(zip(names, self._of(candidate).figures.tolist(), strict=True))
        return selection.losses(figures, self._objective)

    def ranked(self) -> list[Candidate]:
        """The legal ones, the most promising first."""

        def rank(candidate: Candidate) -> tuple[float, float]:
            return self._miss(candidate, self.aims), sum(map(stretch, self._losses(candidate)))

        return sorted((candidate for candidate, one in self._all.items() if one), key=rank)

    def unconfirmed(self) -> list[Candidate]:
        return [candidate for candidate in self.ranked() if self._of(candidate).is_rough]

    def is_well_within(self, candidate: Candidate) -> bool:
        """The goals, with nothing to push further."""
        return not pushed(self._objective) and not self._miss(candidate, self.aims)

    def may_gain(self, candidate: Candidate, front: list[tuple[float, ...]]) -> bool:
        """On the candidates that are confirmed. `front` has the losses of those that are met."""
        if miss := self._miss(candidate, self._goals):
            confirmed = (other for other, one in self._all.items() if one and not one.is_rough)
            return not front and all(miss < self._miss(other, self._goals) for other in confirmed)
        losses = self._losses(candidate)
        return not losses or not selection.is_beaten(losses, front)

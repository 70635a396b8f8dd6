"""Which goals the trials or candidates seen so far have missed, and which came the nearest."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from autotune.metrics.goals import Goal, Verdict

T = TypeVar("T")
Key = TypeVar("Key")


class _Seen(NamedTuple, Generic[T]):
    miss: float
    score: float
    item: T


class Misses(Generic[T]):
    def __init__(self, goals: Sequence[Goal]) -> None:
        self._goals = goals
        self._best: dict[frozenset[Goal], _Seen[T]] = {}  # by the goals that it misses
        self._nearest: dict[Goal, _Seen[T]] = {}  # whatever else it misses

    def add(self, item: T, verdict: Verdict) -> None:
        results = dict(zip(self._goals, verdict.goals, strict=True))
        missed = frozenset(goal for goal, result in results.items() if not result.holds)
        _keep_better(self._best, missed, _Seen(verdict.score, verdict.score, item))
        for goal, result in results.items():
            if result.value is not None:
                _keep_better(self._nearest, goal, _Seen(result.miss, verdict.score, item))

    def nearest(self, goal: Goal) -> T | None:
        """None if the goal's figure never had a value."""
        return self._nearest[goal].item if goal in self._nearest else None

    def never_met(self) -> list[Goal]:
        return [goal for goal in self._goals if self._best and self._defeat_all([goal])]

    def conflict(self) -> list[Goal]:
        """Goals that none meets together, though one does as soon as any of them is left out."""
        if not self._best or not self._defeat_all(self._goals):
            return []
        # Those that the best ones miss are the last to be left out, being the likeliest cause.
        order = [goal for missed in self._ranked() for goal in self._goals if goal in missed]
        goals = list(dict.fromkeys(order))
        for goal in reversed(goals.copy()):
            if self._defeat_all(rest := [other for other in goals if other != goal]):
                goals = rest
        return [goal for goal in self._goals if goal in goals]

    def near_misses(self) -> list[T]:
        """For each goal, the one that misses it least among those that miss nothing else."""
        alone = [self._best.get(frozenset([goal])) for goal in self._goals]
        return [seen.item for seen in alone if seen]

    def fewest(self) -> list[T]:
        """The best for each set of missed goals that holds no other set. The smallest first."""
        sets = [missed for missed in self._ranked() if missed]
        return [self._best[one].item for one in sets if not any(other < one for other in sets)]

    def telling(self) -> list[T]:
        """A few from which all of the above would come out the same."""
        return [*self.fewest(), *(seen.item for seen in self._nearest.values())]

    def _ranked(self) -> list[frozenset[Goal]]:
        return sorted(self._best, key=lambda missed: (len(missed), self._best[missed].score))

    def _defeat_all(self, goals: Sequence[Goal]) -> bool:
        return not any(missed.isdisjoint(goals) for missed in self._best)


def _keep_better(kept: dict[Key, _Seen[T]], key: Key, seen: _Seen[T]) -> None:
    if key not in kept or (seen.miss, seen.score) < (kept[key].miss, kept[key].score):
        kept[key] = seen

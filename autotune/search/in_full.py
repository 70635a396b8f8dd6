"""Searches that can prove something: every board of a small space, and the smallest repairs."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from autotune.objective.goals import Verdict, goals_of
from autotune.search.problem import Problem
from autotune.search.repair import Edits, RepairSpace
from autotune.search.space import Proposal
from autotune.study import selection

_RECORDED = 50  # boards that become trials, beyond those that are asked for
_ALL_EDITS = 5_000  # edits of one size are all tried up to this many
_PROMISING = 1_000  # and otherwise this many
_BEAM = 200


class Tally:
    """Scores each candidate once, and then hands over the ones that are worth a trial."""

    def __init__(self, problem: Problem, stopped: Callable[[], bool]) -> None:
        self.problem, self.stopped = problem, stopped
        self.verdicts: dict[Any, Verdict] = {}

    def score(self, candidates: Iterable[Hashable], enough: float = math.inf) -> bool:
        """False if time ran out, or `enough` of them met the goal, before the last."""
        for candidate in candidates:
            if self.verdicts and (self.stopped() or enough <= 0):
                return False
            if verdict := self.problem.verdict(candidate):
                self.verdicts[candidate] = verdict
                enough -= verdict.met
        return True

    def ranked(self) -> list[Any]:
        objective, goals = self.problem.objective, goals_of(self.problem.objective)

        def rank(candidate: Hashable) -> tuple[Any, ...]:
            verdict = self.verdicts[candidate]
            off_centre = sum(
                abs((result.value or 0) - (goal.low + goal.high) / 2) / goal.scale
                for goal, result in zip(goals, verdict.goals, strict=True)
                if math.isfinite(goal.high - goal.low)
            )
            return verdict.score, selection.losses(verdict.metrics, objective), off_centre

        return sorted(self.verdicts, key=rank)

    def different(self) -> list[Any]:
        """The best boards that meet the goal and lie far apart."""
        spots: dict[Hashable, list[str]] = {}
        for candidate in self.ranked():
            own = self.problem.space.spots(candidate)
            if self.verdicts[candidate].met and all(
                selection.far_apart(own, s) for s in spots.values()
            ):
                spots[candidate] = own
        return list(spots)

    def proposals(self, is_new: Callable[[Any], bool]) -> Iterator[Proposal]:
        objective, ranked = self.problem.objective, self.ranked()
        met = [candidate for candidate in ranked if self.verdicts[candidate].met]
        chosen: list[Any] = ranked[:1]
        chosen += selection.front(
            met, lambda c: selection.losses(self.verdicts[c].metrics, objective)
        )
        most = len(chosen) + self.problem.boards + _RECORDED
        if met:
            chosen += self.different() + met
        else:
            chosen += [
                *selection.near_misses(ranked, self.verdicts.__getitem__).values(),
                *ranked[:_RECORDED],
            ]
        fresh = [candidate for candidate in dict.fromkeys(chosen) if is_new(candidate)]
        for index, candidate in enumerate(fresh[:most]):
            yield Proposal(candidate, 0 if index else len(self.verdicts))


def smallest_repairs(tally: Tally, space: RepairSpace) -> int:
    """Try edits of growing size until one meets the goal. Gives the largest size tried in full."""
    count, in_full = len(space.edits), -1
    for size in range(space.max_changes + 1):
        if math.comb(count, size) <= _ALL_EDITS or size == 1:
            every = filter(space.compatible, combinations(range(count), size))
            in_full += tally.score(every) and in_full == size - 1
        else:
            tally.score(_promising(tally, space, size), enough=tally.problem.boards)
        if tally.stopped() or any(verdict.met for verdict in tally.verdicts.values()):
            break
    return in_full


def _promising(tally: Tally, space: RepairSpace, size: int) -> Sequence[Edits]:
    """Add one edit to the best smaller ones, in the order of the miss if their effects added up."""
    goals = goals_of(tally.problem.objective)
    low, high, scale = np.array([(goal.low, goal.high, goal.scale) for goal in goals]).T

    def values(candidates: Sequence[Edits]) -> Any:
        return np.array([[g.value for g in tally.verdicts[c].goals] for c in candidates], float)

    singles = [edits for edits in tally.verdicts if len(edits) == 1]
    smaller = [edits for edits in tally.ranked() if len(edits) == size - 1][:_BEAM]
    if not singles or not smaller:
        return []
    guess = values(smaller)[:, None] + (values(singles) - np.nan_to_num(values([()])))[None]
    miss = (np.abs(guess - np.clip(guess, low, high)) / scale).sum(axis=2)
    found: dict[Edits, None] = {}
    for base, extra in zip(
        *np.unravel_index(np.argsort(miss, None, "stable"), miss.shape), strict=True
    ):
        edits = tuple(sorted({*smaller[base], *singles[extra]}))
        if len(edits) == size and space.compatible(edits):
            found[edits] = None
            if len(found) == _PROMISING:
                break
    return list(found)

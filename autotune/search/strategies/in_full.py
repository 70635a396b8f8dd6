"""Searches that can prove something: every board of a small space, and the smallest repairs."""

import math
from collections.abc import Generator, Iterable, Sequence
from itertools import combinations
from typing import NamedTuple, TypeVar

import numpy as np

from autotune.core.arrays import Floats
from autotune.core.clock import Clock
from autotune.core.estimate import Basis
from autotune.metrics.evaluator import Evaluation
from autotune.metrics.goals import Verdict, goals_of, pushed
from autotune.search.collection import Collection
from autotune.search.game_problem import GameProblem
from autotune.search.spaces.repair import Edits, RepairSpace
from autotune.search.stops import Stop
from autotune.search.strategies.strategy import Proposal, Strategy, proof_of
from autotune.study import selection
from autotune.study.folder import Proofs
from autotune.study.misses import Misses
from autotune.study.trial import changes_of

Candidate = TypeVar("Candidate")
_RECORDED = 50  # boards that become trials, beyond those that are asked for
_ALL_EDITS = 5_000  # edits of one size are all tried up to this many: a few seconds
_PROMISING = 1_000  # and otherwise this many
_BEAM = 200  # of the size before, that they are made from


class _Scored(NamedTuple):
    evaluation: Evaluation
    verdict: Verdict


class InFull(Strategy[Candidate]):
    """Scores each candidate once, and then hands over the ones that are worth a trial."""

    def __init__(
        self, problem: GameProblem[Candidate], collection: Collection, clock: Clock
    ) -> None:
        super().__init__(collection)
        self.problem = problem
        self.clock = clock
        self.scored: dict[Candidate, _Scored] = {}

    def evaluate(self, candidate: Candidate) -> Evaluation:
        return self.problem.evaluate(candidate)

    def reason_to_stop(self) -> Stop | None:
        return None if pushed(self.problem.objective) else super().reason_to_stop()

    def score(self, candidates: Iterable[Candidate], enough: float = math.inf) -> bool:
        """Whether all were scored: not if time ran out first, or `enough` of them met the goal."""
        for candidate in candidates:
            if self.scored and (self.clock.stopped() or enough <= 0):
                return False
            if evaluation := self.problem.evaluation(candidate):
                self.scored[candidate] = _Scored(evaluation, self.problem.verdict(evaluation))
                enough -= self.scored[candidate].verdict.met
        return not self.clock.overdue()

    def undecided(self, candidates: Iterable[Candidate]) -> list[str]:
        """For each that might meet the goal, or do better at it, than its figures show: why."""
        reasons = []
        for evaluation, verdict in map(self.scored.__getitem__, candidates):
            doubts = []
            ruled_out = False
            for goal, result in zip(goals_of(self.problem.objective), verdict.goals, strict=True):
                estimate = evaluation.estimates[goal.name]
                if estimate.basis not in (Basis.UNKNOWN, Basis.SAMPLED):
                    ruled_out |= not result.holds
                elif goal.push or not result.holds:
                    doubts.append(f"{goal.name} {estimate.why or 'is only sampled.'}")
            reasons += doubts[: not ruled_out]
        return reasons

    def covered(self) -> Proofs:
        scores = (scored.verdict.score for scored in self.scored.values())
        return proof_of(self.problem.space.coverage, min(scores, default=math.inf))

    def is_conclusive(self) -> bool:
        """Whether each candidate so far is known to meet the goal, or known not to."""
        return not self.undecided(self.scored) and not self.problem.refusals.too_large

    def note_undecided(self) -> None:
        if reasons := self.undecided(self.scored):
            self.proofs |= {"undecided": len(reasons), "undecided_because": reasons[0]}

    def ranked(self) -> list[Candidate]:
        objective = self.problem.objective
        goals = goals_of(self.problem.objective)

        def rank(candidate: Candidate) -> tuple[float, tuple[float, ...], tuple[float, ...], float]:
            evaluation, verdict = self.scored[candidate]
            off_centre = sum(
                abs((result.value or 0) - (goal.low + goal.high) / 2) / goal.scale
                for goal, result in zip(goals, verdict.goals, strict=True)
                if math.isfinite(goal.high - goal.low)
            )
            losses = selection.losses(verdict.metrics, objective)
            return verdict.score, losses, evaluation.blemishes, off_centre

        return sorted(self.scored, key=rank)

    def _different(self, met: Sequence[Candidate], enough: int) -> list[Candidate]:
        """The best boards that lie far apart."""
        spots: dict[Candidate, list[str]] = {}
        for candidate in met:
            own = self.problem.space.spots(candidate)
            if len(spots) < enough and all(selection.far_apart(own, s) for s in spots.values()):
                spots[candidate] = own
        return list(spots)

    def _for_the_advice(self, ranked: Sequence[Candidate]) -> list[Candidate]:
        """With these, what the advice says of the trials is true of all that were scored."""
        misses = Misses[Candidate](goals_of(self.problem.objective))
        for candidate in ranked:
            misses.add(candidate, self.scored[candidate].verdict)
        return misses.telling()

    def hand_over(self) -> Generator[Proposal[Candidate], None, None]:
        problem = self.problem
        collection = self.collection
        ranked = self.ranked()
        verdicts = {candidate: scored.verdict for candidate, scored in self.scored.items()}
        met = [candidate for candidate in ranked if verdicts[candidate].met]
        wanted = problem.settings.boards + len(collection.kept)
        different = self._different(met, wanted + len(collection.earlier) + _RECORDED)
        collection.far_apart = len(different) >= wanted
        chosen = ranked[:1]
        chosen += selection.front(
            met, lambda c: selection.losses(verdicts[c].metrics, problem.objective)
        )
        chosen += [] if met else self._for_the_advice(ranked)
        most = len(chosen) + problem.settings.boards + _RECORDED
        chosen += different + met if met else ranked[:_RECORDED]
        known = [trial.changes for trial in collection.earlier]
        handed = 0
        for candidate in dict.fromkeys(chosen):
            if handed == most or (handed and self.clock.overdue()):
                break
            if changes_of(problem.space.document(candidate), problem.game.document) not in known:
                yield Proposal(
                    candidate, self.scored[candidate].evaluation, 0 if handed else len(ranked)
                )
                handed += 1


class Listing(InFull[Candidate]):
    def __init__(
        self,
        problem: GameProblem[Candidate],
        every: list[Candidate],
        collection: Collection,
        clock: Clock,
    ) -> None:
        super().__init__(problem, collection, clock)
        own = problem.space.own()
        self._every = sorted(every, key=lambda candidate: candidate != own)

    def proposals(self, first_burst: int) -> Generator[Proposal[Candidate], None, None]:
        complete = self.score(self._every)
        self.note_undecided()
        if complete and self.is_conclusive():
            self.proofs |= {"searched_in_full": len(self.scored)} | self.covered()
        yield from self.hand_over()

    def may_lie_between(self) -> bool:
        """Only if no goal is missed on the same side by every board."""
        gaps = [[goal.gap for goal in scored.verdict.goals] for scored in self.scored.values()]
        sides = [
            {np.sign(gap) for gap in column if gap is not None}
            for column in zip(*gaps, strict=True)
        ]
        return all(0 in seen or len(seen) > 1 for seen in sides)


class Repairing(InFull[Edits]):
    def __init__(
        self, problem: GameProblem[Edits], space: RepairSpace, collection: Collection, clock: Clock
    ) -> None:
        super().__init__(problem, collection, clock)
        self.space = space

    def proposals(self, first_burst: int) -> Generator[Proposal[Edits], None, None]:
        """Try edits of growing size until one meets the goal."""
        count = len(self.space.edits)
        tried_in_full = -1
        for size in range(self.space.max_changes + 1):
            if math.comb(count, size) <= _ALL_EDITS or size == 1:
                complete = self.score(
                    filter(self.space.compatible, combinations(range(count), size))
                )
                if complete and tried_in_full == size - 1 and self.is_conclusive():
                    tried_in_full = size
            else:
                self.score(self._promising(size), enough=self.problem.settings.boards)
            if self.clock.stopped() or any(scored.verdict.met for scored in self.scored.values()):
                break
        self.note_undecided()
        self.proofs |= {"changes_tried_in_full": tried_in_full} | self.covered()
        yield from self.hand_over()

    def _promising(self, size: int) -> Sequence[Edits]:
        """Add one edit to the best smaller ones, in the order of the miss if effects added up."""
        goals = goals_of(self.problem.objective)
        low, high, scale = np.array([(goal.low, goal.high, goal.scale) for goal in goals]).T

        def values(candidates: Sequence[Edits]) -> Floats:
            rows = [[goal.value for goal in self.scored[c].verdict.goals] for c in candidates]
            return np.array(rows, float)

        singles = [edits for edits in self.scored if len(edits) == 1]
        smaller = [edits for edits in self.ranked() if len(edits) == size - 1][:_BEAM]
        if not singles or not smaller:
            return []
        guess = values(smaller)[:, None] + (values(singles) - np.nan_to_num(values([()])))[None]
        miss = (np.abs(guess - np.clip(guess, low, high)) / scale).sum(axis=2)
        found: dict[Edits, None] = {}
        for flat in np.argsort(miss, None, "stable"):
            base, extra = divmod(int(flat), len(singles))
            edits = tuple(sorted({*smaller[base], *singles[extra]}))
            if len(edits) == size and self.space.compatible(edits):
                found[edits] = None
                if len(found) == _PROMISING:
                    break
        return list(found)

"""One run of a study: Optuna asks for boards, the analyzer scores them, the journal keeps them."""

import math
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

import optuna
from optuna.trial import TrialState

from autotune.objective.goals import Verdict, goals_of, pushed
from autotune.search import in_full
from autotune.search.bursts import Bursts, Order
from autotune.search.clock import Clock
from autotune.search.cluster import Cluster
from autotune.search.problem import Problem
from autotune.search.repair import RepairSpace
from autotune.search.sampler import OURS, THEIRS, AnnealingSampler
from autotune.search.shelf import Shelf
from autotune.search.space import Proposal
from autotune.search.workers import run_bursts
from autotune.study.database import Database
from autotune.study.folder import Study, directions
from autotune.study.trial import Trial, changes_of

_LISTED_STATES = 200_000  # a space is searched in full if boards times squares is within this
_MOST_LISTED = 5_000
_MOST_FAILURES = 100  # in a row
_LOOSEN_AFTER = 0.8  # of a run that has met nothing


@dataclass(frozen=True)
class Options:
    trials: int | None = None
    sampler: str = OURS
    jobs: int = 1
    cluster: Cluster | None = None
    database: Database | None = None


@dataclass
class Progress:
    seconds: float = 0.0
    trials: int = 0
    boards: int = 0
    boards_scored: int = 0
    best_score: float = math.inf
    seconds_to_first_met: float | None = None
    stopped_because: str = ""
    interrupted: bool = False
    counts_boards: bool = True  # or else it goes on while it improves
    proofs: dict[str, int] = field(default_factory=dict)


class Run:
    def __init__(self, problem: Problem, study: Study, options: Options, clock: Clock) -> None:
        self.problem, self.study, self.options, self.clock = problem, study, options, clock
        self.shelf = Shelf(study.trials, problem.objective, problem.boards)
        self.progress = Progress(best_score=min((t.score for t in study.trials), default=math.inf))
        self.progress.counts_boards = not pushed(problem.objective)
        used = [t.burst for t in study.trials if t.seed == problem.seed and t.burst is not None]
        self.next_burst = max(used, default=-1) + 1  # a seed never repeats its work
        self.listing = False  # the boards are scored already, and only wait to be recorded

    def search(self, on_trial: Callable[[Progress], None]) -> None:
        with closing(self._proposals()) as proposals:
            ours = AnnealingSampler(self.problem.space, proposals)
            memory = self._memory(ours)
            failures = 0
            while not (reason := self._reason_to_stop(failures)):
                proposal = ours.upcoming() if memory.sampler is ours else Proposal(None, 1)
                if not proposal:
                    reason = self._clock_reason() or "there was nothing more to try"
                    break
                failures = 0 if self._try(memory, proposal) else failures + 1
                self.progress.seconds = self.clock.elapsed
                on_trial(self.progress)
        self.progress.stopped_because = reason

    def _memory(self, ours: AnnealingSampler) -> optuna.Study:
        """Optuna drives a study in memory, so that no running trial ever reaches the disk."""
        name, seed = self.options.sampler, (self.problem.seed + len(self.study.trials)) % 2**32
        sampler = ours if name == OURS else THEIRS[name](seed=seed)
        memory = optuna.create_study(directions=directions(self.problem.objective), sampler=sampler)
        if sampler is not ours:
            memory.add_trials(self.study.journal.optuna_trials())
        return memory

    def _clock_reason(self) -> str:
        if not self.clock.stopped():
            return ""
        if self.clock.interrupted:
            return "it was interrupted"
        return "its time ran out" if self.clock.elapsed >= self.clock.seconds else ""

    def _reason_to_stop(self, failures: int) -> str:
        if self.progress.trials == self.options.trials:
            return "it reached --trials"
        if failures >= _MOST_FAILURES:
            return "it kept finding illegal boards"
        if self.listing:
            return "" if pushed(self.problem.objective) else self.shelf.reason_to_stop()
        started = self.progress.trials or failures or self.clock.interrupted
        return self.shelf.reason_to_stop() or (self._clock_reason() if started else "")

    def _try(self, memory: optuna.Study, proposal: Proposal) -> bool:
        problem, space, progress = self.problem, self.problem.space, self.progress
        asked = memory.ask(dict(space.distributions))
        candidate: Any = space.from_params(asked.params)
        verdict = None if candidate is None else problem.verdict(candidate)
        progress.boards_scored += proposal.scored
        if verdict is None:
            memory.tell(asked, state=TrialState.FAIL)
            return False
        if verdict.met and progress.seconds_to_first_met is None:
            progress.seconds_to_first_met = self.clock.elapsed
        trial = self._trial(candidate, verdict, proposal)
        for name, value in trial.attrs().items():
            asked.set_user_attr(name, value)
        for goal in verdict.goals:
            asked.set_constraint(goal.name, goal.miss)
        frozen = memory.tell(asked, self._values(verdict))
        self.shelf.add(self.study.journal.append(frozen))
        if self.options.database:
            self.options.database.send(frozen)
        progress.trials += 1
        progress.boards = self.shelf.added
        progress.best_score = min(progress.best_score, verdict.score)
        return True

    def _trial(self, candidate: Any, verdict: Verdict, proposal: Proposal) -> Trial:
        space = self.problem.space
        trial = Trial(
            number=len(self.study.trials),
            met=verdict.met,
            score=verdict.score,
            metrics=verdict.metrics,
            params=space.params(candidate),
            changes=changes_of(space.document(candidate), self.study.game),
            words=space.words(candidate),
            spots=space.spots(candidate),
            intervals={goal.name: goal.interval for goal in verdict.goals if goal.interval},
            scored=proposal.scored,
            seed=self.problem.seed,
            burst=proposal.burst,
        )
        return replace(trial, kept=self.shelf.takes(trial))

    def _values(self, verdict: Verdict) -> list[float]:
        values = [
            (verdict.metrics[goal.name], goal.push) for goal in pushed(self.problem.objective)
        ]
        return [-push * math.inf if v is None else v for v, push in values] or [verdict.score]

    def _proposals(self) -> Generator[Proposal, None, None]:
        space, tally = self.problem.space, in_full.Tally(self.problem, self.clock.stopped)
        if isinstance(space, RepairSpace):
            self.progress.proofs["changes_tried_in_full"] = in_full.smallest_repairs(tally, space)
        else:
            most = _LISTED_STATES // len(self.problem.game.places.numbers)
            listed = space.listed(min(max(most, 20), _MOST_LISTED))
            if listed is None:
                bursts, options = Bursts(self.problem, space), self.options
                found = run_bursts(
                    bursts, self._orders(), self.clock, options.jobs, options.cluster
                )
                with closing(found):
                    yield from filter(None, found)
                return
            if tally.score(listed):
                self.progress.proofs["searched_in_full"] = len(tally.verdicts)
        self.listing = True
        self.shelf.far_apart = len(tally.different()) >= self.problem.boards + len(self.shelf.kept)
        known = [trial.changes for trial in self.study.trials]
        yield from tally.proposals(
            lambda candidate: changes_of(space.document(candidate), self.study.game) not in known
        )

    def _orders(self) -> Iterator[Order]:
        """Near the end of a run that has met nothing, each goal in turn gives way to the others."""
        goals = len(goals_of(self.problem.objective))
        for number in count(self.next_burst):
            if self.clock.stopped() and number > self.next_burst:
                return
            late = self.clock.elapsed > _LOOSEN_AFTER * self.clock.seconds
            loosen = late and goals > 1 and self.progress.best_score > 0
            yield Order(self.problem.seed, number, number % goals if loosen else None)

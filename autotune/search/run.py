"""One run of a study: Optuna asks for each candidate, and the journal keeps it with its figures."""

import math
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeVar

import optuna
from optuna.trial import TrialState

from autotune.core.clock import Clock, OutOfTime, watching
from autotune.core.errors import InputError
from autotune.core.estimate import Basis
from autotune.formats.changes import table_changes
from autotune.metrics.analysis import analysis_of
from autotune.metrics.goals import pushed
from autotune.search.confirming import numbered
from autotune.search.problem import Problem
from autotune.search.sampler import OURS, THEIRS, ProposingSampler
from autotune.search.stops import Stop
from autotune.search.strategies.strategy import Proposal, Strategy
from autotune.study.folder import Study, directions
from autotune.study.trial import Trial, changes_of

Candidate = TypeVar("Candidate")
Try = tuple[optuna.Trial, Proposal[Candidate] | None]
_MOST_ILLEGAL = 100  # in a row
_UNCONFIRMED = 1e-9  # the score of one whose intervals fit, but only on the games it was picked on


@dataclass(frozen=True)
class Progress:
    """Of this run, but for the best score, which is the study's."""

    seconds: float = 0.0
    trials: int = 0
    boards: int = 0
    boards_scored: int = 0
    best_score: float = math.inf
    seconds_to_first_met: float | None = None


class Run(Generic[Candidate]):
    def __init__(
        self,
        problem: Problem[Candidate],
        strategy: Strategy[Candidate],
        study: Study,
        clock: Clock,
        sampler: str = OURS,
    ) -> None:
        self.problem = problem
        self.strategy = strategy
        self.study = study
        self.clock = clock
        self.progress = Progress(best_score=min((t.score for t in study.trials), default=math.inf))
        self.stopped_because = Stop.EXHAUSTED
        self._distributions = dict(problem.space.distributions)
        self._ours = ProposingSampler(self._distributions) if sampler == OURS else None
        seed = (problem.settings.seed + len(study.trials)) % 2**32
        # Optuna drives a study in memory, so that no running trial ever reaches the disk.
        self._memory = optuna.create_study(
            directions=directions(problem.objective),
            sampler=self._ours or THEIRS[sampler](seed=seed),
        )
        if not self._ours:
            self._memory.add_trials(study.journal.optuna_trials())

    def trials(self, most: int | None = None) -> Generator[Trial, None, None]:
        """Each is in the study by the time that it is given."""
        illegal = 0
        with closing(self._asked_of_ours() if self._ours else self._asked_of_theirs()) as tries:
            for asked, proposal in iter(partial(self._next, tries), None):
                trial = self._record(asked, proposal)
                illegal = 0 if trial else illegal + 1
                if trial:
                    yield trial
                reason = (
                    Stop.ILLEGAL if illegal == _MOST_ILLEGAL else self.strategy.reason_to_stop()
                )
                if reason := Stop.TRIALS if self.progress.trials == most else reason:
                    self.stopped_because = reason
                    break
            else:
                self.stopped_because = Stop.TIME if self.clock.stopped() else Stop.EXHAUSTED
            self.progress = replace(self.progress, seconds=self.clock.elapsed)

    def _next(self, tries: Iterator[Try[Candidate]]) -> Try[Candidate] | None:
        with suppress(OutOfTime), watching(self.clock):
            return next(tries, None)
        return None

    def _asked_of_ours(self) -> Generator[Try[Candidate], None, None]:
        assert self._ours
        seed = self.problem.settings.seed
        used = [t.burst for t in self.study.trials if t.seed == seed and t.burst is not None]
        first_burst = max(used, default=-1) + 1  # a seed never repeats its work
        with closing(self.strategy.proposals(first_burst)) as proposals:
            for proposal in proposals:
                self._ours.upcoming = (proposal.space or self.problem.space).params(
                    proposal.candidate
                )
                yield self._memory.ask(self._distributions), proposal

    def _asked_of_theirs(self) -> Generator[Try[Candidate], None, None]:
        space = self.problem.space
        if not self.study.trials and (own := space.own()) is not None:
            self._memory.enqueue_trial(space.params(own))
        while True:
            asked = self._memory.ask(self._distributions)
            proposal = None
            with suppress(InputError, OutOfTime):
                if (candidate := space.from_params(asked.params)) is not None:
                    proposal = Proposal(candidate, self.strategy.evaluate(candidate), 1)
            yield asked, proposal
            if self.clock.stopped():
                return

    def _record(self, asked: optuna.Trial, proposal: Proposal[Candidate] | None) -> Trial | None:
        progress = self.progress
        trial = proposal and self._trial(proposal)
        scored = progress.boards_scored + (proposal.scored if proposal else 1)
        self.progress = progress = replace(progress, boards_scored=scored)
        if not trial:
            self._memory.tell(asked, state=TrialState.FAIL)
            return None
        if trial.met and progress.seconds_to_first_met is None:
            progress = replace(progress, seconds_to_first_met=self.clock.elapsed)
        for name, value in trial.attrs().items():
            asked.set_user_attr(name, value)
        for goal in trial.verdict(self.problem.objective).goals:
            asked.set_constraint(goal.name, goal.miss)
        if self.study.is_played:
            asked.set_constraint("met and confirmed", float(not trial.met))
        if trial.failure:
            frozen = self._memory.tell(asked, state=TrialState.FAIL)
        else:
            frozen = self._memory.tell(asked, self._values(trial))
        trial = self.study.add(frozen)
        collection = self.strategy.collection
        collection.add(trial)
        self.strategy.learn(trial)
        self.progress = replace(
            progress,
            seconds=self.clock.elapsed,
            trials=progress.trials + 1,
            boards=collection.added,
            best_score=min(progress.best_score, trial.score),
        )
        return trial

    def _trial(self, proposal: Proposal[Candidate]) -> Trial | None:
        problem = self.problem
        candidate = proposal.candidate
        evaluation = numbered(problem.objective, proposal.evaluation, self.study.trials)
        unknown = {n: e.why for n, e in evaluation.estimates.items() if e.basis is Basis.UNKNOWN}
        cut_short = (
            unknown and self.clock.stopped() and not evaluation.failure and not evaluation.games
        )
        space = proposal.space or problem.space
        document = space.document(candidate)
        if (cut_short and (self.study.trials or evaluation.provisional)) or not problem.can_save(
            document
        ):
            return None
        verdict = problem.verdict(evaluation)
        analysis = analysis_of(evaluation.estimates)
        met = verdict.met and not evaluation.provisional
        trial = Trial(
            number=len(self.study.trials),
            met=met,
            score=verdict.score
            if met
            else max(verdict.score, _UNCONFIRMED * evaluation.provisional),
            metrics=analysis.metrics,
            params=space.params(candidate),
            changes=changes_of(document, self.study.game),
            words=space.words(candidate) + table_changes(self.study.game, document),
            spots=space.spots(candidate),
            intervals=analysis.intervals,
            scored=proposal.scored,
            seed=problem.settings.seed,
            burst=proposal.burst,
            games=evaluation.games,
            confirmation=evaluation.confirmation,
            failure=evaluation.failure,
            blemishes=evaluation.blemishes,
            strength=evaluation.strength,
            unknown={} if evaluation.failure else unknown | analysis.doubts,
        )
        return replace(trial, kept=self.strategy.collection.takes(trial))

    def _values(self, trial: Trial) -> list[float]:
        values = [(trial.metrics[goal.name], goal.push) for goal in pushed(self.problem.objective)]
        return [-push * math.inf if v is None else v for v, push in values] or [trial.score]

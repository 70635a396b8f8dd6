"""One run of a study: Optuna asks for candidates, each is assessed, and the journal keeps it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

import optuna
from optuna.trial import TrialState

from autotune.objective.goals import pushed
from autotune.search.clock import Clock
from autotune.search.cluster import Cluster
from autotune.search.sampler import OURS, THEIRS, AnnealingSampler
from autotune.search.settings import Settings
from autotune.search.shelf import Shelf
from autotune.search.space import Proposal, Space
from autotune.study.database import Database
from autotune.study.folder import Study, directions
from autotune.study.trial import Trial

_MOST_ILLEGAL = 100  # in a row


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


class Run(ABC):
    def __init__(
        self, settings: Settings, space: Space, study: Study, options: Options, clock: Clock
    ) -> None:
        self.settings, self.space, self.study = settings, space, study
        self.options, self.clock = options, clock
        self.shelf = Shelf(study.trials, settings.objective, settings.boards)
        self.progress = Progress(best_score=min((t.score for t in study.trials), default=math.inf))
        self.progress.counts_boards = not pushed(settings.objective)
        used = [t.burst for t in study.trials if t.seed == settings.seed and t.burst is not None]
        self.next_burst = max(used, default=-1) + 1  # a seed never repeats its work

    @abstractmethod
    def proposals(self) -> Generator[Proposal, None, None]:
        """What our own sampler proposes."""

    @abstractmethod
    def assess(self, params: dict[str, Any], proposal: Proposal) -> Trial | None:
        """The trial for Optuna's parameters, or None if they give no legal game."""

    @abstractmethod
    def reason_to_stop(self, started: bool) -> str: ...

    def constraints(self, trial: Trial) -> dict[str, float]:
        return {goal.name: goal.miss for goal in trial.verdict(self.settings.objective).goals}

    def search(self, on_trial: Callable[[Progress], None]) -> None:
        with closing(self.proposals()) as proposals:
            ours = AnnealingSampler(self.space, proposals)
            memory = self._memory(ours)
            illegal = 0
            while not (reason := self._reason_to_stop(illegal)):
                proposal = ours.upcoming() if memory.sampler is ours else Proposal(None, 1)
                if not proposal:
                    reason = self.clock.reason() or "there was nothing more to try"
                    break
                illegal = 0 if self._try(memory, proposal) else illegal + 1
                self.progress.seconds = self.clock.elapsed
                on_trial(self.progress)
        self.progress.stopped_because = reason

    def _memory(self, ours: AnnealingSampler) -> optuna.Study:
        """Optuna drives a study in memory, so that no running trial ever reaches the disk."""
        name, seed = self.options.sampler, (self.settings.seed + len(self.study.trials)) % 2**32
        sampler = ours if name == OURS else THEIRS[name](seed=seed)
        aims = directions(self.settings.objective)
        memory = optuna.create_study(directions=aims, sampler=sampler)
        if sampler is not ours:
            memory.add_trials(self.study.journal.optuna_trials())
        return memory

    def _reason_to_stop(self, illegal: int) -> str:
        if self.progress.trials == self.options.trials:
            return "it reached --trials"
        if illegal >= _MOST_ILLEGAL:
            return "it kept finding illegal boards"
        return self.reason_to_stop(bool(self.progress.trials or illegal or self.clock.interrupted))

    def _try(self, memory: optuna.Study, proposal: Proposal) -> bool:
        asked, progress = memory.ask(dict(self.space.distributions)), self.progress
        trial = self.assess(asked.params, proposal)
        progress.boards_scored += proposal.scored
        if trial is None:
            memory.tell(asked, state=TrialState.FAIL)
            return False
        if trial.met and progress.seconds_to_first_met is None:
            progress.seconds_to_first_met = self.clock.elapsed
        trial = replace(
            trial, scored=proposal.scored, seed=self.settings.seed, burst=proposal.burst
        )
        for name, value in replace(trial, kept=self.shelf.takes(trial)).attrs().items():
            asked.set_user_attr(name, value)
        for name, miss in self.constraints(trial).items():
            asked.set_constraint(name, miss)
        if trial.failure:
            frozen = memory.tell(asked, state=TrialState.FAIL)
        else:
            frozen = memory.tell(asked, self._values(trial))
        self.shelf.add(self.study.journal.append(frozen))
        if self.options.database:
            self.options.database.send(frozen)
        progress.trials += 1
        progress.boards = self.shelf.added
        progress.best_score = min(progress.best_score, trial.score)
        return True

    def _values(self, trial: Trial) -> list[float]:
        values = [(trial.metrics[goal.name], goal.push) for goal in pushed(self.settings.objective)]
        return [-push * math.inf if v is None else v for v, push in values] or [trial.score]

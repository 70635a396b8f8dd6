"""A run on a game that is played: each heat of the race brings in new candidates."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import count
from random import Random
from typing import Any

from autotune.core.files import Document
from autotune.objective.analysis import Analysis
from autotune.objective.goals import judge
from autotune.played.players import Players, Stopped
from autotune.search.clock import Clock
from autotune.search.played.newcomers import Newcomers
from autotune.search.played.problem import ModelProblem
from autotune.search.played.race import Entry, Race, is_out
from autotune.search.played.space import key_of
from autotune.search.run import Options, Run
from autotune.search.sampler import OURS
from autotune.search.space import Proposal
from autotune.study.folder import Study
from autotune.study.trial import Trial

_MOST_FAILURES = 15  # with no success. A hang costs time, and so counts five times
_UNCONFIRMED = 1e-9  # the score of one whose intervals fit, but only on the race's own games
_PATIENCE = 120  # trials


class ModelRun(Run):
    def __init__(
        self, problem: ModelProblem, study: Study, options: Options, clock: Clock, players: Players
    ) -> None:
        super().__init__(problem, problem.space, study, options, clock)
        self.problem, players.stopped, self.shelf.patience = problem, clock.stopped, _PATIENCE
        done = max((trial.confirmation for trial in study.trials), default=0)
        self.race = Race(problem, players, len(study.trials), done)
        self.newcomers = Newcomers(self.race, study.trials)
        self._failures, self._works = 0, any(not trial.failure for trial in study.trials)

    def reason_to_stop(self, started: bool) -> str:
        playing = any(entry.sample.games for entry in self.race.field)
        if self._failures >= _MOST_FAILURES and not self._works and not playing:
            return "the model always failed"
        # Our own proposals mind the clock, and first hand over the candidates still in the race.
        late = "" if self.options.sampler == OURS else self.clock.reason()
        return self.shelf.reason_to_stop() or late

    def constraints(self, trial: Trial) -> dict[str, float]:
        return super().constraints(trial) | {"met and confirmed": float(not trial.met)}

    def proposals(self) -> Generator[Proposal, None, None]:
        race, number = self.race, self.next_burst
        with suppress(Stopped):
            for heat, number in enumerate(count(self.next_burst)):
                random = Random(f"{self.problem.seed} {number}")
                size = min(2**heat, 32 if race.exact else 8)
                entries = self.newcomers.next(size, number, random)
                entries = entries or self._second_chances()
                if not entries and not race.field:
                    break
                for entry in race.heat(entries, random):
                    yield Proposal(entry, entry.scored, number)
        for entry in race.leave(race.field):
            yield Proposal(entry, entry.scored, number)

    def _second_chances(self) -> list[Entry]:
        """With nothing new to try, go back to the best of those that were left in doubt."""
        race, racing = self.race, {key_of(entry.changes) for entry in self.race.field}
        latest = {key_of(self.newcomers.changes_of(trial)): trial for trial in self.study.trials}
        doubtful = [
            trial
            for key, trial in latest.items()
            if not (trial.met or race.exact or key in racing or race.is_beaten(trial.metrics))
            and trial.games < (race.level if race.field else self.problem.games)
            and not any(is_out(g, Analysis(trial.metrics, [], trial.intervals)) for g in race.goals)
        ]
        entries = []
        for trial in sorted(doubtful, key=lambda trial: trial.score)[:2]:
            race.raise_level(trial.games)
            entries.append(race.entry(self.newcomers.changes_of(trial), scored=0))
            entries[-1].least = race.level
        return entries

    def _alone(self, changes: Document) -> Iterator[Entry]:
        """For Optuna's samplers, which want each answer before they ask again."""
        race, entries = self.race, [self.race.entry(changes)]
        with suppress(Stopped):
            while entries or race.field:
                yield from race.heat(entries, Random(0))
                entries = []
        yield from race.leave(race.field)

    def assess(self, params: dict[str, Any], proposal: Proposal) -> Trial | None:
        space, entry = self.problem.space, proposal.candidate
        if entry is None:
            changes = space.from_params(params)
            if not space.is_legal(changes) or not (settled := list(self._alone(changes))):
                return None
            entry = settled[0]
        analysis = self.race.analysis(entry, entry.z)
        verdict = judge(self.problem.objective, analysis)
        met = verdict.met and bool(self.race.exact or entry.confirmation)
        self._failures += bool(entry.sample.failure) + 4 * entry.sample.hung
        self._works |= not entry.sample.failure
        trial = Trial(
            number=len(self.study.trials),
            met=met,
            score=verdict.score if met else max(verdict.score, _UNCONFIRMED),
            metrics=analysis.metrics,
            params=space.params(entry),
            changes={"params": self.study.game["params"] | entry.changes},
            words=space.words(entry.changes),
            spots=[],
            intervals=analysis.intervals,
            games=0 if self.race.exact else entry.sample.games,
            confirmation=entry.confirmation,
            failure=entry.sample.failure,
        )
        self.newcomers.learn(trial)
        return trial

"""Which boards go into boards/, and when a run has found enough."""

from collections.abc import Sequence

from autotune.metrics.goals import Objective, goals_of, pushed
from autotune.search.stops import Stop
from autotune.study import selection
from autotune.study.misses import Misses
from autotune.study.trial import Trial

_PATIENCE = 40  # trials with nothing new
# A gain is a pushed figure that is better by this share. A front can always be made finer.
_GAIN = 1e-4
_GAIN_ON_A_FRONT = 1e-2


class Collection:
    def __init__(self, earlier: Sequence[Trial], objective: Objective, wanted: int) -> None:
        self.earlier = tuple(earlier)
        self.objective = objective
        self.wanted = wanted
        self.kept = [trial for trial in earlier if trial.kept]
        self.front = [selection.losses(t.metrics, objective) for t in earlier if t.met]
        self.front = selection.front(self.front, lambda losses: losses)
        self.patience = _PATIENCE
        self.far_apart = True  # False in a space too small for that
        self.added = self.trials = self._repeats = self._last_gain = 0
        self.misses = Misses[Trial](goals_of(objective))
        for trial in () if self.front else earlier:
            self._note_misses(trial)

    def _note_misses(self, trial: Trial) -> None:
        """They matter only until a trial meets the goals."""
        if not self.front and not trial.failure:
            self.misses.add(trial, trial.verdict(self.objective))

    def takes(self, trial: Trial) -> bool:
        return trial.met and all(
            trial.changes != other.changes
            and (not self.far_apart or selection.far_apart(trial.spots, other.spots))
            for other in self.kept
        )

    def add(self, trial: Trial) -> None:
        self.trials += 1
        self._note_misses(trial)
        if trial.kept:
            self.kept.append(trial)
            self.added += 1
            self._repeats = 0
        elif trial.met:
            self._repeats += 1
            if self._repeats == self.patience and self.far_apart and len(self.kept) < self.wanted:
                self.far_apart = False
                self._repeats = 0
        own = selection.losses(trial.metrics, self.objective)
        slack = _GAIN if len(own) == 1 else _GAIN_ON_A_FRONT
        if trial.met and not selection.is_beaten(own, self.front, slack):
            self.front.append(own)
            self._last_gain = self.trials

    def reason_to_stop(self) -> Stop | None:
        if pushed(self.objective):
            idle = self.trials - self._last_gain >= max(self.patience, self._last_gain // 2)
            return Stop.NO_GAIN if self.front and idle else None
        if self.added >= self.wanted:
            return Stop.ENOUGH
        return Stop.REPEATS if self._repeats >= self.patience else None

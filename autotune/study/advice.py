"""What to do where no trial meets the goals. It speaks only of the trials, and proves nothing."""

from collections.abc import Iterable
from dataclasses import replace

from autotune.core.words import capital, listed
from autotune.metrics.goals import Goal, goals_of
from autotune.study import selection
from autotune.study.folder import Study
from autotune.study.misses import Misses
from autotune.study.trial import Trial
from autotune.study.wording import Wording

_ALL = 100  # goals to name in a list, which is of no use if it is cut short
_FAR_NEARER = 0.5  # of another's misses


def _furthest(goal: Goal, figures: Iterable[float]) -> float:
    return max(figures, key=lambda figure: abs(goal.gap(figure)))


class Advice:
    def __init__(self, study: Study, wording: Wording) -> None:
        self._study = study
        self._wording = wording
        self._misses = Misses[Trial](goals_of(study.objective))
        for trial in study.trials:
            if not trial.failure:
                self._misses.add(trial, trial.verdict(study.objective))

    def trials(self) -> list[Trial]:
        """Those that the sentences name. The ones to settle for come first."""
        nearest = map(self._misses.nearest, self._misses.never_met())
        named = [*self._to_settle_for(), *filter(None, nearest)]
        return list({trial.number: trial for trial in named}.values())

    def sentences(self) -> list[str]:
        obstacles = [self._never_met(goal) for goal in self._misses.never_met()]
        loosenings = [self._loosening(trial) for trial in self._to_settle_for()]
        if not obstacles and (goals := self._misses.conflict()):
            together = "both" if len(goals) == 2 else "them all"
            obstacles.append(
                f"{self._names(goals)} conflict in every trial: "
                f"each is met in some, but none meets {together}."
            )
        if len(loosenings) > 1:
            loosenings.insert(0, "Any one of these is enough:")
        return obstacles + loosenings

    def _to_settle_for(self) -> list[Trial]:
        """For each goal, the nearest that misses no other; or else one that misses the fewest."""
        simplest = self._misses.near_misses() or self._misses.fewest()[:1]
        # To miss a few goals a little can be a better offer than to miss one by far.
        nearest = selection.best(self._study.trials, self._study.objective)
        if (
            nearest
            and self._missed(nearest)
            and all(nearest.score < _FAR_NEARER * trial.score for trial in simplest)
        ):
            simplest.insert(0, nearest)
        # No looser bound would settle a doubt.
        return [trial for trial in simplest if not self._in_doubt(trial)]

    def _in_doubt(self, trial: Trial) -> list[str]:
        """The goals whose figures fit, but which the games that were played can't vouch for."""
        results = trial.verdict(self._study.objective).goals
        return [one.name for one in results if one.doubt and not one.holds and not one.gap]

    def _names(self, goals: list[Goal]) -> str:
        return listed(map(self._wording.name, goals), most=_ALL)

    def _missed(self, trial: Trial) -> list[Goal]:
        goals = goals_of(self._study.objective)
        results = trial.verdict(self._study.objective).goals
        return [goal for goal, result in zip(goals, results, strict=True) if not result.holds]

    def _never_met(self, goal: Goal) -> str:
        wording = self._wording
        opening = f"No trial meets {wording.name(goal)} (wanted: {wording.wanted(goal)})"
        trial = self._misses.nearest(goal)
        if trial is None or (value := trial.metrics[goal.name]) is None:
            return f"{opening}: it has no value in any of them."
        if goal.name in self._in_doubt(trial):
            fits = f"Trial {trial.number} has {wording.figure(goal, value)}"
            return f"{opening} for certain. {fits}, but that figure is in doubt."
        others = [other for other in self._missed(trial) if other != goal]
        price = f", which also misses {self._names(others)}" if others else ""
        nearest = wording.figure(goal, value)
        return f"{opening}. The nearest that any came is {nearest}, in trial {trial.number}{price}."

    def _loosening(self, trial: Trial) -> str:
        steps = listed(self._steps(trial), most=_ALL)
        meets = "may meet" if trial.games else "meets"  # it would have to be confirmed
        which = f"the {self._study.noun} of trial {trial.number}"
        return f"{capital(steps)}, and {which} {meets} every goal."

    def _steps(self, trial: Trial) -> list[str]:
        """The goals that a star stands for are one line of the file, and are loosened as one."""
        drops = []
        furthest: dict[tuple[Goal, bool], float] = {}  # by line, and by whether it is too high
        for goal in self._missed(trial):
            if (value := trial.metrics[goal.name]) is None:
                drops.append(f"drop {self._wording.name(goal)}, which has no value there")
                continue
            line = replace(goal, name=goal.written + goal.where)
            end = _furthest(goal, trial.intervals.get(goal.name) or [value])
            side = (line, goal.gap(end) > 0)
            furthest[side] = _furthest(goal, [end, furthest.get(side, end)])
        return [self._step(line, end) for (line, _), end in furthest.items()] + drops

    def _step(self, goal: Goal, furthest: float) -> str:
        wording = self._wording
        way = "up" if goal.gap(furthest) > 0 else "down"
        bound = wording.bound(goal, furthest)
        return f"let {wording.name(goal)} go {way} to {bound} (wanted: {wording.wanted(goal)})"

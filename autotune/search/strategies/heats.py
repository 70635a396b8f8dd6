"""Racing candidates on common random numbers, and confirming the winners on fresh ones.

As in successive halving (Karnin, Koren and Somekh, 2013), the field's games double from one look to
the next, and those that are sure to miss, or lag, drop out.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from autotune.core.estimate import Z_95
from autotune.core.files import Document
from autotune.metrics.analysis import Analysis
from autotune.metrics.evaluator import Evaluation
from autotune.metrics.goals import Goal, goals_of, judge, pushed, stretch
from autotune.metrics.sampled import model_analysis, model_estimates
from autotune.search.confirming import OF_A_MODEL, strictness
from autotune.search.model_problem import ModelProblem
from autotune.simulator.python.sampling import CONFIRMING, FIRST_GAMES, RACING, Sample, bring_to
from autotune.simulator.python.source import load
from autotune.simulator.python.workers import Workers
from autotune.study import selection

# Standard errors. Both are stricter than 95%, since a candidate is looked at many times.
_Z_OUT = 3.0  # by which it must miss, to be dropped
_Z_READY = 2.5  # by which it must fit, to be confirmed
_Z_SPARE = 2  # so that a confirmation seldom fails a candidate that fits as well as it seemed to
_FIRST_LEVEL = 256  # games: enough to tell chances a tenth apart
_LEADERS = 2  # that stay in the race from heat to heat
_HEATS_A_LEVEL = 4
_LAST_LOOKS = 8  # the field is halved once it has played this share of the level's games
_LEAST_TO_CONFIRM = 400  # games, for the normal approximation to hold
_ENOUGH_TO_COMPARE = 16_384  # games, after which a figure to push is taken as it stands
_SHARP = 0.02  # or sooner, at this width of its interval, as a share of the sum of its ends
_BLURRED = 4  # an interval is, if it takes over this part of the room between the bounds


@dataclass(eq=False)
class Entry:
    changes: Document
    sample: Sample
    scored: int = 1
    least: int = 0  # games before it may be confirmed, or dropped for lagging
    confirmation: int = 0  # its place among the study's; `sample` then has the fresh games

    @property
    def z(self) -> float:
        return strictness(self.confirmation, OF_A_MODEL) if self.confirmation else Z_95


def _ends(goal: Goal, analysis: Analysis) -> tuple[float, float]:
    """Of a figure's interval. One that has never varied has only its value."""
    value = analysis.metrics[goal.name] or 0
    return analysis.intervals.get(goal.name, (value, value))


def is_out(goal: Goal, analysis: Analysis) -> bool:
    return goal.rules_out(analysis.metrics.get(goal.name), analysis.intervals.get(goal.name))


class Heats:
    def __init__(self, problem: ModelProblem, workers: Workers, stream: int, done: int) -> None:
        self.problem = problem
        self.workers = workers
        self.confirmations = done
        self.stream = (problem.settings.seed, RACING, stream)
        self.goals = goals_of(problem.objective)
        self.exact = load(problem.game.source).exact
        self.level = min(_FIRST_LEVEL, problem.games)  # the games that a leader has played
        self.field: list[Entry] = []
        self.front: list[tuple[float, ...]] = []  # the losses of those that met every goal
        self._heats = 0
        self._wanted = {goal.name: f"goals.{goal.name}" for goal in self.goals}

    def entry(self, changes: Document, scored: int = 1) -> Entry:
        game = self.problem.game
        return Entry(changes, Sample(game.source, game.params | changes, self.stream), scored)

    def analysis(self, entry: Entry, z: float, games: int = 0) -> Analysis:
        return model_analysis(entry.sample, self._wanted, self.problem.file, z, games)

    def evaluation(self, entry: Entry) -> Evaluation:
        return Evaluation(
            model_estimates(entry.sample, self._wanted, self.problem.file, entry.z),
            games=0 if self.exact else entry.sample.games,
            confirmation=entry.confirmation,
            provisional=not (self.exact or entry.confirmation),
            failure=entry.sample.failure,
        )

    def _play(self, games: int, entries: list[Entry]) -> None:
        bring_to(games, [entry.sample for entry in entries], self.workers, self.problem.timeout)

    def is_beaten(self, metrics: dict[str, float | None]) -> bool:
        """Whether one that met every goal is as good in all that is pushed."""
        own = selection.losses(metrics, self.problem.objective)
        return bool(own) and selection.is_beaten(own, self.front)

    def _is_hopeless(self, analysis: Analysis) -> bool:
        if any(is_out(goal, analysis) for goal in self.goals):
            return True
        pushes = pushed(self.problem.objective)
        return self.is_beaten({g.name: _ends(g, analysis)[g.push > 0] for g in pushes})

    def raise_level(self, above: int) -> None:
        while self.level <= above and self.level < self.problem.games:
            self.level = min(2 * self.level, self.problem.games)

    def heat(self, newcomers: list[Entry], random: Random) -> Iterator[Entry]:
        """Bring newcomers up to the leaders, doubling their games. Gives those that are settled."""
        self.field += newcomers
        self._heats += 1
        if self.exact:
            self._play(1, self.field)
            yield from self.leave(self.field)
            return
        leans = [random.random() + 0.01 for _ in pushed(self.problem.objective)]
        games = FIRST_GAMES // 2
        while self.field and games < self.level:
            games = min(2 * games, self.level)
            self._play(games, self.field)
            yield from self._judge(games, leans)
        if self.level == self.problem.games:
            yield from self.leave(self.field)
        leader = next(iter(self.field), None)
        # A leader that is known closely and is still in doubt lies on a bound: look elsewhere.
        if leader and (
            not newcomers or self._heats % _HEATS_A_LEVEL == 0 or self._is_blurred(leader)
        ):
            self.raise_level(self.level)

    def _judge(self, games: int, leans: list[float]) -> Iterator[Entry]:
        objective = self.problem.objective
        wide = {entry: self.analysis(entry, _Z_OUT, games) for entry in self.field}
        yield from self.leave([entry for entry in wide if self._is_hopeless(wide[entry])])
        z = _Z_READY if games < self.problem.games else Z_95  # no later look will come
        seen = {entry: self.analysis(entry, z, games) for entry in self.field}
        misses = {entry: max(judge(objective, seen[entry]).score, 0) for entry in seen}
        losses = {entry: selection.losses(seen[entry].metrics, objective) for entry in seen}

        def rank(entry: Entry) -> tuple[float, float]:
            return misses[entry], sum(
                w * stretch(x) for w, x in zip(leans, losses[entry], strict=True)
            )

        self.field.sort(key=rank)
        last = games == self.level
        for entry in [e for e in self.field if games >= e.least]:
            if last and self.is_beaten(seen[entry].metrics):
                yield from self.leave([entry])
            elif not misses[entry] and (not leans or (last and self._is_sharp(seen[entry], games))):
                yield from self._confirm(entry)
        if _LAST_LOOKS * games > self.level:
            slow = self.field[_LEADERS if last else max(len(self.field) // 2, _LEADERS) :]
            slow = [e for e in slow if games >= e.least and (last or e.sample.games == games)]
            yield from self.leave(slow)

    def _confirm(self, entry: Entry) -> Iterator[Entry]:
        number = self.confirmations + 1
        sample = Sample(
            entry.sample.source,
            entry.sample.params,
            (self.problem.settings.seed, CONFIRMING, number),
        )
        sample.pace = entry.sample.pace
        fresh = replace(entry, sample=sample, confirmation=number)
        games = max(entry.sample.games * ((fresh.z + _Z_SPARE) / _Z_READY) ** 2, _LEAST_TO_CONFIRM)
        self._play(min(math.ceil(games), self.problem.games), [fresh])
        self.confirmations = number
        self.field.remove(entry)
        yield fresh

    def leave(self, entries: list[Entry]) -> Iterator[Entry]:
        for entry in list(entries):
            self.field.remove(entry)
            if entry.sample.games or entry.sample.failure:
                yield entry

    def _is_sharp(self, analysis: Analysis, games: int) -> bool:
        """Whether the figures to push are known well enough to choose a winner by."""
        ends = [_ends(goal, analysis) for goal in self.goals if goal.push]
        enough = games >= min(_ENOUGH_TO_COMPARE, self.problem.games)
        return enough or all(high - low <= _SHARP * abs(high + low) for low, high in ends)

    def _is_blurred(self, entry: Entry) -> bool:
        analysis = self.analysis(entry, Z_95)
        for goal in self.goals:
            low, high = _ends(goal, analysis)
            room = goal.high - goal.low if math.isfinite(goal.high - goal.low) else goal.scale / 10
            if (goal.gap(low) or goal.gap(high)) and high - low > room / _BLURRED:
                return True
        return not self._is_sharp(analysis, entry.sample.games)

"""Goals on metrics, and the one score that they add up to."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from autotune.answers.answers import answers_of
from autotune.core.notebook import html_table
from autotune.core.section import Section
from autotune.core.words import figure
from autotune.formats.across import Setting, in_words, read_across
from autotune.formats.load import KINDS, GameOrPath, as_game
from autotune.games.game import Game
from autotune.metrics.analysis import Analysis, analysis_of, measure
from autotune.metrics.evaluator import Estimates
from autotune.metrics.registry import DEFINITIONS, Metric, find_metric

DESIGN_KEYS = ("require", "across", "start_from", "lock")  # which a model's goal can't have
GOAL_FILE_KEYS = (
    "game",
    "model",
    "params",
    "goals",
    "place",
    "vary",
    "repair",
    "run",
    *DESIGN_KEYS,
)
_KEYS = ("target", "within", "min", "max", "minimize", "maximize")
NO_VALUE = 1e6  # the miss of a figure that has none
STRETCH = 1e3  # so that 1% counts the same in any figure above 0.001
_IN_DOUBT = 1e-6  # the miss of a figure that lies within its bounds, but may not stay there
_SQUEEZE = 20  # about the most that one stretched figure comes to
_ROUNDING = 1e-12  # a figure that lies on a bound must not miss it by its last digit


@dataclass(frozen=True)
class Goal:
    name: str
    low: float
    high: float
    push: int  # 1 to maximize, -1 to minimize
    wanted: str
    setting: int = 0  # which of those that `across` gives
    where: str = ""  # that setting in words, which end its name

    @property
    def metric(self) -> str:
        return self.name.removesuffix(self.where)

    @property
    def scale(self) -> float:
        """What a miss is relative to: the size of the bounds."""
        sizes = [abs(bound) for bound in (self.low, self.high) if math.isfinite(bound)]
        return sum(sizes) / len(sizes) if any(sizes) else 1.0

    def gap(self, value: float) -> float:
        bound = min(max(value, self.low), self.high)
        return value - bound if abs(value - bound) > _ROUNDING * abs(bound) else 0.0

    @property
    def has_bounds(self) -> bool:
        return math.isfinite(self.low) or math.isfinite(self.high)

    def rules_out(self, value: float | None, interval: tuple[float, float] | None) -> bool:
        """Whether a figure has no value, or all of its interval lies on one side of the bounds."""
        if value is None:
            return True
        low, high = interval or (value, value)
        return self.gap(low) > 0 or self.gap(high) < 0

    def result(
        self, value: float | None, interval: tuple[float, float] | None, doubt: str = ""
    ) -> "GoalResult":
        """A sampled figure holds only if all of its interval does, and it is in no doubt."""
        gap = 0.0 if value is None else max(map(self.gap, interval or [value]), key=abs)
        miss = NO_VALUE if value is None else min(abs(gap) / self.scale, NO_VALUE)
        if doubt and self.has_bounds:
            miss = max(miss, _IN_DOUBT)
        return GoalResult(self.name, self.wanted, value, not miss, gap, miss, interval, doubt)


@dataclass(frozen=True)
class GoalResult:
    """`gap` is the distance above the bounds (below, if negative); `miss` is relative."""

    name: str
    wanted: str
    value: float | None
    holds: bool
    gap: float
    miss: float
    interval: tuple[float, float] | None = None
    doubt: str = ""  # why rare games may yet overturn a sampled figure


@dataclass(frozen=True)
class Verdict:
    """Lower scores are better. Above 0 is the sum of the relative misses; met is 0 or below."""

    met: bool
    score: float
    goals: tuple[GoalResult, ...]

    @property
    def metrics(self) -> dict[str, float | None]:
        return {goal.name: goal.value for goal in self.goals}

    def _repr_html_(self) -> str:
        return goals_html(self.goals)


def goals_html(goals: Sequence[GoalResult], notes: Sequence[str] = ()) -> str:
    rows = [(goal.name, goal.wanted, goal.value, "yes" if goal.holds else "no") for goal in goals]
    return html_table(["goal", "wanted", "got", "met"], rows, notes)


class Objective:
    """Goals, given as the [goals] table of a goal file: {"moves": {"target": 50, "within": 1}}.

    >>> Objective({"moves": {"target": 50}}).check({"board": {"squares": 30}}).goals[0].wanted
    '50 ± 0.5'
    """

    def __init__(
        self, goals: Mapping[str, object], *, _file: str = "", _settings: Sequence[Setting] = ({},)
    ) -> None:
        self._settings = _settings
        self._table = table = Section({"goals": dict(goals)}, _file).table("goals")
        if not goals:
            table.fail("", "there are no goals.", "Add one, such as moves = { target = 50 }.")
        self._goals = tuple(_read_goal(name, spec) for name, spec in specs_of(table, ""))
        names = [goal.name for goal in self._goals]
        for name in names:
            if names.count(name) > 1:
                table.fail(name, "this goal is given twice.", "Keep one.")
        self._goals = tuple(
            replace(goal, name=goal.name + where, setting=number, where=where)
            for number, where in enumerate(map(in_words, _settings))
            for goal in self._goals
        )

    def check(self, game: GameOrPath) -> Verdict:
        """Analyze a game, and say which goals hold.

        >>> Objective({"moves": {"max": 30}}).check({"board": {"squares": 30}}).met
        True
        """
        game = as_game(game)
        return judge(self, measure(answers_of(game), metrics_of(self, game)))


def read_objective(top: Section) -> Objective:
    if any(kind in top for kind in KINDS):
        top.fail("", "this is a game, not a goal.", "`autotune init` writes a goal to start from.")
    goals = top.only(*GOAL_FILE_KEYS).table("goals").data
    return Objective(goals, _file=top.file, _settings=read_across(top.table("across")))


def of_one_game(objective: Objective) -> Objective | None:
    """Its goals on the game as it is: with no `across`, and no `change` from another."""
    goals = {name: spec for name, spec in objective._table.data.items() if name != "change"}
    return Objective(goals, _file=objective._table.file) if goals else None


def settings_of(objective: Objective) -> Sequence[Setting]:
    return objective._settings


def goals_of(objective: Objective) -> tuple[Goal, ...]:
    return objective._goals


def pushed(objective: Objective) -> list[Goal]:
    """The goals to minimize or maximize, in an order that doesn't depend on the file's."""
    return sorted((goal for goal in objective._goals if goal.push), key=lambda goal: goal.name)


def metrics_of(
    objective: Objective, game: Game, strict: bool = True, setting: int = 0
) -> list[Metric]:
    """Of the goals in one setting, which the game has been given already."""
    table = objective._table
    return [
        find_metric(goal.metric, game, table.file, table.path_of(goal.metric), strict)._replace(
            name=goal.name
        )
        for goal in objective._goals
        if goal.setting == setting
    ]


def judge(objective: Objective, analysis: Analysis) -> Verdict:
    results = [
        goal.result(
            analysis.metrics[goal.name],
            analysis.intervals.get(goal.name),
            analysis.doubts.get(goal.name, ""),
        )
        for goal in objective._goals
    ]
    score = sum(result.miss for result in results)
    met = not score
    if met and (pushes := pushed(objective)):
        # Squeezed below 0, so that no gain can make up for a miss.
        gain = sum(goal.push * stretch(analysis.metrics[goal.name] or 0) for goal in pushes)
        score = -0.5 - math.atan(gain / _SQUEEZE) / math.pi
    return Verdict(met, score, tuple(results))


def judge_estimates(objective: Objective, estimates: Estimates) -> Verdict:
    return judge(objective, analysis_of(estimates))


def stretch(value: float) -> float:
    """A logarithm that passes through 0, so that 1% counts the same in any metric."""
    return math.asinh(value * STRETCH)


def specs_of(table: Section, prefix: str) -> Iterator[tuple[str, Section]]:
    """Unquoted, `moves_percentile.90` is a table inside a table."""
    for key, value in table.data.items():
        definition = DEFINITIONS.get(prefix + key)
        takes_a_name = definition and definition.takes_a_name
        if not isinstance(value, dict):
            yield prefix + key, Section({"target": value}, table.file, table.path_of(key))
        elif value and all(
            inner not in _KEYS and (isinstance(item, dict) or inner.isdecimal() or takes_a_name)
            for inner, item in value.items()
        ):
            yield from specs_of(table.table(key), f"{prefix}{key}.")
        else:
            yield prefix + key, table.table(key)


def _read_goal(name: str, spec: Section) -> Goal:
    spec.only(*_KEYS)
    push = spec.flag("maximize") - spec.flag("minimize")
    if spec.flag("maximize") and spec.flag("minimize"):
        spec.fail("maximize", "it can't go with `minimize`.", "Keep one of the two.")
    spec.one_of("target", "min")
    spec.one_of("target", "max")
    definition = DEFINITIONS.get(name.partition(".")[0])
    read = spec.chance if definition and definition.is_chance else spec.number
    words = []
    if "target" in spec or "within" in spec:
        target = read("target")
        within = read("within") if "within" in spec else abs(target) / 100
        if within < 0:
            spec.fail("within", "this is below 0.", "Give the distance that is close enough.")
        low = float(target - within)
        high = float(target + within)
        words.append(f"{figure(float(target))} ± {figure(float(within))}")
    else:
        low = float(read("min")) if "min" in spec else -math.inf
        high = float(read("max")) if "max" in spec else math.inf
        if low > high:
            problem = f"the minimum {figure(low)} is above the maximum {figure(high)}."
            spec.fail("min", problem, "Swap them, or widen one.")
        if "min" in spec and "max" in spec:
            words.append(f"{figure(low)} to {figure(high)}")
        elif "min" in spec or "max" in spec:
            words.append(f"at least {figure(low)}" if "min" in spec else f"at most {figure(high)}")
    if push:
        words.append(f"as {'high' if push > 0 else 'low'} as it goes")
    if not words:
        fix = "Give it `target`, `min`, `max`, `minimize` or `maximize`."
        spec.fail("", "this goal asks for nothing.", fix)
    return Goal(name, low, high, push, ", ".join(words))

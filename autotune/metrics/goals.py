"""Goals on metrics, and the one score that they add up to."""

import math
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import TypeVar

from autotune.answers.answers import answers_of
from autotune.core.notebook import html_table
from autotune.core.section import Section
from autotune.core.words import figure
from autotune.formats.across import Setting, game_in, settings_in
from autotune.formats.load import KINDS, GameOrPath, as_game
from autotune.games.game import Game
from autotune.metrics.analysis import Analysis, analysis_of, measure
from autotune.metrics.evaluator import Estimates
from autotune.metrics.registry import DEFINITIONS, Metric, find_metric
from autotune.metrics.stars import names_for, stars_in

# Which a model's goal can't have.
DESIGN_KEYS = ("require", "across", "cases", "start_from", "lock")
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
    setting: int = 0  # which of those that `across` and [cases] give
    where: str = ""  # that setting in words, which end its name
    table: str = "goals"  # of the goal file, that has it
    star: str = ""  # the name that it has there, if that is one with a star

    @property
    def metric(self) -> str:
        return self.name.removesuffix(self.where)

    @property
    def written(self) -> str:
        return self.star or self.metric

    @property
    def key(self) -> str:
        return f"{self.table}.{self.written}"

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

    def __init__(self, goals: Mapping[str, object]) -> None:
        self._read(Section({"goals": dict(goals)}, ""))

    def _read(self, top: Section) -> None:
        self._file = top.file
        self._settings = settings_in(top)
        self._goals = tuple(
            replace(goal, name=goal.name + setting.words, setting=number, where=setting.words)
            for number, setting in enumerate(self._settings)
            for goal in _read_goals(setting.goals_in(top))
        )

    def check(self, game: GameOrPath) -> Verdict:
        """Analyze a game, and say which goals hold.

        >>> Objective({"moves": {"max": 30}}).check({"board": {"squares": 30}}).met
        True
        """
        game = as_game(game)
        whole = spelt_out(self, game)
        return judge(whole, measure(answers_of(game), metrics_of(whole, game)))


AnyObjective = TypeVar("AnyObjective", bound=Objective)


def read_objective(top: Section) -> Objective:
    """Its stars are yet to be `spelt_out`."""
    if any(kind in top for kind in KINDS):
        top.fail("", "this is a game, not a goal.", "`autotune init` writes a goal to start from.")
    objective = Objective.__new__(Objective)  # its constructor takes only [goals]
    objective._read(top.only(*GOAL_FILE_KEYS))
    return objective


def has_stars(objective: Objective) -> bool:
    return any(stars_in(goal.metric) and not goal.star for goal in objective._goals)


def spelt_out(objective: AnyObjective, game: Game) -> AnyObjective:
    """With a goal for each thing of this game that a star stands for."""
    if not has_stars(objective):
        return objective
    goals: list[Goal] = []
    for number, setting in enumerate(objective._settings):
        own = [goal for goal in objective._goals if goal.setting == number]
        goals += _spelt_out(own, game_in(game, setting, objective._file), objective._file)
    whole = copy(objective)
    whole._goals = tuple(goals)
    return whole


def _spelt_out(goals: Sequence[Goal], game: Game, file: str) -> list[Goal]:
    """Where two goals are on the same figure, the one with fewer stars counts, or the later."""
    found: dict[str, Goal] = {}
    for goal in goals:
        star = goal.metric if stars_in(goal.metric) else ""
        for metric in names_for(star, game, file, goal.key) if star else [goal.metric]:
            rival = found.get(metric)
            if not rival or stars_in(star) <= stars_in(rival.star):
                found[metric] = replace(goal, name=metric + goal.where, star=star)
    return list(found.values())


def of_one_game(objective: Objective) -> Objective | None:
    """The goals of its first setting, as if that were the game, and with no `change`."""
    first = copy(objective)
    first._settings = [Setting()]
    first._goals = tuple(
        replace(goal, name=goal.metric, where="")
        for goal in objective._goals
        if not goal.setting and goal.metric != "change"
    )
    return first if first._goals else None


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
    return [
        find_metric(goal.metric, game, objective._file, goal.key, strict)._replace(name=goal.name)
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


def _read_goals(table: Section) -> list[Goal]:
    if not table:
        table.fail("", "there are no goals.", "Add one, such as moves = { target = 50 }.")
    goals = [_read_goal(name, spec) for name, spec in specs_of(table, "")]
    names = [goal.name for goal in goals]
    for name in names:
        if names.count(name) > 1:
            table.fail(name, "this goal is given twice.", "Keep one.")
    return [replace(goal, table=table.path) for goal in goals]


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

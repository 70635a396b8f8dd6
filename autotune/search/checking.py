"""Checking a finished game against a whole goal file: in each setting, and by what it requires."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from autotune.answers.answers import Answers, answers_of
from autotune.core.files import parse_toml, read_text
from autotune.core.section import Section, shown
from autotune.core.words import listed
from autotune.formats import paths
from autotune.formats.across import Setting, game_in, steps_of
from autotune.formats.load import GameOrPath, as_game
from autotune.games.game import Game
from autotune.metrics.analysis import Analysis, describe, measure
from autotune.metrics.evaluator import seeing
from autotune.metrics.goals import (
    GoalResult,
    Objective,
    Verdict,
    goals_of,
    judge,
    metrics_of,
    read_objective,
    settings_of,
    spelt_out,
)
from autotune.metrics.registry import Metric
from autotune.process.names import CHANGE
from autotune.search.confirming import most_games
from autotune.search.reading import named_game
from autotune.search.spaces.distance import apart
from autotune.search.spaces.knobs import Parameter
from autotune.search.spaces.require import Givens, holds, read_require
from autotune.search.spaces.vary import read_vary

Asker = Callable[[Game], Answers]
Checked = tuple[Analysis, Verdict]


class GoalFile(Objective):
    def __init__(self, top: Section, own: Game | None = None) -> None:
        """`own` is the game that it names, which is otherwise read if `change` needs it."""
        vars(self).update(vars(read_objective(top)))
        self._top = top
        self._own = own

    def check(self, game: GameOrPath) -> Verdict:
        game = as_game(game)
        whole = spelt_out(self, game)
        return whole._verdict(game, whole._measured(game, answers_of))

    def _parameters(self, game: Game) -> dict[str, Parameter]:
        knobs = read_vary(self._top.table("vary"), paths.editable(game.document), game.worked_out)
        return {parameter.name: parameter for knob in knobs for parameter in knob.parameters}

    def _change(self, game: Game) -> float:
        top = self._top
        own = self._own or named_game(top)
        before = self._parameters(own)
        now = self._parameters(game)
        if before.keys() != now.keys():
            top.fail(
                "vary",
                f"{game.file} has other values than the goal's game.",
                "Give one of its results.",
            )
        shares = [apart(p.options, now[name].given, p.given) for name, p in before.items()]
        return float(sum(shares) / max(len(shares), 1))

    def _with_change(self, game: Game, metrics: Sequence[Metric]) -> list[Metric]:
        return seeing(
            metrics, lambda seen: self._change(game) if seen.what == CHANGE else seen.value
        )

    def _measured(self, game: Game, answers_to: Asker, strict: bool = True) -> Analysis:
        parts = [Analysis()]
        for number, setting in enumerate(settings_of(self)):
            one = game_in(game, setting, self._top.file)
            metrics = self._with_change(game, metrics_of(self, one, strict, number))
            parts.append(measure(answers_to(one), metrics))
        return joined(parts)

    def _verdict(self, game: Game, analysis: Analysis) -> Verdict:
        verdict = judge(self, analysis)
        # A case's values are no part of the design, and need not obey.
        settings = (Setting(setting.across) for setting in settings_of(self))
        games = [game_in(game, setting, self._top.file) for setting in settings]
        for source in read_require(self._top, Givens(game.numbers, game.tables)):
            if not all(holds(source, Givens(one.numbers, one.tables)) for one in games):
                broken = GoalResult(source.text, "required", 0, False, -1, 1)
                score = max(verdict.score, 0) + broken.miss
                verdict = replace(verdict, met=False, score=score, goals=(*verdict.goals, broken))
        return verdict


def load_objective(path: str | PathLike[str]) -> GoalFile:
    """Read the [goals] of a goal file, with its cases, `across` and `require`.

    >>> load_objective("configs/goal.toml").check("configs/games/hand_tuned.toml").met
    False
    """
    return GoalFile(Section(parse_toml(read_text(Path(path)), path), str(path)))


def checked(goal: GoalFile, game: Game, answers_to: Asker = answers_of) -> Checked:
    """For a game that may yet get the pieces that a goal asks about."""
    goal = spelt_out(goal, game)
    analysis = goal._measured(game, answers_to, strict=False)
    return analysis, goal._verdict(game, analysis)


def checked_closely(goal: GoalFile, game: Game) -> Checked:
    goal = spelt_out(goal, game)
    if _has_settings(goal):
        return checked(goal, game)
    return _closely(goal, answers_of(game), lambda answers: checked(goal, game, lambda _: answers))


def described(
    game: Game,
    answers: Answers,
    asked: list[Metric],
    goal: GoalFile,
    exact: bool,
    start: str | None,
    games: int | None,
) -> Checked:
    """The figures that are asked for, and those of the goal."""
    goal = spelt_out(goal, game)
    has_settings = _has_settings(goal)
    wanted = {m.name: m for m in asked + ([] if has_settings else metrics_of(goal, game))}
    metrics = goal._with_change(game, list(wanted.values()))

    def check(answers: Answers) -> Checked:
        analysis = describe(game, answers, metrics, exact)
        if has_settings:
            of_goals = goal._measured(game, partial(answers_of, start=start, games=games))
            analysis = joined([analysis, of_goals])
            analysis.notes.extend(filter(None, [note_on_own_setting(goal, game)]))
        return analysis, goal._verdict(game, analysis)

    return check(answers) if games or has_settings else _closely(goal, answers, check)


def _has_settings(objective: Objective) -> bool:
    return settings_of(objective) != [Setting()]


def _closely(goal: GoalFile, answers: Answers, check: Callable[[Answers], Checked]) -> Checked:
    """A close miss is played again, on as many games as a search may have needed to meet it."""
    analysis, verdict = check(answers)
    if answers.games and _is_too_close(goal, verdict):
        return check(answers.again(most_games(answers.games)))
    return analysis, verdict


def _is_too_close(objective: Objective, verdict: Verdict) -> bool:
    """Whether it misses only by the ends of sampled intervals."""
    if verdict.met:
        return False
    goals = {goal.name: goal for goal in goals_of(objective)}
    return all(
        missed.interval and missed.gap and not goals[missed.name].gap(missed.value or 0)
        for missed in verdict.goals
        if not missed.holds
    )


def note_on_own_setting(objective: Objective, game: Game) -> str:
    """Beside goals that are for other settings, figures of the file itself must say so."""
    settings = settings_of(objective)
    own = {path: _own_value(game, one, path) for one in settings for path in one.values}
    if not own:
        return ""
    where = ["each case"] if settings[-1].case else []
    where += ["each setting of `across`"] if settings[-1].across else []
    return (
        f"Only the goals are checked in {listed(where)}. The other figures are of the "
        f"game as its file has it, with {listed(own.values())}."
    )


def _own_value(game: Game, setting: Setting, path: str) -> str:
    document = paths.editable(game.document)
    steps, *others = steps_of(document, setting, path, "")
    if others:
        return f"its own {path}"
    try:
        value = paths.value_at(document, steps)
    except KeyError:
        value = paths.default_of(steps)
    return f"no {path}" if value is None else f"{path} = {shown(value)}"


def joined(parts: Iterable[Analysis]) -> Analysis:
    """The first, which gains the figures and the notes of the others."""
    whole, *others = parts
    for part in others:
        whole.metrics.update(part.metrics)
        whole.intervals.update(part.intervals)
        whole.doubts.update(part.doubts)
        whole.notes.extend([note for note in part.notes if note not in whole.notes])
    return whole

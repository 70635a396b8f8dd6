"""The figures of a draft. Each takes solving, and so minds the clock that its thread watches."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict
from statistics import mean

import pandas as pd

from autotune.answers.answers import Answers, answers_of
from autotune.core.clock import OutOfTime, checkpoint
from autotune.core.errors import InputError
from autotune.core.estimate import NoValue
from autotune.core.files import Document
from autotune.core.section import Section
from autotune.formats.across import game_in
from autotune.formats.load import read_game
from autotune.games.game import Game
from autotune.metrics.analysis import Analysis, analysis_of, describe
from autotune.metrics.evaluator import estimates_of
from autotune.metrics.goals import (
    Goal,
    GoalResult,
    Objective,
    Verdict,
    goals_of,
    metrics_of,
    settings_of,
    spelt_out,
)
from autotune.metrics.registry import DEFINITIONS, Metric, find_metric
from autotune.metrics.signatures import EXAMPLES, has
from autotune.metrics.stars import names_for
from autotune.metrics.strength import strength_of
from autotune.metrics.usual import is_listing, usual_metrics
from autotune.report import lengths
from autotune.report.plots import spread
from autotune.search.checking import GoalFile, checked, checked_closely
from autotune.studio.draft import GAME, GOAL, Draft, about
from autotune.studio.edits.editor import Editor
from autotune.studio.words import DesignersWords, without_bounds

_HEADLINES = (
    "minutes",
    "rounds",
    "first_player_wins",
    "wins",
    "matchup_gap",
    "role_gap",
    "moves",
    "turns",
    "black_hole",
    "finish_before_bankruptcy",
)
_MOST_HEADLINES = 5
_STARS = ("worth.*", "role_wins.*", "matchup.*.*")  # that are offered as goals
_MOST_OF_A_STAR = 100  # that are offered one by one too. Any other is had by changing "Of"
# A new goal on one of these begins with one bound, where others begin with a target.
_FIRST_BOUNDS = dict.fromkeys(["worth.*", "worth_min"], "min")
_FIRST_BOUNDS |= dict.fromkeys(["worth_max", "matchup_gap", "role_gap", "seat_gap"], "max")


def goal_of(draft: Draft, saved: Draft) -> GoalFile | None:
    """None until it has a goal. `change` is measured from the saved game."""
    goal = draft.goal
    if not goal.get("goals") and not goal.get("cases"):
        return None
    own = draft.game
    with suppress(InputError):
        own = saved.game
    return spelt_out(GoalFile(Section(goal, GOAL), own), draft.game)


def _meanings(goal: Objective, game: Game, is_strong: bool) -> dict[str, str]:
    return {
        metric.name: metric.meaning_for(is_strong)
        for number, setting in enumerate(settings_of(goal))
        for metric in metrics_of(goal, game_in(game, setting, GOAL), False, number)
    }


def _headlines(game: Game, answers: Answers) -> list[Metric]:
    usual = [one for one in usual_metrics(game, answers) if not is_listing(one.name, game)]
    return ([one for one in usual if one.name in _HEADLINES] or usual)[:_MOST_HEADLINES]


def bars_of(length: pd.DataFrame) -> Document | None:
    """None if the game never ends."""
    unit = length.columns[0]
    bars = spread(length, unit)
    plot = {"unit": unit, "x": bars["x"], "y": bars["y"], "sampled": "chance low" in length}
    return plot if sum(bars["y"]) else None


def _length(game: Game, answers: Answers) -> Document | None:
    with suppress(NoValue):
        return bars_of(lengths.of_a_game(game, answers))
    return None


def goal_row(goal: Goal, result: GoalResult, words: DesignersWords) -> Document:
    ends = [words.figure(goal, end) for end in result.interval or ()]
    return asdict(result) | {
        "title": words.title(goal),
        "shown": words.figure(goal, result.value),
        "wanted": words.wanted(goal),
        "between": " to ".join(ends),
    }


def _plain_row(metric: Metric, analysis: Analysis, words: DesignersWords) -> Document:
    """Of a figure that has no goal."""
    goal = without_bounds(metric.name)
    value = analysis.metrics[metric.name]
    interval = analysis.intervals.get(metric.name)
    row = goal_row(goal, goal.result(value, interval, analysis.doubts.get(metric.name, "")), words)
    del row["holds"]
    return row | {"meaning": words.themed(metric.meaning), "is_chance": metric.is_chance}


def _goal_rows(goal: GoalFile, verdict: Verdict, game: Game, is_strong: bool) -> list[Document]:
    words = DesignersWords(game)
    meanings = _meanings(goal, game, is_strong)
    goals = goals_of(goal)
    rows = [
        goal_row(one, result, words)
        | {
            "meaning": words.themed(meanings[one.name]),
            "metric": one.written if one.table == "goals" else None,  # a case has no form
            "bounds": [one.low, one.high],
        }
        for one, result in zip(goals, verdict.goals, strict=False)
    ]
    broken = verdict.goals[len(goals) :]  # of `require`
    return rows + [
        asdict(one) | {"title": one.name, "shown": "no", "metric": None} for one in broken
    ]


def _titled(note: str, rows: list[Document]) -> str:
    """A note on a figure begins with its name."""
    for row in sorted(rows, key=lambda row: -len(row["name"])):
        if note.startswith(f"{row['name']} "):
            return f"“{row['title']}”{note.removeprefix(row['name'])}"
    return note


def figures(draft: Draft, saved: Draft) -> Document:
    with about(GAME):
        game = draft.game
        goal = goal_of(draft, saved)
        answers = answers_of(game)
        if goal:
            analysis, verdict = checked_closely(goal, game)
            rows = _goal_rows(goal, verdict, game, bool(answers.strong))
        else:
            analysis = describe(game, answers, shown := _headlines(game, answers))
            rows = [_plain_row(one, analysis, DesignersWords(game)) for one in shown]
        length = _length(game, answers)
        strength = strength_of(answers) if answers.games else None
    said_apart = strength.around() if strength else []
    return {
        "met": verdict.met if goal else None,
        "rows": rows,
        "notes": [_titled(note, rows) for note in analysis.notes if note not in said_apart],
        "warnings": strength.warnings if strength else [],
        "evidence": strength.evidence if strength else [],
        "length": length,
    }


def _other_metrics(game: Game, listed: list[Metric]) -> Iterator[Metric]:
    """Those that aren't usual, but suit the game, each with an example of its argument."""
    stems = {one.name.partition(".")[0] for one in listed}
    if game.has_pawns:  # a pawn "wins" at any ending, and as if it had no rivals
        stems |= {"wins"} if game.players else {"wins", "nobody_wins"}
    else:  # only a pawn falls into a hole
        stems |= {"black_hole", "lost_within"}
    for stem, definition in DEFINITIONS.items():
        may_be_placed = game.board and definition.needs in ("portals", "pieces")
        if stem not in stems and (has(game, definition.needs) or may_be_placed):
            name = f"{stem}.{EXAMPLES[definition.argument]}" if definition.argument else stem
            with suppress(InputError):
                yield find_metric(name, game, GAME, "", strict=False)


def _members(star: str, game: Game) -> list[str]:
    """The metrics that it stands for. There are none unless it suits the game."""
    with suppress(InputError):
        return names_for(star, game, GAME, "")
    return []


def _star_row(star: str, members: list[str], analysis: Analysis, game: Game) -> Document:
    """Its first goal is near the least of their figures, or else near their middle."""
    values = [value for name in members if (value := analysis.metrics.get(name)) is not None]
    middle = min if _FIRST_BOUNDS.get(star) == "min" else mean
    return {
        "name": star,
        "title": DesignersWords(game).title(without_bounds(star)),
        "meaning": f"one goal for each of the {len(members)}",
        "value": middle(values) if values else None,
        "shown": "",
    }


def _glance_at(answers: Answers, listed: list[Metric]) -> Analysis:
    """Worths take the longest, and so come last. Strong play would have to learn for each."""
    worths = [one for one in listed if one.name.startswith("worth")]
    estimates = estimates_of(answers, (one for one in listed if not one.name.startswith("worth")))
    estimates |= estimates_of(answers, [] if answers.strong else worths)
    analysis = analysis_of(estimates)
    for one in worths:
        analysis.metrics.setdefault(one.name, None)
    return analysis


def metric_list(
    draft: Draft, briefly: Callable[[], AbstractContextManager[object]]
) -> list[Document]:
    """All that suit the game, with the values that can be worked out `briefly`."""
    with about(GAME):
        answers = answers_of(game := draft.game)
        listed = [one for one in usual_metrics(game, answers) if not is_listing(one.name, game)]
        stars = {star: members for star in _STARS if (members := _members(star, game))}
        known = {one.name for one in listed}
        each = (name for members in stars.values() for name in members[:_MOST_OF_A_STAR])
        listed += [find_metric(name, game, GAME, "") for name in each if name not in known]
        listed += list(_other_metrics(game, listed))
        listed.sort(key=lambda one: one.name.partition(".")[0] not in (*_HEADLINES, "ends_at"))
        with briefly():
            analysis = _glance_at(answers, listed)
    listed = [one._replace(meaning=one.meaning_for(bool(answers.strong))) for one in listed]
    rows = [_plain_row(one, analysis, DesignersWords(game)) for one in listed]
    for star, members in stars.items():
        first = next(index for index, row in enumerate(rows) if row["name"] in members)
        rows.insert(first, _star_row(star, members, analysis, game))
    return [row | {"first_bound": _FIRST_BOUNDS.get(row["name"])} for row in rows]


def shades(draft: Draft, saved: Draft, name: str, to: int | None, end: str) -> Iterator[Document]:
    """What an end of a piece would do on each square that can take it, the nearest first."""
    editor = Editor(draft)
    words = DesignersWords(draft.game)
    goal = goal_of(draft, saved) or GoalFile(Section({"goals": {"moves": {"min": 0}}}, GOAL))
    titles = {one.name: words.title(one) for one in goals_of(goal)}
    first = goals_of(goal)[0]
    piece = editor.find(name, to)
    with suppress(OutOfTime):
        for at in sorted(draft.game.places.numbers, key=lambda at: abs(at - piece.entry[end])):
            checkpoint()
            with suppress(InputError):
                game = read_game(editor.moved(piece, {end: at}), GAME)
                _, verdict = checked(goal, game)
                checkpoint()  # or else its figures may be cut short
                value = verdict.goals[0].value
                yield {
                    "at": at,
                    "score": verdict.score,
                    "name": first.name,
                    "title": titles[first.name],
                    "value": value,
                    "shown": words.figure(first, value),
                    "missed": [titles.get(g.name, g.name) for g in verdict.goals if not g.holds],
                }

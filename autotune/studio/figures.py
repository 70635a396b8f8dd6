"""The figures of a draft. Each takes solving, and so minds the clock that its thread watches."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict

from autotune.core.clock import OutOfTime, checkpoint
from autotune.core.errors import InputError
from autotune.core.estimate import NoValue
from autotune.core.files import Document
from autotune.core.section import Section
from autotune.formats.across import game_in
from autotune.formats.load import read_game
from autotune.games.game import Game
from autotune.metrics.analysis import describe, measure
from autotune.metrics.evaluator import Answers, answers_of
from autotune.metrics.goals import Objective, goals_of, metrics_of, settings_of
from autotune.metrics.registry import DEFINITIONS, Metric, find_metric
from autotune.metrics.signatures import EXAMPLES, has
from autotune.metrics.usual import is_listing, usual_metrics
from autotune.report import lengths
from autotune.report.plots import spread
from autotune.search.checking import GoalFile, checked
from autotune.studio.draft import GAME, GOAL, Draft, about
from autotune.studio.pieces import Editor

_HEADLINES = (
    "minutes",
    "rounds",
    "first_player_wins",
    "wins",
    "moves",
    "turns",
    "black_hole",
    "finish_before_bankruptcy",
)
_MOST_HEADLINES = 5


def goal_of(draft: Draft, saved: Draft) -> GoalFile | None:
    """None until it has a goal. `change` is measured from the saved game."""
    if not (goal := draft.goal).get("goals"):
        return None
    own = draft.game
    with suppress(InputError):
        own = saved.game
    return GoalFile(Section(goal, GOAL), own)


def _meanings(goal: Objective, game: Game) -> dict[str, str]:
    own = metrics_of(goal, game_in(game, settings_of(goal)[0], GOAL), strict=False)
    return {
        one.name: metric.meaning
        for one, metric in zip(goals_of(goal), own * len(settings_of(goal)), strict=True)
    }


def _headlines(game: Game, answers: Answers) -> list[Metric]:
    usual = [one for one in usual_metrics(game, answers) if not is_listing(one.name, game)]
    return ([one for one in usual if one.name in _HEADLINES] or usual)[:_MOST_HEADLINES]


def _length(game: Game, answers: Answers) -> Document | None:
    with suppress(NoValue):
        frame = lengths.of_a_game(game, answers)
        bars, is_sampled = spread(frame, frame.columns[0]), "chance low" in frame
        if sum(bars["y"]):
            return {"unit": frame.columns[0], "x": bars["x"], "y": bars["y"], "sampled": is_sampled}
    return None


def figures(draft: Draft, saved: Draft) -> Document:
    with about(GAME):
        game, goal = draft.game, goal_of(draft, saved)
        answers = answers_of(game)
        if goal:
            (analysis, verdict), meanings = checked(goal, game, strict=False), _meanings(goal, game)
            metrics = {one.name: one.metric for one in goals_of(goal)}
            rows = [
                asdict(one)
                | {"meaning": meanings.get(one.name, ""), "metric": metrics.get(one.name)}
                for one in verdict.goals
            ]
        else:
            analysis = describe(game, answers, shown := _headlines(game, answers))
            rows = [
                {"name": one.name, "meaning": one.meaning, "value": analysis.metrics[one.name]}
                | {"interval": analysis.intervals.get(one.name)}
                for one in shown
            ]
        length = _length(game, answers)
    return {
        "met": verdict.met if goal else None,
        "rows": rows,
        "notes": analysis.notes,
        "length": length,
    }


def metric_list(draft: Draft) -> list[Document]:
    """All that suit the game, with the values that there is time for."""
    with about(GAME):
        answers = answers_of(game := draft.game)
        listed = {
            one.name: one for one in usual_metrics(game, answers) if not is_listing(one.name, game)
        }
        for stem, definition in DEFINITIONS.items():
            name = stem + f".{EXAMPLES.get(definition.argument)}" * bool(definition.argument)
            is_new = not any(known.partition(".")[0] == stem for known in listed)
            if is_new and (
                has(game, definition.needs)
                or (game.board and definition.needs in ("portals", "pieces"))
            ):
                with suppress(InputError):
                    listed[name] = find_metric(name, game, GAME, "", strict=False)
        values = measure(answers, listed.values()).metrics
    return [{"name": n, "meaning": one.meaning, "value": values[n]} for n, one in listed.items()]


def shades(draft: Draft, saved: Draft, name: str, to: int | None, end: str) -> Iterator[Document]:
    """What an end of a piece would do on each square that can take it, the nearest first."""
    editor, goal = (
        Editor(draft),
        goal_of(draft, saved) or GoalFile(Section({"goals": {"moves": {"min": 0}}}, GOAL)),
    )
    piece = editor.find(name, to)
    with suppress(OutOfTime):
        for at in sorted(draft.game.places.numbers, key=lambda at: abs(at - piece.entry[end])):
            checkpoint()
            with suppress(InputError):
                _, verdict = checked(
                    goal, read_game(editor.moved(piece, {end: at}), GAME), strict=False
                )
                checkpoint()  # or else its figures may be cut short
                first, missed = verdict.goals[0], [g.name for g in verdict.goals if not g.holds]
                yield {
                    "at": at,
                    "score": verdict.score,
                    "name": first.name,
                    "value": first.value,
                    "missed": missed,
                }

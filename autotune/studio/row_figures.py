"""The figures that stand beside a table's rows: of an option, and of a role."""

from itertools import product
from typing import NamedTuple

from autotune.answers.answers import Answers, answers_of
from autotune.core.files import Document
from autotune.core.section import Section
from autotune.core.words import listed
from autotune.games.game import Game
from autotune.metrics.evaluator import Estimates, estimates_of
from autotune.metrics.registry import find_metric
from autotune.studio.draft import GAME
from autotune.studio.words import DesignersWords, without_bounds


class _Figure(NamedTuple):
    stem: str  # of its metric
    title: str
    meaning: str


_WORTH = _Figure("worth", "Worth", "what best play loses if it may not take this row")
_TAKEN = _Figure("chosen", "Taken", "how often this row is taken, where it is a free choice")
_WINS = _Figure("role_wins", "Wins", "the chance to win of a player who has this role")
_STAGES = {"use": (_WINS, _TAKEN), "worth": (_WORTH,)}  # worths take longer, and so come apart
_NO_FIGURE = "\u2013"


def _names_with(figure: _Figure, table: str, game: Game) -> list[str]:
    """The rows of a table that have this figure."""
    names = list(game.tables[table].index)
    if figure is not _WINS:
        return [name for name in names if name in game.options]
    are_roles = game.players and game.players.roles == table
    return names if are_roles else []


def _beside(name: str, figure: _Figure, estimates: Estimates, game: Game) -> Document:
    metric = f"{figure.stem}.{name}"
    estimate = estimates[metric]
    if estimate.value is None:
        return {"name": name, "value": None, "shown": _NO_FIGURE}
    value = float(estimate.value)
    shown = DesignersWords(game).figure(without_bounds(metric), value)
    return {
        "name": name,
        "value": value,
        "shown": f"≈ {shown}" if estimate.sampled_interval else shown,
    }


def _notes(figure: _Figure, names: list[str], estimates: Estimates) -> list[str]:
    """Why a row has no figure, or one that may be off. Each reason is given once."""
    by_reason: dict[str, list[str]] = {}
    for name in names:
        estimate = estimates[f"{figure.stem}.{name}"]
        if reason := estimate.why if estimate.value is None else estimate.doubt:
            by_reason.setdefault(reason, []).append(name)
    notes = []
    for reason, own in by_reason.items():
        whose = "" if own == names else f" of {listed(own)}"
        notes.append(f"“{figure.title}”{whose} {reason}")
    return notes


def _worths_left_out(names: list[str]) -> Document:
    meaning = "what strong play loses if it may not take this row"
    note = (
        f"“{_WORTH.title}” is {meaning}. It has to learn for each row, which is too slow to follow "
        "your edits. To see them all, add a goal on the worths, or run `autotune explain`."
    )
    rows = [{"name": name, "value": None, "shown": _NO_FIGURE} for name in names]
    return {"title": _WORTH.title, "meaning": meaning, "rows": rows, "notes": [note]}


def _column(figure: _Figure, names: list[str], game: Game, answers: Answers) -> Document:
    if figure is _WORTH and answers.strong:
        return _worths_left_out(names)
    metrics = [find_metric(f"{figure.stem}.{name}", game, GAME, "") for name in names]
    estimates = estimates_of(answers, metrics)
    rows = [_beside(name, figure, estimates, game) for name in names]
    meaning = figure.meaning
    if figure is _WORTH and any(row["value"] is not None for row in rows):
        meaning += f", counted in {answers.worths.contest.stake.value}"
    notes = [f"“{figure.title}” is {meaning}.", *_notes(figure, names, estimates)]
    return {"title": figure.title, "meaning": meaning, "rows": rows, "notes": notes}


def row_figures(game: Game, stage: str) -> list[Document]:
    """A column for each figure of this stage, and each table that has it."""
    figures = _STAGES[Section({"stage": stage}, "").choice("stage", _STAGES)]
    answers = answers_of(game)
    return [
        {"table": table} | _column(figure, names, game, answers)
        for figure, table in product(figures, game.tables)
        if (names := _names_with(figure, table, game))
    ]

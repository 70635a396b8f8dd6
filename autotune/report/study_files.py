"""The files that a study folder offers. All of them follow from its journal."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import pandas as pd

from autotune.core.files import free_name, write_whole
from autotune.formats.load import read_game
from autotune.formats.table_sheets.linking import as_written, notes_on
from autotune.games.game import Game
from autotune.report.pictures.draw import can_draw, draw
from autotune.report.result_files import (
    holds_one_of,
    keep_if_edited,
    notes_on_formulas,
    remove_result,
    sheet_paths,
    text_in,
    trial_in,
    write_result,
)
from autotune.report.tables import to_csv
from autotune.search.strategies.choose import AnyProblem
from autotune.simulator.python.source import trace
from autotune.study import selection
from autotune.study.findings import advised
from autotune.study.folder import GAME, INFO, JOURNAL, Study
from autotune.study.trial import Trial

BEST = "best.toml"
REPORT = "report.html"
TRIALS = "trials.csv"
ADVICE = "advice"


def column_of(figure: str) -> str:
    """A model may give a figure the name of one of our own columns."""
    taken = ("trial", "met", "score", "games", "confirmed", "failure", "boards_scored")
    return f"{figure} (figure)" if figure in taken else figure


def trials_frame(study: Study, first: int | None = None) -> pd.DataFrame:
    rows = []
    for trial in study.trials[:first]:
        row: dict[str, object] = {"trial": trial.number, "met": trial.met, "score": trial.score}
        for name, value in trial.metrics.items():
            row[column := column_of(name)] = value
            if name in trial.intervals:
                row[f"{column} low"], row[f"{column} high"] = trial.intervals[name]
        if study.is_played:
            row |= {"games": trial.games, "confirmed": bool(trial.confirmation)}
            row |= {"failure": trial.failure.rpartition("\n")[2]}
            row["score"] = None if trial.failure else trial.score
        params = {f"{k} (parameter)" if k in row else k: v for k, v in trial.params.items()}
        rows.append(row | params | {"boards_scored": trial.scored})
    return pd.DataFrame(rows) if rows else pd.DataFrame(columns=["trial", "met", "score"])


def file_name(trial: Trial) -> str:
    return f"trial_{trial.number:04}.toml"


def _replace(study: Study, path: Path, text: str, before: str) -> None:
    """`before` is what we may have written there."""
    if path.exists() and not holds_one_of(path, list(filter(None, [text, before]))):
        kept = path.rename(free_name(path.with_stem(f"{path.stem}.edited")))
        study.notes.append(f"{path} had been edited. That version is now {kept.name}.")
    write_whole(path, text)


@contextmanager
def unless_held_open(study: Study, path: Path) -> Iterator[None]:
    """Windows won't let a file be replaced while Excel has it. The run's result doesn't need it."""
    try:
        yield
    except PermissionError:
        study.notes.append(
            f"{path} is out of date: another program has it open. Close it before the next run."
        )


def _write_boards(study: Study, folder: Path, trials: list[Trial]) -> None:
    folder.mkdir(exist_ok=True)
    for trial in trials:
        if not (folder / file_name(trial)).exists():
            write_result(study, trial, folder / file_name(trial))


def _write_only(study: Study, folder: Path, trials: list[Trial]) -> None:
    """Those that were there before are taken away."""
    if not trials and not folder.exists():
        return
    _write_boards(study, folder, trials)
    there = {path.name for path in folder.iterdir()} - set(map(file_name, trials))
    for gone in (trial for trial in study.trials if file_name(trial) in there):
        keep_if_edited(study, path := folder / file_name(gone), [gone])
        remove_result(study, path)
        path.with_suffix(".svg").unlink(missing_ok=True)


def game_of(study: Study, trial: Trial) -> Game | None:
    """None for a model, whose code a report never runs."""
    document = trial.document(study.game)
    return None if study.is_played else read_game(document, str(study.folder / GAME))


def picture_of(study: Study, trial: Trial, with_rules: bool = True) -> str:
    game = game_of(study, trial)
    return draw(game, rules=with_rules) if game and can_draw(game) else ""


def _write_best(study: Study, best: Trial) -> None:
    path = study.folder / BEST
    sheets = list(sheet_paths(study, path).values())
    with unless_held_open(study, sheets[0]) if sheets else nullcontext():
        keep_if_edited(study, path, [trial_in(study, path) or best, best])
        write_result(study, best, path)
    if sheets:
        study.notes += notes_on(as_written(study.game), GAME, study.sheets)
        study.notes += notes_on_formulas(study, best, path)


def write_results(study: Study) -> None:
    if best := selection.best(study.trials, study.objective):
        _write_best(study, best)
    _write_boards(study, study.folder / "boards", [trial for trial in study.trials if trial.kept])
    _write_only(study, study.folder / "front", selection.trade_offs(study.trials, study.objective))
    _write_only(study, study.folder / ADVICE, named := advised(study))
    for trial in named:
        if picture := picture_of(study, trial):
            write_whole((study.folder / ADVICE / file_name(trial)).with_suffix(".svg"), picture)
    for trial in study.trials:
        path = study.folder / "failures" / f"trial_{trial.number:04}.txt"
        if trial.failure and not path.exists():
            path.parent.mkdir(exist_ok=True)
            write_whole(path, "\n".join([*trial.words, "", trial.failure, ""]))
    path = study.folder / TRIALS
    rows = len(study.trials)
    if path.exists():
        rows = sum(1 for _ in csv.reader(io.StringIO(text_in(path)))) - 1
    with unless_held_open(study, path):
        _replace(study, path, to_csv(trials_frame(study)), to_csv(trials_frame(study, rows)))


def write_own_files(study: Study, problem: AnyProblem) -> None:
    """What a model itself writes about the best candidate, such as its program as CSV."""
    best = selection.best(study.trials, study.objective)
    try:
        texts = problem.files(best) if best else {}
        earlier = trial_in(study, study.folder / BEST) if texts else None
        before = problem.files(earlier) if earlier else {}
    except Exception as error:
        study.notes.append(f"The model's `files` failed:\n{trace(error)}")
        return
    ours = {BEST, REPORT, INFO, JOURNAL, TRIALS, "notes.json", *(problem.copies() if texts else ())}
    for name, text in texts.items():
        if re.fullmatch(r"[\w -]+\.\w+", name) and name.lower() not in ours:
            _replace(study, study.folder / name, str(text), str(before.get(name, "")))
            study.notes.append(f"The model wrote {study.folder / name}.")
        else:
            study.notes.append(f"The model's file {name!r} needs a plain name of its own.")

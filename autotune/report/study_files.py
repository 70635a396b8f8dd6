"""The files that a study folder offers. All of them follow from its journal."""

import re
from pathlib import Path

import pandas as pd

from autotune.core.files import to_toml, write_whole
from autotune.core.words import figure, printable
from autotune.report.tables import to_csv
from autotune.search.strategies.choose import AnyProblem
from autotune.simulator.python.source import trace
from autotune.study import selection
from autotune.study.folder import INFO, JOURNAL, Study
from autotune.study.trial import Trial

BEST, REPORT = "best.toml", "report.html"


def column_of(figure: str) -> str:
    """A model may give a figure the name of one of our own columns."""
    taken = ("trial", "met", "score", "games", "confirmed", "failure", "boards_scored")
    return f"{figure} (figure)" if figure in taken else figure


def trials_frame(study: Study) -> pd.DataFrame:
    rows = []
    for trial in study.trials:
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


def _text(study: Study, trial: Trial) -> str:
    lines = [f"Trial {trial.number}. It {'meets' if trial.met else 'does not meet'} the goal."]
    for goal in trial.verdict(study.objective).goals:
        interval = " (95%: {} to {})".format(*map(figure, goal.interval)) if goal.interval else ""
        lines.append(f"{goal.name} = {figure(goal.value)}{interval}; wanted {goal.wanted}")
    header = "".join(f"# {' '.join(printable(line).splitlines())}\n" for line in lines)
    return f"{header}\n{to_toml(trial.document(study.game))}"


def _write_boards(study: Study, folder: Path, trials: list[Trial]) -> None:
    folder.mkdir(exist_ok=True)
    for trial in trials:
        if not (folder / file_name(trial)).exists():
            write_whole(folder / file_name(trial), _text(study, trial))


def write_results(study: Study) -> None:
    if best := selection.best(study.trials, study.objective):
        write_whole(study.folder / BEST, _text(study, best))
    _write_boards(study, study.folder / "boards", [trial for trial in study.trials if trial.kept])
    if front := selection.trade_offs(study.trials, study.objective):
        folder = study.folder / "front"
        _write_boards(study, folder, front)
        for beaten in {file_name(trial) for trial in study.trials} - set(map(file_name, front)):
            (folder / beaten).unlink(missing_ok=True)
    for trial in study.trials:
        path = study.folder / "failures" / f"trial_{trial.number:04}.txt"
        if trial.failure and not path.exists():
            path.parent.mkdir(exist_ok=True)
            write_whole(path, "\n".join([*trial.words, "", trial.failure, ""]))
    write_whole(study.folder / "trials.csv", to_csv(trials_frame(study)))


def write_own_files(study: Study, problem: AnyProblem) -> None:
    """What a model itself writes about the best candidate, such as its program as CSV."""
    best = selection.best(study.trials, study.objective)
    try:
        texts = problem.files(best) if best else {}
    except Exception as error:
        study.notes.append(f"The model's `files` failed:\n{trace(error)}")
        return
    ours = {BEST, REPORT, INFO, JOURNAL, "trials.csv", *(problem.copies() if texts else ())}
    for name, text in texts.items():
        if re.fullmatch(r"[\w -]+\.\w+", name) and name.lower() not in ours:
            write_whole(study.folder / name, str(text))
            study.notes.append(f"The model wrote {study.folder / name}.")
        else:
            study.notes.append(f"The model's file {name!r} needs a plain name of its own.")

"""The files that a study folder offers. All of them follow from its journal."""

from pathlib import Path

import pandas as pd

from autotune.core.files import to_toml, write_whole
from autotune.core.words import figure, printable
from autotune.report.tables import to_csv
from autotune.study import selection
from autotune.study.folder import Study
from autotune.study.trial import Trial

BEST, REPORT = "best.toml", "report.html"


def trials_frame(study: Study) -> pd.DataFrame:
    rows = []
    for trial in study.trials:
        row = {"trial": trial.number, "met": trial.met, "score": trial.score, **trial.metrics}
        for name, ends in trial.intervals.items():
            row[f"{name} low"], row[f"{name} high"] = ends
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
    write_whole(study.folder / "trials.csv", to_csv(trials_frame(study)))

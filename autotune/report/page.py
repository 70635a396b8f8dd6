"""The HTML report: one file, which needs no network."""

from importlib.resources import files
from typing import Any

import jinja2
import pandas as pd

from autotune.core.words import figure, printable
from autotune.games.game import Game
from autotune.games.load import read_game
from autotune.objective.analysis import describe, is_listing, usual_metrics
from autotune.objective.figures import Figures
from autotune.objective.goals import Verdict
from autotune.report import plots
from autotune.report.pictures.draw import can_draw, draw
from autotune.report.study_files import file_name, trials_frame
from autotune.study import selection
from autotune.study.findings import findings
from autotune.study.folder import GAME, Study
from autotune.study.trial import Trial

_GALLERY = 24
_TABLE_ROWS = 500


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value) if isinstance(value, str) else figure(None if pd.isna(value) else value)


def render(template: str, **context: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("autotune.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters["cell"] = _cell
    plotly = (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")
    return environment.get_template(template).render(plotly=plotly, **context)


def _about(game: Game, start: str | None = None) -> dict[str, Any]:
    figures = Figures(game.chain_from(start))
    metrics = usual_metrics(game, figures)
    analysis = describe(game, figures, metrics)
    return {
        "title": game.name,
        "picture": draw(game) if can_draw(game) else "",
        "analysis": analysis,
        "metrics": [metric for metric in metrics if not is_listing(metric.name, game)],
        "game_plots": plots.game_plots(figures, analysis),
    }


def game_page(game: Game, verdict: Verdict | None, start: str | None) -> str:
    return render("report.html", verdict=verdict, **_about(game, start))


def game_of(study: Study, trial: Trial) -> Game:
    return read_game(trial.document(study.game), str(study.folder / GAME))


def picture_of(study: Study, trial: Trial) -> str:
    game = None if study.is_played else game_of(study, trial)
    return draw(game) if game and can_draw(game) else ""


def study_page(study: Study) -> str:
    best = selection.best(study.trials, study.objective)
    context: dict[str, Any] = {"title": study.folder.name, "findings": findings(study)}
    context["findings"][:0] = [note for note in study.notes if "damaged" in note]
    if best is None:
        return render("report.html", **context)
    trials, front = trials_frame(study), selection.trade_offs(study.trials, study.objective)
    shown = front or [trial for trial in study.trials if trial.kept]
    context |= {"played": True} if study.is_played else _about(game_of(study, best))
    return render(
        "report.html",
        **context,
        verdict=best.verdict(study.objective),
        best=best,
        search_plots=plots.search_plots(study, trials),
        scored=sum(trial.scored for trial in study.trials),
        trial_count=len(trials),
        trials=trials.sort_values("score", kind="stable").head(_TABLE_ROWS),
        board_count=len(shown),
        gallery=[
            (
                trial,
                picture_of(study, trial),
                f"{'front' if front else 'boards'}/{file_name(trial)}",
            )
            for trial in shown[:_GALLERY]
        ],
    )

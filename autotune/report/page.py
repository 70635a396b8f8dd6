"""The HTML report: one file, which needs no network."""

import re
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from typing import NamedTuple

import jinja2
import pandas as pd
from markupsafe import Markup, escape

from autotune.answers.answers import Answers, answers_of
from autotune.core.clock import Clock, OutOfTime, watching
from autotune.core.estimate import NoValue
from autotune.core.files import Value
from autotune.core.words import figure, printable
from autotune.games.game import Game
from autotune.metrics.analysis import Analysis, describe, measure
from autotune.metrics.goals import Objective, Verdict
from autotune.metrics.registry import Metric
from autotune.metrics.signatures import has
from autotune.metrics.strength import strength_of
from autotune.metrics.usual import is_listing, usual_metrics
from autotune.process.queries import AT_THE_TABLE, WITH_THE_PURSE
from autotune.report import choices, plots
from autotune.report.choice_maps import maps
from autotune.report.choice_notes import notes_on_choices
from autotune.report.front import front_plots
from autotune.report.game_plots import game_plots, outcome_plots
from autotune.report.habits.sentences import habits_of
from autotune.report.pictures.draw import can_draw, draw
from autotune.report.roles import role_tables
from autotune.report.strength_plots import strength_plots
from autotune.report.study_files import ADVICE, BEST, file_name, game_of, picture_of, trials_frame
from autotune.report.worth.ranking import ranking_of
from autotune.search.checking import note_on_own_setting
from autotune.study import selection
from autotune.study.findings import advised, findings
from autotune.study.folder import Study
from autotune.study.trial import Trial

_GALLERY = 24
_FRONT_PICTURES = 60  # more would hold up the end of a run
_TABLE_ROWS = 500
_SHOWN_CHOICES = 30
_IN_BACKTICKS = re.compile(r"`([^`\n]+)`")


class _Card(NamedTuple):
    trial: Trial
    drawing: str
    file: str


def _cell(value: Value) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value) if isinstance(value, str) else figure(None if pd.isna(value) else value)


def _with_code(sentence: str) -> Markup:
    """Our sentences have names in backticks, as a terminal shows them. Nothing else is markup."""
    return Markup(_IN_BACKTICKS.sub(r"<code>\1</code>", str(escape(printable(sentence)))))


def render(template: str, **context: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("autotune.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters["cell"] = _cell
    environment.filters["with_code"] = _with_code
    plotly = (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")
    return environment.get_template(template).render(plotly=plotly, **context)


def _takes_money(metric: Metric) -> bool:
    return any(
        isinstance(query, WITH_THE_PURSE + AT_THE_TABLE) for query in metric.formula.queries()
    )


def _about(
    game: Game, start: str | None = None, clock: Clock | None = None, asked: Sequence[Metric] = ()
) -> dict[str, object]:
    """Figures and plots that the `clock` has no time for are left out, with a note."""
    about: dict[str, object] = {"title": game.name, "picture": draw(game) if can_draw(game) else ""}
    with suppress(OutOfTime), watching(clock):
        about |= _figures(game, start, asked)
    return about | {"is_cut_short": bool(clock and clock.overdue())}


def _figures(game: Game, start: str | None, asked: Sequence[Metric]) -> dict[str, object]:
    answers = answers_of(game, start)
    solution = answers.solution
    metrics = list({one.name: one for one in [*usual_metrics(game, answers), *asked]}.values())
    # Those about the starting money can take far the longest, so they come last.
    quick = [metric for metric in metrics if not (game.has_pawns and _takes_money(metric))]
    drawn = game_plots(game, answers, early := measure(answers, quick))
    analysis = describe(game, answers, [metric for metric in metrics if metric not in quick])
    strength = strength_of(answers)
    said_apart = strength.around() if strength else []
    analysis = Analysis(
        early.metrics | analysis.metrics,
        [note for note in dict.fromkeys(analysis.notes + early.notes) if note not in said_apart],
        early.intervals | analysis.intervals,
        doubts=early.doubts | analysis.doubts,
    )
    drawn += outcome_plots(game, answers, analysis)
    return {
        "ignores_money": has(game, "purse") and solution and solution.chain.balance is None,
        "analysis": analysis,
        "games_played": answers.games,
        "strength": strength,
        "strength_plots": strength_plots(strength) if strength else [],
        "metrics": [metric for metric in metrics if not is_listing(metric.name, game)],
        "game_plots": drawn,
        "roles": role_tables(game, answers),
        **_choices(game, answers),
        "ranking": ranking_of(game, answers, with_variants=start is None),
    }


def _choices(game: Game, answers: Answers) -> dict[str, object]:
    if answers.strong:
        return {"habits": habits_of(game, answers), "styles": choices.styles(game, answers)}
    solution = answers.solution
    if solution and solution.rules.chooser:
        with suppress(NoValue):
            survey = choices.survey_of(solution)
            return {
                "option_notes": notes_on_choices(game, answers, survey),
                "choice_plots": maps(game, solution, survey),
                "play": choices.play(solution, _SHOWN_CHOICES),
                "styles": choices.styles(game, answers),
            }
    return {}


def game_page(
    game: Game,
    verdict: Verdict | None,
    start: str | None,
    asked: Sequence[Metric] = (),
    objective: Objective | None = None,
) -> str:
    about = _about(game, start, asked=asked)
    about["own_setting"] = note_on_own_setting(objective, game) if objective else ""
    return render("report.html", verdict=verdict, start=start, asked=asked, **about)


def study_page(study: Study, clock: Clock | None = None) -> str:
    best = selection.best(study.trials, study.objective)
    context: dict[str, object] = {"title": study.folder.name}
    context["findings"] = study.unreadable + findings(study)
    if best is None:
        return render("report.html", **context)
    trials = trials_frame(study)
    front = selection.trade_offs(study.trials, study.objective)
    kept = [trial for trial in study.trials if trial.kept]
    if best.met and not best.kept:  # it is too like another for boards/
        kept.append(best)
    ranked = sorted(front or kept, key=lambda trial: selection.rank(trial, study.objective))
    shown = ranked or advised(study)
    folder = "front" if front else "boards" if kept else ADVICE
    if game := game_of(study, best):
        context |= _about(game, clock=clock)
        context["own_setting"] = note_on_own_setting(study.objective, game)
    # Each point of a front must lead to a card, though only so many have a picture.
    gallery = [
        _Card(
            trial,
            picture_of(study, trial) if place < (_FRONT_PICTURES if front else _GALLERY) else "",
            f"{folder}/{file_name(trial)}" if front or trial.kept or not trial.met else BEST,
        )
        for place, trial in enumerate(shown if front else shown[:_GALLERY])
    ]
    table = trials.sort_values("score", kind="stable").head(_TABLE_ROWS)
    cards = {card.trial.number: card.file for card in gallery if front}
    return render(
        "report.html",
        **context,
        verdict=best.verdict(study.objective),
        best=best,
        front_plots=front_plots(study, trials, cards),
        search_plots=plots.search_plots(study, trials),
        scored=sum(trial.scored for trial in study.trials),
        trial_count=len(trials),
        trials=table.rename(columns={"boards_scored": f"{study.noun}s scored"}),
        card_count=len(shown),
        gallery=gallery,
    )

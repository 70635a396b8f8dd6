"""Plots of pandas frames, as the figures that Plotly draws in the browser."""

import html
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, islice, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from autotune.core.estimate import NoValue
from autotune.core.files import Document, Value
from autotune.metrics.analysis import Analysis
from autotune.metrics.goals import goals_of, pushed
from autotune.process.names import Ending
from autotune.report import tables
from autotune.report.pictures.canvas import BLUE, FAINT, GREEN, INK, ORANGE
from autotune.report.study_files import column_of
from autotune.solver.solution import Solution
from autotune.study import selection
from autotune.study.folder import Study

Trace = Document
_MOST_POINTS = 2_000
_DOTS = {"dash": "dot", "width": 1}
_STYLES = ((BLUE, "solid"), (ORANGE, "dash"), (GREEN, "dot"), (INK, "dashdot"), (FAINT, "longdash"))


class Plot(NamedTuple):
    title: str
    figure: Document


Figures = Mapping[str, float | None]
Maker = Callable[[Solution, Figures], Iterator[Plot]]


def escape(text: str) -> str:
    """Plotly reads tags and a few entities in a label, but not those of quotation marks."""
    return html.escape(text, quote=False)


def _values(column: "pd.Series[Value]") -> list[str | float | None]:
    """Plotly reads markup in labels, and JSON has no infinity."""
    return [
        escape(value) if isinstance(value, str) else value if np.isfinite(value) else None
        for value in pd.Series(column).fillna(np.nan).tolist()
    ]


def _thinned(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.iloc[:: len(frame) // _MOST_POINTS + 1]


def bars(frame: pd.DataFrame, x: str, y: str) -> Trace:
    frame = _thinned(frame)
    return {
        "type": "bar",
        "x": _values(frame[x]),
        "y": _values(frame[y]),
        "marker": {"color": BLUE},
        "name": "",
    }


def line(
    frame: pd.DataFrame, x: str, y: str, style: int = 0, name: str = "", mode: str = "lines"
) -> Trace:
    frame, (colour, dash) = _thinned(frame), _STYLES[style % len(_STYLES)]
    trace: Trace = {
        "x": _values(frame[x]),
        "y": _values(frame[y]),
        "name": escape(name or y),
        "mode": mode,
    }
    if f"{y} high" in frame:
        errors = {
            "array": frame[f"{y} high"] - frame[y],
            "arrayminus": frame[y] - frame[f"{y} low"],
        }
        trace["error_y"] = {key: _values(error) for key, error in errors.items()}
        trace["error_y"] |= {"color": colour, "thickness": 1, "width": 2}
    return trace | {"line": {"color": colour, "dash": dash}, "marker": {"color": colour, "size": 7}}


def plot(title: str, traces: list[Trace], x: str, y: str, marks: Figures | None = None) -> Plot:
    """`marks` are labelled upright lines."""
    given = {label: at for label, at in (marks or {}).items() if at is not None}
    named = any(isinstance(value, str) for trace in traces for value in trace["x"])
    layout = {
        "xaxis": {
            "title": {"text": escape(x)},
            "automargin": True,
            "type": "category" if named else "linear",
        },
        "yaxis": {"title": {"text": escape(y)}, "automargin": True},
        "margin": {"t": 26, "r": 12, "b": 44, "l": 56},
        "height": 290,
        "showlegend": len(traces) > 1,
        "legend": {"orientation": "h", "y": 1.14},
        "shapes": [
            {
                "type": "line",
                "x0": at,
                "x1": at,
                "y0": 0,
                "y1": 1,
                "yref": "paper",
                "line": _DOTS,
            }
            for at in given.values()
        ],
        "annotations": [
            {"x": at, "y": 1, "yref": "paper", "text": label, "showarrow": False, "xanchor": "left"}
            for label, at in given.items()
        ],
    }
    return Plot(title, {"data": traces, "layout": layout})


def spread_out(drawn: Plot) -> None:
    """For many curves in an order: colours that run from dark to light, and room for a legend."""
    from plotly.colors import sample_colorscale

    traces = drawn.figure["data"]
    colours = sample_colorscale("viridis", np.linspace(0, 0.9, len(traces)))
    for trace, colour in zip(traces, colours, strict=True):
        for part in trace.keys() & {"line", "marker", "error_y"}:
            trace[part]["color"] = colour
    drawn.figure["layout"] |= {"legend": {"font": {"size": 11}}, "height": 380}


def _length(game: Solution, metrics: Figures) -> Iterator[Plot]:
    moves = 50
    if game.chain.ending.any():
        length = tables.length(game)
        length = length[length["over"].shift(fill_value=0) <= 0.999 * length["over"].max()]
        marks = {f"{p}%": metrics.get(f"moves_percentile.{p}") for p in (50, 90)}
        yield plot(
            "The length of a game", [bars(length, "moves", "chance")], "moves", "chance", marks
        )
        shown = [name for name in ("finished", "lost") if name == "finished" or length[name].any()]
        curves = [line(length, "moves", name, style) for style, name in enumerate(shown)]
        yield plot("Finished by each move", curves, "moves", "chance")
        moves = max(len(length) - 1, 1)
    timeline = tables.timeline(game, moves)
    for name, title in (("square", "Position over time"), ("spent", "Spending over time")):
        if name in timeline:
            yield plot(title, [line(timeline, "moves", name)], "moves", f"mean {name}")


def _squares(game: Solution, metrics: Figures) -> Iterator[Plot]:
    frame = tables.squares(game)
    noun, *columns = frame.columns
    for name in columns:
        words = name.replace("_", " ")
        yield plot(f"{words.capitalize()} by {noun}", [bars(frame, noun, name)], noun, words)


def _money(game: Solution, metrics: Figures) -> Iterator[Plot]:
    if game.chain.purse and game.ending(Ending.FINISH).any():
        curve = line(tables.starting_money(game), "money", "finish_before_bankruptcy")
        marks = {"now": game.purse.start}
        yield plot("Finishing against starting money", [curve], "starting money", "chance", marks)


def _outcomes(game: Solution, metrics: Figures) -> Iterator[Plot]:
    shares = {n.partition(".")[2]: v for n, v in metrics.items() if n.startswith("ends_at.")}
    shares = shares or {n: metrics.get(n) for n in ("finish", "black_hole", "never_ends")}
    finish, broke = metrics.get("finish_before_bankruptcy"), metrics.get("bankrupt")
    if finish is not None and broke is not None and game.passage.ends:
        shares = {"finish": finish, "bankrupt": broke, "black_hole": max(1 - finish - broke, 0)}
    if game.chain.ending.any():
        frame = pd.DataFrame(shares.items(), columns=["ending", "chance"])
        title = "How games end" + (", on the first purse" if "bankrupt" in shares else "")
        yield plot(title, [bars(frame, "ending", "chance")], "", "chance")
        portals = tables.pieces(game).query("piece == 'portal'").sort_values("square")
        if len(portals):
            portals = portals.astype({"square": str})
            yield plot(
                "Use of each portal", [bars(portals, "square", "uses")], "mouth", "rides a game"
            )


def game_plots(game: Solution, analysis: Analysis) -> list[Plot]:
    return _those_in_reach([_length, _squares], game, analysis)


def outcome_plots(game: Solution, analysis: Analysis) -> list[Plot]:
    return _those_in_reach([_outcomes, _money], game, analysis)


def _those_in_reach(makers: Sequence[Maker], game: Solution, analysis: Analysis) -> list[Plot]:
    plots: list[Plot] = []
    for make in makers:
        with suppress(NoValue):  # the notes say which figures are out of reach
            plots.extend(make(game, analysis.metrics))
    return plots


def _against_parameters(study: Study, trials: pd.DataFrame) -> Iterator[Plot]:
    played = trials[trials["failure"] == ""]
    for goal, name in islice(product(goals_of(study.objective), study.trials[0].params), 24):
        x, y = f"{name} (parameter)", column_of(goal.name)
        x = x if x in trials else name
        traces = [
            line(played[~played["met"]], x, y, 4, "not met", "markers"),
            line(played[played["met"]], x, y, 2, "met", "markers"),
        ]
        drawn = plot(f"{goal.name} against {name}", traces, name, goal.name)
        drawn.figure["layout"]["shapes"] = [
            {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": at, "y1": at, "line": _DOTS}
            for at in (goal.low, goal.high)
            if np.isfinite(at)
        ]
        yield drawn


def search_plots(study: Study, trials: pd.DataFrame) -> list[Plot]:
    progress = trials.assign(best=trials["score"].cummin(), found=trials["met"].cumsum())
    scores = [
        line(progress, "trial", "score", 4, mode="markers"),
        line(progress, "trial", "best", name="best so far"),
    ]
    plots = [
        plot("The score of each trial (0 or less meets the goal)", scores, "trial", "score"),
        plot("Trials that met the goal", [line(progress, "trial", "found")], "trial", "so far"),
    ]
    if study.is_played:
        plots += _against_parameters(study, trials)
    front = trials.loc[
        [trial.number for trial in selection.trade_offs(study.trials, study.objective)]
    ]
    for x, y in combinations([column_of(goal.name) for goal in pushed(study.objective)], 2):
        traces = [
            line(trials[trials["met"]], x, y, 4, "meets the bounds", "markers"),
            line(front, x, y, 1, "on the front", "markers")
            | {"text": [f"trial {n}" for n in front["trial"]]},
        ]
        traces[1]["marker"] |= {"symbol": "diamond", "size": 11}
        plots.append(plot(f"The trade-off between {x} and {y}", traces, x, y))
    return plots

"""Plots of pandas frames, as the figures that Plotly draws in the browser."""

import html
from collections.abc import Iterator, Mapping
from itertools import islice, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from autotune.core.files import Document, Value
from autotune.metrics.goals import goals_of
from autotune.report.pictures.canvas import BLUE, FAINT, GREEN, INK, ORANGE
from autotune.report.study_files import column_of
from autotune.study.folder import Study

Trace = Document
_MOST_POINTS = 2_000
_MOST_BARS = 200
_DOTS = {"dash": "dot", "width": 1}
_STYLES = ((BLUE, "solid"), (ORANGE, "dash"), (GREEN, "dot"), (INK, "dashdot"), (FAINT, "longdash"))


class Plot(NamedTuple):
    title: str
    figure: Document
    instead: str = ""  # a sentence, where a plot would have nothing to show


Figures = Mapping[str, float | None]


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


def spread(frame: pd.DataFrame, x: str) -> Trace:
    """The chances of a distribution. Too many bars are summed into equal bins, so none is lost."""
    values = frame[x].to_numpy(float)
    chances = frame["chance"].to_numpy(float)
    unit = float(np.diff(values).min()) if len(values) > 1 else 1.0
    if len(values) and (width := unit * np.ceil(np.ptp(values) / unit / _MOST_BARS)) > unit:
        sums = np.bincount(((values - values[0] + unit / 2) // width).astype(int), chances)
        values = values[0] + (np.arange(len(sums)) + 0.5) * width - unit / 2
        chances = sums
    return bars(pd.DataFrame({"x": values, "y": chances}), "x", "y")


def line(
    frame: pd.DataFrame, x: str, y: str, style: int = 0, name: str = "", mode: str = "lines"
) -> Trace:
    frame = _thinned(frame)
    (colour, dash) = _STYLES[style % len(_STYLES)]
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
            "fixedrange": True,
            "type": "category" if named else "linear",
        },
        "yaxis": {"title": {"text": escape(y)}, "automargin": True, "fixedrange": True},
        "margin": {"t": 26, "r": 12, "b": 44, "l": 56},
        "height": 290,
        "dragmode": False,  # so that a swipe scrolls the page
        "showlegend": len(traces) > 1,
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"},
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
            {
                "x": at,
                "y": 1,
                "yref": "paper",
                "text": label,
                "showarrow": False,
                "yanchor": "bottom",
            }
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
    # Below the plot, where it covers nothing however narrow the page is.
    legend = {
        "font": {"size": 11},
        "orientation": "h",
        "yref": "container",
        "y": 0,
        "yanchor": "bottom",
    }
    drawn.figure["layout"] |= {"legend": legend, "height": 300 + 20 * len(traces)}


def _against_parameters(study: Study, trials: pd.DataFrame) -> Iterator[Plot]:
    played = trials[trials["failure"] == ""]
    for goal, name in islice(product(goals_of(study.objective), study.trials[0].params), 24):
        x = f"{name} (parameter)"
        y = column_of(goal.name)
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
    return plots

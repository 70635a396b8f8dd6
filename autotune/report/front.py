"""The plots of a trade-off, in which each point leads to its own card."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from autotune.metrics.goals import pushed
from autotune.report.plots import Plot, line, plot
from autotune.report.study_files import column_of
from autotune.study.folder import Study

# The room that a label needs, as shares of the two axes, on a phone.
_LABEL_ROOM = (0.1, 0.09)
_MARGIN = 0.12  # of the front's own span, on each side of it
_LABEL = "label of a point"  # a column, whose name no metric has
_GREY = 4  # this and the next are among the styles of a line
_ORANGE = 1


def front_plots(study: Study, trials: pd.DataFrame, cards: Mapping[int, str]) -> list[Plot]:
    """`cards` has the id in the page of each trial on the front."""
    columns = [column_of(goal.name) for goal in pushed(study.objective)]
    front = trials.loc[list(cards)]
    beaten = trials[trials["met"]].drop(front.index)
    plots = []
    for x, y in combinations(columns, 2) if cards else ():
        behind = line(beaten, x, y, _GREY, "beaten by another", "markers")
        behind["hoverinfo"] = "skip"  # or else a dot under a diamond would take its click
        behind["marker"] |= {"size": 5, "opacity": 0.5}
        spans = [_span(front[x]), _span(front[y])]
        # Where points overlap, the last is on top and takes the click, so it must be the labelled.
        shown = front.assign(**{_LABEL: _labels(front, [x, y], spans)})
        shown = shown.sort_values(_LABEL, key=lambda labels: labels != "", kind="stable")
        points = line(shown, x, y, _ORANGE, f"click for the {study.noun}", "markers+text")
        points["marker"] |= {
            "symbol": "diamond",
            "size": 11,
            "line": {"color": "white", "width": 1},
        }
        points |= {
            "text": shown[_LABEL].tolist(),
            "textposition": "top center",
            "cliponaxis": False,
            "hovertext": [cards[number] for number in shown.index],
            "hovertemplate": "%{hovertext}<br>%{x:.6g}, %{y:.6g}<extra></extra>",
        }
        drawn = plot(f"The trade-off between {x} and {y}", [behind, points], x, y)
        layout = drawn.figure["layout"]
        layout |= {"hovermode": "closest", "height": 420}
        layout["xaxis"]["range"], layout["yaxis"]["range"] = spans
        plots.append(drawn)
    return plots


def _span(values: "pd.Series[float]") -> list[float]:
    """The front fills the plot, however far off the beaten trials lie."""
    low = float(values.min())
    high = float(values.max())
    margin = _MARGIN * (high - low or abs(high) or 1)
    return [low - margin, high + margin]


def _labels(front: pd.DataFrame, axes: list[str], spans: list[list[float]]) -> list[str]:
    """The trials' numbers, but none that would lie on another label or on a point."""
    places = front[axes].to_numpy(float) / np.ptp(spans, axis=1) / _LABEL_ROOM
    labels = [""] * len(front)
    labelled: list[int] = []
    for row, place in enumerate(places):
        is_on_a_label = (np.abs(places[labelled] - place) < 1).all(axis=1).any()
        others = np.delete(places, row, axis=0) - place
        is_on_a_point = (
            (np.abs(others[:, 0]) < 0.5) & (others[:, 1] > 0) & (others[:, 1] < 1)
        ).any()
        if not is_on_a_label and not is_on_a_point:
            labelled.append(row)
            labels[row] = str(front["trial"].iloc[row])
    return labels

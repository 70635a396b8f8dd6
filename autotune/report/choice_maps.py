"""A map of each kind of choice between two options, over the two names that tell most about it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, islice

import numpy as np
import pandas as pd

from autotune.core.arrays import Floats
from autotune.report.choices import decisions_of
from autotune.report.pictures.canvas import BLUE, ORANGE
from autotune.report.plots import Plot, escape, plot
from autotune.solver.solution import Solution

_CHOICES, _MAPS = 30_000, 6
_NAMES, _CELLS = 6, 150  # that are tried as axes; values along one
_FOR_EVER = 1e9  # times, in place of infinity
_COLOURS = [[0, BLUE], [0.5, "#f0e6d8"], [1, ORANGE]]


def maps(game: Solution) -> Iterator[Plot]:
    found, chooser = decisions_of(game, _CHOICES), game.rules.chooser
    assert chooser
    frame, pairs = pd.DataFrame(found.situation), defaultdict(list)
    is_second = (np.bincount(found.choice)[found.choice] == 2) & (
        np.diff(found.choice, prepend=-1) == 0
    )
    whose = ""
    if "seat" in frame:  # the same counters mean something else to another seat
        is_second &= (frame["seat"] == frame["seat"].min()).to_numpy()
        whose = f" by seat {frame['seat'].min()}"
    for row in np.flatnonzero(is_second).tolist():
        pairs[found.option[row - 1], found.option[row]].append(row)
    varied = ((pair, rows) for pair, rows in pairs.items() if np.ptp(found.share[rows]) > 1e-9)
    for pair, rows in islice(varied, _MAPS):
        known = frame.iloc[rows].infer_objects().select_dtypes("number").dropna(axis=1)
        names = [str(name) for name in known if 1 < known[name].nunique() <= _CELLS][:_NAMES]
        if names:
            times = np.minimum(found.times[rows], _FOR_EVER)
            words = list(map(chooser.words, pair))
            yield _map(known[names], times, found.share[rows], words, whose)


def _without_gaps(grid: pd.DataFrame) -> pd.DataFrame:
    """A row would be stretched over the values beside it, which never come up."""
    if grid.index.dtype.kind != "i" or len(grid) < 2:
        return grid
    step = np.gcd.reduce(np.diff(grid.index))
    every = range(grid.index[0], grid.index[-1] + 1, step)
    return grid.reindex(every) if len(every) <= 2 * _CELLS else grid


def _map(
    known: pd.DataFrame, times: Floats, share: Floats, words: Sequence[str], whose: str
) -> Plot:
    """Each cell has the share of the second option, over all that the axes leave out."""
    weights = pd.DataFrame({"all": times, "taken": times * share}, known.index)

    def sums(axes: Sequence[str]) -> pd.DataFrame:
        return weights.groupby([known[name] for name in axes]).sum()

    def mixing(axes: Sequence[str]) -> float:
        cells = sums(axes)
        return float((cells["taken"] * (1 - cells["taken"] / cells["all"])).sum())

    axes = min(combinations(known.columns, min(len(known.columns), 2)), key=mixing)
    shares = (sums(axes)["taken"] / sums(axes)["all"]).round(3)
    grid = shares.unstack(0) if axes[1:] else shares.to_frame("").T
    grid = _without_gaps(_without_gaps(grid).T).T
    ticks = {"tickvals": [0, 0.5, 1], "ticktext": [escape(words[0]), "mixed", escape(words[1])]}
    trace = {
        "type": "heatmap",
        "x": grid.columns.tolist(),
        "y": grid.index.tolist(),
        "z": [
            [None if np.isnan(cell) else cell for cell in row] for row in grid.to_numpy().tolist()
        ],
        "zmin": 0,
        "zmax": 1,
        "hoverongaps": False,
        "colorscale": _COLOURS,
        "colorbar": ticks | {"thickness": 12},
    }
    return plot(
        f"Which is taken{whose}: {' or '.join(words)}",
        [trace],
        axes[0],
        axes[1] if axes[1:] else "",
    )

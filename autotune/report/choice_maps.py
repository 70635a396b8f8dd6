"""A map of each kind of choice between two options, over the names that tell most about it."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import combinations, islice

import numpy as np
import pandas as pd

from autotune.core.arrays import Flags, Floats
from autotune.core.files import Document
from autotune.games.game import Game
from autotune.report.choice_rules import FOR_EVER, rule_of_thumb
from autotune.report.choices import Survey
from autotune.report.pictures.canvas import BLUE, ORANGE
from autotune.report.plots import Plot, escape, plot
from autotune.report.stakes import lists_in
from autotune.solver.solution import Solution

_MAPS = 6
_PAIRS = 30  # of options, that are looked at for a map
_NAMES = 8  # that are tried as axes
_CELLS = 150  # values along one axis
_SAME = 1e-9  # two shares
_TELLING = 0.25  # of the differences between the choices, that a map must show to be drawn
_COLOURS = [[0, BLUE], [0.5, "#f0e6d8"], [1, ORANGE]]
_GREY = "#c3c8d0"


def maps(game: Game, solution: Solution, survey: Survey) -> list[Plot]:
    return list(islice(_every_map(game, solution, survey), _MAPS))


def _every_map(game: Game, solution: Solution, survey: Survey) -> Iterator[Plot]:
    found, stakes, _ = survey
    chooser = solution.rules.chooser
    assert chooser
    frame = pd.DataFrame(found.situation, range(len(found.choice)))
    for name, table in lists_in(found).items():
        # Numbered from 0, as in the rules.
        entries = {f"{name}[{index}]": table[:, index] for index in range(table.shape[1])[:_NAMES]}
        frame = frame.assign(**entries)
    frame = frame.assign(**_copies_in_piles(game, frame))
    is_of_two = np.bincount(found.choice)[found.choice] == 2
    is_second = is_of_two & (np.diff(found.choice, prepend=-1) == 0)
    if (rule := rule_of_thumb(game, solution, found, stakes)) and rule.is_always_right:
        is_second &= ~rule.covers  # the rule says it better
    whose = ""
    if "seat" in frame:  # the same counters mean something else to another seat
        is_second &= (frame["seat"] == frame["seat"].min()).to_numpy()
        whose = f" by seat {frame['seat'].min()}"
    pairs = defaultdict(list)
    for row in np.flatnonzero(is_second).tolist():
        pairs[found.option[row - 1], found.option[row]].append(row)
    for pair, rows in islice(pairs.items(), _PAIRS):
        known = frame.iloc[rows].infer_objects().select_dtypes("number").dropna(axis=1)
        names = [str(name) for name in known if 1 < known[name].nunique() <= _CELLS][:_NAMES]
        times = np.minimum(found.times[rows], FOR_EVER)
        taken = _Taken(known, times, found.share[rows], stakes.is_hopeless[rows])
        if axes := taken.telling_axes(names):
            yield _map(taken, axes, list(map(chooser.words, pair)), whose)


def _copies_in_piles(game: Game, frame: pd.DataFrame) -> dict[str, "pd.Series[int]"]:
    """Columns such as "Bomb in deck", for the piles of a few kinds of card."""
    piles = {**game.piles, **game.own_piles}
    columns = {}
    for name in map(str, frame):
        pile = piles.get(name.partition(" of seat ")[0])
        if pile and len(rows := game.tables[pile.of].index) <= _NAMES:
            held = {text: _cards(text, rows) for text in frame[name].unique()}
            for row in rows:
                copies = {text: cards.get(row, 0) for text, cards in held.items()}
                columns[f"{row} in {name}"] = frame[name].map(copies)
    return columns


def _cards(written: str, rows: Container[str]) -> dict[str, int]:
    """From a pile such as ["2 Copper", "Hut"]."""
    cards = {}
    for entry in written[2:-2].split('", "'):
        copies, _, row = entry.partition(" ")
        if entry in rows:
            cards[entry] = 1
        elif copies.isdecimal():
            cards[row] = int(copies)
    return cards


class _Taken:
    """How often the second option is taken. What is taken in a hopeless position doesn't count."""

    def __init__(self, known: pd.DataFrame, times: Floats, share: Floats, hopeless: Flags) -> None:
        self._known = known
        self._times = pd.Series(times, known.index)
        self._hopeful = self._times * ~hopeless
        # For finding the axes, a hopeless position is a third answer beside the two options.
        answers = {"first": (1 - share) * ~hopeless, "second": share * ~hopeless}
        self._answers = pd.DataFrame(answers | {"hopeless": hopeless * 1.0}, known.index)

    def _sums(self, values: "pd.Series[float]", axes: Sequence[str]) -> "pd.Series[float]":
        return values.groupby([self._known[name] for name in axes]).sum()

    def shares(self, axes: Sequence[str]) -> "pd.Series[float]":
        """By cell, over all that the axes leave out. NaN where every position is hopeless."""
        second = self._sums(self._times * self._answers["second"], axes)
        return (second / self._sums(self._hopeful, axes)).round(3)

    def _hidden(self, axes: Sequence[str]) -> float:
        """The differences that are left within the cells, as a sum of squares."""
        cells = [self._known[name] for name in axes] or np.zeros(len(self._known))
        sums = self._answers.mul(self._times, axis=0).groupby(cells).transform("sum")
        means = sums.div(self._times.groupby(cells).transform("sum"), axis=0)
        return float(((self._answers - means) ** 2).sum(axis=1) @ self._times)

    def telling_axes(self, names: Sequence[str]) -> Sequence[str]:
        """One, if a second adds nothing. None, if the map would be much the same all over."""
        if not names or (self._answers.max() - self._answers.min()).max() < _SAME:
            return ()
        whole = self._hidden(())
        hidden = {axes: self._hidden(axes) for n in (1, 2) for axes in combinations(names, n)}
        least = min(hidden.values())
        if least > (1 - _TELLING) * whole:
            return ()
        return next(axes for axes, left in hidden.items() if left <= least + _SAME * whole)


def _without_gaps(grid: pd.DataFrame) -> pd.DataFrame:
    """A row would be stretched over the values beside it, which never come up."""
    if grid.index.dtype.kind != "i" or len(grid) < 2:
        return grid
    step = np.gcd.reduce(np.diff(grid.index))
    every = range(grid.index[0], grid.index[-1] + 1, step)
    return grid.reindex(every) if len(every) <= 2 * _CELLS else grid


def _grid(cells: "pd.Series[float]") -> pd.DataFrame:
    grid = cells.unstack(0) if cells.index.nlevels > 1 else cells.to_frame("").T
    return _without_gaps(_without_gaps(grid).T).T


def _heatmap(grid: pd.DataFrame) -> Document:
    return {
        "type": "heatmap",
        "x": grid.columns.tolist(),
        "y": grid.index.tolist(),
        "z": [
            [None if np.isnan(cell) else cell for cell in row] for row in grid.to_numpy().tolist()
        ],
        "zmin": 0,
        "zmax": 1,
        "hoverongaps": False,
        "name": "",
    }


def _map(taken: _Taken, axes: Sequence[str], words: Sequence[str], whose: str) -> Plot:
    shares = taken.shares(axes)
    ticks = {"tickvals": [0, 0.5, 1], "ticktext": [escape(words[0]), "mixed", escape(words[1])]}
    colours = {"colorscale": _COLOURS, "colorbar": ticks | {"thickness": 12}}
    traces = [_heatmap(_grid(shares)) | colours]
    if shares.isna().any():
        hopeless = shares.isna().map({True: 1.0, False: np.nan})
        grey = {"colorscale": [[0, _GREY], [1, _GREY]], "showscale": False, "showlegend": True}
        traces.append(
            _heatmap(_grid(hopeless)) | grey | {"name": "hopeless", "hoverinfo": "x+name"}
        )
    title = f"Which is taken{whose}: {' or '.join(words)}"
    drawn = plot(title, traces, axes[0], axes[1] if axes[1:] else "")
    drawn.figure["layout"]["yaxis"]["visible"] = bool(axes[1:])
    return drawn

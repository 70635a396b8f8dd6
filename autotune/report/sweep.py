"""A sweep as a table, plots and trends. The first parameter that varies runs along each plot."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from autotune.core.arrays import Floats
from autotune.core.estimate import Z_95
from autotune.core.files import Document, Value
from autotune.core.section import shown
from autotune.report import plots
from autotune.report.page import render
from autotune.search.sweep import Point

_MOST_LINES = 24
_CLEAR = 3  # standard errors, since a curve offers many differences to choose from
_ROUNDING = 1e-9


def _plain(value: Value) -> Value:
    return value if type(value) in (int, float, str) else shown(value)


class SweepTable:
    def __init__(self, points: Sequence[Point]) -> None:
        self.figures = list(dict.fromkeys(name for p in points for name in p.analysis.metrics))
        names = {n: f"{n} (parameter)" if n in self.figures else n for n in points[0].values}
        rows = []
        for values, analysis, *_ in points:
            row = {names[name]: _plain(value) for name, value in values.items()}
            for name in self.figures:
                row[name] = np.nan if (value := analysis.metrics.get(name)) is None else value
                if name in analysis.intervals:
                    row[f"{name} low"], row[f"{name} high"] = analysis.intervals[name]
            rows.append(row)
        self.frame = pd.DataFrame(rows)
        self.axes = [name for name in names.values() if self.frame[name].nunique() > 1]
        self.parameters = list(names.values())
        self.notes = list(dict.fromkeys(note for p in points for note in _notes(p)))

    def _curves(self) -> Iterator[tuple[Document, pd.DataFrame]]:
        if others := self.axes[1:]:
            for values, frame in self.frame.groupby(others, sort=False):
                yield dict(zip(others, values, strict=True)), frame
        elif self.axes:
            yield {}, self.frame

    def _in_order(self, frame: pd.DataFrame) -> pd.DataFrame:
        is_numeric = pd.api.types.is_numeric_dtype(frame[self.axes[0]])
        return frame.sort_values(self.axes[0]) if is_numeric else frame

    def trends(self, figure: str) -> pd.DataFrame:
        """For each curve, its shape and the straight line that fits it best."""
        rows = []
        for values, frame in self._curves():
            known = self._in_order(frame.dropna(subset=[figure]))
            numeric = pd.api.types.is_numeric_dtype(known[self.axes[0]])
            y = known[figure].to_numpy(float)
            errors = (known.get(f"{figure} high", known[figure]).to_numpy(float) - y) / Z_95
            row = values | {"shape": shape(y, errors) if len(y) > 1 else "unknown"}
            if numeric and len(y) > 1:
                row |= _straight_line(known[self.axes[0]].to_numpy(float), y, errors)
            rows.append(row)
        return pd.DataFrame(rows)

    def plots(self) -> list[plots.Plot]:
        curves = list(self._curves())
        drawn = []
        shown_curves = curves[:: len(curves) // (_MOST_LINES + 1) + 1]
        for figure in self.figures if curves else ():
            traces = [
                plots.line(
                    self._in_order(frame), self.axes[0], figure, i, _label(values), "lines+markers"
                )
                for i, (values, frame) in enumerate(shown_curves)
            ]
            some = f" ({len(traces)} of {len(curves)} curves)" if len(traces) < len(curves) else ""
            drawn.append(plots.plot(f"{figure}{some}", traces, self.axes[0], figure))
            if len(traces) > 3:
                plots.spread_out(drawn[-1])
        return drawn

    def page(self, title: str, method: str) -> str:
        trends = {figure: self.trends(figure) for figure in self.figures if self.axes}
        return render("sweep.html", title=title, method=method, table=self, trends=trends)


def _notes(point: Point) -> list[str]:
    where = f"At {_label(point.values)}: " if point.values else ""
    if point.fault:
        return [f"{where}{point.fault.splitlines()[-1]}"]
    return [*(where + words for words in point.warnings), *point.analysis.notes]


def _label(values: Document) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def shape(y: Floats, errors: Floats) -> str:
    """Only differences that stand clear of the noise count."""
    clear = _CLEAR * np.hypot(errors, errors[:, None]) + _ROUNDING * np.abs(y).max()
    later = np.triu(np.ones_like(clear, bool))
    rises, falls = (later & (sign * (y - y[:, None]) > clear) for sign in (1, -1))
    dips = (falls.any(axis=0) & rises.any(axis=1)).any()
    peaks = (rises.any(axis=0) & falls.any(axis=1)).any()
    if dips != peaks:
        return "falls, then rises" if dips else "rises, then falls"
    if rises.any() != falls.any():
        return "rises" if rises.any() else "falls"
    return "goes up and down" if rises.any() else "flat"


def _straight_line(x: Floats, y: Floats, errors: Floats) -> dict[str, float]:
    weights = (x - x.mean()) / ((x - x.mean()) ** 2).sum()
    slope = float(weights @ y)
    spread = ((y - y.mean()) ** 2).sum()
    line = {"slope": slope}
    if errors.any():  # the points share their games, so this allows for any correlation
        half = Z_95 * float(np.abs(weights) @ errors)
        line |= {"slope low": slope - half, "slope high": slope + half}
    explained = slope**2 * ((x - x.mean()) ** 2).sum()
    return line | {"r squared": float(explained / spread) if spread else np.nan}

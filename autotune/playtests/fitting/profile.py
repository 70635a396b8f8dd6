"""The peak of a log-likelihood, and each value's 95% interval by its profile (Wilks, 1938).

A value is in the interval if the sheet is nearly as likely with it, with the others fitted anew.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import optimize

from autotune.core.arrays import Floats

DROP = 1.920729410347062  # half of the 95% point of chi-squared with one degree of freedom
_FIRST_LOOK = 7  # values across a range, among which its peak is sought
_MOST_STEPS = 40  # whole numbers that are all tried. A wider range is narrowed first
_PRECISION = 1e-6  # as a share of a range
_ROUGHLY = 1e-3  # likewise, for the other values of a profile: its height hardly depends on them
_FIRST_STRIDE = 0.05  # likewise, when several values move at once
_MOST_SWEEPS = 8
_FEWEST_DIGITS = 2  # of a rounded value, counted from the first digit of its range's width
_MOST_DIGITS = 6
_ROUNDING_DROP = 0.02  # in height: rounding moves a value by at most a fifth of its standard error
Point = tuple[float, ...]
Height = Callable[[Point], float]


class Axis(NamedTuple):
    low: float
    high: float
    is_stepped: bool

    @property
    def width(self) -> float:
        return self.high - self.low

    @property
    def middle(self) -> float:
        return self.low + (self.width // 2 if self.is_stepped else self.width / 2)

    def rounded(self, value: float, digits: int) -> float:
        """It stays in the range."""
        places = max(digits - math.ceil(math.log10(self.width or 1)), 0)
        return min(max(round(value, places), self.low), self.high)

    def spread(self, count: int) -> list[float]:
        values = np.linspace(self.low, self.high, count)
        return list(np.unique(values.round() if self.is_stepped else values).tolist())

    @property
    def first_look(self) -> list[float]:
        return self.spread(_MOST_STEPS if self.is_stepped else _FIRST_LOOK)


class Reach(NamedTuple):
    low: float
    high: float
    has_gaps: bool  # some values between those are unlikely


def _moved(point: Point, axis: int, value: float) -> Point:
    return (*point[:axis], float(value), *point[axis + 1 :])


def _top_of(height: Callable[[float], float], axis: Axis, precision: float) -> float:
    """Along one axis. Of equals, the first."""
    values = axis.first_look
    at = int(np.argmax(list(map(height, values))))
    best = values[at]
    near = axis._replace(low=values[max(at - 1, 0)], high=values[min(at + 1, len(values) - 1)])
    if axis.is_stepped:
        if len(values) > axis.width:
            return best
        return max(best, _top_of(height, near, precision), key=height)
    tolerance = precision * axis.width
    if height(near.low) < height(best) > height(near.high):
        # Brent's tolerance is a share of the value, so the range is moved to lie from 1 to 2.
        places = {1 + (one - axis.low) / axis.width: one for one in (near.low, best, near.high)}

        def value_at(place: float) -> float:
            return places.get(place, axis.low + (place - 1) * axis.width)

        left, middle, right = places
        found = optimize.brent(
            lambda place: -height(value_at(place)), brack=(left, middle, right), tol=precision
        )
        return value_at(float(found))
    inwards = {axis.low: best + tolerance, axis.high: best - tolerance}
    if best in inwards and height(inwards[best]) < height(best):
        return best
    found = optimize.fminbound(lambda value: -height(value), near.low, near.high, xtol=tolerance)
    return max(best, float(found), key=height)


class Landscape:
    def __init__(self, height: Height, axes: Sequence[Axis], roughly: bool = False) -> None:
        self.height = cache(height)
        self._axes = axes
        self._precision = _ROUGHLY if roughly else _PRECISION

    def peak(self, start: Point) -> Point:
        return self._climbed(start, range(len(self._axes)), self._precision, looks_afar=True)

    def rounded(self, peak: Point) -> Point:
        """With the fewest digits that leave the sheet as likely."""
        for digits in range(_FEWEST_DIGITS, _MOST_DIGITS):
            pairs = zip(self._axes, peak, strict=True)
            point = tuple(axis.rounded(value, digits) for axis, value in pairs)
            if self.height(point) >= self.height(peak) - _ROUNDING_DROP:
                return point
        return peak

    def _along(self, point: Point, axis: int, precision: float) -> Point:
        top = _top_of(
            lambda one: self.height(_moved(point, axis, one)), self._axes[axis], precision
        )
        return max(_moved(point, axis, top), point, key=self.height)

    def _climbed(
        self, point: Point, free: Sequence[int], precision: float, looks_afar: bool = False
    ) -> Point:
        """Each whole number is tried with the best of the smooth values."""
        smooth = [axis for axis in free if not self._axes[axis].is_stepped]
        stepped = [axis for axis in free if self._axes[axis].is_stepped]
        for axis in smooth if looks_afar and smooth[1:] else ():
            point = self._along(point, axis, _ROUGHLY)
        for _ in range(_MOST_SWEEPS):
            before = point
            for axis in stepped:
                point = self._stepped(point, axis, smooth)
            if point == before or not stepped[1:]:
                break
        return self._slid(point, smooth, precision)

    def _stepped(self, point: Point, axis: int, smooth: Sequence[int]) -> Point:
        @cache
        def best_with(value: float) -> Point:
            return self._slid(_moved(point, axis, value), smooth, _ROUGHLY)

        top = _top_of(lambda value: self.height(best_with(value)), self._axes[axis], _ROUGHLY)
        return max(best_with(point[axis]), best_with(top), key=self.height)

    def _slid(self, point: Point, free: Sequence[int], precision: float) -> Point:
        """To the best of some smooth values, by Nelder and Mead if they are several."""
        if not free[1:]:
            return self._along(point, free[0], precision) if free else point
        lows = np.array([self._axes[axis].low for axis in free])
        widths = np.array([self._axes[axis].width for axis in free])

        def point_at(angles: Floats) -> Point:
            """Any angle gives a value in the range, so the search never sticks to an edge."""
            moved = np.array(point)
            moved[list(free)] = lows + widths * np.sin(angles) ** 2
            return tuple(moved.tolist())

        start = np.arcsin(np.sqrt(((np.take(point, free) - lows) / widths).clip(0, 1)))
        simplex = np.vstack([start, start + _FIRST_STRIDE * np.eye(len(free))])
        found = optimize.minimize(  # type: ignore[call-overload]
            lambda angles: -self.height(point_at(angles)),
            start,
            method="Nelder-Mead",
            options={"initial_simplex": simplex, "xatol": precision, "fatol": _ROUGHLY},
        )
        return max(point, point_at(found.x), key=self.height)

    def reach(self, peak: Point, axis: int) -> Reach:
        own = self._axes[axis]
        others = [other for other in range(len(self._axes)) if other != axis]
        best = {peak[axis]: peak}

        def room(value: float) -> float:
            """Below 0 outside of the interval. The root makes it nearly a straight line."""
            if value not in best:
                nearest = best[min(best, key=lambda known: abs(known - value))]
                best[value] = self._climbed(_moved(nearest, axis, value), others, _ROUGHLY)
            fall = self.height(peak) - self.height(best[value])
            return math.sqrt(DROP) - math.sqrt(max(fall, 0))

        values = sorted({*own.first_look, peak[axis]})
        outwards = sorted(values, key=lambda value: abs(value - peak[axis]))
        inside = sorted(values.index(value) for value in outwards if room(value) >= 0)
        first = inside[0]
        last = inside[-1]
        return Reach(
            low=_edge(room, values[first], values[max(first - 1, 0)], own, self._precision),
            high=_edge(
                room, values[last], values[min(last + 1, len(values) - 1)], own, self._precision
            ),
            has_gaps=len(inside) <= last - first,
        )


def _edge(
    room: Callable[[float], float], inside: float, outside: float, axis: Axis, precision: float
) -> float:
    if inside == outside:
        return inside
    if not axis.is_stepped:
        return float(optimize.brentq(room, inside, outside, xtol=precision * axis.width))
    while abs(outside - inside) > 1:
        middle = (inside + outside) // 2
        if room(middle) >= 0:
            inside = middle
        else:
            outside = middle
    return inside

"""A smooth surface through a log-likelihood that is sampled, and so is rough.

The highest of many rough values is high by luck, and a profile around it would be too narrow.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement

import numpy as np
from scipy.stats import qmc

from autotune.core.arrays import Floats, Ints
from autotune.playtests.fitting.profile import DROP, Axis, Height, Point

_POINTS_A_TERM = 1.5  # of the cubic, in each round
_ROUNDS = 3
_NEAR_THE_TOP = 4 * DROP  # the surface spans twice the interval, so that its bend stands out
_CANDIDATES = 4096  # points, among which the last surface picks the next ones to try
_MARGIN = 0.1  # of a range, by which it is kept wider than its high ground


class _Surface:
    """A cubic, by least squares. It is of square roots, in which a peak is far less lopsided."""

    def __init__(self, heights: Mapping[Point, float], axes: Sequence[Axis]) -> None:
        self._lows = np.array([axis.low for axis in axes])
        self._highs = np.array([axis.high for axis in axes])
        self._products = _terms_for(axes)
        known = {
            point: height
            for point, height in heights.items()
            if np.isfinite(height) and ((self._lows <= point) & (point <= self._highs)).all()
        }
        self._top = max(known.values())
        falls = self._top - np.array(list(known.values()))
        weights = 1 / (1 + falls / _NEAR_THE_TOP)  # what lies far below the top is rougher too
        table = self._terms(np.array(list(known))) * weights[:, None]
        self._factors = np.linalg.lstsq(table, falls * weights, rcond=None)[0]

    def _terms(self, points: Floats) -> Floats:
        zeros = np.minimum(self._lows, 0)
        low, high = np.sqrt([self._lows - zeros, self._highs - zeros])
        places = (np.sqrt(points - zeros) - low) / (high - low)
        return np.asarray(np.insert(places, 0, 1, axis=1)[:, self._products].prod(axis=2))

    def heights(self, points: Floats) -> Floats:
        return np.asarray(self._top - self._terms(points) @ self._factors)


def _terms_for(axes: Sequence[Axis]) -> Ints:
    """By term: the axes that it multiplies, from 1."""
    return np.array(list(combinations_with_replacement(range(len(axes) + 1), 3)))


def _spread_over(axes: Sequence[Axis], count: int, seed: int) -> Floats:
    """Any first few of them are spread evenly too."""
    shares = qmc.Halton(len(axes), seed=seed).random(count)
    points = qmc.scale(shares, [one.low for one in axes], [one.high for one in axes])
    return np.where([one.is_stepped for one in axes], points.round(), points)


def _narrowed(axis: Axis, values: Floats) -> Axis:
    margin = max(_MARGIN * float(np.ptp(values)), _MARGIN**2 * axis.width)
    low = max(axis.low, values.min() - margin)
    high = min(axis.high, values.max() + margin)
    if axis.is_stepped:
        return axis._replace(low=float(np.floor(low)), high=float(np.ceil(high)))
    return axis._replace(low=float(low), high=float(high))


def smoothed(height: Height, axes: Sequence[Axis]) -> tuple[Height, Sequence[Axis]]:
    """The surface, and the ranges around the peak in which it holds. -inf is no game at all."""
    heights: dict[Point, float] = {}
    count = round(_POINTS_A_TERM * len(_terms_for(axes)))

    def try_out(points: Floats) -> None:
        new = [one for one in dict.fromkeys(map(tuple, points.tolist())) if one not in heights]
        heights.update({one: height(one) for one in new[:count]})

    try_out(_spread_over(axes, _CANDIDATES, seed=0))
    if max(heights.values()) == -np.inf:
        return lambda point: -np.inf, axes
    for number in range(1, _ROUNDS + 1):
        candidates = _spread_over(axes, _CANDIDATES, number)
        expected = _Surface(heights, axes).heights(candidates)
        least = max(heights.values()) - _NEAR_THE_TOP
        known = [one for one in heights if heights[one] >= least]
        # A peak that the surface only imagines is soon found out.
        high_ground = np.vstack(
            [candidates[expected.argmax()], candidates[expected >= least], known]
        )
        axes = [_narrowed(axis, high_ground[:, at]) for at, axis in enumerate(axes)]
        try_out(high_ground)
    least = max(heights.values()) - 2 * _NEAR_THE_TOP
    seen = np.array([one for one in heights if heights[one] >= least])
    last = _Surface(heights, axes)
    axes = [_narrowed(axis, seen[:, at]) for at, axis in enumerate(axes)]
    return lambda point: float(last.heights(np.array([point]))[0]), axes

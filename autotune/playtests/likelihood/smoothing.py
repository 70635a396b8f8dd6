"""A smooth surface through a log-likelihood that is sampled, and so is rough.

The highest of many rough values is high by luck, and a profile around it would be too narrow.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement

import numpy as np
from scipy.stats import qmc

from autotune.core.arrays import Floats, Ints
from autotune.playtests.likelihood.profile import DROP, Axis, Height, Point

_POINTS_A_TERM = 2  # of the polynomial, in each round
_ROUNDS = 4
_NEAR_THE_TOP = 4 * DROP  # the surface spans twice the interval, so that its bend stands out
_NARROWER = 0.6  # another round is worth it if a range shrinks to this share


def _terms_for(axes: Sequence[Axis]) -> Ints:
    """By term: the axes that it multiplies, from 1. A peak is lopsided, so squares are too few."""
    degree = 3 if axes[1:] else 4
    return np.array(list(combinations_with_replacement(range(len(axes) + 1), degree)))


def _points_for(axes: Sequence[Axis]) -> int:
    return _POINTS_A_TERM * len(_terms_for(axes))


def _points_in(axes: Sequence[Axis], seed: int) -> set[Point]:
    if not axes[1:]:
        return {(value,) for value in axes[0].spread(_points_for(axes))}
    shares = qmc.Halton(len(axes), seed=seed).random(_points_for(axes))
    points = qmc.scale(shares, [one.low for one in axes], [one.high for one in axes])
    points = np.where([one.is_stepped for one in axes], points.round(), points)
    return set(map(tuple, points.tolist()))


def _narrowed(axis: Axis, values: Floats, margin: float) -> Axis:
    low = max(axis.low, values.min() - margin * axis.width)
    high = min(axis.high, values.max() + margin * axis.width)
    if axis.is_stepped:
        return axis._replace(low=float(np.floor(low)), high=float(np.ceil(high)))
    return axis._replace(low=float(low), high=float(high))


def smoothed(height: Height, axes: Sequence[Axis]) -> tuple[Height, Sequence[Axis]]:
    """The surface, and the ranges around the peak in which it holds. -inf is no game at all."""
    heights: dict[Point, float] = {}

    def look_over(axes: Sequence[Axis]) -> None:
        heights.update({one: height(one) for one in _points_in(axes, len(heights)) - set(heights)})

    margin = (_points_for(axes) - 1) ** (-1 / len(axes))  # from a point to the next
    look_over(axes)
    for _ in range(_ROUNDS):
        least = max(heights.values()) - _NEAR_THE_TOP
        near = np.array([one for one in heights if heights[one] >= least])
        wider = axes
        axes = [_narrowed(axis, near[:, at], margin) for at, axis in enumerate(wider)]
        look_over(axes)
        if all(new.width > _NARROWER * old.width for new, old in zip(axes, wider, strict=True)):
            break
    return _surface(heights, axes), axes


def _surface(heights: Mapping[Point, float], axes: Sequence[Axis]) -> Height:
    """A polynomial, by least squares."""
    lows = np.array([axis.low for axis in axes])
    highs = np.array([axis.high for axis in axes])
    products = _terms_for(axes)

    def terms(point: Point) -> Floats:
        return np.asarray(np.append(1, (point - lows) / (highs - lows))[products].prod(axis=1))

    known = [one for one in heights if ((lows <= one) & (one <= highs)).all()]
    known = [one for one in known if np.isfinite(heights[one])]
    if not known:
        return lambda point: -np.inf
    top = max(heights[one] for one in known)
    falls = top - np.array([heights[one] for one in known])
    weights = 1 / (1 + (falls / _NEAR_THE_TOP) ** 2)  # what lies far below the top hardly matters
    table = np.array(list(map(terms, known))) * weights[:, None]
    factors = np.linalg.lstsq(table, falls * weights, rcond=None)[0]
    return lambda point: top - float(terms(point) @ factors)

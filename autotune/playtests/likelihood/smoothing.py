"""A smooth surface through a log-likelihood that is sampled, and so is rough.

The highest of many rough values is high by luck, and a profile around it would be too narrow.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from scipy.stats import qmc

from autotune.core.arrays import Floats
from autotune.playtests.likelihood.profile import DROP, Axis, Height, Point

_POINTS_AN_AXIS = 9  # in each round
_ROUNDS = 4
_NEAR_THE_TOP = 4 * DROP  # the surface spans twice the interval, so that its bend stands out
_NARROWER = 0.6  # another round is worth it if a range shrinks to this share


def _points_in(axes: Sequence[Axis], seed: int) -> list[Point]:
    if not axes[1:]:
        return [(value,) for value in axes[0].spread(_POINTS_AN_AXIS)]
    shares = qmc.Halton(len(axes), seed=seed).random(_POINTS_AN_AXIS * len(axes))
    points = qmc.scale(shares, [one.low for one in axes], [one.high for one in axes])
    points = np.where([one.is_stepped for one in axes], points.round(), points)
    return list(map(tuple, points.tolist()))


def _narrowed(axis: Axis, values: Floats, margin: float) -> Axis:
    low = max(axis.low, values.min() - margin * axis.width)
    high = min(axis.high, values.max() + margin * axis.width)
    if axis.is_stepped:
        return axis._replace(low=float(np.floor(low)), high=float(np.ceil(high)))
    return axis._replace(low=float(low), high=float(high))


def smoothed(height: Height, axes: Sequence[Axis]) -> tuple[Height, Sequence[Axis]]:
    """The surface, and the ranges around the peak in which it holds. -inf is no game at all."""
    heights: dict[Point, float] = {}
    margin = (_POINTS_AN_AXIS * len(axes) - 1) ** (-1 / len(axes))  # from a point to the next
    for number in range(_ROUNDS):
        heights |= {one: height(one) for one in _points_in(axes, number) if one not in heights}
        top = max(heights.values())
        near = np.array([one for one in heights if heights[one] >= top - _NEAR_THE_TOP])
        narrow = [_narrowed(axis, near[:, at], margin) for at, axis in enumerate(axes)]
        shrinks = any(
            new.width < _NARROWER * old.width for new, old in zip(narrow, axes, strict=True)
        )
        if not shrinks or number == _ROUNDS - 1:
            break
        axes = narrow
    lows = np.array([axis.low for axis in axes])
    widths = np.array([axis.width for axis in axes])
    degree = 2 if axes[1:] else 4  # one value has points enough to follow a lopsided peak
    products = list(combinations_with_replacement(range(len(axes) + 1), degree))

    def terms(point: Point) -> Floats:
        return np.asarray(np.append(1, (point - lows) / widths)[np.array(products)].prod(axis=1))

    known = [one for one in heights if np.isfinite(heights[one])]
    known = [one for one in known if ((lows <= one) & (one <= lows + widths * (1 + 1e-9))).all()]
    if not known:
        return lambda point: -np.inf, axes
    falls = top - np.array([heights[one] for one in known])
    weights = 1 / (1 + falls / _NEAR_THE_TOP)  # what is far below the top is rougher too
    table = np.array(list(map(terms, known))) * weights[:, None]
    factors = np.linalg.lstsq(table, falls * weights, rcond=None)[0]
    return lambda point: top - float(terms(point) @ factors), axes

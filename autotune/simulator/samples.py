"""From the values of many games to a figure and its 95% interval."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Floats, Number, Numbers
from autotune.core.estimate import Z_95, Estimate, Unknown, sampled, wilson
from autotune.process.queries import Query

LONG_RUN = 1_000  # moves that stand for it, after as many in which the start is forgotten


class Sampled(NamedTuple):
    """`influence` is what each game adds to the error, which gives a formula's interval too."""

    estimate: Estimate
    influence: Floats


def around(value: float, influence: Floats) -> Sampled:
    """By the normal approximation."""
    half = Z_95 * float(influence.std(ddof=1)) / len(influence) ** 0.5
    return Sampled(sampled(value, value - half, value + half), influence)


def mean_of(values: Numbers) -> Sampled:
    return around(mean := float(values.mean()), values - mean)


def share_of(hits: Numbers) -> Sampled:
    return Sampled(wilson(share := float(hits.mean()), len(hits)), hits - share)


def variance_of(values: Numbers) -> Sampled:
    return mean_of((values - values.mean()) ** 2 * len(values) / (len(values) - 1))


def ratio_of(above: Numbers, below: Numbers) -> Sampled:
    """Of their means, by the delta method."""
    if not (units := float(below.mean())):
        raise Unknown("could not be sampled: no game that was played has it.")
    return around(ratio := float(above.mean()) / units, (above - ratio * below) / units)


def least_of(queries: Iterable[Query], answer: Callable[[Query], Sampled]) -> Sampled:
    """Of those that the games have a figure for."""
    found = []
    for query in queries:
        with suppress(Unknown):
            found.append(answer(query))
    if not found:
        raise Unknown("could not be sampled: no game that was played has it.")
    return min(found, key=lambda one: one.estimate.value or 0)


def percentile_of(values: Numbers, share: Number) -> Sampled:
    """The interval lies between two of the sorted values, whatever their distribution."""
    count, ordered = len(values), np.sort(values)
    spread = float(share * (1 - share) / count) ** 0.5
    ranks = np.ceil(count * (float(share) + np.array([0, -Z_95, Z_95]) * spread)).astype(int) - 1
    if not spread or ranks[1] < 0 or ranks[2] >= count or ordered[ranks[2]] == np.inf:
        raise Unknown("could not be sampled: too few of the games that were played go that far.")
    value, low, high = map(float, ordered[ranks])
    slope = (high - low) / (2 * Z_95 * spread)
    return Sampled(sampled(value, low, high), slope * (float(share) - (values <= value)))

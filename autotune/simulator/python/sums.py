"""What a number of games showed, in sums that can be merged, and the intervals that follow."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from autotune.core.estimate import Basis, Estimate, sampled, wilson
from autotune.core.words import listed

Derive = Callable[[dict[str, float]], Mapping[str, float | None]]
_NO_NUMBER = "has no value in the games that were played."
_NUDGE = 1e-3  # of a mean's own error, to find a derived figure's slope
_LARGEST = 1e100  # so that squares stay finite


def _around(value: float, error: float, z: float) -> Estimate:
    """A z of 0 stands for a model that has no chance in it."""
    return (
        sampled(value, value - z * error, value + z * error) if z else Estimate(Basis.EXACT, value)
    )


@dataclass(frozen=True)
class Sums:
    names: tuple[str, ...]
    games: int
    means: NDArray[np.float64]
    moments: NDArray[np.float64]  # sums of products of the distances from the means
    shares: NDArray[np.bool_]  # the figures that were only ever 0 or 1

    def __add__(self, other: "Sums") -> "Sums":
        """Chan, Golub and LeVeque's update, which loses no digits to large means."""
        same_names(self.names, other.names)
        order = [other.names.index(name) for name in self.names]
        games, step = self.games + other.games, other.means[order] - self.means
        between = np.outer(step, step) * (self.games * other.games / games)
        moments = self.moments + other.moments[np.ix_(order, order)] + between
        means = self.means + step * (other.games / games)
        return Sums(self.names, games, means, moments, self.shares & other.shares[order])

    def estimates(self, derive: Derive, z: float) -> dict[str, Estimate]:
        """Derived figures get their intervals by the delta method. Names with a _ first hide."""
        games = self.games
        covariance = self.moments / (games * max(games - 1, 1))
        errors = np.sqrt(covariance.diagonal()).tolist()
        means = dict(zip(self.names, self.means.tolist(), strict=True))
        found: dict[str, Estimate] = {}
        for (name, mean), error, share in zip(means.items(), errors, self.shares, strict=True):
            around = _around(mean, error, z)
            found[name] = wilson(round(mean * games) / games, games, z) if share and z else around
        derived = derive(dict(means))
        steps = [error * _NUDGE for error in errors]
        nudged = [
            derive(means | {name: means[name] + step}) if step and derived else derived
            for name, step in zip(self.names, steps, strict=True)
        ]
        for name, value in derived.items():
            values = np.array([value, *(other[name] for other in nudged)], float)
            found[name] = Estimate(Basis.UNKNOWN if z else Basis.UNDEFINED, why=_NO_NUMBER)
            if np.isfinite(values).all():
                slopes = (values[1:] - values[0]) / np.where(steps, steps, 1)
                error = math.sqrt(max(slopes @ covariance @ slopes, 0))
                found[name] = _around(float(values[0]), error, z)
        return {name: estimate for name, estimate in found.items() if not name.startswith("_")}


def same_names(first: Sequence[str], second: Sequence[str]) -> None:
    if odd := set(first) ^ set(second):
        raise ValueError(f"only some games gave {listed(sorted(odd))}. Give it in every game.")


def sums_of(columns: Mapping[str, ArrayLike], games: int) -> Sums:
    table = np.empty((len(columns), games))
    for row, (name, values) in enumerate(columns.items()):
        array = np.asarray(values)
        if not isinstance(name, str) or array.dtype.kind == "U" or array.shape != (games,):
            raise ValueError(f"the figure {name!r} needs one number for each game.")
        table[row] = array
        if not (np.abs(table[row]) < _LARGEST).all():
            raise ValueError(f"the figure {name!r} is NaN, None or infinite.")
    means = table.mean(axis=1)
    distances = table - means[:, None]
    shares = ((table == 0) | (table == 1)).all(axis=1)
    return Sums(tuple(columns), games, means, distances @ distances.T, shares)

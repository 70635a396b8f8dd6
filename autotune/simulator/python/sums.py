"""What a number of games showed, in sums that can be merged, and the intervals that follow."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from autotune.core.arrays import Floats
from autotune.core.estimate import Basis, Estimate, Interval, wilson
from autotune.core.words import listed
from autotune.simulator.samples import SampledTerm, Spread, by_the_delta_method

Derive = Callable[[dict[str, float]], Mapping[str, float | None]]
_NO_NUMBER = "has no value in the games that were played."
_ALWAYS_THE_SAME = (
    "was the same in every game played, which says nothing of rarer games. If it is a chance, "
    "return True or False. If the parameters alone decide it, give it by the Model's `derive`."
)
_NUDGE = 1e-4  # of a mean's own interval, to find a derived figure's slope
_FAR = 1e9  # times a mean, to find whether a derived figure depends on it at all
_LARGEST = 1e100  # so that squares stay finite


@dataclass(frozen=True)
class Sums:
    names: tuple[str, ...]
    games: int
    means: NDArray[np.float64]
    moments: NDArray[np.float64]  # sums of products of the distances from the means
    lowest: NDArray[np.float64]
    highest: NDArray[np.float64]
    shares: NDArray[np.bool_]  # the figures that were only ever 0 or 1
    truths: NDArray[np.bool_]  # those that were True or False, and so can be nothing else
    drew: bool  # some game took a random number

    def __add__(self, other: "Sums") -> "Sums":
        """Chan, Golub and LeVeque's update, which loses no digits to large means."""
        same_names(self.names, other.names)
        order = [other.names.index(name) for name in self.names]
        games = self.games + other.games
        step = other.means[order] - self.means
        between = np.outer(step, step) * (self.games * other.games / games)
        return Sums(
            names=self.names,
            games=games,
            means=self.means + step * (other.games / games),
            moments=self.moments + other.moments[np.ix_(order, order)] + between,
            lowest=np.minimum(self.lowest, other.lowest[order]),
            highest=np.maximum(self.highest, other.highest[order]),
            shares=self.shares & other.shares[order],
            truths=self.truths & other.truths[order],
            drew=self.drew or other.drew,
        )

    def estimates(self, derive: Derive, z: float) -> dict[str, Estimate]:
        """A z of 0 stands for a model that has no chance in it. Names with a _ first hide."""
        found = {name: self._estimate(number, z) for number, name in enumerate(self.names)}
        found |= self._derived(derive, list(found.values()), z)
        return {name: estimate for name, estimate in found.items() if not name.startswith("_")}

    def _spread(self, figure: int) -> Spread:
        mean = float(np.clip(self.means[figure], self.lowest[figure], self.highest[figure]))
        return Spread(
            games=self.games,
            mean=mean,
            deviation=math.sqrt(self.moments[figure, figure] / max(self.games - 1, 1)),
            below=mean - float(self.lowest[figure]),
            above=float(self.highest[figure]) - mean,
        )

    def _estimate(self, figure: int, z: float) -> Estimate:
        spread = self._spread(figure)
        if not z or (not self.drew and (self.lowest == self.highest).all()):
            return Estimate(Basis.EXACT, spread.mean)
        if self.truths[figure] or (self.shares[figure] and not spread.is_flat):
            return wilson(round(spread.mean * self.games) / self.games, self.games, z)
        if spread.is_flat:
            return Estimate(Basis.SAMPLED, spread.mean, doubt=_ALWAYS_THE_SAME)
        return spread.estimate(z)

    def _derived(self, derive: Derive, own: Sequence[Estimate], z: float) -> dict[str, Estimate]:
        """By the delta method. One that is flat nearby takes its interval from farther off."""
        means = {name: float(one.value or 0) for name, one in zip(self.names, own, strict=True)}
        if not (derived := derive(dict(means))):
            return {}
        values = np.array(list(derived.values()), float)

        def changes(name: str, step: float) -> Floats:
            moved = derive(means | {name: means[name] + step}) if step else derived
            return np.asarray(np.array([moved[other] for other in derived], float) - values)

        slopes = np.zeros((len(own), len(derived)))
        farther = np.zeros((len(own), 2, len(derived)))
        for figure, (name, one) in enumerate(zip(self.names, own, strict=True)):
            if one.interval:
                step = _NUDGE * max((end - means[name] for end in one.interval), key=abs)
                slopes[figure] = changes(name, step) / step
            for side, step in enumerate(_steps_away(one)):
                with suppress(ArithmeticError, ValueError, TypeError):  # outside its domain
                    farther[figure, side] = np.nan_to_num(changes(name, step))
        found = {}
        for number, name in enumerate(derived):
            value = float(values[number])
            if np.isfinite([value, *slopes[:, number]]).all():
                found[name] = self._combined(value, own, slopes[:, number], farther[..., number], z)
            else:
                found[name] = Estimate(Basis.UNKNOWN if z else Basis.UNDEFINED, why=_NO_NUMBER)
        return found

    def _combined(
        self, value: float, own: Sequence[Estimate], slopes: Floats, farther: Floats, z: float
    ) -> Estimate:
        used = np.flatnonzero((slopes != 0) | farther.any(axis=1)).tolist()
        if not used:
            return Estimate(Basis.EXACT, value)
        covariance = self.moments / (self.games * max(self.games - 1, 1))
        error = math.sqrt(max(float(slopes @ covariance @ slopes), 0))
        terms = [SampledTerm(float(slopes[one]), own[one], self._spread(one).error) for one in used]
        estimate = by_the_delta_method(value, error, terms, z)
        assert estimate.interval
        steps = farther[[one for one in used if own[one].interval and not slopes[one]]]
        low = estimate.interval.low + float(steps.min(axis=1, initial=0).sum())
        high = estimate.interval.high + float(steps.max(axis=1, initial=0).sum())
        return estimate._replace(interval=Interval(low, high) if low < high else None)


def _steps_away(estimate: Estimate) -> list[float]:
    """To the ends of its interval; or if it is in doubt, to where a jackpot could take it."""
    value = float(estimate.value or 0)
    if estimate.doubt:
        far = _FAR * max(abs(value), 1)
        return [-far, far]
    return [end - value for end in estimate.interval or ()]


def same_names(first: Sequence[str], second: Sequence[str]) -> None:
    if odd := set(first) ^ set(second):
        raise ValueError(f"only some games gave {listed(sorted(odd))}. Give it in every game.")


def sums_of(columns: Mapping[str, ArrayLike], games: int, drew: bool = True) -> Sums:
    table = np.empty((len(columns), games))
    truths = np.zeros(len(columns), np.bool_)
    for row, (name, values) in enumerate(columns.items()):
        array = np.asarray(values)
        if not isinstance(name, str) or array.dtype.kind == "U" or array.shape != (games,):
            raise ValueError(f"the figure {name!r} needs one number for each game.")
        table[row] = array
        truths[row] = array.dtype == bool
        if not (np.abs(table[row]) < _LARGEST).all():
            raise ValueError(f"the figure {name!r} is NaN, None or infinite.")
    means = table.mean(axis=1)
    distances = table - means[:, None]
    return Sums(
        names=tuple(columns),
        games=games,
        means=means,
        moments=distances @ distances.T,
        lowest=table.min(axis=1),
        highest=table.max(axis=1),
        shares=((table == 0) | (table == 1)).all(axis=1),
        truths=truths,
        drew=drew,
    )

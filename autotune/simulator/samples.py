"""From the values of many games to a figure and its 95% interval.

The interval of a share or of a percentile holds for any game. That of a mean can't: one game in a
billion may carry it all. So it leaves room for more games like the most extreme that was played,
and is in doubt if a handful of them carry the figure.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints, Number, Numbers
from autotune.core.estimate import Z_95, Estimate, Unknown, sampled, wilson
from autotune.process.queries import Query

LONG_RUN = 1_000  # moves that stand for it, after as many in which the start is forgotten
# For each standard error of an interval. At 95% that is 10 games, which covers Poisson's limit
# for a kind of game that came up too seldom for the normal approximation.
_MORE_EXTREMES = 5
_OUTLYING = 10  # standard deviations, which a game with an ordinary tail hardly ever reaches
_ENOUGH_OUTLIERS = 20  # a prize that doubles as its chance halves shows as many once in 1,000
_ROUNDING = 1e-12  # of a mean: values that lie closer are alike
_NOT_IN_ANY = "could not be sampled: no game that was played has it."


class Spread(NamedTuple):
    """How the games lie about their mean."""

    games: int
    mean: float
    deviation: float  # the standard one
    below: float  # this and the next are how far the farthest game lies
    above: float

    @property
    def is_flat(self) -> bool:
        return max(self.below, self.above) <= _ROUNDING * abs(self.mean)

    @property
    def error(self) -> float:
        return float(self.deviation / self.games**0.5)

    def estimate(self, z: float = Z_95) -> Estimate:
        """If all games are alike, others are taken to differ by as much as the figure, or by 1."""
        below = self.below
        above = self.above
        if self.is_flat:
            below = above = max(abs(self.mean), 1)
        unseen = _MORE_EXTREMES * z / self.games
        low = self.mean - max(z * self.error, unseen * below)
        high = self.mean + max(z * self.error, unseen * above)
        return sampled(self.mean, low, high)._replace(doubt=self._doubt())

    def _doubt(self) -> str:
        farthest = max(self.below, self.above)
        if self.is_flat or farthest <= _OUTLYING * self.deviation:
            return ""
        if self.games * self.deviation**2 >= _ENOUGH_OUTLIERS * farthest**2:
            return ""
        return (
            "has not settled: it hangs on a few extreme games, and rarer ones may move it further. "
            "More games may settle it."
        )


class SampledTerm(NamedTuple):
    """One of the sampled figures that another is worked out from."""

    slope: float
    estimate: Estimate
    error: float  # the standard one


def by_the_delta_method(
    value: float, error: float, terms: Iterable[SampledTerm], z: float = Z_95
) -> Estimate:
    """The terms' luck may cancel out, in `error`. The room that they leave for more does not."""
    low = value - z * error
    high = value + z * error
    doubt = ""
    for term in terms:
        own = float(term.estimate.value or 0)
        for end in term.estimate.interval or ():
            room = max(abs(end - own) - z * term.error, 0)
            shift = term.slope * math.copysign(room, end - own)
            low += min(shift, 0)
            high += max(shift, 0)
        doubt = doubt or term.estimate.doubt
    return sampled(value, low, high)._replace(doubt=doubt)


def weighted_sum(base: float, parts: Sequence[tuple[float, Estimate]]) -> Estimate:
    """Of figures from games with the same seeds, each after its weight."""
    value = base + sum(weight * float(one.value or 0) for weight, one in parts)
    terms = []
    whole: Floats = np.zeros(2)
    for weight, one in parts:
        if one.influence is not None:
            terms.append(SampledTerm(weight, one, spread_of(0, one.influence).error))
            whole = weight * one.influence + (whole if terms[1:] else 0)
    return by_the_delta_method(value, spread_of(value, whole).error, terms)


def spread_of(value: float, influence: Floats) -> Spread:
    return Spread(
        games=len(influence),
        mean=value,
        deviation=float(influence.std(ddof=1)),
        below=-float(influence.min()),
        above=float(influence.max()),
    )


def _around(value: float, influence: Floats) -> Estimate:
    spread = spread_of(value, influence)
    if spread.is_flat:
        influence = np.zeros(len(influence))
    return spread.estimate()._replace(influence=influence)


def mean_of(values: Numbers) -> Estimate:
    return _around(mean := float(values.mean()), values - mean)


def share_of(hits: Numbers) -> Estimate:
    share = float(hits.mean())
    return wilson(share, len(hits))._replace(influence=hits - share)


def share_among(hits: Flags, games: Ints, count: int) -> Estimate:
    """In only some of so many games. `hits` is by each of those."""
    share = float(hits.mean())
    influence = np.zeros(count)
    influence[games] = (hits - share) * (count / len(games))
    return wilson(share, len(games))._replace(influence=influence)


def variance_of(values: Numbers) -> Estimate:
    distances = values - values.mean() if np.ptp(values) else np.zeros(len(values))
    return mean_of(distances**2 * len(values) / (len(values) - 1))


def ratio_of(above: Numbers, below: Numbers) -> Estimate:
    """Of their means, by the delta method."""
    if not (units := float(below.mean())):
        raise Unknown(_NOT_IN_ANY)
    ratio = float(above.mean()) / units
    found = _around(ratio, (above - ratio * below) / units)
    if found.varies:
        return found
    # Only the games that have the figure show it to be the same each time.
    alike = Spread(int(np.count_nonzero(below)), ratio, deviation=0, below=0, above=0)
    return alike.estimate()._replace(influence=found.influence)


def least_of(queries: Iterable[Query], answer: Callable[[Query], Estimate]) -> Estimate:
    """Of those that the games have a figure for. Any other may be lower still."""
    found = []
    doubt = ""
    for query in queries:
        try:
            found.append(answer(query))
        except Unknown:
            doubt = "may be lower: some option was never offered in the games played."
    if not found:
        raise Unknown(_NOT_IN_ANY)
    least = min(found, key=lambda one: one.value or 0)
    ends = np.array([one.interval for one in found]).min(axis=0).tolist()
    estimate = sampled(float(least.value or 0), *ends)._replace(influence=least.influence)
    doubts = [doubt, *(one.doubt for one in found)]
    return estimate.in_doubt(next(filter(None, doubts), ""))


def percentile_of(values: Numbers, share: Number) -> Estimate:
    """The interval lies between two of the sorted values, whatever their distribution."""
    count = len(values)
    ordered = np.sort(values)
    spread = float(share * (1 - share) / count) ** 0.5
    ranks = np.ceil(count * (float(share) + np.array([0, -Z_95, Z_95]) * spread)).astype(int) - 1
    if not spread or ranks[1] < 0 or ranks[2] >= count or ordered[ranks[2]] == np.inf:
        raise Unknown("could not be sampled: too few of the games that were played go that far.")
    value, low, high = map(float, ordered[ranks])
    slope = (high - low) / (2 * Z_95 * spread)
    influence = slope * (float(share) - (values <= value))
    return sampled(value, low, high)._replace(influence=influence)

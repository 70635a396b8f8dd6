"""The largest distance of any of some chances from its fair share."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from statistics import NormalDist
from typing import NamedTuple

from autotune.core.arrays import Number
from autotune.core.estimate import Basis, Estimate, Interval
from autotune.process.queries import Gap, Query

_RISK = 0.05  # that any of the sampled chances lies outside its interval
_ROUNDING = 1e-13  # a smaller distance between two solved chances is none


class _Chance(NamedTuple):
    value: Number
    low: float
    high: float


def largest_gap(gap: Gap, answer: Callable[[Query], Estimate]) -> Estimate:
    """The largest of many sampled distances is too large: luck alone makes one of them stand out.

    So each chance's interval is widened until all of them hold at once (Bonferroni), and the
    gap's takes in whatever they allow. For a fair game, it then reaches down to 0.
    """
    z = -NormalDist().inv_cdf(_RISK / 2 / sum(map(len, gap.groups)))
    bases = set()
    distances: list[_Chance] = []
    for group in gap.groups:
        chances = []
        for query in group:
            found = answer(query).widened(z)
            bases.add(found.basis)
            value = found.value or 0
            low, high = found.interval or (float(value), float(value))
            chances.append(_Chance(value, max(low, 0), min(high, 1)))
        distances += (_distance(one, chances) for one in chances)
    largest = max(one.value for one in distances)
    if isinstance(largest, float) and largest < _ROUNDING:
        largest = 0.0
    if bases == {Basis.EXACT}:
        return Estimate(Basis.EXACT, largest)
    low = min(max(one.low for one in distances), float(largest))
    high = max(one.high for one in distances)
    basis = Basis.SAMPLED if Basis.SAMPLED in bases else Basis.BOUNDED
    return Estimate(basis, largest, Interval(low, high))


def _distance(own: _Chance, group: Sequence[_Chance]) -> _Chance:
    """From the mean of a group that it is in."""
    others = [one for one in group if one is not own]
    least = sum(own.low - one.high for one in others) / len(group)
    most = sum(own.high - one.low for one in others) / len(group)
    lead: Number = sum(own.value - one.value for one in others) * Fraction(1, len(group))
    return _Chance(max(lead, -lead), max(least, -most, 0), max(most, -least))

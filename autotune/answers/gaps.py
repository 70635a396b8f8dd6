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


class Lead(NamedTuple):
    """Of a chance over its fair share, with the least and the most that it may truly be."""

    value: Number
    low: float
    high: float

    @property
    def least_distance(self) -> float:
        """0 if luck could explain it."""
        return max(self.low, -self.high, 0)


def fair_share(chances: Sequence[Number]) -> Number:
    return sum(chances) * Fraction(1, len(chances))


def leads_in(groups: Sequence[Sequence[Estimate]]) -> list[Lead]:
    """Of each chance in turn, over the fair share of its group.

    Among many sampled chances, luck alone makes one stand out. So each one's interval is widened
    until all of them hold at once (Bonferroni), and a lead's takes in whatever they allow.
    """
    z = -NormalDist().inv_cdf(_RISK / 2 / max(sum(map(len, groups)), 1))
    leads: list[Lead] = []
    for group in groups:
        chances = [_chance(found.widened(z)) for found in group]
        leads += (_lead(one, chances) for one in chances)
    return leads


def largest_gap(gap: Gap, answer: Callable[[Query], Estimate]) -> Estimate:
    """For a fair game that is sampled, its interval reaches down to 0."""
    groups = [[answer(query)._replace(influence=None) for query in one] for one in gap.groups]
    bases = {found.basis for group in groups for found in group}
    leads = leads_in(groups)
    largest = max(max(one.value, -one.value) for one in leads)
    if isinstance(largest, float) and largest < _ROUNDING:
        largest = 0.0
    if bases == {Basis.EXACT}:
        return Estimate(Basis.EXACT, largest)
    low = min(max(one.least_distance for one in leads), float(largest))
    high = max(max(one.high, -one.low) for one in leads)
    basis = Basis.SAMPLED if Basis.SAMPLED in bases else Basis.BOUNDED
    return Estimate(basis, largest, Interval(low, high))


def _chance(found: Estimate) -> _Chance:
    value = found.value or 0
    low, high = found.interval or (float(value), float(value))
    return _Chance(value, max(low, 0), min(high, 1))


def _lead(own: _Chance, group: Sequence[_Chance]) -> Lead:
    others = [one for one in group if one is not own]
    return Lead(
        value=own.value - fair_share([one.value for one in group]),
        low=sum(own.low - one.high for one in others) / len(group),
        high=sum(own.high - one.low for one in others) / len(group),
    )

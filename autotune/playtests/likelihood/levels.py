"""A level is a total for each of some columns, as whole numbers. An array has one in each row."""

from fractions import Fraction
from math import lcm, prod

import numpy as np

from autotune.core.arrays import Floats, Ints

NO_CAP = 2**40
_MOST_KEYS = 2**62
_FINEST_UNIT = 10_000
_ROUNDING = 1e-7
_MOST_TOPS = 16  # more would cost about as much as they save
_FIRST_SHARE = 0.05  # of an allowance. Until that is spent, the work may well end by itself


class TooMuchWork(Exception):
    """It can't be summed exactly, and so is sampled."""


class Allowance:
    """Of work, in steps of a game."""

    def __init__(self, steps: int) -> None:
        self.left = steps
        self._whole = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise TooMuchWork

    def foresee(self, steps: int) -> None:
        """Give up early, if about so many more are to come."""
        if steps > self.left and self.left < (1 - _FIRST_SHARE) * self._whole:
            raise TooMuchWork


def highest(levels: Ints) -> Ints:
    """A few levels, such that each of these is nowhere higher than one of them."""
    rest = levels[np.argsort(-levels.sum(axis=1))]
    tops: list[Ints] = []
    while len(rest):
        tops.append(rest[0] if len(tops) + 1 < _MOST_TOPS else rest.max(axis=0))
        rest = rest[(rest > tops[-1]).any(axis=1)]
    return np.array(tops)


def distinct(levels: Ints) -> tuple[Ints, Ints]:
    """The different ones; and by level, its index among those."""
    if not levels.size:
        return levels[:1], np.zeros(len(levels), np.int64)
    lowest = levels.min(axis=0)
    sizes = (levels.max(axis=0) - lowest + 1).tolist()
    if prod(sizes) > _MOST_KEYS:
        return np.unique(levels, axis=0, return_inverse=True)
    keys = np.ravel_multi_index(tuple((levels - lowest).T), sizes)
    _, firsts, index = np.unique(keys, return_index=True, return_inverse=True)
    return levels[firsts], index


def unit_of(amounts: Floats) -> int | None:
    """They are all whole numbers of one over this. None if there is no such number."""
    unit = 1
    for rest in np.unique(amounts % 1).tolist():
        fraction = Fraction(rest).limit_denominator(_FINEST_UNIT)
        unit = lcm(unit, fraction.denominator)
        if unit > _FINEST_UNIT or abs(fraction - rest) > _ROUNDING:
            return None
    return unit

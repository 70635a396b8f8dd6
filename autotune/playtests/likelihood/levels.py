"""A level is a total for each of some columns, as whole numbers. An array has one in each row."""

from fractions import Fraction
from math import lcm, prod

import numpy as np

from autotune.core.arrays import Floats, Ints

NO_CAP = 2**40
_MOST_KEYS = 2**62
_FINEST_UNIT = 10_000
_ROUNDING = 1e-7


class TooMuchWork(Exception):
    """It can't be summed exactly, and so is sampled."""


class Allowance:
    """Of work, in steps of a game."""

    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise TooMuchWork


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

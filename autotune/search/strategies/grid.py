"""The values that [vary] allows, as a grid whose rows of indices can be handled many at a time."""

import math
from itertools import pairwise

import numpy as np

from autotune.core.arrays import Floats, Ints
from autotune.search.spaces.ranges import ListedValues
from autotune.search.spaces.scope import Scope

# A figure bends over about this share of a range, if only one value varies and it has ten steps.
# More values need longer reaches (Hvarfner, Hellsten and Nardi, 2024), and coarse steps shorter.
_USUAL_REACH = 0.65
_USUAL_STEPS = 10
_FINE_STEPS = 30  # more make a figure no smoother
_HOME_SHARE = 0.1  # of the values in a row of `around`, which go back to the designer's own


class ValueGrid:
    def __init__(self, scope: Scope) -> None:
        parameters = scope.parameters
        self.home = np.array(scope.home.indices, np.int64)
        self._sizes = np.array([len(one.options) for one in parameters], np.int64)
        self._spans = np.maximum(self._sizes - 1, 1)
        self._unordered = np.array(
            [isinstance(one.options, ListedValues) for one in parameters], bool
        )
        firsts = [number for number, one in enumerate(parameters) if not one.follows]
        runs = pairwise([*firsts, len(parameters)])
        self._ordered_runs = [slice(first, end) for first, end in runs if end - first > 1]
        # A range has one coordinate, and each of a list of choices has its own.
        counts = np.where(self._unordered, self._sizes, 1)
        self._parameter = np.repeat(np.arange(len(parameters)), counts)
        self._choice = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)

    @property
    def usual_reaches(self) -> Floats:
        """By coordinate."""
        fineness = np.minimum(self._sizes, _FINE_STEPS) / _USUAL_STEPS
        return np.asarray(_USUAL_REACH * math.sqrt(len(fineness)) * fineness[self._parameter])

    def points(self, rows: Ints) -> Floats:
        """Their coordinates, for a Surface."""
        indices = rows[:, self._parameter]
        shares = indices / self._spans[self._parameter] - 0.5
        return np.where(self._unordered[self._parameter], (indices == self._choice) / 2, shares)

    def distances(self, rows: Ints, centre: Ints) -> Floats:
        """The mean share of its range that a value is away. Any two choices are one apart."""
        apart = np.where(self._unordered, rows != centre, np.abs(rows - centre) / self._spans)
        return np.asarray(apart.mean(axis=1))

    def around(self, centres: Ints, count: int, radius: float, random: np.random.Generator) -> Ints:
        """Rows near these, in which some values have moved by up to about this share of a range."""
        shape = (count, len(self._sizes))
        rows = centres[random.integers(len(centres), size=count)]
        strides = random.random((count, 1)) * radius * self._sizes + 0.5
        stepped = np.rint(rows + strides * random.standard_normal(shape)).clip(0, self._sizes - 1)
        moved = np.where(self._unordered, random.integers(self._sizes, size=shape), stepped)
        moves = random.random(shape) < random.uniform(1 / len(self._sizes), 1, (count, 1))
        rows = np.where(moves, moved, rows)
        rows = np.where(random.random(shape) < _HOME_SHARE * random.random(), self.home, rows)
        for run in self._ordered_runs:
            rows[:, run].sort(axis=1)
        return rows.astype(np.int64)

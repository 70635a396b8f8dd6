"""The kinds of array that the layers pass to each other."""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
SmallInts = NDArray[np.int32]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Numbers = NDArray[Any]  # floats, or for exact figures an array of Python's fractions
Number = float | Fraction


def row_starts(source: Ints, size: int) -> Ints:
    """Where the rows of each state begin, if they are sorted by their source."""
    first = np.zeros(size + 1, np.int64)
    np.cumsum(np.bincount(source, minlength=size), out=first[1:])
    return first


def gather(index: Ints, values: Numbers, size: int) -> Numbers:
    """Sum the values that share an index."""
    if values.dtype != object:
        return np.bincount(index, values, size).astype(np.float64, copy=False)
    sums = np.zeros(size, object)
    np.add.at(sums, index, values)
    return sums


def only(size: int, index: int) -> Flags:
    flags = np.zeros(size, np.bool_)
    flags[index] = True
    return flags

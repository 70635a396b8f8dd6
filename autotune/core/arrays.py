"""The kinds of array that the layers pass to each other."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]  # 64 bits, but in a Chain with millions of rows
SmallInts = NDArray[np.int32]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Numbers = NDArray[Any]  # floats, or for exact figures an array of Python's fractions
Number = float | Fraction

# For kernels. An index with no sign needs no test for one; added to a signed one, it is a float.
unsigned, unsigned32, signed = (
    cast(Callable[[int], int], kind) for kind in (np.uint64, np.uint32, np.int64)
)


def row_starts(source: Ints, size: int) -> Ints:
    """Where the rows of each state begin, if they are sorted by their source."""
    first = np.zeros(size + 1, np.int64)
    np.cumsum(np.bincount(source, minlength=size), out=first[1:])
    return first


def rows_from(first: Ints, states: Ints) -> tuple[Ints, Ints]:
    """The rows of some states, each with the place of its state among those."""
    counts = first[states + 1] - first[states]
    among = np.repeat(np.arange(len(states)), counts)
    return among, np.arange(len(among)) + (first[states] - np.cumsum(counts) + counts)[among]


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

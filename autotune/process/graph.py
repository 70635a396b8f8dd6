"""What can lead to what. Traps come from here, never from a small pivot."""

from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Ints, SmallInts, row_starts
from autotune.process.kernels.graph import distances as distances
from autotune.process.kernels.graph import strong_components

ALL_ROWS = np.zeros(0, np.bool_)


class Components(NamedTuple):
    """The strongly connected components. No row leads from one to a later one."""

    component: SmallInts  # by state; -1 if it is not reached
    order: SmallInts  # the states by component, and in each mostly after those that they lead to
    cuts: SmallInts  # where each begins there
    closed: Flags  # by component: no row leaves it


def components_from(roots: Ints, first: Ints, target: Ints, kept: Flags = ALL_ROWS) -> Components:
    return Components(*strong_components(first, target, kept, roots))


def components(source: Ints, target: Ints, size: int) -> SmallInts:
    """Each state's component. The rows are sorted by their source."""
    return components_from(np.arange(size), row_starts(source, size), target).component

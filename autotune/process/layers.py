"""A Chain with a copy of each state for every value of a count, such as money or rolls made."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Ints, Numbers, row_starts
from autotune.process.chain import Chain
from autotune.process.names import TURNS


class Layered(NamedTuple):
    chain: Chain  # its states are still to be named
    rows: Ints  # which of the given ones it has
    layer: Ints  # this and the next are by state
    state: Ints  # of the Chain that was copied


def in_layers(
    chain: Chain, source: Ints, target: Ints, start: int, ending: Numbers, kept: Flags
) -> Layered:
    """A copy is numbered layer * size + state. The rows are the Chain's own, over and over."""
    rows = np.flatnonzero(kept[source])
    number = np.cumsum(kept) - 1
    own = rows % max(len(chain.target), 1)
    layer, state = np.divmod(np.flatnonzero(kept), chain.size)
    amounts = chain.amounts.take(own, axis=1)
    amounts[TURNS, ending.ravel()[target[rows]] != 0] = 1
    copies = replace(
        chain,
        first=row_starts(number[source[rows]], len(state)),
        target=number[target[rows]],
        chance=chain.chance[own],
        amounts=amounts,
        route=chain.route[own],
        start=int(number[start]),
        ending=ending.ravel()[kept],
        place=chain.place[state],
        progress=chain.progress[state],
    )
    return Layered(copies, rows, layer, state)

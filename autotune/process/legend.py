"""A game's whole Process, and how to read it. Each lister has a kind of Legend."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple

import numpy as np

from autotune.core.activity import announce
from autotune.core.arrays import Floats, Ints, Numbers
from autotune.core.bundles import Bundle
from autotune.core.clock import checkpoint
from autotune.core.quick import long_work_ahead
from autotune.process.garbage import LITTER
from autotune.process.kernels.process import UNFINISHED, Deed, Process, list_nodes
from autotune.process.places import PieceAt, Places
from autotune.process.queries import Counter, Tally

_WORK_AT_A_GO = 20_000_000  # between two looks at the clock


class Happenings(NamedTuple):
    """An entry for each deed of each route in which a piece acts, or the like."""

    route: Ints
    place: Ints
    events: Ints
    times: Numbers  # 1, or a mean inside a loop of portals


class Added(NamedTuple):
    """What each deed, or each route, adds to a tally."""

    amounts: Numbers
    unit: int | None  # the amounts are whole numbers of one over this; if None, as they stand
    turn: Ints  # in which it is first added to: 1 for the turn that it begins in; 0 for none


def list_all(lister: Bundle, process: Process[Deed]) -> int:
    """Gives DONE, NO_ROOM or STUCK. It minds the clock, and says how far it has come."""
    known = int(process.keys.counted[0])  # if it goes on with more room
    if not known:
        LITTER.clear_if_much()
    while True:
        checkpoint()
        announce(f"listing the positions: {process.keys.counted[0]:,} so far")
        status = list_nodes(lister, process, int(process.filled["work"][0]) + _WORK_AT_A_GO)
        if status != UNFINISHED:
            LITTER.nodes += int(process.keys.counted[0]) - known
            return status
        long_work_ahead()


@dataclass(frozen=True, eq=False, kw_only=True)
class Legend(ABC, Generic[Deed]):
    process: Process[Deed]
    places: Places

    @abstractmethod
    def added(self, tally: Tally) -> Added:
        """By deed. The Process itself has the amounts of `names.TALLIES`."""

    def name(self, node: int, seat: int) -> str:
        """Of a position in which it is the turn of this seat, from 0."""
        return str(node)

    @property
    def pieces(self) -> Sequence[PieceAt]:
        return ()

    def happenings(self, routes: Ints, deeds: Ints) -> Happenings:
        """Of these deeds, each of which lies on one of these routes."""
        return Happenings(*np.zeros((4, 0), np.int64))

    def counters(self, counters: Sequence[Counter], nodes: Ints, seats: Ints) -> Floats:
        """By counter, their values at some nodes, in which it is the turn of these seats."""
        return np.zeros((0, len(nodes)))

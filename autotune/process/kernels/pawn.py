"""What the Process of a lone pawn notes: its deeds, and the pieces on its board."""

from dataclasses import dataclass

import numpy as np

from autotune.core.arrays import Ints
from autotune.core.bundles import Bundle
from autotune.core.records import Small, Table, blank_table


@dataclass
class PawnDeed:
    place: Small  # where its events happen
    events: Small
    odds: Small  # which of the game's fractions its chance is
    outcome: Small  # which result, portal or card it is, for the game to put into words
    option: Small  # and which option, at a choice


@dataclass
class PieceRow:
    """The pieces that lie on one place."""

    place: int
    events: int  # a bit for each kind
    placed: int  # by the search


@dataclass(frozen=True, eq=False)
class Pieces(Bundle):
    lying: Table[PieceRow]
    counted: Ints  # one entry: how many rows are in use

    @property
    def in_use(self) -> Table[PieceRow]:
        return self.lying[: int(self.counted[0])]


def new_pieces(count: int) -> Pieces:
    return Pieces(blank_table(PieceRow, count), np.zeros(1, np.int64))

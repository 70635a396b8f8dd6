"""Which steps count for a name that some squares and cards have."""

from dataclasses import dataclass

from autotune.core.arrays import Flags, Ints
from autotune.core.bundles import Bundle
from autotune.core.jit import inline
from autotune.process import names


@dataclass(frozen=True, eq=False)
class Naming(Bundle):
    pieces: Ints  # by place: the events, as bits of `names`, in which its piece acts
    plain: Flags  # by place: it has no piece, and acts when a move ends there
    cards: Ints  # their outcomes


@inline
def times_named(naming: Naming, events: int, outcome: int, origin: int, place: int) -> int:
    """In one step. `PawnLegend` counts the same for all the steps at once."""
    times = int(events & naming.pieces[origin] != 0)
    times += naming.plain[place] and not events & names.STAYS
    for card in naming.cards:
        times += card == outcome and events & names.DECK != 0
    return times

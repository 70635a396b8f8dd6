"""The figures that both the low-rank update and the full solve give."""

from dataclasses import dataclass

from autotune.core.arrays import Floats
from autotune.core.bundles import Bundle
from autotune.core.jit import inline
from autotune.core.records import Table
from autotune.process.kernels.pawn import Pieces
from autotune.process.names import PIECES

NEVER = 1e-10  # a mean count below this is rounding


@dataclass
class Extras:
    """Figures that cost extra, and so are worked out only if wanted."""

    wants_variance: int
    wants_unreached: int
    variance: float  # of the moves
    unreached: float


@dataclass(frozen=True, eq=False)
class Means(Bundle):
    totals: Floats  # by tally
    endings: Floats  # by Ending
    uses: Floats  # by place and kind of piece; only the places with a piece are kept up
    extras: Table[Extras]  # one row


@inline
def clear_means(means: Means, pieces: Pieces) -> None:
    for tally in range(len(means.totals)):
        means.totals[tally] = 0.0
    for ending in range(len(means.endings)):
        means.endings[ending] = 0.0
    for number in range(pieces.counted[0]):
        for kind in range(len(PIECES)):
            means.uses[pieces.lying[number].place, kind] = 0.0


@inline
def count_acts(means: Means, place: int, events: int, times: float) -> None:
    for kind in range(len(PIECES)):
        if events >> kind & 1:
            means.uses[place, kind] += times

"""What makes one candidate less welcome than another, when both meet every goal."""

from collections.abc import Sequence
from typing import NamedTuple

from autotune.core.records import column_of
from autotune.process import names
from autotune.process.queries import Combined, Formula, Held, Seen
from autotune.search.spaces.distance import distance, total
from autotune.search.spaces.kernels.layout import Part
from autotune.search.spaces.place import Kind
from autotune.search.spaces.shape import WIDTH
from autotune.search.spaces.start import Lifted


class Blemish(NamedTuple):
    """The first of a list decides the rank. A search steers by their weighted sum."""

    formula: Formula
    weight: float


# Each weight is small enough that a usual spread of its measure is worth less than one before it.
OF_A_LAYOUT = (
    Blemish(Seen(names.CROSSINGS) + Seen(names.COVERED_ENDS), 1),
    Blemish(Seen(names.FLAT_PORTALS), 0.6),
    Blemish(Seen(names.TOUCHING_PIECES), 0.08),
    Blemish(Seen(names.LONGEST_GAP), 0.02),
)
CHANGE_WEIGHT = 20  # a twentieth of every range counts as one crossing, or one piece moved
_FAR_WEIGHT = 0.5


def cell_of(row: int, column: str) -> Held:
    return Held(row * WIDTH + column_of(Part, column))


def of_moving(kinds: Sequence[Kind], start: Sequence[Lifted | None], last: int) -> list[Blemish]:
    """How many of the start's pieces have changed, and then how far."""
    changed = list[Formula]()
    far = list[Formula]()
    for row, (kind, piece) in enumerate(zip(kinds, start, strict=True)):
        on = cell_of(row, "on")
        if not piece:
            changed.append(on)
            continue
        ends = [cell_of(row, "at") - piece.at, cell_of(row, "to") - piece.to][
            : 1 + (piece.to != piece.at)
        ]
        parts = [Combined("abs", (end,)) / last for end in ends]
        ranges = {"amount": (kind.amounts, piece.amount), "chance": (kind.chances, piece.chance)}
        ranges = {name: pair for name, pair in ranges.items() if len(pair[0]) > 1}
        parts += [distance(cell_of(row, name), *pair) for name, pair in ranges.items()]
        far.append(Combined("if", (on, total(parts), 1)))
        own = {"on": 1, "at": piece.at, "to": piece.to}
        own |= {name: options.nearest(value) for name, (options, value) in ranges.items()}
        changed.append(
            Combined("max", tuple(Combined("!=", (cell_of(row, n), v)) for n, v in own.items()))
        )
    return [Blemish(total(changed), 1), Blemish(total(far), _FAR_WEIGHT)]

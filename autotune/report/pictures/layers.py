"""Laying a graph out in rows, after Sugiyama, Tagawa and Toda (1981).

Nodes lie in the even rows. An arrow has a lane of its own in every row that it passes, and so in an
odd row at least, where its words go. Lines bend only between the rows, behind nothing.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

_SWEEPS = 8
_GAP = 16


@dataclass(eq=False)
class LayerEntry:
    """A node, or a lane."""

    row: int
    width: float
    x: float = 0
    beside: list["LayerEntry"] = field(default_factory=list)  # in the rows above and below


def lanes(start: LayerEntry, end: LayerEntry, width: float) -> list[LayerEntry]:
    """Those of one arrow, with its two nodes. The first lane has room for its words."""
    way = 1 if end.row >= start.row else -1
    rows = range(start.row + way, end.row, way) or [start.row + 1]
    path = [start, *(LayerEntry(row, 0 if i else width) for i, row in enumerate(rows)), end]
    for one, other in pairwise(path):
        one.beside.append(other)
        other.beside.append(one)
    return path


def _spread(row: Sequence[LayerEntry], wanted: Mapping[LayerEntry, float]) -> None:
    """As near as they can be to where they want, in this order and apart."""
    from scipy.optimize import isotonic_regression  # slow to import, and a board doesn't need it

    packed = np.cumsum([0, *((a.width + b.width) / 2 + _GAP for a, b in pairwise(row))])
    shifts = isotonic_regression(np.array([wanted[slot] for slot in row]) - packed).x
    for slot, x in zip(row, (shifts + packed).tolist(), strict=True):
        slot.x = x


def arrange(slots: Sequence[LayerEntry]) -> None:
    """Each slot moves to the middle of its neighbours, sweeping down and up."""
    rows: dict[int, list[LayerEntry]] = {}
    for slot in sorted(slots, key=lambda slot: slot.row):
        rows.setdefault(slot.row, []).append(slot)
    for row in rows.values():
        _spread(row, dict.fromkeys(row, 0))
    for sweep in range(3 * _SWEEPS):
        way = -1 if sweep % 2 else 1
        for row in list(rows.values())[::way]:
            wanted = {}
            for slot in row:
                before = [s for s in slot.beside if s.row == slot.row - way and sweep < _SWEEPS]
                wanted[slot] = float(np.mean([s.x for s in before or slot.beside or [slot]]))
            row.sort(key=wanted.__getitem__)
            _spread(row, wanted)

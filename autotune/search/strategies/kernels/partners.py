"""Pairing a step with an earlier one that makes up for it.

Near narrow bounds almost every single step overshoots. But the effects of two steps on different
pieces nearly add up. So the effects of recent steps are noted, and after each new step the notes
are searched for one that would bring it inside the bounds: hundreds of pairs, for less than the
time that it takes to score one.
"""

from dataclasses import dataclass

import numpy as np

from autotune.core.arrays import Floats, Ints
from autotune.core.bundles import Bundle
from autotune.core.jit import inner
from autotune.core.records import Table, blank_table, width_of
from autotune.search.spaces.kernels.layout import Layout, Part, fits
from autotune.search.steering.kernels.score import SteeredGoal

NO_NOTE = -1
_MOST_CHANGES = 4  # cells; a step that changes more is not noted
_WIDTH = width_of(Part)
_LOOKS = 4  # at the best notes, some of which no longer apply


@dataclass
class CellChange:
    cell: int
    old: int
    new: int


@dataclass(frozen=True, eq=False)
class Notes(Bundle):
    changes: Table[CellChange]  # _MOST_CHANGES for each note
    counts: Ints  # of them, by note; 0 for a blank one
    effects: Floats  # by aim and note
    misses: Floats  # by note: only room to work in


def new_notes(count: int, aims: int) -> Notes:
    changes = blank_table(CellChange, count * _MOST_CHANGES)
    return Notes(changes, np.zeros(count, np.int64), np.zeros((aims, count)), np.zeros(count))


@inner
def note_step(notes: Notes, note: int, before: Ints, after: Ints) -> None:
    count = 0
    for cell in range(len(before)):
        if before[cell] != after[cell]:
            if count == _MOST_CHANGES:
                count = 0
                break
            change = notes.changes[note * _MOST_CHANGES + count]
            change.cell = cell
            change.old = before[cell]
            change.new = after[cell]
            count += 1
    notes.counts[note] = count


@inner
def _take(notes: Notes, note: int, layout: Layout, cells: Ints, parts: Table[Part]) -> bool:
    """Make a noted step, if it still starts where it did, and fits."""
    first = note * _MOST_CHANGES
    end = note * _MOST_CHANGES + notes.counts[note]
    legal = True
    for number in range(first, end):
        if cells[notes.changes[number].cell] != notes.changes[number].old:
            return False
    for number in range(first, end):
        cells[notes.changes[number].cell] = notes.changes[number].new
    for number in range(first, end):
        part = notes.changes[number].cell // _WIDTH
        legal = legal and fits(layout, parts, part)
        if part + 1 < len(parts) and layout.leeway[part + 1].follows:
            legal = legal and fits(layout, parts, part + 1)
    for number in range(first, first if legal else end):
        cells[notes.changes[number].cell] = notes.changes[number].old
    return legal


@inner
def add_partner(
    notes: Notes,
    aims: Table[SteeredGoal],
    stage: int,
    below: float,
    layout: Layout,
    cells: Ints,
    parts: Table[Part],
) -> int:
    """Make the noted step that promises the least miss, if that is `below`. Gives its note."""
    misses = notes.misses
    count = np.uint64(len(notes.counts))
    for note in range(count):
        misses[note] = 0.0 if notes.counts[note] else np.inf
    for number in range(len(aims)):
        aim = aims[number]
        effects = notes.effects[number]
        under = aim.low - aim.value
        over = aim.value - aim.high
        weight = aim.weight
        for note in range(count if aim.stage <= stage else np.uint64(0)):
            misses[note] += weight * max(under - effects[note], over + effects[note], 0.0)
    for _ in range(_LOOKS):
        best = NO_NOTE
        least = below
        for note in range(len(misses)):
            if misses[note] < least:
                best = note
                least = misses[note]
        if best == NO_NOTE or _take(notes, best, layout, cells, parts):
            return best
        misses[best] = np.inf
    return NO_NOTE

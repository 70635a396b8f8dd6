"""The two halves of a wave's move: through a table of whole turns, and then on to new levels."""

from dataclasses import dataclass

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints, SmallInts
from autotune.core.bundles import Bundle
from autotune.core.jit import inline, kernel

NO_LEVEL = -1  # in place of one that no row can come from


@dataclass(frozen=True, eq=False)
class Basin(Bundle):
    """Room to add up chances, by place. It is left empty."""

    sums: Floats
    is_met: Flags
    met: SmallInts  # the places that have any, and one to spare


@dataclass(frozen=True, eq=False)
class Shortcuts(Bundle):
    """From a state along all the quiet steps, and then one that shows."""

    first: Ints  # by state: where its shortcuts begin
    effect: SmallInts  # this and the next are by shortcut
    chance: Floats


@dataclass(frozen=True, eq=False)
class Effects(Bundle):
    """All that matters of the steps that show. By effect."""

    rise: SmallInts  # its index among the different amounts that a step may add
    leads_to: SmallInts  # a state; or if the game ends, -1 less the index of its conclusion


@inline
def _add(basin: Basin, count: int, place: int, chance: float) -> int:
    """Gives the new count of places. It has no branch, which the processor would guess wrong."""
    basin.met[count] = place
    count += not basin.is_met[place]
    basin.is_met[place] = True
    basin.sums[place] += chance
    return count


@inline
def _emptied(basin: Basin, count: int, places: SmallInts, chances: Floats, out: int) -> int:
    """Into those two, from `out` on. Gives where the next would go."""
    for at in range(count):
        place = basin.met[at]
        places[out + at] = place
        chances[out + at] = basin.sums[place]
        basin.sums[place] = 0.0
        basin.is_met[place] = False
    return out + count


@kernel
def shortcuts_from(shortcuts: Shortcuts, states: SmallInts) -> int:
    count = 0
    for state in states:
        count += shortcuts.first[state + 1] - shortcuts.first[state]
    return count


@kernel
def cut_short(
    shortcuts: Shortcuts, basin: Basin, first: Ints, states: SmallInts, chances: Floats, room: int
) -> tuple[Ints, SmallInts, Floats]:
    """From the parts of a wave to its outflows. `first` is by level: where its parts begin."""
    out_first = np.zeros(len(first), np.int64)
    out_effects = np.empty(room, np.int32)
    out_chances = np.empty(room)
    out = 0
    for level in range(len(first) - 1):
        count = 0
        for part in range(first[level], first[level + 1]):
            state = states[part]
            chance = chances[part]
            for at in range(shortcuts.first[state], shortcuts.first[state + 1]):
                count = _add(basin, count, shortcuts.effect[at], chance * shortcuts.chance[at])
        out = _emptied(basin, count, out_effects, out_chances, out)
        out_first[level + 1] = out
    return out_first, out_effects[:out], out_chances[:out]


@kernel
def risen(
    effects: Effects,
    basin: Basin,
    first: Ints,
    outflows: SmallInts,
    chances: Floats,
    level_after: Ints,
    by_rise: Floats,
    ended: Floats,
) -> tuple[Ints, SmallInts, Floats]:
    """From the outflows of a wave to the parts of the next.

    `level_after` is by level and rise, and so is `by_rise`, which gets the sums of the chances.
    `ended` gets those of the games that end, by new level and conclusion.
    """
    ends = np.zeros(len(ended) + 1, np.int64)  # by new level: at first, where it begins
    for level in range(len(first) - 1):
        for at in range(first[level], first[level + 1]):
            after = level_after[level, effects.rise[outflows[at]]]
            ends[after + 1] += after != NO_LEVEL
    ends = np.cumsum(ends)
    states = np.empty(ends[-1], np.int32)
    shares = np.empty(ends[-1])
    for level in range(len(first) - 1):
        for at in range(first[level], first[level + 1]):
            rise = effects.rise[outflows[at]]
            by_rise[level, rise] += chances[at]
            after = level_after[level, rise]
            if after != NO_LEVEL:
                states[ends[after]] = effects.leads_to[outflows[at]]
                shares[ends[after]] = chances[at]
                ends[after] += 1
    out_first = np.zeros(len(ended) + 1, np.int64)
    out = 0
    for after in range(len(ended)):
        count = 0
        for at in range(ends[after - 1] if after else 0, ends[after]):
            if states[at] < 0:
                ended[after, -1 - states[at]] += shares[at]
            elif shares[at]:
                count = _add(basin, count, states[at], shares[at])
        out = _emptied(basin, count, states, shares, out)
        out_first[after + 1] = out
    return out_first, states[:out], shares[:out]


@kernel
def outflows_abreast(
    shortcuts: Shortcuts, effects: int, first: Ints, states: SmallInts, chances: Floats
) -> Floats:
    """As `cut_short`, for a wave with most states at most levels. By effect and level."""
    levels = len(first) - 1
    waiting = np.zeros((len(shortcuts.first) - 1, levels))
    for level in range(levels):
        for part in range(first[level], first[level + 1]):
            waiting[states[part], level] = chances[part]
    outflows = np.zeros((effects, levels))
    for state in range(len(waiting)):
        for at in range(shortcuts.first[state], shortcuts.first[state + 1]):
            effect = shortcuts.effect[at]
            chance = shortcuts.chance[at]
            for level in range(levels):
                outflows[effect, level] += chance * waiting[state, level]
    return outflows


@kernel
def risen_abreast(
    effects: Effects,
    states: int,
    outflows: Floats,
    level_after: Ints,
    by_rise: Floats,
    ended: Floats,
) -> tuple[Ints, SmallInts, Floats]:
    """As `risen`, for those outflows."""
    sums = np.zeros((states + ended.shape[1], len(ended) + 1))  # NO_LEVEL is the last column
    columns = level_after.T % (len(ended) + 1)
    for effect in range(len(outflows)):
        rise = effects.rise[effect]
        target = effects.leads_to[effect]
        row = target if target >= 0 else states - 1 - target
        for level in range(outflows.shape[1]):
            by_rise[level, rise] += outflows[effect, level]
            sums[row, columns[rise, level]] += outflows[effect, level]
    out_first = np.zeros(len(ended) + 1, np.int64)
    out_states = np.empty(states * len(ended), np.int32)
    out_chances = np.empty(states * len(ended))
    out = 0
    for after in range(len(ended)):
        for conclusion in range(ended.shape[1]):
            ended[after, conclusion] = sums[states + conclusion, after]
        for state in range(states):
            out_states[out] = state
            out_chances[out] = sums[state, after]
            out += sums[state, after] > 0
        out_first[after + 1] = out
    return out_first, out_states[:out], out_chances[:out]

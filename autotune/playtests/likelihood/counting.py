"""The exact chance of each way that a game's totals can stand as it ends, or is broken off.

Chance goes through the game in waves. In each, it flows along the steps that add to no column of
the sheet, and then takes one step that does. What has outgrown every row is dropped.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints
from autotune.core.clock import checkpoint
from autotune.playtests.likelihood.kernels.carrying import NO_LEVEL
from autotune.playtests.likelihood.kernels.playing import FIRST_TALLY, GOES_ON
from autotune.playtests.likelihood.lens import Conclusion
from autotune.playtests.likelihood.levels import NO_CAP, Allowance, distinct, highest
from autotune.playtests.likelihood.walk import Walk
from autotune.playtests.likelihood.waves import Tide, Wave

_WORK_OF_A_WAVE = 20_000  # in steps that take as long as its calls to numpy
_NEGLIGIBLE = np.log(1e-18)  # of the games that are still going, where no length cuts them off


class Totals(NamedTuple):
    """Some levels, each with the logarithm of its chance. One may come several times."""

    levels: Ints
    log_chances: Floats


class Census(NamedTuple):
    ended: dict[Conclusion, Totals]
    going: Totals  # just as the clock is about to tick


class Counted(NamedTuple):
    """Which totals are followed."""

    totals: Sequence[int]  # as `playing.py` numbers them
    units: Sequence[int]  # by total: a level is so many times it
    wanted: Ints  # levels. Of a total that never falls, no more than these have is of interest
    clock: int | None  # the one among them by which games are broken off


def joined(parts: Sequence[Totals], columns: int) -> Totals:
    levels = np.concatenate([np.zeros((0, columns), np.int64), *(one.levels for one in parts)])
    return Totals(levels, np.concatenate([np.zeros(0), *(one.log_chances for one in parts)]))


def _totals(levels: Ints, chances: Floats, scale: float) -> Totals:
    met = np.flatnonzero(chances)
    return Totals(levels[met], np.log(chances[met]) + scale)


def _levels_after(levels: Ints, rises: Ints, tops: Ints) -> tuple[Ints, Ints]:
    """The new ones that lie under any of the `tops`; and by level and rise, its index there."""
    sums = (levels[:, None] + rises).reshape(len(levels) * len(rises), levels.shape[1])
    different, index = distinct(sums)
    is_wanted = np.zeros(len(different), np.bool_)
    for top in tops:
        is_wanted |= (different <= top).all(axis=1)
    numbers = np.where(is_wanted, np.cumsum(is_wanted) - 1, NO_LEVEL)
    return different[is_wanted], numbers[index].reshape(len(levels), len(rises))


def _waves_ahead(levels: Ints, tops: Ints, is_a_length: Flags) -> int:
    """Until the longest row is reached, if games last so long. Each adds about 1 to a length."""
    ahead = tops.max(axis=0) - levels.max(axis=0, initial=0)
    return min(ahead[is_a_length].tolist(), default=0)


def census_of(walk: Walk, counted: Counted, allowance: Allowance) -> Census:
    """Raises TooMuchWork."""
    chain = walk.chain
    width = len(counted.totals)
    conclusions, conclusion = walk.conclusions
    amounts = np.zeros((width, len(chain.target)), np.int64)
    for column, total in enumerate(counted.totals):
        amounts[column] = np.rint(walk.amounts(total) * counted.units[column])
    tops = highest(np.where((amounts < 0).any(axis=1), NO_CAP, counted.wanted))
    is_capped = tops.max(axis=0) < NO_CAP
    is_a_length = is_capped & (np.array(counted.totals) < FIRST_TALLY)
    must_end = is_capped.all() or is_a_length.any()
    showing = np.flatnonzero(amounts.any(axis=0) | (conclusion != GOES_ON))
    rises, rise = distinct(amounts[:, showing].T)
    ticks = rises[:, counted.totals.index(counted.clock)] > 0 if counted.clock is not None else None
    tide = Tide(walk, showing, rise, allowance)
    ended: list[list[Totals]] = [[] for _ in conclusions]
    going = []

    levels = np.zeros((1, width), np.int64)
    wave = tide.first_wave
    scale = 0.0  # the logarithm of what its chances are shares of
    while len(levels) and (must_end or scale > _NEGLIGIBLE):
        checkpoint()
        before = allowance.left
        allowance.spend(_WORK_OF_A_WAVE + len(levels) * len(rises))
        after, level_after = _levels_after(levels, rises, tops)
        moved = tide.moved(wave, level_after, len(after))
        if ticks is not None:
            going.append(_totals(levels, moved.by_rise @ ticks, scale))
        for number in np.flatnonzero(moved.ended.any(axis=0)).tolist():
            ended[number].append(_totals(after, moved.ended[:, number], scale))
        first, states, chances = moved.wave
        met = np.flatnonzero(np.diff(first))
        levels = after[met]
        left = chances.sum() or 1
        wave = Wave(np.append(first[met], len(states)), states, chances / left)
        scale += np.log(left)
        if len(levels):
            allowance.foresee((before - allowance.left) * _waves_ahead(levels, tops, is_a_length))
    by_conclusion = {one: joined(ended[at], width) for at, one in enumerate(conclusions)}
    return Census(by_conclusion, joined(going, width))

"""The exact chance of each way that a game's totals can stand as it ends, or is broken off.

Chance goes through the game in waves. In each, it flows along the steps that add to no column of
the sheet, and then takes one step that does.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Floats, Ints
from autotune.core.clock import checkpoint
from autotune.playtests.likelihood.kernels.playing import FIRST_TALLY, GOES_ON
from autotune.playtests.likelihood.lens import Conclusion
from autotune.playtests.likelihood.levels import NO_CAP, Allowance, distinct
from autotune.playtests.likelihood.walk import Walk
from autotune.playtests.likelihood.waves import Tide, Wave

_WORK_OF_A_WAVE = 30_000  # in steps that take as long as its calls to numpy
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
    caps: Sequence[int]  # by total, if it never falls: no higher level is of any interest
    clock: int | None  # the one among them by which games are broken off


def joined(parts: Sequence[Totals], columns: int) -> Totals:
    levels = np.concatenate([np.zeros((0, columns), np.int64), *(one.levels for one in parts)])
    return Totals(levels, np.concatenate([np.zeros(0), *(one.log_chances for one in parts)]))


def _summed(levels: Ints, index: Ints, chances: Floats, scale: float) -> Totals:
    sums = np.bincount(index, chances, len(levels))
    met = np.flatnonzero(sums)
    return Totals(levels[met], np.log(sums[met]) + scale)


def census_of(walk: Walk, counted: Counted, allowance: Allowance) -> Census:
    """Raises TooMuchWork."""
    chain = walk.chain
    width = len(counted.totals)
    conclusions, conclusion = walk.conclusions
    amounts = np.zeros((len(chain.target), width), np.int64)
    for column, total in enumerate(counted.totals):
        amounts[:, column] = np.rint(walk.amounts(total) * counted.units[column])
    caps = np.where((amounts < 0).any(axis=0), NO_CAP, np.array(counted.caps, np.int64))
    is_quiet = ~amounts.any(axis=1) & (conclusion == GOES_ON)
    showing = np.flatnonzero(~is_quiet)
    rise = np.zeros(len(amounts), np.int64)  # by step: its index among the different amounts
    rises, rise[showing] = distinct(amounts[showing])
    ticks = rises[:, counted.totals.index(counted.clock)] > 0 if counted.clock is not None else None
    leads_to = np.where(
        conclusion[showing] == GOES_ON, chain.target[showing], -1 - conclusion[showing]
    )
    tide = Tide(walk, is_quiet, leads_to.astype(np.int64) * len(rises) + rise[showing], allowance)
    ended: list[list[Totals]] = [[] for _ in conclusions]
    going = []

    levels = np.zeros((1, width), np.int64)
    groups = np.zeros(1, np.int64)  # this and the next two: the level of each part of the wave
    states = np.array([chain.start])
    chances = np.ones(1)
    scale = 0.0  # the logarithm of what those chances are shares of
    is_capped = caps < NO_CAP
    must_end = is_capped.all() or is_capped[np.array(counted.totals) < FIRST_TALLY].any()
    while len(states) and (must_end or scale > _NEGLIGIBLE):
        checkpoint()
        groups, steps, chances = tide.after(Wave(groups, states, chances))
        allowance.spend(_WORK_OF_A_WAVE + len(levels) * len(rises))
        if ticks is not None:
            going.append(_summed(levels, groups, chances * ticks[rise[steps]], scale))
        sums = (levels[:, None] + rises).reshape(len(levels) * len(rises), width)
        levels, level = distinct(sums)
        groups = level[groups * len(rises) + rise[steps]]
        chances *= np.asarray((levels <= caps).all(axis=1))[groups]
        reached = conclusion[steps]
        for number in np.unique(reached[reached != GOES_ON]).tolist():
            ended[number].append(_summed(levels, groups, chances * (reached == number), scale))
        kept = np.flatnonzero((reached == GOES_ON) & (chances > 0))
        kept = kept[np.argsort(groups[kept], kind="stable")]
        met, groups = np.unique(groups[kept], return_inverse=True)
        levels = levels[met]
        states = chain.target[steps[kept]].astype(np.int64)
        left = chances[kept].sum() or 1
        chances = chances[kept] / left
        scale += np.log(left)
    by_conclusion = {one: joined(ended[at], width) for at, one in enumerate(conclusions)}
    return Census(by_conclusion, joined(going, width))

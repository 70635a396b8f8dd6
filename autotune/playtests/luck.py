"""Which of a sheet's figures lie further out than luck puts them, with one test for them all.

The game makes many sheets like the real one. In each, the rarest figure is found. A real figure
differs if it is rarer than that in 19 sheets of 20 (the minP method of Westfall and Young). If the
game is true, the real sheet is one more of those sheets. So the chance of any false alarm is 5%,
whatever the figures are, and however they hang together.
"""

from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from autotune.core.arrays import Flags, Floats

FALSE_ALARM = 0.05
_DIGITS = 9  # of a figure in standard deviations: sums that differ only by rounding must tie
_TIE_BREAK = 1e-9  # too little to outweigh one step in rank


class Luck(NamedTuple):
    """Each array has an entry for each figure."""

    differs: Flags
    low: Floats  # this and the next: as far as luck takes it
    high: Floats


def _rarities(figures: Floats) -> Floats:
    """By sheet and figure. Of two that are each the furthest of all, the further is the rarer."""
    spread = figures.std(axis=0)
    is_fixed = spread <= 10.0**-_DIGITS * np.abs(figures).max(axis=0)
    distances = (figures - figures.mean(axis=0)) / np.where(is_fixed, np.inf, spread)
    distances = distances.round(_DIGITS)
    ranks = rankdata(distances, axis=0)
    from_the_middle = np.abs(ranks - (len(figures) + 1) / 2)
    return np.asarray(from_the_middle + _TIE_BREAK * np.abs(distances))


def luck_of(seen: Floats, replicas: Floats) -> Luck:
    """`replicas` has a row of the same figures for each sheet that the game made."""
    figures = np.vstack([seen, replicas])
    rarities = _rarities(figures)
    rarest = rarities.max(axis=1)
    alarms = int(FALSE_ALARM * len(figures))
    is_usual = rarities <= np.sort(rarest)[-alarms - 1]
    return Luck(
        differs=~is_usual[0],
        low=figures.min(axis=0, where=is_usual, initial=np.inf),
        high=figures.max(axis=0, where=is_usual, initial=-np.inf),
    )

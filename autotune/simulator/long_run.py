"""A rate in the long run, from games that have no end.

Each game first plays some turns in which to forget its start. As many again stand for the long run,
but only if the counters have stopped drifting by then.
"""

from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Floats, Numbers
from autotune.core.estimate import Estimate, Interval, Unknown
from autotune.simulator.samples import ratio_of

# The counted turns are cut in two here. It is the golden ratio, so that no prize that comes at
# fixed turns fits both parts evenly.
FIRST_PART = 0.618
# In the long run any way comes up, and may be one that is never left. So each must have come up
# this often, for the counters to show what follows from it.
ENOUGH_TIMES = 20
_LUCK = 3  # standard errors, by which the two parts may differ


class Counted(NamedTuple):
    """By game, the two totals of a rate over the turns that stand for the long run."""

    above: Numbers
    below: Numbers
    first_part: tuple[Numbers, Numbers] | None = None  # the same, where the game may still drift


def drifts(means: Floats) -> bool:
    """From a counter's mean after each turn. One that goes round, or wavers, comes back."""
    quarter = len(means) // 4
    early = means[quarter : 2 * quarter]
    late = means[3 * quarter :]
    if late.min() > early.max() or late.max() < early.min():
        return True
    steps = np.diff(means[2 * quarter :])
    return bool(steps.any() and (steps.min() >= 0 or steps.max() <= 0))


def still_drifts(counter: str, turns: int) -> Unknown:
    return Unknown(
        f"has not settled: `{counter}` still drifts after {turns:,} turns, "
        "so those can't stand for the long run."
    )


def rate_of(counted: Counted) -> Estimate:
    """As far as the first part differs from the whole, so may the rest."""
    rate = ratio_of(counted.above, counted.below)
    if not counted.first_part:
        return rate
    part = ratio_of(*counted.first_part)
    assert rate.interval and rate.influence is not None and part.influence is not None
    error = float((rate.influence - part.influence).std()) / len(rate.influence) ** 0.5
    difference = abs(float(part.value or 0) - float(rate.value or 0))
    unexplained = max(difference - _LUCK * error, 0)
    slack = unexplained / (1 - FIRST_PART)  # the difference between the two parts
    return rate._replace(interval=Interval(rate.interval.low - slack, rate.interval.high + slack))

"""Whether two figures differ by more than luck: that of the games played, and that of learning."""

import math
from collections.abc import Sequence
from statistics import fmean, variance

from scipy import stats

from autotune.core.estimate import Estimate, Interval

# The most pages, of two games that are alike, on which luck is called a change.
_FALSE_CLAIMS = 0.05


def errors_for(comparisons: int) -> float:
    """Standard errors. Among many figures one stands out by luck, so each gets less of the risk."""
    return float(stats.norm.isf(_FALSE_CLAIMS / 2 / max(comparisons, 1)))


def _span(estimate: Estimate, errors: float) -> Interval:
    value = float(estimate.value or 0)
    return estimate.widened(errors).interval or Interval(value, value)


def is_beyond_sampling(before: Estimate, after: Estimate, errors: float) -> bool:
    """Both are played with the same seeds, so their luck may be tied in any way.

    Intervals that lie apart allow for that, as a sum of their variances would not.
    """
    old = _span(before, errors)
    new = _span(after, errors)
    return not (before.doubt or after.doubt) and (old.high < new.low or new.high < old.low)


def is_beyond_learning(before: Sequence[float], after: Sequence[float]) -> bool:
    """Each has a value from every strong player that learned that version, or one if none did.

    This is Student's test. Players who learned the same game show how far they differ by luck.
    """
    learned = [values for values in (before, after) if values[1:]]
    if not learned:
        return True
    freedom = sum(len(values) - 1 for values in learned)
    error = math.sqrt(sum(variance(values) / len(values) for values in learned))
    gap = fmean(after) - fmean(before)
    agrees = gap * (after[0] - before[0]) > 0
    return agrees and abs(gap) > float(stats.t.isf(_FALSE_CLAIMS / 2, freedom)) * error

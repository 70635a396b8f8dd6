"""The distribution of a tally's total, and its percentiles."""

from fractions import Fraction

import numpy as np

from autotune.core.arrays import Number
from autotune.core.clock import OutOfTime
from autotune.core.estimate import BetterPlayed, Distribution, Infinite, Unknown
from autotune.process import names, reach, tallies
from autotune.process import queries as ask
from autotune.solver import spending, totals
from autotune.solver.passage import Passage
from autotune.solver.timeline import Timeline
from autotune.solver.too_large import games_for

SAME_SHARE = 1e-12  # two shares that lie closer differ only by rounding


def distribution(passage: Passage, tally: ask.Tally, share: float) -> Distribution:
    """In the units of `tallies.in_units`, up to where it passes `share`."""
    amounts, _ = tallies.in_units(passage.chain, tally)
    try:
        if tally != ask.COST:
            return totals.distribution(passage, amounts, share)
    except Unknown as why:
        if isinstance(why, OutOfTime) or not passage.ends:
            raise
        raise BetterPlayed(games_for(passage.visits.sum())) from None
    values, within = spending.distribution(passage, amounts, share)
    return Distribution(values, np.maximum(np.diff(within, prepend=0), 0))


def percentile(passage: Passage, timeline: Timeline, tally: ask.Tally, share: Fraction) -> Number:
    chain = passage.chain
    amounts, unit = tallies.in_units(chain, tally)
    rows = passage.reachable[chain.source]
    is_time = bool((amounts == chain.amounts[names.MOVES]).all()) and passage.ends
    if not (amounts[passage.trapped[chain.source]] < 0).any() and tally != ask.COST:
        done = chain.ending != 0 if tally == ask.MOVES else totals.settled(passage, amounts)
        over = 1 if passage.ends else passage.chance(done)
        if share > over + SAME_SHARE:
            raise Infinite(f"is infinite: only {float(over):.6%} of games ever end.")
        if share < over - SAME_SHARE and (is_time or tally == ask.MOVES):
            return _plain(timeline.percentile(share) * unit)
        rows &= reach.leading_to(chain, done)[chain.target]
    else:
        over = 1
    if share < over - SAME_SHARE:
        if chain.exact:
            raise Unknown("has no fraction within reach.")
        found = distribution(passage, tally, float(share))
        return _plain(found.values[totals.percentile(found, float(share))] * unit)
    most = reach.greatest_need(chain, rows, amounts, whole_way=tally != ask.MOVES)
    if most is None:
        raise Infinite("is infinite: there is no limit to what an unlucky game comes to.")
    return _plain(most * unit)


def _plain(number: Fraction) -> Number:
    number = Fraction(int(number.numerator), int(number.denominator))
    return int(number) if number.denominator == 1 else number

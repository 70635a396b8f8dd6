"""Guesses at the figures that take a whole distribution, from its first three moments.

A total is taken to follow Pearson's type III, a shifted gamma distribution, in Wilson and
Hilferty's (1931) approximation. A guess may be off by a percent or so. But it moves as the true
figure does, so the search corrects it by its error at the last candidate that was solved.
"""

import math
from typing import NamedTuple

from autotune.core.jit import inner
from autotune.search.steering.kernels.full import Moments

_LEAST_SKEW, _MOST_SKEW = 0.01, 3.0  # the approximation divides by it, and fails above that
_FAR = 3.5  # in standard scores: one game in 4,000 lies beyond
_POINTS = 32  # of a race's integrals


@inner
def _skew(total: Moments) -> float:
    return math.copysign(min(max(abs(total.skew), _LEAST_SKEW), _MOST_SKEW), total.skew)


@inner
def score_of(total: Moments, value: float) -> float:
    """The standard normal score that the same share of games lies below."""
    skew = _skew(total)
    base = 1 + skew * (value - total.mean) / (2 * total.spread)
    return float(6 / skew * (math.copysign(abs(base) ** (1 / 3), base) - 1) + skew / 6)


@inner
def value_at(total: Moments, score: float) -> float:
    skew = _skew(total)
    return total.mean + total.spread * 2 / skew * ((1 + skew * (score - skew / 6) / 6) ** 3 - 1)


@inner
def share_within(total: Moments, value: float) -> float:
    """Of all games: those that count, and come to no more than this."""
    return total.share * math.erfc(-score_of(total, value) / math.sqrt(2)) / 2


@inner
def deepest(cost: Moments, squared_gains: float, purse: float) -> Moments:
    """The most that a game has cost at any point, which gains can put above its cost in the end.

    For a Brownian bridge that excess is exponential, with a mean of its variance over twice the
    height to be reached.
    """
    variance = 2 * squared_gains
    excess = variance / (2 * purse + variance**0.5 + 1)
    spread = math.hypot(cost.spread, excess)
    skew = (cost.skew * cost.spread**3 + 2 * excess**3) / spread**3
    return Moments(cost.share, cost.mean + excess, spread, skew)


class RaceGuess(NamedTuple):
    rounds: float
    turns: float  # of all the seats
    wins: float  # of one seat


@inner
def race(finishing: Moments, ending: Moments, cut: float, seats: int, seat: int) -> RaceGuess:
    """From the turns that it takes to finish, and to end in any way. Money lasts `cut` turns."""
    begin = max(min(value_at(finishing, -_FAR), value_at(ending, -_FAR), cut), 0.0)
    end = max(min(value_at(ending, _FAR), cut), begin)
    width = (end - begin) / _POINTS
    rounds = begin
    turns = begin * seats
    wins = 0.0
    won = 0.0
    for point in range(_POINTS):
        before = won
        won = share_within(finishing, begin + (point + 1) * width)
        not_won = 1 - (before + won) / 2
        playing = min(1 - share_within(ending, begin + (point + 0.5) * width), not_won)
        rounds += width * (not_won**seats - (not_won - playing) ** seats)
        turns += width * seats * playing * not_won ** (seats - 1)
        # Seats before the middle one have the lead of part of a round, and those after it lag.
        lead = ((seats + 1) / 2 - seat) * min((won - before) / (width * not_won + 1e-300), 1.0)
        wins += (won - before) * not_won ** (seats - 1) * (1 + lead)
    return RaceGuess(rounds, turns - (seats - 1) / 2 * (1 - (1 - won) ** seats), wins)

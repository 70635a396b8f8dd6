"""The chances of the rows of a sheet of games, from games that are played.

A row that comes up often has its share of the games. Most rows of many columns never come up, and
take theirs from a smooth curve through the sample. The two are blended by how often the curve
expects the row (the mean of a gamma prior for a Poisson count).
"""

from functools import cached_property

import numpy as np
from scipy.stats import multivariate_t

from autotune.core.arrays import Flags, Floats, Ints
from autotune.playtests.likelihood.crowd import Croupier, Crowd
from autotune.playtests.likelihood.kernels.playing import TURNS
from autotune.playtests.likelihood.levels import distinct, unit_of
from autotune.playtests.likelihood.rows import LikeRows

_USUAL_WORK = 60_000_000  # steps: about half a second
_FEWEST_GAMES = 500
_MOST_GAMES = 50_000
_TRUST = 4  # times that the curve must expect a row, for its count to weigh as much as the curve
_TAILS = 6  # the curve's degrees of freedom: lengths have longer tails than a bell has
_ROUGH_STEP = 0.01  # of a tally whose amounts are no fractions: people write two decimals


def _smoothed(values: Floats, sample: Floats, shares: Floats, counts: Floats, games: int) -> Floats:
    """Of the `games`, only the `sample` could be such a row. `shares` of those have its ending."""
    log_expected = np.log(shares * (len(sample) + 1))
    if values.shape[1] and len(sample) > 1:
        steps = np.array([1 / (unit_of(one) or 1 / _ROUGH_STEP) for one in sample.T])
        spread = np.cov(sample.T) * (_TAILS - 2) / _TAILS + np.diag(steps**2) / 12
        curve = multivariate_t(sample.mean(axis=0), spread, _TAILS, allow_singular=True)
        log_expected += np.minimum(curve.logpdf(values) + np.log(steps).sum(), 0)
    blend = (counts + _TRUST) / (np.exp(log_expected) + _TRUST)
    repeats = np.maximum(counts - 1, 0)
    belief = repeats / (repeats + _TRUST)  # in the count alone, since the curve misses any spike
    with np.errstate(divide="ignore"):
        of_the_curve = log_expected + np.log(blend * (1 - belief))
        return np.asarray(np.logaddexp(of_the_curve, np.log(belief * counts)) - np.log(games + 1))


def _log_chances(values: Floats, fits: Flags, sample: Floats, kind: Ints, games: int) -> Floats:
    """`fits` is by row and kind of game, and `kind` by game of the sample."""
    levels = np.rint(np.concatenate([values, sample]) / _ROUGH_STEP).astype(np.int64)
    different, index = distinct(levels)
    kinds = fits.shape[1]
    counts = np.bincount(index[len(values) :] * kinds + kind, minlength=len(different) * kinds)
    by_level = counts.reshape(len(different), kinds)
    seen = (by_level[index[: len(values)]] * fits).sum(axis=1)
    shares = (fits @ by_level.sum(axis=0) + 0.5) / (len(sample) + 0.5)
    return _smoothed(values, sample, shares, seen, games)


class RowSampler:
    def __init__(self, croupier: Croupier, longest: float) -> None:
        """`longest` is the most turns, rounds or moves that any row has."""
        self._croupier = croupier
        self._horizon = croupier.horizon(TURNS, longest)
        # A power of two, so that games which are much alike have the same luck.
        games = 2 ** np.round(np.log2(_USUAL_WORK / croupier.work_of_a_game(self._horizon)))
        self.games = int(np.clip(games, _FEWEST_GAMES, _MOST_GAMES))

    @cached_property
    def _ended(self) -> Crowd:
        croupier = self._croupier
        crowd = croupier.played(croupier.new_games(self.games), TURNS, self._horizon)
        return crowd.picked(np.flatnonzero(~crowd.goes_on))

    def log_chances(self, rows: LikeRows) -> Floats:
        return self._finished(rows) if rows.clock is None else self._broken_off(rows, rows.clock)

    def _finished(self, rows: LikeRows) -> Floats:
        conclusions, kind = self._croupier.lens.conclusions(self._ended.turn_ends)
        sample = self._ended.totals[:, list(rows.totals)]
        return _log_chances(rows.values, rows.matching(conclusions), sample, kind, self.games)

    def _broken_off(self, rows: LikeRows, clock: int) -> Floats:
        """The clock is their first column."""
        found = np.zeros(len(rows.games))
        crowd = self._croupier.new_games(self.games)
        for length in np.unique(rows.values[:, 0]).tolist():
            crowd = self._croupier.played(crowd, clock, length)
            crowd = crowd.picked(np.flatnonzero(crowd.goes_on))
            own = np.flatnonzero(rows.values[:, 0] == length)
            fits = np.ones((len(own), 1), np.bool_)
            sample = crowd.totals[:, list(rows.totals[1:])]
            kind = np.zeros(len(crowd), np.int64)
            found[own] = _log_chances(rows.values[own, 1:], fits, sample, kind, self.games)
        return found

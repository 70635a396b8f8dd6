"""The exact chances of the rows of a sheet of games."""

from collections.abc import Sequence

import numpy as np

from autotune.core.arrays import Floats, Ints
from autotune.playtests.likelihood.counting import Census, Counted, Totals, census_of
from autotune.playtests.likelihood.kernels.playing import FIRST_TALLY, ROUNDS
from autotune.playtests.likelihood.levels import NO_CAP, Allowance, TooMuchWork, distinct, unit_of
from autotune.playtests.likelihood.racing import census_of_a_race
from autotune.playtests.likelihood.rows import LikeRows
from autotune.playtests.likelihood.walk import Walk

_MOST_WORK = 400_000_000  # steps, for the rows that have the same columns: a few seconds
_AS_WRITTEN = 0.0051  # people write a third as 0.33


def _log_chances_at(levels: Ints, totals: Totals) -> Floats:
    different, index = distinct(np.concatenate([levels, totals.levels]))
    sums = np.full(len(different), -np.inf)
    np.logaddexp.at(sums, index[len(levels) :], totals.log_chances)
    return sums[index[: len(levels)]]


def _census(walks: Sequence[Walk], counted: Counted) -> Census:
    allowance = Allowance(_MOST_WORK)
    if not walks[1:]:
        return census_of(walks[0], counted, allowance)
    levels = counted.wanted
    rounds = levels[:, counted.totals.index(ROUNDS)].tolist() if ROUNDS in counted.totals else []
    return census_of_a_race(walks, counted, sorted(set(rounds)), allowance)


def _unit(walks: Sequence[Walk], total: int) -> int:
    if total < FIRST_TALLY:
        return 1
    amounts = np.concatenate([np.unique(walk.amounts(total)) for walk in set(walks)])
    if not (unit := unit_of(amounts)) or unit * np.abs(amounts).max() >= NO_CAP:
        raise TooMuchWork
    return unit


def solved_log_chances(walks: Sequence[Walk], rows: LikeRows) -> Floats:
    """By row. Raises TooMuchWork."""
    units = [_unit(walks, total) for total in rows.totals]
    levels = np.rint(rows.values * units).clip(-NO_CAP, NO_CAP).astype(np.int64)
    is_a_level = (np.abs(levels / units - rows.values) <= _AS_WRITTEN).all(axis=1)
    census = _census(walks, Counted(rows.totals, units, levels, rows.clock))
    if rows.clock is not None:
        found = _log_chances_at(levels, census.going)
    else:
        found = np.full(len(levels), -np.inf)
        fits = rows.matching(list(census.ended))
        for number, totals in enumerate(census.ended.values()):
            own = np.where(fits[:, number], _log_chances_at(levels, totals), -np.inf)
            found = np.logaddexp(found, own)
    return np.where(is_a_level, found, -np.inf)

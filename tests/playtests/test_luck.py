"""One test for all of a sheet's figures."""

import numpy as np
import pytest
from scipy.stats import norm

from autotune.playtests.luck import luck_of


def _refused(sheets):
    """Each sheet in turn is the real one."""
    return sum(
        luck_of(sheets[at], np.delete(sheets, at, axis=0)).differs.any()
        for at in range(len(sheets))
    )


@pytest.mark.parametrize("figures", [1, 4, 40])
def test_of_sheets_of_one_game_just_one_in_twenty_is_refused(figures):
    dice = np.random.default_rng(figures)
    skewed_and_related = np.exp(dice.normal(size=(100, figures)) + dice.normal(size=(100, 1)))
    assert _refused(skewed_and_related) == 5


def test_figures_that_tie_are_refused_no_more_often():
    counts = np.random.default_rng(1).binomial(5, [0.02, 0.3, 0.5], size=(200, 3))
    assert 0 < _refused(counts / 5) <= 10


@pytest.mark.parametrize("figures", [1, 5])
def test_luck_reaches_as_far_as_sidak_has_it(figures):
    replicas = np.random.default_rng(2).normal(size=(39_999, figures))
    reach = norm.isf((1 - 0.95 ** (1 / figures)) / 2)
    luck = luck_of(np.zeros(figures), replicas)
    assert luck.high == pytest.approx(reach, abs=0.07)
    assert luck.low == pytest.approx(-reach, abs=0.07)


def test_only_the_figure_that_is_far_out_is_named():
    replicas = np.random.default_rng(3).normal(size=(199, 30))
    seen = np.zeros(30)
    seen[7] = -6
    assert np.flatnonzero(luck_of(seen, replicas).differs).tolist() == [7]

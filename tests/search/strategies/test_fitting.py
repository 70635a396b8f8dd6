"""The scales on which figures are fitted."""

import math

import numpy as np

from autotune.search.strategies.fitting import Scales
from tests.helpers import close

# A chance, a figure above 0, and one that has been below 0.
SCALES = Scales(by_ratio=np.array([True, True, False]), is_chance=np.array([True, False, False]))


def test_a_certainty_has_odds_and_each_figure_comes_back():
    figures = np.array([1.0, 8.0, -3.0])
    assert SCALES.straightened(figures) == close([math.log(100), math.log(8), -3])
    assert SCALES.figures(SCALES.straightened(figures)) == close(figures)


def test_a_rare_chance_goes_by_ratios():
    rare, rarer = SCALES.straightened(np.array([[1e-8, 1, 0], [1e-9, 1, 0]]))[:, 0]
    assert rare - rarer == close(math.log(10), rel=1e-6)

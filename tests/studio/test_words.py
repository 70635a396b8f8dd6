"""A designer's words, and only the digits that a goal needs."""

from random import Random

import pytest

from autotune.metrics.goals import Objective, goals_of
from autotune.metrics.registry import DEFINITIONS
from autotune.studio.words import DesignersWords
from tests.helpers import game

pytestmark = pytest.mark.outside
WORDS = DesignersWords(game("board.squares = 30"))


def goal(name, **spec):
    return goals_of(Objective({name: spec}))[0]


def test_a_goal_as_a_designer_says_it():
    own = goal("finish_before_bankruptcy", target=0.75, within=0.01)
    said = f"{WORDS.title(own)}: {WORDS.figure(own, 0.747973)}, wanted {WORDS.wanted(own)}"
    assert said == "Finish before going broke: 74.8%, wanted 75% ± 1%"
    assert all(one.title for one in DEFINITIONS.values())


@pytest.mark.parametrize(
    ("name", "spec", "value", "shown"),
    [
        ("moves", {"target": 50, "within": 0.5}, 50.2345, "50.2"),
        ("moves", {"target": 50, "within": 0.005}, 50.00234, "50.002"),
        ("moves", {"min": 1, "max": 1000}, 57.3, "57"),
        ("moves", {"max": 35}, 35.0004, "35.0004"),
        ("moves", {"max": 35}, 34.9996, "35.0"),
        ("moves", {"minimize": True}, 12345.678, "12,346"),
        ("moves", {"max": 35}, 3.0000000000000004, "3"),
        ("moves", {"max": 35}, None, "none"),
        ("wins", {"min": 0.5}, 0.99996, "99.996%"),
        ("wins", {"min": 0.5}, 1, "100%"),
        ("wins", {"min": 0.1, "max": 0.2}, 0.00012, "0.012%"),
        ("wins", {"max": 0.2}, 1.234e-12, "1.2e-10%"),
    ],
)
def test_only_the_digits_that_a_goal_needs(name, spec, value, shown):
    assert WORDS.figure(goal(name, **spec), value) == shown


def test_a_figure_never_seems_to_be_on_the_other_side_of_a_bound():
    random = Random(1)
    for _ in range(2000):
        low = round(random.uniform(0, 50), random.randrange(3))
        high = low + random.choice([0.01, 1, 30])
        value = random.choice([low, high]) + random.choice([-1, 1]) * 10 ** random.uniform(-7, 0)
        own = goal("moves", min=low, max=high)
        shown = float(WORDS.figure(own, value))
        assert (low <= shown <= high + 1e-12) == (low <= value <= high)
        if not low <= value <= high:
            bound = float(WORDS.bound(own, value))
            assert min(low, bound) <= value <= max(high, bound)


def test_a_model_has_only_its_own_names():
    words, own = DesignersWords(None), goal("wins", min=0.5)
    assert (words.title(own), words.figure(own, 0.61234)) == ("Wins", "0.612")

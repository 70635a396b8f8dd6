"""One meaning of "met": at most 5% of studies ever confirm a candidate that misses."""

from pathlib import Path
from statistics import NormalDist
from types import SimpleNamespace

import pytest

import autotune
from autotune.core.estimate import sampled
from autotune.metrics.evaluator import Evaluation
from autotune.metrics.goals import Objective
from autotune.search.confirming import OF_A_GAME, OF_A_MODEL, numbered, strictness
from autotune.study.folder import read_study
from tests.helpers import close, goal


@pytest.mark.parametrize(("half", "first"), [(OF_A_MODEL, 1 / 40), (OF_A_GAME, 1 / 2020)])
def test_the_risks_of_all_confirmations_add_up_to_5_percent(half, first):
    risks = [NormalDist().cdf(-strictness(number, half)) for number in range(1, 20_001)]
    assert risks[0] == close(first)
    assert 0.0495 < sum(risks) < 0.05


@pytest.mark.parametrize(("earlier", "holds"), [(0, True), (999, False)])
def test_a_fit_that_would_do_at_first_is_not_enough_after_many_tries(earlier, holds):
    # It fits by 4 standard errors. The first needs 3.3, and the thousandth 4.5.
    fresh = {"turns": sampled(6, 6 - 1.96, 6 + 1.96)}
    trials = [SimpleNamespace(confirmation=earlier)]
    found = numbered(Objective({"turns": {"max": 10}}), Evaluation(fresh, fresh=fresh), trials)
    assert (found.confirmation, found.provisional) == (earlier + 1, not holds)


def test_a_study_of_a_played_game_numbers_its_confirmations():
    # Its ticket has too many outcomes to list.
    game = """
    numbers.sides = 2
    counters.ticket = 0
    rules.turn = "ticket = roll(2000000)\\nif roll(sides) == 1:\\n    win()"
    """
    text = 'goals.turns.max = 9\nvary."numbers.sides" = [2, 4]'
    autotune.tune(goal(text, game), out="out")
    assert [trial.confirmation for trial in read_study(Path("out")).trials] == [1, 2, 3]

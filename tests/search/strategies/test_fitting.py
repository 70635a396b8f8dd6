"""Fitting the figures so far: its scales, its guesses, and where they lead."""

import math
from itertools import islice

import numpy as np
import pytest
from scipy.stats import logistic

import autotune
from autotune.core.clock import Clock
from autotune.search.collection import Collection
from autotune.search.strategies.fitting import Fitting
from autotune.search.strategies.forecast import Scales
from autotune.search.strategies.surface import Guesses, Samples, Surface, likeliest_reaches
from autotune.tuning import load_problem
from tests.helpers import CONFIGS, close, goal

# A chance, a figure above 0, and one that has been below 0.
SCALES = Scales(by_ratio=np.array([True, True, False]), is_chance=np.array([True, False, False]))
# Its figures are closed forms of its numbers, so a candidate takes no time.
GAME = {
    "numbers": {"a": 10, "b": 10, "c": 10},
    "counters": {"n": 0},
    "rules": {"turn": "tally('x', a * b)\ntally('y', (a + c * c) / b)\nif 1 / (b - 13): win()"},
}
VARY = {f"numbers.{name}": [1, 60] for name in GAME["numbers"]}


def test_a_certainty_has_odds_and_each_figure_comes_back():
    figures = np.array([1.0, 8.0, -3.0])
    odds, ratio, plain = straightened = SCALES.straightened(figures)
    assert straightened == close([math.log(100), math.log(8), -3])
    assert [1.01 / (1 + math.exp(-odds)), math.exp(ratio), plain] == close(figures)


def test_a_rare_chance_goes_by_ratios():
    rare, rarer = SCALES.straightened(np.array([[1e-8, 1, 0], [1e-9, 1, 0]]))[:, 0]
    assert rare - rarer == close(math.log(10), rel=1e-6)


def test_a_bound_that_no_figure_passes_is_infinite():
    bounds = np.array([[-math.inf, 0, -math.inf], [2, math.inf, math.inf]])
    assert SCALES.straightened(bounds).tolist() == [[-math.inf] * 3, [math.inf] * 3]


def test_the_chance_to_lie_within_bounds():
    guesses = Guesses(np.array([[0.0, 3], [1, -2]]), np.array([[1.0, 2], [0.5, 4]]))
    curves = logistic(guesses.mean, guesses.spread / 1.7)
    chances = curves.cdf([[1], [math.inf]]) - curves.cdf([[0.5], [0]])
    found = guesses.log_chance_within(np.array([0.5, 0]), np.array([1, math.inf]))
    assert np.exp(found) == close(chances.prod(axis=0))


def test_a_surface_learns_which_value_bends_a_figure():
    random = np.random.default_rng(1)
    points, others = random.random((2, 30, 2)) - 0.5

    def figure(at):
        return (np.sin(7 * at[:, 0]) + at[:, 1])[None]

    samples = Samples(points, figure(points), np.zeros((1, 30)), np.ones(1))
    reaches = usual = np.ones(2)
    for _ in range(5):
        reaches = likeliest_reaches(samples, usual, reaches, random)
    assert reaches[1] > 5 * reaches[0]
    surface = Surface(samples, reaches)
    assert surface.at(points).mean == pytest.approx(figure(points), abs=1e-4)
    mean, spread = surface.at(others)
    assert (np.abs(mean - figure(others)) < 3 * spread).all()
    assert np.median(spread) < 0.05


def tries(goals, most, vary=VARY):
    problem = load_problem({"game": GAME, "goals": goals, "vary": vary})
    fitting = Fitting(problem, problem.space, Collection([], problem.objective, 1), Clock(60))
    for proposal in islice(fitting.proposals(0), most):
        values = list(problem.space.params(proposal.candidate).values())
        yield values, problem.verdict(proposal.evaluation).met


def test_it_finds_a_needle():
    """One candidate in 8,000 meets this."""
    goals = {"total.x": {"target": 1200, "within": 12}, "total.y": {"target": 50, "within": 1}}
    a, b, c = next(values for values, met in tries(goals, 40) if met)
    assert abs(a * b - 1200) <= 12
    assert abs((a + c * c) / b - 50) <= 1


def test_it_pushes_a_figure_as_far_as_a_bound_lets_it():
    goals = {"total.x": {"maximize": True}, "total.y": {"min": 100}}
    best = max(a * b for (a, b, *_), met in tries(goals, 40) if met)
    assert best >= 0.95 * 60 * 36  # a = c = 60, and (60 + 3600) / 36 is just over 100


def test_it_tries_each_candidate_of_a_small_space_once():
    """With b = 13 the rules divide by 0."""
    vary = {"numbers.a": {"choices": [5, 50, 2]}, "numbers.b": [12, 15]}
    tried = [values for values, _ in tries({"total.x": {"min": 10_000}}, 100, vary)]
    assert sorted(tried) == [[a, b] for a in (2, 5, 50) for b in (12, 14, 15)]


def test_it_gets_off_a_plateau():
    """The share of a fork's way goes by jumps. The fit alone needs some 100 candidates here."""
    assert autotune.tune(CONFIGS / "fork.toml", trials=40).met


def five_prices(turn):
    numbers = {"price": [3] * 5}
    return {"numbers": numbers, "rules": {"turn": f"x = choose(1, 2)\n{turn}\nend()"}}


def test_one_step_is_found_where_one_is_enough():
    """So are many larger changes."""
    game = five_prices("tally('x', 10 * price[3] + price[0] + price[1])")
    wish = {"game": game, "goals": {"total.x": {"min": 45}}, "vary": {"numbers.price": [0, 9]}}
    result = autotune.tune(wish | {"run": {"boards": 1}})
    assert autotune.load_game(result.best).document["numbers"]["price"] == [3, 3, 3, 4, 3]


@pytest.mark.parametrize("seed", range(3))
def test_a_change_that_is_not_needed_is_put_back(seed):
    game = five_prices("tally('x', price[1] * price[2] + (price[0] + price[3] + price[4]) / 99)")
    wish = {"game": game, "goals": {"total.x": {"min": 80}}, "vary": {"numbers.price": [0, 9]}}
    result = autotune.tune(wish | {"run": {"boards": 1}}, seed=seed)
    assert autotune.load_game(result.best).document["numbers"]["price"] == [3, 9, 9, 3, 3]


# It has about `reach` positions.
COUNTING = """
numbers.reach = 10
counters.n = 0
rules.turn = '''
n += choose(1, 2)
if n >= reach:
    win()
'''
"""


def test_versions_too_large_for_best_play_prove_nothing(monkeypatch):
    monkeypatch.setattr("autotune.core.limits.STATES", 500)
    text = "goals.turns.min = 400\nvary.numbers.reach.choices = [10, 20, 9000]"
    notes = "\n".join(autotune.tune(goal(text, COUNTING)).notes)
    assert "One may still exist" in notes
    assert "left out 1 version as too large for best play" in notes


def test_a_run_that_refuses_every_candidate_says_why(cli):
    game = COUNTING.replace("n >= reach", "n >= 9 / (reach - stop)")
    text = "cases.a = { set.numbers.stop = 5, goals.turns = 3 }\nvary.numbers.reach = 5"
    ran = cli("run", goal(text, f"numbers.stop = 1\n{game}"))
    assert ran.status == 1
    assert "Every version that was tried was refused. In the first, rules.turn: " in ran.out
    assert "divi" in ran.out

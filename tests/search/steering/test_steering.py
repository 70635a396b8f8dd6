"""The compiled scorer only steers, but it must steer by the analyzer's figures."""

from random import Random

import pytest

from autotune.core.errors import InputError
from autotune.core.estimate import Basis
from autotune.metrics.goals import goals_of
from autotune.metrics.registry import DEFINITIONS
from autotune.search.reading import read_problem
from autotune.search.steering.guide import Guide
from autotune.search.strategies.walker import Walker
from tests.helpers import close, game
from tests.plain import random_board

MEANS = [
    *("moves", "moves_sd", "turns", "finish", "black_hole", "never_ends", "cost"),
    *("portal_use_min", "portal_use_max", "piece_use_min", "unreachable_squares"),
    "squares_per_turn",
]
IN_FULL = [
    *("finish_within.9", "lost_within.9", "square_after.5", "cost_after.5", "moves_min"),
    *("visits.3", "reach.4", "moves_to_finish"),
]
PURSE = ["finish_before_bankruptcy", "bankrupt", "moves_played"]
PLACE = {
    "up_portals": {"count": [1, 2], "cost": [0, 3], "chance": {"choices": [1, 0.5]}},
    "down_portals": {"count": 1, "length": [2, 6], "cost": [0, 3]},
    "holes": [0, 1],
    "bonuses": {"count": 1, "amount": [1, 3]},
    "charges": {"count": 1, "amount": [1, 3]},
}
OFF_THE_TRACK = {
    "cards": {"count": 1, "deck": "luck"},
    "move_again": 1,
    "roll_again": 1,
    "miss_turns": {"count": 1, "turns": [1, 3]},
    "holds": {"count": 1, "tries": [1, 3], "leave_on": 1},
    "move_by": {"count": 1, "squares": [-3, 3]},
}
DECK = {
    "cards": [{"move": 2}, {"back": 1}, {"miss_turns": 1}, {"roll_again": True}, {"collect": 2}]
}


def some_case(seed, goals):
    """Every other seed adds decks, geese, holds and extra rolls."""
    random = Random(seed)
    for _ in range(200):
        document, place = random_board(random), PLACE
        document["board"]["squares"] += 12
        document["money"]["square_cost"] = random.randint(1, 2)
        if seed % 2:
            document |= {"decks": {"luck": DECK}, "turn": {"again_on": [1]}}
            place = PLACE | dict(random.sample(list(OFF_THE_TRACK.items()), 3))
            document["die"]["faces"].append(2)
        try:
            problem = read_problem({"goals": goals, "place": place}, "goal.toml", game(document))
            candidate = problem.space.draw(random)
        except InputError:
            continue
        if evaluation := problem.evaluation(candidate):
            values = {name: estimate.value for name, estimate in evaluation.estimates.items()}
            if (values["moves"] or 999) < 100 and values["finish"]:
                return problem, candidate, values
    pytest.fail("no legal case")


def bounds(names):
    return {n: {"max": 1 if DEFINITIONS[n.split(".")[0]].is_chance else 500} for n in names}


def walker_of(problem, low_rank=True):
    goals, shape = goals_of(problem.objective), problem.space.shapes.of(())
    formulas = [metric.formula for metric in problem.metrics_on(shape.game)]
    return Walker(Guide(shape, goals, formulas, low_rank), [goal.name for goal in goals])


def rough(walker, candidate):
    estimates = walker.evaluate(candidate).estimates
    assert {estimate.basis for estimate in estimates.values()} == {Basis.ROUGH}
    return {name: estimate.value for name, estimate in estimates.items()}


@pytest.mark.parametrize("seed", range(60))
def test_it_agrees_with_the_analyzer_to_the_margin_that_the_search_leaves(seed):
    problem, candidate, expected = some_case(seed, bounds(MEANS + IN_FULL))
    for low_rank in (True, False):
        assert rough(walker_of(problem, low_rank), candidate) == close(expected, 1e-9, 1e-9)


def test_the_low_rank_update_scores_most_boards_and_forgets_the_one_before():
    updated = 0
    for seed in range(20):
        problem, candidate, _ = some_case(seed, bounds(MEANS))
        walker, random = walker_of(problem), Random(seed)
        for _ in range(10):
            nearby = problem.space.neighbour(candidate, random)
            evaluation = problem.evaluation(nearby)
            if evaluation and (evaluation.estimates["moves"].value or 999) < 100:
                expected = {name: e.value for name, e in evaluation.estimates.items()}
                candidate = nearby
                assert rough(walker, candidate) == close(expected, 1e-9, 1e-9)
                updated += not walker.steering.status["solved_in_full"][0]
    assert updated > 100


@pytest.mark.parametrize("seed", range(20))
def test_a_percentile_rounds_to_the_true_one(seed):
    name = "moves_percentile.80"
    goals = bounds(["moves", "finish"]) | {name: {"max": 60}}
    problem, candidate, expected = some_case(2 * seed, goals)
    got = rough(walker_of(problem), candidate)[name]
    assert abs(got - expected[name]) <= 0.5 + 1e-6 or min(got, expected[name]) > 120


def test_guesses_about_the_purse_are_near_enough_to_steer_by():
    """They are corrected by the solver in each burst, so only their usual error matters."""
    errors = []
    for seed in range(40):
        problem, candidate, expected = some_case(seed, bounds(["moves", "finish", *PURSE]))
        got = rough(walker_of(problem), candidate)
        errors.append([abs(got[n] - expected[n]) / max(expected[n], 1) for n in PURSE])
    for column in zip(*errors, strict=True):
        assert sorted(column)[len(column) // 2] < 0.05
        assert sum(error < 0.2 for error in column) >= 30

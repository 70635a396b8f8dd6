"""The contract of `metrics/evaluator.py`, for each evaluator, on one game with closed forms.

The game is to throw a coin until it shows heads, which it does with a chance that is varied.
"""

from collections.abc import Callable
from contextlib import ExitStack
from math import sqrt
from random import Random
from typing import NamedTuple

import pytest

import autotune
from autotune.answers.answers import answers_of
from autotune.core.clock import Clock, watching
from autotune.core.errors import InputError
from autotune.core.estimate import Basis
from autotune.metrics.evaluator import Evaluation, estimates_of
from autotune.metrics.goals import goals_of
from autotune.metrics.registry import DEFINITIONS, find_metric, metric
from autotune.metrics.signatures import has
from autotune.process import queries
from autotune.search.cluster import Cores
from autotune.search.collection import Collection
from autotune.search.reading import read_problem
from autotune.search.spaces.shape import Candidate
from autotune.search.strategies.bursts import Bursts
from autotune.search.strategies.choose import prepared
from autotune.search.strategies.walker import Walker
from autotune.tuning import load_problem
from tests.helpers import close, game, goal, write

COIN = 'board.squares = 2\ndie.chances = { "0" = 0.25, "1" = 0.5, "2" = 0.25 }'
MODEL = """


def play(params, random):
    moves = 1
    while random.random() >= params["heads"]:
        moves += 1
    return {"moves": moves, "finish": True}
"""
GOALS = {"moves": {"max": 50}, "finish": {"min": 0.5}}
NO_NUMBER = {Basis.INFINITE, Basis.UNDEFINED, Basis.UNKNOWN}


class Case(NamedTuple):
    evaluate: Callable
    candidate: Callable  # with this chance of tails
    illegal: object
    basis: Basis


def coin_problem(goals=GOALS):
    vary = {
        "die.chances.0": {"min": 0, "max": 1, "step": 0.25},
        "die.chances.2": {"choices": [0, 1]},
    }
    return read_problem({"goals": goals, "vary": vary}, "goal.toml", game(COIN))


def tails(chance):
    return Candidate((round(4 * chance), 0), ())


def by_playing(problem, games):
    def evaluate(candidate):
        answers, metrics = problem.pose(candidate)
        return Evaluation(estimates_of(answers.played(games, seed=1), metrics))

    return evaluate


def racing(held):
    write("coin.py", MODEL)
    text = "goals = { moves = { max = 50 }, finish = { min = 0.5 } }\nvary.heads = [0.1, 1.0]"
    problem = load_problem(write("goal.toml", f'model = "coin.py"\nparams.heads = 0.5\n{text}'))
    begin = held.enter_context(prepared(problem, Cores(1, None)))
    return lambda candidate: begin(Collection([], problem.objective, 1), Clock(60)).evaluate(
        candidate
    )


@pytest.fixture(params=["solving", "sampling", "steering", "racing"])
def case(request):
    problem, over_one = coin_problem(), Candidate((2, 1), ())
    with ExitStack() as held:
        if request.param == "solving":
            yield Case(problem.evaluate, tails, over_one, Basis.EXACT)
        elif request.param == "sampling":
            yield Case(by_playing(problem, 4000), tails, over_one, Basis.SAMPLED)
        elif request.param == "steering":
            walker = Walker(Bursts(problem, problem.space).guide(tails(0)), list(GOALS))
            yield Case(walker.evaluate, tails, over_one, Basis.ROUGH)
        else:
            yield Case(racing(held), lambda chance: {"heads": 1 - chance}, None, Basis.SAMPLED)


@pytest.mark.parametrize("chance", [0.25, 0.75])
def test_it_estimates_each_metric_and_says_how_well(case, chance):
    estimates = case.evaluate(case.candidate(chance)).estimates
    assert list(estimates) == list(GOALS)
    moves = estimates["moves"]
    assert moves.basis is case.basis
    if case.basis is Basis.SAMPLED:
        low, high = moves.interval
        assert low < moves.value < high < low + 1
        assert abs(moves.value - 1 / (1 - chance)) < high - low
    else:
        assert (moves.value, moves.interval) == (close(1 / (1 - chance)), None)


def test_it_gives_the_same_again(case):
    first = case.evaluate(case.candidate(0.5))
    case.evaluate(case.candidate(0.25))
    assert case.evaluate(case.candidate(0.5)) == first


@pytest.mark.parametrize("case", ["solving", "sampling", "steering"], indirect=True)
def test_it_refuses_an_illegal_candidate(case):
    with pytest.raises(InputError):
        case.evaluate(case.illegal)


@pytest.mark.parametrize("case", ["racing"], indirect=True)
def test_a_model_that_fails_leaves_its_figures_unknown(case):
    evaluation = case.evaluate({"heads": "not a number"})
    assert "TypeError" in evaluation.failure
    assert {estimate.basis for estimate in evaluation.estimates.values()} == {Basis.UNKNOWN}


@pytest.mark.parametrize("case", ["solving", "sampling", "steering"], indirect=True)
def test_only_the_solver_may_call_a_figure_infinite(case):
    problem = read_problem(
        {"goals": GOALS, "vary": {"board.overshoot": {"choices": ["stay"]}}},
        "goal.toml",
        game("board = { squares = 4, overshoot = 'stay' }\ndie.faces = [2]"),
    )
    stuck = problem.space.draw(Random(0))
    evaluate = {
        Basis.EXACT: problem.evaluate,
        Basis.SAMPLED: by_playing(problem, 100),
        Basis.ROUGH: Walker(Bursts(problem, problem.space).guide(stuck), list(GOALS)).evaluate,
    }[case.basis]
    moves = evaluate(stuck).estimates["moves"]
    assert moves.basis is (Basis.INFINITE if case.basis is Basis.EXACT else Basis.UNKNOWN)
    assert moves.value is None and moves.why


def test_infinite_undefined_and_unknown_are_three_answers():
    trap = game("board = { squares = 4, overshoot = 'stay' }\ndie.faces = [2]")
    metrics = [find_metric(name, trap, "", "") for name in ("moves", "moves_to_finish")]
    assert [e.basis for e in estimates_of(answers_of(trap), metrics).values()] == [
        Basis.INFINITE,
        Basis.UNDEFINED,
    ]
    clock = Clock(0)
    clock.stop()
    with watching(clock):
        assert {e.basis for e in estimates_of(answers_of(trap), metrics).values()} == {
            Basis.UNKNOWN
        }


RICH = """
board.squares = 14
money = { start = 14, square_cost = 3 }
players = { count = 2, seconds_per_move = 5 }
portal = [{ from = 3, to = 9, chance = 0.5 }, { from = 12, to = 4, cost = 2 }]
square = [
  { at = 6, money = 5, name = "Gift" }, { at = 8, miss_turns = 1 }, { at = 11, hole = true },
]
"""
ARGUMENTS = {"": "", "percent": ".60", "moves": ".4", "place": ".11", "mouth": ".3", "seat": ".2"}
ARGUMENTS |= {"target": ".11", "tally": ".Gift", "tally and percent": ".payout.60"}


@pytest.mark.parametrize(
    "stem", [s for s, one in DEFINITIONS.items() if has(game(RICH), one.needs) and s != "change"]
)
def test_every_metric_is_solved_played_and_tunable(stem):
    board, name = game(RICH), stem + ARGUMENTS[DEFINITIONS[stem].argument]
    wanted = [find_metric(name, board, "", "")]
    exact = estimates_of(answers_of(board), wanted)[name]
    played = estimates_of(answers_of(board).played(40_000, 1), wanted)[name]
    assert exact.basis not in NO_NUMBER and played.basis not in NO_NUMBER
    low, high = played.interval or (0, 0)  # what the rules alone decide is not sampled
    assert abs(played.value - exact.value) <= high - low + 1e-9
    problem = read_problem(
        {"goals": {name: {"maximize": True}}, "vary": {"portal.3.to": [9, 10]}}, "", board
    )
    [found] = goals_of(problem.objective)
    assert problem.evaluation(problem.space.own()).estimates[found.name].value == close(exact.value)


def test_the_recipe_for_a_new_metric(cli, monkeypatch):
    monkeypatch.setitem(DEFINITIONS, "swing", None)  # so that it is taken away again

    @metric()
    def swing(game):
        """the spread of the moves, as a share of their mean"""
        return queries.sqrt(queries.Variance(queries.MOVES)) / queries.Total(queries.MOVES)

    path = goal(
        "goals.swing = { target = 0.8, within = 0.001 }\nvary.'die.chances.0' = [0.01, 0.9]", COIN
    )
    exact = cli("analyze", "game.toml", "--metric", "swing", "--exact", "--json").json
    assert exact["metrics"]["swing"] == close(sqrt(0.25))
    played = cli("simulate", "game.toml", "--metric", "swing", "--json").json["metrics"]["swing"]
    assert abs(played["value"] - 0.5) < played["high"] - played["low"] < 0.05
    result = autotune.tune(path)
    assert result.met
    assert autotune.load_game(result.best).document["die"]["chances"]["0"] == close(0.64, 0.003)

"""A candidate is scored from values in slots, and saved as a file. Both must be the same game."""

from functools import partial
from random import Random

import pytest

import autotune
from autotune.core.errors import InputError
from autotune.formats.across import game_in
from autotune.metrics.analysis import Analysis, analysis_of
from autotune.metrics.goals import goals_of, settings_of
from autotune.search.checking import joined
from autotune.search.reading import read_problem
from autotune.tuning import load_problem
from tests import helpers
from tests.helpers import CONFIGS, GAMES, ROOT, close, game

EVERYTHING = """
board = { squares = 24, overshoot = "bounce" }
die = { chances = { "1" = 0.25, "2" = 0.25, "3" = 0.25, "5" = 0.25 } }
money = { start = 25, square_cost = 1 }
players = { count = 2, seconds_per_move = 5 }
decks.luck.cards = [{ move = 2 }, { pay = 3 }, { go_to = 4 }]
portal = [{ from = 3, to = 9, cost = 2, chance = 0.5 }, { from = 20, to = 11 }]
square = [
  { at = [6, 14], money = -2 },
  { at = 16, miss_turns = 1 },
  { at = 18, deck = "luck" },
  { at = 22, hole = true },
]
"""
VARY = {
    "board.squares": [23, 27],
    "board.overshoot": {"choices": ["stay", "finish", "bounce"]},
    "die.chances.2": {"min": 0.1, "max": 0.5, "step": 0.05},
    "money.start": [10, 40],
    "money.square_cost": [0, 2],
    "players.count": [2, 3],
    "portal.3.from": [2, 5],
    "portal.3.cost": [0, 6],
    "portal.3.chance": {"min": 0.25, "max": 1, "step": 0.25},
    "portal.20.to": [7, 13],
    "square.6.money": [-5, 5],
    "square.16.miss_turns": [1, 3],
    "square.16.at": [15, 17],
}
NAMES = ["moves", "turns", "cost", "finish_before_bankruptcy", "minutes", "piece_use_min"]
GOALS = [
    *sorted((ROOT / "benchmarks" / "problems").glob("*.toml")),
    *(
        path
        for path in sorted(CONFIGS.glob("*.toml"))
        if "\nmodel =" not in f"\n{path.read_text()}"
    ),
]


def analyzed(problem, saved, names, setting):
    """The named goals of one setting."""
    goals = goals_of(problem.objective)
    metrics = {
        goal.metric: goal.name for goal in goals if goal.setting == setting and goal.name in names
    }
    found = autotune.analyze(game_in(saved, settings_of(problem.objective)[setting], ""), metrics)
    return Analysis(
        {metrics[metric]: value for metric, value in found.metrics.items()},
        intervals={metrics[metric]: ends for metric, ends in found.intervals.items()},
    )


def same_games(problem, random, count):
    """Gives how many of the candidates were legal."""
    space, legal = problem.space, 0
    for _ in range(count):
        try:
            candidate = space.draw(random)
        except InputError:
            continue
        if evaluation := problem.evaluation(candidate):
            saved = game(space.document(candidate))
            found = analysis_of(evaluation.estimates)
            names = [name for name, value in found.metrics.items() if value is not None]
            again = joined(map(partial(analyzed, problem, saved, names), range(len(problem.games))))
            for name in names:
                # Played figures come from different games, and agree within their intervals.
                sampled = [one.intervals[name] for one in (found, again) if name in one.intervals]
                slack = 1e-11 + sum(high - low for low, high in sampled)
                assert again.metrics[name] == close(found.metrics[name], abs=slack)
            legal += 1
    return legal


@pytest.mark.parametrize("seed", range(60))
def test_any_values_that_are_varied_together(seed):
    random = Random(seed)
    goal = {"goals": {name: {"max": 0.9} for name in NAMES}}
    goal["vary"] = dict(random.sample(list(VARY.items()), 4))
    goal["place"] = {"charges": {"count": [0, 1], "amount": [1, 4]}} if seed % 2 else {}
    goal["goals"] |= {name: {"max": 99} for name in NAMES if name != "finish_before_bankruptcy"}
    assert same_games(read_problem(goal, "goal.toml", game(EVERYTHING)), random, 6) >= 4


@pytest.mark.parametrize(
    "path", [p for p in GOALS if "[repair]" not in p.read_text()], ids=lambda p: p.stem
)
def test_each_shipped_goal(path):
    if path.stem == "fair_pig":  # a game to 100 has the same slots, and takes 20 times as long
        text = path.read_text().replace("game =", "# game =")
        pig = (GAMES / "pig.toml").read_text().replace("goal = 100", "goal = 35")
        path = helpers.goal(text, pig)
    if path.stem == "lighthouse":  # and so has a smaller deck
        text = path.read_text().replace("game =", "# game =").replace("[2, 6]", "[1, 2]")
        path = helpers.goal(text, GAMES / "lighthouse.toml")
    draws = 3 if path.stem == "village" else 8  # each of those takes half a second
    assert same_games(load_problem(path), Random(1), draws) >= 3

"""Two boards, a game of rules and a short search. As a script, it prints their results."""

import json
from random import Random

import autotune
from autotune.core.random import new_seed
from autotune.report.simulation import simulate
from autotune.search.reading import read_problem
from autotune.search.strategies.bursts import Bursts
from autotune.search.strategies.kernels.anneal import Schedule
from autotune.search.strategies.walker import Walker
from tests.helpers import game

BOARD = """
board = { squares = 12 }
money = { start = 4, square_cost = 1 }
square = [{ at = 2, money = 2 }]
portal = [{ from = 9, to = 3 }]
players = { count = 2 }
"""
RULES = '''
counters = { score = 0 }
[rules]
turn = """
dice = roll('2d3') if choose('careful', 'bold') == 'careful' else roll(5)
score += dice - 1
tally('thirds', dice / 3)
if score > 4: win()
"""
'''
EFFECTS = """
board = { squares = 7 }
players = { count = 2 }
square = [{ at = 3, effect = "swap" }]
effects.swap.do = "other = player(1).square\\nplayer(1).square = square\\nsquare = other"
"""
GOAL = {
    "goals": {"moves": {"min": 7.123, "max": 7.124}},
    "place": {"up_portals": 1, "down_portals": 2},
}


def figures(text, names):
    loaded = game(text)
    solved = autotune.analyze(loaded, names).metrics
    played = simulate(loaded, 200, 1, None, names).sampled
    return [*solved.values(), *(one.value for one in played.values())]


def search():
    """The best board of a short walk, and the notes that it took on each of its steps."""
    problem = read_problem(GOAL, "", game("board = { squares = 20 }"))
    start = problem.space.draw(Random(1))
    walker = Walker(Bursts(problem, problem.space).guide(start), [], new_seed(1))
    walker.aims["weight"] = 1
    best = walker.walk(start, Schedule(steps=40)).best
    noted = walker._notes.effects[0, :40].tolist()
    assert best != start and any(noted)
    return [problem.evaluation(best).estimates["moves"].value, *noted]


def results():
    return {
        "board": figures(BOARD, ["moves", "bankrupt", "rounds"]),
        "effects": figures(EFFECTS, ["rounds", "first_player_wins"]),
        "rules": figures(RULES, ["turns", "total.thirds"]),
        "search": search(),
    }


if __name__ == "__main__":
    print(json.dumps(results()))

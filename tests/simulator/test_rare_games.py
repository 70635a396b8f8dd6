"""No false "met" where rare games or a slow drift carry a figure; and a true one where none do."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import autotune
from autotune.answers.answers import Answers
from autotune.answers.subjects import Subjects
from autotune.metrics.evaluator import estimates_of
from autotune.metrics.goals import Objective, judge_estimates, metrics_of
from autotune.process.positions import TooLarge
from autotune.search.confirming import confirmed
from autotune.simulator.python.sums import sums_of
from autotune.simulator.records import Deal
from tests.helpers import ROOT, game, goal, write

FIGURES = ROOT / "tests" / "faults" / "figures"
SEEDS = range(5)
GAMES, ENDLESS_GAMES = 5_000, 60  # each of the second is played for thousands of turns


class Case(NamedTuple):
    turn: str
    true: float  # worked out by hand
    metric: str = "total.g"
    style: str = ""


def beside_a_die(prize, true):
    """An ordinary spread must not pass for evidence."""
    return Case(f'tally("g", roll(6))\ntally("g", {prize})\nwin()', 3.5 + true)


def for_ever(step, amount, true):
    return Case(f'{step}\ntally("g", roll(6) + {amount})', 3.5 + true, "per_turn.g")


JACKPOTS = {
    "alone": Case('tally("g", 20000000 if roll(10000000) == 1 else 1)\nwin()', 3),
    "behind a test": beside_a_die("1e8 if chance(1e-7) else 0", 10),
    "seen a few times": beside_a_die("1e4 if chance(0.0004) else 0", 4),
    "times a chance": beside_a_die("1e8 * chance(1e-7)", 10),
    "one side of a die": beside_a_die("1e8 * (roll(10000000) // 10000000)", 10),
    "shared by rank": beside_a_die("1e8 / roll(10000000)", 10 * (math.log(1e7) + 0.5772)),
    "one face of a list": beside_a_die("roll(faces)", 1e5),
    "the best of many dice": beside_a_die('1e9 * max(0, roll("10d6") - 59)', 1e9 / 6**10),
    "two at once": beside_a_die("1e8 * (roll(900) // 900) * (roll(900) // 900)", 1e8 / 900**2),
    "in a table": beside_a_die('prizes[sum(d == 6 for d in roll_each(9, "d6"))]', 1e9 / 6**9),
    "a rare label": Case(
        'tally("g", roll(6))\ntally(pick({"g": 1, "x": 9999999}), 1e8)\nwin()', 13.5
    ),
    "doubling": Case('n += 1\nif chance(0.5):\n    tally("g", 2 ** min(n, 50))\n    win()', 51),
    "a long streak": Case(
        'n += 1\nif chance(0.5):\n    tally("g", roll(6) + min(n // 31, 1) * 2 ** 34)\n    win()',
        19.5,
    ),
    "a stake that is kept": Case(
        'tally("g", 1e8)\nif chance(1e-7):\n    lose()\ntally("g", roll(6) - 1e8)\nwin()', 13.5
    ),
    "past the last case": Case(
        "r = roll(10000000)\np = 1e8\nif r > 5000000:\n    p = 1\nelif r > 1:\n    p = 2\n"
        'tally("g", p)\nwin()',
        11.5,
    ),
    "a prize at a limit": Case(
        'tally("g", roll(6))\nif chance(1e-7):\n    if roll(2) == 1:\n        tally("g", 2e8)\n'
        "    win()\nwin()",
        13.5,
    ),
    "between two bounds": beside_a_die("1e8 if 0 < roll(10000000) < 2 else 0", 10),
    "in a counter": Case("n = roll(6) + 1e8 * chance(1e-7)\nwin()", 13.5, "final.n"),
    "a long wait": Case(
        "if n == 0 and chance(1e-7):\n    n = 100000000\nn = max(n - 1, 0)\n"
        "if n == 0 and chance(0.5):\n    win()",
        22,
        "turns",
    ),
}
DRIFTS = {
    "a level": for_ever("n = min(n + 1, 5000)", "n", 5000),
    "a slow level": for_ever("n = min(n + chance(0.0001), 50)", "n", 50),
    "a level that is never seen": for_ever("n = min(n + chance(1e-9), 50)", "n", 50),
    "a wandering level": for_ever("n = max(-3000, min(n + roll(3) - 2, 9000))", "n", 3000),
    "a widening spread": for_ever("n = max(-3000, min(n + roll(3) - 2, 3000))", "n * n", 3001000),
    "a rare switch": for_ever("if chance(0.000001):\n    n = 1", "10 * n", 10),
    "a long round": for_ever("n = (n + 1) % 100000", "1e6 * (n == 0)", 10),
}
ORDINARY = {
    "a wait": Case("if roll(6) == 6:\n    win()", 6, "turns"),
    "a limit that is never reached": Case(
        'n += 1\ntally("g", roll(6))\nif n == 1000:\n    lose()\nif chance(0.2):\n    win()', 17.5
    ),
    "elif for else": Case(
        'r = roll(6)\nif r <= 3:\n    tally("g")\nelif r >= 4:\n    tally("g", 3)\nwin()', 2
    ),
    "a prize that comes often enough": beside_a_die("10 if chance(0.05) else 0", 0.5),
    "a jackpot in another tally": Case(
        'tally("g", roll(6))\nif chance(1e-7):\n    tally("x", 1e8)\nwin()', 3.5
    ),
    "a limit before a test of who has won": Case(
        'n += 1\ntally("g", roll(6))\nif n == 1000 or chance(0.2):\n    highest_wins(n)', 17.5
    ),
    "half of a comparison that always holds": Case(
        'tally("g", 2 if 0 < roll(6) <= 3 else 0)\nwin()', 1
    ),
    "a fixed length": Case("n += roll(1)\nif n == 7:\n    win()", 7, "turns"),
    "a style that always has a choice": Case(
        'tally("g", choose(range(roll(6) + 1)))\nwin()', 3.5, style="max(options)"
    ),
    "a ring": for_ever("n = (n + roll(6)) % 40", "n", 19.5),
    "a clock that nothing reads": for_ever("n += 1", "0", 0),
}


def verdicts(case, bounds):
    """For each seed: as `analyze --goal` judges it, and as a search does."""
    numbers = {"faces": [0] * 9_999 + [10**9], "prizes": [0] * 9 + [10**9]}
    numbers = {name: value for name, value in numbers.items() if name in case.turn}
    styled = {"play": {"style": "own", "styles": {"own": case.style}}} if case.style else {}
    one = game({"numbers": numbers, "counters": {"n": 0}, "rules": {"turn": case.turn}} | styled)
    objective = Objective({case.metric: bounds})
    games = ENDLESS_GAMES if case.metric.startswith("per_turn") else GAMES

    unlisted = Answers(Subjects(TooLarge(one.program, "it is not even tried.")), Deal())

    def play(games, seed):
        return estimates_of(unlisted.played(games, seed, jobs=1), metrics_of(objective, one))

    found = [judge_estimates(objective, play(games, seed)).met for seed in SEEDS]
    searched = confirmed(objective, play, games, seed=1, fresh=2)
    return [*found, judge_estimates(objective, searched.estimates).met and not searched.provisional]


@pytest.mark.parametrize("name", [*JACKPOTS, *DRIFTS])
def test_a_goal_that_the_true_figure_misses_is_never_met(name):
    case = (JACKPOTS | DRIFTS)[name]
    assert not any(verdicts(case, {"max": 0.9 * case.true}))


@pytest.mark.parametrize("name", ORDINARY)
def test_an_ordinary_goal_is_met(name):
    case = ORDINARY[name]
    assert all(verdicts(case, {"target": case.true, "within": case.true / 10}))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_models_heavy_tail_is_in_doubt_and_its_light_one_is_not(seed):
    rng = np.random.default_rng(seed)
    tosses = rng.geometric(0.5, GAMES)
    columns = {"doubling": 2.0**tosses, "tosses": tosses, "flat": np.ones(GAMES) * 3}
    found = sums_of(columns, GAMES).estimates(lambda means: {"half": means["doubling"] / 2}, 1.96)
    assert [name for name, one in found.items() if not one.doubt] == ["tosses"]


def test_a_drifting_figure_names_its_counter(cli):
    goal = FIGURES / "idle_goal.toml"
    ran = cli("analyze", FIGURES / "idle.toml", "--goal", goal, "--games", 100)
    assert ran.status == 1 and "`level` still drifts" in ran.out and "1500" not in ran.out


@pytest.mark.parametrize("across", ["", 'across."numbers.prize" = [20000000, 30000000]'])
def test_a_check_names_the_jackpot_that_it_never_drew(cli, across):
    file = goal(f'goals."total.paid".max = 1.5\n{across}', FIGURES / "jackpot.toml")
    ran = cli("analyze", "game.toml", "--goal", file, "--games", 1_000)
    assert ran.status == 1 and "`roll(10000000) == 1`, on line 4" in ran.out


def test_a_search_is_not_met_by_a_jackpot_that_it_never_drew(cli):
    ran = cli("run", FIGURES / "jackpot_goal.toml", "--json")
    assert ran.status == 1 and not list(Path("studies/jackpot_goal/boards").glob("*.toml"))


def test_a_sweep_does_not_call_a_jackpot_solved(cli):
    ran = cli("sweep", FIGURES / "jackpot_goal.toml")
    assert "too rare to have come up" in ran.out and "Solved" not in ran.out


@pytest.mark.parametrize(("most", "met"), [(9.049, False), (9.2, True)])
def test_a_sampled_figure_of_a_solved_game_has_to_fit_on_fresh_games_too(most, met):
    """Four million games give 9.045, but the usual ones happen to come out lower."""
    race = "board.squares = 39\nplayers.count = 5"
    file = goal(f'goals.lead_changes.max = {most}\nvary."board.squares".choices = [39]', race)
    assert autotune.load_objective(file).check("game.toml").met
    assert autotune.tune(file).met == met


def test_a_rare_long_hold_puts_the_means_of_a_table_in_doubt():
    """One pawn in ten million gets to a square that it leaves once in a hundred million moves."""
    race = {
        "board": {"squares": 30},
        "players": {"count": 4},
        "die": {"weights": {"2": 50_000_000, "4": 50_000_000, "6": 1}},
        "square": [{"at": 8, "hold": {"leave_on": [6]}}],  # the die alone keeps to odd squares
    }
    rare = [{"from": 5, "to": 8, "chance": 1e-7}]
    assert not autotune.analyze(game(race | {"square": []}), ["lead_changes"]).doubts
    assert autotune.analyze(game(race | {"portal": rare}), ["lead_changes"]).doubts


@pytest.mark.outside
@pytest.mark.parametrize("source", ["rng", "random"])
def test_a_model_is_not_met_by_a_jackpot_that_it_never_drew(cli, source):
    prize = f'params["prize"] if {source}.random() < 1e-7 else 2'
    write("jackpot.py", f'import random\ndef play(params, rng):\n    return {{"paid": {prize}}}')
    lines = ["vary.prize.choices = [2e7, 3e7]", "goals.paid.max = 2.5", "run.games = 1000"]
    file = write("goal.toml", "\n".join(['model = "jackpot.py:play"', *lines]))
    ran = cli("run", file, "--jobs", 1)
    assert ran.status == 1 and "was the same in every game played" in ran.out
    ran = cli("analyze", "studies/goal/best.toml", "--goal", file, "--run-code")
    assert ran.status == 1 and "NO, not shown" in ran.out

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from autotune.report.sweep import shape
from tests.helpers import CONFIGS, close, write

# One step from the finish, which a 1 reaches. Each roll is paid for.
GAME = "board.squares = 2\ndie.chances = {0 = 0.5, 1 = 0.5}\nmoney = {start = 3, square_cost = 1}"


def frame(ran):
    assert ran.status == 0, ran.err
    return pd.read_csv(io.StringIO(ran.out))


def test_a_solved_grid_follows_its_closed_form(cli):
    flags = ["--vary", "money.start=[1,4]", "--vary", "die.chances.1=0.25,0.5", "--csv"]
    table = frame(cli("sweep", write("g.toml", GAME), *flags))
    assert len(table) == 8
    assert list(table.bankrupt) == close(list((1 - table["die.chances.1"]) ** table["money.start"]))
    assert pd.read_csv("studies/g.sweep.csv").equals(table)
    assert "Trends against money.start" in Path("studies/g.sweep.html").read_text()


def test_a_goal_gives_the_grid_and_the_figures(cli):
    write("g.toml", GAME)
    goal = write("goal.toml", "game = 'g.toml'\ngoals.cost = 4\nvary.money.square_cost = [1, 3]")
    assert frame(cli("sweep", goal, "--csv")).values.tolist() == [[1, 2], [2, 4], [3, 6]]
    assert frame(cli("sweep", goal, "--csv", "--trend", "cost")).values.tolist() == [
        ["rises", 2, 1]
    ]


def test_a_played_grid_has_intervals_and_outlives_a_failure(cli):
    write("m.py", "def play(params, rng): return {'y': rng.normal(1 / params['x'], 0.1)}")
    goal = write("goal.toml", "model = 'm.py:play'\nvary.x = [0, 3]")
    table = frame(cli("sweep", goal, "--csv", "--games", 400))[1:]
    assert ((table["y low"] < 1 / table.x) & (1 / table.x < table["y high"])).all()
    assert list(table["y high"] - table.y) == close([1.96 * 0.1 / 20] * 3, 0.1)
    assert "At x = 0: ZeroDivisionError" in cli("sweep", goal, "--games", 32).out


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1, 2, 1.9, 3], "rises"),
        ([3, 2, 1], "falls"),
        ([3, 1, 2], "falls, then rises"),
        ([1, 3, 2], "rises, then falls"),
        ([1, 3, 1, 3], "goes up and down"),
        ([1, 1.2, 0.9], "flat"),
    ],
)
def test_shapes(values, expected):
    assert shape(np.array(values), np.full(len(values), 0.1)) == expected


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--vary", "money.start"], "gives no values"),
        (["--vary", "money.strat=1,2"], "Did you mean `start`"),
        (["--vary", "money.start=[1,100000]"], "100,000 points"),
        (["--metric", "move"], "Did you mean `moves`"),
        (["--trend", "move"], "Did you mean `moves`"),
        (["--out", "g.toml"], "--out"),
    ],
)
def test_bad_input(cli, flags, words):
    ran = cli("sweep", write("g.toml", GAME), *flags)
    assert ran.status == 2 and words in ran.err
    assert not Path("studies").exists()


def test_pieces_to_place_are_refused(cli):
    assert "moves no pieces" in cli("sweep", CONFIGS / "goal.toml").err

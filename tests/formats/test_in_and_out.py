"""Boards in spreadsheets, games for an engine, and the notebook."""

import doctest
import inspect
import shutil
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import autotune
from tests.helpers import CONFIGS, GAMES, close, metrics, write

pytestmark = pytest.mark.outside
BOARDS = [path for path in sorted(GAMES.glob("*.toml")) if "[board]" in path.read_text()]
SHEET = """My game;;;;;;
Square;Name;Portal to;Chance;Money;Hole;Notes
1;;;;;;the start
3;;9;0,5;;;
3;;7;25%;;;
5;Café;;;(2);;
8,0E+00;;;;;x;
12;;;;;no;
"""
SAME = {
    "board": {"squares": 12},
    "portal": [{"from": 3, "to": 9, "chance": 0.5}, {"from": 3, "to": 7, "chance": 0.25}],
    "square": [{"at": 5, "name": "Café", "money": -2}, {"at": 8, "hole": True}],
}


def test_a_sheet_as_a_designer_types_it():
    names = ["moves", "black_hole", "cost", "total.Café"]
    assert metrics(write("b.csv", SHEET), *names) == close(metrics(SAME, *names))


@pytest.mark.parametrize("path", BOARDS, ids=lambda path: path.stem)
def test_a_board_comes_back_whole(cli, path):
    before = cli("export", path, "--to", "json").json
    for name in ("b.csv", "b.xlsx"):
        assert cli("export", path, "--to", "sheet", "--out", name).status == 0
        after = cli("export", name, "--to", "json").json
        assert after | {"rules": 0} == before | {"rules": 0}


@pytest.mark.parametrize("name", ["b.csv", "b.xlsx"])
def test_a_name_like_a_formula_stays_text(cli, name):
    path = write(
        "g.toml", 'board.squares = 9\nsquare = [{ at = 2, name = "=1+1" }, { at = 3, name = "7" }]'
    )
    cli("export", path, "--to", "sheet", "--out", name)
    frame = pd.read_csv(name) if name.endswith("csv") else pd.read_excel(name)
    assert frame["name"][1] == "'" * name.endswith("csv") + "=1+1"
    assert [one.name for one in autotune.load_game(name).board.special.values()] == ["=1+1", "7"]


def test_a_sheet_can_be_tuned():
    write("b.csv", SHEET)
    result = autotune.tune(
        {"game": "b.csv", "goals": {"moves": {"max": 3}}, "place": {"up_portals": 1}}
    )
    assert metrics(result.best, "moves") <= 3


def test_a_list_of_moves_is_still_a_matrix():
    assert (
        metrics(write("m.csv", "square,to,chance\n1,1,0.5\n1,2,0.5\n2,3,1\n3,3,1\n"), "moves") == 3
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("square,name,mony\n1,a,2\n9,,", "Did you mean `money`"),
        ("square,hole\n2,perhaps\n9,", "square 2, hole"),
        ("square,name,chance\n2,a,0.5\n9,,", "leads nowhere"),
        ("square,name\ntwo,a\n9,", "its square's number"),
        ("square,name\n2,a,b\n9,", "column with no name"),
        ("square;money\n2;1.000\n9;", "could be thousands"),
        ("square,name,to\n2,,30\n9,,", "off the board"),
        ("square,setting,value\n9,money.start,", "no setting with a value"),
        ("square,setting,value\n9,board.squares,5", "a row for square 9"),
        ("square,setting,value\n9,die,d6\n,die.roll,d8", "given twice"),
    ],
)
def test_bad_sheets(cli, text, words):
    ran = cli("analyze", write("b.csv", text))
    assert ran.status == 2
    assert "b.csv" in ran.err
    assert words in ran.err


def test_an_engine_can_play_from_the_export(cli):
    data = cli("export", GAMES / "chutes_and_ladders.toml", "--to", "json").json
    last, rides = len(data["squares"]) - 1, {s["square"]: s["portals"] for s in data["squares"]}
    assert data["overshoot"] == "stay"
    moves = np.eye(last + 1)
    for at in range(last):
        for result in data["die"]:
            to = at + result["steps"] if at + result["steps"] <= last else at
            moves[at, rides[to][0]["to"] if rides[to] and to != at else to] -= result["chance"]
    mean = np.linalg.solve(moves[:last, :last], np.ones(last))[data["start"]]
    assert mean == close(metrics(GAMES / "chutes_and_ladders.toml", "moves"))


def test_a_flowchart_for_an_engine(cli):
    start = cli("export", GAMES / "craps.toml", "--to", "json").json["nodes"][0]
    assert {one["to"]: one["fraction"] for one in start["arrows"]}["Win"] == "2/9"


def test_a_dict_may_hold_a_notebooks_own_numbers():
    portals = [{"from": np.int64(3), "to": 9, "chance": Fraction(1, 2)}, SAME["portal"][1]]
    own = SAME | {"portal": tuple(portals)}
    assert autotune.analyze(own).metrics == autotune.analyze(SAME).metrics
    with pytest.raises(autotune.InputError, match=r"board\.squares"):
        autotune.load_game({"board": {"squares": None}})


def test_each_object_shows_itself():
    game = autotune.load_game(SAME | {"name": "<b>"})
    result = autotune.tune({"game": game, "goals": {"total.Café": {"max": 1}}})
    assert "&lt;b&gt;" in game._repr_svg_()
    assert f"<td>{metrics(SAME, 'moves'):.6g}</td>" in autotune.analyze(game)._repr_html_()
    assert "<td>total.Café</td>" in result._repr_html_()
    assert "<svg" in result._repr_html_()


@pytest.mark.parametrize(
    "name",
    [n for n in autotune.__all__ if inspect.isfunction(getattr(autotune, n))]
    + ["Model", "Objective"],
)
def test_each_public_call_has_an_example(name):
    shutil.copytree(CONFIGS, Path("configs"))
    names = {public: getattr(autotune, public) for public in autotune.__all__}
    examples = doctest.DocTestFinder().find(names[name], name, globs=names)
    outcomes = [doctest.DocTestRunner().run(example) for example in examples]
    assert outcomes[0].attempted
    assert not any(outcome.failed for outcome in outcomes)

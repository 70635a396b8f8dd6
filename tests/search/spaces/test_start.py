"""What a search keeps of the game that it starts from."""

import tomllib

import pytest

import autotune
from tests.helpers import GAMES, goal

LADDERS = """board.squares = 30
portal = [{ from = 3, to = 14 }, { from = 6, to = 18 }, { from = 20, to = 27 }]
"""


def best(text, game):
    result = autotune.tune(goal(f'start_from = "game.toml"\nrun.boards = 1\n{text}', game))
    assert result.met
    return tomllib.loads(result.best.read_text())


@pytest.mark.parametrize(
    ("place", "left"), [("up_portals = 2", 2), ("up_portals = 0", 0), ("holes = 0", 3)]
)
def test_a_count_is_that_of_all_the_pieces(place, left):
    tuned = best(f"goals.moves.max = 99\nplace.{place}", LADDERS)
    assert len(tuned.get("portal", [])) == left


def test_one_entry_of_a_list_can_be_locked():
    game = 'numbers.sides = [2, 3]\nrules.turn = """\ntally("n", sum(sides))\nend()\n"""'
    text = 'lock = ["numbers.sides.2"]\ngoals."total.n" = 9\nvary."numbers.sides" = [1, 8]'
    assert best(text, game)["numbers"]["sides"] == [6, 3]


def test_one_direction_of_a_flower_can_be_locked():
    text = 'lock = ["flower.directions.7"]\nvary."flower.directions" = "any"\n'
    tuned = best(text + 'goals."long_run.Rain".min = 0.19', GAMES / "weather_flower.toml")
    southward = next(k for k, way in tuned["flower"]["directions"].items() if way == "S")
    spans = [part.split("-") for part in southward.split(",")]
    assert any(int(span[0]) <= 7 <= int(span[-1]) for span in spans)


def test_a_piece_that_lies_on_a_varied_number_follows_it():
    game = 'numbers.exit = 5\nboard.squares = 30\nportal = [{ from = 3, to = "exit" }]'
    tuned = best('goals.moves.max = 7.5\nvary."numbers.exit" = [5, 29]', game)
    assert tuned["portal"] == [{"from": 3, "to": "exit"}]
    assert tuned["numbers"]["exit"] > 5


def test_a_piece_that_is_varied_counts_toward_its_kind():
    text = 'goals.moves.max = 6\nplace.up_portals = 3\nvary."portal.3.to" = [20, 29]'
    portals = best(text, LADDERS)["portal"]
    assert len(portals) == 3
    assert next(one["to"] for one in portals if one["from"] == 3) >= 20

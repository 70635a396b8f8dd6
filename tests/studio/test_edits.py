"""Each edit changes what it names, and the goal keeps in step."""

import tomllib
from pathlib import Path

import pytest

from tests.helpers import CONFIGS, GAMES, close, goal, metrics, write
from tests.studio.asking import BOARD, asker, edit, ends, move, retype, tables

pytestmark = pytest.mark.outside
LADDERS = "board.squares = 30\nportal = [{ from = 3, to = 14 }, { from = 6, to = 18 }]\n"


def example(name):
    return asker(asker("")("example", name=name)["file"])


def slider(shown, name):
    return next(one for one in shown["game"]["sliders"] if one["name"] == name)


def slide(ask, own, value, group=""):
    return edit(ask, "value", group, path=own["path"], part=own.get("part"), value=value)


@pytest.mark.parametrize("name", ["mystery", "goal", "repair", "pity", "die_weights", "fork"])
def test_a_slide_there_and_back_changes_nothing(name):
    ask = example(name)
    before = ask("view")
    for number, own in enumerate(before["game"]["sliders"][:5]):
        for value in (own["max"], own["min"]):
            slide(ask, own, value, group=f"slide {number}")
        shown = slide(ask, own, own["value"], group=f"slide {number}")
        assert (shown["texts"], shown["can"]) == (before["texts"], before["can"])


def test_a_border_leaves_the_other_arrows_alone():
    ask = example("mystery")
    own = slider(ask("view"), "From Start: Hall or Library")
    assert own["words"] == "1-4 to Hall · 5-8 to Library"
    start = tables(slide(ask, own, 99))["flowchart"]["nodes"]["Start"]
    assert list(start.items()) == [("1-7", "Hall"), ("8", "Library"), ("9-10", "Cold case")]
    slide(ask, own, own["value"])
    assert ask("figures")["rows"][1]["value"] == close(metrics(GAMES / "mystery.toml", "moves"))


def test_a_slider_fits_its_value_and_its_goal():
    own = slider(example("pity")("view"), "Base")
    assert (own["min"], own["max"], own["step"]) == (0, 0.02, 0.0001)


@pytest.mark.parametrize(("old", "new"), [('"25%"', '"30%"'), ("0.25", "0.3"), ('"1/4"', "0.3")])
def test_a_number_keeps_its_spelling(old, new):
    text = f'numbers.p = {old}\nrules.turn = "if chance(p): win()"\n'
    shown = edit(asker(write("g.toml", text)), "value", path="numbers.p", value=0.3)
    assert shown["texts"]["game"] == text.replace(old, new)


@pytest.mark.parametrize("value", ["abc", "0,006", "1,000", -3, 2.5, True])
def test_a_value_that_would_break_the_game_is_refused(value):
    ask = asker(write("g.toml", BOARD + "money.start = 9"))
    assert "refused" in edit(ask, "value", path="money.start", value=value)
    assert not ask("view")["unsaved"]


def test_the_chances_of_a_die_still_sum_to_one():
    ask = asker(write("g.toml", 'board.squares = 3\ndie.chances = { 1 = "1/2", 2 = "1/2" }'))
    edit(ask, "value", path="die.chances.1", value=0.25)
    assert ask("figures")["rows"][0]["value"] == close(1.25)


def test_a_value_that_is_changed_by_hand_is_pinned():
    ask = example("pity")
    edit(ask, "entry", table="goals", name="turns", value={"max": 50})
    shown = slide(ask, slider(ask("view"), "Base"), 0.0075)
    assert (shown["goal"]["pins"], slider(shown, "Base")["pinned"]) == (["numbers.base"], True)
    assert tables(ask("retune")["view"])["numbers"]["base"] == 0.0075
    assert edit(ask, "unpin all")["goal"]["pins"] == []


def test_one_direction_of_a_flower_is_pinned_alone():
    text = 'goals."long_run.Rain".min = 0.17\nvary."flower.directions" = "any"'
    ask = asker(goal(text, GAMES / "weather_flower.toml"))
    shown = slide(ask, slider(ask("view"), "On a roll of 7"), "N")
    assert shown["goal"]["pins"] == ["flower.directions.7"]
    assert slider(ask("retune")["view"], "On a roll of 7")["value"] == "N"


def test_a_piece_that_is_moved_is_pinned_with_its_varied_values():
    ask = asker(goal('goals.moves.max = 6\nvary."portal.3.to" = [9, 29]', LADDERS))
    assert move(ask, "portal.3", 14, to=15)["goal"]["pins"] == [
        "portal.6",
        "portal.3",
        "portal.3.to",
    ]
    assert ask("retune")["advice"]["has_no_room"]


def test_pins_and_counts_follow_the_text():
    ask = asker(goal("goals.moves.max = 99", LADDERS))
    move(ask, "portal.3", 14, to=15)
    assert retype(ask, "game", "from = 3", "from = 4")["goal"]["pins"] == ["portal.4"]
    shown = retype(ask, "game", "[{", "[{ from = 20, to = 28 }, {")
    assert shown["goal"]["place"] == {"up_portals": {"count": 3}}
    assert ask("retune")["outcome"] == "same"
    shown = retype(ask, "game", "{ from = 4, to = 15 }, ", "")
    assert (shown["goal"]["pins"], shown["goal"]["place"]) == ([], {"up_portals": {"count": 2}})


@pytest.mark.parametrize("count", [0, 1, 3])
def test_a_count_is_that_of_all_the_pieces(count):
    ask = asker(goal("goals.moves.max = 99", LADDERS))
    assert ask("view")["goal"]["place"] == {"up_portals": {"count": 2}}
    edit(ask, "entry", table="place", name="up_portals", value={"count": count})
    assert len(ends(ask("retune")["view"])) == count


def test_a_count_below_the_pins_is_refused():
    ask = asker(goal("goals.moves.max = 99", LADDERS))
    move(ask, "portal.3", 14, to=15)
    answer = edit(ask, "entry", table="place", name="up_portals", value={"count": 0})
    assert answer["refused"]["problem"] == "The board has 1 pinned ladder."


def test_a_piece_that_is_unpinned_is_not_lost():
    ask = asker(goal('goals.moves.max = 99\nvary."board.squares" = [30, 31]', LADDERS))
    edit(ask, "pin", name="portal.3", to=14, on=False)
    assert len(ends(ask("retune")["view"])) == 2


def test_all_that_lies_on_a_board_follows_its_size():
    game = """board.squares = 11
portal = [{ from = 3, to = 9 }]
square = [{ at = 6, hole = true }]
groups.mud.squares = "4-5"
money.square_cost = [1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 0]
"""
    text = 'start_from = "game.toml"\nlock = ["portal.3"]\ngoals."portal_use.3".min = 0.01\n'
    ask = asker(goal(text + 'place.holes = { count = 1, where = "6-10" }', game))
    shown = edit(ask, "setup", path="board.squares", value=31)
    assert (ends(shown), tables(shown)["square"][0]["at"]) == ([(7, 25)], 16)
    assert tables(shown)["money"]["square_cost"] == [1] * 14 + [2] * 16 + [0]
    assert tables(shown)["groups"]["mud"]["squares"] == "9-14"
    assert shown["goal"]["place"]["holes"]["where"] == "15-30"
    assert (shown["goal"]["pins"], list(shown["goal"]["goals"])) == (["portal.7"], ["portal_use.7"])
    assert "5 squares" in edit(ask, "setup", path="board.squares", value=4)["refused"]["problem"]
    assert ends(edit(ask, "setup", path="board.squares", value=5)) == [(2, 4)]


BOARDS = [path for path in sorted(GAMES.glob("*.toml")) if "[board]" in path.read_text()]


@pytest.mark.parametrize("path", BOARDS, ids=lambda path: path.stem)
def test_every_board_can_grow_and_shrink(path):
    ask = asker(write("g.toml", path.read_text()))
    before = ask("view")
    for times in (1.5, 0.9):
        squares = int(times * tables(before)["board"]["squares"])
        shown = edit(ask, "value", "slide", path="board.squares", value=squares)
        if "refused" in shown:
            assert times < 1
            assert "Remove some" in shown["refused"]["fix"]
        else:
            assert (shown["faults"], tables(shown)["board"]["squares"]) == ([], squares)
            assert len(shown["game"]["pieces"]) == len(before["game"]["pieces"])


def test_the_first_example_is_tuned_at_another_size():
    ask = example("goal")
    edit(ask, "setup", path="board.squares", value=42)
    assert "refused" not in ask("start_search")
    ask("stop_search")
    assert (
        tomllib.loads((CONFIGS / "goal.toml").read_text())["goals"] == ask("view")["goal"]["goals"]
    )


def test_the_form_writes_what_a_file_would_say():
    ask = asker(file := asker("")("new", kind="board", name="Mine", squares=20)["file"])
    given = {"die": "1, 1, 2 3", "players.seconds_per_move": 6, "players.count": 3, "name": "Ours"}
    for path, value in (given | {"money.start": 9, "board.overshoot": "bounce"}).items():
        assert not edit(ask, "setup", path=path, value=value)["faults"]
    edit(ask, "setup", path="money.start", value=None)
    for path, value in {"die": "6", "name": "", "players.count": 0, "rules": 1}.items():
        assert "refused" in edit(ask, "setup", path=path, value=value)
    ask("save")
    assert tomllib.loads(Path(file).read_text()) == {
        "name": "Ours",
        "board": {"squares": 20, "overshoot": "bounce"},
        "die": {"faces": [1, 1, 2, 3]},
        "players": {"count": 3, "seconds_per_move": 6},
    }


@pytest.mark.parametrize(
    ("old", "new"),
    [("base = 0.006", "base = 0.6%"), ("if chance", "If chance"), ("pulls += 1", "pulls++")],
)
def test_a_slip_is_marked_on_its_own_line(old, new):
    shown = retype(example("pity"), "game", old, new)
    assert new in shown["texts"]["game"].split("\n")[shown["faults"][0]["line"] - 1]


def test_two_goals_never_become_one():
    ask = asker(goal('goals."visits.10".max = 1\ngoals."visits.11".max = 2', "board.squares = 30"))
    assert "refused" in edit(ask, "rename goal", name="visits.10", to="visits.11")
    goals = edit(ask, "setup", path="board.squares", value=10)["goal"]["goals"]
    assert goals == {"visits.4": {"max": 1}, "visits.5": {"max": 2}}
    goals = edit(ask, "rename goal", name="visits.4", to="visits.2")["goal"]["goals"]
    assert goals == {"visits.2": {"max": 1}, "visits.5": {"max": 2}}


def test_a_start_is_its_own_game_however_its_path_is_spelled():
    text = 'start_from = "./game.toml"\nlock = ["portal.3"]\nplace.up_portals = 2'
    shown = asker(goal(text, LADDERS))("view")["goal"]
    assert (shown["pins"], shown["place"]) == (["portal.3"], {"up_portals": 2})


def test_a_slip_in_the_goal_does_not_stop_the_typing_of_the_game():
    ask = asker(goal('start_from = "game.toml"\nplace = 3', LADDERS))
    shown = retype(ask, "game", "{ from = 3, to = 14 }", "{ from = 25, to = 2 }")
    assert ends(shown) == [(6, 18), (25, 2)]
    assert [one["text"] for one in shown["faults"]] == ["goal"]


def test_a_pin_does_not_pass_to_a_piece_of_another_kind():
    ask = asker(goal('start_from = "game.toml"\nlock = ["portal.3"]', LADDERS))
    assert retype(ask, "game", "from = 3, to = 14", "from = 25, to = 2")["goal"]["pins"] == []


def test_a_place_that_is_named_by_a_number_has_no_slider():
    text = '[flowchart]\ndie = "d6"\nstart = "1"\nendings = ["2"]\n'
    shown = asker(write("g.toml", text + 'nodes.1 = { 1-3 = "1", 4-6 = "2", cost = 2 }'))("view")
    assert [one["name"] for one in shown["game"]["sliders"]] == ["1 cost", "From 1: 1 or 2"]


@pytest.mark.parametrize("money", [0, None])
def test_a_piece_is_never_left_unseen(money):
    ask = asker(write("g.toml", "board.squares = 9\nsquare = [{ at = 7, money = 5 }]"))
    assert "Remove" in move(ask, "square.7", money=money)["refused"]["fix"]


def test_a_fault_far_down_is_not_put_on_another_line():
    portals = "".join(f"\n[[portal]]\nfrom = {at}\nto = {at + 300}\n" for at in range(2, 202))
    [fault] = asker(write("g.toml", "board.squares = 500\n" + portals))("view")["faults"]
    assert fault["line"] is None


def test_a_ladder_that_becomes_optional_is_not_made_up_for():
    ask = asker(goal("goals.moves.max = 99", LADDERS))
    move(ask, "portal.3", 14, optional=True)
    assert ask("retune")["outcome"] == "same"


def test_a_chance_to_win_is_not_offered_where_it_would_mislead():
    names = [one["name"] for one in example("mystery")("metrics")["metrics"]]
    assert "wins" not in names
    assert names.index("ends_at.Solved") < names.index("visits.Solved")


def test_a_goal_can_be_added_to_a_game_that_is_slow_to_solve(monkeypatch):
    monkeypatch.setattr("autotune.studio.session._WHILE_WAITING", 1e-9)
    assert "Turns in a game" in [one["title"] for one in example("pity")("metrics")["metrics"]]


def test_a_third_player_joins_a_board_with_choices_once_they_choose_another_way():
    text = """
        board.squares = 6
        players.count = 2
        play.style = "best"
        square = [{ at = 3, effect = "trade" }]
        effects.trade.do = 'opponent.square = choose(1, 2)'
    """
    ask = asker(write("trade.toml", text))
    refused = edit(ask, "setup", path="players.count", value=3)["refused"]
    assert "How the players choose" in refused["fix"]
    edit(ask, "setup", path="play.style", value="random")
    shown = edit(ask, "setup", path="players.count", value=3)
    saved = tomllib.loads(shown["texts"]["game"])
    assert (saved["players"]["count"], saved["play"]["style"]) == (3, "random")

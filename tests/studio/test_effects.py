"""Making effects in the studio, and putting them on squares and cards."""

import re
import tomllib
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.helpers import close, goal, metrics
from tests.studio.asking import asker, edit, move, tables
from tests.studio.hands import at_work

GAME = '''board.squares = 12
square = [{ at = 3, effect = "trap" }, { at = 5, effect = "gust" }, { at = 7, deck = "luck" }]
decks.luck.cards = [{ move = 1 }, { effect = "trap" }]

[effects.trap]  # the nasty one
words = "Go back to square 2."
do = "square = 2"

[effects.gust]
do = """
move(1)
"""
'''
GOAL = 'start_from = "game.toml"\ngoals.moves.max = 9\nplace.effects = [{ effect = "trap" }]'


@pytest.fixture
def ask():
    return asker(goal(GOAL, GAME))


def wishes(shown):
    return {one["effect"]: one.get("count", 1) for one in shown["goal"]["wishes"]["effects"]}


def test_each_effect_is_a_piece_with_a_count_of_its_own(ask):
    offers = [one["noun"] for one in ask("view")["game"]["palette"] if "effect" in one]
    assert offers == ["Trap", "Gust"]
    added = edit(ask, "add", species="effects", effect="gust")
    assert wishes(added) == {"trap": 1, "gust": 2}
    moved = move(ask, added["touched"]["name"], at=10)
    assert {"at": 10, "effect": "gust"} in tables(moved)["square"]
    assert moved["goal"]["pins"] == ["square.10"]
    assert wishes(move(ask, "square.10", effect="trap")) == {"trap": 2, "gust": 1}
    refused = edit(
        ask, "entry", table="place", name="effects", value={"effect": "trap", "count": 0}
    )
    assert refused["refused"]["problem"] == "The board has 1 pinned Trap square."
    assert wishes(edit(ask, "remove", name="square.10", to=None)) == {"trap": 1, "gust": 1}


def test_a_new_name_reaches_the_squares_the_cards_and_the_goal(ask):
    shown = edit(ask, "rename effect", name="trap", to="pit")
    assert shown["texts"]["game"] == GAME.replace("trap", "pit")
    assert wishes(shown) == {"pit": 1}
    assert "already" in edit(ask, "rename effect", name="pit", to="gust")["refused"]["problem"]


def test_removing_an_effect_leaves_no_trace_and_can_be_undone(ask):
    edit(ask, "pin", name="square.3", to=None, on=True)
    before = ask("view")["texts"]
    shown = edit(ask, "remove effect", name="trap")
    assert not shown["faults"]
    assert "trap" not in "".join(shown["texts"].values())
    assert tables(shown)["decks"]["luck"]["cards"] == [{"move": 1}]
    assert shown["goal"]["pins"] == []
    assert ask("step", back=True)["texts"] == before


def test_a_rule_with_a_slip_is_kept_until_its_counter_is_added(ask):
    rule = "if keys > 0:\n    move(1)"
    shown = edit(ask, "effect", name="gust", key="do", text=rule)
    [fault] = shown["faults"]
    gust = shown["effects"]["effects"][1]
    assert (gust["do"], gust["keys"]["do"]) == (rule, fault["key"])
    assert fault["in_its_box"].startswith("Line 1: ")
    assert f'do = """\n{rule}\n"""' in shown["texts"]["game"]
    assert not edit(ask, "new name", table="counters", name="keys")["faults"]
    for name in ("keys", "money", "two words"):
        assert "refused" in edit(ask, "new name", table="numbers", name=name)


def test_a_counter_takes_its_range_along(ask):
    edit(ask, "new name", table="counters", name="keys")
    edit(ask, "entry", table="vary", name="counters.keys", value=[0, 2])
    shown = edit(ask, "named value", table="players.counters", name="keys", value=1)
    assert tables(shown)["players"] == {"count": 1, "counters": {"keys": 1}}
    assert shown["goal"]["vary"] == {"players.counters.keys": [0, 2]}
    shown = edit(ask, "remove name", name="keys")
    assert (shown["faults"], shown["goal"]["vary"], shown["goal"]["pins"]) == ([], {}, [])


def test_an_effect_is_given_to_cards_and_taken_off(ask):
    edit(ask, "card", deck="luck", card=0, effect="gust")
    edit(ask, "card", deck="luck", card=None, effect="gust")
    cards = tables(edit(ask, "card", deck="luck", card=1, effect=""))["decks"]["luck"]["cards"]
    assert cards == [{"move": 1, "effect": "gust"}, {"effect": "gust"}]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"words": "Go to 6.", "do": "square = 6"}, {"words": "Go to 11.", "do": "square = 11"}),
        ({"do": "if square in [3, 6]: move(3)"}, {"do": "if square in [5, 11]: move(3)"}),
        ({"words": "Go to 6, and on by 6.", "do": "square = 6\nmove(6)"}, None),
    ],
)
def test_the_squares_that_an_effect_names_move_with_the_boards_size(before, after):
    own = "\n".join(f"effects.own.{key} = '''{text}'''" for key, text in before.items())
    text = f'board.squares = 11\nnumbers.gate = 4\neffects.back.do = "square = gate"\n{own}'
    resized = tables(edit(asker(goal("", text)), "setup", path="board.squares", value=21))
    assert resized["effects"]["own"] == (after or before)
    assert resized["numbers"] == {"gate": 7}


@pytest.mark.outside
def test_from_a_bare_board_to_an_effect_that_a_search_places():
    bare = "board.squares = 12\ndie.faces = [1]\n"
    with at_work(goal("goals.moves = 7", bare)) as me:
        me.open_tab("Effects")
        me.click("New effect")
        expect(me.box("Name")).to_be_focused()
        me.write("Spring\tThe second spring throws you 4 on.\t")
        me.press("Control+a")
        me.write("coils += 1\nif coils == 2:\nmove(4)\t")
        me.click("Put it on a square")
        me.sees(".effect .slip:visible", re.compile("Line 1: .*coils"))
        me.type("Add a counter", "2 coils")
        expect(me.page.locator("[data-refusal] input")).to_have_value("2 coils")
        me.type("Add a counter", "coils")
        expect(me.page.locator(".effect .slip:visible")).to_have_count(0)
        me.drag(re.compile("^Spring on"), 3)
        me.wait()
        assert me.figures() == {"moves": 11}
        me.open_tab("Allow")
        me.type("Spring", 2)
        me.type("Squares for Spring", "6-7")
        me.retune()
        me.sees("#verdict", "Every goal is met")
        me.save()
    saved = tomllib.loads(Path("game.toml").read_text())
    assert saved["effects"]["Spring"]["do"] == "coils += 1\nif coils == 2:\n    move(4)\n"
    assert sorted(one["at"] for one in saved["square"]) in ([3, 6], [3, 7])
    assert metrics(saved, "moves") == close(7)

"""Effects in pictures, in the printed rules and in exports."""

import io
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

import autotune
from autotune.report.export import for_an_engine
from autotune.report.forms import rulebook
from autotune.report.kit.pages import kit
from autotune.report.pictures.effects import signs_alone
from tests.helpers import GAMES, game, write

CASTLE = (GAMES / "castle.toml").read_text()
LUCK = """
board.squares = 12
money.start = 9
players = { count = 2, counters = { keys = 0 } }
numbers = { fee = 2, odds = 0.5, unused = 7 }
square = [{ at = 3, money = 1, effect = "toll" }, { at = 5, deck = "luck" }]
decks.luck.cards = [{ pay = 1, effect = "gift" }]
effects.gift = { words = "Take {fee} keys!", do = "keys = fee" }
effects.spare = { words = "Never seen.", do = "pass" }
effects.toll.do = '''
if chance(odds):
    money -= fee
    move(-1)
else:
    square = 2
'''
"""


def lines(loaded, chapter):
    return ["  " * depth + text for text, depth in dict(rulebook(loaded))[chapter]]


def texts(svg):
    return [one.text for one in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_each_square_names_its_effect_and_the_legend_has_its_words():
    shown = texts(autotune.draw(game(CASTLE), rules=False))
    in_the_legend = 1
    squares = {"Key": 2, "Thief": 2, "Shop": 1, "Door": 4}
    assert {name: shown.count(name) - in_the_legend for name in squares} == squares
    assert "If you hold no key, you may pay 2 for one." in shown


def test_effects_differ_without_their_colours():
    names = [*(f"trap {number}" for number in range(30)), "trap", "7", "8"]
    effects = {name: {"do": "pass"} for name in names}
    signs = signs_alone(game({"board": {"squares": 9}, "effects": effects}).board).values()
    letters = [texts(sign)[0] for sign in signs]
    shapes = [ElementTree.fromstring(sign).find("{*}polygon").get("points") for sign in signs]
    assert len(set(letters)) == len(names)
    assert all(one.isalpha() for one in letters)
    assert len(set(shapes[:8])) == 8


def test_an_effects_text_stays_text():
    effects = {"<b>&": {"words": "<script>x</script>", "do": "pass"}}
    board = {"board": {"squares": 9}, "effects": effects, "square": {"at": 2, "effect": "<b>&"}}
    assert {"<b>&", "<script>x</script>"} <= set(texts(autotune.draw(game(board))))


def test_the_rules_give_effects_in_the_order_in_which_they_act():
    loaded = game(LUCK)
    squares = lines(loaded, "Special squares")
    assert squares[0] == "On 3: collect 1. Follow the steps of Toll, in the chapter Effects."
    assert lines(loaded, "Cards")[-1] == "  1 \u00d7 pay 1. Gift. Take 2 keys!"
    assert "Each player keeps their own keys, which starts as 0." in lines(loaded, "The game")


def test_an_effect_with_no_words_is_put_into_words():
    chapter = lines(game(LUCK), "Effects")
    first = chapter.index("The steps of Toll:") + 1
    assert chapter[first : first + 6] == [
        "  If a try with a chance of odds succeeds:",
        "    Pay 2.",
        "    Go back 1 square.",
        "  Otherwise:",
        "    Put your pawn on square 2.",
        "Odds is 0.5.",
    ]
    assert "If Toll puts a pawn on a square, that square does nothing to it." in chapter
    assert not any("Spare" in line or "Unused" in line for line in chapter)


def test_the_kit_has_an_effects_card_and_a_score_sheet_for_the_counters():
    pages = [
        " ".join(p.extract_text().split())
        for p in PdfReader(io.BytesIO(kit(game(LUCK), has_backs=False))).pages
    ]
    assert "keys, seat 1 keys, seat 2" in pages[-3]
    assert "Pay 1. Gift. Take 2 keys!" in pages[-2]


def test_an_engine_gets_the_effects_and_all_that_they_read():
    data = for_an_engine(game(LUCK))
    assert data["squares"][2]["effect"] == "toll"
    assert data["decks"]["luck"][0]["effect"] == "gift"
    assert data["effects"]["gift"] == {"words": "Take 2 keys!", "do": "keys = fee"}
    assert data["numbers"] == {"fee": 2, "odds": 0.5, "unused": 7}
    assert data["players_counters"] == {"keys": 0}


@pytest.mark.parametrize("words", ["1/2", "2,000", "yes", "=1+1", "'=x", "3 May", " [a] "])
def test_an_effect_comes_back_whole_from_a_sheet(cli, words):
    board = 'board.squares = 5\nsquare = [{ at = 2, effect = "7" }]\n[effects.7]\n'
    path = write("g.toml", f'{board}words = "{words}"\ndo = """\n  move(1)\n  move(1)\n"""')
    assert cli("export", path, "--to", "sheet", "--out", "b.csv").status == 0
    before, after = (autotune.load_game(one).document for one in (path, "b.csv"))
    assert after["effects"] == before["effects"]
    assert after["square"] == before["square"]


def test_an_engine_is_told_where_a_well_keeps_pawns_apart():
    text = 'board.squares = 5\nplayers = { count = 2, meet = "swap" }\n'
    data = for_an_engine(game(text + "square = [{ at = 3, hold.until_replaced = true }]"))
    assert [one["square"] for one in data["squares"] if one["safe"]] == [1, 3]


@pytest.mark.parametrize("to", ["prism", "csv", "dot"])
def test_one_pawns_moves_have_its_effects_or_are_refused(cli, to):
    board = 'board.squares = 4\ndie.faces = [1]\nsquare = [{ at = 2, effect = "own" }]\n'
    alone = write("g.toml", board + 'counters.keys = 0\neffects.own.do = "keys = 7"')
    assert "3 (keys 7)" in cli("export", alone, "--to", to).out
    rivals = write("g.toml", board + 'players.count = 2\neffects.own.do = "opponent.square = 1"')
    ran = cli("export", rivals, "--to", to)
    assert (ran.status, "the pawns affect each other" in ran.err) == (2, True)

"""Each slip in an effect gets its key, its cause and a fix."""

import pytest

from tests.helpers import write

BOARD = 'board.squares = 9\nsquare = [{ at = 3, effect = "trap" }]\n'
PURSE = "money.start = 5\n"


def trap(text, before=""):
    return f"{BOARD}{before}[effects.trap]\ndo = '{text}'\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (BOARD, ["square", "there is no effect", "Add [effects.trap]"]),
        (trap("pass").replace("effects.trap", "effects.trapp"), ["Did you mean"]),
        (trap(""), ["effects.trap.do", "does nothing"]),
        (trap("pass") + "words = 'Pay {toll}.'", ["effects.trap.words", "no number", "toll"]),
        (trap("money //= 2"), ["effects.trap.do", "line 4", "start with none"]),
        (trap("mony -= 2", PURSE), ["effects.trap.do", "money"]),
        (trap("square = 12"), ["effects.trap.do", "no square of the board", "square = 12"]),
        (trap("square = square / 2"), ["effects.trap.do", "floor()"]),
        (trap("money = [1]", PURSE), ["effects.trap.do", "as a list"]),
        (trap("miss_turns(-1)"), ["effects.trap.do", "missed turns"]),
        (trap("move(1.5)"), ["effects.trap.do", "whole number"]),
        (trap("opponent.move(2)", "players.count = 2\n"), ["only for the player whose turn"]),
        (trap("swap(2)"), ["no function `swap`", "miss_turns"]),
        (trap("opponent.square = 1"), ["there is no opponent"]),
        (trap("pass", "numbers.money = 3\n"), ["numbers.money", "taken"]),
        (trap("pass").replace("at = 3", "at = 3, hole = true"), ["`hole` and `effect`"]),
        (trap("pass").replace("at = 3", "at = 9"), ["square 9 is the finish"]),
        (
            trap("move(1)", "portal = [{ from = 4, to = 3 }]\n"),
            ["effects", "loop that can't be left"],
        ),
        (trap('tally("Inn")').replace("at = 3", 'at = 3, name = "Inn"'), ["tally", "a square"]),
        (
            trap("opponent.square = choose(1, 2)", "players.count = 2\nplay.style = 'alone'\n"),
            ["play.style", "leave each other be"],
        ),
    ],
)
def test_a_slip_is_named(cli, text, words):
    ran = cli("analyze", write("game.toml", text))
    assert ran.status == 2
    assert [part for part in ["game.toml", *words] if part not in ran.err] == [], ran.err


def test_a_plain_board_keeps_its_own_names(cli):
    text = "board.squares = 'square'\nnumbers = { square = 9, money = 1, seat = 2 }"
    assert cli("analyze", write("game.toml", text)).status == 0
    assert cli("simulate", "game.toml", "--show").status == 0

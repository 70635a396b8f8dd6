"""A rules file is data from a stranger."""

import ast
import math
from pathlib import Path
from random import Random

import pytest
from hypothesis import strategies as st

import autotune
from autotune.core import limits
from tests.formats.test_fuzz import fuzz
from tests.helpers import game, write
from tests.plain_rules import random_rules

HEAD = '''# The turn begins on line 9, with `pass`.
[numbers]
price = [1, 2]
[counters]
score = 0
bag = [0, 0]
[rules]
turn = """
pass

'''


def refused(cli, text, *flags):
    write("bad.toml", text)
    ran = cli("analyze", "bad.toml", *flags)
    assert (ran.status, ran.out) == (2, "") and ran.err.startswith("bad.toml: ")
    return ran.err


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("import os", "can't import"),
        ("open('made', 'w')", "no function `open`"),
        ("__import__('os').system('touch made')", "own functions"),
        ("x = score.__class__", "no counter `__class__`"),
        ("x = (lambda: 1)()", "own functions"),
        ("x = f'{score}'", "not part of the language"),
        ("def f(): pass", "can't define"),
        ("x = None", "not part of the language"),
        ("x = {'a': 1}", "only be picked from"),
        ("x = bag[:1]", "sliced"),
        ("x = 2 ^ 3", "Write **"),
        ("x = 1,5", "decimal with a point"),
        ("x = max(bag, key=1)", "can't take this"),
        ("if score = 1: win()", "Compare with =="),
        ("if score == 1 win()", "colon"),
        ("x = roll(2d6)", "in quotes"),
        ("x = roll(d6)", 'in quotes: "d6"'),
        ("x = roll('6')", "is not a roll"),
        ("x = chance(25%)", "0.25"),
        ("x = \u201cgem\u201d", "straight quotes"),
        ("  score = 1", "Indent"),
        ("score == 1", "does nothing"),
        ("win", "Write win()"),
        ("x = win()", "gives no value"),
        ("break", "no loop"),
        ("x = round(1.5)", "floor(x + 0.5)"),
        ("x = scroe + 1", "Did you mean `score`?"),
        ("scroe = 1", "Did you mean `score`?"),
        ("scroe += 1", "Did you mean `score`?"),
        ("x = true", "Did you mean `True`?"),
        ("x = MAX(1, 2)", "Did you mean `max`?"),
        ("taly('gems')", "Did you mean `tally`?"),
        ("if pick({'key': 1, 'gem': 1}) == 'gme': win()", "Did you mean `gem`?"),
        ("price = 3", "can't change"),
        ("win(opponent)", "no opponent"),
        ("tally(score)", "name in quotes"),
        ("x = price[score + 2]", "[1, 2] has no entry 2"),
        ("x = price[score - 1]", "has no entry -1"),
        ("bag[0.5] = 1", "whole number"),
        ("x = 1 / score", "`1 / score` divides by 0"),
        ("x = 1 % score", "divides by 0"),
        ("x = 0 ** -1", "divides by 0"),
        ("x = (-1) ** 0.5", "no such root"),
        ("score = 1 / 2", "can't hold 0.5"),
        ("score = [[1]]", "can't hold [[1]]"),
        ("bag[0] = 0.5", "can't hold [0.5, 0]"),
        ("x = chance(1.5)", "1.5 is not a chance"),
        ("x = pick({'a': 0})", "weights"),
        ("x = roll(0)", "0 is not a die"),
        ("x = roll_each(101, 6)", "101 dice"),
        ("x = min([])", "empty list"),
        ("x = bag + 1", "needs numbers"),
        ("x = 'a' < 1", "needs numbers"),
        ("y = x if score == 0 else 1; x = 1", "`x` has no value yet"),
        ("x = 9 ** 9 ** 9", "grows past 1e+18"),
        ("x = 1e999", "too many digits"),
        ("x = 10 ** 18 + 1", "grows past"),
        ("x = 2 ** 0.5 * 2 ** 0.5 == 2", "can't be decided"),
        ("x = [0] * 10 ** 12", "grows past 10,000 entries"),
        ("x = len(range(10 ** 15))", "grows past 10,000 entries"),
        ("x = [[0] * 9999 for i in range(9999)]", "in all"),
        ("x = [[0] * 999] * 999; roll(2); y = x", "kept here"),
        ("while True: score = 1 - score", "this loop goes on"),
        ("for i in range(10 ** 12): pass", "this loop goes on"),
        ("x = " + "-" * 5000 + "1", "within each other"),
        ("x = " + "1 + " * 100 + "1", "within each other"),
        ("x = " + "[" * 100 + "]" * 100, "within each other"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_has_the_line_of_the_file(cli, line, words):
    message = refused(cli, f'{HEAD}{line}\nwin()\n"""')
    deep = "-----" in line  # Python's parser gives up, and doesn't say where
    assert f"rules.turn: line {9 if deep else 11}: " in message and words in message
    assert not Path("made").exists()


def test_a_fault_gives_the_counters_and_the_shortest_way_there(cli):
    turn = (
        'score += roll("d3")\nif chance(0.5):\n    x = 1 / (score - 5)\nif score > 9:\n    win()\n'
    )
    assert refused(cli, f'{HEAD}{turn}"""').splitlines() == [
        "bad.toml: rules.turn: line 13: `1 / (score - 5)` divides by 0.",
        "    x = 1 / (score - 5)",
        "At that point: score = 5, bag = [0, 0].",
        'The shortest way there: roll("d3") gives 2; chance(0.5) gives False; roll("d3") gives 3; '
        "chance(0.5) gives True.",
        "Check for 0 first, with an `if`.",
    ]


def test_a_fault_that_play_cannot_reach_is_none():
    turn = "if roll(6) == 7 or chance(0):\n    x = 1 / 0\nwin()"
    assert autotune.analyze(game({"rules": {"turn": turn}}), ["wins"]).metrics == {"wins": 1}


def test_a_fault_in_a_game_that_is_played(cli):
    turn = "bag = roll_each(30, 20)\nscore += 1\nx = 1 / (score - 40)\nif score == 50:\n    win()\n"
    message = refused(cli, f'{HEAD}{turn}"""')
    assert "line 13" in message and "score = 40" in message and "28 earlier draws" in message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("rules.turn = ''", "the turn is empty"),
        ("rules.turn = 'x = 1'", "turn after turn"),
        ('\n\nrules.turn = "roll(\\"d6\\")\\nx = y"', "line 3: there is no `y`"),
        ("rules.turn = 'lose()'\nplayers.count = 3", "names no winner"),
        ("rules.turn = 'win()'\ncounters.a = 0.5", "can't hold"),
        ("rules.turn = 'win()'\ncounters.a = [[1]]", "can't hold"),
        (
            "rules.turn = 'win()'\ncounters = { a = 'b', b = 1 }",
            "counters.a: line 2: `b` has no value",
        ),
        ("rules.turn = 'win()'\ncounters.a = 'roll(6)'", "only in the turn"),
        ("rules.turn = 'win()'\ncounters.a = 1\nnumbers.a = 1", "taken, by [numbers]"),
        ("rules.turn = 'win()'\nnumbers.seat = 1", "taken"),
        ("rules.turn = 'win()'\nnumbers.'hit points' = 1", "couldn't use this name"),
        ("rules.turn = 'win()'\nnumbers = { a = 'b', b = 'a + 1' }", "in a circle"),
        ("rules.turn = 'win()'\nnumbers.a = nan", "can't be used as a number"),
        ("rules.turn = 'win()'\nboard.squares = 9", "can't go with"),
        ("rules.turn = 'win()'\nfigures.a = 'wnis'", "Did you mean `wins`?"),
        ("rules.turn = 'win()'\nfigures.a = 'a + 1'", "from itself"),
        ("rules.turn = 'win()'\nfigures.turns = '1'", "is taken"),
        (
            "rules.turn = 'win()'\nfigures.a = 'turns'\nnumbers.turns = 3",
            "both a number and a metric",
        ),
        (f"rules.turn = '{'#' * (limits.RULES_TEXT + 1)}\\n'", "20,000 characters"),
        (f"rules.turn = 'win()'\nnumbers.a = {[0] * (limits.LIST + 1)}", "too long"),
        (
            "rules.turn = 'win()'\n[figures]\nf0 = 'wins'\n"
            + "".join(f"f{n + 1} = 'f{n} + f{n}'\n" for n in range(40)),
            "too many parts",
        ),
        (
            "board.squares = 9\nnumbers.a = 3\nmoney.start = 'a / 2'",
            'gives "3/2", which is not a whole',
        ),
        ("board.squares = 9\nnumbers.toll = 3\n\nmoney.start = 'tol'", "line 4: there is no `tol`"),
        ("board.squares = 9\nnumbers.unused = '1 // 0'", "numbers.unused: line 2"),
        ("board = { squares = 9, rolls = 5 }", "needs a ring"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_faulty_file(cli, text, words):
    assert words in refused(cli, text)


WORDS = """a b x bag table size seat opponent own 0 1 -1 0.5 1e18 'gem' 'd6' True [] [[1]] ( ) [
] , : . = += ** // < in not for if else while break roll roll_each chance pick tally
win lose min sum sorted range player"""
TOKENS = [
    *WORDS.split(),
    *("\n", "\n    ", "\0", "\\", "lambda", "{", "}"),
]


def check(document):
    loaded = game(document)
    for value in autotune.analyze(loaded, ["moves", "nobody_wins", "final.bag"]).metrics.values():
        assert value is None or math.isfinite(value)


@fuzz(
    st.integers(0, 10**6),
    st.lists(st.tuples(st.floats(0, 1), st.sampled_from(TOKENS)), max_size=2),
    accepts=0.05,
)
def test_any_text(seed, edits):
    document = random_rules(Random(seed))
    words = document["rules"]["turn"].split(" ")
    for where, token in edits:
        words[int(where * (len(words) - 1))] = token
    check(document | {"rules": {"turn": " ".join(words)}})


@fuzz(st.integers(0, 10**6), st.randoms(use_true_random=False), accepts=0.05)
def test_any_value_in_any_place(seed, random):
    """The text stays well formed, so that values of the wrong kind reach the machine."""
    document = random_rules(Random(seed))
    tree = ast.parse(document["rules"]["turn"])
    parts = [n for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]
    others = [
        "'gem'",
        "[]",
        "[[1], 'a']",
        "player(1)",
        "0.1 ** 30",
        "-999999999999999999",
        "bag",
        "n",
    ]
    random.choice(parts).id = f"({random.choice(others)})"
    check(document | {"rules": {"turn": ast.unparse(tree)}})

"""What a designer could have meant otherwise gets a message. What is clear is left alone."""

import tomllib
from random import Random

import pytest

import autotune
from autotune.formats.load import read_game
from tests.helpers import GAMES, REFERENCE, ROOT, close, write
from tests.plain_rules import random_rules

HEAD = '''[numbers]
HP = 3
loot = { key = 1, gem = 3 }
faces = { 1 = 1, 2 = 3 }
[counters]
room = 0
gold = 10
n = 0
[rules]
turn = """
'''
FIRST_LINE = 11


def load(lines):
    return autotune.load_game(write("g.toml", f'{HEAD}{lines}\nwin()\n"""'))


@pytest.mark.parametrize(
    ("lines", "fix"),
    [
        ("gold = 200 * 10% + 5", "Write 0.1."),
        ("gold = 200 * 2.5% - 5", "Write 0.025."),
        ("gold = 200 * 10 % + 5", "Write 0.1."),
        ("gold = 200 * 10%-5", "Write 0.1."),
        ("gold = 10% gold", "Write 0.1."),
        ("gold = 200 * HP% + 5", "divided by 100"),
        ("gold = min(700, 1,000)", "Write 1000."),
        ("gold = min(gold, 1,500)", "Write 1500."),
        ("gold = min(gold,1,500)", "Write 1500."),
        ("gold = max(1,000)", "Write 1000."),
        ("gold = roll([1,500, 2,500])", "Write 1500."),
        ("gold = min(gold, 1,050)", "Write 1050."),
        ("x = max(gold * 0,5, 1)", "Write 0.5."),
        ('x = ["a" "b"]', "Put a comma"),
        ('x = 1\nx = choose("roll" # or\n  "hold")', "Put a comma"),
        ("gold =- 2", "Write -="),
        ("gold =-2", "Write -="),
        ("gold=+2", "Write +="),
        ("gold = ++room", "x += 1"),
        ('if roll("d6") == "1": lose()', "Leave out the quotes"),
        ('if "6" != roll("d6"): lose()', "Leave out the quotes"),
        ('if room in [1, "2"]: lose()', "Leave out the quotes"),
        ('if "6" in roll_each(2, 6): lose()', "Leave out the quotes"),
        ('if chance(0.5) == "True": lose()', "Leave out the quotes"),
        ("if pick(faces) == 1: lose()", 'Write "1", in quotes'),
        ('if pick(loot) == "Gem": lose()', "Did you mean `gem`?"),
        ("Room = room + 1; gold = Room", "Write `room`"),
        ("N = n + 1; gold = N", "Write `n`"),
        ("pot = 0\nPot = pot + 1; gold = Pot", "Write `pot`"),
        ('tally("gems")\ntally("Gems")', "Spell them alike"),
        ('if room: lose("Dead")\nif gold: lose("Dead ")', "Spell them alike"),
        ("if room == 1 or 2: lose()", "x in [1, 2]"),
        ('if pick(loot) == ("key" or "gem"): lose()', "x in [1, 2]"),
        ("if room in [1-3]: lose()", "range(1, 4)"),
        ("max(gold, 0)", "x = max(gold, 0)"),
    ],
)
def test_a_line_that_could_mean_two_things(lines, fix):
    with pytest.raises(autotune.InputError) as caught:
        load(lines)
    line = FIRST_LINE + min(lines.count("\n"), 1)
    assert (caught.value.key, caught.value.problem[:8]) == ("rules.turn", f"line {line}:")
    assert fix in caught.value.fix


@pytest.mark.parametrize(
    ("lines", "gold"),
    [
        ("gold = 7 % -4 + 7%4 + gold% 3 + gold%-3", -1 + 3 + 1 - 2),
        ("gold = min(700, 1, 500) + max(1,500) + sum([100,200,300])", 1 + 500 + 600),
        ("gold = sum([1,1,1, 2,2,2]) + len(range(0,100, 10)) + min(gold,5,7)", 9 + 10 + 5),
        ("gold = sum([100,200,\n  300,400])", 1000),
        ("gold=-2", -2),
        ("gold = - 2", -2),
        ("gold = +2  # =- 10% + 1,000", 2),
        ('tally("10% + 1,000")', 10),
        ('gold = roll(["1"]) == "1"', 1),
        ('gold = pick(faces) in ["1", "2"]', 1),
        ("hp = HP; gold = hp", 3),
        ("N = 4; d = 1; D = 2; gold = N + d + D", 7),
        ("gold = 10-1 + (room or 2) + (room == 0 and 5 or 6)", 9 + 2 + 5),
        ('tally("A"); tally("a")', 10),
    ],
)
def test_a_line_that_is_clear(lines, gold):
    assert autotune.analyze(load(lines), ["final.gold"]).metrics == {"final.gold": close(gold)}


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("board.squares = 9\nmoney.start = '200 * 10% + 5'", "money.start"),
        ("board.squares = 9\nsquare = [{ at = 3, money = '2-5' }]", "square[1].money"),
        ("board.squares = 9\nnumbers.cap = ['min(700, 1,000)']", "numbers.cap.1"),
        ("board.squares = 9\nfigures.tip = 'moves * 10% + 5'", "figures.tip"),
        ("rules.turn = 'win()'\ncounters.a = 'min(700, 1,000)'", "counters.a"),
        ("rules.turn = 'choose(1, 2)'\nplay.styles.shy = 'min(2, 1,000)'", "play.styles.shy"),
    ],
)
def test_every_formula_of_a_game_is_checked(text, key):
    for source in (write("g.toml", text), tomllib.loads(text)):
        with pytest.raises(autotune.InputError, match="would") as caught:
            autotune.load_game(source)
        assert caught.value.key == key


def test_a_goals_formula_is_checked():
    goal = {
        "game": {"board": {"squares": "n"}, "numbers": {"n": 9}},
        "goals": {"moves": {"max": 9}},
        "vary": {"numbers.n": [5, 9]},
        "require": ["n < 200 * 10% + 5"],
    }
    with pytest.raises(autotune.InputError, match="remainder"):
        autotune.tune(goal)


def test_a_number_in_quotes(cli):
    ran = cli("analyze", ROOT / "tests" / "faults" / "files" / "quoted_number.toml")
    assert ran.status == 2
    assert 'line 3: "1" is a label' in ran.err


def test_a_study_of_such_a_game_still_opens(cli, monkeypatch):
    turn = "gold =- 2\nif chance(p): win()\nlose()"
    document = {"numbers": {"p": 0.5}, "counters": {"gold": 5}, "rules": {"turn": turn}}
    goal = {
        "game": document,
        "goals": {"wins": {"min": 0.7}},
        "vary": {"numbers.p": {"choices": [0.5, 0.75]}},
    }
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("autotune.formats.load.check_formulas", lambda *_: None)
        earlier_release.setattr("autotune.formats.rules.check_texts", lambda *_: None)
        autotune.tune(goal, out="study")
    assert cli("analyze", "study/best.toml").status == 2
    assert cli("report", "study").status == 0


def test_no_example_and_no_random_game_is_doubted():
    paths = [*GAMES.glob("*.toml"), *(REFERENCE / "rules").glob("*.toml")]
    documents = [autotune.load_game(path).document for path in paths]
    documents += [random_rules(Random(seed)) for seed in range(40)]
    games = [read_game(one, "", strict=True) for one in documents if "rules" in one]
    assert len(games) > 50

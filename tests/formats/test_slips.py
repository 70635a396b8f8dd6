"""A slip in TOML or in rules is told with its own line, and its fix."""

import tomllib
from contextlib import suppress
from random import Random

import pytest

import autotune
from autotune.core.files import parse_toml
from tests.helpers import GAMES

GAME = '''name = "Pity"
[numbers]
base = 0.006
steps = [1, 2]
[counters]
pulls = 0
[rules]
turn = """
pulls += 1
if chance(base) or pulls == 9:
    win("Got it")
"""
[play.styles]
shy = """
1
"""
'''


def caught(call, *arguments):
    with pytest.raises(autotune.InputError) as error:
        call(*arguments)
    return error.value


@pytest.mark.parametrize("ends", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize(
    ("right", "typed", "line", "fix"),
    [
        ("0.006", "0.6%", 3, 'Write base = "0.6%".'),
        ("0.006", "1/6  # a die", 3, 'Write base = "1/6".'),
        ("0.006", "2 * pulls", 3, 'Write base = "2 * pulls".'),
        ("0.006", "0,006", 3, "0.5"),
        ("0.006", "1,000", 3, "Write 1000"),
        ("0.006", ".006", 3, "Put a 0 before it"),
        ("0.006", "True", 3, "true or false"),
        ("0.006", "", 3, "Give it one"),
        ("base =", "base:", 3, "Write ="),
        ("base =", "base rate =", 3, "Join its words"),
        ("base =", "base\u00a0=", 3, "type them again"),
        ("steps", "base", 4, "Keep one"),
        ("[1, 2]", "[1, 2", 4, "Add ]"),
        ("[1, 2]", "[1,\n2,", 4, "Add ]"),
        ("[1, 2]", "{ a = 1", 4, "Add }"),
        ("[1, 2]", '["n, 2]', 4, "Close it"),
        ("[1, 2]", "[1 2]", 4, "commas"),
        ("[1, 2]", "[10%, 20%]", 4, '"25%"'),
        ("[1, 2]", "[1,000, 2,000]", 4, "1000"),
        ("[counters]", "[counters", 5, "Add ]"),
        ("[counters]", "[numbers]", 5, "Keep one"),
        ('"Pity"', "Pity", 1, 'Write name = "Pity".'),
        ('"Pity"', '"Pity', 1, "Close it"),
        ('"Pity"', "\u201cPity\u201d", 1, "straight quotes"),
        ('"Pity"', '"roll("d6")"', 1, "outer ones single"),
        ("name", "```toml\nname", 1, "Remove it"),
        ('it")\n"""', 'it")', 8, 'Add """'),
        ('it")\n"""', 'it")\n""', 8, 'Add """'),
        ('1\n"""', "1", 14, 'Add """'),
        ('turn = """', "turn =", 8, 'Put """ after the ='),
        ('turn = """', 'turn = "', 8, 'Put """ after the ='),
        ('turn = """', 'turn = ""', 8, 'Put """ after the ='),
    ],
)
def test_a_slip_in_toml(right, typed, line, fix, ends):
    error = caught(parse_toml, GAME.replace(right, typed, 1).replace("\n", ends), "game.toml")
    assert error.problem.startswith(f"line {line}: this is not valid TOML: ")
    assert fix in error.fix


def test_any_slip_in_toml_has_a_line_of_the_file():
    random, texts = Random(1), [path.read_text() for path in sorted(GAMES.glob("*.toml"))]
    refused = 0
    for _ in range(600):
        text = random.choice(texts)
        at = random.randrange(len(text))
        typed = random.choice(["", '"', '"""', "'", "[", "]", "{", "\\", "\n", "%", "=", "\0"])
        text = text[:at] + typed + text[at + random.randrange(4) :]
        with suppress(tomllib.TOMLDecodeError):
            tomllib.loads(text)
            continue
        line = caught(parse_toml, text, "").problem.removeprefix("line ").partition(":")[0]
        assert 1 <= int(line) <= text.count("\n") + 1
        refused += 1
    assert refused > 200


@pytest.mark.parametrize(
    ("typed", "fix"),
    [
        ('If roll("2d6") > 3:\n    win()', "Write `if`."),
        ("if pulls > 1 AND pulls < 5:\n    win()", "Write `and`."),
        ("Else:\n    win()", "Write `else`."),
        ("Else if pulls:\n    win()", "Write `elif`."),
        ("pulls++", "Write pulls += 1."),
        ("pulls--  # one less", "Write pulls -= 1."),
        ("++pulls", "x += 1"),
        ("pulls + = 1", "Write +=."),
        ("pulls =/ 2", "Write /=."),
        ("pulls =* 2", "x *= 2"),
        ("pulls: 2", "write ="),
        ("if pulls => 3:\n    win()", "Write >=."),
        ("if pulls \u2265 3:\n    win()", ">="),
        ('if roll("2d6") > 3\n    win()', "End the line with a colon."),
        ("if pulls > 3 then\n    win()", "End the line with a colon."),
        ("if (pulls > 3) {\n    win()\n}", "End the line with a colon."),
        ("if min(pulls, 2) = 2:\n    win()", "Compare with =="),
        ("if chance(6%):\n    win()", "0.25 for 25%"),
        ("pulls = 50% * pulls", "0.25 for 25%"),
        ("pulls = 2pulls", "Write 2 * pulls."),
        ('pulls = roll("d6"\nif pulls:\n    win()', "bracket"),
        ('tally("gems)', "Close it"),
        ("// a pull", "Write #."),
        ("    else:\n    win()", "Indent"),
    ],
)
def test_a_slip_in_rules(typed, fix):
    game = {"counters": {"pulls": 0}, "rules": {"turn": f"pulls = 1\n{typed}\nend()"}}
    error = caught(autotune.load_game, game)
    assert error.problem.startswith("line 2 of the text: ")
    assert "invalid syntax" not in error.problem
    assert fix in error.fix

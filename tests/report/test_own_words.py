"""The rules in the designer's own words, and the opening of those that have none."""

import io
import re
import shutil
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

import autotune
from autotune.formats.load import game_to_solve, read_game
from autotune.learner import keeping
from autotune.learner.teaching import taught_by
from autotune.report.forms import rulebook
from autotune.report.kit.pages import kit
from autotune.studio.files.beginnings import blank_game
from autotune.study.folder import read_study
from tests.helpers import GAMES, REFERENCE, ROOT, game, goal, write

pytestmark = pytest.mark.outside
CLIMB = """
name = "Climb"
numbers.top = 9
counters.height = 0
rules.turn = '''
height += roll("d4")
if height >= top:
    win()
'''
"""


def worded(words, text=CLIMB):
    document = tomllib.loads(text)
    document["rules"] = document.get("rules", {}) | {"words": words}
    return read_game(document, "game.toml", strict=True)


def outline(loaded):
    return {
        title: ["  " * line.depth + line.text for line in lines]
        for title, lines in rulebook(loaded)
    }


def printed(loaded, tell=None):
    pages = PdfReader(io.BytesIO(kit(loaded, tell=tell))).pages
    return " ".join(" ".join(page.extract_text() for page in pages).split())


TYPED = """
    # Climb
    Be the first to reach
    the summit.
    Mind your step.

    #Setup
    Rope
    Boots

    Your turn
    =========
    1) Roll.
      - On a 1, slip and
    fall.
      • On a 2, rest.
    2) Climb.
       Take care.
    Then pass the die.
    ## Scoring
    {top}. That is the top.
    1. One
    1. Two

    | Roll | Gain |
    |---|--:|
    | 4 | {top} {step|steps} | extra |
    #1 wins, -5 loses.
"""


@pytest.mark.parametrize("ends", ["\n", "\r\n"])
def test_headings_and_lists_as_people_type_them(ends):
    assert outline(worded(TYPED.replace("\n", ends))) == {
        "": ["Be the first to reach the summit.\nMind your step."],
        "Setup": ["Rope\nBoots"],
        "Your turn": [
            "1) Roll.",
            "  • On a 1, slip and fall.",
            "  • On a 2, rest.",
            "2) Climb.\nTake care.",
            "Then pass the die.",
            "Scoring",
            "9. That is the top.",
            "1. One",
            "2. Two",
            "Roll | Gain | \n4 | 9 steps | extra",
            "#1 wins, -5 loses.",
        ],
    }


def test_bold_and_italic_but_not_in_a_sum_or_a_value():
    text = CLIMB + 'tables.gear = [{ name = "Axe", sign = "**x** | # y" }]'
    [line] = rulebook(worded("**{top}** *up* 2*3*4 a_b_c {gear.Axe.sign}", text))[0].lines
    assert [span for span in line.spans if span.text.strip()] == [
        ("9", True, False),
        ("up", False, True),
        (" 2*3*4 a_b_c **x** | # y", False, False),
    ]


def test_words_are_never_markup():
    signs = '#panic("x") $a^2$ @ref <b>x</b> [y](z) `q` // c /* d &amp; ~ -- = \\n'
    text = CLIMB + f"tables.gear = [{{ name = '#panic()', words = '{signs}' }}]"
    loaded = worded(f"# {signs}\n{signs}\n- {signs} {{top}}\n\n| {signs} |", text)
    assert printed(loaded).replace(" ", "").count(signs.replace(" ", "")) >= 5
    shown = "".join(ElementTree.fromstring(autotune.draw(loaded)).itertext())
    assert shown.replace(" ", "").count(signs.replace(" ", "")) >= 4


def test_the_kit_has_the_words_in_place_of_the_steps_and_names_what_they_leave_out():
    told = []
    pages = printed(worded("# Aim\nClimb 9 steps.\n# Nothing here"), told.append)
    assert "Aim Climb 9 steps. Nothing here" in pages
    assert "height" not in pages.partition("score sheet")[0]
    [note] = told
    assert "leave out `top`" in note and note in pages


def test_the_rows_follow_the_words():
    text = (REFERENCE / "cards" / "lighthouse.toml").read_text()
    rules = outline(worded("{repairs} {flood}", text))
    assert rules["The list of events"] == [
        "Name | Count | Doom\nCalm | 5 | 0\nStorm | 4 | 1\nWave | 3 | 2"
    ]
    gear = """tables.gear = [
      { name = "Axe", do = "height += 2" }, { name = "Map", do = "height += 1", words = "Go up." }]
    """
    rules = outline(worded("{top}", CLIMB.replace("if h", "play(choose(gear))\nif h") + gear))
    assert rules["The list of gear"] == [
        "Name | What it says\nAxe | \nMap | Go up.",
        "The steps of Axe:",
        "  Add 2 to height.",
    ]


def test_a_tuned_game_keeps_its_words(cli):
    words = 'rules.words = """\n# Aim\nClimb {top} steps, or "give up" \\\\o/.\n"""'
    # A climb of 2 takes 1 turn, and one more after a roll of 1.
    path = goal('vary."numbers.top" = [1, 9]\ngoals.turns = { target = 1.25 }', CLIMB + words)
    assert cli("run", path, "--out", "out").status == 0
    best = autotune.load_game("out/best.toml")
    assert outline(best) == {"Aim": ['Climb 2 steps, or "give up" \\o/.']}


def test_new_words_go_on_with_the_study(cli):
    wanted = 'vary."numbers.top" = [1, 9]\ngoals.turns = { target = 1.25 }'
    trials = autotune.tune(goal(wanted, CLIMB), out="out").trials
    for words in ("Climb {top}.", "Go up {top}."):
        result = autotune.tune(goal(wanted, f'{CLIMB}rules.words = "{words}"'), out="out")
        assert result.trials >= trials and not Path("out.1").exists()
        for path in (result.best, *result.boards):
            assert outline(autotune.load_game(path)) == {"": [words.format(top=2)]}
        assert autotune.load_game("out/game.toml").words == words
        assert not list(Path("out").rglob("*.edited*"))
    # Words that were typed into a result are not lost.
    write(result.best, result.best.read_text().replace("Go up", "Mine"))
    autotune.tune(goal(wanted, CLIMB), out="out")
    assert "Mine" in Path("out/best.edited.toml").read_text()


def test_a_study_from_before_words_goes_on_with_them():
    shutil.copytree(ROOT / "tests" / "stored" / "format_1", "old")
    before = len(read_study(Path("old")).trials)
    write("game.toml", Path("old/game.toml").read_text() + '\n[rules]\nwords = "Fly!"\n')
    shutil.copy("old/goal.toml", "goal.toml")
    result = autotune.tune("goal.toml", out="old", trials=1)
    assert result.trials == before + 1
    assert autotune.load_game(result.best).words == "Fly!"


def test_other_words_are_the_same_lesson_for_strong_play(monkeypatch):
    class Named(Exception):
        pass

    def stop(lesson, jobs):
        raise Named(keeping.name_of(lesson))

    def lesson_of(words, text):
        text = text.replace('roll("d4")', "roll(choose(4, 6))") + 'play.style = "strong"'
        with pytest.raises(Named) as named, taught_by(stop):
            autotune.analyze(worded(words, text), ["turns"])
        return named.value.args

    first = lesson_of("", CLIMB)
    assert lesson_of("# Aim\nClimb {top}, or {2 * top}.", CLIMB) == first
    assert lesson_of("", CLIMB.replace("= 9", "= 8")) != first


def test_a_boards_words_come_before_its_own_rules():
    board = "board.squares = 12\nnumbers.unused = 3"
    plain = outline(game(board))
    loaded = worded("Run {board.squares} steps!\n# your turn\nShout.\n# Story\nOnce.", board)
    assert list(outline(loaded).items()) == [
        ("", ["Run 12 steps!"]),
        ("Story", ["Once."]),
        ("The game", plain["The game"]),
        ("Your turn", ["Shout.", *plain["Your turn"]]),
    ]
    assert not loaded.notes


def test_a_board_has_no_turn(cli):
    ran = cli("analyze", write("g.toml", 'board.squares = 5\nrules.turn = "win()"'))
    assert ran.status == 2 and "can't go with `board`" in ran.err


def test_without_words_the_kit_says_so_and_opens_with_the_aim_and_the_needs():
    loaded = game((REFERENCE / "rules" / "orchard.toml").read_text())
    rules = outline(loaded)
    assert list(rules)[:3] == ["", "The aim", "What you need"]
    assert "its rules as they were written" in printed(loaded)
    assert rules["The aim"] == [
        "If the sum of fruit is 0: You win, and the game is over.",
        "If raven is 6: You lose, and the game is over.",
    ]
    assert rules["What you need"] == [
        "The game is for one player.",
        "A die with 6 sides (d6).",
        "Paper and a pencil, to keep track of fruit and raven.",
    ]


@pytest.mark.parametrize(
    ("turn", "chapter", "line"),
    [
        ('roll("2d6+1d8"); roll(6)', "What you need", "2 dice with 6 sides (d6) and a die with 8"),
        ('dice = roll_each(min(height, 3), "d6")', "What you need", "3 dice with 6 sides (d6)."),
        ("dice = roll_each(height + 1, top)", "What you need", "Several dice with 9 sides (d9)."),
        ("roll([0, 0, 1])", "What you need", "A die with the faces 0, 0 and 1."),
        ("roll(height + 2)", "What you need", "The dice that the steps name."),
        ("chance(0.5)", "What you need", "A d100"),
        ("pass", "The aim", "There is no ending."),
        ("if height < top: pass\nelse: win()", "The aim", "If height is at least 9: You win"),
        (
            "if height == 1: pass\nelif height < 3: lose()",
            "The aim",
            "If height is not 1 and height is less than 3: You lose",
        ),
    ],
)
def test_the_opening(turn, chapter, line):
    loaded = game(tomllib.loads(CLIMB) | {"rules": {"turn": turn}})
    assert any(one.startswith(line) for one in outline(loaded)[chapter])


@pytest.mark.parametrize("path", sorted(GAMES.glob("*.toml")), ids=lambda path: path.stem)
def test_every_shipped_game_has_words_that_leave_nothing_out(path):
    loaded = game_to_solve(path)
    assert loaded.words
    assert "leave_out" not in loaded.document["rules"]
    assert not [note for note in loaded.notes if "words" in note]
    text = " ".join(line.text for _, lines in rulebook(loaded) for line in lines)
    assert not re.search(r"[{}\[\]*#_]|\bSet \w+ to\b", text)


def test_so_has_every_other_game_to_start_from():
    goals = [tomllib.loads(path.read_text()) for path in (ROOT / "configs").rglob("*.toml")]
    named = [one["game"] for one in goals if "game" in one]
    assert named and all(Path(name).parent.name == "games" for name in named)
    blank = autotune.load_game(blank_game("rules", "Mine"))
    assert "Reach 20 points" in rulebook(blank)[0].lines[0].text and not blank.notes

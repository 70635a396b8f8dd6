"""`compare --report`: its figures against closed forms, and that it is always one page."""

import html
import io
import re
from pathlib import Path

import numpy as np
import pytest
from pypdf import PdfReader

from autotune.core.estimate import wilson
from autotune.learner.player import Learned
from autotune.report.compare_page import luck
from autotune.report.compare_page.content import content_of
from tests.browser import opened
from tests.helpers import ROOT, game, write

pytestmark = pytest.mark.outside
# The first player wins 1 / (2 - p) of the games, which take 1 / p turns.
DUEL = '''
name = "Duel"
numbers = {{ hit = {hit} }}
players = {{ count = 2, seconds_per_move = {seconds} }}
rules.turn = """
if chance(hit):
    win()
"""
'''
CHOICE = '''
name = "Arms"
players = {{ count = 2 }}
play = {{ {play} }}
rules.turn = """
if chance({sword} if choose("sword", "stick") == "sword" else 0.2):
    win()
"""
'''
AWKWARD = '<script>alert(1)</script> #panic("x") $a$ *b* & Ünïcode'


def duel(hit, seconds=60):
    return DUEL.format(hit=hit, seconds=seconds)


def page_of(before, after, *metrics):
    return content_of(game(before), game(after), metrics)


def effects_in(page):
    return [point.words for point in page.effects.points]


def words_of(file):
    if file.endswith(".pdf"):
        [sheet] = PdfReader(file).pages
        return " ".join(sheet.extract_text().split())
    body = Path(file).read_text(encoding="utf-8").partition("<body>")[2]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def test_the_effects_are_those_of_the_closed_forms():
    # A round ends the game with the chance 1 - (1 - p)²: that is 0.19, and then 0.75.
    assert effects_in(page_of(duel(0.1), duel(0.5))) == [
        "A game is about 8 minutes shorter: 2 minutes, down from 10.",
        "A game takes 1.3 rounds on average, down from 5.3.",
        "The first player wins 67 games in 100, up from 53.",
        "Nine games in ten are over within 2 rounds, down from 11.",
    ]


def test_a_small_difference_is_not_made_much_of():
    page = page_of(duel(0.5), duel(0.501))
    assert not page.effects.points
    [line] = page.effects.closing
    assert line.startswith("The same, or too close to notice") and "wins (67 in 100)" in line


def test_a_rare_chance_is_not_rounded_to_never():
    risky = 'name = "Ice"\nrules.turn = """\nif chance({}):\n    lose()\nwin()\n"""'
    [effect] = effects_in(page_of(risky.format(0.0004), risky.format(0.003)))
    assert effect == "The player wins 997 games in 1,000, down from over 999."


def test_a_game_that_may_never_end_says_so_first():
    board = 'name = "Trap"\nboard = {{ squares = 4, overshoot = "{}" }}\ndie.faces = [2, 3]'
    page = page_of(board.format("finish"), board.format("stay"))  # from 3, no roll is exact
    assert effects_in(page) == ["Play never ends in 50 games in 100, up from 0."]
    assert page.effects.closing[0].startswith("Could not be compared: the length of a game")


def test_a_metric_that_is_asked_for_comes_first():
    page = page_of(duel(0.1), duel(0.5), "turns_sd")  # √(1 - p) / p
    assert effects_in(page)[0].endswith(": 1.4, down from 9.5.")


@pytest.mark.parametrize("words", ["", 'rules.words = "Hit with a chance of {hit%}."'])
def test_the_same_game_twice(words):
    page = page_of(duel(0.5), duel(0.5) + words)
    assert "No difference was found" in page.changes.closing[0]
    assert "The first player wins 67 games in 100." in effects_in(page)


def test_two_different_games_have_no_changes():
    page = page_of(duel(0.5), 'name = "Hill"\nboard.squares = 9\nplayers.count = 2')
    assert page.changes.heading == "The two games"
    assert all("in Duel." in effect for effect in effects_in(page)) and effects_in(page)


def test_other_players_or_another_pace_are_not_put_down_to_the_rules():
    assert "differ in the pace of play" in page_of(duel(0.5), duel(0.5, 30)).warnings[0]
    best, sloppy = (CHOICE.format(play=play, sword=0.5) for play in ("", "mistakes = 0.5"))
    page = page_of(best, sloppy)
    assert "differ in the players" in page.warnings[0]
    assert "50% of all choices are made at random" in page.notes[1]


def test_strong_plays_figures_are_marked_as_sampled():
    play = 'style = "strong", effort = 0.1'  # with less, some seeds settle on the stick
    page = page_of(*(CHOICE.format(play=play, sword=sword) for sword in (0.5, 0.9)))
    [wins] = [point for point in page.effects.points if "first player" in point.words]
    now, was = map(int, re.fullmatch(r".* about (\d+) .*, up from (\d+)\.", wins.words).groups())
    assert wins.is_sampled and abs(now - 100 / 1.1) < 2 and abs(was - 100 / 1.5) < 2
    assert "not perfect" in page.notes[0]


def test_a_publisher_gets_the_warning_but_not_the_designers_fix(monkeypatch):
    monkeypatch.setattr(Learned, "stalls", True)
    arms = CHOICE.format(play='style = "strong", effort = 0.02', sword=0.5)
    [warning] = page_of(arms, arms).warnings
    assert warning.endswith("it may not have learned how to finish.")


def test_luck_is_called_a_change_on_fewer_than_one_page_in_twenty():
    random = np.random.default_rng(1)
    errors = luck.errors_for(10)

    def is_told(first, second):
        shares = random.binomial(1000, [first, second]) / 1000
        return luck.is_beyond_sampling(*(wilson(share, 1000) for share in shares), errors)

    assert np.mean([any(is_told(0.4, 0.4) for _ in range(10)) for _ in range(200)]) < 0.05
    assert np.mean([is_told(0.4, 0.55) for _ in range(200)]) > 0.95


def test_a_difference_must_be_beyond_that_between_two_learners():
    assert luck.is_beyond_learning([10.0, 10.1], [12.0, 12.1])
    assert not luck.is_beyond_learning([10.0, 11.5], [12.0, 10.5])


@pytest.mark.parametrize("file", ["page.html", "page.pdf"])
def test_both_formats_have_the_words_and_keep_a_name_as_text(cli, file):
    for name, hit in (("a.toml", 0.1), ("b.toml", 0.5)):
        write(name, duel(hit).replace('"Duel"', f"'{AWKWARD}'"))
    ran = cli("compare", "a.toml", "b.toml", "--report", file)
    assert ran.status == 0 and "numbers.hit" in ran.out and f"Wrote {file}" in ran.err
    words = words_of(file)
    assert f"{AWKWARD}: what changed" in words
    assert "“Hit” is now 0.5, not 0.1." in words and "67 games in 100, up from 53" in words


def test_the_terminal_does_not_spell_out_the_words(cli):
    write("a.toml", duel(0.5) + 'rules.words = "Strike first."')
    write("b.toml", duel(0.5) + 'rules.words = "Strike hard, and first."')
    out = cli("compare", "a.toml", "b.toml", "--metric", "turns").out
    assert re.search(r"rules.words +2 words \S+ +4 words", out) and "Strike" not in out


def test_the_page_says_what_the_manual_quotes():
    manual = (ROOT / "docs" / "comparing.md").read_text(encoding="utf-8")
    page = page_of(*re.findall(r"```toml\n(.*?)```", manual, re.DOTALL))
    said = [point.words for point in page.changes.points] + effects_in(page)
    assert re.findall(r"(?m)^> (.+)", manual) == said[:3]


def crowded(name, shift):
    """Forty portals and ten squares differ, and the squares have long words."""
    portals = ", ".join(f"{{ from = {at}, to = {at + 50 + shift} }}" for at in range(2, 42))
    words = f"{AWKWARD} {'Wait and wait. ' * 40}{'W' * 200}"
    squares = ", ".join(
        f'{{ at = {at}, effect = "wait", money = {at + shift} }}' for at in range(42, 52)
    )
    return f"""
name = '{name * 40}'
board = {{ squares = 100 }}
players = {{ count = 2, seconds_per_move = {5 + shift} }}
portal = [{portals}]
square = [{squares}]
effects.wait = {{ words = '{words}', do = "pass" }}
"""


@pytest.mark.parametrize("file", ["page.html", "page.pdf"])
def test_a_crowded_page_is_still_one_and_counts_what_it_leaves_out(cli, file):
    write("a.toml", crowded("Old ", 0))
    write("b.toml", crowded("New ", 5))
    paper = ["--paper", "Letter"] if file == "page.pdf" else []
    assert (
        cli("compare", "a.toml", "b.toml", "--metric", "rounds", "--report", file, *paper)[0] == 0
    )
    words = words_of(file)
    shown = len(re.findall(r"The ladder from \d+ now|Square \d+ now", words))
    assert shown > 2 and f"And {50 - shown} more changes" in words
    if paper:
        assert PdfReader(file).pages[0].mediabox.height == pytest.approx(11 * 72)
        return
    with opened(Path(file).resolve().as_uri()) as (page, errors, outside):
        assert len(PdfReader(io.BytesIO(page.pdf(format="Letter"))).pages) == 1
    assert errors == outside == []


@pytest.mark.parametrize(
    ("flags", "fix"),
    [
        (["--report", "page.docx"], "Write page.html or page.pdf."),
        (["--report", "a.toml"], "Write a.html or a.pdf."),
        (["--report", "nowhere/page.pdf"], "there is no folder nowhere"),
        (["--report", "page.html", "--paper", "a4"], "Write --report page.pdf."),
        (["--report", "page.pdf", "--paper", "a3"], "a4"),
        (["--report", "page.pdf", "--metric", "turnz"], "no metric"),
    ],
)
def test_a_slip_in_the_flags_writes_nothing(cli, flags, fix):
    write("a.toml", duel(0.5))
    ran = cli("compare", "a.toml", "a.toml", *flags)
    assert ran.status == 2 and fix in " ".join(ran.err.split())
    assert [path.name for path in Path().iterdir()] == ["a.toml"]

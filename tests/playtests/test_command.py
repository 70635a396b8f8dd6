"""`autotune playtests`, as a designer uses it."""

import json
import re
import tomllib
from math import log
from pathlib import Path

import pytest

import autotune
from autotune.playtests.reading.read import read_playtests
from tests.helpers import close, metrics, write
from tests.playtests import tables

LOCK_SHEET = "turns,minutes\n" + "2,1\n1,0.5\n3,1.5\n2,1\n" * 10  # 40 wins in 80 turns
SAFE = """
counters.tries = 0
[rules]
turn = '''
tries += 1
if choose("pick", "force") == "pick":
    if chance(0.5):
        win()
elif chance(0.1):
    win()
if tries == 40:
    lose()
'''
[play.styles]
rough = '"force"'
"""
DOORS = """
play.styles.rightward = '"right"'
[rules]
turn = '''
door = choose("left", "middle", "right")
if door == "left":
    win("Left")
if door == "middle":
    lose("Middle")
lose("Right")
'''
"""
KEY = """
tables.cards = "cards.csv"
[rules]
turn = '''
if roll(6) >= cards["Key"].need:
    win()
'''
"""


@pytest.fixture(autouse=True)
def _fewer_replicas(monkeypatch):
    monkeypatch.setattr("autotune.playtests.verdict._PLAYED_ROWS", 5_000)


def _files(game, sheet):
    if not isinstance(sheet, str):
        rows = [f"{one.lengths['turns']},{one.minutes or ''}" for one in sheet.games]
        sheet = "\n".join(["turns,minutes", *rows])
    return write("game.toml", game), write("sheet.csv", sheet)


def test_the_json_has_the_verdict_and_the_fit(cli):
    ran = cli(
        "playtests", *_files(tables.LOCK, LOCK_SHEET), "--fit", "numbers.luck=0.01:0.99", "--json"
    )
    found = ran.json
    assert (ran.status, found["agrees"], found["after_fit"]["agrees"]) == (1, False, False)
    assert found["log_likelihood"] == close(40 * -1.6094379124341 + 40 * -0.2231435513142)
    luck = found["fitted"]["numbers.luck"]
    assert luck["value"] == close(0.5, 1e-4)
    # Where 40 log(4 p (1 - p)) has fallen by 1.92.
    assert luck["interval"] == close([0.39174, 0.60826], 1e-4)
    assert found["seconds_per_move"]["value"] == close(30)


def test_the_saved_game_keeps_its_comments_and_agrees_with_the_sheet(cli):
    game, sheet = _files(tables.PIG, tables.pig_games(80, seed=1, nerve=4, seconds=6))
    ran = cli("playtests", game, sheet, "--fit", "numbers.nerve=2:8", "--out", "fitted.toml")
    assert ran.status == 1 and "With numbers.nerve = 4, the sheet agrees" in ran.out
    saved = Path("fitted.toml").read_text()
    assert "nerve = 4  # a guess" in saved and "# Pig, for an evening." in saved
    minutes = [float(line.split(",")[1]) for line in sheet.read_text().splitlines()[1:]]
    assert metrics(Path("fitted.toml"), "minutes") == close(sum(minutes) / 80, 0.08)
    assert cli("playtests", "fitted.toml", sheet).status == 0


@pytest.mark.parametrize(
    ("luck", "first", "play"),
    [
        (0.5, "best play", {}),
        (0.1, 'the style "rough"', {"style": "rough"}),
        # Half of the mistakes force the lock, so 3 in 4 leave a chance of 0.5 - 0.4 * 3 / 8.
        (0.35, "best play with", {"mistakes": pytest.approx(0.75, abs=0.2)}),
    ],
)
def test_the_kind_of_player_is_found_and_saved(cli, luck, first, play):
    files = _files(SAFE, tables.lock_games(150, seed=3, luck=luck, most=40))
    found = cli("playtests", *files, "--json", "--out", "fitted.toml").json
    assert found["players"][0]["name"].startswith(first) and len(found["players"]) <= 4
    assert not found["players"][0]["ruled_out"] and found["players"][-1]["ruled_out"]
    saved = tomllib.loads(Path("fitted.toml").read_text())["play"]
    assert saved == play | {"styles": {"rough": '"force"'}}


@pytest.mark.parametrize("style", ["best", "random"])
def test_nothing_but_mistakes_is_called_random_play(cli, style):
    """Random play wins 3 turns in 10, and this sheet wins a few less."""
    game = f'play.style = "{style}"' + SAFE.partition("[play.styles]")[0]
    files = _files(game, tables.lock_games(100, seed=3, luck=0.27, most=40))
    found = cli("playtests", *files, "--json").json
    assert [one["name"] for one in found["players"]] == ["random play", "best play"]
    could_be = "What looks like random play could be best play with"
    assert (could_be in cli("playtests", *files).out) == (style == "best")


def test_a_kind_that_agrees_but_is_far_less_likely_is_not_said_to_fail(cli, monkeypatch):
    """Best play fits these best, and mistakes only cost it a factor of e."""
    monkeypatch.setattr("autotune.playtests.players._TOLD_APART", 2)
    ran = cli("playtests", *_files(SAFE, "turns\n" + "1\n2\n" * 3))
    assert "were tried, best play explains the sheet best." in ran.out
    assert re.search(r"times less +far less well", ran.out)


def _doors(left, middle, right):
    return DOORS, "ending\n" + "Left\n" * left + "Middle\n" * middle + "Right\n" * right


def test_a_style_is_tried_with_mistakes_and_has_one_row(cli):
    """A third of the mistakes take each door, so these are 30% mistakes."""
    found = cli("playtests", *_files(*_doors(6, 6, 48)), "--json", "--out", "fitted.toml").json
    names = [one["name"] for one in found["players"]]
    assert names[0] == 'the style "rightward" with 30% mistakes'
    assert sum("rightward" in name for name in names) == 1
    saved = tomllib.loads(Path("fitted.toml").read_text())["play"]
    assert (saved["style"], saved["mistakes"]) == ("rightward", 0.3)


def test_fitted_mistakes_are_not_called_the_files_and_are_saved_in_few_digits(cli):
    """14 of 65 is two thirds of 0.32308."""
    game, sheet = _doors(7, 7, 51)
    study = "# Trial 23. It meets the goal.\n# turns = 1; wanted 1 to 2\n\n# Mine.\n"
    files = _files(f'{study}play.style = "rightward"\n{game}', sheet)
    ran = cli("playtests", *files, "--fit", "play.mistakes=0:1", "--out", "fitted.toml")
    assert "(the file's)" not in ran.out
    assert 'now the style "rightward" with 32% mistakes, in place of the style' in ran.out
    assert 'If it is the style "rightward", anything from' in ran.out
    saved = Path("fitted.toml").read_text()
    assert tomllib.loads(saved)["play"]["mistakes"] == 0.32
    assert "Trial" not in saved and "wanted" not in saved and "# Mine." in saved


@pytest.mark.parametrize("ranges", [[], ["--fit", "numbers.luck=0.01:0.9"]])
def test_one_slip_sways_the_verdict_and_nothing_else(cli, ranges):
    rows = "".join(f"{turns},{turns / 2}\n" for turns in [1, 2, 3, 4, 5, 15, 2, 8] * 2)
    files = _files(tables.LOCK, f"turns,minutes\n{rows}311,15.5\n")
    found = cli("playtests", *files, *ranges, "--json", "--out", "fitted.toml").json
    assert (found["agrees"], found["rows_left_out"]) == (False, [18])
    assert found["log_likelihood"] == close(17 * log(0.2) + (80 + 311 - 17) * log(0.8))
    saved = Path("fitted.toml").read_text()
    assert "Row 18 is left out" in saved and "may fail at the table" not in saved
    assert tomllib.loads(saved)["players"]["seconds_per_move"] == 30
    assert tomllib.loads(saved)["numbers"]["luck"] == 0.2


def test_a_row_that_the_fitted_value_gives_is_no_slip(cli):
    files = _files(tables.LOCK, "turns\n5\n10\n15\n20\n25\n30\n12\n83\n")
    found = cli("playtests", *files, "--fit", "numbers.luck=0.01:0.9", "--json").json
    assert (found["unlikely_rows"], found["rows_left_out"]) == ([9], [])
    assert found["fitted"]["numbers.luck"]["value"] == close(8 / 200, 1e-4)


def test_a_slip_in_a_log_is_left_out_of_the_fit(cli):
    game = """
numbers.luck = 0.5
counters.face = 0
rules.turn = "face = 9 if chance(1e-7) else (1 if chance(luck) else 0)"
"""
    files = _files(game, "game,face\n" + "".join(f"1,{face}\n" for face in "0011010011901"))
    ran = cli("playtests", *files, "--fit", "numbers.luck=0.1:0.9")
    assert "row 12 is left out of the fit" in ran.out and "0.5, the sheet agrees" in ran.out
    assert re.search(r"face stays the same for two turns running +\d+%", ran.out)


def test_it_says_when_no_kind_of_player_explains_the_sheet(cli):
    ran = cli("playtests", *_files(SAFE, "turns\n" + "4\n" * 40), "--out", "fitted.toml")
    assert ran.status == 1 and "No kind of player explains the sheet." in ran.out
    assert "Each of your styles was tried, with mistakes and without." in ran.out
    assert "may fail at the table" in Path("fitted.toml").read_text()


def test_a_row_that_cannot_be_is_named_with_its_cells(cli):
    files = _files("players.count = 2" + tables.LOCK, "Lock night\n\nturns,winner\n7,1\n8,1\n6,2\n")
    ran = cli("playtests", *files)
    assert ran.status == 1 and "- Row 5: turns = 8 with winner = seat 1." in ran.out
    assert "misread" in ran.out
    found = cli("playtests", *files, "--json").json
    assert (found["impossible_rows"], found["log_likelihood"]) == ([5], None)


def _plots(page):
    found = re.findall(r'<figcaption>(.*?)</figcaption>\s*<div.*?json">(.*?)</script>', page)
    return {title: json.loads(figure)["data"] for title, figure in found}


def test_the_report_plots_the_sheet_beside_the_game(cli):
    cli("playtests", *_files('name = "<b>Lock"' + tables.LOCK, LOCK_SHEET), "--report", "r.html")
    page = Path("r.html").read_text()
    assert "<b>Lock" not in page and "real games are shorter" in page.lower()
    sheet, game = _plots(page)["The length of a game, in turns"]
    assert (sheet["x"][:3], sheet["y"][:4]) == ([1, 2, 3], [25, 50, 25, 0])
    assert game["y"][:3] == pytest.approx([20, 16, 12.8], abs=0.8)


def test_a_game_that_was_broken_off_makes_no_spike_in_the_plot(cli):
    sheet = "turns,finished\n2,no\n" + "1,\n2,\n3,\n4,\n7,\n"
    cli("playtests", *_files(tables.LOCK, sheet), "--report", "r.html")
    own, game = _plots(Path("r.html").read_text())["The length of a game, in turns"]
    assert own["y"][:4] == [20] * 4
    assert game["y"][1] / game["y"][0] == close(0.8, 0.1)


def test_the_report_of_a_log_plots_each_counter(cli):
    files = _files(tables.DEALER, "game,face\n1,6\n1,6\n1,2\n1,\n2,6\n2,1\n")
    assert cli("playtests", *files, "--report", "r.html").status == 0
    sheet, game = _plots(Path("r.html").read_text())["face"]
    assert sheet["y"] == [20, 20, 0, 0, 0, 60] and sum(game["y"]) == close(100)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--fit", "numbers.luck"], "is not PATH=LOW:HIGH"),
        (["--fit", "numbers.luck=0.9:0.1"], "smaller number first"),
        (["--fit", "numbers.luck=low:1"], "is not a number"),
        (["--fit", "numbers.luck=0:1", "--fit", "numbers.luck=0:0.5"], "given twice"),
        (["--fit", "numbers.luk=0.1:0.9"], "luck"),
        (["--out", "game.toml"], "overwrite"),
        (["--out", "mine.toml"], "exists already"),
        (["--out", "fitted.csv"], ".toml"),
        (["--out", "nowhere/fitted.toml"], "no such folder"),
        (["--report", "r.pdf"], "web page"),
    ],
)
def test_bad_flags_are_refused_and_nothing_is_lost(cli, flags, words):
    mine = write("mine.toml", "name = 'Mine'")
    game, sheet = _files(tables.LOCK, LOCK_SHEET)
    ran = cli("playtests", game, sheet, *flags)
    assert ran.status == 2 and words in ran.err
    assert (game.read_text(), mine.read_text()) == (tables.LOCK, "name = 'Mine'")


def test_a_saved_game_finds_its_cards_from_another_folder(cli):
    write("cards.csv", "name,need\nKey,2\n")
    files = _files(KEY, tables.lock_games(100, seed=1, luck=1 / 3))
    Path("next").mkdir()
    cli("playtests", *files, "--out", "next/same.toml")
    cli("playtests", *files, "--out", "next/fitted.toml", "--fit", "cards.Key.need=1:6")
    assert metrics(Path("next/same.toml"), "turns") == close(6 / 5)
    assert metrics(Path("next/fitted.toml"), "turns") == close(3)
    assert Path("cards.csv").read_text() == "name,need\nKey,2\n"


def test_the_lighthouse_comes_with_a_sheet_and_the_command_for_it(cli):
    *_, game, sheet = cli("init", "lighthouse").out.split()
    assert len(read_playtests(sheet, autotune.load_game(game)).games) == 40

"""The sheet at the kit's end, and its empty files, come back through the reader."""

from pathlib import Path

import openpyxl
import pytest

import autotune
from autotune.playtests.reading.read import read_playtests
from tests.helpers import GAMES, write
from tests.report.kit.printed import printed, words_of

pytestmark = pytest.mark.outside
# A game's headings, a row as the sheet asks for it, and what that row means.
SHEETS = {
    "heroes": (
        "game turns winner minutes finished",
        [1, 9, "Mage", 4, "yes"],
        {"lengths": {"turns": 9}, "role": "Mage", "minutes": 4, "is_finished": True},
    ),
    "lighthouse": (
        "game turns winner ending minutes finished",
        [1, 9, "nobody", "Flood", 4, "yes"],
        {"lengths": {"turns": 9}, "seats": (), "ending": "Flood"},
    ),
    "bumping_for_four": (
        "game players rounds winner minutes finished",
        [1, 4, 12, 3, 20, "yes"],
        {"players": 4, "lengths": {"rounds": 12}, "seats": (3,)},
    ),
    "duel": (
        "game turns winner criticals minutes finished",
        [1, 9, None, 2, 4, "no"],
        {"tallies": {"criticals": 2}, "is_finished": False},
    ),
}


def check_that_it_is_read(file, name):
    sheet = read_playtests(file, autotune.load_game(GAMES / f"{name}.toml"))
    [played] = sheet.games
    assert SHEETS[name][2].items() <= played._asdict().items()
    assert not sheet.notes


@pytest.mark.parametrize("name", SHEETS)
def test_the_kit_ends_with_a_sheet_that_is_read(cli, name):
    headings, row, _ = SHEETS[name]
    page = words_of(printed(cli, GAMES / f"{name}.toml", "--no-backs")[0].pages[-1])
    assert "playtest sheet" in page and headings in page
    typed = ",".join(str(cell or "") for cell in row)
    check_that_it_is_read(write("typed.csv", f"{headings.replace(' ', ',')}\n{typed}\n"), name)


def test_the_sheet_lists_what_may_be_written(cli):
    page = words_of(printed(cli, GAMES / "heroes.toml", "--paper", "letter")[0].pages[-1])
    assert "write Knight, Rogue, Mage or nobody." in page


@pytest.mark.parametrize("name", SHEETS)
def test_an_empty_workbook_is_read_once_it_is_filled_in(cli, name):
    headings, row, _ = SHEETS[name]
    for out in ("games.xlsx", "games.csv"):
        assert cli("export", GAMES / f"{name}.toml", "--to", "playtest", "--out", out).status == 0
    assert Path("games.csv").read_text() == headings.replace(" ", ",") + "\n"
    book = openpyxl.load_workbook("games.xlsx")
    book.active.append(row)
    book.save("games.xlsx")
    check_that_it_is_read("games.xlsx", name)


@pytest.mark.parametrize(
    ("ending", "offer"), [("Dusk", '"Dusk,Dawn"'), ("=1+1", None), ("Late, again", None)]
)
def test_a_workbook_offers_the_endings_if_they_stay_text(cli, ending, offer):
    path = write("g.toml", f"rules.turn = '''\nif chance(0.5): end('{ending}')\nend('Dawn')'''")
    assert cli("export", path, "--to", "playtest").status == 0
    games = openpyxl.load_workbook("g_playtest.xlsx").active
    [below] = [f"{cell.column_letter}2" for cell in games[1] if cell.value == "ending"]
    [helping] = [one for one in games.data_validations.dataValidation if below in one.sqref]
    assert (helping.formula1, helping.prompt) == (offer, "how it ended")


def test_an_empty_sheet_never_replaces_a_full_one(cli):
    games = write("games.csv", "game,turns\n1,9\n")
    ran = cli("export", GAMES / "pig.toml", "--to", "playtest", "--out", games)
    assert ran.status == 2 and "may have your games" in ran.err
    assert games.read_text() == "game,turns\n1,9\n"

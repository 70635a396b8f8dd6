"""Games that are played by hand are kept as a sheet, and a sheet shows on the length's plot."""

import base64
import csv
import io
from pathlib import Path

import numpy as np
import pytest

from autotune.engine.match import Lineup
from autotune.formats.table_sheets.reading import SheetName
from autotune.playtests.reading.read import playtests_in
from autotune.studio.play_session import PlaySession
from autotune.studio.playtesting.keeping import Keeper
from autotune.studio.playtesting.kept import KeptGames
from autotune.studio.playtesting.writing import sheet_of_games, sheet_of_turns
from tests.engine.kinds import KINDS, loaded
from tests.helpers import close, game, write
from tests.playtests.reading.sheets import workbook
from tests.studio.asking import HOME, client, retype

# Nothing is left to chance: seat 1 has 2, 4 and 6 after its turns, and wins in turn 5.
STEPS = """
players = { count = 2, counters = { score = 0 } }
rules.turn = '''
score += roll(1) + 1
tally("steps", 0.5)
if score >= 6:
    win("Home")
if score < 0:
    end("Lost")
'''
"""
COIN = "rules.turn = 'if chance(0.5): win()'\n"
RACE = "board = { squares = 9, start = 0 }\ndie.faces = [2]\nplayers.count = 2\n"


class Page:
    def __init__(self, text=None):
        self.file = write("own.toml", text) if text else "own.toml"
        self.client = client()
        self.where = {"base_url": HOME, "query_string": {"file": str(self.file)}}

    def __call__(self, request, /, **given):
        return self.client.post(f"/secret/ask/{request}", json=given, **self.where).json

    def play(self, presses=100, **given):
        moment = self("play", anew=True, **given)
        while moment["seat"] and (presses := presses - 1) >= 0:
            moment = self("play", option=0, **given)

    def download(self, rows):
        return self.client.get(f"/secret/played/{rows}.csv", **self.where).text

    def open(self, data, name="sheet.csv"):
        packed = base64.b64encode(data.encode() if isinstance(data, str) else data).decode()
        answer = self("open_playtests", file={"name": name, "base64": packed})
        return answer.get("sheet", answer)


def test_games_are_kept_with_a_row_for_each_game_and_for_each_turn():
    page = Page(STEPS)
    page.play()
    page.play(presses=2)
    assert page("playtests")["played"] == 1  # the second is still going
    page.play(presses=0)
    page.play(seats=["random", "random"])  # only watched
    assert page.download("games").splitlines() == [
        "game,turns,winner,ending,steps,finished",
        "1,5,1,Home,2.5,yes",
        "2,2,,,,no",
    ]
    assert page.download("turns").splitlines() == [
        "game,turn,score,ending",
        *["1,1,2,", "1,2,2,", "1,3,4,", "1,4,4,", "1,5,6,Home"],
        *["2,1,2,", "2,2,2,"],
    ]
    marks = page("playtests")["sheet"]["marks"]
    assert (marks["finished"], marks["unfinished"]) == ([[5, 1]], [[2, 1]])


def test_they_outlast_the_server_and_belong_to_their_rules():
    Page(STEPS).play()
    page = Page()

    def counts():
        answer = page("playtests")
        return answer["played"], answer["by_other_rules"]

    retype(page, "game", "players =", 'name = "Steps"  # new\nplayers =')
    assert counts() == (1, 0)
    retype(page, "game", ">= 6", ">= 8")
    assert counts() == (0, 1)
    assert "Play one first" in page.download("games")
    page.play()
    page("forget_games")
    assert counts() == (0, 1)
    page("step", back=True)
    assert counts() == (1, 0)


def test_a_sheet_says_where_the_computer_or_advice_had_a_part():
    page = Page("players.count = 2\nrules.turn = 'if choose(1, 2) == 1 and seat == 2: win()'")
    page.play(seats=[None, "best"], advice=False)
    page.play(seats=[None, None], advice=True)
    rows = csv.DictReader(io.StringIO(page.download("games")))
    assert [(row["the computer played"], row["with advice"]) for row in rows] == [
        ("seat 2: best", ""),
        ("", "yes"),
    ]


def test_a_game_counts_though_it_is_over_before_the_person_has_a_turn():
    page = Page("players.count = 2\nrules.turn = 'if roll(1): win()'")
    page.play(seats=["random", None])
    assert page.download("games") == "game,turns,winner,finished\n1,1,1,yes\n"


def test_play_goes_on_where_games_cannot_be_kept():
    write(".autotune", "a file, where the folder would be")
    page = Page(STEPS)
    page.play()
    assert page("play", look=True)["prompt"].endswith("seat 1 wins.")
    assert "can't be kept" in page("playtests")["trouble"]


def sheets_of(own, count):
    """Both shapes, of so many games that people play at random; and the games themselves."""
    kept = KeptGames(Path("kept"))
    lineup = Lineup(own, [None] * own.seats)
    random = np.random.default_rng(1)
    sessions = [PlaySession(lineup, seed) for seed in range(count)]
    for session in sessions:
        keeper = Keeper(session, kept)
        while not session.is_over:
            options = session.state.seen_by(session.state.seat).options
            session.press(int(random.integers(len(options) or 1)))
        keeper.keep()
    played = kept.load(kept.names(own))
    texts = (sheet_of_games(own, played), sheet_of_turns(played))
    return *(playtests_in(text.encode(), SheetName("own.csv"), own) for text in texts), sessions


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_game_is_read_back_with_its_winner(kind):
    own = loaded(kind)
    by_games, by_turns, sessions = sheets_of(own, 3)
    assert by_games.notes == by_turns.notes == ()
    for played, log, session in zip(by_games.games, by_turns.logs, sessions, strict=True):
        winners = tuple(seat for seat, won in enumerate(session.state.won(), 1) if won)
        assert played.is_finished and played.seats in (winners, None)
        assert played.lengths.get("turns", len(log.turns)) == len(log.turns)


@pytest.mark.parametrize(
    ("more", "squares", "rounds"),
    [
        ("", [2, 2, 4, 4, 6, 6, 8, 8, 9], 5),
        ("square = [{ at = 4, miss_turns = 1 }]", [2, 2, 4, 4, 4, 4, 6, 6, 8, 8, 9], 6),
        ("square = [{ at = 4, roll_again = true }]", [2, 2, 6, 6, 8, 8, 9], 4),
    ],
)
def test_a_race_has_each_pawns_square(more, squares, rounds):
    by_games, by_turns, _ = sheets_of(game(RACE + more), 1)
    assert [turn.counters["square"] for turn in by_turns.logs[0].turns] == squares
    assert by_games.games[0].lengths == {"rounds": rounds}


def test_a_pawn_that_is_out_has_no_more_turns():
    trap = "square = [{ at = 2, effect = 'trap' }, { at = 3, hole = true }]\n"
    trap += "effects.trap.do = 'if seat == 1: move(1)'"
    by_games, by_turns, _ = sheets_of(game(RACE.replace("9", "6") + trap), 1)
    assert [turn.counters["square"] for turn in by_turns.logs[0].turns] == [3, 2, 4, 6]
    assert (by_games.games[0].lengths, by_games.games[0].seats) == ({"rounds": 3}, (2,))


def test_an_opened_sheet_is_on_the_plot_until_it_is_closed():
    page = Page(STEPS)
    sheet = page.open("turns,finished,players,Mood\n5,,,ok\n5,,2,\n3,no,,\n9,,3,\n,yes,,\n7,,,\n")
    marks = sheet["marks"]
    assert (marks["finished"], marks["unfinished"]) == ([[5, 2], [7, 1]], [[3, 1]])
    assert marks["left_out"] == ["The plot leaves out 1 game that had another number of players."]
    assert (marks["length"], sheet["notes"]) == (None, ["The column `Mood` is left out."])
    assert page("playtests")["sheet"] == sheet
    assert page("close_playtests")["sheet"] is None


def test_the_plot_changes_to_the_unit_of_the_sheet():
    marks = Page(COIN + "players.count = 2").open("rounds\n1\n2\n")["marks"]
    assert (marks["length"]["unit"], marks["length"]["x"][:3]) == ("rounds", [1, 2, 3])
    assert marks["length"]["y"][:3] == close([3 / 4, 3 / 16, 3 / 64])


@pytest.mark.parametrize(
    ("text", "sheet", "finished", "unfinished"),
    [
        (STEPS, "game,score,ending\n1,2,\n1,2,Home\n2,2,\n", [[2, 1]], [[1, 1]]),
        (RACE, "game,square\n1,2\n1,2\n1,9\n2,2\n2,2\n", [[2, 1]], [[1, 1]]),
        (RACE + "square = [{ at = 3, hole = true }]", "turns\n4\n", [], []),
        ("board.squares = 9", "game,square\n1,5\n1,9\n", [[2, 1]], []),
    ],
)
def test_turns_are_counted_only_where_they_give_the_length(text, sheet, finished, unfinished):
    marks = Page(text).open(sheet)["marks"]
    assert (marks["finished"], marks["unfinished"]) == (finished, unfinished)
    assert bool(marks["left_out"]) == (not finished)


def test_a_sheet_with_a_slip_names_its_cell():
    page = Page(STEPS)
    assert page.open("turns\nmany\n")["fault"]["problem"].startswith("sheet.csv: row 2 (turns)")
    assert "workbook" in page.open(b"no zip", "book.xlsx")["refused"]["problem"]
    workbook([["Turns"], [9]])
    sheet = page.open(Path("book.xlsx").read_bytes(), "C:\\mine\\book.xlsx")
    assert (sheet["file"], sheet["tab"], sheet["notes"]) == ("book.xlsx", "Games", [])
    assert "no column" in page("pick_worksheet", tab="Sheet")["sheet"]["fault"]["problem"]

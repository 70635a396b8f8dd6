"""Sheets with a row for each game."""

from datetime import time, timedelta

import pytest

import autotune
from autotune.core.errors import InputError
from autotune.playtests.reading.columns import columns_for
from autotune.playtests.reading.read import read_playtests
from autotune.playtests.sheet import PlayedGame
from tests.helpers import GAMES, close, game
from tests.playtests.reading.sheets import (
    CHART,
    DUEL,
    RACE,
    ROLES,
    SOLO,
    TEAMS,
    TOGETHER,
    loaded,
    read,
    refusal,
    workbook,
)

THREE = [(10, (2,), 4.5), (7, (1,), None), (12, (), 6)]


def brief(sheet):
    return [(one.lengths.get("turns"), one.seats, one.minutes) for one in sheet.games]


def test_every_column_is_read():
    sheet = read(
        "turns,rounds,moves,minutes,winner,ending,players,Gold coins,finished\n"
        "9,5,18,4.5,1,rich,2,18,yes\n4,,,,,,,,no\n"
    )
    lengths = {"turns": 9, "rounds": 5, "moves": 18}
    assert sheet.games == (
        PlayedGame(2, lengths, {"Gold coins": 18}, 4.5, (1,), None, "Rich", 2),
        PlayedGame(3, {"turns": 4}, {}, is_finished=False),
    )
    assert not sheet.logs and not sheet.notes


@pytest.mark.parametrize(
    "text",
    [
        "turns,winner,minutes\n10,2,4.5\n7,1,\n12,nobody,6\n",
        "\ufeffsep=;\r\nTURN;Winner;Minute\r\n10;P2;4,5\r\n7;p1;?\r\n12;Draw;6\r\n",
        "No. of turns\tWon by\tTime (min)\n10 turns\tPlayer 2\t4.5 min\n7\tfirst\t-\n12\ttie\t~6m",
        "Tuesday\nPlayers:,2\nGame,Duel\n\nturns,winner,minutes\n10,2,4:30\n\n7,1\n12,draw,6\n",
        "game,turns,winner,minutes\n1,10,2,4.5\n2,7,1,\n3,12,draw,6\n4,,,\nAverage,9.7,1.5,5.25\n",
        "game,turn,winner,minutes\n1,10,2,4.5\n,7,1,\n3,12,draw,6\n",
        "game,turns,winner,minutes,score\nDuel,10,2,4.5,21\nDuel,7,1,,20\nDuel,12,draw,6,3\n",
        "game,turns,winner,minutes,score\n1,10,2,4.5,21\n2,7,1,,20\n2,12,draw,6,3\n",
        "who,turns,winner,minutes\nMax,10,2,4.5\nSam,7,1,\nMax,12,draw,6\nTotal,29,,\nMax,12,,6\n",
        "turns,winner,minutes\n10,2,4.5\n7,1,\n12,draw,6\n9.7,1.5,5.3\n",
        "turns,winner,minutes\n10,2,4.5\nSecond evening\n7,1,\nturns,winner,minutes\n12,draw,6\n",
        "turns,winner,minutes\n10,2,4.5\n7,1,\n12,draw,6\n\nGames played,3\nBy,Ann\n",
        "| turns | winner | minutes |\n|---|---|---|\n| 10 | 2 | 4.5 |\n| 7 | 1 | |\n|12|draw|6|\n",
        'turns,winner,minutes,players,notes\n10,2,4.5,"Ann, Bo",average\n7,1,,Cy,\n12,draw,6,,\n',
    ],
)
def test_a_sheet_as_people_keep_it_reads_as_a_clean_one(text):
    assert brief(read(text)) == THREE


def test_what_is_left_out_is_told():
    sheet = read("trns,rounds,score,Date,,Mood\n1,5,20,May,a,ok\n,Total,,,,\n")
    assert sheet.notes == (
        'Row 3, "Total", is left out as a total or an average.',
        "The column `trns` is left out. Did you mean `turns`?",
        "The column `score` is left out, since this sheet has a row for each game.",
        "The columns `Date`, E (it has no heading) and `Mood` are left out.",
    )


def test_a_remark_in_a_row_of_its_own_is_told_but_a_spare_row_is_not():
    sheet = read(
        "game,turns,Comments\n1,9,\nSecond evening at Bo's,,\n2,8,\n,,we ate\n3,,\nGame 4,?,n/a\n"
    )
    assert [one.row for one in sheet.games] == [2, 4]
    assert sheet.notes[1:] == (
        'Row 3, "Second evening at Bo\'s", is left out as a note.',
        'Row 5, "we ate", is left out as a note.',
    )


def test_a_game_that_was_broken_off_may_have_a_remark_for_its_winner():
    sheet = read("turns,winner,finished\n11,pizza came,no\n")
    assert sheet.games == (PlayedGame(2, {"turns": 11}, {}, is_finished=False),)
    assert sheet.notes == (
        'Row 2 was not finished, so "pizza came" under `winner` is left out as a note.',
    )
    assert "doesn't say which seat" in refusal("turns,winner,finished\n11,pizza came,yes\n")


def test_bad_cells_are_counted_and_the_first_few_are_named():
    lines = refusal("turns,winner\n5,Ann\nsix,1\n" + "7,Bo\n" * 6).splitlines()
    assert "row 2 (winner), cell B2" in lines[0]
    assert lines[2:5] == [
        "7 more cells to mend. The first 5:",
        '- row 3 (turns), cell A3: "six" is not a number.',
        '- row 4 (winner), cell B4: "Bo" doesn\'t say which seat won.',
    ]
    assert len(lines) == 8
    assert "1 more cell to mend:" in refusal("game,turn,score\n1,1,a\n1,2,4\n1,b,5\n")
    assert "to mend" not in refusal("players,winner\nfour,4\n2,1\n", RACE)


def test_a_total_with_no_name_is_no_game_but_a_long_game_is():
    assert len(read("turns\n4\n5\n6\n7\n8\n30\n").games) == 5
    assert len(read("turns\n4\n5\n6\n7\n8\n31\n").games) == 6
    numbered = "game,turns\n1,4\n2,5\n3,6\n4,7\n5,8\n{},30\n"
    assert len(read(numbered.format("Whole night")).games) == 5
    assert len(read(numbered.format(6)).games) == 6


@pytest.mark.parametrize(
    ("rules", "cell", "seats", "role"),
    [
        (TEAMS, "3", (1, 3), None),
        (TEAMS, "Team 2", (2, 4), None),
        (TEAMS, "team A", (1, 3), None),
        (TEAMS, "P2 & P4", (2, 4), None),
        (TOGETHER, "us", (1, 2, 3), None),
        (TOGETHER, "lost", (), None),
        (SOLO, "Y", (1,), None),
        (SOLO, "no", (), None),
        (ROLES, "ice mage", None, "Ice Mage"),
        (ROLES, "Max", None, "Max"),
        (ROLES, "Rogue (2nd)", (2,), "Rogue"),
        (ROLES, "Maya (Rogue)", None, "Rogue"),
        (ROLES, "Maya (P1)", (1,), None),
        (DUEL, "Maya (P1)", (1,), None),
        (DUEL, "Player 2 (Tom B.)", (2,), None),
        (DUEL, "Tom [second]", (2,), None),
        (TEAMS, "Ann & Bo (Team 2)", (2, 4), None),
    ],
)
def test_a_winner_is_a_seat_a_team_or_a_role(rules, cell, seats, role):
    [played] = read(f"winner\n{cell}\n", rules).games
    assert (played.seats, played.role) == (seats, role)


def test_a_game_of_more_players_has_more_seats():
    assert read("players,winner\n4,4\n", RACE).games[0].seats == (4,)


@pytest.mark.parametrize(
    ("cells", "finished"),
    [
        (["Y", "n", ""], [True, False, True]),
        (["x", "", "?"], [True, False, True]),
        (["TRUE", "0", "-"], [True, False, True]),
    ],
)
def test_yes_and_no(cells, finished):
    sheet = read("turns,Finished?\n" + "".join(f"5,{cell}\n" for cell in cells))
    assert [one.is_finished for one in sheet.games] == finished


@pytest.mark.parametrize(
    ("heading", "cells", "minutes"),
    [
        ("minutes", ["4,5", "12"], [4.5, 12]),
        ("minutes", ["1 h 5 min", "1h05", "90 s", "2m30s", "1,5 hours"], [65, 65, 1.5, 2.5, 90]),
        ("minutes", ["1:05", "0:45"], [65, 45]),
        ("minutes", ["12:30", "2:15"], [12.5, 2.25]),
        ("minutes", ["1:30", "2"], [1.5, 2]),
        ("minutes (m:ss)", ["1:30", "0:45"], [1.5, 0.75]),
        ("minutes (h:mm)", ["4:30"], [270]),
        ("minutes", ["0:12:30", "4:00:00"], [12.5, 240]),
    ],
)
def test_times(heading, cells, minutes):
    assert [one.minutes for one in read("\n".join([heading, *cells])).games] == close(minutes)


def test_a_clock_time_says_how_it_was_read():
    assert "are read as hours and minutes" in read("minutes\n1:05\n").notes[0]


def test_excel_takes_minutes_and_seconds_for_hours_and_minutes():
    rows = [["Title"], ["Minutes"], [time(12, 30)], [timedelta(hours=25, minutes=15)], [9]]
    sheet = read_playtests(workbook(rows), loaded(DUEL))
    assert [(one.row, one.minutes) for one in sheet.games] == [(3, 12.5), (4, 25.25), (5, 9)]


def test_a_worksheet_of_notes_is_passed_over_but_one_with_a_slip_is_not():
    workbook([["Turns"], [9]])
    sheet = read_playtests("book.xlsx", loaded(DUEL))
    assert brief(sheet) == [(9, None, None)]
    assert sheet.notes[0].startswith('Only the worksheet "Games" is read.')
    workbook([["Gold coins"], ["1.250"]])
    with pytest.raises(InputError, match=r"book\.xlsx#Games: row 2 .* could be thousands"):
        read_playtests("book.xlsx", loaded(DUEL))


def test_an_accent_may_be_stored_apart_from_its_letter():
    [played] = read("ending\nInonde\u0301\n", DUEL.replace("Flood", "Inond\u00e9")).games
    assert played.ending == "Inond\u00e9"


@pytest.mark.parametrize(
    ("rules", "text", "words"),
    [
        (DUEL, "turns\n5\ntwelve\n", 'row 3 (turns), cell A3: "twelve" is not a number'),
        (DUEL, "turns,winner\n6 rounds,1\n", '"6 rounds" is not a number'),
        (DUEL, "turns\n5\n7.5\n", "not a whole number"),
        (DUEL, "turns\n-2\n", "Write 0 to 1,000,000"),
        (DUEL, "turns\n#REF!\n", "it shows #REF!"),
        (DUEL, "turns,minutes,winner\n10,4,5,2\n", "row 2: it has more cells than there are"),
        (DUEL, "minutes,notes\n4,5,fun\n", "row 2: it has more cells than there are"),
        (DUEL, "turns,Turns\n5,6\n", "columns A and B both stand for `turns`"),
        (DUEL, "turns,winner\n5,1\nwinner,turns\n1,2\n", "row 3: it has the headings again"),
        (DUEL, "turns,winner\n5,Ann\n", "Write one of: 1, 2, nobody"),
        (DUEL, "winner\nAnn (Bo)\n", '"Ann (Bo)" doesn\'t say which seat'),
        (DUEL, "winner\nP1 (P2)\n", "doesn't say which seat"),
        (DUEL, "winner\nP1 (Ann) & P2 (Bo)\n", "doesn't say which seat"),
        (DUEL, "winner\nAnn (P3)\n", "there is no seat 3"),
        (ROLES, "winner\nRouge (P1)\n", "Did you mean `Rogue`?"),
        (DUEL, "winner\n0\n", "there is no seat 0"),
        (DUEL, "winner\n3\n", "add a column `players`"),
        (DUEL, "winner,finished\n1,no\n", "was not finished, and yet"),
        (DUEL, "turns,finished\n1,yes\n2,x\n", "row 3 (finished), cell B3: an x may mean"),
        (DUEL, "ending\nFlod\n", "Did you mean `Flood`?"),
        (DUEL, "minutes\nlong\n", "no length of time"),
        (DUEL, "turns,winner\n", "there is no row under these headings"),
        (DUEL, "game,turns\n1,\n2,?\n", "no row has anything"),
        (DUEL, "lenght,winer\n5,1\n", 'Is "winer" meant for `winner`?'),
        (DUEL, "", "no column has a heading"),
        (TEAMS, "winner\n1+2\n", "seats 1 and 2 don't win together"),
        (ROLES, "winner\nRouge\n", "Did you mean `Rogue`?"),
    ],
)
def test_a_cell_that_is_unclear_is_named(rules, text, words):
    assert words in refusal(text, rules)


@pytest.mark.parametrize(
    ("rules", "headings"),
    [
        (SOLO, "turns,winner,minutes,finished"),
        (TEAMS, "turns,winner,ending,Gold coins,minutes,finished"),
        (RACE, "players,rounds,winner,minutes,finished"),
        (CHART, "moves,ending,minutes,finished"),
    ],
)
def test_the_columns_suit_the_game(rules, headings):
    assert ",".join(column.heading for column in columns_for(loaded(rules))) == headings


@pytest.mark.parametrize(
    "text", ["board = { squares = 8, overshoot = 'wrap' }", "rules.turn = 'end(\"Dusk\")'"]
)
def test_a_game_that_nobody_wins_has_no_column_for_the_winner(text):
    assert "winner" not in [column.heading for column in columns_for(game(text))]


@pytest.mark.parametrize("rules", [SOLO, TEAMS, TOGETHER, ROLES, RACE, CHART, "event"])
def test_every_value_of_those_columns_is_read(rules):
    own = autotune.load_game(GAMES / "event.toml") if rules == "event" else loaded(rules)
    for column in columns_for(own):
        values = column.values or ["3"]
        lines = [f"turns,{column.heading}".replace("turns,turns", "moves,turns")]
        with open("sheet.csv", "w") as file:
            file.write("\n".join([*lines, *(f"7,{value}" for value in values)]))
        sheet = read_playtests("sheet.csv", own)
        assert len({repr(one._replace(row=0)) for one in sheet.games}) == len(values)
        assert not sheet.notes

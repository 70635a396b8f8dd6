"""Sheets with a row for each turn."""

import pytest

from autotune.playtests.reading.read import read_playtests
from tests.playtests.reading.sheets import (
    CHART,
    DUEL,
    RACE,
    SOLO,
    WEATHER,
    loaded,
    read,
    refusal,
    workbook,
)

TWO = [[3, None, 9, 5], [6, 1]]


def scores(sheet):
    assert not sheet.games
    return [[turn.counters.get("score") for turn in log.turns] for log in sheet.logs]


@pytest.mark.parametrize(
    "text",
    [
        "game,score\n1,3\n1,\n1,9\n1,5\n2,6\n2,1\n",
        "A log\n\nGame;Scores\nA;3\nA;?\n\nA;9\nA;5\nB;6\nB;1\nTotal;24\n",
        "game,score\n-,(points)\n\uff11,3\n1,\nGame 1,9\n01,5\n2,6\n2,1\n",
        "game,score\n1,3\n1,\n,9\n1,5\n2,6\n2,1\n",
        "game,score\n1,3\n,-\n,9\n,5\n\n2,6\n,1\n",
        "game,score\nGame 1,\n,3\n,?\n,9\n,5\nGame 2,\n,6\n,1\n",
        "game,turn,score\n1,1,3\n1,3,9\n1,4,5\n2,1,6\n2,2,1\n",
        "Game #,Turn #,score\n1,1,3\n2,1,6\n1,3,9\n2,2,1\n1,4,5\n",
        "game,turns,score\n1,1,3\n,2,\n\n,3,9\n,4,5\n2,1,6\n,2,1\n",
        "game,player,score,winner\n1,P1,3,2\n1,P2,,2\n1,P1,9,2\n1,P2,5,2\n2,P1,6,1\n2,P2,1,1\n",
        "game,score,minutes\n1,3,1\n1,,2\nWe had tea here.\n1,9,1\n1,5,3\n2,6,1\n2,1,1\n",
    ],
)
def test_a_log_as_people_keep_it_reads_as_a_clean_one(text):
    assert scores(read(text)) == TWO


def test_a_merged_cell_names_the_game_of_each_of_its_rows():
    rows = [["Game", "Score"], [1, 3], [], [None, 9], [None, 5], [2, 6], [None, 1]]
    assert scores(read_playtests(workbook(rows, ["A2:A5", "A6:A7"]), loaded(DUEL))) == TWO


def test_turns_may_be_written_down_now_and_then():
    [log] = read("game,turn,score\n1,3,9\n1,6,12\n").logs
    assert [(turn.row, turn.counters) for turn in log.turns] == [
        *[(2, {})] * 2,
        (2, {"score": 9}),
        *[(3, {})] * 2,
        (3, {"score": 12}),
    ]


def test_a_slip_in_the_name_of_a_game_is_pointed_out():
    sheet = read("game,score\n1,3\n1,4\nl,9\n2,6\n2,1\n")
    assert sheet.notes == ('Game "l" has only row 4. Check its name.',)


def test_games_of_one_turn_are_logs_too():
    assert scores(read("game,score\n1,3\n2,4\n")) == [[3], [4]]


def test_an_ending_alone_makes_a_log_only_if_games_have_several_rows():
    sheet = read("game,ending\n1,\n1,won\n2,lost\n", SOLO)
    assert [[turn.ending for turn in log.turns] for log in sheet.logs] == [[None, "win"], ["lose"]]
    for text in ("game,ending\n1,win\n2,lose\n", "game,ending\nSolo,win\nSolo,lose\n"):
        assert [one.ending for one in read(text, SOLO).games] == ["win", "lose"]


def test_rows_that_are_left_over_after_the_ending_are_no_turns():
    assert scores(read("game,turn,score,ending\n1,1,20,Rich\n1,2,,\n1,3,,\n")) == [[20]]


def test_a_counter_may_hold_a_label_or_a_yes_and_may_have_one_of_our_names():
    sheet = read("game,Sky,round,lit,bag\n1,heavy rain,1,yes,2\n1,Sun,3,no,1\n", WEATHER)
    number = loaded(WEATHER).program.labels.index
    assert [(turn.counters, turn.labels) for turn in sheet.logs[0].turns] == [
        ({"sky": number("Heavy Rain"), "round": 1, "lit": 1}, {"sky": "Heavy Rain"}),
        ({"sky": number("Sun"), "round": 3, "lit": 0}, {"sky": "Sun"}),
    ]
    assert sheet.notes == ("The column `bag` is left out: it is a list.",)


def test_a_pawn_has_a_square_and_money():
    [log] = read('game,Position,money\n1,4,"$1,999"\n1,Finish,1998\n', RACE).logs
    assert [turn.counters for turn in log.turns] == [
        {"square": 4, "money": 1999},
        {"square": 20, "money": 1998},
    ]
    [log] = read("game,square,ending\n1,dark cellar,\n1,Uh Oh,uh oh\n", CHART).logs
    label = loaded(CHART).places.label
    assert [label(turn.counters["square"]) for turn in log.turns] == ["Dark Cellar", "Uh Oh"]
    assert log.turns[1].ending == "Uh Oh"


@pytest.mark.parametrize(
    ("rules", "text", "words"),
    [
        (DUEL, "score\n3\n4\n", "Add a column `game`"),
        (DUEL, "turn,score\n1,3\n2,4\n3,8\n", "Add a column `game`"),
        (DUEL, "game,score\n,3\n1,4\n", "row 2 (game), cell A2: it doesn't say which game"),
        (DUEL, "game,score\n1,3\n1,4\n1,5\n,6\n2,1\n2,2\n", "cell A5: it doesn't say which"),
        (DUEL, "game,score\n1,3\n,\n,5\n", "row 3: this empty row may be a turn"),
        (DUEL, "game,score\n1,3\n1,4\n2,5\n1,6\n", 'game "1" had its last row in row 3'),
        (DUEL, "game,turn,score\n1,0,0\n1,1,4\n", "there is no turn 0"),
        (DUEL, "game,turn,score\n1,1,2\n1,1,4\n1,2,5\n1,2,7\n", "turn 1 can't follow turn 1"),
        (DUEL, "game,turn,score\n1,1,2\n1,900000,4\n2,900000,4\n", "over 1,000,000 turns"),
        (DUEL, "game,seat,score\n1,1,2\n1,1,4\n", "row 3 (seat), cell B3: this is the game's"),
        (DUEL, "game,score,ending\n1,2,Rich\n1,4,\n", "row 3: this game has already ended"),
        (DUEL, "game,score\n1,2\n1,4.5\n", "not a whole number"),
        (DUEL, "game,turn,score 1,score 2\n1,1,2,0\n1,2,2,3\n", "Did you mean `score`?"),
        (WEATHER, "game,sky\n1,Snu\n", "Did you mean `Sun`?"),
        (RACE, "game,square\n1,21\n", "the game has no square"),
    ],
)
def test_a_row_that_is_unclear_is_named(rules, text, words):
    assert words in refusal(text, rules)

"""Bad input gets exit status 2 and the file, the key and a fix. Nothing is written."""

from pathlib import Path

import pytest

from tests.helpers import GAMES, files_in, goal, write

BOARD = "board.squares = 36\n"
FLOW = '[flowchart]\ndie = "d10"\nstart = "A"\nendings = ["End"]\n[flowchart.nodes]\n'
FLOWER = (GAMES / "weather_flower.toml").read_text()
GAME_FAULTS = [
    ("[board\nsquares = 3", "not valid TOML", "line 1"),
    ("", "board", "Add [board]"),
    ("[bord]\nsquares = 3", "bord", "`board`"),
    ("board.sqares = 3", "board.sqares", "`squares`"),
    ("board.squares = '36'", "board.squares", "without quotes"),
    ("board.squares = 1_000_000_000", "board.squares", "1,000,000"),
    ("board.squares = 1", "board.start", "the start is the finish"),
    (BOARD + "board.overshoot = 'bonce'", "board.overshoot", "`bounce`"),
    (BOARD + "board.laps = 2", "board.laps", "wrap"),
    (BOARD + "die.roll = '1000000d6'", "die.roll", "too large"),
    (BOARD + "die.roll = '2x6'", "die.roll", "2d6"),
    (BOARD + "die = {roll = 'd6', faces = [1]}", "die.roll", "Keep one"),
    (BOARD + "die.faces = []", "die.faces", "no results"),
    (BOARD + "die.faces = ['red']", "die.faces", "[groups]"),
    (BOARD + "die.chances = {1 = 0.5, 2 = 0.4}", "die.chances", "sum to 0.9"),
    (BOARD + "die.chances = {1 = '1/0'}", "die.chances.1", "divides by 0"),
    (
        BOARD + "portal = [{from = 2, to = 5}, {from = 3, to = 41}]",
        "portal[2].to",
        "between 1 and 36",
    ),
    (BOARD + "portal = [{from = 2}]", "portal[1].to", "missing"),
    (BOARD + "portal = [{from = 2, to = 2}]", "portal[1].to", "loop"),
    (BOARD + "portal = [{from = 2, to = 9}, {from = 9, to = 2}]", "portal", "2 and 9 make a loop"),
    (BOARD + "portal = [{from = 2, to = 9}, {from = 2, to = 8}]", "portal[2].chance", "sum to 2"),
    (BOARD + "portal = [{from = 2, to = 9, chance = 50}]", "portal[1].chance", "25%"),
    (BOARD + "money.square_cost = [1, 2]", "money.square_cost", "2 amounts, but the board has 36"),
    (BOARD + "money.start = 2.5", "money.start", "whole number"),
    (BOARD + "money.roll_cost = {7 = 1}", "money.roll_cost.7", "no result"),
    (BOARD + "square = [{at = 36, hole = true}]", "square[1].hole", "the finish"),
    (BOARD + "square = [{at = 3, money = 1}, {at = 3, money = 2}]", "square[2].money", "twice"),
    (BOARD + "square = [{at = 3, deck = 'luck'}]", "square[1].deck", "[decks.luck]"),
    (BOARD + "turn.again_on = 'doubles'", "turn.again_on", "no result"),
    (FLOW + 'A = {"1-5" = "End", "5-0" = "A"}', "nodes.A", "result 5 is listed twice"),
    (FLOW + 'A = {"1-5" = "End", "7-0" = "A"}', "nodes.A", "result 6 of the die is not listed"),
    (FLOW + 'A = {"1-11" = "End"}', "nodes.A", "no result 11"),
    (FLOW + 'A = {"1-10" = "Edn"}', "nodes.A", "`End`"),
    (FLOWER.replace('"Storm", ', ""), "flower.hexes", "3, 4, 5, 4, 3"),
    (FLOWER.replace('= "SE"', '= "E"'), "flower.directions", "`SE`"),
]
MOVES = "goals.moves.max = 50\n"
GOAL_FAULTS = [
    ("", "goals", "no goals"),
    ("goals.movs.max = 3", "goals.movs", "`moves`"),
    ("goals.moves.taget = 3", "goals.moves.taget", "`target`"),
    ("goals.moves = {}", "goals.moves", "asks for nothing"),
    ("goals.moves = {min = 9, max = 3}", "goals.moves.min", "above the maximum"),
    ("goals.moves = {target = 9, max = 3}", "goals.moves.max", "Keep one"),
    ("goals.moves = {minimize = true, maximize = true}", "goals.moves.maximize", "Keep one"),
    ("goals.finish.target = 75", "goals.finish.target", "25%"),
    ("goals.moves_percentile.max = 3", "goals.moves_percentile", "moves_percentile.90"),
    ("goals.visits.99.max = 3", "goals.visits.99", "from 1 to 36"),
    ("goals.bankrupt.max = 0.1", "goals.bankrupt", "no starting money"),
    ("goals.cost.max = 9\nplace.holes = 1", "goals.cost", "no money"),
    ("goals.minutes.max = 9", "goals.minutes", "[players]"),
    ("goals.portal_use_min.min = 1\nplace.holes = 1", "goals.portal_use_min", "no portals"),
    ("goals.finish.min = 0.75\ngoals.black_hole.min = 0.3", "goals", "more than all the players"),
    ("goals.moves_percentile = {50.min = 9, 90.max = 8}", "goals", "never above"),
    (MOVES + "place.up_portals = 18", "place", "36 squares, but only 34 are free"),
    (MOVES + "place = {holes = 9, min_gap = 5}", "place", "no way was found"),
    (MOVES + "place.holes = {count = 3, where = '4-5'}", "place.holes", "only 2 squares"),
    (MOVES + "place.holes = {where = '30-40'}", "place.holes.where", "off the board"),
    (MOVES + "place.hole = 1", "place.hole", "`holes`"),
    (MOVES + "place.bonuses = 1", "place.bonuses.amount", "missing"),
    (
        MOVES + "place.up_portals = {length = [9, 3]}",
        "place.up_portals.length",
        "above the maximum",
    ),
    (MOVES + "place.holds = {leave_on = 9}", "place", "no result"),
    (MOVES + "vary.board.sqares = [9, 30]", "vary.board.sqares", "`squares`"),
    (MOVES + "vary.board.start = [1, 50]", "vary.board.start", "off the board"),
    (
        MOVES + "vary.board.overshoot.choices = ['stay', 'bonce']",
        "vary.board.overshoot",
        "`bounce`",
    ),
    (MOVES + "vary.portal.4.to = [1, 5]", "vary.portal.4.to", "no portal 4"),
    (MOVES + "vary.money.start = [1, 2, 3]", "vary.money.start", "[low, high]"),
    (MOVES + "repair.lock = ['portal.4']", "repair.lock", "unknown"),
    (MOVES + "run.seconds = 0", "run.seconds", "positive"),
]


def refused(ran, *parts):
    assert (ran.status, ran.out) == (2, "")
    assert len(ran.err.strip().splitlines()) == 2, "one line for the fault, and one for the fix"
    for part in parts:
        assert part in ran.err


@pytest.mark.parametrize(("text", "key", "words"), GAME_FAULTS)
def test_a_faulty_game(cli, text, key, words):
    refused(cli("analyze", write("bad.toml", text)), "bad.toml: ", key, words)


@pytest.mark.parametrize(("text", "key", "words"), GOAL_FAULTS)
def test_a_faulty_goal(cli, text, key, words):
    path = goal(text, BOARD)
    before = files_in(".")
    refused(cli("run", path), "goal.toml: ", key, words)
    assert files_in(".") == before
    assert not Path("studies").exists()


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("analyze gmae.toml", "`game.toml`"),
        ("analyze .", "can't be read"),
        ("analyze goal.toml", "autotune run goal.toml"),
        ("run game.toml", "a game, not a goal"),
        ("analyze game.toml --metric finsh", "`finish`"),
        ("analyze game.toml --start 37", "from 1 to 36"),
        ("analyze game.toml --table lenght", "`length`"),
        ("analyze game.toml --report game.toml", "overwrite"),
        ("run goal.toml --sampler tep", "`tpe`"),
        ("run goal.toml --trials 0", "--trials"),
        ("run goal.toml --seconds nan", "--seconds"),
        ("run goal.toml --storage nonsense", "postgresql://"),
        ("export game.toml --to prisma", "`prism`"),
        ("table game.toml --die 6", "2d6"),
        ("draw game.toml --out nowhere/a.svg", "can't be written"),
        ("report", "no study"),
        ("dashboard .", "not a study"),
    ],
)
def test_a_faulty_command(cli, words, expected):
    goal(MOVES, BOARD)
    refused(cli(*words.split()), expected)


def test_a_goal_whose_game_is_missing(cli):
    refused(
        cli("run", write("goal.toml", 'game = "gone.toml"\n' + MOVES)),
        "goal.toml: game:",
        "gone.toml",
    )


def test_rounded_chances_are_scaled_with_a_note_and_exact_ones_without(cli):
    for chance, count, noted in (
        ("0.333333", 3, True),
        ("'1/6'", 6, False),
        ("0.1", 10, False),
        (1 / 6, 6, False),
    ):
        chances = ", ".join(f"{face} = {chance}" for face in range(count))
        path = write("g.toml", f"board.squares = 2\ndie.chances = {{{chances}}}")
        result = cli("analyze", path, "--exact", "--json").json
        assert result["exact"]["moves"] == f"{count}/{count - 1}"
        assert bool(result["notes"]) == noted

"""Checking a game whose figures are played against a goal."""

from tests.helpers import goal, write
from tests.studio.asking import asker

TABLE = 'board.squares = 14\nplayers = { count = 8, meet = "send_back" }'


def interval(cli, *flags):
    ran = cli("analyze", write("table.toml", TABLE), "--metric", "rounds", "--json", *flags)
    return ran.json["intervals"]["rounds"]


def test_a_table_is_played_as_often_as_is_asked(cli):
    few, many = (interval(cli, "--games", games) for games in (500, 50_000))
    assert 5 < (few[1] - few[0]) / (many[1] - many[0]) < 20  # 10, by the square root


def test_a_goal_that_is_too_close_to_call_gets_more_games(cli):
    low, high = interval(cli)
    path = goal(f"goals.rounds.min = {low + (high - low) / 100}", TABLE)
    ran = cli("analyze", "game.toml", "--metric", "rounds", "--goal", path, "--json")
    closer_low, closer_high = ran.json["intervals"]["rounds"]
    assert closer_high - closer_low < (high - low) / 3
    assert ran.status == 0
    [row] = asker(path)("figures")["rows"]
    assert (row["holds"], row["interval"]) == (True, [closer_low, closer_high])

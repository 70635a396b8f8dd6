"""A report says what its figures are of, and calls only a board a board."""

import re
import signal
import subprocess
from html import unescape
from pathlib import Path

import pytest

from tests.helpers import COMMAND, goal, write
from tests.services import started
from tests.study.test_dashboard import client_of

pytestmark = pytest.mark.outside
RULES = "numbers.sides = 2\nrules.turn = 'if roll(sides) == 1: win()'"


def words_of(path):
    page = Path(path).read_text(encoding="utf-8")
    page = re.sub(r"<(script|style)>.*?</\1>", "", page, flags=re.DOTALL)
    return unescape(re.sub(r"<[^>]*>", " ", page))


@pytest.mark.parametrize(
    "goals",
    ["turns.max = 3", "turns.min = 9", "turns.maximize = true\nturns_sd.minimize = true"],
    ids=["met", "not met", "a trade-off"],
)
def test_a_game_of_rules_has_versions(cli, goals):
    ran = cli("run", goal(f'vary."numbers.sides" = [2, 5]\n[goals]\n{goals}', RULES))
    said = ran.out + ran.err + words_of("studies/goal/report.html")
    assert "version" in ran.out
    assert "board" not in said.replace("boards/", "").replace("dashboard", "")
    trial = client_of(Path("studies/goal")).get("/api/studies/0").json["trials"][0]
    shown = {attribute["key"]: attribute["value"] for attribute in trial["user_attrs"]}
    assert "board" not in shown and "version" in shown


@pytest.mark.parametrize(
    ("players", "own"), [("players.count = 3", "players.count = 3"), ("", "no players.count")]
)
def test_figures_beside_across_say_which_game_they_are_of(cli, players, own):
    text = 'across."players.count" = [2, 4]\ngoals.rounds.max = 99\nplace.up_portals = 1'
    path = goal(text, f"board.squares = 12\n{players}")
    note = f"of the game as its file has it, with {own}."
    cli("run", path, "--trials", 1)
    assert note in words_of("studies/goal/report.html")
    checked = cli("analyze", "studies/goal/best.toml", "--goal", path, "--report", "game.html")
    assert note in checked.out and note in words_of("game.html")
    explained = cli("explain", "studies/goal/best.toml", "--goal", path)
    assert "the first setting of `across` (players.count = 2)" in explained.out


def test_ctrl_c_before_there_is_a_result_gives_130():
    """The command waits on its output, which is far more than a pipe holds."""
    command = [*COMMAND, "analyze", write("g.toml", "board.squares = 3000"), "--table", "edges"]
    with started(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
        assert (process.returncode, errors) == (130, b"")

"""Conditions of Windows and macOS, imitated; and other tools."""

import os
import re
import signal
import subprocess
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

import pytest

import autotune
from autotune.core.files import parse_toml
from autotune.report import plots
from autotune.search.model_problem import read_model_problem
from autotune.simulator.python.sampling import Sample
from autotune.simulator.python.workers import Worker
from tests.helpers import COMMAND, GAMES, close, goal, write

pytestmark = pytest.mark.outside
NAMES = 'flowchart = { die = "d2", endings = ["Café →"], nodes.A = { 1 = "A", 2 = "Café →" } }'


@pytest.mark.parametrize("words", [["draw"], ["export", "--to", "dot"], ["export", "--to", "csv"]])
def test_redirected_output_is_utf_8_in_a_cp1252_locale(words):
    command = [*COMMAND, *words, write("g.toml", NAMES)]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Café →" in printed.decode()
    assert printed.startswith(b"\xef\xbb\xbf") == ("csv" in words)  # which Excel needs
    if words == ["draw"]:
        assert ElementTree.fromstring(printed).tag.endswith("svg")


def test_the_next_commands_suit_cmd_exe(cli, monkeypatch):
    monkeypatch.setattr("autotune.cli.terminal.sys.platform", "win32")
    assert 'run "my games/configs/goal.toml"' in cli("init", "my games").out


def test_a_worker_that_gets_ctrl_c_as_on_windows_carries_on(capfd):
    write("m.py", "def play(params, rng):\n    return {'y': 1}")
    source = read_model_problem(
        parse_toml('model = "m.py"\ngoals.y = 1', ""), "goal.toml"
    ).game.source
    task = Sample(source, {}, (1,)).first_game(60)
    with closing(Worker(source)) as worker:
        assert not worker.ask(task, 60).failure
        worker._process.send_signal(signal.SIGINT)
        assert not worker.ask(task, 60).failure
    assert "Traceback" not in capfd.readouterr().err


def test_a_folder_that_the_finder_has_seen_is_still_empty():
    Path("out").mkdir()
    write("out/.DS_Store", "theirs")
    assert autotune.tune(goal("goals.moves.max = 99"), out="out").met


@pytest.mark.parametrize("path", [r"C:\Users\me.toml", r"games\new.toml"])
def test_backslashes_in_a_path_are_named(cli, path):
    ran = cli("run", write("goal.toml", f'game = "{path}"\ngoals.moves = 9'))
    assert (ran.status, "backslash" in ran.err) == (2, True)


@pytest.mark.parametrize(
    "die", ['"12d6"', "{ chances = { 1 = 0.166666666666667, 2 = 0.833333333333333 } }"]
)
def test_prism_gets_no_whole_number_that_it_cannot_read(cli, die):
    text = cli("export", write("g.toml", f"board.squares = 90\ndie = {die}"), "--to", "prism").out
    assert ".0/" in text
    assert max(map(int, re.findall(r"(?<![\d.])\d+(?![\d.])", text))) < 2**31


def test_a_png_is_refused_and_not_written(cli):
    ran = cli("draw", GAMES / "goose.toml", "--out", "board.jpg")
    assert (ran.status, "board.png" in ran.err, Path("board.jpg").exists()) == (2, True, False)


def test_a_reader_that_leaves_early_is_no_missed_goal():
    command = [*COMMAND, "analyze", write("g.toml", "board.squares = 3000"), "--table", "edges"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (b"Traceback" not in process.stderr.read(), process.wait()) == (True, 141)


def test_odd_characters_in_a_name_stay_text(cli):
    path = write("g.toml", NAMES.replace("Café →", r"\u001b[2J"))
    printed = cli("analyze", path, "--table", "edges", "--csv").out
    assert "\x1b" not in printed and r"\x1b[2J" in printed
    assert plots.escape('the "Hall" <b>') == 'the "Hall" &lt;b&gt;'


def test_the_library_takes_a_path_for_a_game():
    path = str(GAMES / "craps.toml")
    assert autotune.analyze(path, ["ends_at.Win"]).metrics == {"ends_at.Win": close(244 / 495)}
    assert "<svg" in autotune.draw(path) and len(autotune.table(path, "endings"))
    assert autotune.Objective({"ends_at": {"Win": 0.49}}).check(path).met  # with no quotes, too

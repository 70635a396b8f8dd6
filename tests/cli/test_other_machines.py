"""Conditions of Windows and macOS, imitated; and other tools."""

import os
import re
import signal
import subprocess
import sys
import tomllib
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

import autotune
from autotune.core.files import parse_toml
from autotune.report import plots
from autotune.search.model_problem import read_model_problem
from autotune.simulator.python.sampling import Sample
from autotune.simulator.python.workers import Worker
from tests.helpers import COMMAND, GAMES, ROOT, close, goal, write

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


def requirements_on(system, processor):
    """What pip would ask for there, by library."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    machine = {"sys_platform": system, "platform_machine": processor}
    wanted = defaultdict(SpecifierSet)
    for one in map(Requirement, project["dependencies"]):
        if not one.marker or one.marker.evaluate(machine):
            wanted[one.name] &= one.specifier
    return dict(wanted)


def test_pip_is_asked_only_for_what_has_wheels():
    """By PyPI's lists: 0.62.1 is numba's last for Intel Macs, and no typst runs on Windows ARM."""
    releases = ["0.62.1", "0.63.0", "0.68.1"]
    assert list(requirements_on("darwin", "x86_64")["numba"].filter(releases)) == ["0.62.1"]
    assert list(requirements_on("darwin", "arm64")["numba"].filter(releases)) == releases
    assert "typst" not in requirements_on("win32", "ARM64")
    assert "typst" in requirements_on("win32", "AMD64")


def test_without_typst_only_pdf_and_png_are_lost(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    path = write("g.toml", "board.squares = 12")
    for ran in (cli("print", path), cli("draw", path, "--out", "g.png")):
        assert (ran.status, "board.svg" in ran.err) == (2, True)
    assert cli("draw", path, "--out", "board.svg").status == 0
    assert cli("analyze", path, "--report", "g.html").status == 0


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

"""The study folder: going on, moving aside, and losing nothing."""

import json
import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import autotune
from tests.helpers import COMMAND, ROOT, close, files_in, goal, write
from tests.killing import finished_lines, kill_and_resume, long_goal, wait_until
from tests.services import started

EASY = """[goals]
moves = { target = 50, within = 2 }
[place]
up_portals = { count = 2, length = [3, 12] }
down_portals = { count = 1, length = [3, 12] }
[run]
boards = 2
"""
STUDY = Path("studies/goal")
JOURNAL = STUDY / "optuna.journal"


def test_a_second_run_goes_on_whatever_its_comments_and_settings():
    first = autotune.tune(goal(EASY))
    before = files_in(STUDY / "boards")
    second = autotune.tune(goal("# a comment\n" + EASY.replace("boards = 2", "boards = 3")))
    assert (len(first.boards), len(second.boards)) == (2, 5)
    assert before.items() < files_in(STUDY / "boards").items()
    assert os.listdir("studies") == ["goal"]


def test_a_changed_goal_or_game_moves_the_old_study_aside_whole(cli):
    autotune.tune(goal(EASY))
    write(STUDY / "my notes.txt", "keep me")
    before = files_in(STUDY)
    assert "moved to studies/goal.1" in cli("run", goal(EASY.replace("50", "40"))).out
    assert files_in("studies/goal.1") == before
    assert cli("analyze", STUDY / "best.toml", "--goal", "goal.toml").status == 0
    write("game.toml", Path("game.toml").read_text().replace("250", "251"))
    assert "moved to studies/goal.2" in cli("run", "goal.toml", "--json").err


@pytest.mark.parametrize("out", ["mine", "mine/best.toml"])
def test_out_never_overwrites_what_is_not_a_study(cli, out):
    Path("mine").mkdir()
    write("mine/best.toml", "precious")
    ran = cli("run", goal(EASY), "--out", out)
    assert (ran.status, "not a study" in ran.err) == (2, True)
    assert files_in("mine") == {Path("best.toml"): b"precious"}


def test_a_torn_last_line_and_a_stale_lock_are_no_obstacle():
    trials = autotune.tune(goal(EASY)).trials
    JOURNAL.write_bytes(JOURNAL.read_bytes() + b'{"op_code":4,"worker')
    os.symlink(JOURNAL, f"{JOURNAL}.lock")
    assert autotune.tune("goal.toml", trials=1).trials == trials + 1
    assert all(json.loads(line) for line in JOURNAL.read_text().splitlines())


@pytest.mark.parametrize("damaged", ["optuna.journal", "study.json"])
def test_a_damaged_study_is_left_as_it_is_and_can_be_reported(cli, damaged):
    autotune.tune(goal(EASY))
    lines = (STUDY / damaged).read_bytes().splitlines(keepends=True)
    (STUDY / damaged).write_bytes(b"".join([lines[0], b"\0\0garbage\n", *lines[2:]]))
    before = files_in(STUDY)
    ran = cli("run", "goal.toml")
    assert (ran.status, "damaged" in ran.err) == (2, True)
    assert cli("report", STUDY).status == 0
    page = Path("studies/goal.report.html").read_text()
    assert "The study is damaged" in page and "Every goal is met" in page
    assert files_in(STUDY) == before


@pytest.mark.parametrize("command", [["run", "goal.toml"], ["report"], ["dashboard"]])
def test_a_newer_format_is_refused(cli, command):
    autotune.tune(goal(EASY))
    write(STUDY / "study.json", '{"autotune_study_format": 99}')
    ran = cli(*command)
    assert (ran.status, "format 99" in ran.err, "Upgrade" in ran.err) == (2, True, True)


@pytest.mark.parametrize(
    "stored",
    [*sorted((ROOT / "tests" / "stored").iterdir()), ROOT / "studies" / "example"],
    ids=lambda p: p.name,
)
def test_a_stored_study_opens_whole_elsewhere(cli, stored):
    """The folders in tests/stored are what past releases wrote. They are never edited."""
    shutil.copytree(stored, "moved")
    trials = pd.read_csv("moved/trials.csv")
    best = trials.loc[trials["score"].idxmin()]
    check = ["--goal", "moved/goal.toml", "--run-code", "--json"]
    checked = cli("analyze", "moved/best.toml", *check).json
    assert checked["met"]
    for each in (each for each in checked["goals"] if not each["interval"]):
        assert each["value"] == close(best[each["name"]])
    assert cli("report", "moved").status == 0
    result = autotune.tune("moved/goal.toml", out="moved", trials=1)
    assert (result.met, result.trials) == (True, len(trials) + 1)
    pd.testing.assert_frame_equal(pd.read_csv("moved/trials.csv")[:-1], trials)


def test_a_second_run_is_refused_and_ctrl_c_saves_the_first(cli, tmp_path):
    path = long_goal(tmp_path, 10**6)
    with started([*COMMAND, "run", path, "--json"], stdout=subprocess.PIPE) as process:
        wait_until(lambda: finished_lines(JOURNAL).count(b"\n") > 5)
        second = cli("run", path)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate(timeout=60)[0])
    assert (second.status, "another run is using this study" in second.err) == (2, True)
    assert process.returncode == 0
    assert result["seconds"] < 60
    assert len(pd.read_csv(STUDY / "trials.csv")) == result["trials"] >= 5
    assert (STUDY / "report.html").exists()


@pytest.mark.outside
def test_runs_that_are_killed_lose_nothing(tmp_path):
    assert kill_and_resume(tmp_path, kills=6, seed=1) >= 6


@pytest.mark.parametrize("room", [700, 500_000], ids=["in the journal", "in the report"])
def test_a_disk_that_fills(room):
    trials = autotune.tune(goal(EASY)).trials
    before = files_in(STUDY)
    limit = JOURNAL.stat().st_size + room
    ran = subprocess.run(
        [*COMMAND, "run", "goal.toml"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 2
    assert "can't be written" in ran.stderr and "Traceback" not in ran.stderr
    assert (STUDY / "report.html").read_bytes() == before[Path("report.html")]
    assert not list(STUDY.glob("**/*.part"))
    assert autotune.tune("goal.toml").trials >= trials + 2
    assert JOURNAL.read_bytes().startswith(before[Path(JOURNAL.name)])


def test_a_read_only_study_is_refused_and_can_still_be_reported():
    autotune.tune(goal(EASY))
    before = files_in(STUDY)
    # Root ignores permissions, unless it gives up the right to.
    plain = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    subprocess.run(["chmod", "-R", "a-w", STUDY], check=True)
    try:
        run, report = (
            subprocess.run([*plain, *COMMAND, *words], capture_output=True, text=True)
            for words in (["run", "goal.toml"], ["report", "--out", "r.html"])
        )
    finally:
        subprocess.run(["chmod", "-R", "u+w", STUDY], check=True)
    assert (run.returncode, "can't be written" in run.stderr, report.returncode) == (2, True, 0)
    assert files_in(STUDY) == before

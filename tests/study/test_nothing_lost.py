"""What a user wrote stays, and a fault of the machine is told as one."""

import errno
import json
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import optuna
import pytest
from optuna.storages.journal import JournalFileBackend, JournalStorage

import autotune
from autotune.study.folder import read_study
from tests.helpers import COMMAND, CONFIGS, GAMES, files_in, goal, write
from tests.services import started

pytestmark = pytest.mark.outside
EASY = "goals.moves.max = 60\nplace.up_portals = 2\nrun.boards = 2"


@pytest.mark.parametrize("name", ["best.toml", "trials.csv"])
def test_a_hand_edit_in_a_study_is_kept(cli, name):
    path, file = goal(EASY), Path("studies/goal", name)
    cli("run", path)
    assert "edited" not in cli("run", path).out
    for kept in (f"{file.stem}.edited", f"{file.stem}.edited.1"):
        file.write_text(mine := f"{file.read_text()}# mine, {kept}\n")
        assert f"{kept}{file.suffix}" in cli("run", path).out
        assert file.with_stem(kept).read_text() == mine and "mine" not in file.read_text()


def test_a_sweep_replaces_only_its_own_table(cli):
    sweep = [
        "sweep",
        GAMES / "hand_tuned.toml",
        "--metric",
        "bankrupt",
        "--out",
        "w.html",
        "--vary",
    ]
    write("w.csv", "mine")
    for values in ("100,200", "300,400"):
        assert cli(*sweep, f"money.start={values}").status == 0
    assert sorted(map(str, files_in("."))) == ["w.1.csv", "w.csv", "w.html"]
    assert Path("w.csv").read_text() == "mine" and "400" in Path("w.1.csv").read_text()


def test_a_picture_beside_the_game_replaces_nothing(cli, monkeypatch):
    write("g.toml", "board.squares = 9"), write("g.svg", "mine")
    monkeypatch.setattr("_pytest.capture.EncodedFile.isatty", lambda _: True, raising=False)
    monkeypatch.setattr("_pytest.capture.CaptureIO.isatty", lambda _: True, raising=False)
    assert cli("draw", "g.toml").status == 0
    assert Path("g.svg").read_text() == "mine" and "<svg" in Path("g.1.svg").read_text()


def test_optunas_own_calls_do_not_damage_a_study():
    first = autotune.tune(path := goal(EASY))
    storage = JournalStorage(JournalFileBackend("studies/goal/optuna.journal"))
    study = optuna.load_study(study_name=None, storage=storage)
    study.tell((trial := study.ask()), trial.suggest_float("mine", 0, 1))
    study.ask()
    second = autotune.tune(path, sampler="random", trials=3)
    assert second.met and second.trials > first.trials
    assert len(study.trials) == second.trials + 2
    assert len(read_study(second.study).journal.optuna_trials()) == second.trials


@contextmanager
def dashboard(*words):
    with started(
        [*COMMAND, "dashboard", "--port", 0, *words], stdout=subprocess.PIPE, text=True
    ) as server:
        address = server.stdout.readline().split()[1].removesuffix("dashboard")

        def ask(method, path, body=None):
            data, kind = body and json.dumps(body).encode(), {"Content-Type": "application/json"}
            request = Request(f"{address}api/{path}", data, kind, method=method)
            with build_opener(ProxyHandler({})).open(request, timeout=60) as answer:
                return json.loads(answer.read() or "null")

        yield ask


def test_the_dashboard_keeps_notes_deletes_nothing_and_has_our_best():
    text = re.sub("moves_sd = .*", "moves_sd.minimize = true", (CONFIGS / "goal.toml").read_text())
    path = goal(text.replace('game = "games/space_race.toml"', ""))
    autotune.tune(path, sampler="random", trials=5)
    result = autotune.tune(path, trials=3)
    with dashboard() as ask:
        ask("PUT", "studies/0/note", {"version": 1, "body": "Try trial 6."})
        ask("PUT", "studies/0/1/note", {"version": 1, "body": "Too short."})
        with pytest.raises(HTTPError, match="403"):
            ask("DELETE", "studies/0")
    with dashboard() as ask:
        shown = ask("GET", "studies/0")
    assert (shown["note"]["body"], shown["trials"][1]["note"]["body"]) == (
        "Try trial 6.",
        "Too short.",
    )
    [best] = shown["best_trials"]
    assert result.met and best["values"] == [result.metrics["moves_sd"]]
    assert max(best["constraints"]) == 0 < max(shown["trials"][0]["constraints"])


def test_a_file_that_excel_holds_open_does_not_hide_the_result(cli, monkeypatch):
    path, replace = goal(EASY), Path.replace
    cli("run", path)

    def as_windows_does(draft, target):
        if target.name == "trials.csv":
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", as_windows_does)
    ran = cli("run", path)
    assert (ran.status, "Every goal is met" in ran.out, "has it open" in ran.out) == (0, True, True)


@pytest.mark.parametrize(("fault", "status"), [(MemoryError, 2), (ZeroDivisionError, 3)])
def test_any_other_fault_saves_the_results_and_is_not_a_missed_goal(
    cli, monkeypatch, fault, status
):
    def fail(*_):
        raise fault

    monkeypatch.setattr("autotune.search.collection.Collection.reason_to_stop", fail)
    assert cli("run", goal(EASY)).status == status
    assert all(Path("studies/goal", name).exists() for name in ("best.toml", "report.html"))

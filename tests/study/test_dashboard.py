"""The dashboard agrees with the study, keeps its notes, and has a port of its own."""

import json
import mimetypes
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import optuna
import pytest
from playwright.sync_api import expect
from werkzeug.test import Client

import autotune
from autotune.core.errors import InputError
from autotune.report import dashboard
from autotune.study.database import Database
from autotune.study.folder import read_study
from autotune.study.for_optuna import best_of
from tests.browser import opened
from tests.helpers import COMMAND, CONFIGS, ROOT, goal
from tests.services import started

pytestmark = pytest.mark.outside
EXAMPLE = ROOT / "studies" / "example"
DATABASE = "sqlite:///shared.db"
PENCIL = "button:has(path[d^='M3 17.25V21'])"  # the button has no name


def client_of(folder):
    Path("pictures").mkdir()
    storage = dashboard._copy(read_study(folder), Path("pictures"))
    return Client(dashboard._dashboard(storage, Path("pictures")))


def best_numbers(folder):
    return [
        trial["number"] for trial in client_of(folder).get("/api/studies/0").json["best_trials"]
    ]


def test_among_boards_that_all_meet_the_goal_the_best_is_that_of_best_toml():
    result = autotune.tune(CONFIGS / "goal.toml", storage=DATABASE)
    [number] = best_numbers(result.study)
    shown = autotune.load_game(result.study / "boards" / f"trial_{number:04}.toml")
    assert shown.document == autotune.load_game(result.best).document
    assert number != 0  # or this would pass with the first of equals, which is Optuna's choice
    assert Database(DATABASE).storage.get_best_trial(1).number == number


@pytest.mark.parametrize("least", [6, 99], ids=["some meet the goal", "none does"])
def test_the_best_trials_of_a_trade_off_are_ours(least):
    text = f"""
    goals."moves_percentile.50".min = {least}
    goals.moves.minimize = true
    goals.moves_sd.minimize = true
    place.up_portals = 2
    """
    path = goal(text, "board.squares = 24")
    result = autotune.tune(path, sampler="random", trials=25)
    trials = read_study(result.study).trials
    assert result.met == (least == 6) and not all(trial.met for trial in trials)
    numbers = best_numbers(result.study)
    if result.met:
        front = {path.name for path in (result.study / "front").glob("*.toml")}
        assert {f"trial_{number:04}.toml" for number in numbers} == front
    else:
        assert [trials[number].metrics for number in numbers] == [result.metrics]


def test_the_best_of_anothers_study_in_the_database_follows_its_direction():
    study = optuna.create_study(direction="maximize")
    for value in (1, 3, 2):
        study.add_trial(optuna.create_trial(value=value))
    assert best_of(study._storage, study._study_id).value == 3


@pytest.mark.parametrize("where", ["note", "trials?numbers=1"], ids=["the study's", "a trial's"])
def test_a_note_can_be_saved_again_and_again(where):
    shutil.copytree(EXAMPLE, "study")
    command = [*COMMAND, "dashboard", "study", "--port", 0]
    with started(command, stdout=subprocess.PIPE, text=True) as server:
        address = server.stdout.readline().split()[1]
        own = address.removesuffix("dashboard")
        with opened(f"{address}/studies/0/{where}", own) as (page, errors, _):
            # A late answer to the page's first requests could bring back the note's old version.
            page.locator(PENCIL).wait_for(timeout=60_000)
            page.wait_for_load_state("networkidle", timeout=60_000)
            for words in ("Too long.", " Try a ladder."):
                page.locator(PENCIL).click()
                page.get_by_placeholder("What is this feature for?").click()
                page.keyboard.press("Control+End")
                page.keyboard.type(words)
                page.get_by_role("button", name="Save").click()
                expect(page.get_by_text("Markdown Editor")).to_have_count(0, timeout=30_000)
                expect(page.get_by_text(words.strip()).first).to_be_visible(timeout=30_000)
    assert "Too long. Try a ladder." in json.loads(Path("study/notes.json").read_text()).values()
    assert errors == []


def test_a_note_from_a_stale_tab_is_still_refused():
    shutil.copytree(EXAMPLE, "study")
    client = client_of(Path("study"))
    answers = [
        client.put("/api/studies/0/note", json={"version": 1, "body": body}) for body in "AB"
    ]
    assert [answer.status_code for answer in answers] == [200, 409]
    assert answers[1].json["note"]["body"] == "A"


def test_the_script_keeps_its_type_whatever_the_registry_says(monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/csv")
    answer = client_of(EXAMPLE).get("/static/bundle.js", headers={"Accept-Encoding": "gzip"})
    with answer:
        assert answer.mimetype == "text/javascript"


@contextmanager
def as_on_windows(monkeypatch):
    """There, SO_REUSEADDR does what SO_REUSEPORT does here."""
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", "win32")
        patch.setattr(socket, "SO_REUSEADDR", socket.SO_REUSEPORT)
        yield


def test_a_second_dashboard_never_shares_the_port_of_the_first(monkeypatch):
    with as_on_windows(monkeypatch), dashboard._listening(None, 0) as first:
        monkeypatch.setattr(dashboard, "USUAL_PORT", first.server_port)
        with dashboard._listening(None, None) as second:
            assert second.server_port != first.server_port
        with pytest.raises(InputError, match="can't be used"):
            dashboard._listening(None, first.server_port)

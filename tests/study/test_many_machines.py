"""A real Dask cluster and a real PostgreSQL."""

import json
import shutil
import subprocess
from pathlib import Path

import optuna
import pytest

import autotune
from tests.helpers import COMMAND, CONFIGS, ROOT, files_in
from tests.killing import finished_lines, long_goal, wait_until
from tests.services import PASSWORD, dask_cluster, free_port, postgres, started

JOURNAL = Path("studies/goal/optuna.journal")


pytestmark = pytest.mark.outside


def test_a_cluster_that_loses_a_worker_gives_the_same_study(tmp_path):
    path = long_goal(tmp_path, 40)
    with (
        dask_cluster(tmp_path) as (address, workers),
        started([*COMMAND, "run", path, "--scheduler", address, "--seconds", 300]) as run,
    ):
        wait_until(lambda: finished_lines(JOURNAL).count(b"\n") > 10)
        assert run.poll() is None
        workers[0].kill()
        assert run.wait(timeout=300) == 0
    autotune.tune(path, out="local")
    assert files_in("studies/goal/boards") == files_in("local/boards")
    assert Path("studies/goal/trials.csv").read_text() == Path("local/trials.csv").read_text()


def test_a_worker_with_another_release_is_named(cli, tmp_path):
    shutil.copytree(ROOT / "autotune", "other/autotune")
    Path("other/autotune/new.py").write_text("# a later release")
    with dask_cluster(tmp_path, 1, {"PYTHONPATH": str(tmp_path / "other")}) as (address, _):
        ran = cli("run", CONFIGS / "goal.toml", "--scheduler", address)
    assert (ran.status, "Install the same release" in ran.err) == (2, True)
    assert not Path("studies").exists()


def test_an_unreachable_scheduler(cli, monkeypatch):
    monkeypatch.setattr("autotune.search.cluster._WAIT", 1)
    ran = cli("run", CONFIGS / "goal.toml", "--scheduler", f"tcp://127.0.0.1:{free_port()}")
    assert (ran.status, "no scheduler answers" in ran.err) == (2, True)


@pytest.fixture
def database():
    with postgres() as server:
        yield server


def shared_trials(url):
    return optuna.load_study(study_name=None, storage=url.replace(":", "+psycopg:", 1)).trials


def test_a_team_shares_a_study_and_no_password_shows(cli, database):
    url, _ = database
    run = ["run", CONFIGS / "goal.toml", "--storage", url, "--trials", 3, "--json"]
    first, second = cli(*run, "--out", "ann"), cli(*run, "--out", "bob")
    assert (first.json["trials"], second.json["trials"]) == (3, 6)
    assert [trial.user_attrs["board"]["burst"] for trial in shared_trials(url)] == list(range(6))
    wrong = cli(*run[:3], url.replace(PASSWORD, PASSWORD + "x"))
    assert (wrong.status, "can't be opened" in wrong.err) == (2, True)
    assert PASSWORD not in str([first, second, wrong])
    assert not any(PASSWORD.encode() in data for data in files_in(".").values())


def test_the_boards_are_saved_when_the_database_goes_away(database, tmp_path):
    url, switch = database
    command = [*COMMAND, "run", long_goal(tmp_path, 40), "--storage", url, "--json"]
    with started(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        wait_until(lambda: finished_lines(JOURNAL).count(b"\n") > 5)
        switch(False)
        out, err = run.communicate(timeout=200)
    assert (run.returncode, len(json.loads(out)["boards"])) == (0, 40)
    assert "The database went away" in err
    assert PASSWORD not in out + err
    switch(True)
    trials = autotune.tune("goal.toml", storage=url, trials=1).trials
    assert len(shared_trials(url)) == trials


def test_the_results_are_saved_when_the_scheduler_goes_away(tmp_path):
    with dask_cluster(tmp_path, 1) as (address, processes):
        command = [*COMMAND, "run", long_goal(tmp_path, 5000), "--scheduler", address]
        with started([*command, "--seconds", 300], stderr=subprocess.PIPE, text=True) as run:
            wait_until(lambda: finished_lines(JOURNAL).count(b"\n") > 5)
            processes[-1].kill()
            _, err = run.communicate(timeout=200)
    assert (run.returncode, "went away" in err, "Traceback" in err) == (2, True, False), err
    assert all(JOURNAL.with_name(n).exists() for n in ("best.toml", "trials.csv", "report.html"))


def test_odd_passwords_short_urls_and_locked_tables(cli, database):
    import psycopg

    url, _ = database
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute("ALTER USER designer PASSWORD 'Xk{secret}9'")
        odd = url.replace(PASSWORD, "Xk{secret}9").replace("postgresql:", "postgres:")
        run = ["run", CONFIGS / "goal.toml", "--trials", 1, "--storage"]
        runs = [cli(*run, odd), cli(*run, odd.replace("}9", "}8"))]
        with admin.transaction():
            admin.execute("LOCK TABLE trials")
            runs.append(cli(*run, odd))
    assert [ran.status for ran in runs] == [0, 2, 2] and "locked" in runs[2].err
    assert "secret" not in str(runs)

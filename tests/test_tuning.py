"""A run as an object, and how it keeps to its clock."""

import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest

import autotune
from autotune.formats.load import read_game
from autotune.search.reading import read_problem
from autotune.search.stops import Stop
from autotune.tuning import Finished, Options, Started, Tried, Tuning, load_problem
from tests.helpers import COMMAND, close, goal, metrics
from tests.slow_goals import FAULTS, SLOW, slow_and_hopeless

NEVER_MET = {"goals": {"moves": 50, "moves_sd": {"max": 1}}, "place": {"down_portals": 6}}


def board(squares):
    return read_game({"board": {"squares": squares}}, "")


def test_it_takes_data_and_gives_events():
    document = {"goals": {"moves": {"min": 20}}, "place": {"down_portals": 3}, "run": {"boards": 3}}
    tuning = Tuning(read_problem(document, "", board(40)), Options(Path("out")))
    assert not Path("out").exists()
    started, *tried, finished = tuning.events()
    assert (type(started), set(map(type, tried)), type(finished)) == (Started, {Tried}, Finished)
    assert [event.trial for event in tried] == finished.study.trials
    assert [event.progress.trials for event in tried] == list(range(1, len(tried) + 1))
    assert len(finished.result.boards) == 3 and metrics(finished.result.best, "moves") >= 20


def test_another_thread_can_cancel_it_and_nothing_is_lost():
    problem = read_problem(NEVER_MET, "", board(60))
    tuning, tried = Tuning(problem, Options(Path("out"), seconds=1e6)), 0
    for event in tuning.events():
        tried += isinstance(event, Tried)
        if tried == 2:
            threading.Thread(target=tuning.cancel).start()
    assert event.stopped_because is Stop.CANCELLED
    assert event.result.trials >= 2 and event.result.best.exists()
    assert autotune.tune("out/goal.toml", out="out", trials=1).trials == event.result.trials + 1


@pytest.mark.parametrize("name", SLOW)
def test_a_search_with_slow_candidates_ends_with_a_trial_and_a_report(name):
    """`benchmarks/stopping.py` times these."""
    result = autotune.tune(SLOW[name](), out="out", seconds=1)
    assert result.trials and result.best.exists() and Path("out/report.html").exists()


@pytest.mark.outside
def test_ctrl_c_in_the_middle_of_a_slow_candidate():
    command = [*COMMAND, "run", slow_and_hopeless(), "--out", "out", "--seconds", "100000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        while not Path("out/study.json").exists():
            assert process.poll() is None
            time.sleep(0.05)
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        try:
            process.communicate(timeout=120)
        finally:
            process.kill()
    assert process.returncode == 1 and Path("out/report.html").exists()


def test_the_designers_own_values_come_first():
    first = next(
        e
        for e in Tuning(load_problem(FAULTS / "already_met.toml")).events()
        if isinstance(e, Tried)
    )
    assert first.trial.met and not first.trial.changes
    assert first.trial.metrics["moves"] == close((1 - 0.99**30) / 0.01)


@pytest.mark.parametrize("sampler", ["anneal", "random"])
def test_the_best_is_never_worse_than_the_designers_own(sampler):
    path = goal(
        "goals.moves = 27\nvary.'flowchart.nodes' = 'ranges'", FAULTS / "already_met_game.toml"
    )
    result = autotune.tune(path, trials=1, sampler=sampler)
    assert result.metrics["moves"] == close((1 - 0.99**30) / 0.01)


def test_a_varied_end_is_kept_off_other_pieces():
    result = autotune.tune(FAULTS / "buried.toml")
    for path in [result.best, *result.boards]:
        assert autotune.load_game(path).document["portal"][0]["from"] != 7

"""However the time runs out, a run ends with its nearest candidate and a report."""

from pathlib import Path

import pytest

import autotune
from autotune.core.clock import Clock, OutOfTime, watching
from autotune.core.estimate import sampled
from autotune.core.section import Section
from autotune.metrics.goals import read_objective
from autotune.report.page import study_page
from autotune.search.confirming import confirmed
from autotune.search.stops import Stop
from autotune.study.folder import read_study
from autotune.tuning import Options, Tuning, load_problem
from tests.helpers import goal

TIME_WAS_UP = "time was up"
# The purse has no cap, so with enough throws there are too many positions to list.
HOARD = """
numbers = { throws = 40, sides = 1000 }
counters = { purse = 0, thrown = 0 }
play.style = "random"
rules.turn = '''
purse += roll(sides) * choose(1, 7)
thrown += 1
if thrown >= throws:
    win()
'''
"""
COUNT_TO = """
numbers = { last = 5, sides = 2 }
counters.n = 0
rules.turn = '''
n += roll(sides)
if n >= last:
    win()
'''
"""


def overdue():
    clock = Clock(0)
    clock.stop()
    return clock


@pytest.mark.parametrize("rules", [HOARD, COUNT_TO])
def test_a_report_with_no_time_left_has_the_nearest_and_says_what_is_missing(rules):
    path = goal('goals.turns.max = 0.5\nvary."numbers.sides" = [2, 1000]', rules)
    tuning = Tuning(load_problem(path), Options(Path("out"), trials=1, writes_files=False))
    list(tuning.events())
    page = study_page(read_study(Path("out")), overdue())
    assert "The nearest: trial 0" in page and TIME_WAS_UP in page


def test_a_played_game_that_runs_out_of_time_exits_with_1(cli):
    path = goal('goals.turns.max = 0.5\nvary."numbers.throws" = [40, 100000]', HOARD)
    ran = cli("run", path, "--seconds", 1, "--out", "out")
    assert ran.status == 1 and "This is the nearest." in ran.out
    assert "The nearest: trial" in Path("out/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("sampler", ["anneal", "random"])
def test_time_can_run_out_before_the_first_candidate(monkeypatch, sampler):
    monkeypatch.setattr("autotune.tuning.GRACE", 0)
    text = 'goals.turns.max = 1\nvary."numbers.last" = [5, 9]\nacross."numbers.sides" = [2, 3]'
    tuning = Tuning(load_problem(goal(text, COUNT_TO)), Options(Path("out"), sampler=sampler))
    tuning.cancel()
    *_, finished = tuning.events()
    assert finished.stopped_because is Stop.CANCELLED and not finished.result.met
    assert "was scored in the time" in Path("out/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("interval", [(9.0, 13.0), (10.5, 11.5)], ids=["too wide", "fits"])
def test_a_look_that_is_cut_short_leaves_the_one_before(interval):
    objective = read_objective(Section({"goals": {"turns": {"min": 10, "max": 12}}}, ""))
    first = {"turns": sampled(11.0, *interval)}
    looks = iter([first, {"turns": OutOfTime().estimate}])
    with watching(overdue()):
        found = confirmed(objective, lambda games, seed: next(looks), 1000, seed=1, fresh=2)
    assert (found.estimates, found.games, found.confirmation) == (first, 200, 0)
    assert found.provisional == (interval[0] > 10)


@pytest.mark.parametrize("metric", ["skill", "moves_min"])
def test_a_goal_that_playing_cannot_show_is_refused(cli, metric):
    path = goal(f'goals.{metric}.min = 0.1\nvary."numbers.throws" = [40, 50]', HOARD)
    ran = cli("run", path, "--out", "out")
    assert ran.status == 2 and not Path("out").exists()
    assert f"goal.toml: goals: {metric} can't be found by playing." in ran.err


def test_it_is_not_refused_if_a_smaller_version_can_be_solved():
    path = goal('goals.moves_min.max = 1\nvary."numbers.throws".choices = [1, 40]', HOARD)
    assert autotune.tune(path, out="out").metrics == {"moves_min": 1}


def test_a_goal_may_ask_about_a_seat_that_only_the_candidates_have():
    text = 'goals."seat_wins.3".max = 1\nvary."players.count" = [3, 4]\nrun.boards = 1'
    assert autotune.tune(goal(text, f"players.count = 2\n{HOARD}"), out="out").met

"""The advice where goals can't be met: what conflicts, and how near anything came."""

import re
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path
from random import Random

import pytest

import autotune
from autotune.core.clock import Clock
from autotune.metrics.analysis import Analysis
from autotune.metrics.goals import Objective, goals_of, judge
from autotune.search.strategies.burst import Order
from autotune.search.strategies.bursts import Bursts
from autotune.search.strategies.walker import Walker
from autotune.study.findings import advised, findings
from autotune.study.folder import read_study
from autotune.study.misses import Misses
from autotune.study.wording import Wording, rounded_outward
from autotune.tuning import Options, Tried, Tuning, load_problem
from tests.helpers import CONFIGS, GAMES, close, goal, metrics, write


def default_goal(old="", new="", first_line=""):
    text = (CONFIGS / "goal.toml").read_text().replace("games/space_race", "game")
    write("game.toml", (GAMES / "space_race.toml").read_text())
    return write("goal.toml", f"{first_line}\n{text.replace(old, new)}")


def five_moves_from_a_tuned_board():
    tuned = autotune.tune(default_goal("boards = 10", "boards = 1"), out="tuned").best
    start = f'start_from = "{tuned.as_posix()}"'
    return default_goal("target = 50, within = 0.5", "target = 5", start)


def stopped_after(path, trials, **options):
    """The last event of a search that is stopped long before its time is up."""
    tuning = Tuning(load_problem(path), Options(seconds=600, writes_files=False, **options))
    for event in tuning.events():
        if isinstance(event, Tried) and event.progress.trials == trials:
            tuning.cancel()
    return event


def test_both_goals_of_a_conflict_are_named_each_with_a_way_out():
    finished = stopped_after(default_goal("max = 35", "max = 10"), trials=18)
    notes = "\n".join(finished.result.notes)
    assert "moves and moves_sd conflict in every trial" in notes
    assert "One may still exist" in notes
    assert "Let moves go down to" in notes and "Let moves_sd go up to" in notes


def test_a_stopped_search_does_not_advise_the_figure_that_it_started_from():
    finished = stopped_after(five_moves_from_a_tuned_board(), trials=8)
    notes = "\n".join(finished.result.notes)
    nearest = min(trial.metrics["moves"] for trial in finished.study.trials)
    assert nearest < 6
    assert f"The nearest that any came is {nearest:.6g}" in notes
    assert float(re.search(r"Let moves go up to ([\d.]+)", notes)[1]) < 25


def test_a_burst_that_is_stopped_while_it_moves_few_pieces_keeps_its_nearest(monkeypatch):
    problem = load_problem(five_moves_from_a_tuned_board())
    clock = Clock(600, grace=600)
    walks = []
    walk = Walker.walk

    def walk_until_the_third(*arguments):
        walks.append(walk(*arguments))
        if len(walks) == 3:
            clock.stop()
        return walks[-1]

    monkeypatch.setattr(Walker, "walk", walk_until_the_third)
    found = Bursts(problem, problem.space).burst(Order(1, 0), clock)
    assert found.evaluation.estimates["moves"].value < 40  # from 50


def test_the_cores_change_no_advice():
    path = default_goal("max = 35", "max = 10")
    one, two = (autotune.tune(path, out=f"{n}", jobs=n, trials=9, seconds=600) for n in (1, 2))
    assert one.notes == two.notes


def test_a_search_in_full_gives_the_nearest_of_all_that_it_scored():
    """The shortest game is far from the best in the other goal, and so ranks below hundreds."""
    board = "board.squares = 30\nportal = [{{ from = {}, to = {} }}]"
    vary = "vary = { 'portal.3.from' = [2, 14], 'portal.3.to' = [15, 29] }"
    goals = "goals = { moves.max = 3, moves_sd.max = 0.01 }"
    notes = autotune.tune(goal(f"{goals}\n{vary}", board.format(3, 20))).notes
    every = [
        metrics(board.format(*ends), "moves", "moves_sd")
        for ends in product(range(2, 15), range(15, 30))
    ]
    said = re.findall(r"The nearest that any came is ([\d.]+),", "\n".join(notes))
    assert list(map(float, said)) == close([min(each) for each in zip(*every, strict=True)], 1e-5)


@pytest.mark.parametrize("seed", range(30))
def test_a_conflict_has_no_goal_to_spare(seed):
    random = Random(seed)
    names = ["moves", "turns", "cost", "moves_sd", "rolls"]
    objective = Objective({name: {"max": 1} for name in names})
    rows = [{name: random.uniform(0, 2) for name in names} for _ in range(random.randint(1, 12))]
    every, telling = Misses(goals_of(objective)), Misses(goals_of(objective))
    for row in rows:
        every.add(row, judge(objective, Analysis(row)))
    for row in every.telling():
        telling.add(row, judge(objective, Analysis(row)))

    def are_met(some):
        return any(all(row[name] <= 1 for name in some) for row in rows)

    if are_met(names):
        assert every.conflict() == []
        return
    for misses in (every, telling):
        conflict = [one.name for one in misses.conflict()]
        assert not are_met(conflict)
        assert all(map(are_met, combinations(conflict, len(conflict) - 1)))
        assert [one.name for one in misses.never_met()] == [n for n in names if not are_met([n])]


class InTenths(Wording):
    def name(self, goal):
        return "Length"

    def wanted(self, goal):
        return "short"

    def figure(self, goal, value):
        return f"{value:.1f} moves"

    def bound(self, goal, value):
        return f"{rounded_outward(goal, value, 2)} moves"


def test_the_advice_can_be_given_in_other_words():
    # With a coin of 1 and 2, 3 squares are crossed in 1 + 1/2 + 3/4 = 2.25 moves.
    board = "board = { squares = 4, overshoot = 'finish' }\ndie.faces = [1, 2]"
    result = autotune.tune(goal("goals.moves.max = 1\nvary.'board.squares' = [4, 5]", board))
    study = read_study(result.study)
    [trial] = advised(study)
    assert findings(study, InTenths())[1:] == [
        f"No trial meets Length (wanted: short). The nearest that any came is 2.2 moves, "
        f"in trial {trial.number}.",
        f"Let Length go up to 2.3 moves (wanted: short), and the board of trial {trial.number} "
        "meets every goal.",
    ]


def test_a_game_with_no_board_has_versions(cli):
    text = "goals.moves.max = 1\nvary.'numbers.base' = { min = 0.01, max = 0.03, step = 0.01 }"
    ran = cli("run", goal(text, GAMES / "pity.toml"))
    assert "No version exists" in ran.out and "the version of trial" in ran.out
    assert "No version exists" in Path("studies/goal/report.html").read_text()


def test_a_step_can_hide_an_answer():
    """As docs/goals.md says."""
    board = "board.squares = 12\nportal = [{{ from = 9, to = 2, chance = {} }}]"
    wanted = f"goals.moves = {{ target = {metrics(board.format(0.45), 'moves')}, within = 1e-6 }}"
    vary = "vary.'portal.9.chance' = {{ min = 0.1, max = 0.9{} }}"
    stepped = autotune.tune(goal(f"{wanted}\n{vary.format(', step = 0.1')}", board.format(0.5)))
    assert "No board exists" in stepped.notes[0] and "in steps of 0.1" in stepped.notes[0]
    assert autotune.tune(goal(f"{wanted}\n{vary.format('')}", board.format(0.5))).met


def test_a_figure_in_doubt_is_not_met_and_no_looser_bound_is_advised():
    result = autotune.tune(goal("goals.moves.max = 900\nvary.'money.start' = [30, 31]"), trials=1)
    study = read_study(result.study)
    doubted = replace(study.trials[0], met=False, games=100, unknown={"moves": "still drifts."})
    study.trials[:] = [doubted]
    assert not doubted.verdict(study.objective).goals[0].holds
    notes = " ".join(findings(study))
    assert "moves still drifts." in notes and "that figure is in doubt" in notes
    assert "Let " not in notes

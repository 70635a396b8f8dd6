"""Searches and sweeps against strong play, on games whose best play has a closed form."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import autotune
from autotune.core.errors import InputError
from autotune.core.estimate import sampled
from autotune.learner import keeping
from autotune.metrics.goals import Objective
from autotune.search.spaces.shape import Candidate
from autotune.search.strategies import carrying
from autotune.search.strong.sightings import Sightings
from autotune.tuning import load_problem
from tests.helpers import goal, write
from tests.services import dask_cluster

# The better of a die and a sure 3 is worth 4 on average, and one at random 3.25.
OFFER = """
numbers.prize = 10
play = { style = "strong", effort = 0.02, aim = { maximize = "total.gold" } }
rules.turn = '''
die = roll("d6")
tally("gold", prize + (die if choose("keep", "swap") == "keep" else 3))
win()
'''
"""
WANTED = 'goals."total.gold" = { target = 44, within = 0.5 }\nvary.numbers.prize = [1, 60]'


@pytest.fixture(autouse=True)
def _few_games_and_no_players_yet(monkeypatch, tmp_path):
    monkeypatch.setattr("autotune.simulator.machine_records._USUAL_WORK", 300_000)
    monkeypatch.setattr(keeping, "players_folder", lambda: tmp_path / "players")
    monkeypatch.setattr(keeping, "_at_hand", type(keeping._at_hand)())


def forbid_learning(monkeypatch):
    keeping._at_hand.clear()
    monkeypatch.setattr("autotune.learner.player.learn", lambda *_: pytest.fail("it learned"))


def prize_in(result):
    return autotune.load_game(result.best).document["numbers"]["prize"]


def test_a_goal_is_met_by_the_player_that_analyze_then_finds(monkeypatch):
    result = autotune.tune(goal(WANTED, OFFER))
    assert (result.met, prize_in(result)) == (True, 40)
    assert result.trials < result.boards_scored
    forbid_learning(monkeypatch)
    analysis = autotune.analyze(result.best, ["total.gold"])
    assert analysis.metrics["total.gold"] == pytest.approx(44, abs=0.1)
    page = (result.study / "report.html").read_text()
    for sentence in analysis.strong_play.evidence:
        assert sentence in result.notes
    assert "learned this very version afresh" in page


def test_a_flattering_player_meets_nothing_and_is_corrected(monkeypatch):
    honest = carrying.rough_figures

    def flattering(*arguments):
        evaluation = honest(*arguments)
        gold = evaluation.estimates["total.gold"].value + 7
        return replace(evaluation, estimates={"total.gold": sampled(gold, gold - 0.1, gold + 0.1)})

    monkeypatch.setattr(carrying, "rough_figures", flattering)
    result = autotune.tune(goal(WANTED, OFFER), trials=3)
    trials = pd.read_csv(result.study / "trials.csv")
    assert (trials["numbers.prize"][0], trials["met"][0]) == (33, False)
    assert (result.met, prize_in(result)) == (True, 40)
    assert list(trials["total.gold"]) == pytest.approx(list(trials["numbers.prize"] + 4), abs=0.1)


def test_a_confirmation_corrects_the_looks_since_the_one_before_and_then_those_to_come():
    sightings = Sightings(Objective({"turns": {"target": 5}}), np.array([False]))
    first, second, third, fourth, fifth = (Candidate((index,), ()) for index in range(5))

    def turns(value):
        return {"turns": sampled(value, value - 0.1, value + 0.1)}

    sightings.add_rough(first, turns(9))
    sightings.add_rough(second, turns(6))
    sightings.add_confirmed({second: turns(4)})
    sightings.add_rough(third, turns(8))
    sightings.add_rough(fourth, turns(5))
    sightings.add_confirmed({fourth: turns(5.5)})
    sightings.add_rough(fifth, turns(1))
    assert [result.value for _, [result] in sightings.results()] == [7, 4, 8.5, 5.5, 1.5]


def test_a_seed_gives_the_same_study_on_any_cores_and_with_players_kept():
    path = goal(WANTED, OFFER)
    studies = [autotune.tune(path, out=f"on {jobs}", jobs=jobs).study for jobs in (1, 3)]
    assert len({(study / "trials.csv").read_text() for study in studies}) == 1


def test_each_case_and_setting_has_its_own_figures():
    text = """
    vary.numbers.prize = [1, 60]
    across."play.seed" = [1, 2]
    goals."total.gold" = { target = 24, within = 0.5 }
    cases.aimless = { set."play.style" = "random", goals."total.gold".max = 30 }
    """
    result = autotune.tune(goal(text, OFFER))
    assert (result.met, prize_in(result)) == (True, 20)
    assert list(result.metrics.values()) == pytest.approx([24, 24, 23.25, 23.25], abs=0.1)
    assert any(note.startswith("In the setting (play.seed = 2)") for note in result.notes)


def test_a_goal_that_nothing_meets_gives_the_nearest_and_proves_nothing():
    text = 'goals."total.gold".min = 50\nvary.numbers.prize.choices = [5, 20]'
    result = autotune.tune(goal(text, OFFER))
    assert (result.met, prize_in(result)) == (False, 20)
    assert any("One may still exist" in note for note in result.notes)


def test_a_figure_is_pushed():
    text = 'goals."total.gold".maximize = true\nvary.numbers.prize = [1, 60]'
    assert prize_in(autotune.tune(goal(text, OFFER), trials=1)) == 60


def test_a_run_that_stops_before_a_confirmation_gives_no_figures(monkeypatch):
    honest = carrying.rough_figures

    def slow(*arguments):
        time.sleep(0.3)
        return honest(*arguments)

    monkeypatch.setattr(carrying, "rough_figures", slow)
    result = autotune.tune(goal(WANTED, OFFER), seconds=0.5)
    assert (result.trials, result.metrics) == (0, {})
    assert "before strong play had learned one afresh" in result.notes[0]


def test_strong_play_gets_more_time_unless_the_goal_says_how_much():
    assert load_problem(goal(WANTED, OFFER)).settings.seconds == 600
    assert load_problem(goal(WANTED + "\nrun.seconds = 5", OFFER)).settings.seconds == 5


# A pawn may take the ladder or not. With three players at one table, no play is best.
RACE = """
board.squares = 12
players = { count = 3, meet = "send_back" }
portal = [{ from = 3, to = 9, optional = true }]
play = { style = "strong", effort = 0.002 }
"""


def test_pieces_are_placed_on_a_board_with_strong_play(monkeypatch):
    result = autotune.tune(goal("goals.rounds.max = 9\nplace.down_portals = 1", RACE))
    assert result.met
    assert len(autotune.load_game(result.best).document["portal"]) == 2
    forbid_learning(monkeypatch)
    assert autotune.analyze(result.best, ["rounds"]).strong_play


def test_goals_for_a_lone_pawn_are_still_solved():
    result = autotune.tune(goal("goals.moves.max = 9\nplace.down_portals = 1", RACE), trials=1)
    assert (result.met, result.goals[0].interval) == (True, None)
    assert not any("afresh" in note for note in result.notes)


def test_a_repair_that_would_have_to_learn_is_refused():
    with pytest.raises(InputError, match="would have to learn each"):
        autotune.tune(goal("goals.rounds.max = 2\n[repair]", RACE))


def sweep(cli, vary, *more):
    ran = cli("sweep", write("game.toml", OFFER), "--vary", vary, "--metric", "total.gold", *more)
    assert ran.status == 0
    return " ".join(ran.out.split()), pd.read_csv("studies/game.sweep.csv")


def test_a_sweep_learns_one_game_afresh_and_says_so(cli):
    said, table = sweep(cli, "numbers.prize=0,10,50")
    assert table["total.gold"].tolist() == pytest.approx([4, 14, 54], abs=0.1)
    assert len(list(Path("players").glob("*.npz"))) == 1
    assert "practised each point" in said
    assert "for random play" in said


def test_a_sweep_of_the_effort_learns_each_point_afresh(cli):
    said, _ = sweep(cli, "play.effort=0.005,0.01")
    assert len(list(Path("players").glob("*.npz"))) == 2
    assert "learned each point afresh" in said


@pytest.mark.outside
def test_a_cluster_learns_the_candidates_and_its_player_is_kept_here(cli, monkeypatch, tmp_path):
    # All but the look at which goals can be judged, and the worths in the report.
    monkeypatch.setattr("autotune.search.strategies.choose.refuse_unjudgeable", lambda _: None)
    monkeypatch.setattr("autotune.report.page.ranking_of", lambda *_, **__: None)
    forbid_learning(monkeypatch)
    with dask_cluster(tmp_path) as (address, _):
        text = WANTED.replace("= [1, 60]", "= { choices = [10, 25, 40] }")
        result = autotune.tune(goal(text, OFFER), scheduler=address)
        _, table = sweep(cli, "numbers.prize=0,50", "--scheduler", address)
    assert (result.met, prize_in(result)) == (True, 40)
    assert table["total.gold"].tolist() == pytest.approx([4, 54], abs=0.1)
    keeping._at_hand.clear()
    assert autotune.analyze(result.best, ["total.gold"]).strong_play

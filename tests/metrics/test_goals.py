import pytest

import autotune
from tests.helpers import GAMES, close, game, write

# Exactly 10 moves, costing 20.
TEN = game({"board": {"squares": 11}, "die": {"faces": [1]}, "money": {"square_cost": 2}})


def check(goals, on=TEN):
    return autotune.Objective(goals).check(on)


@pytest.mark.parametrize(
    ("spec", "gap"),
    [
        ({"target": 10, "within": 0}, 0),
        ({"target": 9.9, "within": 0.1}, 0),
        ({"target": 10.1, "within": 0.1}, 0),
        ({"target": 9.899999, "within": 0.1}, 1e-6),
        ({"target": 10.100001, "within": 0.1}, -1e-6),
        ({"target": 10.1}, 0),
        ({"target": 10.2}, -0.098),
        ({"min": 10}, 0),
        ({"min": 10.000001}, -1e-6),
        ({"max": 10}, 0),
        ({"max": 9.999999}, 1e-6),
        ({"min": 10, "max": 10}, 0),
        ({"min": 11, "max": 12}, -1),
        ({"min": 8, "max": 9}, 1),
        ({"minimize": True}, 0),
        ({"maximize": True, "min": 12}, -2),
    ],
)
def test_each_kind_of_goal_at_and_around_its_bounds(spec, gap):
    verdict = check({"moves": spec})
    assert verdict.goals[0].gap == close(gap, 1e-6)
    assert verdict.met == verdict.goals[0].holds == (gap == 0) == (verdict.score <= 0)


def test_the_score_is_the_sum_of_the_relative_misses():
    assert check(
        {"moves": {"max": 8}, "cost": {"min": 25}, "finish": {"min": "100%"}}
    ).score == close(2 / 8 + 5 / 25)


def test_a_bound_is_not_missed_by_rounding():
    thirds = game({"board": {"squares": 2}, "die": {"faces": [0] * 7 + [1] * 3}})
    assert check({"finish_within.2": {"min": 0.51, "max": 0.51}}, thirds).met


def test_no_gain_makes_up_for_a_miss():
    goals = {"moves": {"minimize": True}, "cost": {"min": 20}}
    cheap = game({"board": {"squares": 2}, "money": {"square_cost": 19}})
    quick = game({"board": {"squares": 2}, "money": {"square_cost": 20}})
    assert check(goals, quick).score < check(goals).score < check(goals, cheap).score


def test_a_figure_with_no_value_never_holds():
    ring = game({"board": {"squares": 5, "overshoot": "wrap"}})
    assert not check({"moves": {"min": 1}}, ring).met


def test_a_sampled_figure_holds_only_if_its_interval_does():
    race = game({"board": {"squares": 60}, "players": {"count": 4}})
    value = autotune.analyze(race, ["lead_changes"]).metrics["lead_changes"]
    assert not check({"lead_changes": {"max": value}}, race).met
    assert check({"lead_changes": {"max": value + 1}}, race).met


def test_names_with_or_without_quotes():
    path = write(
        "g.toml",
        '[goals]\nmoves_percentile.99.5 = {max = 10}\n"visits.2" = {min = 1}\nvisits.3 = 1',
    )
    verdict = autotune.load_objective(path).check(TEN)
    assert verdict.metrics == {"moves_percentile.99.5": 10, "visits.2": 1, "visits.3": 1}


@pytest.mark.parametrize(("bound", "status"), [(42, 0), (41, 1)])
def test_analyze_guards_a_game_by_its_exit_status(cli, bound, status):
    ran = cli(
        "analyze",
        GAMES / "hand_tuned.toml",
        "--goal",
        write("g.toml", f"goals.moves.max = {bound}"),
        "--json",
    )
    assert (ran.status, ran.json["met"]) == (status, not status)
    assert ran.json["goals"][0]["value"] == close(41.2384396176)

"""Teams and roles: solved, sampled and steered, against figures from elsewhere."""

import json
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

import autotune
from autotune.answers.answers import answers_of
from autotune.core.estimate import Basis
from autotune.metrics.evaluator import estimates_of
from autotune.metrics.registry import find_metric
from autotune.report.tables import counters_over_time
from autotune.search.reading import read_problem
from autotune.search.strategies.bursts import Bursts
from autotune.search.strategies.walker import Walker
from tests.helpers import REFERENCE, close, game, metrics
from tests.teams import plain_teams
from tests.teams.plain_teams import SEATINGS, random_setting

HEROES = REFERENCE / "cards" / "heroes.toml"
LIGHTHOUSE = REFERENCE / "cards" / "lighthouse.toml"


def played(loaded, names, games, seed=1):
    wanted = [find_metric(name, loaded, "", "") for name in names]
    return estimates_of(answers_of(loaded).played(games, seed, jobs=1), wanted)


def coin_toss(chances, seats=2):
    """The first seat wins with its role's chance, and otherwise the second."""
    rows = [{"name": f"R{number}", "luck": str(luck)} for number, luck in enumerate(chances)]
    return game(
        {
            "tables": {"people": rows},
            "players": {"count": seats, "roles": "people"},
            "rules": {"turn": "if chance(role.luck):\n    win()\nwin(opponent)"},
        }
    )


@pytest.mark.parametrize("path", [HEROES, LIGHTHOUSE])
def test_the_reference_games(path):
    cases = json.loads((REFERENCE / "expected_real_games.json").read_text())
    [case] = [case for case in cases if REFERENCE / case["game"] == path]
    expected = {name: v for name, v in case["metrics"].items() if not name.startswith("worth")}
    assert autotune.analyze(path, expected).metrics == close(expected)


@pytest.mark.parametrize("seed", range(2 * len(SEATINGS)))
def test_random_games_against_a_plain_solver(seed):
    setting = random_setting(Random(seed), SEATINGS[seed % len(SEATINGS)])
    expected = plain_teams.figures(setting)
    loaded = game(setting.document())
    found = autotune.analyze(loaded, [*expected, "skill"]).metrics
    in_floats = {name: float(value) for name, value in expected.items()}
    assert found == close(in_floats | {"skill": float(plain_teams.skill(setting))}, abs=1e-12)
    for name, estimate in played(loaded, expected, 4000).items():
        low, high = estimate.interval
        assert abs(estimate.value - expected[name]) <= 1.2 * (high - low), name


@pytest.mark.parametrize("seating", [(2, []), (2, "together"), (3, [[1, 3]])])
def test_fractions(seating):
    setting = random_setting(Random(5), seating)
    expected = plain_teams.figures(setting)
    assert "role_gap" in expected
    exact = autotune.analyze(game(setting.document()), expected, exact=True).exact
    assert {name: Fraction(text) for name, text in exact.items()} == expected


@pytest.mark.parametrize("seating", SEATINGS)
def test_the_search_steers_by_the_true_figures(seating):
    setting = random_setting(Random(5), seating)
    expected = plain_teams.figures(replace(setting, styles=("bold",) * setting.seats))
    document = setting.document()
    del document["play"]
    turn = document["rules"]["turn"].replace('choose("sure", "try") == "sure"', "never")
    document |= {"rules": {"turn": turn}, "numbers": {"never": 0}}
    goals = {name: {"max": 1} for name in expected}
    vary = {"numbers.never": [0, 1]}
    problem = read_problem({"goals": goals, "vary": vary}, "goal.toml", game(document))
    own = problem.space.own()
    walker = Walker(Bursts(problem, problem.space).guide(own), list(goals))
    estimates = walker.evaluate(own).estimates
    assert {one.basis for one in estimates.values()} == {Basis.ROUGH}
    found = {name: one.value for name, one in estimates.items()}
    assert found == close({name: float(value) for name, value in expected.items()}, abs=1e-8)


@pytest.mark.parametrize("name", ["matchup_gap", "role_gap"])
@pytest.mark.parametrize("lead", [Fraction(0), Fraction(1, 5)])
def test_a_sampled_gap_has_an_honest_interval(name, lead):
    """The largest of 15 sampled distances is well above 0, even where all the roles are alike."""
    loaded = coin_toss([Fraction(1, 2) + lead] + [Fraction(1, 2)] * 5)
    truth = lead / 2  # the lucky role starts half of its games
    assert metrics(loaded.document, name) == close(float(truth))
    found = [played(loaded, [name], 3000, seed)[name] for seed in range(30)]
    assert sum(one.interval.low <= truth <= one.interval.high for one in found) >= 29
    assert max(one.interval.high for one in found) < truth + 0.25
    if not lead:
        assert min(one.value for one in found) > 0


def test_more_games_show_that_a_gap_is_real():
    loaded = coin_toss([0.7, 0.5, 0.5])
    low, high = played(loaded, ["matchup_gap"], 60_000)["matchup_gap"].interval
    assert 0.08 < low < 0.1 < high < 0.12


def test_a_figure_of_two_sampled_roles_knows_that_their_luck_is_shared():
    """What the one wins, the other loses."""
    both = {"figures": {"both": "matchup.R0.R1 + matchup.R1.R0"}}
    loaded = game(coin_toss([0.7, 0.5, 0.5]).document | both)
    found = played(loaded, ["both", "matchup.R0.R1"], 3000)
    widths = [one.interval.high - one.interval.low for one in found.values()]
    assert found["both"].value == close(1)
    assert widths[0] < widths[1] / 10


def test_a_duel_of_roles_with_a_head_start_and_no_sure_end():
    """Seat 2 needs one hit and seat 1 two. The Monk and the Owl never hit."""
    rows = [{"name": "Monk", "hit": 0}, {"name": "Rogue", "hit": 0.5}, {"name": "Owl", "hit": 0}]
    turn = "if choose(0, 1) and chance(role.hit):\n  hits += 1\nif hits == 2:\n  win()"
    players = {"count": 2, "roles": "people", "counters": {"hits": "seat - 1"}}
    duel = {"tables": {"people": rows}, "players": players, "rules": {"turn": turn}}
    names = ("role_wins.Rogue", "matchup.Monk.Owl", "nobody_wins", "matchup_gap", "role_gap")
    assert metrics(duel, *names) == close([1, 0, 1 / 3, 1 / 2, 2 / 3])
    # Among Rogues, seat 1 wins only with two hits before the other's one: 1/3 times 2/3.
    rogues = [row | {"hit": 0.5} for row in rows]
    assert metrics(duel | {"tables": {"people": rogues}}, "first_player_wins") == close(2 / 9)


def test_the_seats_of_a_board_have_a_gap():
    """Each finishes with a chance of 1/2 a turn, so they win 4, 2 and 1 games in 7."""
    race = "board.squares = 2\ndie.faces = [0, 1]\nplayers.count = 3"
    assert metrics(race, "seat_gap") == close(4 / 7 - 1 / 3)


@pytest.mark.parametrize(
    ("aim", "metric"),
    [("maximize", "final.work"), ("minimize", "turns"), ("maximize", "ends_at.Dawn")],
)
def test_players_who_are_together_aim_as_one_player_does(aim, metric):
    """With no counters of their own, two players are one who takes every turn."""
    document = autotune.load_game(LIGHTHOUSE).document
    document = document | {"counters": document["counters"] | {"tired": 0}}
    document |= {"play": {"aim": {aim: metric}}}
    names = (metric, "wins", "skill", "nobody_wins", "black_hole")
    alone = metrics(document | {"players": {"count": 1}}, *names)
    together = {"count": 2, "teams": "together"}
    assert metrics(document | {"players": together}, *names) == close(alone)


@pytest.mark.parametrize("is_played", [False, True])
def test_a_counter_that_starts_from_the_role_is_right_before_the_first_move(is_played):
    loaded = autotune.load_game(HEROES)
    answers = answers_of(loaded)
    answers = answers.played(20_000, 1) if is_played else answers
    first = counters_over_time(loaded, answers, 2).iloc[0]
    mean = (12 + 8 + 7) / 3
    assert [first["hp.1"], first["hp.2"]] == close([mean, mean], 0.01 if is_played else 1e-9)

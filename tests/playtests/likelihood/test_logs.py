"""The likelihood of a sheet that has a row for each turn."""

from itertools import product
from math import log, prod
from random import Random

import pytest

from autotune.playtests.likelihood.predictions import predictions
from autotune.playtests.likelihood.weighing import ImpossibleRow, likelihood_of
from autotune.playtests.sheet import PlayedTurn, PlaytestSheet, TurnLog
from tests.helpers import close, game
from tests.playtests.likelihood.sheets import (
    CLIMB,
    DEALER,
    RACE,
    chance_of_a_race,
    of_logs,
    races,
    too_large,
)

FACES = [6, None, 6, 2, None, None, 6, 1]
WEATHER = """
counters.sky = '"sun"'
rules.turn = 'sky = "rain" if chance(0.25) else "sun"'
"""
DUEL = """
players = { count = 2, counters.score = 0 }
rules.turn = '''
score += roll(2) if choose("safe", "bold") == "safe" else roll([0, 0, 0, 1])
if score >= 3:
    win()
'''
"""


def by_every_history(faces):
    """Of which die was in the cup."""

    def chance(loaded):
        swaps = prod(0.1 if a != b else 0.9 for a, b in zip((0, *loaded), loaded, strict=False))
        sixes = (0.3 if one else 1 / 6 for one in loaded)
        seen = ((six, face) for six, face in zip(sixes, faces, strict=True) if face)
        return swaps * prod(six if face == 6 else (1 - six) / 5 for six, face in seen)

    return sum(map(chance, product((0, 1), repeat=len(faces))))


@pytest.mark.parametrize("entries", [0, 10**6], ids=["a row at a time", "by matrices"])
def test_gaps_and_hidden_counters_are_summed_over(entries, monkeypatch):
    monkeypatch.setattr("autotune.playtests.likelihood.solved_logs.MOST_ENTRIES", entries)
    found = likelihood_of(game(DEALER), of_logs("face", FACES, FACES[:3]))
    assert found.is_exact
    assert found.log_likelihood == close(log(by_every_history(FACES) * by_every_history(FACES[:3])))


@pytest.mark.parametrize("seed", range(6))
def test_a_gap_in_a_race_may_hide_that_a_player_is_out(seed):
    dice = Random(seed)
    whole = dice.choice(races())[0]
    written = [square if dice.random() < 0.5 else None for square in whole[: len(whole) - seed % 3]]

    def is_such(squares, rounds, seats):
        pairs = zip(written, squares, strict=False)
        return len(squares) >= len(written) and all(own in (None, true) for own, true in pairs)

    found = likelihood_of(game(RACE), of_logs("square", written))
    assert found.is_exact and found.log_likelihood == close(log(chance_of_a_race(is_such)))


def test_a_row_is_of_the_player_whose_turn_it_was():
    """Best play is always safe: seat 1 rolls 1 and then 2, and seat 2 rolls 2."""
    found = likelihood_of(game(DUEL), of_logs("score", [1, 2, 3], ending="win"))
    assert found.log_likelihood == close(log(1 / 8))
    assert likelihood_of(game(DUEL), of_logs("score", [1, 0])).impossible


def test_a_label_is_found_by_its_name():
    turns = (PlayedTurn(2, {"sky": 99.0}, labels={"sky": "rain"}),)
    sheet = PlaytestSheet("s.csv", logs=(TurnLog("1", turns),))
    assert likelihood_of(game(WEATHER), sheet).log_likelihood == close(log(0.25))


@pytest.mark.parametrize(
    "heights", [[2, 4, 15, 7, 9], [2, 4, 15, 16, 18]], ids=["miswritten", "misplayed"]
)
def test_one_slip_names_one_row(heights):
    found = likelihood_of(game(CLIMB), of_logs("height", [1, 2], heights))
    assert found.impossible == (ImpossibleRow(6, ("height",), "2"),)


def test_a_row_after_the_end_is_named_once():
    found = likelihood_of(game(CLIMB), of_logs("height", [*range(2, 21, 2), 21, 22]))
    assert found.impossible == (ImpossibleRow(12, (), "1"),)
    assert found.log_likelihood == close(log(0.5**10))


def test_an_ending_that_comes_too_soon_is_named():
    found = likelihood_of(game(CLIMB), of_logs("height", [2, 4], ending="win"))
    assert found.impossible == (ImpossibleRow(3, ("ending",), "1"),)


def test_a_sampled_log_comes_near_and_says_so():
    found = likelihood_of(too_large(DEALER), of_logs("face", FACES))
    assert not found.is_exact and "by sampling" in found.notes[0]
    assert found.log_likelihood == close(log(by_every_history(FACES)), abs=0.15)


def test_a_sampled_log_carries_on_after_a_row_that_never_came_up():
    sheet = of_logs("height", [2, 4, 15, 7, 9])
    assert not likelihood_of(too_large(CLIMB), sheet).impossible
    *_, last = predictions(too_large(CLIMB), sheet)
    assert last.values == (8, 9) and last.chances.tolist() == close([0.5, 0.5], abs=0.02)


def test_each_cell_is_predicted_from_the_rows_before_it():
    cells = predictions(game(DEALER), of_logs("face", FACES))
    assert [(one.row, one.turn) for one in cells] == [(2, 1), (4, 3), (5, 4), (8, 7), (9, 8)]
    before = by_every_history(FACES[:-1])
    expected = [by_every_history([*FACES[:-1], face]) / before for face in range(1, 7)]
    assert cells[-1].values == (1, 2, 3, 4, 5, 6) and cells[-1].chances.tolist() == close(expected)


def test_a_slip_is_not_predicted():
    cells = predictions(game(CLIMB), of_logs("height", [2, 4, 15, 7, 9]), slips={4})
    assert [one.row for one in cells] == [2, 3, 5, 6] and cells[-1].values == (8, 9)


def test_an_ending_is_predicted_like_any_cell():
    *_, last = predictions(game(CLIMB), of_logs("height", [*range(2, 19, 2), None], ending="win"))
    assert (last.written, last.values, last.chances.tolist()) == ("win", ("", "win"), [0.5, 0.5])


def test_the_deal_of_the_roles_is_no_turn():
    """Nothing is drawn in a turn, so the first follows straight on the deal."""
    source = """
    tables.kinds = [{ name = "Hare", pace = 3 }, { name = "Snail", pace = 1 }]
    players = { count = 2, roles = "kinds", counters.far = 0 }
    rules.turn = "far += role.pace\\nif far > 8:\\n    win()"
    """
    sheet = of_logs("far", [3, 1, 6, 2, 9], ending="win")
    assert likelihood_of(game(source), sheet).log_likelihood == close(log(0.5))
    assert likelihood_of(too_large(source), sheet).log_likelihood == close(log(0.5), abs=0.03)


def test_a_ring_on_which_money_grows_for_ever_is_sampled():
    ring = """
    board = { squares = 4, overshoot = "wrap" }
    die = "d2"
    money = { start = 5, pass_start = 3, square_cost = 1 }
    """
    found = likelihood_of(game(ring), of_logs("square", [3, 1, 2]))
    assert not found.is_exact and found.log_likelihood == close(log(1 / 8), abs=0.05)

"""Sheets that a game itself gives."""

from collections import Counter

import numpy as np

from autotune.playtests.likelihood.replicas import replicas
from autotune.playtests.likelihood.weighing import likelihood_of
from tests.helpers import close, game
from tests.playtests.likelihood.sheets import (
    CLIMB,
    DEALER,
    LOCK,
    RACE,
    chance_of_a_race,
    of_logs,
    played,
)
from tests.playtests.tables import of_games


def test_a_replica_has_the_columns_and_players_of_each_row():
    sheet = of_games([played(9), played(rounds=3, seats=(1,)), played(seats=(1,), players=1)])
    copies = replicas(game(RACE), sheet, 4000)
    first, second, third = zip(*(one.games for one in copies), strict=True)
    assert {(one.row, *one.lengths, one.seats) for one in first} == {(2, "turns", None)}
    for seats, count in Counter(one.seats for one in second).items():
        chance = chance_of_a_race(lambda squares, rounds, won, seats=seats: won == seats)
        assert count / 4000 == close(chance, abs=0.025)
    assert np.mean([one.seats == () for one in third]) == close(5 / 8, abs=0.025)
    assert replicas(game(RACE), sheet, 5) == replicas(game(RACE), sheet, 5)


def test_replicas_are_broken_off_when_the_real_games_were():
    sheet = of_games([played(2), played(5), played(5, is_finished=False)])
    games = [one for copy in replicas(game(LOCK), sheet, 2000) for one in copy.games]
    assert max(one.lengths["turns"] for one in games) == 5
    assert np.mean([not one.is_finished for one in games]) == close((7 / 8) ** 5, abs=0.02)


def test_a_game_that_outlasted_the_others_shows_that_not_all_are_broken_off():
    sheet = of_games([played(9), played(5, is_finished=False)])
    longer, cut = zip(*(copy.games for copy in replicas(game(LOCK), sheet, 200)), strict=True)
    assert all(one.is_finished for one in longer) and not all(one.is_finished for one in cut)


def test_a_game_with_no_end_still_has_replicas():
    [copy] = replicas(game(DEALER), of_games([played(3)]), 1)
    assert not copy.games[0].is_finished


def test_a_copy_of_a_log_has_its_gaps_and_plays_to_its_own_end():
    sheet = of_logs("height", [2, None, *range(6, 21, 2)], ending="win")
    for copy in replicas(game(CLIMB), sheet, 10):
        turns = copy.logs[0].turns
        assert [bool(one.counters) for one in turns[:3]] == [True, False, True]
        assert turns[-1].ending == "win" and not likelihood_of(game(CLIMB), copy).impossible

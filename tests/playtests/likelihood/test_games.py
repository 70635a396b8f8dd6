"""The likelihood of a sheet that has a row for each game."""

from math import comb, exp, log

import numpy as np
import pytest

import autotune
from autotune.playtests.likelihood.replicas import whole_games
from autotune.playtests.likelihood.scales import scales_for
from autotune.playtests.likelihood.weighing import ImpossibleRow, likelihood_of
from tests.helpers import GAMES, REFERENCE, close, game, metrics
from tests.playtests.likelihood.sheets import CLIMB, LOCK, RACE, chance_of_a_race, played, too_large
from tests.playtests.tables import of_games

COINS = """
counters.day = 0
rules.turn = '''
tally("gold", roll([-1, 0.5]))
day += 1
if day == 4:
    win()
'''
"""
HEROES = """
tables.heroes = [{ name = "Giant", hit = 0.75 }, { name = "Elf", hit = 0.5 }]
players = { count = 2, roles = "heroes" }
rules.turn = '''
if chance(role.hit):
    win()
'''
"""


def chances(loaded, games):
    scales = scales_for(loaded, of_games(games))
    found = scales.weigh(scales.stages(loaded), seed=1)
    assert found.is_exact
    return np.exp(found.log_chances).tolist()


def test_a_game_that_was_broken_off_counts_as_lasting_longer():
    games = [played(3), played(3, is_finished=False), played(is_finished=False)]
    assert chances(game(LOCK), games) == close([(7 / 8) ** 2 / 8, (7 / 8) ** 3, 1])


def test_a_very_long_game_is_unlikely_and_not_impossible():
    found = likelihood_of(game(LOCK.replace("0.125", "0.9")), of_games([played(400)]))
    assert found.log_likelihood == close(399 * log(0.1) + log(0.9))


def test_a_tally_may_fall_and_have_fractions():
    games = [played(tallies={"gold": 1.5 * gains - 4}) for gains in range(5)]
    games.append(played(tallies={"gold": 0.25}))
    assert chances(game(COINS), games) == close([comb(4, k) / 16 for k in range(5)] + [0])


def test_a_role_wins_from_either_seat():
    first = 0.75 / (1 - 0.25 * 0.5)
    games = [played(role="Giant"), played(1, role="Elf"), played(seats=(2,), role="Giant")]
    assert chances(game(HEROES), games) == close([(first + first / 2) / 2, 0.25, first / 4])


def test_a_race_with_dropouts_has_the_chances_of_all_its_histories():
    keys = [
        (turns, rounds, seats)
        for turns in (None, *range(5, 13))
        for rounds in (None, 2, 3, 4, 5)
        for seats in (None, (), (1,), (2,), (3,))
    ]

    def plainly(key):
        return chance_of_a_race(
            lambda squares, *rest: all(
                own in (None, true) for own, true in zip(key, (len(squares), *rest), strict=True)
            )
        )

    games = [played(turns, rounds=rounds, seats=seats) for turns, rounds, seats in keys]
    assert chances(game(RACE), games) == close(list(map(plainly, keys)))


def test_a_race_may_be_broken_off_by_any_clock():
    games = [played(**{unit: 8}, is_finished=False) for unit in ("turns", "moves")]
    games.append(played(rounds=3, is_finished=False))
    longer = chance_of_a_race(lambda squares, rounds, seats: len(squares) > 8)
    more_rounds = chance_of_a_race(lambda squares, rounds, seats: rounds > 3)
    assert chances(game(RACE), games) == close([longer, longer, more_rounds])


def test_each_row_has_its_own_number_of_players():
    games = [played(seats=(), players=count) for count in (1, 2, None)]
    assert chances(game(RACE), games) == close([(5 / 8) ** count for count in (1, 2, 3)])


SMALL = 'board.squares = 12\ndie = "d3"\nplayers.count = 2\n'
FORK = "portal = [{ from = 3, to = 8, optional = true }, { from = 9, to = 2 }]\n"


@pytest.mark.parametrize(
    "source",
    [
        SMALL + 'players.meet = "send_back"',
        SMALL + "square = [{ at = 4, miss_turns = 2 }, { at = 6, roll_again = true }]",
        SMALL + "money = { start = 5, square_cost = 1 }",
        SMALL + FORK + 'play = { style = "best", mistakes = "30%" }',
        SMALL + FORK + 'play.style = "alone"\nplayers.meet = "send_back"',
    ],
    ids=["meeting", "missed turns", "bankruptcy", "best play", "alone"],
)
def test_a_table_has_the_rounds_and_winners_that_analyze_gives(source):
    rounds, wins = metrics(source, "rounds", "seat_wins.2")
    games = [played(seats=(2,)), *(played(rounds=count) for count in range(1, 250))]
    second, *by_rounds = chances(game(source), games)
    assert second == close(float(wins), 1e-8)
    assert by_rounds @ np.arange(1, 250) == close(float(rounds), 1e-8)
    sample = whole_games(game(source), 4000)
    assert np.mean([one.lengths["rounds"] for one in sample]) == close(float(rounds), 0.04)


def test_the_endings_of_a_game_have_their_closed_forms():
    """Three death saves in a row fail with d20s of 2 to 9, and two if either is a 1."""
    saves = autotune.load_game(GAMES / "death_saves.toml")
    games = [played(1, ending="Revived"), played(2, ending="Dead"), played(3, ending="Stable")]
    assert chances(saves, games) == close([1 / 20, (1 + 8 + 8) / 400, 1 / 8])


def test_an_impossible_row_is_named_by_its_fewest_columns():
    sheet = of_games([played(10, seats=(1,)), played(9, seats=(1,)), played(10, moves=11)])
    found = likelihood_of(game(CLIMB), sheet)
    assert found.impossible == (ImpossibleRow(3, ("turns",)), ImpossibleRow(4, ("turns", "moves")))
    assert found.log_likelihood == close(log(0.5**10))
    assert found.score < found.log_likelihood


def test_a_game_too_large_to_solve_is_sampled_and_says_so():
    sheet = of_games([played(13), played(14, seats=(1,)), played(12, is_finished=False)])
    exact = likelihood_of(game(CLIMB), sheet)
    sampled = likelihood_of(too_large(CLIMB), sheet)
    assert exact.is_exact and not exact.notes
    assert not sampled.is_exact and "by sampling, since the game is too large" in sampled.notes[0]
    assert exp(sampled.log_likelihood - exact.log_likelihood) == close(1, 0.04)


def test_a_sample_proves_no_row_impossible():
    found = likelihood_of(too_large(CLIMB), of_games([played(13), played(9)]))
    assert not found.impossible and -30 < found.log_likelihood < -10


@pytest.mark.parametrize("passes", [0, 100])
def test_the_chances_are_the_same_with_shortcuts_and_without(monkeypatch, passes):
    monkeypatch.setattr("autotune.playtests.likelihood.waves._PASSES", passes)
    games = [played(12, seats=(1,)), played(11, is_finished=False), played(9)]
    in_12 = (comb(11, 8) + comb(11, 7) / 2) / 2**11  # from 19 with any roll, or from 18 with a 2
    past_11 = sum(comb(11, twos) for twos in range(9)) / 2**11
    assert chances(game(CLIMB), games) == close([in_12, past_11, 0])


def test_a_flowchart_has_its_endings():
    games = [played(ending="Win"), played(moves=1, ending="Lose")]
    assert chances(autotune.load_game(GAMES / "craps.toml"), games) == close([244 / 495, 4 / 36])


def test_a_named_square_is_a_tally():
    board = 'board.squares = 8\ndie = "d2"\nsquare = [{ at = 3, name = "Inn" }]'
    assert chances(game(board), [played(tallies={"Inn": 1})]) == close([3 / 4])


def test_pawns_that_play_alone_do_so_at_a_table_too_large_to_solve():
    """With a 2, the first player takes the ladder to the finish."""
    board = """
    board.squares = 60
    die = "d2"
    portal = [{ from = 3, to = 60, optional = true }]
    players = { count = 4, meet = "send_back" }
    play.style = "alone"
    """
    found = likelihood_of(game(board), of_games([played(1, seats=(1,))]))
    assert not found.is_exact and exp(found.log_likelihood) == close(0.5, 0.03)


def test_strong_play_is_sampled_and_says_so():
    guess = autotune.load_game(REFERENCE / "cards" / "guess.toml")
    found = likelihood_of(guess, of_games([played(seats=(2,))]))
    assert "strong play" in found.notes[0] and exp(found.log_likelihood) == close(2 / 3, 0.03)

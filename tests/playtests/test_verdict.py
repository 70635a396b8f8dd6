"""The verdict on sheets whose truth is known."""

import math

import pytest

from autotune.playtests import wording
from autotune.playtests.figures import Summary
from autotune.playtests.pace import pace_of
from autotune.playtests.sheet import PlayedGame
from autotune.playtests.verdict import verdict_of
from tests.helpers import close, game
from tests.playtests import tables


@pytest.fixture(autouse=True)
def _fewer_replicas(monkeypatch):
    monkeypatch.setattr("autotune.playtests.verdict._PLAYED_ROWS", 20_000)


def _figure(verdict, title):
    return next(one for one in verdict.figures if wording.title(one.topic) == title)


def _of_turns(turns):
    return tables.of_games(PlayedGame(0, {"turns": one}, {}) for one in turns)


def test_the_games_side_is_that_of_a_geometric_length():
    sheet = tables.lock_games(50, seed=1)
    length = _figure(verdict_of(game(tables.LOCK), sheet), "turns, on average")
    assert length.seen == close(sum(one.lengths["turns"] for one in sheet.games) / 50)
    assert length.expected == close(1 / 0.2, 0.02)
    assert length.deviation == close(math.sqrt(0.8 / 0.2**2 / 50), 0.06)


@pytest.mark.parametrize(
    ("text", "sheet", "words"),
    [
        (tables.LOCK, tables.lock_games(60, 1, luck=0.1), "real games are longer"),
        (tables.PIG, tables.pig_games(60, 1, nerve=25), "real games are"),
        (tables.RACE, tables.race_games(200, 1, snake=26), "real games are shorter"),
        (tables.DEALER, tables.dealer_logs(8, 1, six=0.8), "face is higher"),
        (tables.LOCK, _of_turns([4, 5, 6] * 15), "the number of turns varies less"),
        # The average and the spread are both right.
        (tables.LOCK, _of_turns([2, 8] * 25), "the number of turns is"),
    ],
    ids=["luck", "style", "portal", "log", "spread", "shape"],
)
def test_a_wrong_game_is_refused_with_the_reason(text, sheet, words):
    verdict = verdict_of(game(text), sheet)
    assert not verdict.agrees and wording.difference(verdict.differences[0]).startswith(words)


@pytest.mark.parametrize(
    ("text", "sheet_of"),
    [
        (tables.LOCK, lambda seed: tables.lock_games(20, seed, patience=(3, 9))),
        (tables.DEALER, lambda seed: tables.dealer_logs(1, seed, turns=40)),
    ],
    ids=["games", "turns"],
)
def test_a_true_game_is_seldom_refused(text, sheet_of):
    """Over 9 of 60 would come once in 1,400 runs. benchmarks/verdicts.py has far more sheets."""
    true = game(text)
    verdicts = [verdict_of(true, sheet_of(seed), seed, most_replicas=99) for seed in range(60)]
    assert sum(not verdict.agrees for verdict in verdicts) <= 9


def test_few_games_show_little_and_the_games_that_it_asks_for_settle_it():
    true = game(tables.LOCK)
    few = verdict_of(true, _of_turns([2, 4, 9, 1, 6]))
    assert "5 games can show only a large difference" in few.headline
    (doubt,) = few.doubts
    assert doubt.figure.topic.summary is Summary.MEAN and doubt.noticed == close(0.5, 0.03)
    # A lone test of the mean would take (1.96 + 0.84)² * 20 / 0.5² = 627 games.
    assert 627 < doubt.more_games < 2 * 627
    enough = verdict_of(true, tables.lock_games(5 + doubt.more_games + 300, seed=1))
    assert enough.agrees and not enough.doubts


def test_a_gap_that_may_be_luck_comes_with_the_games_that_would_show_it():
    turns = [1, 2, 3, 5, 6, 8, 9, 11, 13, 17]
    verdict = verdict_of(game(tables.LOCK), _of_turns(turns))
    assert verdict.agrees and verdict.hint.figure.seen == close(7.5)
    again = math.ceil(verdict.hint.more_games / len(turns))
    assert not verdict_of(game(tables.LOCK), _of_turns(turns * (1 + again))).agrees


def test_a_row_against_the_rules_is_named_and_the_rest_is_judged_without_it():
    sheet = tables.pig_games(30, seed=2)
    slip = PlayedGame(32, {"turns": 4}, {}, seats=(1,))  # the fourth turn is seat 2's
    verdict = verdict_of(game(tables.PIG), sheet._replace(games=(*sheet.games, slip)))
    assert [one.row for one in verdict.against_the_rules] == [32]
    assert verdict.explains_the_rest and not verdict.agrees
    assert _figure(verdict, "turns, on average").cells == 30


def test_a_row_that_other_players_could_produce_is_not_against_the_rules():
    hasty = PlayedGame(2, {"turns": 1}, {})  # who holds at 10 can't reach 30 in a turn
    verdict = verdict_of(game(tables.PIG), tables.of_games([hasty]))
    assert [one.row for one in verdict.against_the_players] == [2]
    assert not verdict.against_the_rules and not verdict.agrees


def test_a_row_that_can_be_but_hardly_ever_is_gets_named():
    verdict = verdict_of(game(tables.LOCK), _of_turns([3, 5, 120, 2, 7]))
    assert [one.row for one in verdict.unmatched] == [4] and not verdict.against_the_rules


def test_an_ending_that_is_noted_only_for_a_loss_is_no_difference():
    text = """rules.turn = '''
face = roll(4)
if face <= 2:
    win()
elif face == 3:
    lose("Flood")
lose("Fire")'''"""
    won = PlayedGame(0, {}, {}, seats=(1,))
    lost = [PlayedGame(0, {}, {}, seats=(), ending=name) for name in ("Flood", "Fire")]
    verdict = verdict_of(game(text), tables.of_games([won, won, *lost] * 20))
    assert verdict.agrees and _figure(verdict, 'the ending is "Fire"').expected == close(0.5, 0.03)


def test_the_pace_is_all_the_seconds_over_all_the_moves():
    games = [PlayedGame(0, {"moves": 10}, {}, 1.0), PlayedGame(0, {"moves": 30}, {}, 5.0)]
    untimed = PlayedGame(0, {"moves": 99}, {})
    pace = pace_of(game(tables.LOCK), tables.of_games([*games, untimed]))
    assert (pace.seconds, pace.games, pace.counts_moves) == (9, 2, True)


def test_moves_that_nobody_counted_are_worked_out_from_the_turns():
    pace = pace_of(game(tables.PIG), tables.pig_games(200, seed=1, seconds=7))
    assert pace.interval[0] < 7 < pace.interval[1] < 1.1 * pace.interval[0]

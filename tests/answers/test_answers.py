"""One protocol for every game: where each query goes, and that solving and playing agree."""

from dataclasses import replace

import pytest

import autotune
from autotune.answers.answers import answers_of
from autotune.core.errors import InputError
from autotune.core.estimate import Basis
from autotune.metrics.evaluator import estimates_of
from autotune.metrics.registry import find_metric
from autotune.metrics.usual import usual_metrics
from autotune.process import queries as ask
from tests.helpers import close, game

# In each of these a player finishes with a chance of a half in every turn. So one alone takes 2
# turns; and of two, the first wins 2/3 of the games, which last 4/3 rounds.
BOARD = """
board.squares = 3
die.faces = [1, 2]
portal = [{ from = 2, to = 1 }]
players.count = 2
"""
TIED = BOARD + (
    'square = [{ at = 1, effect = "nudge" }]\n'
    'effects.nudge.do = "seen = min(seen + 1, 50) if opponent.square > 0 else 0"\n'
    "counters.seen = 0\n"
)
GAMES = {
    "a race": BOARD,
    "pawns that meet": BOARD + 'players.meet = "send_back"',
    "effects that name a rival": TIED,
    "rules": 'players.count = 2\nrules.turn = "if chance(0.5):\\n    win()"',
}
OF_THE_TABLE = {ask.SeatWins(1): 2 / 3, ask.TableTotal("rounds"): 4 / 3}


def fits(estimate, true):
    low, high = estimate.interval
    return estimate.basis is Basis.SAMPLED and abs(estimate.value - true) < high - low < 0.2


@pytest.mark.parametrize("name", GAMES)
def test_each_kind_of_table_is_solved_and_played_by_the_same_queries(name):
    answers = answers_of(game(GAMES[name]))
    played = answers.played(5_000, seed=1)
    for query, true in (OF_THE_TABLE | {ask.Total(ask.TURNS): 2}).items():
        assert answers.answer(query).value == close(true)
        assert fits(played.answer(query), true)
    assert (answers.games, played.games) == (0, 5_000)
    values, chances, games = played.distribution(ask.ROUNDS)
    assert (values[0], chances[0], games) == (1, close(3 / 4, abs=0.03), 5_000)


def test_a_table_that_is_too_large_is_played_while_its_lone_pawn_is_solved():
    counts = TIED.replace("min(seen + 1, 50) if opponent.square > 0 else 0", "seen + seat - 1")
    tied = replace(game(counts + 'figures.pace = "rounds / turns"'), most_positions=40)
    answers = answers_of(tied, games=5_000)
    names = ("turns", "first_player_wins", "pace")
    found = estimates_of(answers, [find_metric(name, tied, "", "") for name in names])
    assert (found["turns"].basis, found["turns"].value) == (Basis.EXACT, close(2))
    assert fits(found["first_player_wins"], 2 / 3) and fits(found["pace"], 2 / 3)


def test_a_played_pawn_never_says_that_its_board_has_no_portals():
    text = TIED.replace("min(seen + 1, 50) if opponent.square > 0 else 0", "seen + 1")
    hoard = replace(game(text), most_positions=40)
    answers = answers_of(hoard, games=100)
    [uses] = estimates_of(answers, [find_metric("portal_use_max", hoard, "", "")]).values()
    assert (uses.basis, uses.why) == (Basis.UNKNOWN, "can't be found by playing.")
    assert not any("portal" in metric.name for metric in usual_metrics(hoard, answers))


def counting_to(last):
    turn = f"n += 1\nif roll(2) == 1 and n >= {last}:\n    n = 1 / 0"
    return {"counters": {"n": 0}, "rules": {"turn": turn}}


def test_loading_finds_a_fault_that_is_quick_to_find_and_leaves_a_deep_one():
    with pytest.raises(InputError, match="divide"):
        autotune.load_game(counting_to(1_000))
    deep = autotune.load_game(counting_to(50_000))
    with pytest.raises(InputError, match="divide"):
        autotune.analyze(deep, ["turns"])


def test_loading_finds_a_loop_of_portals():
    portals = [{"from": 3, "to": 5}, {"from": 5, "to": 3}]
    with pytest.raises(InputError, match="loop"):
        autotune.load_game({"board": {"squares": 9}, "portal": portals})


def test_loading_leaves_best_play_of_a_large_game_for_later(monkeypatch):
    monkeypatch.setattr("autotune.solver.best_play.optimize", None)
    turn = "n += roll(20) if choose(1, 2) == 1 else 1\nif n >= 2000:\n    win()"
    assert autotune.load_game({"counters": {"n": 0}, "rules": {"turn": turn}}).chooses

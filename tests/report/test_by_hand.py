"""Games that are played by hand come out as the solver says."""

import numpy as np
import pytest

from autotune.report.by_hand import by_hand
from tests.helpers import GAMES, game, metrics

FORK = """
board.squares = 12
portal = [{ from = 3, to = 9, optional = true, cost = 3 }]
square = [{ at = 4, next = [5, 8] }, { at = [8, 10], hole = true }]
money = { start = 4, square_cost = 1 }
"""
TABLE = """
board.squares = 9
players = { count = 2, meet = "send_back" }
square = [{ at = 4, miss_turns = 2 }]
"""
EVENT = 'board = { squares = 6, overshoot = "wrap", rolls = 4 }'
PIG = (GAMES / "pig.toml").read_text().replace("goal = 100", "goal = 9")
CRAPS = (GAMES / "craps.toml").read_text()


def played(loaded, seed):
    """With the advice always taken."""
    hand, rolls = by_hand(loaded, seed), 0
    moment = next(hand)
    while moment.seat:
        rolls += not moment.options
        moment = hand.send(moment.best[0] if moment.options else 0)
    return moment, rolls


@pytest.mark.parametrize(
    ("text", "name", "outcome"),
    [
        (FORK, "wins", lambda last, rolls: last.places == [12]),
        (TABLE, "first_player_wins", lambda last, rolls: "seat 1 wins" in last.lines[-1]),
        (EVENT, "moves", lambda last, rolls: rolls),
        (CRAPS, "moves", lambda last, rolls: rolls),
        (PIG, "first_player_wins", lambda last, rolls: "seat 1 wins" in last.lines[-1]),
    ],
    ids=["a fork", "a table", "an event", "craps", "pig"],
)
def test_by_hand(text, name, outcome):
    loaded = game(text)
    seen = np.array([outcome(*played(loaded, seed)) for seed in range(250)], float)
    assert abs(seen.mean() - metrics(text, name)) <= 3.5 * seen.std() / 250**0.5 + 1e-9


def test_a_choice_against_the_advice_is_followed():
    hand = by_hand(game(PIG), 3)
    moment = next(hand)
    while not moment.options:
        moment = hand.send(0)
    assert moment.options[moment.best[0]] == "roll"
    assert "score of seat" in hand.send(moment.options.index("hold")).lines[0]

"""The Play tab. Games that are played by hand come out as the solver says."""

import numpy as np
import pytest

from autotune.studio.play_session import PlaySession, lineup_for
from tests.engine.kinds import TOO_LARGE
from tests.helpers import GAMES, game, metrics, write
from tests.studio.asking import asker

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


def played(lineup, seed):
    """With the advice always taken."""
    session = PlaySession(lineup, seed)
    rolls = 0
    while not session.is_over:
        state = session.state
        rolls += state.is_move
        sight = state.seen_by(state.seat)
        session.press(lineup.best(state.seat).advice(sight).best[0] if sight.options else 0)
    return session.moment(False), rolls


@pytest.mark.parametrize(
    ("text", "name", "outcome"),
    [
        (FORK, "wins", lambda last, rolls: last["places"] == [12]),
        (TABLE, "first_player_wins", lambda last, rolls: "seat 1 wins" in last["prompt"]),
        (EVENT, "moves", lambda last, rolls: rolls),
        (CRAPS, "moves", lambda last, rolls: rolls),
        (PIG, "first_player_wins", lambda last, rolls: "seat 1 wins" in last["prompt"]),
    ],
    ids=["a fork", "a table", "an event", "craps", "pig"],
)
def test_by_hand(text, name, outcome):
    lineup = lineup_for(game(text), None, None)
    seen = np.array([outcome(*played(lineup, seed)) for seed in range(250)], float)
    assert abs(seen.mean() - metrics(text, name)) <= 3.5 * seen.std() / 250**0.5 + 1e-9


def test_a_choice_against_the_advice_is_followed():
    session = PlaySession(lineup_for(game(PIG), None, None), 3)
    while not (moment := session.moment(True))["options"]:
        session.press(0)
    assert moment["options"][moment["best"][0]] == "roll"
    session.press(moment["options"].index("hold"))
    assert "; score up" in session.new_lines[0]


def test_a_choice_shows_whose_it_is_and_what_it_hangs_on_and_costs():
    ask = asker(write("pig.toml", PIG.replace('roll("d6")', "roll([4])")))
    assert [seat["player"] for seat in ask("play", anew=True, seats=[])["seats"]] == [None, "best"]
    moment = ask("play", advice=False)
    assert (moment["prompt"], moment["advice"]) == ("Seat 1 to choose, with pot at 4.", [])
    assert moment["costs"] == ["", "Score up 4, to 4. The turn ends."]
    assert ask("play", look=True)["advice"] == ["100% to win", "0% to win"]
    assert ask("play", option=7)["options"] == ["roll", "hold"]
    last = ask("play", option=1)  # and the other seat plays by itself
    assert (last["seat"], last["lines"][-1]) == (0, "The game is over: seat 2 wins.")


def test_a_toll_has_its_price():
    ask = asker(write("toll.toml", "die.faces = [2]" + FORK))
    ask("play", anew=True)
    moment = ask("play")
    assert moment["options"] == ["the portal on 3", "stay on 3"]
    assert moment["costs"] == ["Climbs the ladder to 9; pays 3; now has 0.", "Now has 3."]


def test_with_no_person_each_press_is_a_turn():
    ask = asker(write("race.toml", "board.squares = 50\nplayers.count = 2"))
    assert ask("play", anew=True, seats=["random", "random"])["press"] == "Go on"
    assert [ask("play")["lines"][0][:6] for _ in range(3)] == ["Seat 1", "Seat 2", "Seat 1"]


def test_a_choice_that_best_play_cannot_reach_comes_to_the_person():
    session = PlaySession(lineup_for(game(TOO_LARGE), ["best", None], None), 0)
    assert "out of reach for this game. Choose for seat 1" in session.moment(False)["note"]
    session.press(1)
    assert "chooses “low”" in session.new_lines[0]

"""Every candidate has the kind of player that the designer's own game has."""

import pytest

import autotune
from autotune.core.errors import InputError
from autotune.process.positions import PlayedStrongly
from autotune.search.spaces.shape import Candidate
from autotune.tuning import load_problem
from tests.helpers import goal, write

# It has about `reach` positions.
COUNTING = """
numbers.reach = 10
counters.n = 0
rules.turn = '''
n += choose(1, 2)
if n >= reach:
    win()
'''
"""


@pytest.fixture(autouse=True)
def _small_limit_and_no_learning(monkeypatch):
    monkeypatch.setattr("autotune.core.limits.STATES", 500)
    monkeypatch.setattr("autotune.learner.player.learn", lambda *_: pytest.fail("it learned"))


def test_a_sweep_of_a_solved_game_refuses_a_point_beyond_best_play(cli):
    ran = cli("sweep", write("game.toml", COUNTING), "--vary", "numbers.reach=10,9000")
    assert (ran.status, "too large for best play" in " ".join(ran.out.split())) == (0, True)


def test_a_search_of_a_solved_duel_is_not_given_a_third_player():
    text = "goals.turns.min = 4\nvary.players.count = [2, 3]"
    with pytest.raises(InputError, match="no single meaning"):
        autotune.tune(goal(text, "players.count = 2" + COUNTING))


def test_a_small_candidate_of_a_large_game_is_not_listed(monkeypatch):
    text = "goals.turns.min = 4\nvary.numbers.reach.choices = [10, 9000]"
    space = load_problem(goal(text, COUNTING.replace("= 10", "= 9000"))).space
    monkeypatch.setattr("autotune.games.rules_game.positions_of", lambda *_: pytest.fail("listed"))
    small = Candidate((0,), ())
    with pytest.raises(PlayedStrongly):
        space.chain(small)
    assert space.document(small)["play"] == {"style": "strong"}

"""Best play beside strong play."""

from functools import cache

import pytest

import autotune
from autotune.answers.answers import answers_of
from autotune.core.errors import InputError
from tests.helpers import REFERENCE
from tests.learner.games import is_about, pig, strongly
from tests.learner.weighing import choices_in

GOAL = 12
WEAK = 0.00025  # an effort that leaves best play something to make use of


def holds_of(strong, seat):
    """By (own score, the other's, pot): whether it holds. It is asked, and nothing is filled in."""
    network = strong.learned(jobs=1).network
    holds = {}
    for choice in choices_in(strong.program, network, seats=[seat]):
        names = choice.names
        scores = (names[f"score of seat {seat}"], names[f"score of seat {3 - seat}"])
        holds[(*scores, names["pot"])] = choice.picked == 1
    return holds


def plain_best_reply(holds, strong_moves_first):
    """The chance that strong play wins, by value iteration."""
    starts = [
        (ours, theirs, its) for ours in range(GOAL) for theirs in range(GOAL) for its in (0, 1)
    ]
    at_start = dict.fromkeys(starts, 0.5)  # by the mover's score, the other's, and who moves

    def rolling(own, other, is_strong):
        @cache
        def roll(pot):
            total = 1 - at_start[other, own, not is_strong]
            for more in range(pot + 2, pot + 7):
                total += 1 if own + more >= GOAL else choose(more)
            return total / 6

        def choose(pot):
            hold = 1 - at_start[other, own + pot, not is_strong]
            if is_strong:
                return hold if holds.get((own, other, pot)) else roll(pot)
            return max(hold, roll(pot))

        return roll(0)

    for _ in range(25):
        for start in reversed(starts):
            at_start[start] = rolling(*start)
    return at_start[0, 0, 1] if strong_moves_first else 1 - at_start[0, 0, 0]


@pytest.mark.parametrize("seat", [1, 2])
def test_best_play_is_the_best_reply_to_strong_play(seat):
    styles = ["strong", "best"] if seat == 1 else ["best", "strong"]
    loaded = strongly(pig(GOAL), style=styles, effort=WEAK)
    holds = holds_of(answers_of(loaded).strong, seat)
    assert any(holds.values())
    wins = plain_best_reply(holds, strong_moves_first=seat == 1)
    assert is_about(loaded, "first_player_wins", wins if seat == 1 else 1 - wins)


def test_it_foresees_what_strong_play_will_take():
    """Against a seat that chose at random, the trap would be better than the toss."""
    text = """
    players.count = 2
    rules.turn = '''
    if seat == 1 and choose("toss", "trap") == "toss":
        win(player(0) if chance(0.3) else opponent)
    if seat == 2:
        win(player(0) if choose(1, 2, 3, 4) == 3 else opponent)
    '''
    """.replace("\n    ", "\n")
    assert is_about(strongly(text, style=["best", "strong"]), "first_player_wins", 0.3)
    # Best play doesn't plan for mistakes, so it only takes the trap by one of its own.
    careless = strongly(text, style=["best", "strong"], mistakes="40%")
    assert is_about(careless, "first_player_wins", 0.8 * 0.3 + 0.2 * (0.4 * 3 / 4))


def test_its_figures_are_sampled_and_come_with_the_evidence():
    found = autotune.analyze(strongly(pig(4), style=["strong", "best"]))
    assert "first_player_wins" in found.intervals
    assert found.strong_play


def test_on_a_board():
    text = """
    board.squares = 4
    die.roll = "d1"
    square = [{ at = 1, next = [2, 4] }]
    players = { count = 2, meet = "send_back" }
    """
    assert is_about(strongly(text, style=["strong", "best"]), "first_player_wins", 1)


def test_a_game_that_cannot_be_listed_is_refused():
    text = """
    players.count = 2
    counters.dice = [0]
    rules.turn = 'dice = roll_each(40, "d20"); win(player(choose(0, 1)))'
    """
    with pytest.raises(InputError, match="too large for best play") as refused:
        autotune.analyze(strongly(text, style=["strong", "best"]))
    assert refused.value.key == "play.style"


def test_so_is_one_with_a_hidden_pile():
    with pytest.raises(InputError, match="hidden pile"):
        strongly((REFERENCE / "cards" / "guess.toml").read_text(), style=["strong", "best"])

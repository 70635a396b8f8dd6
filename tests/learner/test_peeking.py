"""Strong play goes by what its seat can see, and by nothing else."""

import random
from collections import defaultdict
from textwrap import indent

import numpy as np
import pytest

from autotune.learner.outlook import Outlook
from autotune.learner.peeking import Blinkers
from autotune.rules.kernels import codes
from tests.helpers import game
from tests.learner.weighing import choices_in, sensitive_network

NETWORK = sensitive_network()

# Each `ASK` becomes a question of its own, and each `SAME` one that the step shares.
STEPS = {
    "a guess": "if choose(cards, ASK) in opponent.hand:\n    points += 1",
    "a guess that wins": "if choose(cards, ASK) in opponent.hand:\n    win()",
    "a guess at the vault": "points += count(vault, choose(cards, ASK))",
    "a guess that is tallied": 'tally("hits", count(opponent.hand, choose(cards, ASK)))',
    "a secret in a name": (
        'suns = count(opponent.hand, "Sun")\nif choose(0, 1, ASK) == suns:\n    points += 1'
    ),
    "a secret in no name": 'points += count(vault, "Sun") * choose(0, 1, ASK)',
    "a secret from a test": (
        'has = 0\nif "Moon" in vault:\n    has = 1\npoints += has == choose(0, 1, ASK)'
    ),
    "a secret for after a roll": (
        'moons = choose(1, 2, ASK) * count(opponent.hand, "Moon")\npoints += chance(moons / 9)'
    ),
    "a card that goes by unseen": (
        "if len(deck):\n    card = draw(deck)\n    put(card, vault)\n"
        "    points += choose(cards, ASK) == card"
    ),
    "a card that is looked at": (
        "if len(deck):\n    seen_card = draw(deck)\n"
        '    if choose("keep", "bury", ASK) == "keep":\n        put(seen_card, hand)\n'
        "    else:\n        put(seen_card, vault)"
    ),
    "a question in each branch": (
        'if "Sun" in opponent.hand:\n    points += choose(0, 1, SAME)\n'
        "else:\n    points += 1 - choose(0, 1, SAME)"
    ),
    "a name for one branch": (
        'stake = turns + 1\nif "Sun" in vault:\n    points += stake * choose(0, 1, SAME)\n'
        "else:\n    points -= choose(0, 1, SAME)"
    ),
    "a question in each half of a formula": (
        'points += choose(0, 1, SAME) if "Moon" in opponent.hand else -choose(0, 1, SAME)'
    ),
    "a theft of one card": "deal(player(choose(1, 2, ASK)).hand, hand, 1)",
    "a theft of a hand": "if choose(0, 1, ASK):\n    deal(opponent.hand, hand)",
    "a raid on the vault": "if choose(0, 1, ASK):\n    deal(vault, hand)",
    "a hand that is shown": "if choose(0, 1, ASK):\n    deal(opponent.hand, table)",
    "a size that tells": (
        'whose = count(vault, "Sun")\npoints += choose(0, 1, ASK) * len(player(whose).hand)'
    ),
    "a card that is played": (
        "if len(hand):\n    seen_play = choose(hand, ASK)\n"
        "    take(seen_play, hand)\n    put(seen_play, table)"
    ),
    "a draw": "if choose(0, 1, ASK):\n    deal(deck, hand, 1)",
    "a showdown": "if choose(0, 1, ASK):\n    highest_wins(sum(card.rank for card in hand))",
    "a turn that the next hand may end": (
        'if "Moon" in hand and turns == 1:\n    win()\npoints += choose(0, 1, ASK)'
    ),
}


def hidden_game(steps, players=2, turns=2, play=None):
    body = "\n".join(
        STEPS[step].replace("SAME", f'ask="same{at}"').replace("ASK", f'ask="ask{at}"')
        for at, step in enumerate(steps)
    )
    dealing = "deal(deck, vault, 1)\ndeal(deck, opponent.hand, 1)\ndeal(deck, hand, 2)"
    ending = f"turns += 1\nif turns == {turns}:\n    highest_wins(points)"
    cards = [{"name": "Sun", "count": 3, "rank": 2}, {"name": "Moon", "count": 2, "rank": 1}]
    return game(
        {
            "tables": {"cards": cards},
            "counters": {"turns": 0},
            "piles": {
                "deck": {"of": "cards", "start": "count", "hidden": True},
                "vault": {"of": "cards", "hidden": True},
                "table": {"of": "cards"},
            },
            "players": {
                "count": players,
                "counters": {"points": 0},
                "piles": {"hand": {"of": "cards", "hidden": True}},
            },
            "rules": {"turn": f"if turns == 0:\n{indent(dealing, '    ')}\n{body}\n{ending}"},
            "play": play or {"style": "random"},
        }
    )


def sights_that_leak(program):
    by_sight = defaultdict(list)
    for choice in choices_in(program, NETWORK):
        by_sight[choice.sight].append(choice)
    assert any(len({one.truth for one in alike}) > 1 for alike in by_sight.values())
    return [
        sight
        for sight, alike in by_sight.items()
        if len({(one.picked, one.values) for one in alike}) > 1
    ]


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("step", STEPS)
def test_positions_that_look_alike_get_the_same_choice_and_values(step, players):
    assert not sights_that_leak(hidden_game([step], players).program)


@pytest.mark.parametrize("seed", range(25))
def test_the_same_in_random_games(seed):
    dice = random.Random(seed)
    steps = dice.sample(list(STEPS), 3)
    assert not sights_that_leak(hidden_game(steps, dice.choice([2, 3])).program)


@pytest.mark.parametrize("step", ["a guess", "a theft of one card", "a question in each branch"])
def test_a_player_that_always_looked_ahead_would_be_caught(step, monkeypatch):
    program = hidden_game([step]).program
    monkeypatch.setattr(Blinkers, "looks_ahead", lambda _: np.ones(len(program.code), np.int64))
    assert sights_that_leak(program)


def test_it_sees_its_own_hand_and_the_card_that_it_has_drawn():
    choices = list(choices_in(hidden_game(["a card that is looked at"]).program, NETWORK))
    assert len({one.values for one in choices}) == len({one.sight for one in choices})


def test_it_looks_ahead_where_that_shows_nothing():
    program = hidden_game(["a draw"]).program
    [choice] = np.flatnonzero(program.code["op"] == codes.CHOOSE)
    assert Outlook(program, None).weigher(program.machine(), NETWORK).looks_ahead[choice]


def values_of_the_first_seat(loaded):
    return {one.sight: one.values for one in choices_in(loaded.program, NETWORK, seats=[1])}


def test_a_style_that_reads_its_own_hand_changes_nothing_that_strong_play_sees():
    styles = {"sunny": '1 if "Sun" in hand else 0'}
    alone = hidden_game(["a draw"], turns=3)
    beside = hidden_game(["a draw"], turns=3, play={"style": ["random", "sunny"], "styles": styles})
    assert values_of_the_first_seat(beside).items() <= values_of_the_first_seat(alone).items()


def test_nor_does_one_that_reads_a_name_which_the_turn_is_done_with():
    text = """
        players = { count = 2, counters = { points = 0 } }
        counters = { turns = 0 }
        rules.turn = '''
        bet = choose(1, 2, ask="bet")
        points += bet
        points += roll("d2")
        points += choose(0, 1, ask="extra")
        turns += 1
        if turns == 3:
            highest_wins(points % 3)
        '''
        play.styles.echo = { bet = "1", extra = "bet - 1" }
    """.replace("\n        ", "\n")
    alone = values_of_the_first_seat(game(f'{text}\nplay.style = "random"'))
    beside = values_of_the_first_seat(game(f'{text}\nplay.style = ["random", "echo"]'))
    assert beside.items() <= alone.items()

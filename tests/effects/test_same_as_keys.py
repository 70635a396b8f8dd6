"""The interpreter and the board's fast paths give the same figures for the same game."""

from random import Random

import pytest

import autotune
from tests.effects.boards import random_board
from tests.helpers import close, game

OF_ONE_PAWN = ["visits.3", "reach.4", "square_after.3", "money_after.3", "cost_after.3"]
AT_THE_TABLE = ["first_player_wins", "seat_wins.2", "nobody_wins", "rounds"]


def assert_alike(plain, with_effects, names):
    expected = autotune.analyze(game(plain), names)
    found = autotune.analyze(game(with_effects), names)
    assert not expected.intervals and not found.intervals
    for name, value in expected.metrics.items():
        wanted = None if value is None else close(value, rel=1e-8, abs=1e-10)
        assert found.metrics[name] == wanted, name


def playable_board(seed, **options):
    random = Random(seed)
    while True:
        document = random_board(random, **options)
        try:
            return document, autotune.analyze(game(document))
        except autotune.InputError:
            continue


@pytest.mark.parametrize("chooses", [False, True])
@pytest.mark.parametrize("seed", range(20))
def test_one_pawn(seed, chooses):
    document, usual = playable_board(seed, chooses=chooses)
    idle = {"effects": {"idle": {"do": "pass"}}}
    assert_alike(document, document | idle, [*usual.metrics, *OF_ONE_PAWN])


@pytest.mark.parametrize("seed", range(16))
def test_the_whole_table(seed):
    random = Random(seed)
    document = random_board(random, seats=2, chooses=seed % 4 == 0)
    document["portal"][0]["to"] = document["board"]["squares"]  # so that it makes no loop
    if seed % 2:
        document["money"]["win_at"] = 10  # or some of these balances could grow without end
    document["play"] = {"style": ["best", "random"]}
    names = [*AT_THE_TABLE, "meetings"] if "meet" in document["players"] else AT_THE_TABLE
    idle = {"effects": {"idle": {"do": "here = seat"}}}
    assert_alike(document, document | idle, names)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    ("key", "text"),
    [
        ({"money": -2}, "money -= 2"),
        ({"money": [1, -3]}, "money += roll([1, -3])"),
        ({"move": 2}, "move(3)\nmove(-1)"),
        ({"miss_turns": 2}, "miss_turns(2)"),
        ({"roll_again": True}, "roll_again()"),
        ({"hole": True}, "lose()"),
    ],
)
def test_an_effect_can_do_what_a_key_does(key, text, seed):
    document, _ = playable_board(seed)
    del document["square"][0]
    taken = {square["at"] for square in document["square"]} | {document["portal"][0]["from"]}
    at = min(set(range(2, document["board"]["squares"])) - taken)
    plain = document | {"square": [*document["square"], {"at": at} | key]}
    with_effect = document | {
        "square": [*document["square"], {"at": at, "effect": "own"}],
        "effects": {"own": {"do": text}},
    }
    names = ["moves", "turns", "cost", "finish", "finish_before_bankruptcy", "moves_played"]
    assert_alike(plain, with_effect, names)

"""The words of a game. With a die of one face, each story can be worked out by hand."""

import re

import pytest

from autotune.engine.best import ChoiceAdvice
from autotune.process.play import PlayAim
from autotune.report.advising import worth_words
from autotune.report.one_game import told
from tests.engine.kinds import loaded
from tests.helpers import game

TWO = "board.squares = 6\ndie.faces = [2]\n"
STORIES = {
    "a blocked pawn pays nothing": (
        TWO + "money.start = 10\nsquare = [{ at = 3, money = -5 }]\n"
        "players = { count = 2, meet = 'block' }",
        "Seat 1 rolls 2; moves to 3; pays 5; now has 5.",
        "Seat 2 rolls 2; moves to 3; is blocked by seat 1, and goes back to 1.",
    ),
    "a pawn is sent back": (
        "board.squares = 4\ndie.faces = [2]\nplayers = { count = 2, meet = 'send_back' }",
        "Seat 1 rolls 2; moves to 3.",
        "Seat 2 rolls 2; moves to 3; sends seat 1 back to 1.",
    ),
    "a turn is missed": (
        TWO + "square = [{ at = 3, name = 'Inn', miss_turns = 1 }, { at = 5, roll_again = true }]",
        "Rolls 2; moves to 3 (Inn); will miss 1 turn.",
        "Misses a turn.",
        "Rolls 2; moves to 5; goes again.",
    ),
    "the last seat that is left": (
        TWO + "players.count = 2\nmoney = { start = 1, square_cost = 2 }",
        "Seat 1 rolls 2; moves to 3; pays 2; is 1 short; is bankrupt, and is out.",
        "Seat 2 rolls 2; moves to 3; pays 2; is 1 short; is bankrupt, and is out.",
        "The game is over: nobody wins.",
    ),
    "a card": (
        TWO + "square = [{ at = 3, deck = 'luck' }]\n"
        "decks.luck.cards = [{ go_to = 6, name = 'Taxi' }]\nplayers.count = 2",
        "Seat 1 rolls 2; moves to 3; draws “Taxi: go to 6” from luck; moves to 6.",
        "The game is over: seat 1 wins.",
    ),
    "an effect": (
        TWO + "square = [{ at = 3, effect = 'rob' }]\nmoney.start = 9\nnumbers.loot = 4\n"
        "players = { count = 2, counters = { crimes = 0 } }\n"
        "effects.rob.words = 'Take {loot} from your rival.'\n"
        "effects.rob.do = 'crimes += 1; money += loot; opponent.money -= 4; opponent.square = 2'",
        "Seat 1 rolls 2; moves to 3; reads “Take 4 from your rival”; seat 2's money down 4, to 5; "
        "seat 1's crimes up 1, to 1; seat 1 collects 4; seat 2 is put on 2; seat 1 now has 13.",
    ),
}


@pytest.mark.parametrize("name", STORIES)
def test_what_happened_and_to_whom(name):
    text, *story = STORIES[name]
    lines = [line[9:] for line in told(game(text), 0, 4)]
    assert lines[1 : len(story) + 1] == story


def test_a_flower_has_real_rolls_and_names():
    flower = loaded("a flower")
    lines = [line for seed in range(8) for line in told(flower, seed, 50)]
    said = r"Rolls (\d); (moves to|stays on) (Rain|Sun|Fair|Storm) \(hex \d\)\."
    moves = [re.fullmatch(said, line[9:]) for line in lines if "Rolls" in line]
    assert {move[1] for move in moves} == set("123456")
    assert all(move[2] == "stays on" for move in moves if move[1] == "6")
    assert lines[-1].endswith("The game is over: it ends on Storm (hex 3).")


def test_a_long_game_is_cut_short():
    ring = game("board = { squares = 6, overshoot = 'wrap' }\nplayers.count = 2")
    lines = told(ring, 0, 3)
    assert len(lines) == 5 and lines[-1].endswith("goes on after 3 moves (--moves).")


@pytest.mark.parametrize(
    ("aim", "worths", "words"),
    [
        (None, [0.391, 0.6], ["39% to win", "60% to win"]),
        (None, [0.3912, 0.3938], ["39.1% to win", "39.4% to win"]),
        (None, [0.001, 0.999], ["under 1% to win", "over 99% to win"]),
        (None, [0, 1], ["0% to win", "100% to win"]),
        ("turns", [4.26, float("nan")], ["3.3 more turns, on average", "may never end"]),
        ("moves", [1, 11], ["1 more move, on average", "11 more moves, on average"]),
        ("total.gems", [2, 4.5], ["2 more gems, on average", "4.5 more gems, on average"]),
        ("ends_at.Home", [0.5, 0.25], ["50% to end at Home", "25% to end at Home"]),
    ],
)
def test_advice(aim, worths, words):
    assert (
        worth_words(ChoiceAdvice([0], worths, aim and PlayAim(aim, None, 1), worths, [], False))
        == words
    )

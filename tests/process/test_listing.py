"""The index of keys, and listing that outgrows its room."""

from fractions import Fraction
from random import Random

import numpy as np

from autotune.core.jit import hot
from autotune.process.kernels.keys import MISSING, copy_keys, mark_of, new_keys, number_of
from autotune.process.positions import positions_of
from tests.helpers import close, game, metrics


@hot
def _number(keys, key, collides):
    return number_of(keys, key, 7 if collides else mark_of(key), True)


def test_keys_are_numbered_as_by_a_dict_even_if_their_hashes_collide():
    random = Random(0)
    keys = new_keys(40, 200)
    known = {}
    for _ in range(600):
        length = random.randint(1, 3)
        key = (length, *random.choices([-(2**62), -1, 0, 5], k=length))
        words = np.array(key).view(np.uint64)
        if len(known) == 40 == len(keys.begins) - 1 and key not in known:
            assert _number(keys, words, length == 2) == MISSING
            full, keys = keys, new_keys(100, 400)
            copy_keys(full, keys)
        assert _number(keys, words, length == 2) == known.setdefault(key, len(known))
    assert len(known) > 40


def test_a_game_that_outgrows_two_rooms_has_each_position_and_step_once():
    """Each result of the roll has a deed of its own too."""
    sides = 6_000
    turn = f"if not n:\n  n = roll({sides})\n  tally('t', n)\nelif chance(1 / n):\n  win()"
    rules = {"counters": {"n": 0}, "rules": {"turn": turn}}
    process = positions_of(game(rules).program).process
    assert len(process.nodes) == 2 + 2 * sides  # the start, the roll; each n's chance and ending
    assert np.diff(process.first).sum() == len(process.target) == 1 + sides + 2 * sides - 1
    mean = Fraction(sides + 1, 2)
    assert metrics(rules, "total.t", "turns") == close([mean, mean + 1])

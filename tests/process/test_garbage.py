import gc
import weakref

from autotune.process import garbage
from tests.helpers import game

CLIMB = "counters.n = 0\nrules.turn = '''\nn += roll(6)\nif n >= {goal}:\n    win()\n'''"


def test_a_game_that_nobody_holds_is_freed_once_much_has_been_listed(monkeypatch):
    monkeypatch.setattr(garbage, "_MOST_NODES", 50)
    gc.disable()
    try:
        old = weakref.ref(game(CLIMB.format(goal=100)).chain)
        assert old()  # or else nothing needs collecting
        assert game(CLIMB.format(goal=10)).chain
        assert not old()
    finally:
        gc.enable()

"""A player is learned once, and is never taken for that of another game."""

import random
import tomllib

import numpy as np
import pytest

from autotune.learner import keeping
from autotune.learner.keeping import kept_player, name_of, player_for
from tests.helpers import REFERENCE
from tests.learner.games import lesson_in, pig, strongly

pytestmark = pytest.mark.usefixtures("players")

TEXT = """
name = "The well"
numbers.depth = 3
counters.at = 0
numbers.rope = { slip = 1, grip = 2 }
tables.cards = [{ name = "Frog", count = 2, leap = 1 }, { name = "Eel", count = 9, leap = 2 }]
piles.deck = { of = "cards", start = "count" }
rules.turn = '''
at += (pick(rope) == "grip") + roll("d2") if choose("climb", "draw") == "climb" else draw(deck).leap
if at >= depth:
    end()
'''
play.aim.minimize = "turns"
"""


def forget():
    """As a new command would have."""
    keeping._at_hand.clear()


def is_same(one, other):
    facts = [vars(player) | {"network": None} for player in (one, other)]
    arrays = (vars(player.network) for player in (one, other))
    ours, theirs = ({name: own[name] for name in ("weights", "row_of", "scale")} for own in arrays)
    return facts[0] == facts[1] and all(np.array_equal(ours[name], theirs[name]) for name in ours)


def test_a_kept_player_is_found_again(monkeypatch):
    learned = player_for(lesson_in(strongly(pig())), jobs=1)
    forget()
    monkeypatch.setattr(keeping, "new_player", lambda *_: pytest.fail("it learned again"))
    assert is_same(player_for(lesson_in(strongly(pig())), jobs=2), learned)


def test_a_damaged_file_is_learned_anew(players):
    lesson = lesson_in(strongly(pig()))
    learned = player_for(lesson, jobs=1)
    [path] = players.glob("*.npz")
    path.write_bytes(path.read_bytes()[:-100])
    forget()
    assert not kept_player(lesson)
    assert is_same(player_for(lesson, jobs=1), learned)
    forget()
    assert is_same(kept_player(lesson), learned)


def test_no_damage_gives_another_player_or_an_error(players):
    lesson = lesson_in(strongly(TEXT))
    learned = player_for(lesson, jobs=1)
    [path] = players.glob("*.npz")
    whole = path.read_bytes()
    anywhere = random.Random(1).sample(range(len(whole)), 40)
    in_the_index = range(whole.index(b"PK\x01\x02"), whole.index(b"PK\x01\x02") + 50)
    damaged = [b"", b"not a player", bytes(len(whole))]
    damaged += (
        whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]
        for at in (*anywhere, *in_the_index)
    )
    for data in damaged:
        path.write_bytes(data)
        forget()
        found = kept_player(lesson)
        assert not found or is_same(found, learned)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("depth = 3", "depth = 4"),
        ("at = 0", "at = 1"),
        ("grip = 2", "grip = 3"),
        ('"d2"', '"d3"'),
        ("count = 2", "count = 3"),
        ("leap = 2", "leap = 3"),
        ('start = "count"', 'start = "count", hidden = true'),
        (">= depth", "> depth"),
        ("minimize", "maximize"),
        ('"turns"', '"moves"'),
        ('name = "The well"', "players = { count = 2, teams = 'together' }"),
        ('name = "The well"', "play.seed = 2"),
        ('name = "The well"', "play.effort = 0.021"),
    ],
)
def test_a_change_is_never_served_the_old_player(old, new):
    player_for(lesson_in(strongly(TEXT)), jobs=1)
    assert old in TEXT
    assert not kept_player(lesson_in(strongly(TEXT.replace(old, new))))


def test_nor_is_a_change_of_the_teams():
    tables = tomllib.loads((REFERENCE / "cards" / "guess.toml").read_text())
    teams = ([[1, 2], [3, 4]], [[1, 3], [2, 4]], "together")
    seated = ({"players": tables["players"] | {"count": 4, "teams": one}} for one in teams)
    assert len({name_of(lesson_in(strongly(tables | one))) for one in seated}) == len(teams)


@pytest.mark.parametrize(
    "change", ['name = "The pit"', 'play.mistakes = "10%"', "play.styles.idle = '\"draw\"'"]
)
def test_what_decides_nothing_that_it_learns_keeps_the_player(change):
    learned = player_for(lesson_in(strongly(TEXT)), jobs=1)
    assert kept_player(lesson_in(strongly(TEXT.replace('name = "The well"', change)))) is learned

"""Placing and repairing effects. The die has one face, so the figures can be counted by hand."""

import tomllib

import pytest

import autotune
from tests.helpers import goal, metrics

# It takes 9 moves. A leap saves `far` of them, and a hop saves 1.
TRACK = """board.squares = 10
die.faces = [1]
numbers.far = 3
effects.leap = { words = "Go on by {far}.", do = "square = min(square + far, 10)" }
effects.hop.do = '''
square += 1
'''
"""
LEAP_ON_8 = TRACK + 'square = [{ at = 8, effect = "leap" }]'


def tuned(text, game=TRACK):
    result = autotune.tune(goal(f"run.boards = 1\n{text}", game))
    assert result.met
    return result, tomllib.loads(result.best.read_text())


def changes(result):
    return (result.study / "report.html").read_text()


def effects_on(document):
    return sorted((one["at"], one["effect"]) for one in document.get("square", []))


def test_effects_are_placed_in_their_counts_and_named_in_the_results():
    wishes = '{ effect = "leap", where = 2 }, { effect = "hop", count = [0, 2], where = "6, 8" }'
    result, best = tuned(f"goals.moves = 4\nplace.effects = [{wishes}]")
    assert effects_on(best) == [(2, "leap"), (6, "hop"), (8, "hop")]
    assert metrics(result.best, "moves") == 4
    assert 'do = """\nsquare += 1\n"""' in result.best.read_text()
    assert "effect leap on 2" in changes(result)


def test_a_number_of_an_effect_is_varied_and_its_words_follow():
    place = 'place.effects = { effect = "leap", where = 2 }'
    result, _ = tuned(f'goals.moves = 4\n{place}\nvary."numbers.far" = [1, 6]')
    assert autotune.load_game(result.best).board.effects["leap"].words == "Go on by 5."


def test_the_starts_effects_move_stay_locked_or_go():
    squares = '{ at = 2, effect = "hop" }, { at = 3, effect = "hop" }, { at = 9, effect = "leap" }'
    wishes = '{ effect = "hop", count = 1 }, { effect = "leap", where = "5-9" }'
    start = 'start_from = "game.toml"\nlock = ["square.3"]'
    text = f"{start}\ngoals.moves = 6\nplace.effects = [{wishes}]"
    _, best = tuned(text, f"{TRACK}square = [{squares}]")
    assert effects_on(best) == [(3, "hop"), (8, "leap")]


@pytest.mark.parametrize(
    ("repair", "moves", "words", "squares"),
    [
        ('allow = ["move"]', 8, "move the effect leap from 8 to 9", [(9, "leap")]),
        ('allow = ["remove"]', 9, "remove the effect leap on 8", []),
        (
            'allow = ["add"]\nkeep_clear = "2, 4-9"',
            4,
            "add the effect leap on 3",
            [(3, "leap"), (8, "leap")],
        ),
    ],
)
def test_a_repair_moves_removes_and_adds_effects(repair, moves, words, squares):
    result, best = tuned(f"goals.moves = {moves}\n[repair]\nmax_changes = 1\n{repair}", LEAP_ON_8)
    assert effects_on(best) == squares
    assert words in changes(result)


@pytest.mark.parametrize(
    ("wish", "words"),
    [
        ('{ effect = "lep" }', 'place.effects.effect: there is no effect "lep".'),
        ("2", "place.effects: this doesn't say which effect to place."),
    ],
)
def test_a_goal_must_name_one_of_the_games_effects(cli, wish, words):
    ran = cli("run", goal(f"goals.moves = 4\nplace.effects = {wish}", TRACK))
    assert ran.status == 2
    assert f"goal.toml: {words}" in ran.err

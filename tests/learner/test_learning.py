"""Games whose best play can be worked out by hand. Strong play must find it."""

import tomllib

import numpy as np
import pytest

import autotune
from autotune.answers.answers import answers_of
from autotune.core.clock import Clock, OutOfTime, watching
from autotune.core.errors import InputError
from autotune.learner import learning
from autotune.learner.player import new_player
from autotune.metrics.strength import strength_of
from tests.helpers import REFERENCE, close, game, metrics, write
from tests.learner.games import is_about, lesson_in, pig, strongly

GUESS = (REFERENCE / "cards" / "guess.toml").read_text()


def test_it_guesses_a_hidden_card_two_times_in_three():
    assert is_about(strongly(GUESS), "first_player_wins", 1 / 3)


def test_it_guesses_the_same_card_every_time_once_that_is_shown():
    assert is_about(strongly(GUESS.replace(", hidden = true", "")), "first_player_wins", 0)


def test_it_goes_by_the_card_that_it_holds():
    """There are only two, so the other player has the one that it hasn't."""
    text = GUESS.replace(
        "deal(deck, hand, 1)", "deal(deck, hand, 1)\n    deal(deck, opponent.hand, 1)"
    )
    text = text.replace('"Sun", count = 2', '"Sun", count = 1')
    assert is_about(strongly(text), "first_player_wins", 0)


def test_it_cannot_tell_which_branch_a_hidden_card_has_led_it_into():
    tables = tomllib.loads(GUESS)
    tables["rules"]["turn"] = (
        "if seat == 1:\n    deal(deck, hand, 1)\n    end_turn()\n"
        'if "Sun" in opponent.hand:\n    right = choose(cards) == "Sun"\n'
        'else:\n    right = choose(cards) == "Moon"\n'
        "if right:\n    win()\nlose()"
    )
    assert is_about(strongly(tables), "first_player_wins", 1 / 3)


# Keep a d6, or roll once more. Keeping 4 and up gives 4.25, and keeping 3 and down gives 2.75.
REROLL = """
counters = { kept = 0 }
rules.turn = '''
face = roll("d6")
if choose("keep", "again") == "again":
    face = roll("d6")
kept = face
tally("pips", face)
if face == 6:
    win("Six")
if face == 1:
    lose("One")
lose("Other")
'''
"""
# Two steps, at a chance of 3/4 or of 1/4 a turn. A turn is one move.
STROLL = """
counters = { at = 0 }
rules.turn = '''
at += chance(0.75 if choose("crawl", "walk") == "walk" else 0.25)
if at == 2:
    win()
'''
"""


@pytest.mark.parametrize(
    ("text", "way", "name", "best"),
    [
        (REROLL, "maximize", "total.pips", 4.25),
        (REROLL, "minimize", "total.pips", 2.75),
        (REROLL, "maximize", "final.kept", 4.25),
        (REROLL, "minimize", "final.kept", 2.75),
        (REROLL, "maximize", "ends_at.One", 11 / 36),
        (REROLL, "minimize", "ends_at.One", 1 / 36),
        (REROLL, "maximize", "wins", 11 / 36),
        (REROLL, "minimize", "wins", 1 / 36),
        (STROLL, "maximize", "moves", 8),
        (STROLL, "minimize", "moves", 8 / 3),
        (STROLL, "minimize", "turns", 8 / 3),
        (STROLL, "maximize", "turns", 8),
    ],
    ids=lambda value: str(value)[:12].strip(),
)
def test_every_kind_of_aim(text, way, name, best):
    assert is_about(strongly(text, aim={way: name}, effort=0.3), name, best)


def test_with_no_aim_it_plays_to_win():
    assert is_about(strongly(REROLL), "wins", 11 / 36)


def test_a_player_hands_the_win_to_a_partner():
    """The win is a toss of a coin for seat 1, and nearly sure for seat 3."""
    text = """
    players = { count = 4, teams = [[1, 3], [2, 4]] }
    rules.turn = '''
    if seat == 1 and choose("try", "pass") == "try":
        win(player(0) if chance(0.5) else opponent)
    if seat == 3:
        win(player(0) if chance(0.9) else opponent)
    '''
    """.replace("\n    ", "\n")
    assert is_about(strongly(text), "first_player_wins", 0.9)
    rivals = text.replace("[1, 3], [2, 4]", "[1, 4], [2, 3]")
    assert is_about(strongly(rivals), "first_player_wins", 0.5)


def test_players_who_win_together_help_each_other():
    text = """
    players = { count = 2, teams = "together" }
    counters = { sign = 0 }
    rules.turn = '''
    if seat == 1:
        sign = choose(1, 2, 3)
    elif choose(1, 2, 3) == sign and sign == 2:
        win()
    else:
        lose()
    '''
    """.replace("\n    ", "\n")
    assert is_about(strongly(text), "wins", 1)


def test_each_role_plays_to_its_own_strength():
    text = """
    tables.heroes = [{ name = "Archer", bow = 0.9, axe = 0.2 }, { name = "Dwarf", bow = 0.1, axe = 0.7 }]
    players = { count = 2, roles = "heroes" }
    rules.turn = '''
    if chance(role.bow if choose("bow", "axe") == "bow" else role.axe):
        win()
    lose()
    '''
    """.replace("\n    ", "\n")  # noqa: E501
    assert is_about(strongly(text), "first_player_wins", 0.8)


def test_each_of_three_plays_for_itself():
    """Seat 1 wins by 0.6 if it is bold. Otherwise seat 2 does likewise, and then seat 3 wins."""
    text = """
    players.count = 3
    rules.turn = '''
    if seat == 3 or chance(0.6 if choose("bold", "shy") == "bold" else 0.3):
        win()
    '''
    """.replace("\n    ", "\n")
    assert is_about(strongly(text), "turns", 0.6 + 2 * 0.4 * 0.6 + 3 * 0.4 * 0.4)


def test_a_game_with_no_ending_is_learned():
    text = """
    rules.turn = 'tally("gold", roll("d6" if choose("mine", "pan") == "mine" else "d4"))'
    play.aim.maximize = "total.gold"
    """
    assert is_about(strongly(text), "per_turn.gold", 3.5, games=100)
    strength = strength_of(answers_of(strongly(text)))
    assert strength.score_is == "total.gold in the first 100 turns"
    assert [strength.stages[-1].value, strength.random.value] == close([350, 300], abs=2)
    assert (strength.warnings, strength.random.broken_off) == ([], 0)


def test_too_much_to_see_is_told_and_the_options_are_still_seen():
    text = f"""
    counters.shelf = {list(range(2, 602))}
    tables.cards = [{{ name = "A" }}, {{ name = "B" }}]
    piles.deck = {{ of = "cards", start = {{ A = 1, B = 9 }}, hidden = true }}
    rules.turn = '''
    shelf[roll(600) - 1] += 1
    guess = choose("A", "B")
    if (guess in deck and count(deck, guess) > 1) and shelf[roll(600) - 1]:
        win()
    lose()
    '''
    """.replace("\n    ", "\n")
    loaded = strongly(text)
    assert "blind to some" in strength_of(answers_of(loaded)).warnings[0]
    assert is_about(loaded, "wins", 1, games=100)


def test_so_is_one_in_which_random_play_gets_stuck_for_ever(monkeypatch):
    monkeypatch.setattr(learning, "_LONGEST_FIRST_GAME", 200_000)  # only to be quick
    text = """
    counters.stuck = 0
    rules.turn = '''
    stuck = stuck or choose("bog", "path") == "bog"
    if roll("d6") > 3 and not stuck:
        win("Home")
    if chance(0.1) and not stuck:
        lose()
    '''
    """.replace("\n    ", "\n")
    loaded = strongly(text)
    assert answers_of(loaded).strong.learned(jobs=1).longest_game < 20_000
    assert is_about(loaded, "wins", 0.5 / 0.55)


def test_a_player_who_could_wait_for_ever_gets_on_with_it():
    """Every stake keeps the chance at a half, unless it stakes nothing for ever."""
    text = """
    counters.chips = 2
    rules.turn = '''
    stake = choose(range(0, min(chips, 4 - chips) + 1))
    chips += stake if chance(0.5) else -stake
    if chips == 4:
        win()
    if chips == 0:
        lose()
    '''
    """.replace("\n    ", "\n")
    for seed in (1, 2, 3):
        assert is_about(strongly(text, seed=seed), "wins", 0.5)


def test_learning_ends_though_both_players_would_rather_stall():
    text = """
    players.count = 2
    rules.turn = '''
    if choose("wait", "jump") == "jump":
        win(player(0) if chance(0.1) else opponent)
    '''
    """.replace("\n    ", "\n")
    learned = new_player(lesson_in(strongly(text)), jobs=1)
    assert learned.own_games.cut == learned.own_games.games > 0
    assert learned.random.mean == close(0.9, abs=0.06)


@pytest.mark.parametrize("tables", [pig(), tomllib.loads(GUESS)], ids=["pig", "guess"])
def test_the_player_is_the_same_on_any_number_of_cores(tables):
    lesson = lesson_in(strongly(tables))
    one, *others = (new_player(lesson, jobs) for jobs in (1, 2, 5))
    for other in others:
        assert np.array_equal(one.network.weights, other.network.weights)
        assert np.array_equal(one.network.row_of, other.network.row_of)
        assert (one.games, one.scores, one.random) == (other.games, other.scores, other.random)


def test_another_seed_gives_another_player():
    one, other = (new_player(lesson_in(strongly(pig(), seed=seed)), 1) for seed in (1, 2))
    assert not np.array_equal(one.network.weights, other.network.weights)


def test_it_stops_after_the_round_in_which_the_time_runs_out(monkeypatch, players):
    clock = Clock(seconds=1e6)
    rounds = []

    def announce(words):
        rounds.append(words)
        if len(rounds) == 5:
            clock.stop()

    monkeypatch.setattr(learning, "announce", announce)
    strong = answers_of(strongly(pig(), effort=1_000)).strong
    with watching(clock), pytest.raises(OutOfTime):
        strong.learned(jobs=2)
    assert len(rounds) == 5
    assert not list(players.iterdir())


@pytest.mark.parametrize("rest", ["", 'roll("d6")\n'], ids=["looked at", "after a roll"])
def test_a_fault_in_the_rules_gives_the_usual_message(cli, rest):
    turn = f'share = choose(0, 1, 2)\n{rest}tally("cake", 6 // share)\nend()'
    text = f"rules.turn = '''\n{turn}'''\nplay.effort = 0.02\nplay.style = "
    usual = cli("analyze", write("game.toml", f'{text}"random"'))
    ran = cli("analyze", write("game.toml", f'{text}"strong"'))
    assert ran.status == usual.status == 2
    assert "6 // share" in ran.err
    assert ran.err.splitlines()[0] == usual.err.splitlines()[0]


def test_a_style_of_the_designers_own_keeps_the_name_strong():
    tables = tomllib.loads(REROLL) | {"play": {"style": "strong", "styles": {"strong": '"keep"'}}}
    found = autotune.analyze(game(tables), ["total.pips"])
    assert found.metrics["total.pips"] == close(3.5)
    assert not found.intervals
    assert not found.strong_play


def test_such_a_style_is_never_seated_in_place_of_best_play():
    tables = tomllib.loads(GUESS) | {"play": {"styles": {"strong": '"Moon"'}}}
    with pytest.raises(InputError, match="hidden pile"):
        game(tables)
    tables["play"]["style"] = "strong"
    assert metrics(tables, "first_player_wins") == close(2 / 3)

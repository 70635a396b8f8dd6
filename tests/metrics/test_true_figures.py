"""Figures that are easy to get subtly wrong, each against a sum done by hand."""

from fractions import Fraction

import numpy as np
import pytest

import autotune
from autotune.answers.answers import answers_of
from autotune.metrics.evaluator import estimates_of
from autotune.metrics.registry import find_metric
from tests.helpers import GAMES, ROOT, close, game, metrics

FIGURES = ROOT / "tests" / "faults" / "figures"
# Both are 1.07 ** 12, which has too many digits for a fraction. They are rounded in other ways.
TWO_ROUNDINGS = "a = 1\nfor i in range(12):\n    a *= 1.07\nb = 1.07 ** 12\n"


def rules(turn, **tables):
    return {"rules": {"turn": turn}, **tables}


def played(source, name, games=2_000):
    one = autotune.load_game(source) if not isinstance(source, dict) else game(source)
    metric = find_metric(name, one, "", "")
    return estimates_of(answers_of(one).played(games, seed=1), [metric])[name]


def covers(estimate, value):
    return estimate.interval.low <= value <= estimate.interval.high


@pytest.mark.parametrize("idle_dice", [0, 1, 4])
def test_dice_that_do_nothing_change_no_rate(idle_dice):
    """Half of the games earn 10 in every turn, and half nothing."""
    idle = "    b = roll(6)\n" * idle_dice
    turn = f'if job == 0:\n    job = roll(2)\na = roll(6)\nif job == 1:\n{idle}    tally("g", 10)'
    source = rules(turn, counters={"job": 0})
    assert autotune.analyze(game(source), ["per_turn.g"], exact=True).exact == {"per_turn.g": "5"}


def test_each_closed_class_has_its_own_rate_when_played_too():
    assert metrics(FIGURES / "two_classes.toml", "per_turn.gold") == close(5)
    assert covers(played(FIGURES / "two_classes.toml", "per_turn.gold", games=400), 5)


def test_each_loop_of_a_board_has_its_own_rate():
    """Half of the pawns earn 12 in each turn. The others earn 12, and then miss two turns."""
    board = {
        "board": {"squares": 9},
        "die": {"faces": [1, 2]},
        "portal": [{"from": at, "to": to} for at, to in {2: 6, 4: 3, 5: 3, 7: 6, 8: 6}.items()],
        "square": [{"at": 3, "money": 12}, {"at": 6, "money": 12, "miss_turns": 2}],
    }
    assert metrics(board, "per_turn.payout") == close(8)
    assert covers(played(board, "per_turn.payout"), 8)


@pytest.mark.parametrize(
    "test",
    [
        "a - b == 0",
        "a - b > 0",
        "a - b",
        "abs(a - b) > 0",
        "max(a - b, 0) == 0",
        "(a - b) * 1000 < 0",
        "floor(a - b) == 0",
        "1 / (a - b) > 0",
        "sum([a, -b]) == 0",
    ],
)
def test_a_subtraction_does_not_hide_rounding(test):
    with pytest.raises(autotune.InputError, match="too close"):
        metrics(rules(f"{TWO_ROUNDINGS}if {test}:\n    win()\nlose()"), "wins")


def test_a_difference_that_rounding_cannot_turn_is_decided():
    turn = f"{TWO_ROUNDINGS}if abs(a - b) < 0.000001 and a - 2 > 0.25:\n    win()\nlose()"
    assert metrics(rules(turn), "wins") == 1


def test_rounding_gives_no_exact_figure(cli):
    ran = cli("analyze", FIGURES / "cancel.toml", "--exact")
    assert ran.status == 2 and "line 6" in ran.err and "too close" in ran.err


def test_a_figure_is_not_turned_by_the_rounding_of_a_difference():
    """The mean of a geometric wait is 1 / (1/49)."""
    figures = {"is_49": "1 if turns - 49 == 0 else 0"}
    assert metrics(rules("if roll(49) == 1:\n    win()", figures=figures), "is_49") == 1


@pytest.mark.parametrize("aim", ["maximize", "minimize"])
def test_a_large_aim_hides_no_small_gain(aim):
    text = (FIGURES / "big_aim.toml").read_text().replace("maximize", aim)
    assert metrics(text, "chosen.a") == (aim == "maximize")


def test_a_forced_choice_is_no_choice():
    forced = FIGURES / "forced.toml"
    assert metrics(forced, "chosen.junk", "option_use_min", "decisions") == [0, 0, 1]
    assert played(forced, "chosen.junk").value == 0


def test_an_option_that_is_only_ever_forced_is_not_a_dead_one():
    turn = 'choose(["rest"])\nchoose("a", "b")\nwin()'
    assert metrics(rules(turn), "option_use_min", "chosen.rest") == [0.5, None]


def banner_within(pulls):
    """By the chance of each (copies, whether the next is sure, pity)."""
    rate = np.minimum(1, 0.006 + 0.06 * np.maximum(0, np.arange(1, 91) - 73))
    now = np.zeros((8, 2, 90))
    now[0, 0, 0] = 1
    for _ in range(pulls):
        prize = now[:7] @ rate
        after = np.zeros_like(now)
        after[7] = now[7]
        after[:7, :, 1:] = (now[:7] * (1 - rate))[:, :, :-1]
        after[1:, 0, 0] += prize[:, 0] / 2 + prize[:, 1]
        after[:7, 1, 0] += prize[:, 0] / 2
        now = after
    return now[7].sum()


def test_turns_within_counts_turns_and_not_moves():
    expected = banner_within(700)
    assert round(expected, 6) == 0.656126
    assert metrics(FIGURES / "banner.toml", "turns_within.700") == close(expected)
    assert covers(played(FIGURES / "banner.toml", "turns_within.700"), expected)


def test_turns_within_counts_a_loss_and_a_missed_turn():
    turn = "a = roll(6)\nif roll(6) == 1:\n    lose()"
    expected = 1 - Fraction(5, 6) ** 3
    assert metrics(rules(turn), "turns_within.3") == close(float(expected))
    # Half of the pawns finish at once. The others miss two turns, and finish in the fourth.
    board = {"board": {"squares": 3}, "die": {"faces": [1, 2]}}
    board["square"] = [{"at": 2, "miss_turns": 2}]
    names = [f"turns_within.{turns}" for turns in (1, 3, 4)]
    assert metrics(board, *names) == close([0.5, 0.5, 1])
    assert covers(played(board, "turns_within.3"), 0.5)


@pytest.mark.parametrize(
    ("name", "meant"),
    [("turns_witin.7", "turns_within"), ("turns_min", None), ("moves_max", None)],
)
def test_a_hint_never_leads_to_a_figure_that_counts_something_else(cli, name, meant):
    ran = cli("analyze", GAMES / "pity.toml", "--metric", name)
    assert ran.status == 2
    assert f"Did you mean `{meant}`" in ran.err if meant else "Did you mean" not in ran.err


def test_waiting_is_said_to_be_free(cli):
    ran = cli("analyze", FIGURES / "waiting.toml")
    assert '"wait" for ever: waiting is free' in ran.out and "has no ending" not in ran.out
    # The fix that it names leads to the road, which takes a 6.
    fixed = (FIGURES / "waiting.toml").read_text().replace('"moves"', '"turns"')
    assert 'minimize = "turns"' in ran.out and metrics(fixed, "turns") == close(6)


def test_a_style_that_waits_is_named_as_the_cause():
    turn = 'roll(6)\nif choose("wait", "go") == "go":\n    win()'
    idle = game(rules(turn, play={"style": "idle", "styles": {"idle": '"wait"'}}))
    notes = " ".join(autotune.analyze(idle).notes)
    assert "In this style of play no ending is reached" in notes and "has no ending" not in notes


def test_two_players_who_both_wait_are_said_to():
    turn = 'if choose("wait", "go") == "go":\n    if roll(6) == 6:\n        win()\n    lose()'
    notes = " ".join(autotune.analyze(game(rules(turn, players={"count": 2}))).notes)
    assert '"wait" for ever: waiting is free' in notes and "has no ending" not in notes


@pytest.mark.parametrize("meet", ["send_back", "swap", "block"])
def test_pawns_do_not_meet_where_one_is_held_until_replaced(meet):
    """The second pawn frees the first, which is still on 2, and so finishes in round 2."""
    board = {
        "board": {"squares": 3},
        "die": {"faces": [1]},
        "players": {"count": 2, "meet": meet},
        "square": [{"at": 2, "hold": {"until_replaced": True}}],
    }
    expected = {"meetings": 0, "rounds": 2, "first_player_wins": 1}
    assert metrics(board, *expected) == close(list(expected.values()))
    assert {name: played(board, name, games=10).value for name in expected} == expected

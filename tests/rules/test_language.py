"""What a turn means: beside Python itself on random programs, and case by case."""

from fractions import Fraction
from random import Random

import pytest

import autotune
from autotune.answers.answers import answers_of
from autotune.metrics.evaluator import estimates_of
from autotune.metrics.registry import find_metric
from tests.helpers import close, game, metrics
from tests.plain_rules import Fault, Plain, random_rules


@pytest.mark.parametrize("batch", range(8))
def test_random_programs_agree_with_python(batch):
    faults = 0
    for seed in range(25 * batch, 25 * batch + 25):
        document = random_rules(Random(seed))
        try:
            expected = Plain(document).figures()
        except Fault:
            faults += 1
            with pytest.raises(autotune.InputError, match="shortest way there"):
                _ = game(document).chain
            continue
        found = autotune.analyze(game(document), list(expected)).metrics
        for name, value in expected.items():
            # The plain spread is the root of a difference, and so has half the digits.
            assert found[name] == close(value, 1e-9, 1e-5 if "_sd" in name else 1e-11), (seed, name)
    assert faults < 12


@pytest.mark.parametrize("seed", range(12))
def test_played_games_agree_with_python(seed):
    document = random_rules(Random(seed))
    try:
        expected = Plain(document).figures()
    except Fault:
        document["rules"]["turn"] = "tally('x', roll(3))\nif chance(0.5): win()"
        expected = Plain(document).figures()
    rules = game(document)
    wanted = [find_metric(name, rules, "", "") for name in expected if "_sd" not in name]
    for name, found in estimates_of(answers_of(rules).played(40_000, 1), wanted).items():
        if found.value is None:  # random rules have tests that can come out only one way
            assert found.why.startswith(f"came to {expected[name]:g} in every game played"), name
            continue
        low, high = found.interval
        assert abs(found.value - expected[name]) <= 1.2 * (high - low) + 1e-3, name


def rules(turn, **tables):
    return {"rules": {"turn": turn}, **tables}


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("floor(0.29 * 100)", 29),
        ("0.1 + 0.2 == 0.3", 1),
        ("ceil(7 / 2) + -7 // 2 + 7 % -4", -1),
        ("2 ** -2 + (9 / 4) ** 0.5", 1.75),
        ("2 ** 0.5", 2**0.5),
        ("floor(100 * 1.15 ** 40)", int(100 * Fraction(115, 100) ** 40)),
        ("0.97 ** 300", 0.97**300),
        ("1e17 + 1 - 1e17", 1),
        ("[4, 5, 6][-1] + [[1, 2], [3, 4]][1][0]", 9),
        ("[[1], [2, 3]] == [[1], [2, 3]] != [[1], [2, 4]]", 1),
        ("sorted(['b', 'a'])[0] == 'a'", 1),
        ("len(range(10, 0, -3)) + sum([]) + all([]) + any([])", 5),
        (
            "sum(sorted(range(300, 0, -1))[i] * i for i in range(300))",
            sum(i * (i + 1) for i in range(300)),
        ),
    ],
)
def test_a_formula(formula, value):
    assert metrics(rules(f"tally('x', {formula})\nend()"), "total.x") == close(value, 1e-13)


@pytest.mark.parametrize(
    ("draw", "mean"),
    [
        ("roll('4d6dl1')", Fraction(15869, 1296)),
        ("roll('d6!')", Fraction(21, 5)),
        ("roll(die)", Fraction(9, 2)),
        ("roll('d4' if chance(0.5) else die)", Fraction(7, 2)),
        ("roll_each(2, 'd20')[0]", Fraction(553, 40)),
        ("len(roll_each(0, 6))", 0),
        (
            "sum(face == 'shot' for face in roll_each(3, ['brain', 'shot', 'shot', 4]))",
            Fraction(3, 2),
        ),
        ("pick(loot) == 'gem'", Fraction(3, 4)),
        ("pick({1: 0.1, 5: 1 / 3})", Fraction(53, 13)),
    ],
)
def test_a_draw(draw, mean):
    document = rules(
        f"tally('x', {draw})\nend()", numbers={"die": "d8", "loot": {"key": 1, "gem": 3}}
    )
    analysis = autotune.analyze(game(document), ["total.x"], exact=True)
    assert analysis.metrics["total.x"] == close(mean, 1e-14)
    assert analysis.exact == ({} if "!" in draw else {"total.x": str(mean)})
    assert any("explode" in note for note in analysis.notes) == ("!" in draw)


def test_three_players_pass_chips():
    turn = (
        "if chance(0.5):\n"
        "    chips -= 1\n"
        "    player(-1).chips += 1\n"
        "if chips == 0:\n"
        "    win(player(2))"
    )
    document = rules(turn, players={"count": 3, "counters": {"chips": "1 if seat == 1 else 50"}})
    document["counters"] = {"turn": 0}
    document["rules"]["turn"] += "\nturn += 1\nif turn == 2:\n    end()"
    names = "seat_wins.3", "nobody_wins", "final.chips.1", "final.chips.3", "final.chips", "rounds"
    assert metrics(document, *names) == close([0.5, 0.5, 0.75, 50.5, 101 / 3, 1])


def test_waits_count_from_the_first_draw_and_the_first_turn():
    turn = "tally('early')\nif roll(4) == 1:\n    tally('late')\ntally('never', 0)\nroll(2)"
    names = "moves_to.early", "turns_to.early", "moves_to.late", "turns_to.late", "reach.never"
    assert metrics(rules(turn), *names, "per_turn.late") == close([0, 1, 7, 4, 0, 0.25])


def test_turns_with_no_draw_take_no_move():
    turn = "n += 1\nif n % 3 == 0 and chance(0.5):\n    win()"
    names = (
        "turns",
        "moves",
        "moves_min",
        "finish_within.2",
        "turns_percentile.70",
        "moves_percentile.70",
    )
    assert metrics(rules(turn + "\nn %= 3", counters={"n": 0}), *names) == close(
        [6, 2, 1, 0.75, 6, 2]
    )
    assert metrics(rules("win()"), "wins", "moves", "turns", "finish_within.0") == [1, 0, 1, 1]


def test_a_name_that_no_longer_matters_costs_no_positions():
    turn = "big = roll(1000)\ntally('x', big)\nif chance(0.5):\n    win()"
    assert game(rules(turn)).chain.size == 4  # the start, two draws and the ending


def test_an_indented_turn_and_a_long_row_of_cases():
    cases = "".join(f"    elif face == {n}:\n        tally('x', {n})\n" for n in range(2, 200))
    turn = f"    face = roll(199)\n    if face == 1:\n        pass\n{cases}    end()"
    assert metrics(rules(turn), "total.x") == close(100 - 1 / 199)

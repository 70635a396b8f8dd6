"""Large pools of dice are solved, and joining their hands changes no figure."""

from fractions import Fraction
from math import comb
from random import Random

import pytest

import autotune
from autotune.answers.answers import answers_of
from autotune.metrics.evaluator import estimates_of
from autotune.metrics.registry import find_metric
from tests.helpers import ROOT, close, game, goal, metrics, peer
from tests.plain_rules import Fault, Plain

SLOW = ROOT / "tests" / "faults" / "slow"


def rules(*lines, **tables):
    return {"rules": {"turn": "\n".join(lines)}, **tables}


def solved(document, *names):
    """The figures, of a game that must not be sampled."""
    assert game(document).chain.size
    return metrics(document, *names)


def test_the_games_that_were_sampled():
    assert metrics(SLOW / "keep_two.toml", "total.result") == close(17.399439, abs=5e-7)
    slain, moves = metrics(SLOW / "volley.toml", "total.slain", "moves")
    assert slain == close(15.217687, abs=5e-7)
    assert moves == close(2 + 40 * 4 / 9)  # two pools, and a roll for each wound


@pytest.mark.parametrize(
    "turn",
    [
        'tally("x", roll("6d10!kh3"))',
        'd = roll_each(6, "d10!")\ntally("x", d[0] + d[1] + d[2])',
        'd = roll_each(6, "d10!")\ntally("x", sum(d[i] for i in range(3)))',
        'd = sorted(roll_each(6, "d10!"))\ntally("x", d[-1] + d[4] + d[3])',
    ],
)
def test_six_exploding_dice_keep_three(turn):
    assert solved(rules(turn, "end()"), "total.x") == close(26.541822, abs=5e-7)


# Each sets x from the hand h.
JOINED = [
    "x = sum(h)",
    "x = sum(h) - min(h)",
    "x = max(h) - min(h)",
    "x = h[0] * h[1]",
    "x = h[1] - (h[3] - h[2]) + len(h)",
    "x = h[t]",
    "x = sorted(h)[1] + h[0]",
    "x = sum(h[i] for i in range(1, t + 1))",
    "x = sum(d >= t for d in h)",
    "x = sum(d == 1 for d in h) * sum(2 for d in h if d > t)",
    "x = len([d for d in h if d % 2])",
    "x = 3 * any(d == t for d in h) + all(d > 1 for d in h) + 2 * (4 not in h)",
    "x = h[0] + roll(2) - h[1]",
    "y = roll(2)\nx = y * max(h)",
    "x = 0\nfor d in h:\n    if d > t:\n        x += d\n    elif d == 1:\n        x -= 1",
    "x = 0\nfor d in h:\n    tally('y', d - 3)",
    "h = roll_each(sum(d > t for d in h), 3)\nx = sum(h)",
]
# These read more than sums, or read them by something that changes after the draw.
NOT_JOINED = [
    "t = roll(3)\nx = sum(d > t for d in h)",
    "x = max(sum(d == f for d in h) for f in range(1, 6))",
    "x = sum(d == max(h) for d in h)",
    "x = sum(d / 2 for d in h)",
    "x = sum(h[i] * i for i in range(3))",
    "x = 0\nfor d in h:\n    if x < 7:\n        x += d",
    "x = 0\nfor d in h:\n    x += d > 2\nx *= d",
    "h[0] = 0\nx = max(h)",
    "h += [2]\nx = h[0] + h[4]",
    "g = h\nx = h[0] + g[1]",
    "x = h[roll(2)]",
    "x = sum(roll(2) for d in h if d == 5)",
    "x = sum(6 // (d - 2) for d in h)",
]


def agrees_with_python(document):
    try:
        expected = Plain(document).figures()
    except Fault:
        with pytest.raises(autotune.InputError, match="shortest way there"):
            _ = game(document).chain
        return
    for name, found in zip(expected, solved(document, *expected), strict=True):
        assert found == close(expected[name], 1e-9, 1e-5 if "_sd" in name else 1e-11), name


def reading_game(pool, *readings, least=2):
    lines = [f"t = {least}", f"h = roll_each({pool})"]
    for number, reading in enumerate(readings):
        lines += [reading, f"tally('x{number}', x)", f"tally('odd{number}', floor(x) % 2)"]
    return rules(*lines, "if x > 3: win()", "lose()")


@pytest.mark.parametrize("reading", JOINED + NOT_JOINED)
def test_each_reading_agrees_with_python(reading):
    agrees_with_python(reading_game("4, 5", reading))


@pytest.mark.parametrize("reading", JOINED)
def test_each_reading_is_solved_for_thirty_dice(reading):
    assert solved(reading_game("30, 8", reading), "turns") == close(1)


@pytest.mark.parametrize("seed", range(20))
def test_random_pools_agree_with_python(seed):
    random = Random(seed)
    die = random.choice([5, '"2d3"', [random.randint(-2, 6) for _ in range(5)]])
    readings = random.sample([one for one in JOINED if "roll" not in one], random.randint(1, 3))
    agrees_with_python(reading_game(f"4, {die}", *readings, least=random.randint(1, 3)))


@pytest.mark.parametrize("seed", range(12))
def test_random_large_pools_agree_with_icepool(seed):
    icepool, random = peer("icepool"), Random(seed)
    faces = [random.randint(-3, 12) for _ in range(random.randint(6, 10))]
    count, kept, least = random.randint(25, 60), random.randint(1, 6), random.choice(faces)
    die = icepool.Die(faces)
    for formula, theirs in {
        f"sum(h[i] for i in range({kept}))": die.highest(count, kept),
        f"sum(sorted(h)[i] for i in range({kept}))": die.lowest(count, kept),
        f"sum(d >= {least} for d in h)": count @ (die >= least),
        "sum(h)": count @ die,
        "h[-2]": die.pool(count)[1],
        "h[12]": die.pool(count)[-13],
    }.items():
        middle = int(theirs.median_low())
        turn = f"h = roll_each({count}, {faces})\nx = {formula}\ntally('x', x)"
        document = rules(turn, f"if x <= {middle}: win()", "lose()")
        expected = [theirs.mean(), theirs.probability("<=", middle)]
        assert solved(document, "total.x", "wins") == close(list(map(float, expected))), formula


def test_a_joined_pool_has_fractions():
    turn = (
        "if sum(f == 'hit' for f in roll_each(17, ['hit', 'miss', 'miss', 'hit', 0])) == 9: win()"
    )
    exact = autotune.analyze(game(rules(turn, "lose()")), ["wins"], exact=True).exact
    assert exact == {"wins": str(Fraction(comb(17, 9) * 2**9 * 3**8, 5**17))}


def test_amounts_that_cancel_still_reach_their_tally():
    turn = "for d in roll_each(30, [-1, 0, 0, 0, 0, 0, 0, 0, 1]):\n    tally('x', d)\nend()"
    assert solved(rules(turn), "reach.x") == close(1 - (7 / 9) ** 30)


def test_two_pools_against_each_other():
    turn = "a = roll_each(12, 20)\nb = roll_each(9, 20)\nif a[0] > b[0]: win()\nlose()"
    wins = sum(((n / 20) ** 12 - ((n - 1) / 20) ** 12) * ((n - 1) / 20) ** 9 for n in range(1, 21))
    assert solved(rules(turn), "wins") == close(wins)


def test_pools_that_change_with_the_counters():
    turn = "hp -= sum(d >= hp for d in roll_each(4 + hp % 2, 5)) - 1\nif not 0 < hp < 6: end()"
    agrees_with_python(rules(turn, counters={"hp": 5}))


def test_a_hand_in_a_counter_is_kept_whole():
    document = rules("h = roll_each(5, 6)", "tally('x', h[0])", "end()", counters={"h": [0]})
    assert solved(document, "final.h") == close(17.5)


@pytest.mark.parametrize(
    "gain",
    [
        "h[0] if choose('high', 'six') == 'high' else 6",
        "h[0] + (h[1] + choose(-6, -7))",
        "max(h) * choose(1, -1)",
    ],
)
def test_best_play_can_be_played_with_any_hand(gain):
    document = rules("h = roll_each(5, 6)", f"tally('x', {gain})", "end()")
    document["play"] = {"aim": {"maximize": "total.x"}}
    loaded = game(document)
    wanted = [find_metric("total.x", loaded, "", "")]
    played = estimates_of(answers_of(loaded).played(4000, 1), wanted)["total.x"].value
    assert played == close(solved(document, "total.x"), abs=0.12)


def test_a_style_sees_the_whole_hand():
    document = rules("h = roll_each(5, 6)", "tally('x', h[0])", "tally('y', choose(0, 1))", "end()")
    document["play"] = {"styles": {"low": "1 if h[4] == 1 else 0"}, "style": "low"}
    assert solved(document, "total.y") == close(1 - (5 / 6) ** 5)


def test_a_fault_is_told_with_a_hand_that_leads_to_it():
    document = rules("h = roll_each(5, 20)", "x = 1 / (h[0] + h[1] - 2)", "end()")
    with pytest.raises(autotune.InputError, match=r"gives \[1, 1, 1, 1, 1\]"):
        _ = game(document).chain


def test_the_size_of_a_pool_is_tuned():
    text = "numbers = { dice = 30, least = 5 }\nrules.turn = '''\n"
    text += "tally('hits', sum(d >= least for d in roll_each(dice, 10)))\nend()\n'''"
    wanted = 'goals."total.hits" = { min = 30.09, max = 30.11 }\n'
    wanted += 'vary."numbers.dice" = { min = 30, max = 60 }\n'
    wanted += 'vary."numbers.least" = { min = 2, max = 9 }'
    numbers = autotune.load_game(autotune.tune(goal(wanted, text)).best).document["numbers"]
    assert numbers == {"dice": 43, "least": 4}

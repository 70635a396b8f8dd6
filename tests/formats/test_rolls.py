"""Dice as players write them, against counting every way that they can fall."""

from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import prod
from random import Random

import pytest

import autotune
from autotune.core.section import Section
from autotune.formats.rolls import read_roll
from tests.helpers import ROOT, close, game, goal, metrics, peer

FILES = ROOT / "tests" / "faults" / "files"
ROLLS = {  # the sides of each die, and the total
    "d66": ([6, 6], lambda a, b: 10 * a + b),
    "d6+d8": ([6, 8], lambda a, b: a + b),
    "9+2d6": ([6, 6], lambda a, b: 9 + a + b),
    "D6 - D4 - 1": ([6, 4], lambda a, b: a - b - 1),
    "2d20kh1": ([20, 20], max),
    "2d20kl": ([20, 20], min),
    "4d6dl1": ([6] * 4, lambda *dice: sum(dice) - min(dice)),
    "3d4dh1+2": ([4] * 3, lambda *dice: sum(dice) - max(dice) + 2),
    "5-3d4kh2": ([4] * 3, lambda *dice: 5 - sum(dice) + min(dice)),
    "4dF": ([3] * 4, lambda *dice: sum(dice) - 8),
}


def results_of(text):
    return read_roll(Section({"die": text}, "game.toml"), "die").results


@pytest.mark.parametrize("text", ROLLS)
def test_each_notation(text):
    sides, total = ROLLS[text]
    ways = Counter(total(*dice) for dice in product(*(range(1, n + 1) for n in sides)))
    assert {r.value: r.chance for r in results_of(text)} == {
        value: Fraction(count, ways.total()) for value, count in ways.items()
    }


@pytest.mark.parametrize(
    "text", ["d", "7", "2d6kh3", "2d6dl2", "d1!", "9-d6!", "dF!", "d6++1", "100d20kh50"]
)
def test_what_is_no_roll(text):
    with pytest.raises(autotune.InputError, match=r"game\.toml: die: "):
        results_of(text)


def test_d66_on_a_board():
    assert metrics(FILES / "d66.toml", "squares_per_turn") == close(38.5)
    assert "d66" in autotune.draw(FILES / "d66.toml")


def exploding(sides, depth=45):
    """Cut off where floats no longer notice."""
    return {
        k * sides + r: Fraction(1, sides ** (k + 1)) for k in range(depth) for r in range(1, sides)
    }


TRACKS = [
    {"overshoot": "finish"},
    {"overshoot": "stay"},
    {"overshoot": "bounce"},
    {"overshoot": "wrap", "laps": 2},
    {"overshoot": "wrap"},
]


@pytest.mark.parametrize("track", TRACKS, ids=lambda track: " ".join(map(str, track.values())))
@pytest.mark.parametrize(("text", "dice", "bonus"), [("d3!", [3], 0), ("d4!+d3!-3", [4, 3], -3)])
def test_an_exploding_die_on_each_kind_of_track(track, text, dice, bonus):
    chances = Counter({bonus: Fraction(1)})
    for sides in dice:
        before, chances = chances, Counter()
        for (a, p), (b, q) in product(before.items(), exploding(sides).items()):
            chances[a + b] += p * q
    board = {"board": {"squares": 31} | track, "square": [{"at": 17, "hole": True}]}
    names = ["moves", "black_hole", "squares_per_turn", "visits.9"]
    listed = {"chances": {str(total): float(chance) for total, chance in chances.items()}}
    assert metrics(board | {"die": text}, *names) == close(metrics(board | {"die": listed}, *names))


@pytest.mark.parametrize("track", TRACKS, ids=lambda track: " ".join(map(str, track.values())))
@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("3d3!kh2-1", lambda low, middle, high: middle + high - 1),
        ("3d3!kl1", lambda low, middle, high: low),
        ("3d3!dh1-1", lambda low, middle, high: low + middle - 1),
    ],
)
def test_exploding_dice_that_are_kept_on_each_kind_of_track(track, text, total):
    chances, die = Counter(), {face: float(p) for face, p in exploding(3, 28).items()}
    for faces in combinations_with_replacement(die, 3):
        orders = {1: 1, 2: 3, 3: 6}[len(set(faces))]
        chances[str(total(*faces))] += orders * prod(map(die.get, faces))
    board = {"board": {"squares": 31} | track, "square": [{"at": 17, "hole": True}]}
    names = ["moves", "black_hole", "squares_per_turn", "visits.9"]
    listed = {"chances": dict(chances)}
    assert metrics(board | {"die": text}, *names) == close(metrics(board | {"die": listed}, *names))


def test_random_kept_rolls_agree_with_icepool():
    icepool, random = peer("icepool"), Random(1)
    for _ in range(40):
        count, sides, mark = random.randint(2, 8), random.randint(2, 10), random.choice(["", "!"])
        kept, end = random.randint(1, min(count, 4)), random.choice(["highest", "lowest"])
        die = icepool.d(sides).explode(depth=50 // sides) if mark else icepool.d(sides)
        theirs = getattr(die, end)(count, kept)
        ours = results_of(text := f"{count}d{sides}{mark}k{end[0]}{kept}")
        assert sum(result.chance for result in ours) == 1
        assert {r.value: r.chance for r in ours if r.value < 50} == {
            total: theirs.probability(total) for total in theirs if total < 50
        }, text


@pytest.mark.parametrize("text", ["d6!+200", "d6!-40", "8d6!", "6d10!kh3", "d4!+d20!"])
def test_the_rules_lump_only_what_their_note_says(text):
    die = read_roll(Section({"die": text}, "game.toml"), "die", rarity=10**17)
    assert 0 < sum(r.chance for r in die.results if r.value >= die.open_from) < 1e-17


def test_an_exploding_die_with_a_large_bonus_keeps_its_spread():
    rules = {"rules": {"turn": 'if roll("d6!+5000") > 5006: win()\nlose()'}}
    assert metrics(rules, "wins") == close(1 / 6)


def test_an_exploding_die_is_not_cut_off():
    exact = autotune.analyze(
        game('board.squares = 9\ndie = "d6!"'), ["squares_per_turn"], exact=True
    ).exact
    assert exact == {"squares_per_turn": "21/5"}  # 3.5 a roll, and 6/5 rolls
    chart = '[flowchart]\ndie = "d6!"\nendings = ["Hit", "Miss"]\n'
    chart += 'nodes.A = { "61+" = "Hit", else = "Miss" }'
    assert (
        autotune.analyze(game(chart), ["ends_at.Hit"], exact=True).exact["ends_at.Hit"]
        == f"1/{6**10}"
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('board = { squares = 9, overshoot = "wrap" }\ndie = "d6!"\nmoney.pass_start = 2', "laps"),
        ('flowchart = { die = "d6!", endings = ["E"], nodes.A = { "1-99" = "E" } }', "no highest"),
        ('flowchart = { endings = ["E"], nodes.A = { "60%" = "E", "30%" = "A" } }', "sum to 0.9"),
        ('flowchart = { endings = ["E"], nodes.A = { "60%" = "E", "1-3" = "A" } }', "no chance"),
    ],
)
def test_what_cannot_be_played(text, words):
    with pytest.raises(autotune.InputError, match=words):
        game(text)


SWORD = """
[flowchart]
endings = ["Broken", "Keen"]
[flowchart.nodes]
Forge = { "35.3%" = "Broken", "1/4" = "Forge", else = "Grind" }
Grind = { die = "4dF", "2+" = "Keen", "-4" = "Broken", else = "Grind" }
"""


def test_arrows_with_chances_and_else():
    keen = Fraction(397, 750) * Fraction(15, 16)
    assert autotune.analyze(game(SWORD), ["ends_at.Keen"], exact=True).exact["ends_at.Keen"] == str(
        keen
    )
    path = goal('goals."ends_at.Keen".max = 0.3\nvary."flowchart.nodes.Grind" = "ranges"', SWORD)
    assert metrics(autotune.tune(path).best, "ends_at.Keen") <= 0.3


def test_a_player_with_nothing_can_be_broke():
    ruin = (FILES / "ruin.toml").read_text() + "broke_at_zero = true\n"
    odds = 20 / 18
    assert metrics(ruin, "finish") == close((1 - odds**20) / (1 - odds**40))
    assert metrics(ruin, "money_for.10", "money_after.1") == close([20, 20 - 2 / 38])
    last = ruin.replace("start = 20", "start = 1")
    assert metrics(last, "bankrupt_within.1", "money_after.1") == close([20 / 38, 36 / 38])
    track = "board.squares = 4\ndie.faces = [1]\n"
    track += "money = { square_cost = 2, start = 6, broke_at_zero = true }"
    assert metrics(track, "bankrupt", "money_for.50") == [1, 7]

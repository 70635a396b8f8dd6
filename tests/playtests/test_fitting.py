"""The likeliest values, and their intervals."""

import json
from math import log, sqrt
from random import Random

import pytest
from scipy import optimize, stats

import autotune
from autotune.core.errors import InputError
from autotune.playtests.fitting.fit import fit
from autotune.playtests.likelihood.weighing import likelihood_of
from autotune.playtests.reading.read import read_playtests
from autotune.playtests.verdict import verdict_of
from tests.helpers import REFERENCE, close, game
from tests.playtests.likelihood.sheets import LOCK, of_logs, played, too_large
from tests.playtests.tables import of_games

EXPECTED = json.loads((REFERENCE / "expected_playtests.json").read_text(encoding="utf-8"))
DROP = stats.chi2.ppf(0.95, 1) / 2
LUCK = {"numbers.luck": (0.01, 0.99)}
LOCKS = of_games(map(played, [1, 2, 3, 4, 5, 9] * 2))  # 12 wins in 48 turns
COIN = """
numbers = { luck = 0.5, idle = 1 }
counters.face = 0
rules.turn = "face = 1 if chance(CHANCE) else 0"
"""
TOSSES = of_logs("face", [1, 0, 0, 0] * 12)
CHEST = """
numbers = { gold = 0.2, trap = 0.2 }
rules.turn = '''
if chance(gold):
    win()
if chance(trap / (1 - gold)):
    lose()
'''
"""
DOORS = """
numbers.careless = 0.1
play.mistakes = "careless"
rules.turn = '''
if choose("left", "right") == "left":
    win()
lose()
'''
"""
DIE = """
numbers = { sides = 6, luck = 0.5 }
counters.face = 0
rules.turn = "face = roll(sides) if chance(luck) else 0"
"""


def binomial(hits, tries):
    """The likeliest chance, and the ends of its interval."""

    def height(chance):
        return hits * log(chance) + (tries - hits) * log(1 - chance)

    def room(chance):
        return height(chance) - height(hits / tries) + DROP

    return [hits / tries, *(optimize.brentq(room, hits / tries, end) for end in (1e-9, 1 - 1e-9))]


def figures(found, path="numbers.luck"):
    return [found.values[path].value, *found.values[path].interval]


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["game"])
def test_the_reference_values(case):
    loaded = autotune.load_game(REFERENCE / case["game"])
    sheet = read_playtests(REFERENCE / case["sheet"], loaded)
    path, ends = case["fit"].split("=")
    found = fit(loaded, sheet, {path: tuple(map(json.loads, ends.split(":")))})
    assert likelihood_of(loaded, sheet).log_likelihood == close(case["log_likelihood"], 1e-10)
    assert figures(found, path) == close([case["value"], *case["interval"]], 0, 1e-6)
    assert verdict_of(loaded, sheet).agrees == case["agrees"]


def test_the_fitted_game_has_the_value():
    found = fit(game(LOCK), LOCKS, {"numbers.luck": (0, 1)})
    assert figures(found) == close(binomial(12, 48), 1e-5)
    assert found.game.document["numbers"]["luck"] == 0.25
    assert (found.values["numbers.luck"].own, found.notes) == (0.125, ())


@pytest.mark.parametrize(
    ("chance", "luck_of"),
    [("luck", float), ("luck * luck", sqrt), ("min(2 * luck, 0.6)", lambda chance: chance / 2)],
)
def test_a_value_may_bear_on_a_log_in_any_way(chance, luck_of):
    found = fit(game(COIN.replace("CHANCE", chance)), TOSSES, LUCK)
    assert figures(found) == close(list(map(luck_of, binomial(12, 48))), 1e-5)


def test_each_of_two_values_has_its_profile():
    """Each turn is one of three outcomes, and so the profile of each is a binomial's."""
    games = [played(3, ending="win")] * 12 + [played(2, ending="lose")] * 6
    found = fit(
        game(CHEST), of_games(games), dict.fromkeys(["numbers.gold", "numbers.trap"], (0.01, 0.49))
    )
    assert figures(found, "numbers.gold") == close(binomial(12, 48), 1e-4)
    assert figures(found, "numbers.trap") == close(binomial(6, 48), 1e-4)


def test_a_whole_number_goes_in_steps_beside_a_chance():
    """Six rolls, up to 8. With 11 sides they are (11/8)^6 = 6.8 times less likely: just inside."""
    sheet = of_logs("face", [8, 1, 3, 5, 2, 7] + [0] * 6)
    found = fit(game(DIE), sheet, {"numbers.sides": (2, 14)} | LUCK)
    assert figures(found, "numbers.sides") == [8, 8, 11]
    assert figures(found) == close(binomial(6, 12), 1e-4)
    assert not likelihood_of(found.game, sheet).impossible


def test_a_wide_range_of_whole_numbers_is_narrowed():
    sheet = of_logs("face", [137, 1, 3, 5, 2, 7])
    found = fit(game(DIE), sheet, {"numbers.sides": (2, 300)})
    assert figures(found, "numbers.sides") == [137, 137, int(137 * 2.718281828 ** (DROP / 6))]


@pytest.mark.parametrize("path", ["play.mistakes", "numbers.careless"])
def test_mistakes_are_a_share_though_their_range_is_whole(path):
    """A mistake is a choice at random, and so half of them lose."""
    sheet = of_games([played(ending="win")] * 32 + [played(ending="lose")] * 8)
    found = fit(game(DOORS), sheet, {path: (0, 1)})
    assert figures(found, path) == close([2 * one for one in binomial(8, 40)], 1e-5)


def test_a_note_says_how_to_try_the_values_between_two_whole_numbers():
    lock = game(LOCK.replace("0.125", "1"))
    assert "write 0.0:1.0" in fit(lock, LOCKS, {"numbers.luck": (0, 1)}).notes[0]
    assert figures(fit(lock, LOCKS, {"numbers.luck": (0.0, 1.0)})) == close(binomial(12, 48), 1e-5)


def test_a_value_of_a_board_is_fitted():
    board = "board.squares = 4\ndie.faces = [1]\nportal = [{ from = 2, to = 4, chance = 0.5 }]"
    sheet = of_games([played(moves=1)] * 3 + [played(moves=3)] * 9)
    found = fit(game(board), sheet, {"portal.2.chance": (0.01, 0.99)})
    assert figures(found, "portal.2.chance") == close(binomial(3, 12), 1e-5)


def test_a_list_has_a_value_for_each_entry():
    source = COIN.replace("CHANCE", "luck[face]").replace("0.5", "[0.5, 0.5]")
    found = fit(game(source), of_logs("face", [0, 0, 0, 1, 1] * 4 + [0]), LUCK, intervals=False)
    values = {path: one.value for path, one in found.values.items()}
    assert values == close({"numbers.luck.1": 4 / 13, "numbers.luck.2": 4 / 8}, 1e-4)


def test_the_notes_say_what_the_sheet_cannot_tell():
    coin = game(COIN.replace("CHANCE", "luck * idle / idle"))
    assert "can't tell numbers.idle" in fit(coin, TOSSES, {"numbers.idle": (1, 4)}).notes[0]
    narrow = fit(coin, TOSSES, {"numbers.luck": (0.3, 0.9)})
    assert figures(narrow)[:2] == [0.3, 0.3]
    assert "stops at 0.3 only because its range does" in narrow.notes[0]


def test_values_that_make_no_game_are_left_out():
    found = fit(game(LOCK), LOCKS, {"numbers.luck": (0.01, 3)})
    assert figures(found) == close(binomial(12, 48), 1e-4)
    assert "make no game" in found.notes[0]


def test_a_sampled_fit_comes_near_and_says_so():
    counted = LOCK.replace("[rules]", "[counters]\nturn_of = 0\n[rules]")
    counted = counted.replace("if chance", "turn_of = (turn_of + 1) % 5\nif chance")
    found = fit(too_large(counted), LOCKS, {"numbers.luck": (0.05, 0.9)})
    assert figures(found) == close(binomial(12, 48), abs=0.015)
    assert "by sampling" in found.notes[-1]


@pytest.mark.parametrize(
    ("ranges", "words"),
    [
        ({"numbers.lack": (0.1, 0.9)}, "luck"),
        ({"numbers": (0.1, 0.9)}, "as in numbers.luck"),
        ({"numbers.luck.2": (0.1, 0.9)}, "Shorten the path"),
        ({"rules.turn": (1, 3)}, "not a number"),
        ({"name": (1, 3)}, "not a number"),
        ({"numbers.luck": (2.5, 3)}, "chance"),
        ({"numbers.luck": (0.5, 0.5)}, "no range"),
    ],
)
def test_a_bad_path_or_range_is_refused(ranges, words):
    with pytest.raises(InputError, match=words) as refusal:
        fit(game(LOCK), LOCKS, ranges)
    assert refusal.value.key == "--fit"


def test_intervals_cover():
    """Under 52 of 60 would come once in 350 runs. benchmarks/playtests.py has far more sheets."""
    coin = game(COIN.replace("CHANCE", "luck"))
    dice = Random(1)
    covered = 0
    for _ in range(60):
        faces = [dice.choice([None, int(dice.random() < 0.3)]) for _ in range(120)]
        _, low, high = figures(fit(coin, of_logs("face", faces), LUCK))
        covered += low < 0.3 < high
    assert 52 <= covered < 60

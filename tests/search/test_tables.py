"""Varying a table's columns and cells, and a pile's start; and the worked goals that do."""

import io
import tomllib
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import ceil, comb
from pathlib import Path
from random import Random

import pandas as pd
import pytest

import autotune
from autotune.search.spaces.shape import Candidate
from autotune.search.steering.kernels.asks import EXACT
from autotune.search.strategies.bursts import Bursts
from autotune.search.strategies.walker import Walker
from autotune.study.folder import read_study
from autotune.tuning import Options, Tuning, load_problem
from tests.helpers import CONFIGS, close, goal, write

SHEET = """Name,Sale Price,Luck,Copies,Artist,Max. Load
Gem,4,50%,2,Ann,1
Dr. Bones,1,100%,1,Bo,1
Old Rock,,25%,3,Cy,1
"""
# Two cards are dealt, and each is sold with its own luck. A Gem in the hand wins.
MARKET = """
tables.cards = "cards.csv"
piles.deck = { of = "cards", start = "copies" }
piles.hand = { of = "cards" }
piles.bag = { of = "cards", start = { Gem = 1 } }
rules.turn = '''
deal(deck, hand, 2)
tally("bagged", sum(card.max_load for card in bag))
for card in hand:
    if chance(card.luck):
        tally("gold", card.sale_price)
if "Gem" in hand:
    win()
lose()
'''
"""
NAMES = ["Gem", "Dr. Bones", "Old Rock"]
GOLD = 'goals."total.gold"'


def market(text):
    write("cards.csv", SHEET)
    return goal(text, MARKET)


def gold(prices, luck=(0.5, 1, 0.25), copies=(2, 1, 3)):
    return 2 * sum(p * c * n for p, c, n in zip(prices, luck, copies, strict=True)) / sum(copies)


def swept(cli, *ranges, metric="total.gold"):
    market("")
    flags = [word for one in ranges for word in ("--vary", one)]
    ran = cli("sweep", "game.toml", *flags, "--metric", metric, "--csv")
    assert ran.status == 0, ran.err
    return pd.read_csv(io.StringIO(ran.out))


@pytest.mark.parametrize(
    "path", ["cards.sale_price", "cards.Sale Price", "tables.cards.SALE PRICE"]
)
def test_a_column_is_each_of_its_cells(cli, path):
    table = swept(cli, f"{path}=[0,1]")
    columns = [f"cards.{name}.sale_price" for name in NAMES]
    assert list(table) == [*columns, "total.gold"]
    assert list(table["total.gold"]) == close([gold(row) for row in table[columns].values])
    assert len(table) == 8


def test_a_cells_own_range_beats_its_columns(cli):
    ranges = ("cards.Dr. Bones.Sale Price=7,9", "cards.sale_price=[2,3]", "cards.Gem.sale_price=5")
    table = swept(cli, *ranges)[[*(f"cards.{name}.sale_price" for name in NAMES), "total.gold"]]
    rows = [[5, bones, rock] for bones in (7, 9) for rock in (2, 3)]
    assert table.values.tolist() == [close([*row, gold(row)]) for row in rows]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("piles.bag.start", [2, 3]),
        ("piles.bag.start.Dr. Bones", [3, 4]),
        ("cards.Gem.Max. Load", [2, 3]),
    ],
)
def test_a_piles_start_and_a_heading_with_a_dot(cli, path, expected):
    assert list(swept(cli, f"{path}=[2,3]", metric="total.bagged")["total.bagged"]) == expected


def test_a_result_changes_only_the_cells_that_it_has_to():
    vary = 'vary."cards.luck" = { min = "25%", max = "100%", step = "25%" }\n'
    vary += 'vary."cards.sale_price" = [0, 4]\n'
    wanted = gold([4, 1, 0], luck=[0.75, 1, 0.25])
    result = autotune.tune(market(f"{GOLD} = {{ target = {wanted}, within = 1e-9 }}\n{vary}"))
    assert (result.study / "best.cards.csv").read_text() == SHEET.replace("50%", "75%")
    names = {f"cards.{name}.{field}" for name in NAMES for field in ("luck", "sale_price")}
    assert set(pd.read_csv(result.study / "trials.csv")) > names


@pytest.mark.parametrize(
    ("lock", "prices"), [("cards.Gem.sale_price", [4, 6, 6]), ("cards.sale_price", [4, 1, 0])]
)
def test_a_pin_beats_a_range(lock, prices):
    text = f'start_from = "game.toml"\nlock = ["{lock}"]\n{GOLD}.maximize = true\n'
    result = autotune.tune(market(f'{text}vary."cards.sale_price" = [0, 6]'))
    assert result.metrics["total.gold"] == close(gold(prices))


def test_across_and_cases_set_columns_and_cells():
    text = f"""
across."cards.Gem.sale_price" = [10, 20]
{GOLD}.maximize = true
cases.sure = {{ set = {{ "cards.Gem.luck" = 0, "cards.Luck" = "100%" }}, {GOLD}.min = 0 }}
cases.free = {{ set = {{ "cards.Old Rock.sale_price" = 0 }}, {GOLD}.min = 0 }}
vary."cards.sale_price" = [1, 2]
require = 'cards["Old Rock"].sale_price > 0'
"""
    file = market(text)
    result = autotune.tune(file)
    expected = [gold([gem, 2, 2]) for gem in (10, 20)]
    expected += [gold([gem, 2, 2], luck=[0, 1, 1]) for gem in (10, 20)]
    expected += [gold([gem, 2, 0]) for gem in (10, 20)]
    assert list(result.metrics.values()) == close(expected)
    assert list(read_study(result.study).trials[0].params) == [
        f"cards.{name}.sale_price" for name in NAMES[1:]
    ]
    assert autotune.load_objective(file).check(result.best).met


REQUIRED = {
    'cards["Gem"].sale_price > cards["Old Rock"].sale_price + 2': lambda p: p[0] > p[2] + 2,
    "sum(card.sale_price * card.copies for card in cards) <= 15": (
        lambda p: 2 * p[0] + p[1] + 3 * p[2] <= 15
    ),
    'all(card.sale_price > 2 for card in cards if card.artist != "Bo")': (
        lambda p: min(p[0], p[2]) > 2
    ),
}


@pytest.mark.parametrize("formula", REQUIRED)
def test_a_requirement_reads_the_table(formula):
    text = f"require = '{formula}'\n{GOLD}.min = 0\nvary.cards.sale_price = [0, 6]"
    problem = load_problem(market(text))
    walker = Walker(Bursts(problem, problem.space).guide(Candidate((0, 0, 0), ())), [])
    assert (walker.aims["stage"] < EXACT).all()
    random = Random(1)
    seen = set()
    for _ in range(30):
        prices = tuple(random.randint(0, 6) for _ in NAMES)
        seen.add(obeys := REQUIRED[formula](prices))
        assert (walker.rough(Candidate(prices, ()))[1] == 1) == obeys
        assert (problem.space.scope.conditions.broken(prices) is None) == obeys
    assert seen == {True, False}


def test_the_search_steers_by_the_true_figures_of_piles():
    text = """
goals = { "total.gold".min = 0, wins.min = 0, "total.bagged".min = 0 }
vary.cards = { sale_price = [0, 9], luck = { min = 0, max = 1, step = 0.25 }, copies = [1, 30] }
vary.piles.bag.start = { Gem = [0, 3], "Old Rock" = [0, 3] }
"""
    problem = load_problem(market(text))
    bursts = Bursts(problem, problem.space)
    walker = Walker(bursts.guide(problem.space.own()), ["gold", "wins", "bagged"])
    for seed in range(30):
        candidate = problem.space.draw(Random(seed))
        *values, gems, rocks = problem.space.params(candidate).values()
        prices, luck, copies = values[:3], values[3:6], values[6:]
        wins = 1 - comb(sum(copies[1:]), 2) / comb(sum(copies), 2)
        expected = [gold(prices, luck, copies), wins, gems + rocks]
        assert list(walker.rough(candidate)[:3]) == close(expected, abs=1e-8)


def test_the_search_steers_by_the_solvers_figures_of_teams_with_roles_and_hands():
    heroes = [{"name": name, "skill": 1} for name in "ABC"]
    cards = [{"name": "Low", "value": 0}, {"name": "High", "value": 2}]
    turn = "score += draw(deck).value + role.skill\nif len(deck) == 0:\n    highest_wins(score)"
    own_piles = {"deck": {"of": "cards", "start": {"Low": 1, "High": 1}}}
    players = {"count": 3, "teams": [[1, 3]], "roles": "heroes", "counters": {"score": 0}}
    game = {"tables": {"heroes": heroes, "cards": cards}, "rules": {"turn": turn}}
    game["players"] = players | {"piles": own_piles}
    goals = {name: {"min": 0} for name in ("seat_wins.*", "role_wins.*", "role_gap", "turns")}
    vary = {"heroes.skill": [0, 3], "cards.value": [0, 3], "players.piles.deck.start": [1, 2]}
    problem = load_problem({"game": game, "goals": goals, "vary": vary})
    walker = Walker(Bursts(problem, problem.space).guide(problem.space.own()), [])
    for seed in range(10):
        candidate = problem.space.draw(Random(seed))
        solved = [one.value for one in problem.evaluate(candidate).estimates.values()]
        assert list(walker.rough(candidate)[:8]) == close(solved, abs=1e-8)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('vary."cards.artist" = [1, 2]', "the rules never read the column `artist`"),
        ('across."cards.Gem.artist" = ["Di"]', "the rules never read the column `artist`"),
        ('vary."cards.lukc" = [0, 1]', "Did you mean `luck`"),
        ('vary."cards.Gem.lukc" = [0, 1]', "Did you mean `luck`"),
        ('vary."cards.Gme.luck" = [0, 1]', "Did you mean `Gem`"),
        ('vary."card.luck" = [0, 1]', "Did you mean `cards`"),
        ('vary."cards.Gem" = [0, 1]', '"cards.Gem.sale_price"'),
        ('vary."cards.name" = [0, 1]', "by its name"),
        ('across."tables.cards" = ["other.csv"]', "names no column"),
        ('vary."piles.deck.start.Gem" = [0, 1]', '"cards.Gem.copies"'),
        ('vary."piles.bag.start.Gme" = [0, 1]', "Did you mean `Gem`"),
        ('vary = { "cards.luck" = [0, 1], "cards.Luck" = [0, 1] }', "already varies this"),
        ('vary."cards.luck" = [0, 1]\nacross."cards.luck" = [0, 1]', "Keep one"),
        ("require = 'card[\"Gem\"].luck > 0'", "Did you mean `cards`"),
        ("require = 'cards[\"Gme\"].luck > 0'", "Did you mean `Gem`"),
    ],
)
def test_bad_input(text, words, cli):
    ran = cli("run", market(f"{text}\n{GOLD}.min = 0"))
    assert ran.status == 2
    assert words in ran.err
    assert "goal.toml" in ran.err


def test_one_change_mends_the_village():
    tuning = Tuning(load_problem(CONFIGS / "village.toml"), Options(writes_files=False))
    *_, finished = tuning.events()
    assert (finished.result.met, finished.result.boards_scored) == (True, 2)
    assert finished.study.trials[-1].words == ["Barn: cost 4 to 3"]


def beats(one, other):
    """The chance that one hero wins, if it strikes first."""

    @cache
    def chance(mine, theirs):  # the blows that each has yet to land
        if not mine or not theirs:
            return float(not mine)
        p = one["hit"]
        q = other["hit"]
        landed = q * chance(mine - 1, theirs - 1) + (1 - q) * chance(mine - 1, theirs)
        return (p * landed + (1 - p) * q * chance(mine, theirs - 1)) / (1 - (1 - p) * (1 - q))

    return chance(ceil(other["health"] / one["damage"]), ceil(one["health"] / other["damage"]))


def test_the_heroes_are_made_even():
    text = (CONFIGS / "heroes.toml").read_text().replace("game =", "# game =")
    result = autotune.tune(goal(f"{text}[run]\nboards = 1", CONFIGS / "games" / "heroes.toml"))
    heroes = tomllib.loads(result.best.read_text())["tables"]["heroes"]
    gap = max(abs(beats(a, b) - beats(b, a)) / 2 for a, b in combinations(heroes, 2))
    assert gap <= 0.02
    assert result.metrics["matchup_gap"] == close(gap, abs=1e-12)


def keepers_win(repairs, flood, deck):
    """With best play, in fractions."""

    @cache
    def turn(work, doom, tired, deck):
        own, *others = tired
        sound = Fraction(5 - own, 6)
        weary = (*others, min(own + 1, 3))
        return max(
            sound * event(work + 1, doom, weary, deck)
            + (1 - sound) * event(work, doom, weary, deck),
            event(work, max(doom - 1, 0), (*others, own), deck),
            event(work, doom, (*others, 0), deck),
        )

    @cache
    def event(work, doom, tired, deck):
        if work == repairs:
            return 1
        chance = 0
        for rise, count in enumerate(deck):
            if count and doom + rise < flood:
                left = tuple(n - (kind == rise) for kind, n in enumerate(deck))
                chance += Fraction(count, sum(deck)) * turn(work, doom + rise, tired, left)
        return chance

    return turn(0, 0, (0, 0, 0), deck)


def test_the_lighthouse_can_be_had():
    """Near an answer, since the whole search takes a quarter of a minute."""
    text = (CONFIGS / "lighthouse.toml").read_text().replace("game =", "# game =")
    for old, new in (("[3, 6]", "3"), ("[4, 7]", "4"), ("[2, 6]", "[2, 4]")):
        text = text.replace(old, new)
    result = autotune.tune(goal(text, CONFIGS / "games" / "lighthouse.toml"))
    assert result.met
    deck = tuple(row["count"] for row in tomllib.loads(result.best.read_text())["tables"]["events"])
    assert result.metrics["wins (careful)"] == close(float(keepers_win(3, 4, deck)))
    assert abs(result.metrics["wins (careless)"] - 0.35) <= 0.02


FLYING = """
tables.beasts = "beasts.csv"
rules.turn = '''
tally("flying", sum(1 for beast in beasts if beast.flies))
end()
'''
"""


@pytest.mark.parametrize("options", ["[0, 1]", "{ choices = [true, false] }"])
@pytest.mark.parametrize(("yes", "no"), [("yes", "no"), ("x", ""), ("x", "-"), ("TRUE", "FALSE")])
def test_a_yes_or_no_is_varied_in_the_words_of_its_column(cli, yes, no, options):
    sheet = f"name,flies\nBat,{yes}\nRat,{{}}\nCat,{no}\n"
    write("beasts.csv", sheet.format(no))
    text = f'goals."total.flying" = 2\nvary."beasts.Rat.flies" = {options}'
    assert cli("run", goal(text, FLYING)).status == 0
    assert Path("studies/goal/best.beasts.csv").read_text() == sheet.format(yes)


def test_a_yes_or_no_is_swept_as_0_and_1(cli):
    write("beasts.csv", "name,flies\nBat,yes\nRat,no\n")
    vary = ("--vary", "beasts.Rat.flies=0,1", "--metric", "total.flying")
    assert cli("sweep", write("g.toml", FLYING), *vary, "--csv").out.split()[1:] == [
        "0,1.0",
        "1,2.0",
    ]

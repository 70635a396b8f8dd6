"""What the report and `explain` say of a game's choices."""

import json
import re
from functools import cache
from html import unescape
from pathlib import Path

import pytest

import autotune
from tests.helpers import GAMES, close, metrics, write

TOLLS = (GAMES / "tolls.toml").read_text()
NIM = """
counters.pile = 10
players.count = 2
rules.turn = '''
pile -= choose(n for n in [1, 2, 3] if n <= pile)
if pile == 0:
    win()
'''
"""


@pytest.fixture
def report(cli):
    """The part of the page that is about choices."""

    def of(text):
        assert cli("analyze", write("game.toml", text), "--report", "game.html").status == 0
        page = Path("game.html").read_text(encoding="utf-8")
        return page.partition("<h2>The choices</h2>")[2].partition("<h3>Figures</h3>")[0]

    return of


def sentences(part):
    return [unescape(words) for words in re.findall(r"<p>(.*?)</p>", part)]


def maps_in(part):
    found = re.findall(r'Which is taken.*?: (.*?)</fig.*?json">(.*?)</script>', part, re.DOTALL)
    return {unescape(title): json.loads(figure)["data"] for title, figure in found}


def painted(trace):
    [row] = trace["z"]
    return {x: z for x, z in zip(trace["x"], row, strict=True) if z is not None}


@cache
def can_finish_the_tolls(square, money):
    """With the luckiest rolls. Each move costs 1, and a player may pass any ladder by."""
    if money < 0 or square == 40:
        return money >= 0
    ladders, snakes = {4: (14, 4), 11: (27, 7), 22: (33, 3)}, {29: 9, 37: 19}
    for at in range(square + 1, min(square + 6, 40) + 1):
        ways = [] if at in snakes else [(at, 0)]  # no snake is on a luckiest way
        ways += [ladders[at]] if at in ladders else []
        if any(can_finish_the_tolls(to, money - 1 - cost) for to, cost in ways):
            return True
    return False


def is_hopeless_on_11(money):
    """The money is that before the move, which costs 1."""
    return not can_finish_the_tolls(11, money - 1) and not can_finish_the_tolls(27, money - 8)


def test_a_hopeless_position_gets_no_advice(report):
    taken, hopeless = maps_in(report(TOLLS))["the portal on 11 or staying on 11"]
    assert hopeless["name"] == "hopeless"
    assert set(painted(hopeless)) == set(filter(is_hopeless_on_11, hopeless["x"])) >= {1}
    assert painted(taken) == {money: 1 for money in taken["x"] if not is_hopeless_on_11(money)}
    play = autotune.table("game.toml", "play")
    on_11 = play[play["square"] + play["roll"] == 11]
    assert dict(zip(on_11["money"], on_11["takes"], strict=True)) == {
        money: "anything: it is hopeless" if is_hopeless_on_11(money) else "staying on 11"
        for money in on_11["money"]
    }


def test_a_ladder_that_never_matters_is_named(report, cli):
    def finish_without(mouth):
        return metrics(re.sub(rf".*from = {mouth},.*\n", "", TOLLS), "wins")

    assert finish_without(11) == close(metrics(TOLLS, "wins")) != finish_without(22)
    [useless] = (words for words in sentences(report(TOLLS)) if "no help" in words)
    assert useless.startswith("The portal on 11 is no help to the chance to finish")
    assert useless in cli("explain", "game.toml").out


def test_in_nim_a_multiple_of_four_is_hopeless(report):
    assert any(words.endswith("unless another player errs.") for words in sentences(report(NIM)))
    play = autotune.table("game.toml", "play")
    assert set(play["pile"][play["takes"] == "anything: it is hopeless"]) == {4, 8}


def test_the_orchard_gets_its_rule_and_no_blank_map(report):
    part = report((GAMES / "orchard.toml").read_text())
    rule = "One rule is right in every choice that comes up: choose the tree with the most fruit."
    assert (sentences(part), maps_in(part)) == ([rule], {})


def test_a_rule_with_exceptions_says_how_often_it_is_right(report):
    text = """
rules.turn = '''
luck = roll(20)
door = choose(1, 2, 3)
if door == (1 if luck == 20 else 3):
    win()
lose()
'''
"""
    [rule] = (words for words in sentences(report(text)) if "One rule" in words)
    assert rule == "One rule is right in 95% of the choices that matter: choose the highest door."


@pytest.mark.parametrize(("prize", "is_idle"), [(0, True), (5, False)])
def test_a_small_prize_beside_a_large_one_is_still_a_difference(report, prize, is_idle):
    text = f"""
play.aim.maximize = "total.gold"
rules.turn = '''
if choose("a", "b") == "a":
    tally("gold", {prize})
tally("gold", 10000000000)
win()
'''
"""
    said = " ".join(sentences(report(text)))
    assert ("No choice makes a difference to total.gold" in said) == is_idle


def test_a_rule_of_thumb_among_cards(report):
    text = """
tables.cards = [
  { name = "Ant", count = 2, size = 2, points = 1 },
  { name = "Bee", count = 1, size = 1, points = 3 },
  { name = "Cat", count = 1, size = 3, points = 2 },
]
piles = { deck = { of = "cards", start = "count" }, hand.of = "cards" }
play.aim.maximize = "total.points"
rules.turn = '''
deal(deck, hand, 2)
card = choose(hand + ["pass"])
if card != "pass" and card.size > 0:
    tally("points", card.points)
end()
'''
"""
    rule = "among cards, choose whichever is highest in points."
    assert f"One rule is right in every choice that comes up: {rule}" in sentences(report(text))


def test_a_map_over_the_cards_in_a_pile(report):
    """Three cards are left. To draw beats an even chance unless both Bombs are among them."""
    text = """
tables.cards = [{ name = "Bomb", count = 2 }, { name = "Gem", count = 4 }]
piles = { deck = { of = "cards", start = "count" }, box.of = "cards" }
rules.turn = '''
deal(deck, box, 3)
if (draw(deck) == "Gem") if choose("flip", "draw") == "draw" else chance(0.5):
    win()
lose()
'''
"""
    [trace] = maps_in(report(text))['"flip" or "draw"']
    assert painted(trace) == {0: 1, 1: 1, 2: 0}

"""Piles, beside published values, a plain second implementation and icepool's decks."""

import json
import tomllib
from fractions import Fraction
from math import comb
from random import Random

import pytest

import autotune
from tests.helpers import REFERENCE, close, game, metrics, peer
from tests.plain_cards import Fault, PlainCards, random_cards

EXPECTED = json.loads((REFERENCE / "expected_real_games.json").read_text())


def with_a_deck(counts, turn):
    rows = [{"name": f"Kind {kind}", "count": n, "kind": kind} for kind, n in enumerate(counts)]
    piles = {"deck": {"of": "cards", "start": "count"}, "hand": {"of": "cards"}}
    return {"tables": {"cards": rows}, "piles": piles, "rules": {"turn": turn}}


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["game"])
def test_the_reference_values(case):
    source = REFERENCE / case["game"]
    if "with" in case:
        source = tomllib.loads(source.read_text()) | case["with"]
    found = autotune.analyze(source, list(case["metrics"])).metrics
    assert found == close(case["metrics"], abs=1e-12)


@pytest.mark.parametrize("seed", range(60))
def test_random_games_agree_with_dealing_one_card_at_a_time(seed):
    document = random_cards(Random(seed))
    plain = PlainCards(document)
    names = ["total.points", "moves", "turns"]
    try:
        expected = [plain.mean(name) for name in names]
    except Fault:
        with pytest.raises(autotune.InputError, match=r"finds (no|the pile empty)"):
            metrics(document, *names)
        return
    assert metrics(document, *names) == close(expected, abs=1e-12)
    if plain.seats == 1:
        document["play"] = {"aim": {"maximize": "total.points"}}
        best = plain.mean("total.points", best=True)
        assert metrics(document, "total.points") == close(best, abs=1e-12)


@pytest.mark.parametrize("seed", range(12))
def test_random_deals_agree_with_icepool(seed):
    icepool = peer("icepool")
    random = Random(seed)
    counts = [random.choice([0, 1, 2, 4, 9, 30]) for _ in range(random.randint(2, 6))] + [3]
    cards = random.randint(1, min(sum(counts), 9))
    turn = f'deal(deck, hand, {cards})\ntally("x", sum(card.kind for card in hand))\nend()'
    table = autotune.table(with_a_deck(counts, turn), "total.x")
    sums = icepool.Deck(dict(enumerate(counts))).deal(cards).sum()
    expected = {total: float(sums.probability(total)) for total in sums}
    assert list(table["chance"]) == close([expected[total] for total in table["x"]])
    assert table["chance"].sum() > 1 - 1e-6  # where a table stops


def test_a_hand_has_no_order_and_a_deal_is_one_draw():
    turn = "deal(deck, hand, 7)\nif chance(0.5): tally(hand[0])\nend()"
    hands = comb(7 + 8 - 1, 7)
    assert game(with_a_deck([8] * 8, turn)).chain.size == hands + 3  # the start, deal and end


def test_a_deal_has_its_fraction():
    turn = 'deal(deck, hand, 5)\nif count(hand, "Kind 0") == 2: win()\nlose()'
    found = autotune.analyze(with_a_deck([4, 48], turn), ["wins"], exact=True).exact["wins"]
    assert Fraction(found) == Fraction(comb(4, 2) * comb(48, 3), comb(52, 5))


@pytest.mark.parametrize("cards", [60, 199])
def test_a_deal_with_more_ways_than_a_float_can_count(cards):
    turn = f'deal(deck, hand, {cards})\ntally("x", count(hand, "Kind 0"))\nend()'
    assert metrics(with_a_deck([50, 150], turn), "total.x") == close(cards / 4)


def test_a_deal_of_too_many_hands_is_played():
    turn = 'deal(deck, hand, 13)\ntally("x", count(hand, "Kind 0") == 1)\nend()'
    found = autotune.analyze(with_a_deck([4] * 13, turn), ["total.x"])
    low, high = found.intervals["total.x"]
    assert low < 4 * comb(48, 12) / comb(52, 13) < high < low + 0.02

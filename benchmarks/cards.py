"""Piles: the chance of a hand beside icepool, and best play of the village beside a recursion."""

import csv
from functools import cache
from math import comb, prod

import autotune
from benchmarks.measure import GAMES, agree, best_time, versus

_DECK = [24, 8, 8, 4, 4, 4, 4, 4]  # copies of eight kinds: 60 cards
_HAND = 7
_BUDGET = 2  # seconds to time each side


def _hand_game(holds):
    cards = [{"name": f"K{kind}", "count": copies} for kind, copies in enumerate(_DECK)]
    return {
        "tables": {"cards": cards},
        "piles": {"deck": {"of": "cards", "start": "count"}, "hand": {"of": "cards"}},
        "rules": {"turn": f"deal(deck, hand, {_HAND})\nif {holds}: win()\nlose()"},
    }


def _hand_cases(icepool):
    """The work, our condition, and icepool's chance. Its deck is new, since each keeps its sums."""

    def deal():
        return icepool.Deck(dict(enumerate(_DECK))).deal(_HAND)

    class Opening(icepool.MultisetEvaluator):
        def initial_state(self, *_):
            return True

        def next_state(self, state, order, kind, copies):
            wanted = {0: 2 <= copies <= 4, 1: copies > 0, 2: copies > 0}
            return state and wanted.get(kind, True)

    def opening():
        return Opening().evaluate(deal()).probability(True)

    def in_order(hand):
        return hand[1] == hand[2] and hand[4] != hand[6]

    def variety():
        return deal().unique().size().probability(">=", 5)

    yield (
        "7 cards from 60: two to four of one kind, and one each of two more",
        '2 <= count(hand, "K0") <= 4 and "K1" in hand and "K2" in hand',
        opening,
    )
    yield "7 cards from 60: five different kinds", "sum(c in hand for c in cards) >= 5", variety
    yield (
        "7 cards from 60: a rule that reads the whole hand, in order",
        "hand[1] == hand[2] and hand[4] != hand[6]",
        lambda: deal().expand().map(in_order, star=False).probability(True),
    )


def hands(tiny):
    import icepool

    for work, holds, peer in _hand_cases(icepool):

        def solve(holds=holds):
            return autotune.analyze(_hand_game(holds), ["wins"]).metrics["wins"]

        def afresh(peer=peer):
            for evaluator in vars(icepool.evaluator).values():
                if isinstance(evaluator, icepool.MultisetEvaluator):
                    vars(evaluator).pop("_cache", None)
            return float(peer())

        agree(solve(), afresh())
        budget = 0 if tiny else _BUDGET
        yield versus(work, "icepool", best_time(solve, budget), best_time(afresh, budget), 1)


@cache
def _deals(pile, cards):
    """Each hand with its chance, and what is left of the pile."""

    def hands_from(row, wanted):
        if row == len(pile):
            return [()] if wanted == 0 else []
        taken = range(min(pile[row], wanted) + 1)
        return [(n, *rest) for n in taken for rest in hands_from(row + 1, wanted - n)]

    ways = comb(sum(pile), cards)
    return [
        (hand, prod(map(comb, pile, hand)) / ways, _sum(pile, hand, -1))
        for hand in hands_from(0, cards)
    ]


def _sum(pile, other, sign=1):
    return tuple(a + sign * b for a, b in zip(pile, other, strict=True))


def _village_by_recursion(days):
    """Piles are tuples of counts. Deals, days and purchases are each remembered."""
    with (GAMES / "village.csv").open(newline="") as sheet:
        rows = list(csv.DictReader(sheet))
    names = [row["name"] for row in rows]
    costs, coins, points = ([int(row[key]) for row in rows] for key in ("cost", "coins", "points"))
    empty = (0,) * len(rows)
    cart = names.index("Cart")
    _deals.cache_clear()

    def deal(deck, hand, discard, cards):
        if sum(deck) < cards:
            cards = min(cards - sum(deck), sum(discard))
            deck, hand, discard = discard, _sum(hand, deck), empty
        return [(p, left, _sum(hand, new), discard) for new, p, left in _deals(deck, cards)]

    @cache
    def buy(day, deck, discard, purse):
        best = morning(day + 1, deck, discard)
        for row, cost in enumerate(costs):
            if cost <= purse:
                more = (*discard[:row], discard[row] + 1, *discard[row + 1 :])
                best = max(best, points[row] + morning(day + 1, deck, more))
        return best

    def play(day, deck, hand, discard, carts):
        if not carts:
            purse = sum(map(int.__mul__, hand, coins))
            return buy(day, deck, _sum(discard, hand), purse)
        return sum(p * play(day, *piles, carts - 1) for p, *piles in deal(deck, hand, discard, 2))

    @cache
    def morning(day, deck, discard):
        if day == days:
            return 0
        dealt = deal(deck, empty, discard, 3)
        return sum(p * play(day, *piles, piles[1][cart]) for p, *piles in dealt)

    start = tuple({"Copper": 5, "Hut": 1}.get(name, 0) for name in names)
    return morning(0, start, empty)


def village(tiny):
    def solve():
        return autotune.analyze(GAMES / "village.toml", ["total.points"]).metrics["total.points"]

    def recurse():
        return _village_by_recursion(days=6)

    agree(solve(), recurse())
    budget = 0 if tiny else _BUDGET
    ours, theirs = (best_time(work, budget) for work in (solve, recurse))
    work = "Best play of the village, from the file to the figure"
    yield versus(work, "a memoized recursion", ours, theirs, 10)

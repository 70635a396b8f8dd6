"""A second implementation of piles: Python runs the turn, and deals one card at a time.

A pile is a list of cards. A turn is run again for each way that its draws and choices can go.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from types import SimpleNamespace


class Fault(Exception):
    pass


class _Branches(Exception):
    """With what can come next, each with its chance; and whether it is chosen."""


class _Over(Exception):
    pass


class Card(str):
    """It is its name, with fields."""


class Pile:
    def __init__(self, cards, order):
        self.cards = list(cards)
        self.order = order
        self.refill = None

    def __iter__(self):
        return iter(sorted(self.cards, key=self.order.index))

    def __len__(self):
        return len(self.cards)


class PlainCards:
    """For a game with the one table `cards`, which is sure to end."""

    def __init__(self, document):
        self.turn = compile(document["rules"]["turn"], "", "exec")
        self.cards = {}
        for row in document["tables"]["cards"]:
            self.cards[row["name"]] = card = Card(row["name"])
            vars(card).update(row)
        players = document.get("players", {})
        self.seats = players.get("count", 1)
        self.shared = document.get("piles", {})
        self.own = players.get("piles", {})
        self.counters = document.get("counters", {})
        self.start = (
            0,
            tuple(self.counters.values()),
            tuple(map(self._start, self.shared.values())),
            (tuple(map(self._start, self.own.values())),) * self.seats,
        )

    def _start(self, pile):
        start = pile.get("start", {})
        if isinstance(start, str):
            start = {name: getattr(card, start) for name, card in self.cards.items()}
        return tuple(sorted(Counter(start).elements()))

    def _lay_out(self, specs, contents, shared):
        order = list(self.cards)
        piles = {
            name: Pile(map(self.cards.get, cards), order)
            for name, cards in zip(specs, contents, strict=True)
        }
        for name, spec in specs.items():
            piles[name].refill = (shared | piles).get(spec.get("refill"))
        return piles

    def _run(self, state, script):
        """Gives the next state, or None; and the tallies."""
        seat, counters, shared, owns = state
        shared = self._lay_out(self.shared, shared, {})
        owns = [self._lay_out(self.own, piles, shared) for piles in owns]
        tallies = Counter(turns=1)
        script = iter(script)

        def branch(outcomes, is_chosen):
            for outcome in script:
                return outcome
            shares = Counter(outcomes)
            raise _Branches(
                [(x, Fraction(n, shares.total())) for x, n in shares.items()], is_chosen
            )

        def has_a_card(pile):
            if not pile.cards and pile.refill is not None:
                pile.cards, pile.refill.cards = pile.refill.cards, []
            return bool(pile.cards)

        def take(card, pile):
            if card not in pile.cards:
                raise Fault
            pile.cards.remove(card)

        def one_of(pile):
            card = branch(pile.cards, False)
            take(card, pile)
            return card

        def draw(pile):
            tallies["moves"] += 1
            if not has_a_card(pile):
                raise Fault
            return one_of(pile)

        def deal(source, target, count=None):
            if count is None:
                cards, source.cards = source.cards, []
                target.cards += cards
                return
            tallies["moves"] += 1
            for _ in range(count):
                if has_a_card(source):
                    card = one_of(source)
                    target.cards.append(card)

        def choose(options, ask=None):
            options = list(dict.fromkeys(options))
            if not options:
                raise Fault
            tallies["decisions"] += len(options) > 1
            return branch(options, True)

        def play(card):
            outer = names.get("this")
            names["this"] = card
            exec(getattr(card, "do", ""), names)
            names["this"] = outer

        def end():
            raise _Over

        names = {
            **dict(zip(self.counters, counters, strict=True)),
            **shared,
            **owns[seat],
            "cards": list(self.cards.values()),
            "opponent": SimpleNamespace(**owns[(seat + 1) % self.seats]),
            "player": lambda ahead: SimpleNamespace(**owns[(seat + ahead) % self.seats]),
            "count": lambda pile, card: pile.cards.count(card),
            "put": lambda card, pile: pile.cards.append(self.cards[card]),
            "tally": lambda name, amount=1: tallies.update({f"total.{name}": amount}),
        }
        names |= {call.__name__: call for call in (take, draw, deal, choose, play, end)}
        try:
            exec(self.turn, names)
        except _Over:
            return None, tallies

        def kept(piles):
            return tuple(tuple(sorted(map(str, pile.cards))) for pile in piles.values())

        counters = tuple(names[name] for name in self.counters)
        return ((seat + 1) % self.seats, counters, kept(shared), tuple(map(kept, owns))), tallies

    def mean(self, metric, best=False):
        """Of a tally, where choices are made at random; or so as to make the most of it."""

        @cache
        def to_come(state, script=()):
            try:
                after, tallies = self._run(state, script)
            except _Branches as branches:
                outcomes, is_chosen = branches.args
                values = [(to_come(state, (*script, one)), share) for one, share in outcomes]
                if is_chosen and best:
                    return max(value for value, _ in values)
                return sum(value * share for value, share in values)
            return tallies[metric] + (to_come(after) if after else 0)

        return to_come(self.start)


def random_cards(random):
    """A small game that uses any call for piles. It may have a fault."""
    seats = random.choice([1, 1, 2, 3])
    names = ["Sun", "Moon", "Star"]  # not in the alphabet's order
    places = ["deck", "hand", "discard", "market"]
    if seats > 1:
        places += ["opponent.hand", "player(day).deck"]

    def pile():
        return random.choice(places)

    def card():
        return f'"{random.choice(names)}"'

    def statement():
        one, other = random.sample(places, 2)
        return random.choice(
            [
                f"deal(deck, hand, {random.randint(0, 3)})",
                f"deal({one}, hand, 1 + day)" if one != "hand" else "deal(hand, market, 1)",
                f"deal({one}, {other})",
                f"put({card()}, {one})",
                f"if {card()} not in {one}: tally('points', len({other}))",
                f"if len({one}): tally('points', draw({one}).points)",
                f"if len({one}): put(draw({one}), {other})",
                "tally('points', draw(deck).points)",
                f"tally('points', count({one}, {card()}))",
                f"tally('points', sum(c.points for c in {one} if c.suit == 'red'))",
                f"for c in {one}:\n    take(c, {one})\n    put(c, {other})\n    tally('points', "
                f"c.points * len({one}))",
                f"if len({one}):\n    c = choose({one}, ask='give')\n    take(c, {one})\n"
                "    tally('points', c.points - day)",
                f"put(choose([c for c in cards if c.points <= len({one})]), {other})",
                f"take({card()}, market)",
            ]
        )

    def rules():
        return random.choice(
            [
                "",
                "tally('points', this.points)",
                f"deal(deck, {random.choice(['hand', 'market'])}, 1)",
                f"if len({pile()}) > 1: end()",
            ]
        )

    cards = [
        {
            "name": name,
            "points": points,
            "count": random.randint(0, 2),
            "suit": random.choice(["red", "blue"]),
            "do": rules(),
        }
        for name, points in zip(names, random.sample([0, 1, 3], 3), strict=True)
    ]
    if random.random() < 0.5:
        cards[0]["do"] = "for again in range(2):\n    play(cards[1 + again])\ntally(this)"
    steps = [statement() for _ in range(random.randint(2, 3))]
    steps.insert(random.randint(0, 2), "for played in hand:\n    play(played)")
    start = {name: random.randint(0, 2) for name in names}
    return {
        "tables": {"cards": cards},
        "counters": {"day": 0},
        "piles": {"market": {"of": "cards", "start": "count"}},
        "players": {
            "count": seats,
            "piles": {
                "deck": {"of": "cards", "start": start, "refill": "discard"},
                "hand": {"of": "cards", "start": {random.choice(names): 1}},
                "discard": {"of": "cards", "start": {random.choice(names): 2}},
            },
        },
        "rules": {
            "turn": "\n".join(["tally('points', 0)", *steps, "day += 1\nif day == 2: end()"]),
        },
        "play": {"style": "random"},
    }

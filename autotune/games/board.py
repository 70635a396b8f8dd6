"""A board, as its file describes it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from autotune.games.dice import Die
from autotune.process.names import PIECES
from autotune.process.play import STAY_ON
from autotune.rules.book import Given
from autotune.rules.source import Source


class Theme(NamedTuple):
    """What the portals are to a player."""

    title: str
    going_up: str
    going_down: str
    a_ride: str


THEMES = {
    "ladders": Theme(
        "Ladders and snakes", "climb the ladder to", "slide down the snake to", "a ladder or snake"
    ),
    "space": Theme("Portals", "ride the portal up to", "ride the portal down to", "a portal"),
    "arrows": Theme("Arrows", "go straight to", "go straight to", "an arrow"),
}


class Portal(NamedTuple):
    to: int
    cost: int
    chance: Fraction
    optional: bool = False


class Effect(NamedTuple):
    """A rule of the designer's own, for squares and cards."""

    name: str
    words: str  # with its numbers filled in; "" if it has none
    do: Source


class RollCost(NamedTuple):
    results: frozenset[str]
    cost: int


@dataclass(frozen=True)
class Card:
    """What a card, or the penalty for rolls in a row, tells the player to do."""

    words: str
    go_to: int | None = None
    advance_to: tuple[int, ...] = ()  # forward to the nearest of these
    move: int = 0
    pay: int = 0
    collect: int = 0
    miss_turns: int = 0
    roll_again: bool = False
    name: str = ""
    effect: str = ""


@dataclass(frozen=True)
class Deck:
    cards: Sequence[tuple[int, Card]]  # each with its count
    size: int | None  # if it is filled up with blank cards

    @property
    def with_blanks(self) -> list[tuple[int, Card]]:
        blanks = self.size - sum(count for count, _ in self.cards) if self.size else 0
        return [*self.cards, (blanks, Card("nothing happens"))]

    @property
    def shares(self) -> list[tuple[Fraction, Card]]:
        total = sum(count for count, _ in self.with_blanks)
        return [(Fraction(count, total), card) for count, card in self.with_blanks if count]


@dataclass(frozen=True)
class Hold:
    """A jail or a well."""

    leave_on: frozenset[str]
    tries: int | None
    fine: int
    only_if_sent: bool
    until_replaced: bool = False


@dataclass(frozen=True)
class Square:
    name: str = ""
    hole: bool = False
    money: tuple[int, ...] = ()
    die: Die | None = None
    miss_turns: int = 0
    roll_again: bool = False
    move_again: bool = False
    move: int = 0
    deck: str = ""
    hold: Hold | None = None
    effect: str = ""
    jumps: Mapping[frozenset[str], int] = field(default_factory=dict)
    next: tuple[int, ...] = ()  # where a step forward leads, if not to the square after

    @property
    def pieces(self) -> list[str]:
        """The keys that make this square act on a pawn that lands there."""
        return [key for key in PIECES if key != "portal" and getattr(self, key)]


PLAIN = Square()


@dataclass(frozen=True)
class TurnRules:
    again_on: frozenset[str] = frozenset()
    penalty_after: int = 0
    penalty: Card | None = None
    enter_on: frozenset[str] = frozenset()
    enter_at: int | None = None
    pick_one_of: int = 1


@dataclass(frozen=True, kw_only=True)
class Board:
    squares: int
    start: int
    overshoot: str
    laps: int
    rolls: int | None  # after which the game is over
    portal_takes_turn: bool
    columns: int
    layout: str
    theme: str
    die: Die
    turn: TurnRules
    square_cost: Sequence[int]  # by square, from 0
    priced_groups: Sequence[str]  # whose cost is part of that
    roll_cost: Mapping[str, RollCost]  # by its key in the file
    edge_cost: Mapping[tuple[int, int], int]
    pass_start: int
    portals: Mapping[int, Sequence[Portal]]
    special: Mapping[int, Square]
    groups: Mapping[str, Sequence[int]]
    decks: Mapping[str, Deck]
    meet: str  # what happens when a move ends on another pawn; "" for nothing
    safe: Sequence[int]  # from that
    effects: Mapping[str, Effect]
    counters: Mapping[str, Given]  # the start of each
    own_counters: Mapping[str, Given]  # that each player has

    def effect_number(self, name: str) -> int:
        """From 1, and 0 for none."""
        return list(self.effects).index(name) + 1 if name else 0

    @property
    def meets(self) -> bool:
        """Whether one pawn can change another's game."""
        return bool(self.meet) or any(
            s.hold and s.hold.until_replaced for s in self.special.values()
        )

    @property
    def options(self) -> list[str]:
        """The names of the optional portals, of declining them, and of the ways at the forks."""
        mouths = [
            at for at, portals in self.portals.items() if any(one.optional for one in portals)
        ]
        ways = [to for square in self.special.values() if square.next[1:] for to in square.next]
        names = [name for at in mouths for name in (str(at), f"{STAY_ON}{at}")]
        return names + [f"way {to}" if to in mouths else str(to) for to in ways]

    @property
    def names(self) -> list[str]:
        """Those that cards and squares have been given."""
        names = [card.name for deck in self.decks.values() for _, card in deck.cards]
        names += (square.name for square in self.special.values())
        return list(filter(None, dict.fromkeys(names)))

    @property
    def chooses(self) -> bool:
        return bool(self.options) or self.turn.pick_one_of > 1

    @property
    def ring(self) -> bool:
        return self.overshoot == "wrap"

    @property
    def pieces(self) -> list[tuple[str, int]]:
        on_squares = [(kind, at) for at, square in self.special.items() for kind in square.pieces]
        return [("portal", mouth) for mouth in self.portals] + on_squares

    @property
    def has_amounts(self) -> bool:
        cards = [card for deck in self.decks.values() for _, card in deck.shares]
        return (
            any(self.square_cost)
            or any(self.edge_cost.values())
            or any(portal.cost for portals in self.portals.values() for portal in portals)
            or any(s.money or (s.hold and s.hold.fine) for s in self.special.values())
            or any(card and card.pay != card.collect for card in [*cards, self.turn.penalty])
        )

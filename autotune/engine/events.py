"""What can happen in a game. Seats count from 1, and places go by their numbers.

An event holds all that is needed to tell it, so that nothing above works a move out again.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from autotune.rules.cues import Way
from autotune.rules.program import Value

Knowers = frozenset[int] | None  # the seats that are in on a secret, or None if it is none


class Count(NamedTuple):
    """A counter, or a name that the turn has set."""

    name: str
    value: Value
    seat: int | None = None  # if it is one player's
    known_to: Knowers = None


class OnePile(NamedTuple):
    name: str
    owner: int | None  # a seat, unless it is shared


@dataclass(frozen=True)
class Event:
    seat: int  # whom it happens to; or if that is nobody, whose turn it is
    known_to: Knowers = field(default=None, kw_only=True)  # `hiding.py` has what the others learn


# In any game


@dataclass(frozen=True)
class TurnBegan(Event):
    pass


@dataclass(frozen=True)
class MoveBegan(Event):
    pass


@dataclass(frozen=True)
class Rolled(Event):
    faces: Sequence[Value]
    purpose: str = ""  # the name that takes the result, where the rules have several rolls


@dataclass(frozen=True)
class Risked(Event):
    chance: float | None  # unless it is a secret
    came_up: bool
    name: str  # of the number that gives the chance, if one does


@dataclass(frozen=True)
class Picked(Event):
    """At random."""

    label: Value


@dataclass(frozen=True)
class Chose(Event):
    option: str  # nothing, if it is a secret
    is_label: bool  # to be quoted: it is no number, and no thing such as a portal
    purpose: str  # the name that takes the option, if one does
    at_hand: Sequence[Count]  # what the turn had set by then
    question: str = ""  # the choice's `ask`
    is_card: bool = False  # a row of a table
    noticed_by: Knowers = None  # even that there was a choice may tell of hidden cards


@dataclass(frozen=True)
class Changed(Event):
    counter: str
    is_shared: bool
    before: Value
    after: Value


@dataclass(frozen=True)
class Tallied(Event):
    name: str
    amount: int | Fraction | float


@dataclass(frozen=True)
class Ended(Event):
    winner: int | None
    is_lost: bool  # by the one side
    name: str  # of the ending, if the designer gave it one
    reached: int | None = None  # a lone pawn's place, where that says more than that it has won
    team: Sequence[int] = ()  # the seats that win together, if there are several


# Where there are tables and piles


@dataclass(frozen=True)
class GotRole(Event):
    role: str


@dataclass(frozen=True)
class CardsMoved(Event):
    way: Way
    source: OnePile | None  # None for a card that is put into a pile
    target: OnePile | None  # None for one that is drawn or taken
    size: int
    cards: Mapping[str, int]  # the copies of each. There are none if they are a secret


@dataclass(frozen=True)
class Played(Event):
    card: str


@dataclass(frozen=True)
class DrewInSecret(Event):
    """All that is seen of a roll or a pick whose result goes into a hidden pile."""


@dataclass(frozen=True)
class Scored(Event):
    """For `highest_wins`."""

    scores: Sequence[Value]  # by seat


@dataclass(frozen=True)
class DrewLots(Event):
    among: Sequence[int]  # the seats that tie


# Where there are pawns


@dataclass(frozen=True)
class Moved(Event):
    """By a roll, a card or a square. It may come to where it was."""

    origin: int
    place: int


@dataclass(frozen=True)
class Rode(Event):
    """Through a portal."""

    origin: int
    place: int


@dataclass(frozen=True)
class FoundShut(Event):
    """A portal that opens only by chance."""

    place: int


@dataclass(frozen=True)
class DrewCard(Event):
    deck: str
    words: str


@dataclass(frozen=True)
class Punished(Event):
    """For too many rolls in a row."""

    rolls: int
    words: str


@dataclass(frozen=True)
class SetOff(Event):
    """An effect."""

    name: str
    words: str


@dataclass(frozen=True)
class Put(Event):
    """By an effect."""

    origin: int
    place: int


@dataclass(frozen=True)
class Paid(Event):
    amount: int  # below 0 if it is collected


@dataclass(frozen=True)
class Settled(Event):
    """At the end of a move."""

    balance: int
    forgiven: int


@dataclass(frozen=True)
class Blocked(Event):
    by: int  # the seat whose pawn is in the way
    place: int  # that it goes back to


@dataclass(frozen=True)
class Displaced(Event):
    """Another seat's pawn, which the mover has met."""

    other: int
    place: int
    is_swap: bool


@dataclass(frozen=True)
class Caught(Event):
    until_replaced: bool


@dataclass(frozen=True)
class Freed(Event):
    """Another seat's pawn, whose place the mover takes."""

    other: int


@dataclass(frozen=True)
class Delayed(Event):
    turns: int  # that it will miss


@dataclass(frozen=True)
class Skipped(Event):
    """A turn is missed."""

    is_held: bool


@dataclass(frozen=True)
class GoesAgain(Event):
    pass


@dataclass(frozen=True)
class Dropped(Event):
    """Out of the race, or back to its start."""

    is_bankrupt: bool
    is_in_a_hole: bool
    restarts: bool


@dataclass(frozen=True)
class RanOutOfRolls(Event):
    pass

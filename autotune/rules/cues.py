"""What the compiler can tell of cards, for a game that is told. Any other Program leaves it out."""

from enum import Enum, auto
from typing import NamedTuple

from autotune.rules.program import PilePlace


class Way(Enum):
    """How cards come to move."""

    DEALT = auto()  # so many, at random
    DRAWN = auto()  # one, at random, and into no pile
    MOVED = auto()  # all that the pile has
    REFILLED = auto()
    PUT = auto()
    TAKEN = auto()


class MovingAll(NamedTuple):
    way: Way
    source: PilePlace
    target: PilePlace


class MovingOne(NamedTuple):
    way: Way  # PUT or TAKEN
    pile: PilePlace
    row: int  # this and the fields below are cells


class PlayingCard(NamedTuple):
    card: int


class Scoring(NamedTuple):
    scores: int  # a list, from the mover's on


Cue = MovingAll | MovingOne | PlayingCard | Scoring

"""The records of played games, whichever dealer played them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Floats, Numbers
from autotune.core.estimate import Course, NeedsSolving
from autotune.process import queries as ask
from autotune.process.places import PieceAt
from autotune.process.roles import Cast
from autotune.simulator.long_run import Counted


class Deal(NamedTuple):
    """Which games are played. The cores change nothing but the time that it takes."""

    games: int | None = None  # or else as many as suit the game
    seed: int = 1
    jobs: int = 1


class Money(Enum):
    ENDLESS = "it never runs out"
    FIRST_PURSE = "the game is over once the starting money runs out"
    EVERY_PURSE = "the same, but the player starts again if the rules say so"


class Span(NamedTuple):
    """How much of each game is looked at."""

    moves: int | None = None
    counted_from: int = 0  # moves, which add to no total
    turns: int | None = None  # a dealer may play on beyond these
    until: ask.Target | None = None  # getting there is then the only way to finish
    money: Money = Money.ENDLESS


WHOLE_GAME = Span()


class Records(ABC):
    """Each array has an entry for each game. Games are played when they are first asked for.

    What a dealer keeps no record of raises NeedsSolving.
    """

    deal: Deal
    options: Sequence[str] = ()  # the named ones

    @property
    def games(self) -> int:
        assert self.deal.games
        return self.deal.games

    @property
    @abstractmethod
    def has_end(self) -> bool: ...

    @abstractmethod
    def expect(self, queries: Sequence[ask.Query]) -> None:
        """So that the games are played once for all of these."""

    @abstractmethod
    def endings(self, span: Span = WHOLE_GAME) -> Numbers:
        """An Ending, which is NONE for a game that goes on."""

    @abstractmethod
    def totals(self, tally: ask.Tally, span: Span = WHOLE_GAME) -> Numbers:
        """A dealer may put a mean in place of what one move adds."""

    def true_totals(self, tally: ask.Tally) -> Numbers:
        """For a spread, to which such a mean would not do."""
        return self.totals(tally)

    def pieces(self) -> Sequence[PieceAt]:
        """Those whose acts are a tally."""
        raise NeedsSolving

    def places(self, span: Span = WHOLE_GAME) -> Numbers:
        """Where it stops."""
        raise NeedsSolving

    def winners(self) -> Numbers:
        """A seat from 0, or NOBODY."""
        raise NeedsSolving

    def wins(self, seat: int) -> Flags:
        """Whether a seat, from 0, has won."""
        return np.asarray(self.winners() == seat)

    def cast(self) -> Cast:
        raise NeedsSolving

    def finals(self, counter: ask.Counter) -> Floats:
        """NaN where the counter is a list that is too short."""
        raise NeedsSolving

    def balances(self, span: Span) -> Numbers:
        raise NeedsSolving

    def money_needed(self) -> Numbers:
        """The least starting money that would have lasted the game."""
        raise NeedsSolving

    def long_run(self, rate: ask.Rate) -> Counted:
        """Of a game with no end."""
        raise NeedsSolving

    def over_time(self, counters: Sequence[ask.Counter], moves: int) -> Course:
        raise NeedsSolving

    def certain(self, query: ask.Query) -> int:
        """What can happen at all follows from the rules, with no game played."""
        raise NeedsSolving

    def doubt(self, query: ask.Query) -> str:
        """Why games that never came up may overturn a mean. It completes "<metric> ..."."""
        return ""

"""The Chain: any game as rows, each of which is one way that a move can go.

A move's amounts are settled as one sum, and time is counted in moves, so this is what the solver
and the simulator read. A game of rules also has rows that are no move: its start, and its choices.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints, Numbers
from autotune.process.names import COST, MOVES, TURNS
from autotune.process.play import Chooser
from autotune.process.process import PieceAt, Places
from autotune.process.queries import Counter, Tally
from autotune.process.seats import Players, Purse
from autotune.rules.positions import Playable

if TYPE_CHECKING:
    from autotune.process.table import Sitting

_ROWS_AT_A_GO = 250_000  # so that sums over a large game need little memory


class Happenings(NamedTuple):
    """An entry for each step of each route in which a piece acts, or the like."""

    route: Ints
    place: Ints
    events: Ints
    times: Numbers  # 1, or a mean inside a loop of portals


class Added(NamedTuple):
    """What each route adds to a tally."""

    amounts: Numbers
    unit: int | None  # the amounts are whole numbers of one over this; if None, as they stand
    turn: Ints  # in which it is first added to: 1 for the turn that the row begins in; 0 for none


class Routes(Protocol):
    """What happens in the rows. Many rows may share one route."""

    def __len__(self) -> int: ...
    @property
    def places(self) -> Places: ...
    @property
    def players(self) -> Players | None: ...
    @property
    def pieces(self) -> Sequence[PieceAt]: ...
    @property
    def happenings(self) -> Happenings: ...
    @property
    def playable(self) -> Playable | None:
        """The rules that play this game, if its rows are not the way to."""

    def fractions(self, chain: "Chain") -> Numbers:
        """The rows' exact chances. Raises Unknown if they are out of reach."""

    def added(self, tally: Tally) -> Added:
        """Of a tally that is none of `names.TALLIES`."""

    def counters(self, counters: Sequence[Counter], states: Ints) -> Floats:
        """By counter, their values in some states."""


class OwnMoney(NamedTuple):
    """Of a Chain whose rules follow every balance themselves, however high."""

    starting_with: "Callable[[int], Chain]"  # the same game, with other money to spend
    may_hurt: bool  # its rules read the balance, so that more money need not be better


class Seating(NamedTuple):
    """By state, for a Chain that is the game of the whole table."""

    seat: Ints  # whose turn it is, from 0
    winner: Ints  # a seat, or NOBODY


@dataclass(frozen=True, eq=False, kw_only=True)
class Chain:
    """Rows are sorted by the state that they leave; endings have none."""

    first: Ints  # by state: where its rows begin
    target: Ints
    chance: Numbers
    amounts: Ints  # by tally and row
    route: Ints
    routes: Routes

    start: int
    ending: Ints  # this and the next two are by state
    place: Ints
    progress: Ints

    state_name: Callable[[int], str]
    purse: Purse | None
    balance: Ints | None = None  # by state, if the starting money is part of the position
    own_money: OwnMoney | None = None
    seating: Seating | None = None  # or else it is the game of one pawn
    sitting: "Sitting | None" = None  # the table's game, if it doesn't follow from that pawn's
    # Or that, as rules of its own: it lists them, or raises TooLarge.
    table: "Callable[[], Chain] | None" = None
    chooser: Chooser | None = None  # if the game has choices
    mixes: bool = False  # any position soon leads to most others

    @property
    def size(self) -> int:
        return len(self.ending)

    @property
    def exact(self) -> bool:
        return self.chance.dtype == object

    @property
    def cost(self) -> Ints:
        return np.asarray(self.amounts[COST])

    @property
    def turns(self) -> Ints:
        """0 if the player rolls again; else 1, and any turns missed."""
        return np.asarray(self.amounts[TURNS])

    @property
    def places(self) -> Places:
        return self.routes.places

    @property
    def players(self) -> Players | None:
        return self.routes.players

    @cached_property
    def source(self) -> Ints:
        return np.repeat(np.arange(self.size), np.diff(self.first))

    @cached_property
    def free(self) -> Flags:
        """The states whose rows are no move."""
        free = self.first[:-1] < self.first[1:]
        free[free] = self.amounts[MOVES, self.first[:-1][free]] == 0
        return free

    def stretches(self) -> Iterator[tuple[slice, Ints]]:
        """All the rows, some at a time, with their sources."""
        if len(self.target) <= _ROWS_AT_A_GO:
            yield slice(None), self.source
            return
        cuts = np.searchsorted(self.first, np.arange(0, len(self.target), _ROWS_AT_A_GO)).tolist()
        for low, high in pairwise([*cuts, self.size]):
            counts = np.diff(self.first[low : high + 1])
            yield slice(self.first[low], self.first[high]), np.repeat(np.arange(low, high), counts)

    def in_fractions(self) -> "Chain":
        return replace(self, chance=(self.chooser or self.routes).fractions(self))

    def among(self, places: Sequence[int]) -> Flags:
        """By place."""
        chosen = np.zeros(self.places.numbers.stop, np.bool_)
        chosen[list(places)] = True
        return chosen

    def at(self, places: Sequence[int]) -> Flags:
        """The states that lie on any of these places."""
        return self.among(places)[self.place]

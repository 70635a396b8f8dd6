"""The Chain: any game as rows, each of which is one way that a move can go.

A move's amounts are settled as one sum, and time is counted in moves, so this is what the solver
and the simulator read. A game of rules also has rows that are no move: its start, and its choices.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Ints, Numbers
from autotune.core.estimate import Unknown
from autotune.process.chooser import Chooser
from autotune.process.names import COST, MOVES, TALLIES, TURNS
from autotune.process.places import Places
from autotune.process.routes import Routes
from autotune.process.seats import NOBODY, Players, Purse
from autotune.process.sides import Sides, sides_of

if TYPE_CHECKING:
    from autotune.process.table import Sitting

_ROWS_AT_A_GO = 250_000  # so that sums over a large game need little memory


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
    fractions: Callable[["Chain"], Numbers]  # the exact chances. Raises Unknown if out of reach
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
    has_strong_table: bool = False  # that is known to be strong play's, with no need to list it
    chooser: Chooser | None = None  # if the game has choices
    is_cut: bool = False  # its rarest balances are left out, by too little for a float to show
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

    @property
    def sides(self) -> Sides:
        return sides_of(self.players)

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
        if self.is_cut:
            raise Unknown("has no fraction within reach.")
        return replace(self, chance=self.fractions(self))

    def among(self, places: Sequence[int]) -> Flags:
        """By place."""
        chosen = np.zeros(self.places.numbers.stop, np.bool_)
        chosen[list(places)] = True
        return chosen

    def at(self, places: Sequence[int]) -> Flags:
        """The states that lie on any of these places."""
        return self.among(places)[self.place]


class StepRows(NamedTuple):
    """Those of a Process, or some of them, from state to state."""

    first: Ints
    target: Ints
    chance: Numbers
    deed: Ints


def chain_of_steps(routes: Routes, steps: StepRows, fractions: Callable[[Chain], Numbers]) -> Chain:
    """The game of a whole table, with a row for each step.

    Its numbers are the smallest that will do, for it may have millions of rows.
    """
    process = routes.legend.process

    def column(name: str, kind: type) -> Ints:
        by_node: Ints = process.nodes[name].astype(kind)
        return by_node if routes.node is None else by_node[routes.node]

    smallest = np.min_scalar_type(-1 - np.abs(process.amounts).max())
    amounts = np.zeros((len(TALLIES), len(steps.target)), smallest)
    for tally in np.flatnonzero(process.amounts.any(axis=0)):
        amounts[tally] = process.amounts[:, tally].astype(smallest)[steps.deed]
    ending = column("ending", np.int8)
    place = column("place", np.int16)
    winner = column("winner", np.int8)
    won = np.flatnonzero((ending != 0) & (winner != NOBODY))
    seats = routes.players.count if routes.players else 1
    winners = np.full(len(ending), NOBODY, np.int8)
    winners[won] = (routes.seat[won].astype(np.int64) + winner[won]) % seats
    return Chain(
        first=steps.first,
        target=steps.target,
        chance=steps.chance,
        fractions=fractions,
        amounts=amounts,
        route=steps.deed,
        routes=routes,
        start=int(process.filled["start"][0]),
        ending=ending,
        place=place,
        progress=place,
        state_name=routes.state_name,
        purse=None,
        seating=Seating(routes.seat, winners),
    )

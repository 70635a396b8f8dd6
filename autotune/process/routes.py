"""What happens in the rows of a Chain. A route is the deeds of one row, and rows may share it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from autotune.core.arrays import Floats, Ints, Numbers
from autotune.core.records import Table, blank_table
from autotune.process.kernels.moves import NO_LEG, Leg
from autotune.process.legend import Added, Happenings, Legend
from autotune.process.places import PieceAt, Places
from autotune.process.positions import Playable
from autotune.process.queries import Counter, Tally
from autotune.process.seats import Players


class Legs(NamedTuple):
    """Each route is linked from its end back, so that routes share their beginnings."""

    last: Table[Leg]  # by route
    earlier: Table[Leg]  # sorted by the state that they set out from, as the routes are
    first_route: Ints  # this and the next are by that state
    first_earlier: Ints

    def origin(self, routes: Ints) -> Ints:
        """The state that each sets out from."""
        return np.searchsorted(self.first_route, routes, side="right") - 1


def one_leg_each(deeds: int) -> Legs:
    """For a Chain whose rows are steps, so that its routes are the deeds."""
    last = blank_table(Leg, deeds)
    last["deed"] = np.arange(deeds)
    last["after"] = NO_LEG
    return Legs(last, last[:0], *np.zeros((2, 0), np.int64))


@dataclass(frozen=True, eq=False, kw_only=True)
class Routes:
    legend: Legend[Any]
    legs: Legs
    node: Ints | None = None  # by state, unless the two are the same
    seat: Ints  # by state: whose turn it is, from 0
    players: Players | None
    playable: Playable | None = None  # the rules that play this game, if its rows don't
    _added: dict[Tally, Added] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.legs.last)

    @property
    def places(self) -> Places:
        return self.legend.places

    @property
    def pieces(self) -> Sequence[PieceAt]:
        return self.legend.pieces

    def nodes(self, states: Ints) -> Ints:
        return states if self.node is None else self.node[states]

    def state_name(self, state: int) -> str:
        node = state if self.node is None else int(self.node[state])
        return self.legend.name(node, int(self.seat[state]))

    def counters(self, counters: Sequence[Counter], states: Ints) -> Floats:
        """By counter, their values in some states."""
        return self.legend.counters(counters, self.nodes(states), self.seat[states])

    def _backwards(self) -> Iterator[tuple[Ints, Ints]]:
        """Some routes and a deed of each: first all the last deeds, then the ones before."""
        routes = np.arange(len(self))
        legs = self.legs.last
        while True:
            yield routes, legs["deed"].astype(np.int64)
            longer = np.flatnonzero(legs["after"] != NO_LEG)
            if not len(longer):
                return
            routes = routes[longer]
            legs = self.legs.earlier[legs["after"][longer]]

    def products(self, by_deed: Numbers) -> Numbers:
        """By route."""
        products = np.ones(len(self), by_deed.dtype)
        for routes, deeds in self._backwards():
            products[routes] *= by_deed[deeds]
        return products

    @cached_property
    def happenings(self) -> Happenings:
        parts = [self.legend.happenings(routes, deeds) for routes, deeds in self._backwards()]
        return Happenings(*map(np.concatenate, zip(*parts, strict=True)))

    def added(self, tally: Tally) -> Added:
        """By route. Only its last deed can end a turn."""
        if tally not in self._added:
            by_deed = self.legend.added(tally)
            amounts = np.zeros(len(self), by_deed.amounts.dtype)
            turn = np.zeros(len(self), np.int64)
            for routes, deeds in self._backwards():
                adds = by_deed.turn[deeds] != 0
                amounts[routes[adds]] += by_deed.amounts[deeds[adds]]
                turn[routes[adds]] = by_deed.turn[deeds[adds]]
            self._added[tally] = Added(amounts, by_deed.unit, turn)
        return self._added[tally]

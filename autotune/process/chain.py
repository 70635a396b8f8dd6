"""The Chain: a Process seen only at its positions, so that each row is one whole move.

A move's amounts are settled as one sum, and time is counted in moves, so this is what the solver
and the simulator read.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Flags, Ints, Numbers, row_starts
from autotune.core.clock import checkpoint
from autotune.core.errors import InputError
from autotune.core.records import Table
from autotune.process.kernels.draft import DONE, NO_ROOM
from autotune.process.kernels.moves import NO_LEG, Leg, Rows, follow_moves, new_rows
from autotune.process.loops import without_loops
from autotune.process.names import COST, TURNS, Ending
from autotune.process.process import Places, Process, too_large, too_tangled
from autotune.process.seats import Players, Purse
from autotune.process.standings import by_play_left


class Happenings(NamedTuple):
    """An entry for each step of each route in which anything happens."""

    route: Ints
    place: Ints
    events: Ints
    times: Numbers  # 1, or a mean inside a loop of portals


@dataclass(frozen=True, eq=False)
class Routes:
    """The steps that make up each move. Only counts of pieces, replays and fractions need them."""

    process: Process
    last_leg: Table[Leg]
    legs: Table[Leg]

    def __len__(self) -> int:
        return len(self.last_leg)

    def _backwards(self) -> Iterator[tuple[Ints, Ints]]:
        """Some routes and a step of each: first all the last steps, then the ones before."""
        routes, legs = np.arange(len(self)), self.last_leg
        while len(routes):
            yield routes, legs["step"].astype(np.int64)
            longer = np.flatnonzero(legs["after"] != NO_LEG)
            routes, legs = routes[longer], self.legs[legs["after"][longer]]

    def steps(self, route: int) -> list[int]:
        found, leg = [int(self.last_leg["step"][route])], self.last_leg["after"][route]
        while leg != NO_LEG:
            found.append(int(self.legs["step"][leg]))
            leg = self.legs["after"][leg]
        return found[::-1]

    def fractions(self) -> Numbers:
        chances, odds = np.ones(len(self), object), self.process.draft.steps["odds"]
        for routes, steps in self._backwards():
            chances[routes] *= self.process.odds[odds[steps]]
        return chances

    @cached_property
    def happenings(self) -> Happenings:
        table, means = self.process.draft.steps, self.process.times
        routes, steps = np.zeros((2, 0), np.int64)
        for more_routes, more_steps in self._backwards():
            eventful = table["events"][more_steps] != 0
            routes = np.concatenate([routes, more_routes[eventful]])
            steps = np.concatenate([steps, more_steps[eventful]])
        times: Numbers = np.ones(len(steps), np.int64)
        if means:
            times = np.array([means.get(step, 1) for step in steps.tolist()], object)
        place, events = (table[name][steps].astype(np.int64) for name in ("place", "events"))
        return Happenings(routes, place, events, times)


@dataclass(frozen=True, eq=False, kw_only=True)
class Chain:
    """A row is one way that a move can go. Rows are sorted by source; endings have none."""

    source: Ints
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
    def process(self) -> Process:
        return self.routes.process

    @property
    def places(self) -> Places:
        return self.process.places

    @property
    def players(self) -> Players | None:
        return self.process.players

    @cached_property
    def first(self) -> Ints:
        return row_starts(self.source, self.size)

    def in_fractions(self) -> "Chain":
        return replace(self, chance=self.routes.fractions()[self.route])

    def among(self, places: Sequence[int]) -> Flags:
        """By place."""
        chosen = np.zeros(self.places.numbers.stop, np.bool_)
        chosen[list(places)] = True
        return chosen

    def at(self, places: Sequence[int]) -> Flags:
        """The states that lie on any of these places."""
        return self.among(places)[self.place]


def _rows_of(process: Process) -> tuple[Rows, int]:
    filled = process.draft.filled
    nodes, room = int(filled["nodes"][0]), 2 * int(filled["steps"][0]) + limits.HOPS_IN_A_MOVE
    while True:
        checkpoint()
        rows = new_rows(nodes, min(room, limits.ROWS + limits.DIE_RESULTS), room)
        if (status := follow_moves(process.draft, rows, 0.0)) != NO_ROOM:
            return rows, status
        if room > limits.ROWS:
            raise too_large(process.file)
        room *= 4


def chain_of(process: Process) -> Chain:
    """Raises InputError for a game whose moves can't be followed, as with a loop of portals."""
    rows, status = _rows_of(process)
    if status != DONE:
        process = without_loops(process)
        rows, status = _rows_of(process)
    if status != DONE:
        raise too_tangled(process.file, process.draft.nodes["place"][rows.counted["node"][0]])
    size, count = rows.counted["states"][0], rows.counted["rows"][0]
    if size > limits.STATES or count > limits.ROWS:
        raise too_large(process.file)
    if not rows.chance[:count].all():
        problem = "a move has a chance too small to compute with."
        raise InputError(process.file, "", problem, "Keep chances above 1e-300.")
    positions = process.draft.nodes[rows.node[:size]]

    def state_name(state: int) -> str:
        return process.narrator.name(int(positions["key"][state]), int(positions["place"][state]))

    chain = Chain(
        source=np.repeat(np.arange(size), np.diff(rows.first[: size + 1])),
        target=rows.target[:count],
        chance=rows.chance[:count],
        amounts=rows.amounts[:, :count],
        route=np.arange(count),
        routes=Routes(process, rows.last_leg[:count], rows.legs),
        start=int(rows.state[process.draft.filled["start"][0]]),
        ending=positions["ending"].astype(np.int64),
        place=positions["place"].astype(np.int64),
        progress=positions["progress"].copy(),
        state_name=state_name,
        purse=process.purse,
    )
    if process.players and not process.places.is_track:
        finish = chain.ending == Ending.FINISH
        return replace(
            chain, progress=by_play_left(chain.source, chain.target, chain.chance, finish)
        )
    return chain

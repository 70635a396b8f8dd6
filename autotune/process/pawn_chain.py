"""The Chain of one pawn: a Process seen only at its positions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Floats, Ints, Numbers, gather
from autotune.core.clock import checkpoint
from autotune.core.errors import InputError
from autotune.core.records import Table
from autotune.process.budget import with_budget
from autotune.process.chain import Added, Chain, Happenings
from autotune.process.kernels.draft import DONE, NO_ROOM
from autotune.process.kernels.moves import NO_LEG, Leg, Rows, follow_moves, new_rows
from autotune.process.loops import without_loops
from autotune.process.names import DECK, STAYS, Ending, events_of
from autotune.process.process import PieceAt, Places, Process, too_large, too_tangled
from autotune.process.queries import DECISIONS, Counter, Named, Option, Tally
from autotune.process.seats import Players
from autotune.process.standings import by_play_left


@dataclass(frozen=True, eq=False)
class PawnRoutes:
    """The steps that make up each move. Only counts of pieces, replays and fractions need them."""

    process: Process
    last_leg: Table[Leg]
    legs: Table[Leg]
    first: Ints  # by state: where its routes begin
    first_leg: Ints
    node: Ints  # by state
    playable = None

    @property
    def places(self) -> Places:
        return self.process.places

    @property
    def players(self) -> Players | None:
        return self.process.players

    @property
    def pieces(self) -> Sequence[PieceAt]:
        return self.process.pieces

    def __len__(self) -> int:
        return len(self.last_leg)

    def _backwards(self) -> Iterator[tuple[Ints, Ints]]:
        """Some routes and a step of each: first all the last steps, then the ones before."""
        routes = np.arange(len(self))
        legs = self.last_leg
        while len(routes):
            yield routes, legs["step"].astype(np.int64)
            longer = np.flatnonzero(legs["after"] != NO_LEG)
            routes = routes[longer]
            legs = self.legs[legs["after"][longer]]

    def steps(self, route: int) -> list[int]:
        found = [int(self.last_leg["step"][route])]
        leg = self.last_leg["after"][route]
        while leg != NO_LEG:
            found.append(int(self.legs["step"][leg]))
            leg = self.legs["after"][leg]
        return found[::-1]

    def fractions(self, chain: Chain) -> Numbers:
        chances = np.ones(len(self), object)
        odds = self.process.draft.steps["odds"]
        for routes, steps in self._backwards():
            chances[routes] *= self.process.odds[odds[steps]]
        return chances[chain.route]

    @cached_property
    def _eventful(self) -> tuple[Ints, Ints, Numbers]:
        """The routes and steps in which anything happens, and how often it does."""
        table = self.process.draft.steps
        means = self.process.times
        routes, steps = np.zeros((2, 0), np.int64)
        for more_routes, more_steps in self._backwards():
            eventful = table["events"][more_steps] != 0
            routes = np.concatenate([routes, more_routes[eventful]])
            steps = np.concatenate([steps, more_steps[eventful]])
        times: Numbers = np.ones(len(steps), np.int64)
        if means:
            times = np.array([means.get(step, 1) for step in steps.tolist()], object)
        return routes, steps, times

    @cached_property
    def happenings(self) -> Happenings:
        (routes, steps, times) = self._eventful
        table = self.process.draft.steps
        place, events = (table[name][steps].astype(np.int64) for name in ("place", "events"))
        return Happenings(routes, place, events, times)

    def added(self, tally: Tally) -> Added:
        """The acts of a kind of piece, or of the squares and cards that have a name."""
        if isinstance(tally, Named):
            amounts = self._acts_of(tally.name)
        elif isinstance(tally, Option) or tally == DECISIONS:
            amounts = self._choices(tally)
        else:
            amounts = self.acts(events_of(tally.name), tally.where)
        is_whole = amounts.dtype != object
        turn = (amounts != 0).astype(np.int64)
        return Added(
            amounts.astype(np.int64) if is_whole else amounts, 1 if is_whole else None, turn
        )

    def acts(self, kind: int, where: Sequence[int] | None = None) -> Numbers:
        route, place, events, times = self.happenings
        acts = (events & kind != 0) & (np.isin(place, where) if where else True)
        return gather(route[acts], times[acts], len(self))

    def _acts_of(self, name: str) -> Numbers:
        """A square with no piece acts when a move comes to an end there."""
        draft = self.process.draft
        squares = self.places.groups.get(name, ())
        routes, steps, times = self._eventful
        cards = np.isin(draft.steps["outcome"][steps], self.process.narrator.cards(name))
        cards &= draft.steps["events"][steps] & DECK != 0
        acts = gather(routes[cards], times[cards], len(self))
        for square in {piece.place for piece in self.pieces}.intersection(squares):
            kinds = (events_of(piece.kind) for piece in self.pieces if piece.place == square)
            acts = acts + reduce(np.maximum, (self.acts(kind, [square]) for kind in kinds))
        plain = list(set(squares) - {piece.place for piece in self.pieces})
        ends = draft.nodes["place"][draft.steps["target"][self.last_leg["step"]]]
        return np.asarray(acts + (np.isin(ends, plain) & (self.acts(STAYS, None) == 0)))

    @cached_property
    def state(self) -> Ints:
        """By route, where it begins."""
        return np.repeat(np.arange(len(self.node)), np.diff(self.first))

    @cached_property
    def _option_steps(self) -> tuple[Ints, Ints]:
        """Each with its choice."""
        nodes = self.process.draft.nodes[: self.process.draft.filled["nodes"][0]]
        choices = np.flatnonzero(nodes["chooses"])
        counts = nodes["count"][choices]
        choice = np.repeat(np.arange(len(choices)), counts)
        return np.arange(len(choice)) + (nodes["first"][choices] - np.cumsum(counts) + counts)[
            choice
        ], choice

    @property
    def chooses(self) -> bool:
        return bool(len(self._option_steps[0]))

    def option_names(self, steps: Ints) -> list[str]:
        option = cache(self.process.narrator.option)
        return [option(code)[0] for code in self.process.draft.steps["option"][steps].tolist()]

    @cached_property
    def option_words(self) -> dict[str, str]:
        """By the name of each named option."""
        codes = np.unique(self.process.draft.steps["option"][self._option_steps[0]])
        return {
            name: words
            for name, words in map(self.process.narrator.option, codes.tolist())
            if words
        }

    def _choices(self, tally: Tally) -> Numbers:
        (counted, choice) = self._option_steps
        (routes, steps, _) = self._eventful
        if isinstance(tally, Option):
            named = np.array([name == tally.name for name in self.option_names(counted)], np.bool_)
            counted = counted[named if tally.taken else np.isin(choice, choice[named])]
        on_the_way = np.isin(steps, counted)
        return gather(routes[on_the_way], np.ones(on_the_way.sum()), len(self))

    def counters(self, counters: Sequence[Counter], states: Ints) -> Floats:
        return np.zeros((0, len(states)))


def _rows_of(process: Process) -> tuple[Rows, int]:
    filled = process.draft.filled
    nodes = int(filled["nodes"][0])
    room = 2 * int(filled["steps"][0]) + limits.HOPS_IN_A_MOVE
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
    size = rows.counted["states"][0]
    count = rows.counted["rows"][0]
    if size > limits.STATES or count > limits.ROWS:
        raise too_large(process.file)
    if not rows.chance[:count].all():
        problem = "a move has a chance too small to compute with."
        raise InputError(process.file, "", problem, "Keep chances above 1e-300.")
    positions = process.draft.nodes[rows.node[:size]]

    def state_name(state: int) -> str:
        return process.narrator.name(int(positions["key"][state]), int(positions["place"][state]))

    chain = Chain(
        first=rows.first[: size + 1],
        target=rows.target[:count],
        chance=rows.chance[:count],
        amounts=rows.amounts[:, :count],
        route=np.arange(count),
        routes=PawnRoutes(
            process,
            rows.last_leg[:count],
            rows.legs,
            rows.first[: size + 1],
            rows.first_leg[: size + 1],
            rows.node[:size],
        ),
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
    return with_budget(chain, process.rolls, process.file) if process.rolls else chain

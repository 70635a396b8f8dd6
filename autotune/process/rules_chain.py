"""The Chain of a game of rules. It is the whole table's, and a route is an effect of the web."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import lcm

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints, Numbers
from autotune.core.estimate import Unknown
from autotune.process.chain import Added, Chain, Happenings, Seating
from autotune.process.names import MOVES, TALLIES, TURNS, Ending
from autotune.process.process import PieceAt, Places
from autotune.process.queries import Counter, Named, Option, Tally
from autotune.process.seats import NOBODY, Players
from autotune.rules.faults import written
from autotune.rules.kernels import codes, explore
from autotune.rules.kernels.positions import ALL, Reading
from autotune.rules.positions import Playable, Positions
from autotune.rules.program import Program, cell_of

IN_PLAY = 0  # the place of every position but the endings
_EXACT_SUM = 2.0**52  # a float holds any whole number up to here
_NEVER = np.inf
_KINDS_OF_EVENT = {"moves": codes.MOVED, "turns": codes.TURNED, "decisions": codes.DECIDED}


def places_of(program: Program) -> Places:
    return Places("ending", range(1, len(program.endings) + 1), ["in play", *program.endings])


def place_by_label(program: Program) -> Ints:
    places = np.zeros(len(program.labels), np.int16)
    places[[program.labels.index(name) for name in program.endings]] = places_of(program).numbers
    return places


def reading_of(program: Program, counter: Counter) -> Reading:
    seat, entry = (ALL if n is None else n - 1 for n in (counter.seat, counter.entry))
    return Reading(program.counters[counter.name].cell, seat, entry)


def events_of(program: Program, tally: Tally) -> tuple[list[int], tuple[int, int] | None]:
    """The kinds of event that add to a tally; and for an option, the value that they must have."""
    if isinstance(tally, Named):
        return [program.labels.index(tally.name)], None
    if not isinstance(tally, Option):
        kind = _KINDS_OF_EVENT.get(tally.name)  # a board's host has labels for its own
        return [kind or program.labels.index(f" {tally.name}")], None
    kinds = [codes.DECIDED] if tally.taken else [codes.OFFERED]
    if tally.name in program.options:
        return kinds, (program.labels.index(tally.name), codes.IS_LABEL)
    return kinds, cell_of(Fraction(tally.name))


@dataclass(frozen=True, eq=False)
class RulesRoutes:
    positions: Positions
    players: Players | None
    node: Ints | None  # by state, unless the two are the same
    seat: Ints  # by state
    playable: Playable
    totals: Floats | None = None  # by state, if not the nodes': what its chances are fractions of
    pieces: Sequence[PieceAt] = ()
    _added: dict[Tally, Added] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.positions.web.effects)

    @cached_property
    def places(self) -> Places:
        return places_of(self.positions.program)

    @property
    def happenings(self) -> Happenings:
        return Happenings(*np.zeros((4, 0), np.int64))

    def nodes(self, states: Ints) -> Ints:
        return states if self.node is None else self.node[states]

    def fractions(self, chain: Chain) -> Numbers:
        totals = self.positions.web.nodes["total"] if self.totals is None else self.totals
        if not totals.all():
            raise Unknown("has no fraction within reach.")
        below = totals[chain.source]
        above = np.rint(chain.chance * below)
        pairs = zip(above.astype(np.int64).tolist(), below.astype(np.int64).tolist(), strict=True)
        return np.array([Fraction(*pair) for pair in pairs] or [], object)

    def _along(self, combine: np.ufunc, own: Floats) -> Floats:
        """Over each effect's events. Every round doubles the stretch that is taken in."""
        before = self.positions.web.effects["before"]
        while before.any():
            own = combine(own, own[before])
            before = before[before]
        return own

    def _hits(self, tally: Tally) -> Flags:
        effects = self.positions.web.effects
        (kinds, option) = events_of(self.positions.program, tally)
        hits = np.isin(effects["what"], kinds)
        if option and option[1] > 0:  # a fraction may not be reduced
            return np.asarray(
                hits
                & (effects["top"] * float(option[1]) == effects["bottom"] * float(option[0]))
                & (effects["bottom"] > 0)
            )
        return (
            np.asarray(hits & (effects["top"] == option[0]) & (effects["bottom"] == option[1]))
            if option
            else hits
        )

    def counts(self, tally: Tally) -> Ints:
        """By route, the events that add to a tally."""
        return self._along(np.add, self._hits(tally).astype(float)).astype(np.int64)

    def added(self, tally: Tally) -> Added:
        if tally not in self._added:
            hits = self._hits(tally)
            turns = self.counts(Tally("turns"))
            turn = self._along(np.minimum, np.where(hits, turns + 1, _NEVER))
            has_amounts = events_of(self.positions.program, tally)[0][0] >= 0
            amounts, unit = self._amounts(hits) if has_amounts else (self.counts(tally), 1)
            self._added[tally] = Added(
                amounts, unit, np.where(turn < _NEVER, turn, 0).astype(np.int64)
            )
        return self._added[tally]

    def _amounts(self, hits: Flags) -> tuple[Numbers, int | None]:
        effects = self.positions.web.effects
        top = np.where(hits, effects["top"], 0)
        bottom = np.where(hits, effects["bottom"], 1)
        unit = 1
        for one in np.unique(bottom).tolist():
            unit = lcm(unit, one) if unit < _EXACT_SUM else 0
        if 0 < unit < _EXACT_SUM:
            scaled = top * (unit // bottom).astype(float)
            if self._along(np.add, np.abs(scaled)).max() < _EXACT_SUM:
                return self._along(np.add, scaled).astype(np.int64), unit
        values = np.where(bottom == codes.ROUGH, top.view(float), top / np.maximum(bottom, 1))
        return self._along(np.add, values), None

    def counters(self, counters: Sequence[Counter], states: Ints) -> Floats:
        readings = [reading_of(self.positions.program, counter) for counter in counters]
        return self.positions.readings(readings, self.nodes(states), self.seat[states])

    def state_name(self, state: int) -> str:
        positions = self.positions
        node = int(self.nodes(np.array([state]))[0])
        program = positions.program
        names = positions.names(node, int(self.seat[state]))
        site = program.sites[positions.machine.state["at"][0]]
        kind = positions.web.nodes["kind"][node]
        if kind == explore.PAUSE:
            return "start"
        what = (
            program.labels[positions.web.nodes["ending"][node]]
            if kind == explore.OVER
            else site.words
        )
        values = [f"seat {self.seat[state] + 1}"] * (program.players > 1)
        values += (f"{name} {written(value)}" for name, value in names.items())
        return f"{what} ({', '.join(values)})" if values else what


def chain_of_rules(
    routes: RulesRoutes, first: Ints, target: Ints, chance: Floats, effect: Ints
) -> Chain:
    """Its amounts are the smallest whole numbers that will do: it may have millions of rows."""
    program = routes.positions.program
    nodes = routes.positions.web.nodes
    kind, label, winner = (
        nodes[name] if routes.node is None else nodes[name][routes.node]
        for name in ("kind", "ending", "winner")
    )
    over = np.flatnonzero(kind == explore.OVER)
    turns = routes.counts(Tally("turns"))
    amounts = np.zeros((len(TALLIES), len(target)), np.min_scalar_type(-1 - turns.max()))
    amounts[MOVES] = routes.counts(Tally("moves")).astype(amounts.dtype)[effect]
    amounts[TURNS] = turns.astype(amounts.dtype)[effect]
    ending = np.zeros(len(kind), np.int8)
    place = np.full(len(kind), IN_PLAY, np.int16)
    ending[over] = np.where(winner[over] == explore.ONE_LOSER, Ending.HOLE, Ending.FINISH)
    place[over] = place_by_label(program)[label[over]]
    winners = np.full(len(kind), NOBODY, np.int8)
    won = over[winner[over] >= 0]
    winners[won] = (routes.seat[won] + winner[won]) % program.players
    return Chain(
        first=first,
        target=target,
        chance=chance,
        amounts=amounts,
        route=effect,
        routes=routes,
        start=0,
        ending=ending,
        place=place,
        progress=place,
        state_name=routes.state_name,
        purse=None,
        seating=Seating(routes.seat, winners),
    )


def chain_without_choices(positions: Positions, players: Players | None) -> Chain:
    """The web's steps are its rows, as they lie."""
    web = positions.web
    seat = web.nodes["seat"].astype(np.int8)
    routes = RulesRoutes(
        positions.without_index(), players, None, seat, Playable(positions.program)
    )
    return chain_of_rules(routes, web.first, web.target, web.chance, web.effect)

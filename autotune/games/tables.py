"""A game's tables, with *slots* for the values that a search may change."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Flags, Floats, Ints, Numbers
from autotune.core.errors import Clash
from autotune.core.jit import for_numbers
from autotune.core.records import Row, Table, cells_of, column_of, table_of, table_over, width_of
from autotune.games.kernels.steps import lister_of, new_pawn_process
from autotune.games.kernels.tables import (
    NONE,
    Edge,
    Mouth,
    Odds,
    Outcome,
    Place,
    Rules,
    Special,
    Track,
    arrange,
    share_out,
)
from autotune.process.kernels.pawn import PawnDeed, PieceRow
from autotune.process.kernels.process import DONE, NO_ROOM, Process
from autotune.process.legend import list_all
from autotune.process.pawn_legend import too_large, too_tangled
from autotune.rules.program import SlotName as SlotName

START_MONEY: SlotName = ("money", "start")
Exact = int | Fraction
_KINDS = (Track, Place, Outcome, Special, Mouth, Edge)  # in the order of `Rules`
# A board with the most positions and moves also has this many nodes and steps between them.
_MOST_NODES = 3 * limits.STATES
_MOST_STEPS = 2 * limits.ROWS


class Write(NamedTuple):
    """Where a slot's value goes: `sign` times it is part of a cell, or of a weight."""

    cell: int
    sign: int = 1
    is_weight: bool = False


class Slot(NamedTuple):
    value: Exact  # that the tables have in it
    writes: Sequence[Write]


@dataclass(frozen=True, eq=False)
class Tables:
    """All the whole numbers lie in `cells`, so that one index names any of them."""

    file: str
    cells: Ints
    bounds: Mapping[type, slice]  # of each table in the cells
    stops: Ints
    weights: Numbers  # exact
    fixed: Flags
    draw: Ints
    rolls: int  # results of the usual die, to size a Process by
    slots: Mapping[SlotName, Slot]

    def table(self, kind: type[Row]) -> Table[Row]:
        return table_over(kind, self.cells[self.bounds[kind]])

    def rules(self, chances: Floats) -> Rules:
        """Views of the cells, so that `arrange` changes these tables."""
        return Rules(
            self.table(Track),
            self.table(Place),
            self.table(Outcome),
            self.table(Special),
            self.table(Mouth),
            self.table(Edge),
            self.stops,
            chances,
        )

    def odds(self, kind: type) -> Odds:
        left: Numbers = np.zeros(len(self.weights), kind)
        return Odds(self.weights.astype(kind), self.fixed, self.draw, left, left.copy())

    def copy(self) -> "Tables":
        return replace(
            self, cells=self.cells.copy(), weights=self.weights.copy(), draw=self.draw.copy()
        )

    def with_values(self, values: Iterable[tuple[SlotName, Exact]]) -> "Tables":
        """A copy with other values in some slots. It is for playing, not for changing again."""
        tables = self.copy()
        for name, value in values:
            slot = self.slots[name]
            for index, sign, is_weight in slot.writes if value != slot.value else ():
                (tables.weights if is_weight else tables.cells)[index] += sign * (
                    value - slot.value
                )
        return tables

    def listed(self) -> tuple[Process[PawnDeed], Table[PieceRow], Numbers]:
        """Apply the rules. Gives the Process, the pieces, and each exact chance by its `odds`."""
        rules = self.rules(np.zeros(len(self.weights)))
        exact = np.zeros(len(self.weights), object)
        if not arrange(rules, self.draw):
            raise Clash(self.file, "portal", "a portal leads to its own square.", "Move one end.")
        if not for_numbers(share_out, exact)(self.odds(object), exact, Fraction(1), 0):
            problem = "the chances of one draw can't be made to sum to 1."
            raise Clash(self.file, "chances", problem, "Narrow the ranges.")
        # A chance that is too small for a float is refused later, and must not vanish first.
        rules.chances[:] = np.where(exact != 0, np.maximum(exact.astype(float), 5e-324), 0)
        track = rules.track
        lister = lister_of(rules)
        positions = len(rules.places) * max(int(track["laps"][0]), 1)
        positions *= max(int(track["penalty_after"][0]), 1)
        if positions > limits.STATES + 1 or positions * self.rolls > limits.ROWS:
            raise too_large(self.file)
        nodes = positions + 4 * len(lister.pieces.lying) + 1
        steps = nodes * self.rolls + len(rules.outcomes)
        while True:
            process = new_pawn_process(min(nodes, _MOST_NODES), min(steps, _MOST_STEPS))
            status = list_all(lister, process)
            if status == DONE:
                process = process.trimmed(int(process.filled["steps"][0]))
                return process.without_index(), lister.pieces.in_use, exact
            if status != NO_ROOM:
                raise too_tangled(self.file, process.nodes["place"][process.filled["stepped"][0]])
            if nodes >= _MOST_NODES and steps >= _MOST_STEPS:
                raise too_large(self.file)
            nodes = 3 * nodes
            steps = 3 * steps


class FutureCell(NamedTuple):
    """A cell of tables that are still being written."""

    kind: type
    row: int
    column: str
    sign: int = 1


class TableWriter:
    """Collects the rows of a game's tables, and the cells that make up each slot."""

    def __init__(self, track: Track, places: Table[Place]) -> None:
        self.track = track
        self.places = places
        self.outcomes = [Outcome(), Outcome()]
        self.specials = [Special()]
        self.mouths = [Mouth()]
        self.edges = [Edge()]
        self.stops: list[int] = []
        self.weights: list[Exact] = [1]  # for CERTAIN
        self.fixed = [False]
        self.draw = [0]
        self._slots: dict[SlotName, tuple[Exact, Sequence[FutureCell | Write]]] = {}

    def add_odds(self, weights: Sequence[Exact], fixed: Sequence[bool] = ()) -> range:
        """The weights of one draw. Gives their `odds`."""
        added = range(len(self.weights), len(self.weights) + len(weights))
        self.weights += weights
        self.fixed += fixed or [False] * len(weights)
        self.draw += [added.stop - 1] * len(weights)
        return added

    def add_draw(self, outcomes: Sequence[Outcome]) -> range:
        """Gives their rows. The first stands for the draw."""
        rows = range(len(self.outcomes), len(self.outcomes) + len(outcomes))
        for row, outcome in zip(rows, outcomes, strict=True):
            outcome.next = row + 1 if row + 1 in rows else NONE
        self.outcomes += outcomes
        return rows

    def with_stops(self, outcome: Outcome, stops: Sequence[int]) -> Outcome:
        outcome.has_stops = 1
        outcome.stops = len(self.stops)
        outcome.stop_count = len(stops)
        self.stops += stops
        return outcome

    def add_slot(self, name: SlotName, value: Exact, *parts: FutureCell | Write) -> None:
        """A slot that is added again gains those parts."""
        self._slots[name] = (value, [*self._slots.get(name, (0, ()))[1], *parts])

    def tables(self, file: str, rolls: int, wanted: Iterable[SlotName]) -> Tables:
        """They have the `wanted` slots, as far as the game can offer them."""
        parts = [
            cells_of(table)
            for table in (
                table_of(Track, [self.track]),
                self.places,
                table_of(Outcome, self.outcomes),
                table_of(Special, self.specials),
                table_of(Mouth, self.mouths),
                table_of(Edge, self.edges),
            )
        ]
        ends = np.cumsum([0, *map(len, parts)]).tolist()
        bounds: dict[type, slice] = {k: slice(ends[i], ends[i + 1]) for i, k in enumerate(_KINDS)}

        def write(part: FutureCell | Write) -> Write:
            if isinstance(part, Write):
                return part
            within = part.row * width_of(part.kind) + column_of(part.kind, part.column)
            return Write(bounds[part.kind].start + within, part.sign)

        return Tables(
            file=file,
            cells=np.concatenate(parts),
            bounds=bounds,
            stops=np.array(self.stops, np.int64),
            weights=np.array(self.weights, object),
            fixed=np.array(self.fixed),
            draw=np.array(self.draw, np.int64),
            rolls=rolls,
            slots={
                name: Slot(self._slots[name][0], list(map(write, self._slots[name][1])))
                for name in wanted
                if name in self._slots
            },
        )

"""How to read the Process of a game of rules: its keys are positions, and its deeds are logs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import cast

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints, Numbers
from autotune.core.records import table_of
from autotune.process.kernels.rules import Logged, read_counters
from autotune.process.legend import Added, Legend
from autotune.process.names import TURNS
from autotune.process.places import Places
from autotune.process.queries import Counter, Named, Option, RoleOf, Tally
from autotune.rules.faults import counters_in, instruction_at, written
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import Machine
from autotune.rules.kernels.positions import ALL, Reading, unpack
from autotune.rules.program import Program, Value, cell_of

IN_PLAY = 0  # the place of every position but the endings
_EVENTS = {"moves": codes.MOVED, "turns": codes.TURNED, "decisions": codes.DECIDED}
_EXACT_SUM = 2.0**52  # a float holds any whole number up to here
_NEVER = np.inf


def places_of(program: Program) -> Places:
    return Places("ending", range(1, len(program.endings) + 1), ["in play", *program.endings])


def place_by_label(program: Program) -> Ints:
    places = np.full(len(program.labels), IN_PLAY)
    places[[program.labels.index(name) for name in program.endings]] = places_of(program).numbers
    return places


def reading_of(program: Program, counter: Counter) -> Reading:
    seat = ALL if counter.seat is None else counter.seat - 1
    entry = ALL if counter.entry is None else counter.entry - 1
    cell = program.counters[counter.name].cell
    return Reading(cell, seat, entry, is_label=int(isinstance(counter, RoleOf)))


def events_of(program: Program, tally: Tally) -> tuple[list[int], tuple[int, int] | None]:
    """The kinds of event that add to a tally; and for an option, the value that they must have."""
    if isinstance(tally, Named):
        return [program.labels.index(tally.name)], None
    if not isinstance(tally, Option):
        kind = _EVENTS.get(tally.name)  # a board's host has labels for its own
        return [kind or program.labels.index(f" {tally.name}")], None
    kinds = [codes.DECIDED] if tally.taken else [codes.OFFERED]
    if tally.question:
        kinds = [codes.FIRST_QUESTION - 2 * list(program.asked).index(tally.question) - tally.taken]
    if tally.name in program.options:
        return kinds, (program.labels.index(tally.name), codes.IS_LABEL)
    return kinds, cell_of(Fraction(tally.name))


@dataclass(frozen=True, eq=False, kw_only=True)
class RulesLegend(Legend[Logged]):
    program: Program
    machine: Machine  # that reads the keys

    @property
    def minds_seat(self) -> bool:
        """Or else a key has the mover's counters first, and leaves out which seat that is."""
        return self.machine.remembered == codes.SEAT or self.program.players == 1

    def visit(self, node: int) -> None:
        """Put the machine there."""
        keys = self.process.keys
        unpack(self.machine, keys.as_bytes, 8 * int(keys.begins[node]))

    def values(self, node: int, seat: int | None = None) -> dict[str, Value]:
        """By name: the counters, and what the turn has set and will read."""
        program = self.program
        machine = self.machine
        self.visit(node)
        if seat is not None:
            machine.cells["top"][codes.SEAT] = seat + 1
        listed = instruction_at(program, machine).c
        cells = program.live[listed + 1 : listed + 1 + program.live[listed]].tolist()
        named = {
            program.names[c]: program.value_in(machine, c) for c in cells if c in program.names
        }
        return counters_in(program, machine) | {n: v for n, v in named.items() if v is not None}

    def name(self, node: int, seat: int) -> str:
        program = self.program
        known = self.values(node, seat).items()
        values = [f"{name} {written(value)}" for name, value in known if value is not None]
        if instruction_at(program, self.machine).op == codes.PAUSE:
            return "start"
        site = program.sites[self.machine.state["at"][0]]
        is_lot = instruction_at(program, self.machine).op == codes.LOT
        what = "a role is dealt" if is_lot and not site.is_written else site.words
        if self.process.nodes["ending"][node]:
            what = self.places.label(int(self.process.nodes["place"][node]))
        if program.players > 1:
            values.insert(0, f"seat {seat + 1}")
        return f"{what} ({', '.join(values)})" if values else what

    def counters(self, counters: Sequence[Counter], nodes: Ints, seats: Ints) -> Floats:
        return self.readings([reading_of(self.program, one) for one in counters], nodes, seats)

    def readings(self, readings: Sequence[Reading], nodes: Ints, seats: Ints) -> Floats:
        values = np.empty((len(readings), len(nodes)))
        nodes = np.ascontiguousarray(nodes, np.int64)
        seats = np.ascontiguousarray(seats, np.int64)
        read_counters(self.machine, self.process, table_of(Reading, readings), nodes, seats, values)
        return values

    @cached_property
    def options(self) -> Mapping[str, str]:
        """The labels, or if there are none the numbers, each with words for a sentence."""
        if self.program.options:
            return {label: f'"{label}"' for label in self.program.options}
        deeds = self.process.deeds
        offered = (deeds["what"] == codes.OFFERED) & (deeds["bottom"] == codes.WHOLE)
        return {str(number): str(number) for number in np.unique(deeds["top"][offered]).tolist()}

    def option_names(self, node: int) -> list[str]:
        self.visit(node)
        offer = self.program.value_in(self.machine, instruction_at(self.program, self.machine).a)
        return [one if isinstance(one, str) else written(one) for one in cast(list[Value], offer)]

    def added(self, tally: Tally) -> Added:
        hits = self._hits(tally)
        turns = self.process.amounts[:, TURNS]
        turn = self._along(np.minimum, np.where(hits, turns + 1, _NEVER))
        kinds, _ = events_of(self.program, tally)
        if kinds[0] >= 0:  # a label, whose events have amounts
            amounts, unit = self._amounts(hits)
        else:
            amounts = self._along(np.add, hits.astype(float)).astype(np.int64)
            unit = 1
        return Added(amounts, unit, np.where(turn < _NEVER, turn, 0).astype(np.int64))

    def _along(self, combine: np.ufunc, own: Floats) -> Floats:
        """Over each deed's events. Every round doubles the stretch that is taken in."""
        before = self.process.deeds["before"]
        while before.any():
            own = combine(own, own[before])
            before = before[before]
        return own

    def _hits(self, tally: Tally) -> Flags:
        """By deed: whether its last event adds to the tally."""
        deeds = self.process.deeds
        kinds, option = events_of(self.program, tally)
        hits = np.isin(deeds["what"], kinds)
        if not option:
            return hits
        top, bottom = option
        if bottom > 0:  # a fraction may not be reduced
            is_equal = deeds["top"] * float(bottom) == deeds["bottom"] * float(top)
            return np.asarray(hits & is_equal & (deeds["bottom"] > 0))
        return np.asarray(hits & (deeds["top"] == top) & (deeds["bottom"] == bottom))

    def _amounts(self, hits: Flags) -> tuple[Numbers, int | None]:
        deeds = self.process.deeds
        top = np.where(hits, deeds["top"], 0)
        bottom = np.where(hits, deeds["bottom"], 1)
        unit = 1
        for one in np.unique(bottom).tolist():
            unit = lcm(unit, one) if unit < _EXACT_SUM else 0
        if 0 < unit < _EXACT_SUM:
            scaled = top * (unit // bottom).astype(float)
            if self._along(np.add, np.abs(scaled)).max() < _EXACT_SUM:
                return self._along(np.add, scaled).astype(np.int64), unit
        values = np.where(bottom == codes.ROUGH, top.view(float), top / np.maximum(bottom, 1))
        return self._along(np.add, values), None

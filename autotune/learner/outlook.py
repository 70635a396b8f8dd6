"""What a network sees of a Program, and what it plays for there."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple
from zlib import crc32

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Floats, Ints
from autotune.core.records import blank_table, table_of, unfilled_table
from autotune.learner.flow import Flow
from autotune.learner.kernels.choosing import NO_GAIN, Barred, Prizes, Weighed, Weigher
from autotune.learner.kernels.network import MOST_ROWS, WIDTH, Network
from autotune.learner.kernels.sight import MOST_FEATURES, Eyes, Input
from autotune.learner.peeking import Blinkers
from autotune.process import queries as ask
from autotune.process.play import PlayAim
from autotune.process.rules_legend import events_of, place_by_label, reading_of
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import Cell, Machine, new_trace
from autotune.rules.kernels.positions import Reading
from autotune.rules.program import Program

_NO_MARK = 0


class Bar(NamedTuple):
    """These seats do without the option, so as to find its worth."""

    option: ask.Option
    seats: tuple[int, ...]  # from 0


def _barred(program: Program, bar: Bar | None) -> Barred:
    seats = np.zeros(program.players, np.int64)
    stops = np.ones(len(program.code), np.int64)
    if not bar:
        return Barred(seats, stops, top=0, bottom=0)
    seats[list(bar.seats)] = 1
    if question := bar.option.question:
        stops[:] = [program.questions.get(at) == question for at in range(len(stops))]
    _, option = events_of(program, bar.option)
    assert option
    return Barred(seats, stops, *option)


def _mark(words: str) -> int:
    return 1 + crc32(words.encode(errors="replace"))


def _marks_of_instructions(program: Program) -> Ints:
    """By where each is written, since styles and telling add others between them."""
    times = Counter[str]()
    marks = []
    for site, op in zip(program.sites, program.code["op"].tolist(), strict=True):
        place = f"{site.source.key} {site.node.lineno} {site.node.col_offset} {op}"
        times[place] += 1
        marks.append(_mark(f"{place} {times[place]}"))
    return np.array(marks, np.int64)


def _inputs(flow: Flow, instructions: Ints) -> list[Input]:
    """A cell with no name goes by the first instruction that sets it. A host's answer has none."""
    program = flow.program
    inputs = [Input(_NO_MARK) for _ in range(len(program.cells))]
    for at in reversed(range(len(flow.code))):
        if (cell := flow.sets(at)) and flow.code[at].op != codes.HOST:
            inputs[cell] = Input(int(instructions[at]))
    for cell, name in program.names.items():
        inputs[cell] = Input(_mark(name))
    tables = _tables_of(program)
    for name, pile in program.piles.items():
        inputs[pile.cell] = Input(_mark(name), tables.index(tuple(pile.rows)), pile.is_hidden)
    return inputs


def _tables_of(program: Program) -> list[tuple[str, ...]]:
    """Each by its rows. Those of the players' piles come first."""
    piles = sorted(program.piles.values(), key=lambda pile: not pile.is_own)
    return list(dict.fromkeys(tuple(pile.rows) for pile in piles))


def _prizes(program: Program, aim: PlayAim | None) -> Prizes:
    """As best play has them: between two sides a loss counts against, so a draw is better."""
    by_winner = np.zeros((program.players, program.players))
    by_ending = np.zeros(len(program.labels))
    counters = []
    event = NO_GAIN
    match aim and aim.query:
        case ask.Total(tally):
            [event], _ = events_of(program, tally)
        case ask.Final(counter):
            counters.append(reading_of(program, counter))
        case ask.EndsAt(where):
            by_ending[np.isin(place_by_label(program), where)] = 1
        case _:
            by_winner[:] = -1 if len(program.sides) == 2 else 0
            for side in program.sides:
                by_winner[np.ix_(side, side)] = 1
    return Prizes(event, aim.sign if aim else 1, by_winner, by_ending, table_of(Reading, counters))


class Outlook:
    """It is made once for a Program, and gives each thread's machine a weigher."""

    def __init__(self, program: Program, aim: PlayAim | None, bar: Bar | None = None) -> None:
        self.program = program
        self.prizes = _prizes(program, aim)
        self._barred = _barred(program, bar)
        flow = Flow(program)
        blinkers = Blinkers(flow)
        self._stops = _marks_of_instructions(program)
        self._inputs = table_of(Input, _inputs(flow, self._stops))
        for stops in blinkers.look_alikes:
            self._stops[stops] = self._stops[stops[0]]
        has_mark = self._inputs["mark"] != _NO_MARK
        seen = (blinkers.cells_seen.get(at, []) for at in range(len(program.code)))
        held = [[cell for cell in cells if has_mark[cell]] for cells in seen]
        self._first_held = np.cumsum([0, *map(len, held)])
        self._held = np.array([cell for cells in held for cell in cells], np.int64)
        self._labels = np.array([_mark(label) << 16 for label in program.labels], np.int64)
        self._looks_ahead = blinkers.looks_ahead()

    @property
    def marks(self) -> tuple[Ints, ...]:
        """All that decides what it sees, besides the Program's code."""
        return self._stops, self._inputs["mark"], self._first_held, self._held, self._looks_ahead

    def in_the_aim(self, worths: Floats) -> Floats:
        """From what games were worth to a seat: its aim's own figure, or its share of the win."""
        return (worths + 1) / 2 if len(self.program.sides) == 2 else self.prizes.sign * worths

    def weigher(self, machine: Machine, network: Network) -> Weigher:
        program = self.program
        own_rows = [pile.rows for pile in program.piles.values() if pile.is_own]
        eyes = Eyes(
            inputs=self._inputs,
            stops=self._stops,
            first_held=self._first_held,
            held=self._held,
            labels=self._labels,
            hides_cards=int(program.hides_cards),
            tables=len(set(map(tuple, own_rows))),
            counts=np.zeros(limits.LIST, np.int64),
            slots=np.zeros(MOST_FEATURES, np.int32),
            amounts=np.zeros(MOST_FEATURES, np.float32),
            seen=np.zeros(1, np.int64),
        )
        return Weigher(
            # What is only looked at has not come up. Nor can it tell what another's style will do.
            machine=replace(machine, trace=new_trace(), follows_styles=0),
            eyes=eyes,
            prizes=self.prizes,
            barred=self._barred,
            network=network,
            looks_ahead=self._looks_ahead,
            saved=unfilled_table(Cell, len(program.cells)),
            values=np.zeros(limits.LIST),
            weighed=blank_table(Weighed, 1),
            hidden=np.zeros(WIDTH, np.float32),
            held_rows=np.zeros(MOST_FEATURES, np.int32),
            held_amounts=np.zeros(MOST_FEATURES, np.float32),
            changes=np.zeros(MOST_ROWS, np.float32),
        )

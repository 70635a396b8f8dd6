"""Which instructions of some rules bear on a figure, given the ways that play has taken.

This is a backward slice (Weiser, 1984): an instruction bears on the figure if it sets a cell that
one which does reads, or decides whether that one runs.
"""

from collections.abc import Container, Iterable, Iterator
from functools import cached_property

import numpy as np

from autotune.process import queries as ask
from autotune.process.rules_legend import events_of
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import Instruction, Trace
from autotune.rules.program import Program

_WORKS_OUT_A_VALUE = range(codes.MOVE, codes.THEIRS + 1)
GOES_STRAIGHT_ON = (*_WORKS_OUT_A_VALUE, codes.SET_THEIRS, codes.TALLY, codes.ANSWERED)
DRAWS = (codes.ROLL, codes.ROLL_EACH, codes.CHANCE, codes.PICK, codes.DEAL, codes.LOT)


def is_test(one: Instruction) -> bool:
    return codes.IF_LESS <= one.op <= codes.IF_FALSE


class Bearing:
    def __init__(self, program: Program, trace: Trace) -> None:
        self.program = program
        self.trace = trace
        self.code = [Instruction(*row) for row in np.asarray(program.code).tolist()]
        # What comes before the pause only works out the numbers and the starts.
        self._start = 1 + [one.op for one in self.code].index(codes.PAUSE)
        self.counters = {counter.cell for counter in program.counters.values()}
        self.counters |= {pile.cell for pile in program.piles.values()}
        self._own = range(program.own, program.own + program.each)
        self._movers = {
            cell + ahead * len(self._own): cell
            for cell in self._own
            for ahead in range(program.players)
        }

    def reads(self, at: int) -> set[int]:
        """The cells. All the players' counters of one name count as the mover's."""
        one = self.code[at]
        cells = [one.a, one.b]
        if one.op in (codes.WITH_ITEM, codes.RANGE):
            cells.append(one.c)
        if one.op == codes.THEIRS:
            cells.append(self._own[one.c])
        if one.op == codes.HOST:
            cells += self.program.host_cells
        return {self._movers.get(cell, cell) for cell in cells}

    def sets(self, at: int) -> int | None:
        one = self.code[at]
        if one.op == codes.SET_THEIRS:
            return self._own[one.c]
        if one.op in _WORKS_OUT_A_VALUE or one.op == codes.CHOOSE or one.op in DRAWS:
            return self._movers.get(one.to, one.to)
        return None

    @cached_property
    def played(self) -> set[int]:
        """The instructions of the turn that have run."""
        found = set[int]()
        waiting = [self._start]
        while waiting:
            if (at := waiting.pop()) in found:
                continue
            found.add(at)
            one = self.code[at]
            if is_test(one):
                ways = ((one.to, self.trace.jumped[at]), (at + 1, self.trace.went_on[at]))
                waiting += [there for there, times in ways if times]
            else:
                waiting += [one.to] if one.op == codes.NEXT_SEAT else self.within_the_turn(at)
        return found

    @cached_property
    def varying(self) -> set[int]:
        """The cells that have not always held the same value."""
        cells = {codes.SEAT, *self._own} if self.program.players > 1 else set()
        cells.update(self.program.host_cells)
        already_set = set(self.counters)
        for at in self.played:
            if (cell := self.sets(at)) is not None:
                if cell in already_set or self.code[at].op >= codes.CHOOSE:
                    cells.add(cell)
                already_set.add(cell)
        return self.fed_by(cells)

    def drawn(self, draws: Iterable[int], but: Container[int] = ()) -> set[int]:
        """The cells that have been worked out from the results of these instructions."""
        return self.fed_by((cell for at in draws if (cell := self.sets(at)) is not None), but)

    def fed_by(self, cells: Iterable[int], but: Container[int] = ()) -> set[int]:
        """These, and the cells that have been worked out from them, by no way through `but`."""
        found = set(cells)
        count = 0
        while count < len(found):
            count = len(found)
            for at in sorted(self.played):
                cell = self.sets(at)
                if cell is not None and cell not in but and self.reads(at) & found:
                    found.add(cell)
        return found

    def on(self, query: ask.Query) -> set[int]:
        """The instructions that bear on its answer. The end of the game bears on any."""
        found = {at for at, one in enumerate(self.code) if one.op == codes.OVER}
        cells = set[int]()
        for part in vars(query).values():
            if isinstance(part, ask.Counter):
                cells.add(self.program.counters[part.name].cell)
            elif isinstance(part, ask.Tally):
                found.update(self._adding_to(part))
        bits = sum(1 << at for at in found)
        cells |= self.read_by(found)
        count = 0
        while count < len(found):
            count = len(found)
            for at in reversed(range(self._start, len(self.code))):
                if at not in found and (self.sets(at) in cells or self._decides.get(at, 0) & bits):
                    found.add(at)
                    bits |= 1 << at
                    cells |= self.reads(at)
        return found

    def read_by(self, instructions: Iterable[int]) -> set[int]:
        """Who wins, and at which ending, is no amount, and so is left out."""
        reads = (self.reads(at) for at in instructions if self.code[at].op != codes.OVER)
        return set[int]().union(*reads)

    def _adding_to(self, tally: ask.Tally) -> Iterator[int]:
        if tally in (ask.TURNS, ask.ROUNDS):
            return
        event = events_of(self.program, tally)[0][0]
        cells = np.asarray(self.program.cells)
        for at, one in enumerate(self.code):
            if one.op == codes.TALLY and event >= 0:
                label, kind = cells[one.a].tolist()
                if kind != codes.IS_LABEL or label == event:
                    yield at
            elif event == codes.MOVED:
                yield from [at] if one.op in DRAWS and one.op != codes.LOT else []
            elif one.op == codes.CHOOSE and event < 0:
                yield at

    def within_the_turn(self, at: int) -> list[int]:
        """The instructions that can come next. A way to a fault is none."""
        one = self.code[at]
        if one.op in (codes.OVER, codes.FAIL) or (one.op == codes.NEXT_SEAT and one.c):
            return []
        jumps = one.op in (codes.JUMP, codes.NEXT_SEAT)
        ways = [one.to, at + 1] if is_test(one) else [one.to if jumps else at + 1]
        return [there for there in ways if self.code[there].op != codes.FAIL]

    @cached_property
    def _decides(self) -> dict[int, int]:
        """By test, as bits: the instructions that surely follow one of its ways, but not both."""
        turn = range(self._start, len(self.code))
        everything = (1 << len(self.code)) - 1
        surely = dict.fromkeys(turn, everything)
        changed = True
        while changed:
            changed = False
            for at in reversed(turn):
                ways = self.within_the_turn(at)
                after = surely[ways[0]] & surely[ways[-1]] if ways else 0
                changed |= surely[at] != after | 1 << at
                surely[at] = after | 1 << at
        tests = {at: self.within_the_turn(at) for at in turn if is_test(self.code[at])}
        return {at: surely[ways[0]] ^ surely[ways[-1]] for at, ways in tests.items() if ways}

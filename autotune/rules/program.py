"""Compiled rules. A search changes the cells that hold their numbers, and nothing else."""

import ast
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple, TypeAlias, cast

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Floats, Ints
from autotune.core.records import Table, table_of, unfilled_table
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import Cell, Draw, Instruction, LogRow, Machine, Probe, Registers
from autotune.rules.source import Source

SlotName = tuple[str | int, ...]  # ("numbers", "toll"); ("portal", 4, 0, "to") for the first from 4
Value: TypeAlias = "int | Fraction | float | str | list[Value] | None"
LIST_CELLS = 2_000_000  # for the lists that are made between two draws
_LONGEST_VALUE = 24  # bytes of a key


class Site(NamedTuple):
    """What an instruction was compiled from."""

    source: Source
    node: ast.expr | ast.stmt
    loop: int  # the line of the `while` that it is in, or 0

    @property
    def is_written(self) -> bool:
        """By the designer. The compiler adds instructions of its own around theirs."""
        return bool(self.node.end_lineno)

    @property
    def words(self) -> str:
        return self.source.words(self.node)


class CounterCell(NamedTuple):
    cell: int  # the mover's, if each player has one
    is_own: bool


class PileCell(NamedTuple):
    cell: int  # as for a counter. It holds the list of the copies of each row
    is_own: bool
    rows: Sequence[str]
    is_hidden: bool


class PilePlace(NamedTuple):
    name: str
    owner: int | None  # the cell that holds the player whose it is, unless it is shared


class PileDraw(NamedTuple):
    """A `draw` or a `deal`."""

    source: PilePlace
    target: PilePlace | None  # of a deal


class LonePawn(NamedTuple):
    """What the Program of one pawn on a board says of it, for whoever plays it."""

    has_end: bool
    options: Sequence[str]  # the named ones
    restarts: bool
    reserve: int  # as in a Purse
    with_money: "Callable[[], Program] | None"  # the same, if this one's money never runs out
    logged_as: Mapping[str, str]  # a name of squares and cards, and the tally that counts those


def cell_of(number: int | Fraction) -> tuple[int, int]:
    top, bottom = number.as_integer_ratio()
    if max(abs(top), bottom) <= limits.NUMBER:
        return top, bottom
    return int(np.float64(number).view(np.int64)), codes.ROUGH


@dataclass(frozen=True, eq=False, kw_only=True)
class Program:
    code: Table[Instruction]
    cells: Table[Cell]
    live: Ints
    dice: Table[Draw]
    weights: Floats
    probes: Table[Probe]  # by instruction, as far as the last that has one
    sites: Sequence[Site]  # by instruction
    names: Mapping[int, str]  # by cell
    labels: Sequence[str]
    slots: Mapping[SlotName, int]  # the cell of each
    counters: Mapping[str, CounterCell]
    label_counters: Collection[str]  # those that hold rows or labels, and so have no mean
    piles: Mapping[str, PileCell]
    roles: Sequence[str]  # if there are any, each player has one in the counter `role`
    sides: Sequence[Sequence[int]]  # the seats of each, from 0
    pile_draws: Mapping[int, PileDraw]  # this and the next are by instruction
    questions: Mapping[int, str]
    asked: Mapping[str, Sequence[str]]  # by question, in the order of their numbers: its labels
    own: int  # this and the next are as in the Machine
    each: int
    players: int
    follows_styles: bool
    reads_seat: bool
    tallies: Sequence[str]
    endings: Sequence[str]
    options: Sequence[str]  # those that are labels
    chooses: bool
    move_at: int = codes.EVERY_DRAW  # the draw that is a move
    hosted: Callable[[Machine], Machine] | None = None  # gives a machine its host
    host_words: Callable[[int, int], str] | None = None  # for a side, from 1, of a host's die
    unseen_names: Collection[str] = ()  # that the turn sets from cards which the mover can't see
    reads_unseen: bool = False  # the turn looks at such cards
    blind_choices: Collection[int] = ()  # instructions: such a card decides whether each comes up
    ways_to_end: frozenset[str] = frozenset()  # those of "win", "lose" and "end" in its text
    host_cells: Sequence[int] = ()  # the counters that the host reads and sets
    pawn: LonePawn | None = None

    @property
    def hides_cards(self) -> bool:
        """Whether a player can't see the whole position."""
        hidden = [pile for pile in self.piles.values() if pile.is_hidden]
        return any(self.players > 1 or not pile.is_own for pile in hidden)

    def is_move(self, stop: int) -> bool:
        """As `draws.is_move`."""
        if self.move_at != codes.EVERY_DRAW:
            return stop == self.move_at
        return bool(codes.CHOOSE < self.code["op"][stop] < codes.PAUSE)

    def live_at(self, stop: int) -> list[int]:
        """The cells besides the counters that still matter there."""
        listed = self.code["c"][stop]
        return [int(cell) for cell in self.live[listed + 1 : listed + 1 + self.live[listed]]]

    def with_values(self, values: Iterable[tuple[SlotName, int | Fraction]]) -> "Program":
        cells = np.array(self.cells)
        for name, value in values:
            cells[self.slots[name]] = cell_of(value)
        return replace(self, cells=cells)  # type: ignore[arg-type]

    def machine(self, minds_seat: bool = True) -> Machine:
        """At its first instruction. Most of its room is never touched, and so costs nothing."""
        known = len(self.cells)
        cells = unfilled_table(Cell, known + LIST_CELLS)
        np.asarray(cells)[:known] = self.cells
        weights = np.empty(limits.LIST + len(self.weights))
        weights[limits.LIST :] = self.weights
        values = 2 * limits.VALUES + known
        words = np.empty(codes.WAITING_WORDS + values * _LONGEST_VALUE // 8, np.uint64)
        machine = Machine(
            code=self.code,
            cells=cells,
            live=self.live,
            dice=self.dice,
            weights=weights,
            remembered=codes.SEAT + (not minds_seat or self.players == 1),
            own=self.own,
            each=self.each,
            move_at=self.move_at,
            players=self.players,
            follows_styles=int(self.follows_styles),
            keeps_finals=1,
            state=table_of(Registers, [Registers(kept=known, used=known)]),
            draw=table_of(Draw, [Draw()]),
            picks=np.empty(limits.LIST, np.int64),
            pool=codes.new_pool(self.probes),
            log=unfilled_table(LogRow, limits.STEPS + 3 * limits.LIST),
            queue=np.empty(values, np.int64),
            key=words.view(np.uint8),
            key_words=words,
        )
        return self.hosted(machine) if self.hosted else machine

    def value(self, machine: Machine, top: int, bottom: int, depth: int = 0) -> Value:
        """None for a name with no value, and for lists that lie very deep."""
        if bottom > 0:
            return top if bottom == codes.WHOLE else Fraction(top, bottom)
        if bottom == codes.ROUGH:
            return float(np.int64(top).view(np.float64))
        if bottom == codes.IS_LABEL:
            return self.labels[top]
        if bottom == codes.IS_PLAYER:
            return f"player({top})"
        if bottom > codes.EMPTY_LIST or depth > 1:
            return None
        entries = np.asarray(machine.cells)[top : top + codes.EMPTY_LIST - bottom]
        return [
            self.value(machine, entry[0], entry[1], depth + 1)
            for entry in entries[: 100 if depth else None].tolist()
        ]

    def cards_in(self, machine: Machine, name: str, ahead: int = 0) -> dict[str, int]:
        """The copies of each row in a pile. A player's goes by their seats after the mover."""
        pile = self.piles[name]
        copies = self.value_in(machine, pile.cell + ahead * self.each * pile.is_own)
        if not isinstance(copies, list):  # the roles are not yet dealt, or the game is over
            return {}
        return {row: cast(int, held) for row, held in zip(pile.rows, copies, strict=True) if held}

    def value_in(self, machine: Machine, cell: int) -> Value:
        return self.value(machine, *np.asarray(machine.cells)[cell].tolist())

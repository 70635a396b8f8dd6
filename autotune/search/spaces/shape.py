"""One set of tables, and the slots through which a candidate's values go into them.

Most of what [vary] can change is a number in a slot. The rest, such as the size of the board or the
notation of a die, changes the tables' *shape*. Each combination of those is read once.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Ints
from autotune.core.files import Value
from autotune.core.records import column_of, table_over, width_of
from autotune.games.game import Game, Template
from autotune.games.tables import Exact, SlotName
from autotune.process.chain import Chain
from autotune.search.spaces.kernels.layout import Layout, Part, all_fit
from autotune.search.spaces.knobs import Parameter, as_number
from autotune.search.spaces.place import Kind
from autotune.search.spaces.ranges import Range

WIDTH = width_of(Part)


class Placed(NamedTuple):
    """A piece of a candidate, as in `Part`."""

    on: int = 0
    at: int = 0
    to: int = 0
    amount: int = 0
    chance: int = 0


class Candidate(NamedTuple):
    indices: tuple[int, ...]  # into the range of each parameter of [vary]
    pieces: tuple[Placed, ...]


class Feed(NamedTuple):
    """One cell of a candidate's parts, and the slot that it fills."""

    cell: int
    slot: SlotName
    options: Range | None = None  # if the cell is an index into these
    number: Callable[[Value], Exact | None] = as_number

    def value(self, held: int) -> Exact:
        number = held if self.options is None else self.number(self.options[held])
        assert number is not None
        return number


def piece_feeds(kinds: Sequence[Kind]) -> Iterator[Feed]:
    for row, kind in enumerate(kinds):
        species = kind.species

        def feed(column: str, *keys: str, row: int = row) -> Feed:
            return Feed(row * WIDTH + column_of(Part, column), ("spare", row, *keys))

        yield feed("on", "on")
        yield feed("at", "from" if species.direction else "at")
        if species.direction:
            yield feed("to", "to")
            yield feed("chance", "chance")._replace(options=kind.chances)
        if species.amount:
            yield feed("amount", *species.slot)._replace(options=kind.amounts, number=kind.setting)


def parameter_feed(row: int, parameter: Parameter) -> Feed:
    cell = row * WIDTH + column_of(Part, "amount")
    return Feed(cell, parameter.slot, parameter.options, parameter.number)


@dataclass(frozen=True, eq=False)
class Shape:
    game: Game  # with none of the pieces, and values in its slots that may be no candidate's
    template: Template
    layout: Layout
    feeds: Sequence[Feed]

    def lies_like(self, other: "Shape") -> bool:
        """Whether the same candidates are legal in both."""
        mine = self.layout
        theirs = other.layout
        return self is other or all(
            np.array_equal(getattr(mine, name), getattr(theirs, name))
            for name in ("leeway", "spots", "allowed")
        )

    def cells(self, candidate: Candidate) -> Ints:
        """Its table of parts, flat."""
        rows = list(candidate.pieces)
        layout = self.layout
        kinds, takes = (layout.leeway[name][layout.pieces :].tolist() for name in ("kind", "takes"))
        for index, kind, names_a_square in zip(candidate.indices, kinds, takes, strict=True):
            at = int(layout.spots[kind, index]) if names_a_square else 0
            rows.append(Placed(1, at, at, index))
        return np.array(rows, np.int64).reshape(-1)

    def has_room_for(self, candidate: Candidate) -> bool:
        """Whether each of its pieces lies where it may, and apart from the others."""
        return bool(all_fit(self.layout, table_over(Part, self.cells(candidate))))

    def candidate(self, cells: Ints) -> Candidate:
        rows = [Placed(*row) for row in cells.reshape(-1, WIDTH).tolist()]
        pieces = rows[: self.layout.pieces]
        others = rows[self.layout.pieces :]
        indices = tuple(row.amount for row in others)
        return Candidate(indices, tuple(piece if piece.on else Placed() for piece in pieces))

    def values(self, candidate: Candidate) -> list[tuple[SlotName, Exact]]:
        held = self.cells(candidate).tolist()
        return [(feed.slot, feed.value(held[feed.cell])) for feed in self.feeds]

    def chain(self, candidate: Candidate) -> Chain:
        return self.template.chain(self.values(candidate))

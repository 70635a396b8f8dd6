"""A pawn game's own rules: its effects, counters and styles. A plain board has none of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from autotune.games.hosted.kernels import cells
from autotune.games.hosted.reach import Reach, reach_of
from autotune.games.hosted.turn import BANKRUPT, HostedTurn, move_counter
from autotune.rules.book import Book, Given, Style, formulas_in, formulas_of
from autotune.rules.compiler import compile_game
from autotune.rules.kernels.codes import WHOLE
from autotune.rules.program import Program
from autotune.rules.source import Source

MOVE_FIELDS = [one.name for one in fields(cells.Move)]


class Variant(NamedTuple):
    """All else that decides the code."""

    styles: tuple[str, ...]  # by seat
    has_mistakes: bool
    seats: int  # that have a pawn
    options: tuple[str, ...] = ()  # of the board's own choices
    keeps_starts: bool = False  # of each seat's counters, to set it out again


@dataclass(frozen=True, eq=False)
class Script:
    book: Book = field(default_factory=lambda: Book(numbers={}, turn=Source("pass", "", "")))
    styles: Mapping[str, Style] = field(default_factory=dict)
    _compiled: dict[Variant, Program] = field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        book = self.book
        return not (book.effects or book.counters or book.own_counters or self.styles)

    @cached_property
    def reach(self) -> Reach:
        starts = formulas_in(list(self.book.own_counters.values()))
        styles = formulas_of(self.styles.values())
        return reach_of([*self.book.effects, *styles, *starts], self.book.counters)

    @cached_property
    def outline(self) -> Program:
        """For its tallies, options and counters. It has no host, and so can't be run."""
        return self.compiled(Variant((), False, self.book.players))

    @cached_property
    def largest_number(self) -> int:
        """Of the whole ones that are written in it."""
        cells = self.outline.cells
        return int(np.abs(cells["top"][cells["bottom"] == WHOLE]).max())

    def compiled(self, variant: Variant) -> Program:
        # The built-in styles are no part of the code.
        if self.styles.keys().isdisjoint(variant.styles):
            variant = variant._replace(styles=(), has_mistakes=False)
        if variant not in self._compiled:
            self._compiled[variant] = self._compile(variant)
        return self._compiled[variant]

    def _compile(self, variant: Variant) -> Program:
        shared = dict(self.book.counters)
        own = dict(self.book.own_counters)
        if self.book.players == 1:  # so that a restart resets them all
            own = shared | own
            shared = {}
        visible = ["square", "money", *shared, *own]
        if variant.keeps_starts:
            file = self.book.turn.file
            own |= {f"the first {name}": Source(name, file, "counters") for name in own}
        zero: Given = Fraction()
        book = replace(
            self.book,
            counters=dict.fromkeys(map(move_counter, MOVE_FIELDS), zero) | shared,
            own_counters=dict.fromkeys(cells.PAWN_COUNTERS, zero) | own,
            players=variant.seats,
            left_out=self.book.players - variant.seats,
            styles=[self.styles.get(style) for style in variant.styles],
            follows_styles=not variant.has_mistakes,
            host_labels=[*cells.TALLIES, BANKRUPT, *variant.options],
            host_chooses=bool(variant.options),
        )
        program = compile_game(book, HostedTurn)
        hosts = [*map(move_counter, MOVE_FIELDS), *cells.PAWN_COUNTERS]
        return replace(
            program,
            counters={name: program.counters[name] for name in visible},
            host_cells=[program.counters[name].cell for name in hosts],
            options=[*program.options, *variant.options],
        )

"""A game that is written as rules. Its slots are the cells of its numbers and starts."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from autotune.core.errors import InputError, suggest
from autotune.core.section import shown
from autotune.games.board import Portal, Square
from autotune.games.game import Game
from autotune.games.tables import Exact, SlotName
from autotune.process.chain import Chain
from autotune.process.rules_chain import chain_without_choices
from autotune.rules.book import Book, Given
from autotune.rules.compiler import compile_game
from autotune.rules.positions import positions_of
from autotune.rules.program import Program

_START = re.compile(r"\s*(\w+)\s*=\s*(-?\d{1,18})\s*")


@dataclass(frozen=True, eq=False)
class RulesTemplate:
    game: "RulesGame"
    slots: Collection[SlotName]

    def chain(self, values: Iterable[tuple[SlotName, Exact]]) -> Chain:
        return self.game.chain_of(self.game.program.with_values(values))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RulesGame(Game):
    book: Book
    program: Program
    used_outside: Collection[str]  # numbers, by [figures] or [players]: they have no slots

    @property
    def tallies(self) -> Sequence[str]:
        return self.program.tallies

    def template(
        self, wanted: Collection[SlotName] = (), spares: Sequence[Portal | Square] = ()
    ) -> RulesTemplate:
        slots = [name for name in wanted if name in self.program.slots]
        return RulesTemplate(
            self, [n for n in slots if n[0] != "numbers" or n[1] not in self.used_outside]
        )

    def chain_of(self, program: Program) -> Chain:
        return chain_without_choices(positions_of(program, most=self.most_positions), self.players)

    def chain_from(self, start: str | int | None) -> Chain:
        if start is None:
            return self.chain
        given: dict[str, Given] = {}
        for part in str(start).split(","):
            if not (found := _START.fullmatch(part)):
                fix = 'Give the counters\' values, as in --start "level=3, gold=2".'
                raise InputError(self.file, "--start", f"{shown(part)} sets no counter.", fix)
            if found[1] not in self.program.counters:
                problem = f"the game has no counter {shown(found[1])}."
                raise InputError(
                    self.file, "--start", problem, suggest(found[1], self.program.counters)
                )
            given[found[1]] = Fraction(found[2])
        shared, own = (
            {name: given.get(name, usual) for name, usual in counters.items()}
            for counters in (self.book.counters, self.book.own_counters)
        )
        return self.chain_of(compile_game(replace(self.book, counters=shared, own_counters=own)))

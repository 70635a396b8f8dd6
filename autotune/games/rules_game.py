"""A game that is written as rules. Its slots are the cells of its numbers and starts."""

import ast
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial

from autotune.core import limits
from autotune.core.errors import Clash, InputError, TooLargeForBestPlay, suggest
from autotune.core.section import shown
from autotune.games.board import Portal, Square
from autotune.games.game import Game
from autotune.games.strong_play import solved_or_learned
from autotune.games.tables import Exact, SlotName
from autotune.process.chain import Chain
from autotune.process.play import BEST, Play
from autotune.process.positions import TooLarge, positions_of
from autotune.process.rules_chain import chain_without_choices
from autotune.process.seats import Players
from autotune.rules.book import ROLE, Book, Given, Style
from autotune.rules.compiler import compile_game
from autotune.rules.labels import OPTIONS
from autotune.rules.mentions import labels_mentioned
from autotune.rules.program import Program
from autotune.rules.source import Source
from autotune.rules.texts import Texts, texts_of
from autotune.solver.best_play import no_best_play
from autotune.solver.policy import Unbounded, Unsettled
from autotune.solver.rules_play import chain_with_choices

_START = re.compile(r'\s*(\w+)\s*=\s*(?:(-?\d{1,18})|"?(.*?)"?)\s*')  # a number, or a label


def for_play(book: Book, play: Play, styles: Mapping[str, Style]) -> Book:
    """A style's formula is compiled into the turn. With no mistakes, only it is followed."""
    return replace(
        book, styles=list(map(styles.get, play.styles)), follows_styles=not play.mistakes
    )


def no_peeking(file: str) -> Clash:
    problem = "best play would have to see into a hidden pile."
    fix = 'In [play], write style = "strong", or a style of your own. Or leave out `hidden`.'
    return Clash(file, "play.style", problem, fix)


def chain_of_program(
    program: Program,
    play: Play,
    players: Players | None,
    most: int,
    in_other_play: Callable[[Play], Chain],
) -> Chain:
    """Raises TooLarge past the `most` positions, unless best play needs them all."""
    if not program.chooses:
        return chain_without_choices(positions_of(program, most=most), players)

    def replay(play: Play, money: int | None = None) -> Chain:
        return in_other_play(play)

    file = program.sites[-1].source.file
    if BEST in play.styles and program.hides_cards:
        raise no_peeking(file)
    is_a_duel = play.styles == (BEST, BEST) and len(program.sides) == 2
    mirrored = is_a_duel and not program.reads_seat
    try:
        with suppress(Unsettled):  # both seats' values are then found apart, which is surer
            if mirrored:
                return chain_with_choices(positions_of(program, False), players, play, replay)
        positions = positions_of(program, most=limits.STATES if BEST in play.styles else most)
        return chain_with_choices(positions, players, play, replay)
    except (Unbounded, Unsettled) as why:
        raise no_best_play(why, file, play) from None
    except TooLarge as large:
        if BEST not in play.styles:
            raise TooLarge(program, large.why, float(play.mistakes)) from None
        problem = f"the game is too large for best play: {large.why}"
        fix = 'Cap that or make it a tally; or write style = "strong" in [play], to have it played.'
        if program.host_cells:
            problem = "the board has too many positions for best play."
            fix = (
                "Use fewer squares or players, or smaller counters and sums of money. "
                'Or write style = "strong" in [play], and its figures will be sampled.'
            )
        raise TooLargeForBestPlay(file, "play", problem, fix) from None


@dataclass(frozen=True, eq=False)
class RulesTemplate:
    game: "RulesGame"
    slots: Collection[SlotName]

    def looks(self, values: Iterable[tuple[SlotName, Exact]]) -> Sequence[int]:
        return ()

    def chain(self, values: Iterable[tuple[SlotName, Exact]]) -> Chain:
        return self.game.chain_of(self.game.book, self.game.play, list(values))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RulesGame(Game):
    book: Book
    program: Program
    # The numbers that [figures], [players] or mistakes use. They have no slots.
    used_outside: Collection[str]

    @property
    def tallies(self) -> Sequence[str]:
        return self.program.tallies

    @property
    def starts(self) -> Mapping[str, Given]:
        return {**self.book.counters, **self.book.own_counters}

    @cached_property
    def texts_played(self) -> Sequence[Source]:
        return [self.book.turn, *self.texts.played]

    @property
    def texts(self) -> Texts:
        return texts_of(self.book)

    @property
    def labels_mentioned(self) -> Collection[str]:
        return labels_mentioned(self.book, self.fields_read)

    @property
    def chooses_from_piles(self) -> bool:
        behind_options = texts_of(self.book).labels.names_behind(ast.Name(OPTIONS))
        return not behind_options.isdisjoint(self.program.piles)

    def template(
        self, wanted: Collection[SlotName] = (), spares: Sequence[Portal | Square] = ()
    ) -> RulesTemplate:
        slots = [name for name in wanted if name in self.program.slots]
        return RulesTemplate(
            self, [n for n in slots if n[0] != "numbers" or n[1] not in self.used_outside]
        )

    def chain_of(
        self, book: Book, play: Play, values: Sequence[tuple[SlotName, Exact]] = ()
    ) -> Chain:
        def program_for(styled: Play) -> Program:
            own = book is self.book and styled == self.play
            program = self.program if own else compile_game(for_play(book, styled, self.styles))
            return program.with_values(values)

        def solve() -> Chain:
            replay = partial(self.chain_of, book, values=values)
            most = self.most_positions
            return chain_of_program(program_for(play), play, self.players, most, replay)

        return solved_or_learned(solve, program_for, play) if self.chooses else solve()

    def chain_from(self, start: str | int | None) -> Chain:
        if start is None:
            return self.chain
        given: dict[str, Given] = {}
        for part in str(start).split(","):
            found = _START.fullmatch(part)
            if found and (found[1] in self.program.piles or (self.roles and found[1] == ROLE)):
                problem = f"{shown(found[1])} is no counter: a pile or a role can't be set here."
                raise InputError(self.file, "--start", problem, "Change the game's file instead.")
            if not found or not (found[2] or found[3] in self.program.labels):
                fix = 'Give the counters\' values, as in --start "level=3, gold=2".'
                raise InputError(self.file, "--start", f"{shown(part)} sets no counter.", fix)
            if found[1] not in self.program.counters:
                problem = f"the game has no counter {shown(found[1])}."
                raise InputError(
                    self.file, "--start", problem, suggest(found[1], self.program.counters)
                )
            label = Source(repr(found[3]), self.file, "--start")
            given[found[1]] = Fraction(found[2]) if found[2] else label
        shared, own = (
            {name: given.get(name, usual) for name, usual in counters.items()}
            for counters in (self.book.counters, self.book.own_counters)
        )
        return self.chain_of(replace(self.book, counters=shared, own_counters=own), self.play)

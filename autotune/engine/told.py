"""A game of rules, compiled to be told. It pauses wherever there is something to read."""

import ast
from collections.abc import Collection, Mapping
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from autotune.rules.assembler import Assembler, Mark
from autotune.rules.book import Book
from autotune.rules.cards.turn import CardsTurn
from autotune.rules.compiler import compile_game
from autotune.rules.cues import Cue
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import ONE, Probe
from autotune.rules.labels import Labels
from autotune.rules.program import Program
from autotune.rules.secrecy import Secrecy, Secrets
from autotune.rules.texts import texts_of


class Guard(Enum):
    """A pause that is there to keep a secret."""

    PEEK = auto()  # what follows hangs on a card that the mover can't see
    BEFORE_A_TALLY = auto()
    AFTER_A_TALLY = auto()


class Told(NamedTuple):
    program: Program
    cues: Mapping[int, Cue | Guard]  # by instruction. These pauses are no states
    secrets: Secrets
    rows: Collection[str]  # of all the tables
    choices_of_cards: Collection[int]  # the instructions that may offer a row


class _ToldTurn(CardsTurn):
    def __init__(
        self,
        secrets: Secrets,
        cues: dict[int, Cue | Guard],
        assembler: Assembler,
        book: Book,
        labels: Labels,
    ) -> None:
        super().__init__(assembler, book, labels)
        self._secrets = secrets
        self._cues = cues

    def cue(self, cue: Cue | Guard) -> None:
        self._cues[len(self.out.code)] = cue
        self.out.emit(codes.PAUSE, ONE)

    def set_up(self) -> None:
        """So that every game has a state in which all is laid out, and nobody has moved."""
        if self.book.roles:
            self.out.emit(codes.PAUSE, ONE)

    def _before_the_end(self) -> None:
        """The piles stay, so that the players can see how they lay."""

    def probes(self) -> Mapping[int, Probe]:
        return {}

    def branch(self, node: ast.expr, when: bool, mark: Mark) -> None:
        if self._secrets.peeks(node):
            self.cue(Guard.PEEK)
        super().branch(node, when, mark)

    def _statement(self, node: ast.stmt) -> None:
        if self._secrets.peeks(node):
            self.cue(Guard.PEEK)
        match node:
            case ast.Expr(ast.Call(ast.Name("tally"))) if (
                self._secrets.of_call(node) > Secrecy.OPEN
            ):
                self.cue(Guard.BEFORE_A_TALLY)
                super()._statement(node)
                self.cue(Guard.AFTER_A_TALLY)
            case _:
                super()._statement(node)


def compile_told(book: Book) -> Told:
    secrets = Secrets(book)
    cues: dict[int, Cue | Guard] = {}
    program = compile_game(book, partial(_ToldTurn, secrets, cues))
    rows = {row for table in book.tables.values() for row in table.index}
    labels = texts_of(book).labels
    choices_of_cards = {
        stop
        for stop, site in enumerate(program.sites)
        if program.code["op"][stop] == codes.CHOOSE and rows.intersection(labels.of(site.node))
    }
    return Told(program, cues, secrets, rows, choices_of_cards)

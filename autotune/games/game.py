"""What every kind of game offers."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from typing import Protocol

from autotune.core import limits
from autotune.core.errors import InputError, suggest
from autotune.core.files import Document
from autotune.core.section import WorkedOut, shown
from autotune.games.board import Board, Portal, Square
from autotune.games.tables import Exact, SlotName
from autotune.process.chain import Chain
from autotune.process.places import Places
from autotune.process.play import Play
from autotune.process.positions import TooLarge
from autotune.process.seats import Players, Purse
from autotune.process.sides import Sides, sides_of
from autotune.rules.book import Given, Style
from autotune.rules.labels import Labels
from autotune.rules.program import CounterCell, Program
from autotune.rules.rows import Pile, RowTable
from autotune.rules.source import Source
from autotune.rules.texts import Texts


class Template(Protocol):
    """A game with slots, for values that can change without reading it again."""

    @property
    def slots(self) -> Collection[SlotName]: ...

    def chain(self, values: Iterable[tuple[SlotName, Exact]]) -> Chain:
        """Raises InputError if they make no legal game, and TooLarge if it can only be played."""

    def looks(self, values: Iterable[tuple[SlotName, Exact]]) -> Sequence[int]:
        """The measures of its layout, by `names.CROSSINGS` and so on. Only a board has any."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Game(ABC):
    """A checked game. `name` is public; the other fields may change between releases."""

    name: str
    file: str
    document: Document
    notes: tuple[str, ...]
    places: Places
    purse: Purse | None = None
    players: Players | None = None
    board: Board | None = None  # only a board takes pieces
    program: Program | None = None  # if it is written as rules
    play: Play = field(default_factory=Play)
    words: str = ""  # the designer's own for its rules, as they are written
    styles: Mapping[str, Style] = field(default_factory=dict)  # the designer's own
    numbers: Mapping[str, Given] = field(default_factory=dict)
    tables: Mapping[str, RowTable] = field(default_factory=dict)
    piles: Mapping[str, Pile] = field(default_factory=dict)
    own_piles: Mapping[str, Pile] = field(default_factory=dict)  # that each player has
    figures: Mapping[str, Source] = field(default_factory=dict)
    worked_out: WorkedOut = field(default_factory=WorkedOut)  # the document's formulas
    sheets: Mapping[str, bytes] = field(default_factory=dict)  # its tables' files, as read
    most_positions: int = limits.STATES  # of a game of rules or a table, before it is played

    def __repr__(self) -> str:
        return f"<Game {self.name!r}>"

    def _repr_svg_(self) -> str | None:
        """Its picture in a notebook. Only the public API knows of what lies above this layer."""
        api = import_module("autotune")
        with suppress(InputError):
            return str(api.draw(self, rules=False))
        return None

    @abstractmethod
    def template(
        self, wanted: Collection[SlotName] = (), spares: Sequence[Portal | Square] = ()
    ) -> Template:
        """With the `wanted` slots that it can offer, and `spares` that lie beside the board."""

    @abstractmethod
    def chain_from(self, start: str | int | None) -> Chain:
        """The same game from another start, if one is given."""

    # What it can do. The layers above ask these, and never which class it is.

    @property
    def has_pawns(self) -> bool:
        """Its places are squares or nodes, and most of its figures are of one pawn alone."""
        return False

    @property
    def has_track(self) -> bool:
        """Its places are squares in order, which take pieces. `board` then has them."""
        return self.board is not None

    @property
    def has_rules_as_text(self) -> bool:
        """A turn or an effect, which may add to any tally, and choose among any numbers."""
        return self.program is not None or bool(self.board and self.board.effects)

    @property
    def ties_pawns(self) -> bool:
        """Its effects make one pawn's game depend on another's."""
        return False

    @property
    def seats(self) -> int:
        return self.players.count if self.players else 1

    @property
    def sides(self) -> Sides:
        return sides_of(self.players)

    @property
    def has_teams(self) -> bool:
        """Whether any two players win together."""
        return len(self.sides) < self.seats

    @property
    def roles(self) -> Sequence[str]:
        """Their names, if each seat is dealt one."""
        return self.program.roles if self.program else ()

    @property
    def counters(self) -> Mapping[str, CounterCell]:
        """The designer's own that hold numbers, by name."""
        if not self.program:
            return {}
        counters = self.program.counters
        return {name: counters[name] for name in counters if name not in self.label_counters}

    @property
    def starts(self) -> Mapping[str, Given]:
        """Of all the designer's counters, as they are written."""
        return {**self.board.counters, **self.board.own_counters} if self.board else {}

    @property
    def texts_played(self) -> Sequence[Source]:
        """Its turn, if it has one, and the rules of each row that play can come to."""
        return ()

    @property
    def label_counters(self) -> Collection[str]:
        """The others: they hold rows or labels."""
        return self.program.label_counters if self.program else ()

    @property
    def chooses(self) -> bool:
        """Whether a player ever has a choice."""
        return any(part.chooses for part in (self.board, self.program) if part)

    @property
    def options(self) -> Sequence[str]:
        """Those that have names."""
        names = (name for part in (self.board, self.program) if part for name in part.options)
        return list(dict.fromkeys(names))

    @property
    def chooses_from_piles(self) -> bool:
        """As from a hand, where a card that is not taken stays."""
        return False

    @property
    def questions(self) -> Mapping[str, Sequence[str]]:
        """By the name that `ask` gives each: its options that have names."""
        return self.program.asked if self.program else {}

    @cached_property
    def fields_read(self) -> Collection[str]:
        """The names that follow a dot in its rules or its styles. Other columns are only notes."""
        texts = {site.source for site in self.program.sites} if self.program else set()
        texts.update(text for style in self.styles.values() for text in style.formulas.values())
        nodes = (node for text in texts for node in text.nodes)
        return {node.attr for node in nodes if isinstance(node, ast.Attribute)}

    @property
    def fields_in_play(self) -> Collection[str]:
        """Those that are read, and those that say how a pile starts."""
        starts = (pile.start for pile in (*self.piles.values(), *self.own_piles.values()))
        return {*self.fields_read, *(start for start in starts if isinstance(start, str))}

    @property
    def hides_cards(self) -> bool:
        """A player can't see the whole position, and so there is no best play."""
        return bool(self.program and self.program.hides_cards)

    @property
    def texts(self) -> Texts:
        """Which rows its rules may come to, and whose own rules they may play."""
        return Texts(Labels({}, ()), [])

    @property
    def labels_mentioned(self) -> Collection[str]:
        """By its rules. Any other row of a table is treated by its fields alone."""
        return ()

    @property
    def can_play_alone(self) -> bool:
        """Whether a seat can choose as it best would with nobody else there."""
        return False

    @property
    def tallies(self) -> Sequence[str]:
        """Those that the designer has named."""
        return ()

    @property
    def ending_names(self) -> Sequence[str]:
        """As `ends_at` takes them. A track has only squares."""
        return self.program.endings if self.program else ()

    @property
    def can_be_won(self) -> bool:
        """Whether any of its endings is a win or a loss."""
        if self.board:
            goes_round_for_ever = self.board.ring and not self.board.laps
            return not goes_round_for_ever or bool(self.purse and self.purse.win_at)
        if self.has_pawns:
            return self.seats > 1 and bool(self.ending_names)
        return bool(self.program and self.program.ways_to_end - {"end"})

    @property
    def labels(self) -> Sequence[str]:
        """All that its rules know. A counter that holds one holds its index here."""
        return self.program.labels if self.program else ()

    @cached_property
    def _as_it_is(self) -> Template:
        return self.template()

    @cached_property
    def looks(self) -> Sequence[int]:
        return self._as_it_is.looks(())

    @cached_property
    def solvable(self) -> Chain | TooLarge:
        try:
            return self._as_it_is.chain(())
        except TooLarge as large:
            return large.with_traceback(None)

    @property
    def chain(self) -> Chain:
        if isinstance(self.solvable, TooLarge):
            raise self.solvable
        return self.solvable


def find_places(places: Places, name: str, file: str, key: str) -> list[int]:
    if found := places.find(name):
        return list(found)
    names = [*places.labels[places.numbers.start :], *places.groups]
    if not places.labels and (name.isdecimal() or not names):
        fix = f"Use a number from {places.numbers[0]} to {places.numbers[-1]}."
    else:
        fix = suggest(name, names)
    raise InputError(file, key, f"the game has no {places.noun} {shown(name)}.", fix)

"""What a name in braces stands for: `price`, `price.2`, `loot.gem` or `cards.Gold.cost`.

The paths are those of [vary], whose first parts, such as `numbers.`, may be left off.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from autotune.core.errors import InputError, nearest
from autotune.core.files import Document, Value
from autotune.core.words import listed
from autotune.formats.table_sheets.headings import NAME, field_name
from autotune.rules.book import Given
from autotune.rules.rows import Pile, Row, RowTable
from autotune.rules.source import Source

NamePath = tuple[str, ...]  # a list's entries are counted from 1
_OF_VARY = re.compile(r"\A(players\.)?(numbers|counters|piles|tables)\.")
_SUBSCRIPT = re.compile(r"""\[\s*(?:(\d{1,9})|"([^"]*)"|'([^']*)')\s*\]""")
_ONLY_WORDS = re.compile(r"\w[\w ]*")  # any other sign, as in {$price}, must not get lost
_SETTINGS = ("players", "board", "money")  # whose whole numbers can be named, as `board.squares`
_MOST_OFFERED = 12  # names, in a fix
PRINT_A_BRACE = "For a brace that is to be printed, write {{ or }}."
_ADD_IT = f"Add it to [numbers]. {PRINT_A_BRACE}"


class Unfillable(Exception):
    """Braces that stand for nothing. The `problem` completes "The words have {prise}, which"."""

    def __init__(self, problem: str, fix: str) -> None:
        super().__init__(problem, fix)
        self.problem = problem
        self.fix = fix


class UnknownName(Unfillable):
    """Not even the first part of the path is known."""


class Meaning(NamedTuple):
    path: NamePath
    value: Value  # a Fraction, a float that is near, a text; or a list or a dict of those
    is_percent: bool = False  # as the designer wrote it
    weights: Value = None  # the table that it is one weight of


def _spelt(name: str, known: Collection[str]) -> str | None:
    """As the game spells it. `Hit Points` is `hit_points`."""
    if (name := name.strip()) in known:
        return name
    loose = field_name(name)
    alike = [one for one in known if _ONLY_WORDS.fullmatch(name) and field_name(one) == loose]
    return alike[0] if len(alike) == 1 else None


def _dotted(text: str) -> str:
    """The rules write price[0] and cards["Gold"].cost."""

    def part(found: re.Match[str]) -> str:
        return f".{int(found[1]) + 1}" if found[1] else f".{found[2] or found[3]}"

    return _SUBSCRIPT.sub(part, text)


def _offer(word: str, known: Collection[str], before: NamePath, after: Iterable[str]) -> str:
    if meant := nearest(word, known):
        return f"Did you mean {{{'.'.join([*before, meant, *after])}}}?"
    if not known:
        return _ADD_IT
    return f"You can name {listed(known, _MOST_OFFERED)}."


def _percents_in(written: Value, path: NamePath) -> Iterator[NamePath]:
    """Those that a file gives as "30%"."""
    if isinstance(written, str) and written.strip().endswith("%"):
        yield path
    for key, part in parts_by_key(written).items():
        yield from _percents_in(part, (*path, key))


def parts_by_key(whole: Value) -> dict[str, Value]:
    """Empty for a single value."""
    if isinstance(whole, list):
        return {str(number): part for number, part in enumerate(whole, 1)}
    return whole if isinstance(whole, dict) else {}


def exact(value: Value) -> Value:
    """What the interpreter gives, with each whole number as a Fraction."""
    if isinstance(value, list):
        return list(map(exact, value))
    return Fraction(value) if isinstance(value, int) else value


@dataclass(frozen=True, eq=False, kw_only=True)
class Glossary:
    numbers: Mapping[str, Given]
    tables: Mapping[str, RowTable] = field(default_factory=dict)
    starts: Mapping[str, Given] = field(default_factory=dict)  # of the counters
    piles: Mapping[str, Pile] = field(default_factory=dict)
    document: Document = field(default_factory=dict)
    seats: int = 0  # unknown to a card or an effect
    card: tuple[RowTable, Row] | None = None  # whose own words these are

    def for_card(self, table: RowTable, row: Row) -> "Glossary":
        """A card knows only the numbers and the tables."""
        return Glossary(
            numbers=self.numbers, tables=self.tables or {table.name: table}, card=(table, row)
        )

    def is_in_percent_already(self, text: str) -> bool:
        """Whether it names a column such as `Hit %`, in which 60 stands for 60%."""
        if not self.card or field_name(text) not in self.card[1].fields:
            return False
        column = (row.fields[field_name(text)] for row in self.card[0].rows)
        return any(isinstance(cell, Fraction) and cell > 1 for cell in column)

    def meaning(self, text: str) -> Meaning:
        """Raises Unfillable."""
        if self.card:
            table, row = self.card
            if field_name(text) == NAME:
                return Meaning((table.name, row.name, NAME), row.name)
            if field_name(text) in row.fields:
                return self._cell(table, row, field_name(text))
        text = _dotted(text)
        start = text.partition(".")[0]
        is_the_designers = start in self._names and start not in _SETTINGS
        if not is_the_designers:  # a number may itself be called `piles`
            text = _OF_VARY.sub("", text)
        first, *rest = text.split(".")
        if not (name := _spelt(first, self._names)):
            raise self._unknown(first, rest)
        if name in self.tables:
            return self._in_a_table(self.tables[name], rest)
        if name in self.piles and rest[:1] == ["start"]:
            rest = rest[1:]
        if self._names[name] is self._players and not rest:
            rest = ["count"]
        return self._within(name, rest)

    @cached_property
    def _players(self) -> dict[str, Given]:
        return {"count": Fraction(self.seats)}

    @cached_property
    def _names(self) -> dict[str, Value]:
        settings = {
            table: {key: Fraction(one) for key, one in values.items() if type(one) is int}
            for table in _SETTINGS
            if isinstance(values := self.document.get(table), dict)
        }
        piles = {name: self.copies_in(pile) for name, pile in self.piles.items()}
        players = {"players": self._players} if self.document else {}
        return {**settings, **players, **self.numbers, **self.starts, **piles, **self.tables}

    @cached_property
    def _percents(self) -> set[NamePath]:
        return set(_percents_in(self.document.get("numbers", {}), ()))

    def copies_in(self, pile: Pile) -> dict[str, Given]:
        """At the start."""
        if isinstance(pile.start, str):
            return {row.name: row.fields[pile.start] for row in self.tables[pile.of].rows}
        return dict(pile.start)

    def _unknown(self, name: str, rest: list[str]) -> UnknownName:
        if self.card:
            table = self.card[0]
            known = [NAME, *table.fields, *self.numbers, *self.tables]
            is_near = nearest(field_name(name), known)
            fix = _offer(field_name(name), known, (), rest)
            plain = f"Name a column. {PRINT_A_BRACE}"
            return UnknownName(f"is no field of `{table.name}`", fix if is_near else plain)
        owners = [table for table in self.tables.values() if _spelt(name, table.index)]
        if owners:
            fix = f"Did you mean {{{'.'.join([owners[0].name, name, *rest])}}}?"
        elif nearest(name, self._names):
            fix = _offer(name, self._names, (), rest)
        else:
            fix = _ADD_IT
        return UnknownName("is no number of the game", fix)

    def _cell(self, table: RowTable, row: Row, column: str) -> Meaning:
        value = row.fields[column]
        if column in table.flags:
            value = "yes" if value else "no"
        return Meaning((table.name, row.name, column), value, column in table.percents)

    def _in_a_table(self, table: RowTable, parts: list[str]) -> Meaning:
        """A row's name may have dots of its own."""
        row = _spelt(".".join(parts[:-1]), table.index)
        if parts[1:] and not row:
            fix = _offer(".".join(parts[:-1]), table.index, (table.name,), parts[-1:])
            raise Unfillable(f"names no row of `{table.name}`", fix)
        if not row:
            some = _spelt("".join(parts), table.index) or table.rows[0].name
            column = _spelt("".join(parts), table.fields) or next(iter(table.fields), NAME)
            fix = f"Give the row and the column, as in {{{table.name}.{some}.{column}}}."
            raise Unfillable("is not one cell", fix)
        column = field_name(parts[-1])
        if column == NAME:
            return Meaning((table.name, row, NAME), row)
        if column not in table.fields:
            fix = _offer(column, [*table.fields, NAME], (table.name, row), ())
            raise Unfillable(f"names no column of `{table.name}`", fix)
        return self._cell(table, table[row], column)

    def _within(self, name: str, parts: list[str]) -> Meaning:
        path: NamePath = (name,)
        given = self._names[name]
        weights = None
        if name in self.piles and parts:
            parts = [".".join(parts)]
            given = dict.fromkeys(self.tables[self.piles[name].of].index, Fraction()) | given
        for part in parts:
            whole = self._worked_out(given) if isinstance(given, Source) else given
            entries = parts_by_key(whole)
            if not (key := _spelt(part, entries)):
                raise self._no_such_part(path, whole, part)
            weights = whole if isinstance(whole, dict) else None
            given = entries[key]
            path = (*path, key)
        is_percent = any(one[: len(path)] == path for one in self._percents)
        return Meaning(path, self._worked_out(given), is_percent, self._worked_out(weights))

    def _no_such_part(self, path: NamePath, whole: Value, part: str) -> Unfillable:
        name = ".".join(path)
        if isinstance(whole, list):
            fix = f"Count from {{{name}.1}} to {{{name}.{len(whole)}}}."
            return Unfillable(f"is no entry of the list `{name}`", fix)
        if isinstance(whole, dict):
            return Unfillable(f"is no part of `{name}`", _offer(part, whole, path, ()))
        return Unfillable(
            f"asks for a part of `{name}`, but that is one value", f"Write {{{name}}}."
        )

    def _worked_out(self, given: Value) -> Value:
        if isinstance(given, list):
            return list(map(self._worked_out, given))
        if isinstance(given, dict):
            return {key: self._worked_out(part) for key, part in given.items()}
        if not isinstance(given, Source):
            return given
        from autotune.rules.compiler import evaluate

        players = {"players": Fraction(self.seats)} if self.seats else {}
        try:
            return exact(evaluate(given, {**players, **self.numbers}, tables=self.tables))
        except InputError:
            problem = f"is worked out as `{given.text}`, and so is not one fixed number"
            raise Unfillable(problem, "Name the numbers that it is made of.") from None

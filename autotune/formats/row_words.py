"""A row's `words`, in which a name in braces is first of all one of its own fields."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from autotune.core.section import shown
from autotune.core.words import listed
from autotune.formats.braces import Filling, as_printed, fillings, note_on, number_text
from autotune.formats.glossary import Glossary
from autotune.formats.table_sheets.percents import as_percent
from autotune.rules.book import Given
from autotune.rules.rows import Field, Row, RowTable


def _as_shown(value: Field, is_percent: bool) -> str:
    if not isinstance(value, Fraction):
        return value
    return as_percent(value) if is_percent else number_text(value)


def fields_as_shown(table: RowTable, row: Row) -> dict[str, str]:
    return {field: _as_shown(one, field in table.percents) for field, one in row.fields.items()}


def row_fillings(table: RowTable, row: Row, glossary: Glossary) -> list[Filling]:
    return fillings(row.words, glossary.for_card(table, row)) if row.words else []


def filled_words(
    table: RowTable,
    row: Row,
    numbers: Mapping[str, Given],
    tables: Mapping[str, RowTable],
) -> str:
    """On one line. A name that is not known stays, in its braces."""
    glossary = Glossary(numbers=numbers, tables=tables)
    return " ".join(as_printed(row_fillings(table, row, glossary)).split())


def notes_on_words(tables: Mapping[str, RowTable], numbers: Mapping[str, Given]) -> Iterator[str]:
    """One for each slip in braces, with the rows that have it."""
    glossary = Glossary(numbers=numbers, tables=tables)
    for table in tables.values():
        rows_with: dict[str, dict[str, None]] = {}
        for row in table.rows:
            for one in row_fillings(table, row, glossary):
                if one.slip:
                    rows_with.setdefault(note_on(one), {})[shown(row.name)] = None
        for note, rows in rows_with.items():
            yield f"The words of {listed(rows)} {note}"

"""A row's `words`, in which a name in braces is a field, or else a plain number of [numbers]."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction

from autotune.core.errors import nearest
from autotune.core.section import shown
from autotune.core.words import figure, listed
from autotune.formats.table_sheets.headings import NAME, field_name
from autotune.formats.table_sheets.percents import as_percent
from autotune.rules.rows import Field, Row, RowTable

_IN_BRACES = re.compile(r"\{([^{}]+)\}")


def _text(value: Field) -> str:
    if isinstance(value, str):
        return value
    decimal = figure(float(value))
    return decimal if Fraction(decimal) == value else str(value)


def fields_as_shown(table: RowTable, row: Row) -> dict[str, str]:
    return {
        field: as_percent(value)
        if field in table.percents and isinstance(value, Fraction)
        else _text(value)
        for field, value in row.fields.items()
    }


def _fillings(table: RowTable, row: Row, numbers: Mapping[str, object]) -> dict[str, str]:
    plain = {name: _text(one) for name, one in numbers.items() if isinstance(one, Fraction | str)}
    return plain | {NAME: row.name} | fields_as_shown(table, row)


def _filling(name: str, fillings: Mapping[str, str]) -> str | None:
    return fillings.get(field_name(name), fillings.get(name))


def filled_words(table: RowTable, row: Row, numbers: Mapping[str, object]) -> str:
    """A name that is not known stays, in its braces."""
    fillings = _fillings(table, row, numbers)

    def filled(found: re.Match[str]) -> str:
        text = _filling(found[1], fillings)
        return found[0] if text is None else text

    return " ".join(_IN_BRACES.sub(filled, row.words).split())


def notes_on_words(tables: Mapping[str, RowTable], numbers: Mapping[str, object]) -> Iterator[str]:
    """One for each name that is not known, with the rows that have it."""
    for table in tables.values():
        known = _fillings(table, table.rows[0], numbers)
        rows_with: dict[str, list[str]] = {}
        for row in table.rows:
            for name in dict.fromkeys(_IN_BRACES.findall(row.words)):
                if _filling(name, known) is None:
                    rows_with.setdefault(name, []).append(shown(row.name))
        for name, rows in rows_with.items():
            meant = nearest(field_name(name), list(known))
            fix = f"Did you mean {{{meant}}}?" if meant else "Name a column, or drop the braces."
            yield (
                f"The words of {listed(rows)} have {{{name}}}, which is no field of "
                f"`{table.name}`, so it is shown as it is written. {fix}"
            )

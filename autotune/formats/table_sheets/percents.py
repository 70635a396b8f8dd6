"""The columns that a sheet shows as percentages. Their rows hold 0.5 for 50%."""

from decimal import Decimal
from fractions import Fraction

from autotune.core.chances import to_fraction
from autotune.core.files import Document
from autotune.formats.cells import column_letters
from autotune.formats.table_sheets.reading import SheetTable
from autotune.formats.table_sheets.text import TextTable


def as_percent(number: Fraction) -> str:
    """Never rounded: a third stays 1/3."""
    percent = Decimal(100 * number.numerator) / number.denominator
    return f"{percent:f}%" if Fraction(percent) == 100 * number else str(number)


def _is_percent(table: SheetTable, row_number: int, column: int) -> bool:
    if isinstance(table.whole, TextTable):
        return table.whole.rows[row_number - 1][column].endswith("%")
    return f"{column_letters(column)}{row_number}" in table.whole.percents


def percent_fields(table: SheetTable) -> list[str]:
    """Those in which every number but 0 is one."""
    fields = []
    for field, column in table.columns.items():
        rows = zip(table.row_numbers, table.rows, strict=True)
        numbers = [at for at, row in rows if to_fraction(row[field])]
        if numbers and all(_is_percent(table, at, column) for at in numbers):
            fields.append(field)
    return fields


def with_percents(rows: list[Document], table: SheetTable) -> list[Document]:
    """As that table's sheet would show them."""
    shown = [dict(row) for row in rows]
    for field in percent_fields(table):
        for row in shown:
            if (number := to_fraction(row.get(field))) is not None:
                row[field] = as_percent(number)
    return shown

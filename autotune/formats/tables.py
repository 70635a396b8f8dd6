"""Read [tables], once each has its rows in the document."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

from autotune.core import limits
from autotune.core.chances import to_fraction
from autotune.core.errors import InputError
from autotune.core.files import Value
from autotune.core.section import Section, shown
from autotune.formats.numbers import check_name, is_die
from autotune.rules.rows import Field, Row, RowTable
from autotune.rules.source import Source

_NO_FIELDS = ("name", "do", "words")


def field_name(heading: str) -> str:
    """`Hit Points` is `hit_points`."""
    return re.sub(r"\W+", "_", heading.strip().lower()).strip("_")


def read_tables(top: Section) -> dict[str, RowTable]:
    tables = top.table("tables")
    for name in tables:
        check_name(tables, name)
    return {name: _read_table(tables, name) for name in tables}


def _read_table(tables: Section, name: str) -> RowTable:
    given = tables.tables(name)
    if not 0 < len(given) <= limits.LIST:
        fix = f"Give it from 1 to {limits.LIST:,}."
        tables.fail(name, f"the table has {len(given):,} rows.", fix)
    rows: dict[str, Section] = {}
    for row in given:
        row_name = _name_of(row)
        if row_name in rows:
            row.fail("name", f"two rows are named {shown(row_name)}.", "Give each its own name.")
        cells = {field_name(heading): cell for heading, cell in row.data.items()}
        rows[row_name] = Section(cells, row.file, tables.path_of(f"{name}.{row_name}"))
    fields = dict.fromkeys(key for row in rows.values() for key in row if key not in _NO_FIELDS)
    columns = {field: _column(list(rows.values()), field) for field in fields}
    faults = {
        field: fault
        for field, column in columns.items()
        if (fault := _fault_in(list(rows.values()), field, column))
    }
    return RowTable(
        name=name,
        rows=[
            _read_row(row_name, row, {field: columns[field][index] for field in fields})
            for index, (row_name, row) in enumerate(rows.items())
        ],
        faults=faults,
    )


def _name_of(row: Section) -> str:
    name = row.value("name")
    if type(name) not in (str, int) or not str(name).strip():
        row.fail("name", f"{shown(name)} is no name.", 'Give one in quotes, such as "Gold".')
    return str(name).strip()


def _read_row(name: str, row: Section, fields: Mapping[str, Field]) -> Row:
    do = Source(row.text("do", ""), row.file, row.path_of("do"))
    return Row(
        name=name,
        fields=fields,
        do=do if do.text.strip() else None,
        words=str(row.value("words", "")),
    )


def _field_of(cell: Value) -> Field:
    number = Fraction(cell) if isinstance(cell, bool) else to_fraction(cell)
    return str(cell).strip() if number is None or abs(number) > limits.NUMBER else number


def _column(rows: Sequence[Section], field: str) -> list[Field]:
    cells = [_field_of(row.value(field, "")) for row in rows]
    has_text = any(isinstance(cell, str) and cell and not is_die(cell) for cell in cells)
    return cells if has_text else [cell or Fraction() for cell in cells]


def _fault_in(rows: Sequence[Section], field: str, column: Sequence[Field]) -> InputError | None:
    """A slip in a column of numbers must not pass for a label."""
    if not any(isinstance(cell, Fraction) for cell in column):
        return None
    for row, cell in zip(rows, column, strict=True):
        if isinstance(cell, str) and cell and not is_die(cell):
            problem = f"{shown(cell)} is not a number, as others in this column are."
            fix = "Write a number, or leave the cell empty for 0."
            return InputError(row.file, row.path_of(field), problem, fix)
    return None

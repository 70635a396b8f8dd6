"""Read [tables], once each has its rows in the document."""

from collections.abc import Mapping
from fractions import Fraction

from autotune.core import limits
from autotune.core.errors import InputError
from autotune.core.files import Value
from autotune.core.section import Section, shown
from autotune.formats.columns import ColumnKind, column_kind, number_in
from autotune.formats.flags import flag_in, tested_fields
from autotune.formats.numbers import check_name, is_die
from autotune.formats.table_sheets.headings import DO, NAME, TEXTS, WORDS, by_field
from autotune.formats.table_sheets.origin import Origin
from autotune.rules.rows import Field, Row, RowTable
from autotune.rules.source import Source


def read_tables(top: Section) -> dict[str, RowTable]:
    tables = top.table("tables")
    for name in tables:
        check_name(tables, name)
    tested = tested_fields(top.data) if tables else set()
    return {name: _read_table(tables, name, Origin(top, name), tested) for name in tables}


def _read_table(tables: Section, name: str, origin: Origin, tested: set[str]) -> RowTable:
    """The rules ask whether the `tested` fields are true."""
    rows = _rows_by_name(tables, name)
    fields = dict.fromkeys(key for row in rows.values() for key in row if key not in TEXTS)
    written = {field: {one: row.value(field, "") for one, row in rows.items()} for field in fields}
    kinds = {field: column_kind(cells.values()) for field, cells in written.items()}
    columns = {field: _column(written[field], kinds[field]) for field in fields}
    faults = {
        field: fault
        for field, column in columns.items()
        if (fault := _fault_in(column, field, kinds[field], origin, field in tested))
    }
    return RowTable(
        name=name,
        rows=[
            _read_row(one, row, {field: columns[field][one] for field in fields}, origin)
            for one, row in rows.items()
        ],
        faults=faults | origin.faults,
        percents=origin.percents or [field for field in fields if _are_percents(written[field])],
        flags=[field for field in fields if kinds[field] == "flags"],
    )


def _rows_by_name(tables: Section, table: str) -> dict[str, Section]:
    """With fields for their keys."""
    given = tables.tables(table)
    if not 0 < len(given) <= limits.LIST:
        fix = f"Give it from 1 to {limits.LIST:,}."
        tables.fail(table, f"the table has {len(given):,} rows.", fix)
    rows: dict[str, Section] = {}
    for written in given:
        row = Section(by_field(written.data), written.file, written.path)
        if len(row) < len(written):
            row.fail("", "two of its keys are the same field.", "Rename one of them.")
        name = _name_of(row)
        if name in rows:
            row.fail(NAME, f"two rows are named {shown(name)}.", "Give each its own name.")
        rows[name] = Section(row.data, row.file, tables.path_of(f"{table}.{name}"))
    return rows


def _name_of(row: Section) -> str:
    name = row.value(NAME)
    if type(name) not in (str, int) or not str(name).strip():
        row.fail(NAME, f"{shown(name)} is no name.", 'Give one in quotes, such as "Gold".')
    return str(name).strip()


def _read_row(name: str, row: Section, fields: Mapping[str, Field], origin: Origin) -> Row:
    do = Source(row.text(DO, ""), *origin.of(name, DO))
    return Row(
        name=name,
        fields=fields,
        do=do if do.text.strip() else None,
        words=str(row.value(WORDS, "")),
    )


def _field_of(cell: Value) -> Field:
    number = number_in(cell)
    return str(cell).strip() if number is None else number


def _are_percents(written: Mapping[str, Value]) -> bool:
    """A search leaves 0.55 among cells such as "60%"."""
    percents = [cell for cell in written.values() if str(cell).strip().endswith("%")]
    others = [number_in(cell or 0) for cell in written.values() if cell not in percents]
    are_shares = all(number is not None and 0 <= number <= 1 for number in others)
    return bool(percents) and are_shares


def _is_text(cell: Field) -> bool:
    return isinstance(cell, str) and bool(cell) and not is_die(cell)


def _column(written: Mapping[str, Value], kind: ColumnKind) -> dict[str, Field]:
    """By the row's name."""
    if kind == "flags":
        return {name: Fraction(bool(flag_in(cell))) for name, cell in written.items()}
    cells = {name: _field_of(cell) for name, cell in written.items()}
    if any(map(_is_text, cells.values())):
        return cells
    return {name: cell or Fraction() for name, cell in cells.items()}


def _fault_in(
    column: Mapping[str, Field], field: str, kind: ColumnKind, origin: Origin, is_tested: bool
) -> InputError | None:
    """A slip must not pass for a label: not among numbers, nor where any label would be true."""
    texts = [name for name, cell in column.items() if _is_text(cell)]
    if not texts or not (kind == "numbers" or is_tested):
        return None
    # Beside "maybe", "yes" is a label too, but it is not the one to mend.
    name = next((one for one in texts if flag_in(column[one]) is None), texts[0])
    cell = shown(column[name])
    if kind == "numbers":
        problem = f"{cell} is not a number, as others in the column `{field}` are."
        fix = "Write a number, or leave the cell empty for 0."
    else:
        problem = f"the rules ask whether `{field}` is true, and {cell} doesn't say."
        fix = f"Write yes or no. Or compare it in the rules, as in .{field} == {cell}."
    return InputError(*origin.of(name, field), problem, fix)

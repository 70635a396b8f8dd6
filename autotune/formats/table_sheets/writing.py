"""A sheet with new values in its table, and all else as it was."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import count, zip_longest
from typing import NamedTuple

from autotune.core.files import Document
from autotune.formats.cells import column_letters
from autotune.formats.changes import is_same
from autotune.formats.table_sheets.headings import NAME, by_field
from autotune.formats.table_sheets.linking import linked
from autotune.formats.table_sheets.new_cells import NewCell, with_cells_in_text
from autotune.formats.table_sheets.reading import SheetName, SheetTable, read_table
from autotune.formats.table_sheets.text import TextTable


def sheets_of(document: Document, sheets: Mapping[str, bytes]) -> dict[str, bytes]:
    """Each of these files, with the rows that the document has."""
    new = dict(sheets)
    for table, sheet in linked(document).items():
        # Two tables may lie in one file. Only what differs from the first reading is written.
        if (rows := document["tables"][table]) != read_table(sheets[sheet.file], sheet).rows:
            new[sheet.file] = rewritten(new[sheet.file], sheet, rows)
    return new


def rewritten(data: bytes, sheet: SheetName, rows: Sequence[Document]) -> bytes:
    """A row that is gone leaves its cells empty. New rows and new fields come last."""
    table = read_table(data, sheet)
    cells = list(new_cells(table, [by_field(row) for row in rows]))
    if not cells:
        return data
    if isinstance(table.whole, TextTable):
        return with_cells_in_text(table.whole, cells).encode()
    from autotune.formats.table_sheets.xlsx import with_cells_in_workbook

    return with_cells_in_workbook(data, table.whole, cells)


def new_cells(table: SheetTable, rows: list[Document]) -> Iterator[NewCell]:
    columns = dict(table.columns)
    free_columns = count(max(map(len, table.whole.rows)))
    for field in dict.fromkeys(field for row in rows for field in row if field not in columns):
        columns[field] = next(free_columns)
        yield NewCell(table.heading_number, columns[field], field, like=table.heading_number)
    free_rows = _free_rows(table)
    last = table.row_numbers[-1]
    for index, row in _pairs(table, rows):
        old = {} if index is None else table.rows[index]
        number = next(free_rows) if index is None else table.row_numbers[index]
        for field, column in columns.items():
            was = old.get(field, "")
            value = row.get(field, "")
            is_emptied_or_new = (was == "") != (value == "") and not (old and value == 0)
            if is_emptied_or_new or not is_same(was, value, field):
                if isinstance(was, bool) and value in (0, 1):
                    value = bool(value)
                yield NewCell(number, column, value, like=last if was == "" else number)


def _pairs(table: SheetTable, rows: list[Document]) -> Iterator[tuple[int | None, Document]]:
    """Each old row's index, with what it becomes. A row that is renamed keeps its place."""
    old_names = [row[NAME] for row in table.rows]
    new_names = [str(row[NAME]) for row in rows]
    matcher = SequenceMatcher(None, old_names, new_names, autojunk=False)
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        for index, row in zip_longest(range(old_start, old_end), rows[new_start:new_end]):
            yield index, row or {}


def _free_rows(table: SheetTable) -> Iterator[int]:
    """The empty ones under the table, but for the last above a note, which keeps that apart."""
    rows = table.whole.rows
    for number in count(table.row_numbers[-1] + 1):
        if not any(any(row) for row in rows[number - 1 : number + 1]):
            yield number


class FormulaCells(NamedTuple):
    replaced: list[str]  # the addresses of those that get a value in their place
    held: list[str]  # the fields that have others, whose results may now be out of date


def formula_cells(document: Document, table_name: str, data: bytes) -> FormulaCells:
    """What writing the document's rows would do to the formulas among them."""
    table = read_table(data, linked(document)[table_name])
    formulas = set() if isinstance(table.whole, TextTable) else table.whole.formulas
    cells = new_cells(table, document["tables"][table_name])
    written = [f"{column_letters(cell.column)}{cell.row}" for cell in cells]
    kept = formulas - set(written)
    return FormulaCells(
        replaced=[address for address in written if address in formulas],
        held=[
            field
            for field, column in table.columns.items()
            if written
            and any(f"{column_letters(column)}{row}" in kept for row in table.row_numbers)
        ],
    )

"""A sheet with new values in its table, and all else as it was."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import chain, count, zip_longest
from typing import NamedTuple

from autotune.core.files import Document
from autotune.core.section import shown
from autotune.formats.cells import NO_RESULT, column_letters
from autotune.formats.changes import is_same
from autotune.formats.table_sheets.headings import NAME, by_field
from autotune.formats.table_sheets.layout import lay_out
from autotune.formats.table_sheets.linking import linked
from autotune.formats.table_sheets.new_cells import NewCell, with_cells_in_text
from autotune.formats.table_sheets.reading import SheetName, SheetTable, read_table
from autotune.formats.table_sheets.text import TextTable
from autotune.formats.table_sheets.values import is_value


def sheets_of(document: Document, sheets: Mapping[str, bytes]) -> dict[str, bytes]:
    """Each of these files, with the rows that the document has."""
    new = dict(sheets)
    for table, sheet in linked(document).items():
        # Two tables may lie in one file. Only what differs from the first reading is written.
        if (rows := document["tables"][table]) != read_table(sheets[sheet.file], sheet).rows:
            new[sheet.file] = rewritten(new[sheet.file], sheet, rows)
    return new


def rewritten(data: bytes, sheet: SheetName, rows: Sequence[Document]) -> bytes:
    """A row that is gone leaves its cells empty. New fields come last."""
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
    last = table.row_numbers[-1]
    old_rows = dict(zip(table.row_numbers, table.rows, strict=True))
    for number, row in _placed(table, rows):
        old = old_rows.get(number, {})
        for field, column in columns.items():
            was = old.get(field, "")
            value = row.get(field, "")
            if value == NO_RESULT:
                continue  # it only stands for a formula
            is_emptied_or_new = (was == "") != (value == "") and not (old and value == 0)
            if is_emptied_or_new or not is_same(was, value, field):
                if isinstance(was, bool) and value in (0, 1):
                    value = bool(value)
                yield NewCell(number, column, value, like=last if was == "" else number)


def _placed(table: SheetTable, rows: list[Document]) -> Iterator[tuple[int, Document]]:
    """Each row of the sheet by its number, with what it becomes. A renamed one keeps its place."""
    old_names = [row[NAME] for row in table.rows]
    new_names = [str(row[NAME]) for row in rows]
    numbers = [table.heading_number, *table.row_numbers]
    under_the_table = _free_rows(table)
    matcher = SequenceMatcher(None, old_names, new_names, autojunk=False)
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        # A row that comes back between two others takes the gap that it left.
        gap = range(numbers[old_end] + 1, numbers[old_end + 1]) if old_end < len(old_names) else []
        free = chain((at for at in gap if _is_empty(table, at)), under_the_table)
        for at, row in zip_longest(table.row_numbers[old_start:old_end], rows[new_start:new_end]):
            yield at or next(free), row or {}


def _is_empty(table: SheetTable, number: int) -> bool:
    return not any(map(any, table.whole.rows[number - 1 : number]))


def _free_rows(table: SheetTable) -> Iterator[int]:
    """The empty ones under the table. Lower down, the last above a note keeps that apart."""
    number = table.row_numbers[-1] + 1
    while _is_empty(table, number) and not _keeps_a_note_apart(table, number):
        yield number
        number += 1
    yield from (at for at in count(number) if _is_empty(table, at) and _is_empty(table, at + 1))


def _keeps_a_note_apart(table: SheetTable, number: int) -> bool:
    """Whether the row below this empty one would pass for a card, with cards down to here."""
    if _is_empty(table, number + 1):
        return False
    rows = list(table.whole.rows)
    last = table.row_numbers[-1]
    rows[last:number] = [rows[last - 1]] * (number - last)
    lines = lay_out(rows, table.heading_number - 1, table.columns).lines
    return lines[-1].number > number


def notes_on_new_rows(data: bytes, sheet: SheetName, rows: Sequence[Document]) -> list[str]:
    """Where they go, if a designer wouldn't look there, or if a total may miss them."""
    table = read_table(data, sheet)
    others = [
        number
        for number in range(table.row_numbers[0], len(table.whole.rows) + 1)
        if number not in table.row_numbers and not _is_empty(table, number)
    ]
    totals = [number for number in others if _has_figures(table, number)]
    notes = []
    for number, row in _placed(table, [by_field(row) for row in rows]):
        if number <= table.row_numbers[-1]:
            continue
        place = f"{shown(row[NAME])} is in row {number} of {sheet}"
        if totals and totals[-1] < number:
            notes.append(
                f"{place}, below your totals in row {totals[-1]}, which don't count it. "
                "To have it counted, move it up in your spreadsheet program."
            )
        elif totals:
            notes.append(f"{place}. Check that your totals in row {totals[-1]} count it.")
        elif any(table.row_numbers[-1] < other < number for other in others):
            notes.append(f"{place}, below your notes, as there was no room above them.")
    return notes


def _has_figures(table: SheetTable, number: int) -> bool:
    return any(is_value(cell) or cell == NO_RESULT for cell in table.whole.rows[number - 1])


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

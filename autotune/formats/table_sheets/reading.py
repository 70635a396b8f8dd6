"""From the bytes of a spreadsheet to the rows of its table."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from autotune.core.errors import InputError
from autotune.core.files import Document, decoded
from autotune.core.section import shown
from autotune.formats.cells import Grid, column_letters, refuse_unclear
from autotune.formats.spreadsheet import (
    is_workbook,
    mark_errors,
    unsure_in_text,
    unsure_in_workbook,
)
from autotune.formats.table_sheets.headings import DO, NAME, TEXTS, field_name, heading_row
from autotune.formats.table_sheets.layout import Line, lay_out
from autotune.formats.table_sheets.text import TextTable, read_text_table
from autotune.formats.table_sheets.values import bare, have_one_unit, refuse_if_unclear, value_of

if TYPE_CHECKING:
    from autotune.formats.workbook import Worksheet

_TOLD_DOUBTS = 5  # a formula that is filled down a whole column would give hundreds


class SheetName(NamedTuple):
    file: str  # from the folder of the game's file
    tab: str = ""  # a workbook's worksheet, if not its first

    def __str__(self) -> str:
        return f"{self.file}#{self.tab}" if self.tab else self.file


@dataclass(frozen=True, kw_only=True)
class SheetTable:
    rows: list[Document]  # as inline rows are written. An empty cell is ""
    row_numbers: list[int]  # as the spreadsheet shows them
    heading_number: int
    headings: Mapping[str, str]  # by field
    columns: Mapping[str, int]  # by field, from 0
    faults: Mapping[str, InputError]  # by field. They matter only if the rules read it
    notes: list[str]
    whole: "TextTable | Worksheet"


@lru_cache(maxsize=8)
def read_table(data: bytes, sheet: SheetName) -> SheetTable:
    """The result is shared: change only a copy."""
    whole: TextTable | Worksheet
    others = []
    if is_workbook(sheet.file):
        from autotune.formats.workbook import read_workbook

        whole = read_workbook(data, str(sheet), sheet.tab)
        others = [] if sheet.tab else whole.others
    else:
        whole = read_text_table(decoded(data, sheet), sheet.file)
        mark_errors(whole.rows, sheet.file)
    head = _heading_row(whole.rows, sheet, others)
    faults: dict[str, InputError] = {}
    columns = _columns(whole.rows[head], head + 1, sheet, faults)
    lines, doubts = lay_out(whole.rows, head, columns)
    if not lines:
        fix = "Give each card or character a row, with its name."
        raise InputError(sheet, f"row {head + 1}", "there is no row under these headings.", fix)
    for field, column in columns.items():
        unsure = _could_be_thousands(lines, field, whole)
        if fault := _fault_in(lines, field, column, sheet, unsure):
            faults.setdefault(field, fault)
    for always_read in (NAME, DO):
        if always_read in faults:
            raise faults[always_read]
    _refuse_twins(lines, sheet)
    if isinstance(whole, TextTable):
        doubts += _overlong(whole, head, lines, sheet)
    return SheetTable(
        rows=[{key: value_of(cell, key) for key, cell in line.cells.items()} for line in lines],
        row_numbers=[line.number for line in lines],
        heading_number=head + 1,
        headings={field: whole.rows[head][column] for field, column in columns.items()},
        columns=columns,
        faults=faults,
        notes=[f"{sheet}: {doubt}" for doubt in a_few(doubts)],
        whole=whole,
    )


def cell_key(letters: str, row_number: int, name: str) -> str:
    """Where a cell is, for a message."""
    return f"row {row_number} ({name}), cell {letters}{row_number}"


def a_few(doubts: list[str]) -> list[str]:
    if len(doubts) <= _TOLD_DOUBTS + 1:
        return doubts
    return [*doubts[:_TOLD_DOUBTS], f"{len(doubts) - _TOLD_DOUBTS:,} more rows are in doubt."]


def _could_be_thousands(lines: list[Line], field: str, whole: "TextTable | Worksheet") -> set[str]:
    """Other columns have no say: a "1,2" there may be a version, or a list."""
    column = [[bare(line.cells[field])] for line in lines]
    if isinstance(whole, TextTable):
        return unsure_in_text(column, whole.separator)
    return unsure_in_workbook(column)


def _heading_row(rows: Grid, sheet: SheetName, other_tabs: list[str]) -> int:
    if (head := heading_row(rows)) is not None:
        return head
    fix = "Write `name` above the column that has the names."
    if other_tabs:
        fix += f' For another worksheet, write "{SheetName(sheet.file, other_tabs[0])}".'
    raise InputError(sheet, "", "no column has the heading `name`.", fix)


def _columns(
    headings: list[str], row_number: int, sheet: SheetName, faults: dict[str, InputError]
) -> dict[str, int]:
    """Those with no heading are left out."""
    columns: dict[str, int] = {}
    for index, heading in enumerate(headings):
        field = field_name(heading)
        if field in columns:
            both = f"columns {column_letters(columns[field])} and {column_letters(index)}"
            problem = f"{both} both have the heading {shown(field)}."
            faults[field] = InputError(sheet, f"row {row_number}", problem, "Rename one of them.")
        elif field:
            columns[field] = index
    return columns


def _fault_in(
    lines: list[Line], field: str, column: int, sheet: SheetName, unsure: Collection[str]
) -> InputError | None:
    has_a_unit = field not in TEXTS and have_one_unit([line.cells[field] for line in lines])
    for line in lines:
        cell = line.cells[field]
        key = cell_key(column_letters(column), line.number, line.name)
        if cell and has_a_unit:
            fix = "Write only numbers in this column, with no unit."
            return InputError(sheet, key, f"{shown(cell)} is not a number.", fix)
        try:
            if field in TEXTS:
                refuse_unclear([cell])
            else:
                refuse_if_unclear(cell, unsure)
        except InputError as fault:
            return InputError(sheet, key, fault.problem, fault.fix)
    return None


def _refuse_twins(lines: list[Line], sheet: SheetName) -> None:
    first: dict[str, int] = {}
    for line in lines:
        if first.setdefault(line.name, line.number) != line.number:
            rows = f"rows {first[line.name]} and {line.number}"
            fix = "Give each its own name. For copies of one card, add a column such as `count`."
            raise InputError(sheet, rows, f"both are named {shown(line.name)}.", fix)


def _overlong(text: TextTable, head: int, lines: list[Line], sheet: SheetName) -> Iterator[str]:
    """A spreadsheet gives all rows one length. A longer one was typed, and a cell may be split."""
    for line in lines:
        if any(text.rows[line.number - 1][len(text.rows[head]) :]):
            problem = "has more cells than there are headings."
            fix = f"If a cell has {shown(text.separator)} in it, put that cell in quotes."
            rules = line.cells.get(DO, "")
            if rules.count("(") > rules.count(")"):
                raise InputError(sheet, f"row {line.number} ({line.name})", f"it {problem}", fix)
            yield f"Row {line.number} {problem} {fix}"

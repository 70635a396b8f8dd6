"""From a file to the rows of a playtest sheet, and the row that has its headings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain, pairwise
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from autotune.core.errors import InputError
from autotune.core.files import decoded
from autotune.core.section import shown
from autotune.core.words import counted
from autotune.formats.cells import Grid, column_letters, number
from autotune.formats.spreadsheet import is_workbook, mark_errors
from autotune.formats.table_sheets.reading import SheetName
from autotune.formats.table_sheets.text import read_text_table
from autotune.playtests.reading.headings import GAME, Likeness, Meaning, Vocabulary

if TYPE_CHECKING:
    from autotune.formats.workbook import Worksheet

_TELLING_ROWS = 200  # the headings lie within these
_MORE_NAMED = 5  # bad cells, after the first


class SheetRow(NamedTuple):
    number: int  # as the spreadsheet shows it
    cells: Sequence[str]  # at least one for each heading


class SheetColumn(NamedTuple):
    at: int  # from 0
    heading: str
    meaning: Meaning
    likeness: Likeness

    def of(self, row: SheetRow) -> str:
        return row.cells[self.at]


class BadCell(NamedTuple):
    row: SheetRow
    column: SheetColumn
    problem: str
    fix: str


def _place(row: SheetRow, column: SheetColumn | None) -> str:
    cell = f" ({column.heading}), cell {column_letters(column.at)}{row.number}" if column else ""
    return f"row {row.number}{cell}"


@dataclass(frozen=True)
class SheetPage:
    name: str
    separator: str | None  # a workbook has none
    head: SheetRow
    rows: Sequence[SheetRow]  # all that lie below the headings
    notes: list[str] = field(default_factory=list)
    bad_cells: list[BadCell] = field(default_factory=list)  # these are all told at once

    def fail(self, row: SheetRow, column: SheetColumn | None, problem: str, fix: str) -> NoReturn:
        raise InputError(self.name, _place(row, column), problem, fix)

    def refuse_bad_cells(self) -> None:
        if not self.bad_cells:
            return
        first, *more = sorted(self.bad_cells, key=lambda one: (one.row.number, one.column.at))
        lines = [first.fix]
        if more:
            some = f". The first {_MORE_NAMED}" if more[_MORE_NAMED:] else ""
            lines.append(f"{counted(len(more), 'more cell')} to mend{some}:")
            lines += (
                f"- {_place(one.row, one.column)}: {one.problem}" for one in more[:_MORE_NAMED]
            )
        self.fail(first.row, first.column, first.problem, "\n".join(lines))

    def columns(self, vocabulary: Vocabulary) -> dict[Meaning, SheetColumn]:
        """Of several for one thing, the likest; or else the first."""
        columns: dict[Meaning, SheetColumn] = {}
        for column in self._all_columns(vocabulary):
            if columns.setdefault(column.meaning, column).likeness < column.likeness:
                columns[column.meaning] = column
        return columns

    def refuse_twins(self, vocabulary: Vocabulary) -> None:
        columns = self.columns(vocabulary)
        for other in self._all_columns(vocabulary):
            first = columns[other.meaning]
            are_alike = (first.likeness is Likeness.LOOSE) == (other.likeness is Likeness.LOOSE)
            if other != first and are_alike:
                both = f"columns {column_letters(first.at)} and {column_letters(other.at)}"
                problem = f"{both} both stand for `{first.meaning.name}`."
                self.fail(self.head, None, problem, "Rename one of them.")

    def _all_columns(self, vocabulary: Vocabulary) -> Iterator[SheetColumn]:
        for at, heading in enumerate(self.head.cells):
            if found := vocabulary.find(heading):
                yield SheetColumn(at, heading, *found)

    @cached_property
    def columns_in_use(self) -> set[int]:
        return {at for row in self.rows for at, cell in enumerate(row.cells) if cell}


def read_page(data: bytes, sheet: SheetName, vocabularies: Sequence[Vocabulary]) -> SheetPage:
    separator = None
    merged = []
    notes = []
    if is_workbook(sheet.file):
        worksheet = worksheet_of(data, sheet, vocabularies)
        grid = worksheet.rows
        merged = worksheet.merged
        if worksheet.others and not sheet.tab:
            other = SheetName(sheet.file, worksheet.others[-1])
            notes.append(
                f"Only the worksheet {shown(worksheet.title)} is read. "
                f"For another, write its name after a #, as in {shown(str(other))}."
            )
            sheet = SheetName(sheet.file, worksheet.title)
    else:
        text = read_text_table(decoded(data, sheet), sheet.file, partial(_merit, vocabularies))
        mark_errors(text.rows, sheet.file)
        grid = text.rows
        separator = text.separator
    if (head := _heading_row(grid, vocabularies)) is None:
        raise _no_headings(grid, sheet, vocabularies)
    width = len(grid[head])
    cells = [row + [""] * (width - len(row)) for row in grid]
    rows = [SheetRow(*pair) for pair in enumerate(cells, 1)]
    page = SheetPage(str(sheet), separator, rows[head], rows[head + 1 :], notes)
    if games := page.columns(vocabularies[0]).get(Meaning(GAME)):
        for block in merged:
            if block.min_col == block.max_col == games.at + 1 and block.min_row > head + 1:
                _fill_down(cells[block.min_row - 1 : block.max_row], games.at)
    return page


def worksheet_of(data: bytes, sheet: SheetName, vocabularies: Sequence[Vocabulary]) -> "Worksheet":
    """The one that is named; or else the first with headings, since notes may come before it."""
    from autotune.formats.workbook import read_workbook

    first = read_workbook(data, str(sheet), sheet.tab)
    others = (read_workbook(data, sheet.file, tab) for tab in first.others if not sheet.tab)
    each = chain([first], others)
    return next((one for one in each if _heading_row(one.rows, vocabularies) is not None), first)


def _fill_down(rows: Grid, at: int) -> None:
    for row in rows:
        row[at] = rows[0][at]


def _known_in(row: Sequence[str], vocabularies: Sequence[Vocabulary]) -> int:
    return sum(any(one.find(cell) for one in vocabularies) for cell in row if cell)


def _heading_row(grid: Grid, vocabularies: Sequence[Vocabulary]) -> int | None:
    """The first with the most headings. A note above it, such as "Players, 2", may have one too."""
    filled = [at for at, row in enumerate(grid[:_TELLING_ROWS]) if any(row)]
    known = {at: _known_in(grid[at], vocabularies) for at in filled}
    following = dict(pairwise(filled))

    def merit(at: int) -> tuple[int, bool, bool]:
        has_numbers = any(number(cell) is not None for cell in grid[at] if cell)
        below = grid[following[at]] if at in following else []
        is_above_values = any(re.match(r"[-+]?\d", cell) for cell in below)
        return known[at], not has_numbers, is_above_values or following.get(at) == at + 1

    return max((at for at in filled if known[at]), key=merit, default=None)


def _merit(vocabularies: Sequence[Vocabulary], grid: Grid) -> float:
    """Of a separator. In a sheet of one column, a comma between digits is a decimal one."""
    if (head := _heading_row(grid, vocabularies)) is None:
        return 0
    splits_numbers = any(is_split(row, len(grid[head])) for row in grid[head:])
    return _known_in(grid[head], vocabularies) - splits_numbers / 2


def is_split(cells: Sequence[str], width: int) -> bool:
    """A number has been pushed out beyond the last heading."""
    return any(cell[:1].isdigit() for cell in cells[width:])


def _no_headings(grid: Grid, sheet: SheetName, vocabularies: Sequence[Vocabulary]) -> InputError:
    cells = (cell for row in grid[:_TELLING_ROWS] for cell in row if cell)
    guesses = ((cell, one.near(cell)) for cell in cells for one in vocabularies)
    fix = "Write what each column holds above it, such as `turns`, `winner` or `minutes`."
    if guess := next((guess for guess in guesses if guess[1]), None):
        fix += f" Is {shown(guess[0])} meant for `{guess[1]}`?"
    return InputError(sheet, "", "no column has a heading of a playtest sheet.", fix)

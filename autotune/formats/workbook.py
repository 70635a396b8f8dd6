"""A worksheet of an .xlsx file, as rows of cells."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from openpyxl import load_workbook
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from autotune.core import limits
from autotune.core.errors import InputError, suggest
from autotune.core.section import shown
from autotune.formats.cells import NO_RESULT, Grid, error_cell, trimmed, unclear

Cell = Any  # openpyxl's
_ERROR = "e"
_FORMULA = "f"
_CARRIAGE_RETURN = "_x000D_"  # as Excel writes it, before a line feed
_TEXT_RESULT = "str"  # of a formula, even if that text is empty
_LITERAL = re.compile(r'"[^"]*"|[\\_].')  # in a cell's format, where a % is only a letter
# openpyxl doesn't give these two when it reads row by row, which is what keeps it small and quick.
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell +ref=\"(\w+:\w+)\"")
_NOT_CALCULATED = re.compile(rb'fullCalcOnLoad="1"')  # xlsx.py keeps results, and says "true"


class Worksheet(NamedTuple):
    title: str
    rows: Grid  # the empty ones too
    others: list[str]  # the names of the workbook's other sheets
    part: str  # its file within the workbook's zip
    formulas: set[str]  # the addresses of their cells
    percents: set[str]  # the addresses of the cells that show 0.5 as 50%
    merged: list[CellRange]


def read_workbook(data: bytes, file: str, tab: str | None = None) -> Worksheet:
    """The worksheet that is named `tab`. "" is the first that shows, and None the very first."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) <= limits.FILE_BYTES:
                with warnings.catch_warnings(action="ignore"):  # of styles and the like
                    return _read(data, archive, file, tab)
    except InputError:
        raise
    except Exception:  # a damaged workbook can fail anywhere in its zip or its XML
        fix = "Save it again as .xlsx, with no password; or as CSV."
        raise InputError(file, "", "this can't be read as a workbook.", fix) from None
    raise InputError(file, "", "the workbook is too large.", "Save its one sheet as CSV.")


def _sheets(data: bytes, results: bool) -> list[Any]:
    """A formula's cell has either its result or its text."""
    book = load_workbook(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs get them wrong
    return list(book.worksheets)


def _index_of(tab: str | None, sheets: list[Any], file: str) -> int:
    if tab is None:
        return 0
    if not tab:
        return [sheet.sheet_state for sheet in sheets].index("visible")
    titles = [sheet.title for sheet in sheets]
    plain = [title.strip().casefold() for title in titles]
    if tab.casefold() not in plain:
        problem = f"the workbook has no worksheet {shown(tab)}."
        raise InputError(file, "", problem, suggest(tab, titles))
    return plain.index(tab.casefold())


def _read(data: bytes, archive: zipfile.ZipFile, file: str, tab: str | None) -> Worksheet:
    sheets = _sheets(data, results=True)
    index = _index_of(tab, sheets, file)
    sheet = sheets.pop(index)
    cells = [list(row) for row in sheet.rows]
    rows = [[_text(cell, file) for cell in row] for row in cells]
    typed = _sheets(data, results=False)[index]
    formulas = [cell for row in typed.rows for cell in row if cell.data_type == _FORMULA]
    results = [cells[cell.row - 1][cell.column - 1] for cell in formulas]
    for formula in _without_results(archive, results):
        fix = "Open the file in a spreadsheet program, and save it. Or type the number."
        problem = "its formula has never been worked out."
        fault = InputError(file, f"cell {formula.coordinate}", problem, fix)
        rows[formula.row - 1][formula.column - 1] = unclear(NO_RESULT, fault)
    width = max((i + 1 for row in rows for i, cell in enumerate(row) if cell), default=0)
    rows = [(row + [""] * width)[:width] if any(row) else [] for row in rows]
    ranges = _MERGED.findall(archive.read(sheet._worksheet_path))
    merged = [CellRange(written.decode()) for written in ranges]
    for block in merged:
        _mark_merged(rows, block, file)
    return Worksheet(
        title=sheet.title,
        rows=rows,
        others=[other.title for other in sheets],
        part=sheet._worksheet_path,
        formulas={cell.coordinate for cell in formulas},
        percents={cell.coordinate for row in cells for cell in row if _is_percent(cell)},
        merged=merged,
    )


def _is_percent(cell: Cell) -> bool:
    return bool(cell.value) and "%" in _LITERAL.sub("", cell.number_format)


def _text(cell: Cell, file: str) -> str:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == _ERROR:
        return error_cell(value, file, cell.coordinate)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return trimmed(str(value).replace(_CARRIAGE_RETURN, ""))


def _without_results(archive: zipfile.ZipFile, results: list[Cell]) -> Iterator[Cell]:
    """A program that writes a formula leaves its result out, or gives 0 for all of them."""
    books = [name for name in archive.namelist() if name.endswith("workbook.xml")]
    is_stale = any(_NOT_CALCULATED.search(archive.read(name)) for name in books)
    are_stand_ins = is_stale and not any(cell.value for cell in results)
    for cell in results:
        if are_stand_ins or (cell.value is None and cell.data_type != _TEXT_RESULT):
            yield cell


def _mark_merged(rows: Grid, merged: CellRange, file: str) -> None:
    """Only the first cell holds the value. The others are empty, though they don't look it."""
    covered = [
        (row, column)
        for row in range(merged.min_row - 1, min(merged.max_row, len(rows)))
        for column in range(merged.min_col - 1, min(merged.max_col, len(rows[row])))
    ]
    if not any(rows[row][column] for row, column in covered):
        return
    problem = f"it is part of the merged cells {merged}, whose value may be for one or for all."
    fix = "Unmerge them, and fill in each cell that is meant."
    for row, column in covered[1:]:
        address = f"cell {get_column_letter(column + 1)}{row + 1}"
        rows[row][column] = unclear("", InputError(file, address, problem, fix))

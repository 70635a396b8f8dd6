"""The first sheet of an .xlsx file, as rows of cells."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from autotune.core import limits
from autotune.core.errors import InputError
from autotune.core.files import reading
from autotune.formats.cells import Grid, error_cell, unclear

Cell = Any  # openpyxl's
_ERROR = "e"
_FORMULA = "f"
_TEXT_RESULT = "str"  # of a formula, even if that text is empty
# openpyxl doesn't give these two when it reads row by row, which is what keeps it small and quick.
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell +ref=\"(\w+:\w+)\"")
_NOT_CALCULATED = re.compile(rb'fullCalcOnLoad="(1|true)"')


def read_workbook(path: Path) -> tuple[Grid, list[str]]:
    """With the names of its other sheets."""
    with reading(path):
        data = path.read_bytes()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) <= limits.FILE_BYTES:
                with warnings.catch_warnings(action="ignore"):  # of styles and the like
                    return _read(data, archive, str(path))
    except Exception:  # a damaged workbook can fail anywhere in its zip or its XML
        fix = "Save it again as .xlsx, with no password; or as CSV."
        raise InputError(path, "", "this can't be read as a workbook.", fix) from None
    raise InputError(path, "", "the workbook is too large.", "Save its one sheet as CSV.")


def _sheets(data: bytes, results: bool) -> list[Any]:
    """A formula's cell has either its result or its text."""
    book = load_workbook(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)
    book.worksheets[0].reset_dimensions()  # some programs get them wrong
    return list(book.worksheets)


def _read(data: bytes, archive: zipfile.ZipFile, file: str) -> tuple[Grid, list[str]]:
    sheet, *others = _sheets(data, results=True)
    cells = [list(row) for row in sheet.rows]
    rows = [[_text(cell, file) for cell in row] for row in cells]
    for formula in _without_results(data, archive, cells):
        fix = "Open the file in a spreadsheet program, and save it. Or type the number."
        problem = "its formula has never been worked out."
        fault = InputError(file, f"cell {formula.coordinate}", problem, fix)
        rows[formula.row - 1][formula.column - 1] = unclear("=...", fault)
    width = max((i + 1 for row in rows for i, cell in enumerate(row) if cell), default=0)
    rows = [(row + [""] * width)[:width] if any(row) else [] for row in rows]
    for merged in _MERGED.findall(archive.read(sheet._worksheet_path)):
        _mark_merged(rows, CellRange(merged.decode()), file)
    return rows, [other.title for other in others]


def _text(cell: Cell, file: str) -> str:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == _ERROR:
        return error_cell(value, file, cell.coordinate)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip()


def _without_results(
    data: bytes, archive: zipfile.ZipFile, cells: list[list[Cell]]
) -> Iterator[Cell]:
    """A program that writes a formula leaves its result out, or gives 0 for all of them."""
    results = [
        cells[cell.row - 1][cell.column - 1]
        for row in _sheets(data, results=False)[0].rows
        for cell in row
        if cell.data_type == _FORMULA
    ]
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

"""From a workbook or a text table to its cells."""

import csv
import io
import re
from itertools import islice
from pathlib import Path

from autotune.core.errors import InputError
from autotune.core.files import OTHER_WORKBOOKS, read_text
from autotune.formats.cells import Grid, Spreadsheet, error_cell, number, unsure_thousands

_SEPARATORS = ";\t|, "  # a tie goes to the first, so that a comma may be a decimal one
_TELLING_ROWS = 50
_LAST_COLUMN = 16_384  # that a spreadsheet has letters for
_ERROR = re.compile(r"#(REF!|DIV/0!|VALUE!|NAME\?|NUM!|NULL!|N/A|SPILL!|CALC!|ERROR!)|Err:\d{3}")
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # around a table that is copied from a web page


def read_spreadsheet(path: Path) -> Spreadsheet:
    ending = path.suffix.lower()
    if ending in OTHER_WORKBOOKS:
        problem = f"a {ending} file can't be read."
        raise InputError(path, "", problem, "Save or export it as .xlsx, or as CSV.")
    sheet = _of_workbook(path) if ending == ".xlsx" else _of_text(path)
    if not sheet.cells:
        raise sheet.unplaced("there is no table in it.")
    return sheet


def _filled(rows: Grid) -> Grid:
    """Without the rows that are empty, or are only a ruled line."""
    return [row for row in rows if "".join(row).strip("-:")]


def _of_workbook(path: Path) -> Spreadsheet:
    from autotune.formats.workbook import read_workbook

    rows, others = read_workbook(path)
    texts = {cell for row in rows for cell in row}
    # A stored number always has a point, whatever the text beside it has. None ends in 0.
    unsure = {text for text in unsure_thousands(texts, ".") if "," in text or text.endswith("0")}
    return Spreadsheet(str(path), _filled(rows), unsure, others)


def _of_text(path: Path) -> Spreadsheet:
    """Split by the separator that gives the most numbers, or else the most rows of cells."""
    text = _FENCE.sub("", re.sub(r"\Asep=.\s*\n", "", read_text(path)))

    def split(separator: str, most: int | None = None) -> Grid:
        lines = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            return [[cell.strip() for cell in row] for row in islice(lines, most)]
        except csv.Error:
            return []

    def merit(separator: str) -> tuple[int, int]:
        some = split(separator, _TELLING_ROWS)
        numbers = sum(number(cell) is not None for row in some for cell in row if cell)
        return numbers, sum(len(row) > 1 for row in some if separator != " ")

    separator = max(_SEPARATORS, key=merit)
    rows = split(separator)
    texts = {cell for row in rows for cell in row}
    if errors := set(filter(_ERROR.fullmatch, texts)):
        _mark_errors(rows, errors, str(path))
    usual_mark = "," if separator == ";" else "."
    return Spreadsheet(str(path), _filled(rows), unsure_thousands(texts, usual_mark))


def _mark_errors(rows: Grid, errors: set[str], file: str) -> None:
    from openpyxl.utils import get_column_letter

    for line, row in enumerate(rows, 1):
        for index, cell in enumerate(row[:_LAST_COLUMN]):
            if cell in errors:
                row[index] = error_cell(cell, file, f"{get_column_letter(index + 1)}{line}")

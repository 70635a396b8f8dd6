"""From a workbook or a text table to its cells."""

import csv
import io
import re
from itertools import islice
from pathlib import Path

from autotune.core.errors import InputError
from autotune.core.files import OTHER_WORKBOOKS, read_text, reading
from autotune.formats.cells import (
    Grid,
    Spreadsheet,
    column_letters,
    error_cell,
    number,
    unsure_thousands,
)

_SEPARATORS = ";\t|, "  # a tie goes to the first, so that a comma may be a decimal one
_TELLING_ROWS = 50
_ERROR = re.compile(r"#(REF!|DIV/0!|VALUE!|NAME\?|NUM!|NULL!|N/A|SPILL!|CALC!|ERROR!)|Err:\d{3}")
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # around a table that is copied from a web page


def is_workbook(file: str) -> bool:
    """Or else it is text."""
    ending = Path(file).suffix.lower()
    if ending in OTHER_WORKBOOKS:
        problem = f"a {ending} file can't be read."
        raise InputError(file, "", problem, "Save or export it as .xlsx, or as CSV.")
    return ending == ".xlsx"


def read_spreadsheet(path: Path) -> Spreadsheet:
    sheet = _of_workbook(path) if is_workbook(str(path)) else _of_text(path)
    if not sheet.cells:
        raise sheet.unplaced("there is no table in it.")
    return sheet


def is_filled(row: list[str]) -> bool:
    """Neither empty, nor only a ruled line."""
    return bool("".join(row).strip("-:"))


def _filled(rows: Grid) -> Grid:
    return list(filter(is_filled, rows))


def unsure_in_workbook(rows: Grid) -> set[str]:
    """A stored number always has a point, whatever the text beside it has. None ends in 0."""
    texts = {cell for row in rows for cell in row}
    return {text for text in unsure_thousands(texts, ".") if "," in text or text.endswith("0")}


def unsure_in_text(rows: Grid, separator: str) -> set[str]:
    texts = {cell for row in rows for cell in row}
    return unsure_thousands(texts, usual_mark="," if separator == ";" else ".")


def _of_workbook(path: Path) -> Spreadsheet:
    from autotune.formats.workbook import read_workbook

    with reading(path):
        data = path.read_bytes()
    sheet = read_workbook(data, str(path))
    return Spreadsheet(str(path), _filled(sheet.rows), unsure_in_workbook(sheet.rows), sheet.others)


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
    mark_errors(rows, str(path))
    return Spreadsheet(str(path), _filled(rows), unsure_in_text(rows, separator))


def mark_errors(rows: Grid, file: str) -> None:
    """In a text table, a cell such as #REF! looks like any other."""
    errors = set(filter(_ERROR.fullmatch, {cell for row in rows for cell in row}))
    for line, row in enumerate(rows if errors else [], 1):
        for index, cell in enumerate(row):
            if cell in errors:
                row[index] = error_cell(cell, file, f"{column_letters(index)}{line}")

"""A spreadsheet or a text table, as rows of cells."""

import csv
import io
import re
import zipfile
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from pathlib import Path

from autotune.core import limits
from autotune.core.chances import to_fraction
from autotune.core.errors import InputError
from autotune.core.files import read_text, reading
from autotune.core.section import shown

Grid = list[list[str]]
_SEPARATORS = ";\t|, "  # a tie goes to the first, so that a comma may be a decimal one
_TELLING_ROWS = 50


@lru_cache(maxsize=4096)
def number(cell: str) -> Fraction | None:
    """An empty cell is 0."""
    return to_fraction(cell.replace(",", ".")) if cell else Fraction()


def read_cells(path: Path, notes: list[str]) -> Grid:
    rows = _of_workbook(path, notes) if path.suffix.lower() == ".xlsx" else _of_text(path)
    rows = [[cell.strip() for cell in row] for row in rows]
    if not (rows := [row for row in rows if "".join(row).strip("-:")]):
        raise InputError(path, "", "there is no table in the file.", "Save the matrix as CSV.")
    return rows


def _of_text(path: Path) -> Grid:
    """Split by the separator that gives the most numbers, or else the most rows of cells."""
    text = re.sub(r"\Asep=.\s*\n", "", read_text(path))

    def rows(separator: str, most: int | None = None) -> Grid:
        lines = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            return list(islice(lines, most))
        except csv.Error:
            return []

    def merit(separator: str) -> tuple[int, int]:
        some = rows(separator, _TELLING_ROWS)
        numbers = sum(number(cell) is not None for row in some for cell in row if cell)
        return numbers, sum(len(row) > 1 for row in some if separator != " ")

    return rows(max(_SEPARATORS, key=merit))


def _of_workbook(path: Path, notes: list[str]) -> Grid:
    import pandas as pd

    with reading(path):
        data = io.BytesIO(path.read_bytes())
    try:
        with zipfile.ZipFile(data) as archive:
            size = sum(part.file_size for part in archive.infolist())
        if size <= limits.FILE_BYTES:
            with pd.ExcelFile(data, engine="openpyxl") as book:
                if others := book.sheet_names[1:]:
                    notes.append(f"Only the first sheet is read, and not {shown(others)}.")
                sheet = pd.read_excel(book, header=None, dtype=str, keep_default_na=False)
                return [list(row) for row in sheet.fillna("").itertuples(index=False)]
    except Exception:  # a damaged workbook can fail anywhere in its zip or its XML
        fix = "Save it again as .xlsx, with no password; or as CSV."
        raise InputError(path, "", "this can't be read as a workbook.", fix) from None
    raise InputError(path, "", "the workbook is too large.", "Save its one sheet as CSV.")

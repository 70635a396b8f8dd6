"""A text table, such as a .csv, kept so that a cell can change and all else stay as it is."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from autotune.core.errors import InputError
from autotune.formats.cells import Grid, trimmed
from autotune.formats.table_sheets.headings import heading_row, width

_SEPARATORS = ",;\t|"
_TELLING_ROWS = 200  # the headings lie within these
_PREFIX = re.compile(r"\ufeff?(\"?sep=.\"?[ \t]*(\r\n?|\n))?")  # which a spreadsheet doesn't show


class TextTable(NamedTuple):
    prefix: str
    separator: str
    records: list[str]  # each row as it is written, with the end of its line
    rows: Grid


def _headings_in(rows: Grid) -> float:
    head = heading_row(rows)
    return 0 if head is None else width(rows[head])


def read_text_table(
    text: str, file: str, merit: Callable[[Grid], float] = _headings_in
) -> TextTable:
    """Split by the separator whose first rows have the most `merit`."""
    prefix = found[0] if (found := _PREFIX.match(text)) else ""
    text = text.removeprefix(prefix)
    separator = max(_SEPARATORS, key=lambda one: merit(_first_rows(text, one)))
    table = TextTable(prefix, separator, [], [])
    try:
        for record, row in _split(text, separator):
            table.records.append(record)
            table.rows.append(row)
    except csv.Error:
        problem = 'a cell begins with " and never ends.'
        fix = 'Close it with ", or save the file from a spreadsheet.'
        raise InputError(file, f"row {len(table.rows) + 1}", problem, fix) from None
    return table


def _first_rows(text: str, separator: str) -> Grid:
    rows: Grid = []
    with suppress(csv.Error):
        rows.extend(row for _, row in islice(_split(text, separator), _TELLING_ROWS))
    return rows


def _split(text: str, separator: str) -> Iterator[tuple[str, list[str]]]:
    lines = list(io.StringIO(text, newline=""))
    # A cell that never ends takes in the line that is added here.
    reader = csv.reader([*lines, "\n"], delimiter=separator, skipinitialspace=True)
    start = 0
    while start < len(lines):
        row = next(reader)
        if reader.line_num > len(lines):
            raise csv.Error
        yield "".join(lines[start : reader.line_num]), list(map(trimmed, row))
        start = reader.line_num

"""Each table of a draft as a grid of cells. It stays while the game has a slip."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from autotune.core.chances import to_fraction
from autotune.core.errors import InputError
from autotune.core.files import Document, Value
from autotune.core.words import listed
from autotune.formats.changes import table_changes
from autotune.formats.columns import column_kind
from autotune.formats.table_paths import cell_path, column_path
from autotune.formats.table_sheets.headings import DO, NAME, TEXTS, by_field, field_name
from autotune.formats.table_sheets.linking import linked, notes_on
from autotune.formats.table_sheets.reading import read_table
from autotune.formats.table_sheets.writing import formula_cells
from autotune.studio.draft import GAME, Draft
from autotune.studio.faults import fault
from autotune.studio.pins import pins, ranges
from autotune.studio.rows import Rows, as_text, headings_of, names_of, origins

_ROOM = 0.25  # of a column's largest number: how far beyond its numbers a first range reaches
_STEPS = 10  # at least, in a first range of fractions


class _Allowed(NamedTuple):
    """What the goal says of the tables. Each path is spelt in one way, to be looked up."""

    ranges: dict[str, tuple[str, Value]]  # with the path as it is written
    pins: set[str]

    def varied(self, path: str, first_range: Value) -> Document:
        written, own = self.ranges.get(_plain(path), (path, None))
        return {"path": written, "range": own, "first_range": first_range}


def _plain(path: str) -> str:
    rest, _, heading = path.removeprefix("tables.").rpartition(".")
    return f"{rest}.{field_name(heading)}"


def _allowed_by(draft: Draft) -> _Allowed:
    with suppress(InputError):  # the goal's own fault is shown
        goal = draft.goal
        written = {_plain(path): (path, own) for path, own in ranges(goal).items()}
        return _Allowed(written, set(map(_plain, pins(goal))))
    return _Allowed({}, set())


def _first_range(values: Iterable[Value]) -> Value:
    """For [vary]: a little wider than the column, and with no chance above 1."""
    numbers = [number for one in values if (number := to_fraction(one)) is not None]
    numbers = numbers or [Fraction()]
    largest = max(map(abs, numbers))
    low = min(numbers) - _ROOM * largest
    high = max(numbers) + _ROOM * largest
    if min(numbers) >= 0:
        low = max(low, 0)
    if all(number.denominator == 1 for number in numbers):
        return [math.floor(low), max(math.ceil(high), math.floor(low) + 1)]
    high = min(high, 1) if largest <= 1 else high
    digits = -math.floor(math.log10((high - low) / _STEPS))
    step = 10**-digits
    return {
        "min": round(math.floor(low / step) * step, digits),
        "max": round(math.ceil(high / step) * step, digits),
        "step": step,
    }


def _kind(field: str, values: Sequence[Value]) -> str:
    if field in TEXTS:
        return field if field in (NAME, DO) else "text"
    return "number" if column_kind(values) in ("numbers", "empty") else "text"


def _earlier(other: Draft, table: str, rows: Rows) -> list[Document]:
    """Each row as that draft had it. One that it lacked is empty."""
    with suppress(InputError):
        theirs = other.rows(table)
        return [{} if at is None else by_field(theirs[at]) for at in origins(theirs, rows)]
    return list(map(by_field, rows))


def _columns(draft: Draft, table: str, allowed: _Allowed) -> list[Document]:
    rows = draft.rows(table)
    headings = headings_of(rows)
    if sheet := draft.sheet_of(table):
        headings |= read_table(sheet.data, sheet.name).headings
    cells = list(map(by_field, rows))
    columns = []
    for field in headings_of(rows):
        values = [row.get(field, "") for row in cells]
        column: Document = {"field": field, "heading": headings[field]}
        column["kind"] = _kind(field, values)
        if column["kind"] == "number":
            column["varied"] = allowed.varied(column_path(table, field), _first_range(values))
        columns.append(column)
    return columns


def _for_a_search(path: str, column: Document, allowed: _Allowed) -> Document:
    of_the_column = column["varied"]
    own = allowed.varied(path, of_the_column["range"] or of_the_column["first_range"])
    holders = [path] if own["range"] is not None else [path, of_the_column["path"]]
    return {
        "varied": own,
        "varies": own["range"] is not None or of_the_column["range"] is not None,
        "pinned": any(_plain(one) in allowed.pins for one in holders),
    }


def _cell(field: str, row: Document, saved: Document, previous: Document) -> Document:
    text = as_text(row.get(field, ""))
    was = as_text(saved.get(field, ""))
    if text == was:
        return {"text": text}
    return {"text": text, "was": was, "is_fresh": text != as_text(previous.get(field, ""))}


def _grid(draft: Draft, table: str, saved: Draft, previous: Draft, allowed: _Allowed) -> Document:
    grid: Document = {"name": table, "sheet": "", "columns": [], "rows": []}
    try:
        if sheet := draft.sheet_of(table):
            grid["sheet"] = str(sheet.name)
        rows = draft.rows(table)
    except InputError as error:
        return grid | {"fault": fault(error)}
    grid["columns"] = _columns(draft, table, allowed)
    versions = (map(by_field, rows), _earlier(saved, table, rows), _earlier(previous, table, rows))
    for name, *row_in_each in zip(names_of(rows), *versions, strict=True):
        cells = []
        for column in grid["columns"]:
            cell = _cell(column["field"], *row_in_each)
            if "varied" in column:
                cell |= _for_a_search(cell_path(table, name, column["field"]), column, allowed)
            cells.append(cell)
        grid["rows"].append(cells)
    return grid


def _changes(saved: Draft, draft: Draft) -> list[str]:
    """By name, as in "Barn: cost 4 to 3"."""
    renamed = []
    before: Document = {}
    after: Document = {}
    for table in draft.table_names:
        with suppress(InputError):  # one that can't be read has no changes to list
            old = list(map(by_field, saved.rows(table)))
            new = list(map(by_field, draft.rows(table)))
            for place, row in zip(origins(old, new), new, strict=True):
                if place is not None and old[place].get(NAME) != row.get(NAME):
                    renamed.append(f"{old[place].get(NAME, '')}: now named {row.get(NAME, '')}")
                    old[place][NAME] = row.get(NAME, "")
            before[table] = [{NAME: ""} | row for row in old]
            after[table] = [{NAME: ""} | row for row in new]
    return renamed + table_changes({"tables": before}, {"tables": after})


def _notes(draft: Draft) -> list[str]:
    """On rows of a sheet that could be meant another way, and on its formulas."""
    with suppress(InputError):
        notes = notes_on(draft.game_tables, GAME, draft.sheet_files)
        whole = draft.whole_game
        for table, name in linked(whole).items():
            sheet = draft.sheet_of(table)
            assert sheet
            replaced, held = formula_cells(whole, table, sheet.data)
            if replaced:
                notes.append(f"{name}: saving replaces the formula in {listed(replaced)}.")
            if held:
                notes.append(
                    f"{name}: the formulas under {listed(held)} keep their old results here. If "
                    "they use a changed cell, save. Then open the sheet, and save it there too."
                )
        return notes
    return []


def tables_form(draft: Draft, saved: Draft, previous: Draft) -> Document | None:
    """None while the game's text can't be read. `previous` is the draft before the last step."""
    try:
        names = draft.table_names
    except InputError:
        return None
    allowed = _allowed_by(draft)
    return {
        "grids": [_grid(draft, table, saved, previous, allowed) for table in names],
        "changes": _changes(saved, draft),
        "notes": _notes(draft),
    }

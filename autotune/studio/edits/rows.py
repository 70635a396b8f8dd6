"""Editing the cells and the rows of a table.

A cell with a slip is kept, and the fault is shown by it. So these edits work on the rows as they
are written, which can be read while the game can't.
"""

from contextlib import suppress
from copy import deepcopy

from autotune.core.errors import InputError
from autotune.core.files import Document, Value
from autotune.core.section import shown
from autotune.formats.columns import column_kind
from autotune.formats.flags import true_or_false
from autotune.formats.table_paths import cell_path
from autotune.formats.table_sheets.headings import NAME, TEXTS, by_field, field_name
from autotune.studio.draft import Draft
from autotune.studio.edits.counts import from_own_game
from autotune.studio.edits.row_names import with_row_forgotten, with_row_renamed
from autotune.studio.edits.values import pins_by_value
from autotune.studio.pins import knobs_of, pins, set_pins
from autotune.studio.rows import Rows, headings_of, names_of


def _gone(what: str) -> InputError:
    return InputError("", "", f"that {what} is no longer there.", "Load the page again.")


def _rows_of(draft: Draft, table: str) -> list[Document]:
    """A copy to change."""
    if table not in draft.table_names:
        raise _gone("table")
    return deepcopy(draft.rows(table))


def _new_row(rows: Rows, is_in_a_sheet: bool) -> Document:
    """With a 0 among numbers, by which a sheet's row is told from a note."""
    row: Document = {}
    for field, heading in headings_of(rows).items():
        values = (by_field(other).get(field, "") for other in rows)
        if field not in TEXTS and column_kind(values) == "numbers":
            row[heading] = 0
        elif is_in_a_sheet or field == NAME:
            row[heading] = ""
    return row


def _set(rows: list[Document], index: int, field: str, value: Value) -> None:
    headings = headings_of(rows)
    if field not in headings:
        raise _gone("column")
    if field in TEXTS:
        value = str(value)
    elif isinstance(value, str) and (flag := true_or_false(value)) is not None:
        value = flag
    row = rows[index]
    row[next((key for key in row if field_name(key) == field), headings[field])] = value


def _check_name(name: str, names: list[str]) -> None:
    """The rules, the piles and the goal all know a row by it, so a slip here is not kept."""
    if not name:
        raise InputError("", "", "a row needs a name.", "Type one.")
    if names.count(name) > 1:
        raise InputError("", "", f"there is a row {shown(name)} already.", "Type another name.")


def _with_pins(draft: Draft, cells: list[str]) -> Draft:
    """On those that may vary, or else a re-tune would only put them back."""
    with suppress(InputError):  # a cell with a slip is pinned when it is mended
        goal = from_own_game(draft)
        held = pins_by_value(goal, knobs_of(goal, draft.game))
        if new := [held[cell] for cell in cells if cell in held]:
            set_pins(goal, [*pins(goal), *new])
            return draft.with_goal(goal)
    return draft


def with_cells(draft: Draft, table: str, cells: list[Value]) -> Draft:
    """Each has a `row`, a `field` and a `value`. The row past the last is a new one."""
    rows = _rows_of(draft, table)
    old_names = names_of(rows)
    typed = []
    for cell in cells:
        match cell:
            case {"row": int(at), "field": str(field), "value": str() | int() | float() as value}:
                if at == len(rows):
                    rows.append(_new_row(rows, table in draft.sheets_named))
                if at not in range(len(rows)):
                    raise _gone("row")
                _set(rows, at, field, value)
                typed.append((at, field))
            case _:
                raise _gone("cell")
    names = names_of(rows)
    for at, field in typed:
        if field == NAME or at >= len(old_names):
            _check_name(names[at], names)
    changed = draft.with_rows(table, rows)
    for old, new in zip(old_names, names, strict=False):
        if old and old not in names:
            changed = with_row_renamed(changed, table, old, new)
    return _with_pins(changed, [cell_path(table, names[at], field) for at, field in typed])


def without_row(draft: Draft, table: str, index: int) -> Draft:
    rows = _rows_of(draft, table)
    if index not in range(len(rows)):
        raise _gone("row")
    if len(rows) == 1:
        raise InputError("", "", "a table needs a row.", "Add another first.")
    [name] = names_of([rows.pop(index)])
    changed = draft.with_rows(table, rows)
    return changed if name in names_of(rows) else with_row_forgotten(changed, table, name)

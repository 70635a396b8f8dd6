"""What differs between two versions of a game's tables, by name."""

from collections.abc import Iterator
from fractions import Fraction

from autotune.core.chances import to_fraction
from autotune.core.files import Document, Value
from autotune.core.section import shown
from autotune.formats.table_sheets.headings import NAME, TEXTS, by_field


def _meaning(cell: Value, field: str) -> Fraction | str:
    text = str(cell).strip()
    if field in TEXTS:
        return text
    number = to_fraction(int(cell) if isinstance(cell, bool) else text or 0)
    return text if number is None else number


def is_same(cell: Value, other: Value, field: str) -> bool:
    """0.5 is "50%", and an empty cell is 0."""
    return cell == other or _meaning(cell, field) == _meaning(other, field)


def _by_name(rows: list[Document] | Document) -> dict[str, Document]:
    listed = [rows] if isinstance(rows, dict) else rows
    return {str(row[NAME]).strip(): row for row in map(by_field, listed)}


def _in_words(cell: Value, other: Value) -> str:
    if cell == "" and to_fraction(other) is not None:
        return "0"
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return shown(cell) if to_fraction(cell) is None else str(cell)


def _changes(before: dict[str, Document], after: dict[str, Document]) -> Iterator[str]:
    for name in before | after:
        if name not in before or name not in after:
            yield f"{name}: {'added' if name in after else 'removed'}"
            continue
        for field in before[name] | after[name]:
            old = before[name].get(field, "")
            new = after[name].get(field, "")
            if not is_same(old, new, field):
                words = field.replace("_", " ")
                yield f"{name}: {words} {_in_words(old, new)} to {_in_words(new, old)}"


def table_changes(before: Document, after: Document) -> list[str]:
    """A line for each cell, such as "Barn: cost 4 to 3". Both documents are of legal games."""
    old, new = (
        {table: _by_name(rows) for table, rows in game.get("tables", {}).items()}
        for game in (before, after)
    )
    names = [name for table in old | new for name in old.get(table, {}) | new.get(table, {})]
    share_a_name = len(set(names)) < len(names)
    return [
        f"{change} (in {table})" if share_a_name else change
        for table in old | new
        for change in _changes(old.get(table, {}), new.get(table, {}))
    ]

"""The rows of a table as they are written, slips and all; and which are the same in two drafts."""

from collections.abc import Sequence

from autotune.core.files import Document, Value
from autotune.formats.table_sheets.headings import NAME, by_field, field_name

Rows = Sequence[Document]


def headings_of(rows: Rows) -> dict[str, str]:
    """By field, with the names first. Inline rows may each spell a heading in their own way."""
    headings = {NAME: NAME}
    for row in rows:
        for heading in row:
            headings.setdefault(field_name(heading), heading)
    return headings


def as_text(value: Value) -> str:
    """As a cell shows it."""
    return str(value).lower() if isinstance(value, bool) else str(value).rstrip()


def names_of(rows: Rows) -> list[str]:
    return [as_text(by_field(row).get(NAME, "")).strip() for row in rows]


def origins(before: Rows, after: Rows) -> list[int | None]:
    """For each row of `after`: its place in `before`, or None if it is new.

    A new name in the place of one that is gone is taken for that row, renamed.
    """
    new_names = names_of(after)
    free = {name: place for place, name in enumerate(names_of(before))}
    found = [free.pop(name, None) for name in new_names]
    gone = set(free.values())
    following = 0
    for index, place in enumerate(found):
        if place is None and following in gone:
            gone.remove(following)
            found[index] = place = following
        if place is not None:
            following = place + 1
    return found

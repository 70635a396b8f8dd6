"""Taking in a sheet that was changed elsewhere, with one's own changes to it kept."""

from typing import NamedTuple

from autotune.core.files import Document
from autotune.studio.rows import Rows, names_of, origins


class Merged(NamedTuple):
    rows: list[Document]
    overruled: list[str]  # each row or cell of which my change is dropped, since theirs clashes


def _by_origin(base: Rows, rows: Rows) -> dict[int, Document]:
    pairs = zip(origins(base, rows), rows, strict=True)
    return {place: row for place, row in pairs if place is not None}


def _merged_row(base: Document, mine: Document, theirs: Document, overruled: list[str]) -> Document:
    row = dict(theirs)
    for field, value in mine.items():
        if value in (base.get(field, ""), theirs.get(field)):
            continue
        if theirs.get(field) == base.get(field, ""):
            row[field] = value
        else:
            overruled.append(f"{theirs['name']}: {field}")
    return row


def merged(base: Rows, mine: Rows, theirs: Rows) -> Merged:
    """Both began as `base`. Wherever both have changed the same thing, theirs stays."""
    rows = []
    overruled: list[str] = []
    my_rows = _by_origin(base, mine)
    for place, row in zip(origins(base, theirs), theirs, strict=True):
        if place is None:
            rows.append(row)
        elif place in my_rows:
            rows.append(_merged_row(base[place], my_rows[place], row, overruled))
        elif any(row.get(field, value) != value for field, value in base[place].items()):
            rows.append(row)
            overruled.append(row["name"])  # which I had removed
    their_rows = _by_origin(base, theirs)
    overruled += [r["name"] for at, r in my_rows.items() if at not in their_rows and r != base[at]]
    for place, row in zip(origins(base, mine), mine, strict=True):
        if place is None and row["name"] in names_of(rows):
            overruled.append(row["name"])
        elif place is None:
            rows.append({field: row.get(field, "") for field in theirs[0]})
    return Merged(rows, overruled)

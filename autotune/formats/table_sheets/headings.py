"""The row of headings, and the field that each stands for."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise, zip_longest

from autotune.core.files import Document
from autotune.formats.cells import Grid

NAME = "name"
DO = "do"
WORDS = "words"
TEXTS = (NAME, DO, WORDS)  # the columns that never hold numbers
_CELLS_OF_A_NOTE = 2  # a word and its value


@lru_cache(maxsize=4096)  # each row has the same headings
def field_name(heading: str) -> str:
    """`Hit Points` is `hit_points`. Python reads the names in a formula as NFKC too."""
    plain = unicodedata.normalize("NFKC", heading).lower()
    return "_".join("".join(c if f"_{c}".isidentifier() else " " for c in plain).split()).strip("_")


def by_field(row: Document) -> Document:
    return {field_name(heading): cell for heading, cell in row.items()}


def heading_row(rows: Grid) -> int | None:
    """The first with `name` in it. A note such as "Name: Ann" gives way to headings below it."""
    found = [index for index, row in enumerate(rows) if any(map(_is_name, row))]
    found = [index for index in found if not _is_a_form(rows[index])] or found
    for index, end in pairwise([*found, len(rows)]):
        heading, *below = rows[index:end]
        if width(heading) > _CELLS_OF_A_NOTE or any(_has_values(row, heading) for row in below):
            return index
    return next(iter(found), None)


def _is_a_form(row: list[str]) -> bool:
    """Such as "Name:", "Ann", "Date:" and "May": each value follows a word with a colon."""
    cells = ["", *filter(None, row)]
    before_values = [before for before, cell in pairwise(cells) if not cell.endswith(":")]
    return bool(before_values) and all(before.endswith(":") for before in before_values)


def _has_values(row: list[str], heading: list[str]) -> bool:
    """Under each of these headings. "Version:" and 3 are only one more note."""
    cells = [cell for title, cell in zip_longest(heading, row, fillvalue="") if title]
    return all(cells) and not cells[0].endswith(":")


def _is_name(cell: str) -> bool:
    return bool(re.search("(?i)name", cell)) and field_name(cell) == NAME


def width(row: list[str]) -> int:
    """The cells that are filled."""
    return sum(map(bool, row))

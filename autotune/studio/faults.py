"""An error, as the page shows it."""

import re
from contextlib import suppress
from itertools import product

from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.core.section import Section
from autotune.core.words import capital
from autotune.formats.table_sheets.origin import Origin
from autotune.studio.draft import GAME, GOAL, Draft
from autotune.studio.lines import line_of
from autotune.studio.rows import headings_of, names_of


def _cell_of(error: InputError, draft: Draft) -> Document | None:
    """The one of a table that it is about, if any is."""
    with suppress(InputError):
        top = Section(draft.whole_game, GAME)
        for table in draft.table_names:
            origin = Origin(top, table)
            rows = draft.rows(table)
            fields = enumerate(headings_of(rows))
            for (row, name), (column, field) in product(enumerate(names_of(rows)), fields):
                by_number = (GAME, f"tables.{table}[{row + 1}].{field}")
                by_name = name in error.key and origin.of(name, field)
                if (error.file, error.key) in (by_number, by_name):
                    words = f"{name or f'Row {row + 1}'}, {field.replace('_', ' ')}"
                    return {"table": table, "row": row, "column": column, "words": words}
    return None


def fault(error: InputError, draft: Draft | None = None) -> Document:
    """With a draft, it has its line in that draft's text, or its cell in a table."""
    texts = {GAME: draft.game_text, GOAL: draft.goal_text} if draft else {}
    file = "" if error.file in (GAME, GOAL) else error.file
    where = "".join(f"{part}: " for part in (file, error.key) if part)
    line = line_of(texts[error.file], error) if error.file in texts else None
    said_twice = r"^line \d+( of the text)?: " if line else r"^line \d+ of the text: "
    problem = re.sub(said_twice, "", error.problem)
    problem = where + problem if where else capital(problem)
    in_its_box = re.sub(r"^line (\d+) of the text", r"line \1", error.problem)
    if cell := draft and _cell_of(error, draft):
        problem = f"{cell['words']}: {in_its_box}"
    return {
        "cell": cell,
        "text": error.file,
        "line": line,
        "problem": problem,
        "fix": error.fix,
        "key": error.key,
        "in_its_box": capital(in_its_box),  # for a form that has a box for the key
    }

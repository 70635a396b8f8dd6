"""An error, as the page shows it."""

import re

from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.core.words import capital
from autotune.studio.draft import GAME, GOAL, Draft
from autotune.studio.lines import line_of


def fault(error: InputError, draft: Draft | None = None) -> Document:
    """With a draft, it has its line in that draft's text."""
    texts = {GAME: draft.game_text, GOAL: draft.goal_text} if draft else {}
    file = "" if error.file in (GAME, GOAL) else error.file
    where = "".join(f"{part}: " for part in (file, error.key) if part)
    line = line_of(texts[error.file], error) if error.file in texts else None
    said_twice = r"^line \d+( of the text)?: " if line else r"^line \d+ of the text: "
    problem = re.sub(said_twice, "", error.problem)
    problem = where + problem if where else capital(problem)
    in_its_box = re.sub(r"^line (\d+) of the text", r"line \1", error.problem)
    return {
        "text": error.file,
        "line": line,
        "problem": problem,
        "fix": error.fix,
        "key": error.key,
        "in_its_box": capital(in_its_box),  # for a form that has a box for the key
    }

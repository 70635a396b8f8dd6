"""`playtests --out`: the designer's own file, with what the sheet has shown written into it."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from autotune.core.errors import InputError
from autotune.core.files import Document, free_name, is_table, read_text, write_whole
from autotune.core.words import printable
from autotune.formats.table_sheets.linking import as_written, names_beside, path_of
from autotune.formats.table_sheets.writing import sheets_of
from autotune.games.game import Game
from autotune.playtests.review import Review
from autotune.report.playtests.findings import what_is_saved
from autotune.studio.texts import with_document

_MARK = "Fitted to the playtests in "
_OUR_HEADER = re.compile(rf"\A# {_MARK}.*\n(#.*\n)*\n")
# What a study says of its result, which is no longer true of it once its players or values change.
_STUDY_HEADER = re.compile(
    r"^# Trial \d+\. It .* the goal\.\n(# .*; wanted .*\n)*\n?", re.MULTILINE
)


def _is_among(path: Path, inputs: Sequence[Path]) -> bool:
    return path.exists() and any(one.exists() and path.samefile(one) for one in inputs)


def check_place(out: Path, game: Game, inputs: Sequence[Path]) -> None:
    """Before the work. Only a file that this command wrote is replaced."""
    if not game.document:
        raise InputError(game.file, "--out", "a matrix can't be saved.", "Write it as a flowchart.")
    if _is_among(out, inputs):
        problem = "this would overwrite a file that is being read."
        raise InputError(out, "--out", problem, "Give another name, such as fitted.toml.")
    if out.suffix.lower() != ".toml" or out.is_dir():
        raise InputError(
            out, "--out", "a game is saved as a .toml file.", "Write, say, fitted.toml."
        )
    if not out.parent.is_dir():
        raise InputError(out, "--out", "there is no such folder.", "Make it, or give another.")
    if out.exists() and (text := read_text(out)).strip() and not _OUR_HEADER.match(text):
        raise InputError(
            out, "--out", "this file exists already.", "Move it, or give another name."
        )


def _with_the_pace(review: Review) -> Document:
    document = review.kept.game.document
    if not review.pace:
        return document
    seconds = float(f"{review.pace.seconds:.3g}")
    players = document.get("players", {"count": 1}) | {"seconds_per_move": seconds}
    return document | {"players": players}


def _place_sheets(document: Document, game: Game, out: Path) -> tuple[dict[str, str], list[Path]]:
    """The name of each sheet of cards as seen from `out`, and the copies that had to be written.

    A sheet is copied only if a cell of it was fitted.
    """
    names = {}
    copies = []
    for file, data in sheets_of(document, game.sheets).items():
        path = path_of(file, game.file)
        if data != game.sheets[file]:
            path = out.with_name(names_beside(out.name, document)[file])
            if not (path.exists() and path.read_bytes() == data):
                write_whole(path := free_name(path), data)
            copies.append(path)
        names[file] = Path(os.path.relpath(path, out.parent)).as_posix()
    return names, copies


def save(review: Review, out: Path) -> list[str]:
    """Gives the lines that say what it did."""
    game = review.game
    document = _with_the_pace(review)
    names, copies = _place_sheets(document, game, out)
    own_text = "" if is_table(Path(game.file)) else read_text(Path(game.file))
    own_text = _STUDY_HEADER.sub("", _OUR_HEADER.sub("", own_text), count=1)
    text = with_document(own_text, as_written(document, names))
    said = what_is_saved(review)
    comments = [f"{_MARK}{Path(review.sheet.file).name}.", *said]
    header = "".join(f"# {' '.join(printable(line).splitlines())}\n" for line in comments)
    write_whole(out, f"{header}\n{text}")
    return [
        "",
        f"Wrote {out}",
        *said,
        *(f"Its fitted cards are in {copy}, a copy of your sheet of them." for copy in copies),
        "To tune it, name it as the `game` of your goal.",
    ]

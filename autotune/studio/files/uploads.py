"""A game from outside the studio's folder, which the browser sends: it becomes a copy in there.

The names of the files only say which is which. No file is opened by any of them.
"""

import base64
from collections.abc import Mapping
from pathlib import Path

from autotune.core.errors import InputError
from autotune.core.files import Document, Value, decoded, parse_toml
from autotune.core.section import Section
from autotune.core.words import listed
from autotune.formats.load import KINDS
from autotune.formats.table_sheets.linking import sheets_named
from autotune.studio.files.beginnings import written
from autotune.studio.files.folder import bare_name

_TOGETHER = "Pick them together, holding Ctrl, or Cmd on a Mac."


def unpacked(files: Value) -> dict[str, bytes]:
    """Each file has a `name`, and its contents in `base64`."""
    by_name = {}
    for file in Section({"files": files}, "").tables("files"):
        try:
            by_name[bare_name(file.text("name"))] = base64.b64decode(file.text("base64"))
        except ValueError:
            raise InputError("", "", "a file didn't arrive whole.", "Pick it again.") from None
    return by_name


def _the_game(documents: Mapping[str, Document]) -> str:
    games = [name for name, document in documents.items() if document.keys() & set(KINDS)]
    if not games:
        fix = (
            f"Upload the game's .toml file, with its goal and its sheets if it has any. {_TOGETHER}"
        )
        raise InputError("", "", "there is no game among these files.", fix)
    if games[1:]:
        raise InputError("", "", f"{listed(games)} are each a game.", "Upload one at a time.")
    return games[0]


def _sheets_of(game: Document, file: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    by_name = {name.casefold(): data for name, data in files.items()}
    wanted = {sheet.file: bare_name(sheet.file) for sheet in sheets_named(game, file).values()}
    if len({name.casefold() for name in wanted.values()}) < len(wanted):
        fix = "Copy the game's folder into the studio's, and load this page again."
        raise InputError(file, "", "two of its sheets have the same name.", fix)
    if missing := [name for name in wanted.values() if name.casefold() not in by_name]:
        problem = f"{file} needs {listed(missing)}, which you didn't upload with it."
        raise InputError("", "", f"the game {problem}", _TOGETHER)
    return {named: by_name[name.casefold()] for named, name in wanted.items()}


def copy_of_upload(packed: Value) -> Path:
    """Gives the file to open."""
    files = unpacked(packed)
    texts = {
        name: decoded(data, name).removeprefix("\ufeff").replace("\r\n", "\n")
        for name, data in files.items()
        if name.lower().endswith(".toml")
    }
    documents = {name: parse_toml(text, name) for name, text in texts.items()}
    game = _the_game(documents)
    sheets = _sheets_of(documents[game], game, files)
    goals = [name for name in documents if name != game]
    if goals[1:]:
        raise InputError("", "", f"{listed(goals)} can't both be its goal.", "Upload one of them.")
    if not goals:
        return written(Path(game).stem, texts[game], sheets=sheets)
    return written(Path(game).stem, texts[game], texts[goals[0]], Path(goals[0]), sheets)

"""The folders that a game's pictures lie in. A study has no copies of them, only the way there."""

import os
from contextlib import suppress
from pathlib import Path

from autotune.core.files import read_text, write_whole
from autotune.formats.row_pictures import picture_field
from autotune.formats.table_sheets.linking import path_of, sheet_of
from autotune.games.game import Game

_FOLDERS = "picture_folders.txt"  # one a line, each from the study's folder


def _noted_for(result: Path) -> list[Path]:
    """A result lies in its study's folder, or in one below it, such as boards/."""
    studies = [one for one in result.absolute().parents[:2] if (one / _FOLDERS).is_file()]
    lines = read_text(studies[0] / _FOLDERS).splitlines() if studies else []
    return [(studies[0] / line).resolve() for line in lines if line]


def picture_folders(game: Game, table: str, file: Path | None = None) -> list[Path]:
    """In the order in which to look. `file` is the game's, if it wasn't read from there."""
    file = file or Path(game.file or "game.toml")
    sheet = sheet_of(game.document, table)
    beside_the_sheet = [path_of(sheet.file, str(file)).parent] if sheet else []
    folders = [*beside_the_sheet, file.parent, *_noted_for(file)]
    return list(dict.fromkeys(folder.resolve() for folder in folders))


def way_to(path: Path, start: Path) -> str:
    with suppress(ValueError):  # on Windows, it may be on another drive
        path = Path(os.path.relpath(path, start.resolve()))
    return path.as_posix()


def note_picture_folders(study: Path, game: Game, file: Path | None) -> None:
    folders = [
        way_to(folder, study)
        for name, table in game.tables.items()
        if picture_field(table)
        for folder in picture_folders(game, name, file)
    ]
    if folders:
        write_whole(study / _FOLDERS, "".join(f"{line}\n" for line in dict.fromkeys(folders)))

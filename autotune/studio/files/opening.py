"""Which two files the studio opens for a path. A file with a slip in it opens too, to be mended."""

import re
from contextlib import suppress
from pathlib import Path

from autotune.core.errors import InputError
from autotune.core.files import (
    Document,
    free_name,
    in_lines,
    is_table,
    parse_toml,
    read_text,
    to_toml,
    write_whole,
)
from autotune.core.section import Section
from autotune.formats.load import load_game
from autotune.formats.table_sheets.linking import path_of, sheets_named
from autotune.studio.files.folder import inside, outline


def _as_toml(sheet: Path) -> Path:
    game = load_game(sheet)
    if not game.document:
        raise InputError(sheet, "", "a matrix can't be edited.", "Write it as a flowchart.")
    if not (path := inside(sheet.with_suffix(".toml"))).exists():
        write_whole(path, to_toml(in_lines(game.document)))
    elif parse_toml(read_text(path), path) != game.document:
        problem = f"the studio works on a copy in TOML, and {path} says something else."
        raise InputError(sheet, "", problem, "Open that one, or move it away.")
    return path


def _game_with_a_table_in(sheet: Path) -> Path | None:
    """The first of those beside it."""
    for file in sorted(sheet.parent.glob("*.toml")):
        with suppress(InputError):
            named = sheets_named(parse_toml(read_text(inside(file)), file), str(file)).values()
            if any(inside(path_of(one.file, str(file))) == sheet for one in named):
                return inside(file)
    return None


def game_named_in(goal: Document, file: Path) -> Path:
    name = Section(goal, str(file)).text("game")
    return inside(file.parent / name.replace("\\", "/"))


def _game_of(goal: Path) -> Path | None:
    """None if the slip is in the very line that names it."""
    text = read_text(goal)
    line = re.search(r"(?m)^\s*game\s*=.*", text)
    for part in (text, line[0] if line else text):
        try:
            document = parse_toml(part, goal)
        except InputError:
            continue
        if is_table(game := game_named_in(document, goal)):
            raise InputError(goal, "game", "this is a spreadsheet.", f"Open {game} itself.")
        read_text(game)
        return game
    return None


def files_of(path: Path) -> tuple[Path, Path | None]:
    """The goal and its game. A game's own goal lies beside it, once it has one."""
    path = inside(path)
    if is_table(path):
        path = _game_with_a_table_in(path) or _as_toml(path)
    keys = outline(read_text(path))
    if "model" in keys:
        return path, None
    if keys & {"game", "goals"}:
        return path, _game_of(path)
    goal = inside(path.with_stem(f"{path.stem}_goal"))
    with suppress(InputError):
        if not goal.exists() or files_of(goal)[1] == path:
            return goal, path
    return free_name(goal), path

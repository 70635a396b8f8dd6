"""Where a game of one's own begins: from nothing, from an example, or as a copy of a draft."""

import os
from collections.abc import Mapping
from pathlib import Path

from autotune.core.errors import InputError, suggest
from autotune.core.examples import FIRST, examples, home
from autotune.core.files import Document, Value, free_name, parse_toml, read_text, write_whole
from autotune.core.section import Section
from autotune.formats.load import read_game
from autotune.formats.table_sheets.linking import open_sheets, sheets_named, with_rows
from autotune.games.game import Game
from autotune.studio.draft import GAME, GOAL, Draft
from autotune.studio.edits.resizing import resized
from autotune.studio.files.folder import bare_name, new_folder
from autotune.studio.pins import starts_from_its_game
from autotune.studio.texts import with_document

_BOARD = """name = ""

[board]
squares = 30

[die]
roll = "d6"
"""
_RULES = '''name = ""

# These get sliders, and a search can vary them.
[numbers]
goal = 20

# What the game keeps track of, and where each begins.
[counters]
score = 0

[rules]
# The rules as players will read them. A name in braces is printed as its number.
words = """
Reach {goal} {point|points} to win.

# Your turn
Roll a die, and add it to your score.
"""
# One turn, which is played again and again until the game ends.
turn = """
score += roll("d6")
if score >= goal:
    win()
"""
'''
_FLOWCHART = """name = ""

[flowchart]
die = "d6"
start = "Start"
endings = ["Won", "Lost"]

# A line for each place: where each result of the die leads.
[flowchart.nodes]
Start = { "1-2" = "Start", "3-6" = "Halfway" }
Halfway = { "1" = "Lost", "2-3" = "Start", "4-6" = "Won" }
"""
_BLANKS = {"board": _BOARD, "rules": _RULES, "flowchart": _FLOWCHART}


def _with_sheets_beside_it(game_text: str, sheets: Mapping[str, bytes], folder: Path) -> str:
    """Writes them into the folder, wherever they lay before. Gives the text that names them."""
    game = parse_toml(game_text, GAME)
    copies = {}
    for file, data in sheets.items():
        copies[file] = free_name(folder / bare_name(file))
        write_whole(copies[file], data)
    moved = {
        table: str(sheet._replace(file=copies[sheet.file].name))
        for table, sheet in sheets_named(game, GAME).items()
    }
    return with_document(game_text, game | {"tables": game["tables"] | moved})


def written(
    name: str,
    game_text: str,
    goal_text: str = "",
    goal_was: Path = Path(),
    sheets: Mapping[str, bytes] | None = None,
) -> Path:
    """Into a new folder. Gives the file to open. `sheets` go by the names that the game has."""
    goal = parse_toml(goal_text, GOAL)
    folder = new_folder(name)
    game_file = folder / f"{folder.name}.toml"
    if sheets:
        game_text = _with_sheets_beside_it(game_text, sheets, folder)
    write_whole(game_file, game_text)
    if not goal:
        return game_file
    goal_file = folder / f"{folder.name}_goal.toml"
    start = goal.get("start_from")
    if start and starts_from_its_game(goal):
        goal["start_from"] = game_file.name
    elif isinstance(start, str):
        goal["start_from"] = Path(os.path.relpath(goal_was.parent / start, folder)).as_posix()
    goal["game"] = game_file.name
    text = goal_text.replace(f"run {goal_was.as_posix()}", f"run {goal_file.as_posix()}")
    write_whole(goal_file, with_document(text, goal))
    return goal_file


def blank_game(kind: str, name: str, squares: Value = None) -> Path:
    kind = Section({"kind": kind}, "").choice("kind", list(_BLANKS))
    draft = Draft(_BLANKS[kind], "", name).with_name(name)
    if kind == "board" and squares is not None:
        draft = resized(draft, squares)
    return written(name, draft.game_text)


def copy_of_draft(draft: Draft, goal_file: Path, name: str) -> Path:
    game_text = draft.with_name(name).game_text
    return written(name, game_text, draft.goal_text, goal_file, draft.sheet_files)


def example_cards() -> list[Document]:
    """The first is the one to begin with, and then come the others that have goals."""
    cards = [
        {"name": name, "about": about, "has_goal": len(files) > 1}
        | {"title": parse_toml(read_text(home() / files[-1]), name).get("name", name)}
        for name, (files, about) in examples().items()
    ]
    return sorted(cards, key=lambda card: (card["name"] != FIRST, not card["has_goal"]))


def example_files(name: str) -> list[Path]:
    if name not in (known := examples()):
        raise InputError("", "", f"there is no example {name!r}.", suggest(name, known))
    return [home() / file for file in known[name].files]


def copy_of_example(name: str) -> Path:
    *goals, game = example_files(name)
    stem = game.stem if name == FIRST else name
    text = read_text(game)
    sheets = open_sheets(parse_toml(text, game), str(game))
    if not goals:
        return written(stem, text, sheets=sheets)
    return written(stem, text, read_text(goals[0]), Path("configs", goals[0].name), sheets)


def example_game(name: str) -> Game:
    file = example_files(name)[-1]
    document = parse_toml(read_text(file), name)
    return read_game(with_rows(document, "", open_sheets(document, str(file))), "")

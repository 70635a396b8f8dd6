"""Where a game of one's own begins: from nothing, from an example, or as a copy of a draft."""

import os
from pathlib import Path

from autotune.core.errors import InputError, suggest
from autotune.core.examples import FIRST, examples, home
from autotune.core.files import Document, Value, parse_toml, read_text, write_whole
from autotune.core.section import Section
from autotune.studio.draft import GOAL, Draft
from autotune.studio.edits.resizing import resized
from autotune.studio.files.folder import new_folder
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

# One turn, which is played again and again until the game ends.
[rules]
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


def _written(name: str, game_text: str, goal_text: str = "", goal_was: Path = Path()) -> Path:
    """Into a new folder. Gives the file to open."""
    goal = parse_toml(goal_text, GOAL)
    folder = new_folder(name)
    game_file = folder / f"{folder.name}.toml"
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
    return _written(name, draft.game_text)


def copy_of_draft(draft: Draft, goal_file: Path, name: str) -> Path:
    return _written(name, draft.with_name(name).game_text, draft.goal_text, goal_file)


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
    if not goals:
        return _written(stem, read_text(game))
    return _written(stem, read_text(game), read_text(goals[0]), Path("configs", goals[0].name))

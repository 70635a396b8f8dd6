"""From a file to a Game of the right kind."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from autotune.core.files import Document, is_matrix, parse_toml, read_text
from autotune.core.section import Section
from autotune.formats.board import TABLES, read_board
from autotune.formats.flowchart import read_flowchart
from autotune.formats.flower import read_flower
from autotune.formats.matrix import read_matrix
from autotune.formats.numbers import read_figures, read_named, with_formulas
from autotune.formats.rules import RULES_TABLES, read_rules
from autotune.games.game import Game

GameOrPath = Game | str | PathLike[str]
_READERS = {"board": read_board, "flowchart": read_flowchart, "flower": read_flower}
KINDS = (*_READERS, "rules")


def load_game(path: str | PathLike[str]) -> Game:
    """Read and check a board, flowchart, hex flower or rules (TOML), or a table of chances."""
    file = Path(path)
    if is_matrix(file):
        return read_matrix(file)
    game = read_game(parse_toml(read_text(file), file), str(file))
    _ = game.solvable  # some faults, such as a loop of portals, show only in play
    return game


def as_game(game: GameOrPath) -> Game:
    return game if isinstance(game, Game) else load_game(game)


def read_game(document: Document, file: str) -> Game:
    top = Section(document, file)
    kind = top.one_of(*KINDS)
    if kind is None:
        if "model" in top and "goals" not in top:
            fix = "It works with `analyze`, `simulate`, `sweep` and `run`."
            top.fail("model", "this game is played, not solved.", fix)
        if "goals" in top:
            top.fail("", "this is a goal, not a game.", f"Try: autotune run {file}")
        top.only("name", *KINDS, *TABLES, *RULES_TABLES)
        top.fail("board", "the file has no game.", "Add [board], [flowchart], [flower] or [rules].")
    name, numbers = top.text("name", Path(file).stem), read_named(top.table("numbers"))
    top = with_formulas(top, numbers)
    game = read_rules(top, name, numbers) if kind == "rules" else _READERS[kind](top, name)
    assert top.formulas
    return replace(game, numbers=numbers, figures=read_figures(top), worked_out=top.formulas)

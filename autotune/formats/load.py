"""From a file to a Game of the right kind."""

from os import PathLike
from pathlib import Path

from autotune.core.files import Document, is_matrix, parse_toml, read_text
from autotune.core.section import Section
from autotune.formats.board import TABLES, read_board
from autotune.formats.flowchart import read_flowchart
from autotune.formats.flower import read_flower
from autotune.formats.matrix import read_matrix
from autotune.games.game import Game

GameOrPath = Game | str | PathLike[str]
_READERS = {"board": read_board, "flowchart": read_flowchart, "flower": read_flower}


def load_game(path: str | PathLike[str]) -> Game:
    """Read and check a board, flowchart or hex flower (TOML), or a table of chances."""
    file = Path(path)
    if is_matrix(file):
        return read_matrix(file)
    game = read_game(parse_toml(read_text(file), file), str(file))
    _ = game.chain  # some faults, such as a loop of portals, show only in play
    return game


def as_game(game: GameOrPath) -> Game:
    return game if isinstance(game, Game) else load_game(game)


def read_game(document: Document, file: str) -> Game:
    top = Section(document, file)
    kind = top.one_of(*_READERS)
    if kind is None:
        if "model" in top and "goals" not in top:
            fix = "It works with `analyze`, `simulate`, `sweep` and `run`."
            top.fail("model", "this game is played, not solved.", fix)
        if "goals" in top:
            top.fail("", "this is a goal, not a game.", f"Try: autotune run {file}")
        top.only("name", *_READERS, *TABLES)
        top.fail("board", "the file has no game.", "Add [board], [flowchart] or [flower].")
    return _READERS[kind](top, top.text("name", Path(file).stem))

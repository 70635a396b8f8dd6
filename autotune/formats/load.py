"""From a file to a Game of the right kind."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path

from autotune.core.errors import InputError
from autotune.core.files import Document, Value, as_document, is_table, parse_toml, read_text
from autotune.core.quick import only_if_quick
from autotune.core.section import Section
from autotune.formats.board import TABLES, read_board
from autotune.formats.cells import Spreadsheet
from autotune.formats.flowchart import read_flowchart
from autotune.formats.flower import read_flower
from autotune.formats.matrix import read_matrix
from autotune.formats.numbers import read_figures, read_named, with_formulas
from autotune.formats.rule_words import check_words, notes_on_all_words, read_words
from autotune.formats.rules import RULES_TABLES, read_rules
from autotune.formats.sheet import at_its_cell, document_of, head_row
from autotune.formats.spreadsheet import read_spreadsheet
from autotune.formats.strict import check_formulas
from autotune.formats.table_sheets.linking import notes_on, open_sheets, with_rows
from autotune.games.game import Game

GameOrPath = Game | str | PathLike[str] | Mapping[str, Value]
_READERS = {"board": read_board, "flowchart": read_flowchart, "flower": read_flower}
KINDS = (*_READERS, "rules")


def load_game(path: str | PathLike[str] | Mapping[str, Value]) -> Game:
    """Read and check a game: a TOML file, a spreadsheet, or a dict with the tables of such a file.

    A fault that lies deep in a large game shows only when that is first solved or played.

    >>> load_game("configs/games/goose.toml")
    <Game 'The Game of the Goose'>
    >>> load_game({"name": "Dash", "board": {"squares": 20}, "portal": [{"from": 3, "to": 11}]})
    <Game 'Dash'>
    """
    game = game_to_solve(path)
    with only_if_quick():
        _ = game.solvable  # some faults, such as a loop of portals, show only in play
    return game


def game_to_solve(path: GameOrPath) -> Game:
    """`as_game`, with no trial that a large game would break off, only to begin again."""
    if isinstance(path, Game):
        return path
    if isinstance(path, Mapping):
        return _read_with_sheets({"name": "Game"} | as_document(path), "")
    if not is_table(file := Path(path)):
        return _read_with_sheets(parse_toml(read_text(file), file), str(file))
    sheet = read_spreadsheet(file)
    head = head_row(sheet.cells)
    return read_matrix(sheet) if head is None else _read_board_sheet(sheet, head)


def _read_with_sheets(document: Document, file: str) -> Game:
    sheets = open_sheets(document, file)
    notes = notes_on(document, file, sheets)
    try:
        game = read_game(with_rows(document, file, sheets), file, strict=True)
    except InputError as error:
        if not notes:
            raise
        fix = "\n".join([error.fix, *notes])  # a row that is missed may be among them
        raise InputError(error.file, error.key, error.problem, fix) from None
    return replace(game, sheets=sheets, notes=(*game.notes, *notes)) if sheets else game


def _read_board_sheet(sheet: Spreadsheet, head: int) -> Game:
    document = {"name": Path(sheet.file).stem} | document_of(sheet, head)
    try:
        game = read_game(document, sheet.file, strict=True)
    except InputError as error:
        raise at_its_cell(error, document) from None
    return replace(game, notes=(*game.notes, *sheet.notes))


def as_game(game: GameOrPath) -> Game:
    return game if isinstance(game, Game) else load_game(game)


def _kind_of(top: Section) -> str | None:
    """Beside a board or a chart, [rules] may hold words, and nothing else."""
    kind = top.one_of(*_READERS)
    if kind and "turn" not in top.table("rules"):
        top.table("rules").only("words")
        return kind
    return top.one_of(*KINDS)


def read_game(document: Document, file: str, strict: bool = False) -> Game:
    """It opens no file: a table from a sheet has its rows in the document by now.

    `strict` is for what a designer has typed: a formula that could mean two things fails.
    Only then are its words checked, since they make no difference to a search.
    """
    top = Section(document, file)
    kind = _kind_of(top)
    if kind is None:
        if "model" in top and "goals" not in top:
            fix = "It works with `analyze`, `simulate`, `sweep` and `run`."
            top.fail("model", "this game is played, not solved.", fix)
        if "goals" in top:
            top.fail("", "this is a goal, not a game.", f"Try: autotune run {file}")
        top.only("name", *KINDS, *TABLES, *RULES_TABLES)
        top.fail("board", "the file has no game.", "Add [board], [flowchart], [flower] or [rules].")
    if "words" in top:
        top.fail("words", "the game's words belong in [rules].", "Move them below that heading.")
    if kind != "rules" and (cards := {"tables", "piles"} & document.keys()):
        fix = "Write the game as [rules]. A board's own cards go in [decks]."
        top.fail(max(cards), f"a {kind} can't have this.", fix)
    name = top.text("name", Path(file).stem)
    numbers = read_named(top.table("numbers"))
    if strict:
        check_formulas(top, numbers)
    top = with_formulas(top, numbers, strict)
    game = read_rules(top, name, numbers, strict) if kind == "rules" else _READERS[kind](top, name)
    assert top.formulas
    game = replace(
        game,
        numbers=numbers,
        words=read_words(top),
        figures=read_figures(top),
        worked_out=top.formulas,
    )
    if strict:
        check_words(game)
    notes = notes_on_all_words(game) if strict else []
    return replace(game, notes=(*game.notes, *notes)) if notes else game

"""A game's squares, or its tables, for a spreadsheet."""

import io
from collections.abc import Sequence

import pandas as pd

from autotune.core.errors import InputError
from autotune.core.files import Document, Value
from autotune.core.section import Section
from autotune.core.words import printable
from autotune.formats import sheet
from autotune.formats.spreadsheet import is_workbook
from autotune.formats.table_sheets.linking import linked
from autotune.games.game import Game
from autotune.report.tables import to_csv
from autotune.search.spaces.start import piece_by_piece

_TAB_LETTERS = 31  # the most that Excel takes


def as_csv(game: Game) -> str:
    if own := _own_sheet(game, as_workbook=False):
        return own.decode()
    first, *others = _frames(game).values()
    if others:
        problem = "the game has several tables, and a CSV file holds one."
        raise InputError(game.file, "--to", problem, "Try --to xlsx.")
    return to_csv(first)


def as_xlsx(game: Game) -> bytes:
    from openpyxl import Workbook

    if own := _own_sheet(game, as_workbook=True):
        return own
    book = Workbook()
    book.remove(book.worksheets[0])
    for title, frame in _frames(game).items():
        page = book.create_sheet(title[:_TAB_LETTERS])
        for row in [frame.columns, *frame.to_numpy()]:
            page.append([printable(v) or None if isinstance(v, str) else v for v in row])
        for cell in (cell for row in page.rows for cell in row if isinstance(cell.value, str)):
            cell.data_type = "s"  # so that it is never a formula
            cell.number_format = "@"  # or a date
        page.freeze_panes = "B2"
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def _own_sheet(game: Game, as_workbook: bool) -> bytes | None:
    """The designer's file, if it is of that kind and has all the tables."""
    if len(game.sheets) != 1 or linked(game.document).keys() != game.tables.keys():
        return None
    [(file, data)] = game.sheets.items()
    return data if is_workbook(file) == as_workbook else None


def _frames(game: Game) -> dict[str, pd.DataFrame]:
    """By the names of their worksheets."""
    if game.board:
        rows = sheet.rows_of(piece_by_piece(game), game.board.squares)
        used = {name for row in rows for name in row} | {"name", "to"}
        return {"Sheet": _frame(rows, [name for name in sheet.COLUMNS if name in used])}
    if not game.tables:
        problem = "only a board has a row for each square."
        raise InputError(game.file, "--to", problem, "Try --to csv.")
    tables = Section(game.document, game.file).table("tables")
    frames = {}
    for name in tables:
        rows = [{key: _as_a_cell(row.data[key]) for key in row} for row in tables.tables(name)]
        frames[name] = _frame(rows, list(dict.fromkeys(key for row in rows for key in row)))
    return frames


def _as_a_cell(value: Value) -> Value:
    return value if isinstance(value, int | float) else str(value)


def _frame(rows: Sequence[Document], columns: list[str]) -> pd.DataFrame:
    cells = [[row.get(name, "") for name in columns] for row in rows]
    return pd.DataFrame(cells, None, columns, object)

"""The blank playtest sheet: on paper for the table, and as a file to type it into."""

import io

import pandas as pd

from autotune.core.files import Document
from autotune.core.words import listed, printable
from autotune.games.game import Game
from autotune.playtests.reading.columns import PlaytestColumn, columns_for, length_column
from autotune.playtests.reading.headings import GAME
from autotune.report.tables import to_csv

_MOST_VALUES = 30  # of a column, on paper. More would leave no room for the rows
_ROWS_WITH_LISTS = 1_000  # of a workbook
_WIDTH = 18  # letters across a workbook's column, unless its heading needs more


def _columns(game: Game) -> list[PlaytestColumn]:
    return [PlaytestColumn(GAME, "number"), *columns_for(game)]


def _how_to_count(game: Game) -> str:
    match length_column(game).heading:
        case "rounds":
            return (
                "In one round, each player has a turn or misses it. "
                "Count the last round too, even if the game ends part of the way through it."
            )
        case "moves":
            return "Each roll is a move, and so is an extra roll. A missed turn is none."
        case _ if game.seats > 1:
            return (
                "Count each player's turn, and the last one too. "
                f"So once around a table of {game.seats} is {game.seats} turns."
            )
    return "Count every turn, and the last one too."


def _advice(game: Game) -> list[str]:
    return [
        "Fill in a row for each game, even for one that was broken off. "
        "Leave a cell empty if nobody kept count.",
        _how_to_count(game),
    ]


def _choices(column: PlaytestColumn) -> str:
    values = [printable(value) for value in column.values]
    if len(values) > _MOST_VALUES:
        return f"one such as {listed(values[:_MOST_VALUES], _MOST_VALUES)}"
    return " or ".join(filter(None, [", ".join(values[:-1]), *values[-1:]]))


def on_paper(game: Game) -> Document:
    """For playtest.typ."""
    columns = [
        {"heading": printable(column.heading), "hint": column.hint, "choices": _choices(column)}
        for column in _columns(game)
    ]
    return {"columns": columns, "advice": _advice(game)}


def blank_csv(game: Game) -> str:
    return to_csv(pd.DataFrame(columns=[column.heading for column in _columns(game)]))


def blank_xlsx(game: Game) -> bytes:
    """A cell offers the values that it may have. They lie on a second worksheet, with the hints."""
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    columns = _columns(game)
    book = Workbook()
    games = book.worksheets[0]
    games.title = "Games"
    games.freeze_panes = "A2"
    games.append([printable(column.heading) for column in columns])
    hints = book.create_sheet("Help")
    for number, column in enumerate(columns, 1):
        hints.append([printable(text) for text in (column.heading, column.hint, *column.values)])
        letter = get_column_letter(number)
        games.column_dimensions[letter].width = max(_WIDTH, len(column.heading) + 2)
        if column.values:
            last = get_column_letter(2 + len(column.values))
            offer = DataValidation("list", f"Help!$C${number}:${last}${number}", allow_blank=True)
            offer.add(f"{letter}2:{letter}{_ROWS_WITH_LISTS}")
            games.add_data_validation(offer)
    for heading in (*games[1], *hints["A"]):
        heading.font = Font(bold=True)
    hints.column_dimensions["A"].width = max(len(column.heading) for column in columns) + 4
    hints.column_dimensions["B"].width = max(len(column.hint) for column in columns) + 2
    for line in ("", *_advice(game)):
        hints.append([line])
    for cell in (cell for page in book for row in page.rows for cell in row if cell.value):
        cell.data_type = "s"  # so that it is never a formula
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()

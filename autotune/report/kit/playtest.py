"""The blank playtest sheet: on paper for the table, and as a file to type it into."""

import io
import re

import pandas as pd

from autotune.core.files import Document
from autotune.core.words import listed, printable
from autotune.games.game import Game
from autotune.playtests.reading.columns import PlaytestColumn, columns_for, length_column
from autotune.playtests.reading.headings import GAME
from autotune.report.rulebook.words import all_of
from autotune.report.tables import to_csv

_MOST_VALUES = 30  # of a column, on paper. More would leave no room for the rows
_ROWS_WITH_HELP = 1_000  # of a workbook
_LONGEST_HELP = 255  # letters of a cell's hint or list. Excel calls a file with more damaged
_PLAIN = re.compile(r'\w[^,"]*')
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
    return all_of(values, "or")


def on_paper(game: Game) -> Document:
    """For playtest.typ."""
    columns = [
        {
            "heading": printable(column.heading),
            "hint": printable(column.hint),
            "choices": _choices(column),
        }
        for column in _columns(game)
    ]
    return {"columns": columns, "advice": _advice(game)}


def blank_csv(game: Game) -> str:
    return to_csv(pd.DataFrame(columns=[column.heading for column in _columns(game)]))


def _offer(column: PlaytestColumn) -> str | None:
    """Its values as a workbook lists them, unless one would be split or be taken for a formula."""
    offer = ",".join(map(printable, column.values))
    is_plain = all(_PLAIN.fullmatch(value) for value in column.values)
    return f'"{offer}"' if is_plain and 0 < len(offer) <= _LONGEST_HELP else None


def blank_xlsx(game: Game) -> bytes:
    """A cell shows its column's hint when it is chosen, and offers the values that it may have."""
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    games = book.worksheets[0]
    games.title = "Games"
    games.freeze_panes = "A2"
    for number, column in enumerate(_columns(game), 1):
        heading = games.cell(1, number, printable(column.heading))
        heading.data_type = "s"  # so that it is never a formula
        heading.font = Font(bold=True)
        letter = get_column_letter(number)
        games.column_dimensions[letter].width = max(_WIDTH, len(column.heading) + 2)
        hint = printable(column.hint)[:_LONGEST_HELP]
        offer = _offer(column)
        helping = DataValidation("list" if offer else None, offer, prompt=hint)
        helping.showInputMessage = True
        helping.add(f"{letter}2:{letter}{_ROWS_WITH_HELP}")
        games.add_data_validation(helping)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()

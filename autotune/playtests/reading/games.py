"""A sheet with a row for each game."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from autotune.core import limits
from autotune.core.errors import InputError
from autotune.core.section import shown
from autotune.formats.flags import flag_in
from autotune.formats.table_sheets.reading import a_few
from autotune.games.game import Game
from autotune.playtests.reading.cells import (
    MOST_TURNS,
    TICKS,
    NumberCells,
    Read,
    ending_in,
    is_written,
    read_column,
    written_in,
    yes_or_no,
)
from autotune.playtests.reading.headings import (
    ENDING,
    FINISHED,
    GAME,
    MINUTES,
    PLAYERS,
    WINNER,
    ColumnRole,
    Meaning,
)
from autotune.playtests.reading.page import BadCell, SheetColumn, SheetPage, SheetRow
from autotune.playtests.reading.shapes import Columns
from autotune.playtests.reading.times import read_minutes
from autotune.playtests.reading.winners import Winner, seat_in, winner_in
from autotune.playtests.sheet import LENGTHS, PlayedGame

_A_REMARK = re.compile(r"(?i)(?!game\W*\d+$).*[^\W\d]{2}")  # any word, but for a game's number


class GameRows:
    def __init__(
        self, page: SheetPage, columns: Columns, rows: Sequence[SheetRow], game: Game
    ) -> None:
        self._page = page
        self._columns = columns
        self._rows = rows
        self._game = game
        self._doubts: list[str] = []

    def games(self) -> tuple[PlayedGame, ...]:
        """But for the rows that tell nothing, such as those that a printed sheet had to spare."""
        columns = self._columns
        lengths = {name: self._whole(name, 0, MOST_TURNS) for name in LENGTHS}
        tallies = {
            meaning.name: self._tally(column)
            for meaning, column in columns.items()
            if meaning.role is ColumnRole.TALLY
        }
        minutes = self._minutes()
        endings = self._read(ENDING, partial(ending_in, endings=self._game.ending_names))
        players = self._whole(PLAYERS, 1, limits.PLAYERS)
        finished = self._finished()
        winners = self._winners(players, finished)
        games = []
        for at, row in enumerate(self._rows):
            winner = winners[at] or Winner()
            played = PlayedGame(
                row=row.number,
                lengths={name: n for name in lengths if (n := lengths[name][at]) is not None},
                tallies={name: x for name in tallies if (x := tallies[name][at]) is not None},
                minutes=minutes[at],
                seats=winner.seats,
                role=winner.role,
                ending=endings[at],
            )
            if played != PlayedGame(row.number, {}, {}):
                played = played._replace(players=players[at])
                is_broken_off = finished[at] is False or winner.is_broken_off
                games.append(self._broken_off(played, row) if is_broken_off else played)
            else:
                self._note_a_remark(row)
        self._page.refuse_bad_cells()
        self._page.notes.extend(a_few(self._doubts))
        return tuple(games)

    def _note_a_remark(self, row: SheetRow) -> None:
        """In a row that tells nothing of a game."""
        read = {one.at for meaning, one in self._columns.items() if meaning != Meaning(GAME)}
        cells = (cell for at, cell in enumerate(row.cells) if at not in read and is_written(cell))
        if remark := next(filter(_A_REMARK.match, cells), None):
            self._doubts.append(f"Row {row.number}, {shown(remark)}, is left out as a note.")

    def _broken_off(self, played: PlayedGame, row: SheetRow) -> PlayedGame:
        if played.seats or played.role or played.ending:
            column = self._columns[Meaning(ENDING if played.ending else WINNER)]
            problem = f"this game was not finished, and yet it has {shown(column.of(row))} here."
            fix = "Empty this cell, or write yes under `finished`."
            self._page.bad_cells.append(BadCell(row, column, problem, fix))
        return played._replace(seats=None, is_finished=False)

    def _read(self, name: str, read: Callable[[str], Read]) -> list[Read | None]:
        if not (column := self._columns.get(Meaning(name))):
            return [None] * len(self._rows)
        return read_column(self._page, column, self._rows, read)

    def _whole(self, name: str, low: int, high: int) -> list[int | None]:
        if not (column := self._columns.get(Meaning(name))):
            return [None] * len(self._rows)
        return self._read(name, NumberCells(self._page, column, self._rows).within(low, high))

    def _tally(self, column: SheetColumn) -> list[float | None]:
        numbers = NumberCells(self._page, column, self._rows)
        return read_column(self._page, column, self._rows, lambda cell: float(numbers.any(cell)))

    def _minutes(self) -> list[float | None]:
        if not (column := self._columns.get(Meaning(MINUTES))):
            return [None] * len(self._rows)
        return read_minutes(self._page, column, self._rows)

    def _finished(self) -> list[bool | None]:
        finished = self._read(FINISHED, yes_or_no)
        for at in self._unticked(FINISHED, "was not finished"):
            finished[at] = False
        return finished

    def _winners(
        self, players: Sequence[int | None], finished: Sequence[bool | None]
    ) -> list[Winner | None]:
        game = self._game
        winners: list[Winner | None] = [None] * len(self._rows)
        if not (column := self._columns.get(Meaning(WINNER))):
            return winners
        unsure = {
            one.row.number for one in self._page.bad_cells if one.column.meaning == Meaning(PLAYERS)
        }
        for count in dict.fromkeys(players):
            read = partial(winner_in, game=game, players=count or game.seats)
            places = [
                at
                for at, row in enumerate(self._rows)
                if players[at] == count
                and row.number not in unsure
                and not (finished[at] is False and self._noted_as_no_winner(row, column, read))
            ]
            found = read_column(self._page, column, [self._rows[at] for at in places], read)
            for at, winner in zip(places, found, strict=True):
                winners[at] = winner
        for at in self._unticked(WINNER, "was lost"):
            winners[at] = Winner(())
        self._note_numbers_of_teams(column)
        return winners

    def _noted_as_no_winner(
        self, row: SheetRow, column: SheetColumn, read: Callable[[str], Winner]
    ) -> bool:
        """A game that was broken off needs no winner, and people write there why it was."""
        cell = column.of(row)
        try:
            if is_written(cell):
                read(cell)
        except InputError:
            self._doubts.append(
                f"Row {row.number} was not finished, "
                f"so {shown(cell)} under `{column.heading}` is left out as a note."
            )
            return True
        return False

    def _note_numbers_of_teams(self, column: SheetColumn) -> None:
        sides = self._game.sides
        cells = written_in(column, self._rows)
        seats = {seat_in(cell) if cell.isdecimal() else None for cell in cells}
        if len(sides) > 1 and 1 in sides[0] and 2 in seats and seats <= {1, 2}:
            self._page.notes.append(
                f"Under `{column.heading}`, 1 and 2 are read as seats, and those are of one team. "
                "If they are teams, write Team 1 and Team 2."
            )

    def _unticked(self, name: str, meaning: str) -> list[int]:
        """In a column with only ticks, an empty cell is a no. Beside a yes, an x may be a cross."""
        if not (column := self._columns.get(Meaning(name))):
            return []
        marks = {cell.casefold() for cell in written_in(column, self._rows)}
        if "x" in marks and len(marks) > 1 and all(map(flag_in, marks)):
            row = next(row for row in self._rows if column.of(row).casefold() == "x")
            problem = "an x may mean yes or no here."
            self._page.bad_cells.append(BadCell(row, column, problem, "Write yes or no."))
        if not marks or not marks <= set(TICKS):
            return []
        empty = [at for at, row in enumerate(self._rows) if not column.of(row)]
        if empty:
            self._page.notes.append(
                f"`{column.heading}` has only ticks, "
                f"so an empty cell there is a game that {meaning}. Write ? where nobody knows."
            )
        return empty

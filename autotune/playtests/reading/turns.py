"""A sheet with a row for each turn."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

from autotune.core.section import shown
from autotune.formats.cells import refuse_unclear
from autotune.formats.table_sheets.reading import a_few
from autotune.games.game import Game
from autotune.playtests.reading.cells import (
    MOST_TURNS,
    NumberCells,
    ending_in,
    is_written,
    read_column,
)
from autotune.playtests.reading.counters import read_counter
from autotune.playtests.reading.headings import ENDING, GAME, SEAT, TURN, Meaning
from autotune.playtests.reading.page import SheetPage, SheetRow
from autotune.playtests.reading.rows import is_blank
from autotune.playtests.reading.shapes import Columns, is_a_counter
from autotune.playtests.reading.winners import seat_in
from autotune.playtests.sheet import PlayedTurn, TurnLog

_A_NUMBERED_GAME = re.compile(r"(?:game)? ?#?0*(\d+)")


@dataclass
class _GameSoFar:
    name: str
    rows: list[SheetRow] = field(default_factory=list)


def _as_a_key(name: str) -> str:
    """The same for "1", "01" and "Game 1"."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    found = _A_NUMBERED_GAME.fullmatch(plain)
    return found[1] if found else plain


class TurnRows:
    def __init__(
        self, page: SheetPage, columns: Columns, rows: Sequence[SheetRow], game: Game
    ) -> None:
        """The `rows` include the blank ones."""
        self._page = page
        self._columns = columns
        self._game = game
        self._games = columns[Meaning(GAME)]
        self._numbering = columns.get(Meaning(TURN))
        self._rows = [row for row in rows if not is_blank(row)]
        self._blank = {row.number for row in rows if is_blank(row)}
        self._turns_so_far = 0
        names = [self._games.of(row) for row in self._rows]
        repeated = sum(bool(name) and name == last for last, name in pairwise(names))
        self._names_each_row = repeated > names.count("")

    def logs(self) -> tuple[TurnLog, ...]:
        turns = dict(self._turns())
        numbers = self._numbers()
        self._page.refuse_bad_cells()
        games = self._without_titles(self._grouped())
        self._note_strays(games, turns, numbers)
        logs = [TurnLog(one.name, tuple(self._in_order(one, turns, numbers))) for one in games]
        return tuple(log for log in logs if log.turns)

    # What each row says

    def _turns(self) -> Iterator[tuple[int, PlayedTurn]]:
        """By the number of the row."""
        rows = self._rows
        counters = {
            meaning.name: read_counter(self._page, column, rows, self._game)
            for meaning, column in self._columns.items()
            if is_a_counter(meaning)
        }
        endings: list[str | None] = [None] * len(rows)
        if column := self._columns.get(Meaning(ENDING)):
            read = partial(ending_in, endings=self._game.ending_names)
            endings = read_column(self._page, column, rows, read)
        for at, row in enumerate(rows):
            noted = {name: one for name in counters if (one := counters[name][at])}
            values = {name: one.number for name, one in noted.items()}
            labels = {name: one.label for name, one in noted.items() if one.label}
            yield row.number, PlayedTurn(row.number, values, endings[at], labels)

    def _numbers(self) -> dict[int, int | None]:
        if not (column := self._numbering):
            return {}
        read = NumberCells(self._page, column, self._rows).within(0, MOST_TURNS)
        numbers = read_column(self._page, column, self._rows, read)
        return {row.number: turn for row, turn in zip(self._rows, numbers, strict=True)}

    # Which game each row is of

    def _grouped(self) -> list[_GameSoFar]:
        games: dict[str, _GameSoFar] = {}
        current: _GameSoFar | None = None
        for at, row in enumerate(self._rows):
            name = self._name_in(at, current)
            known = games.get(_as_a_key(name))
            if known and known is not current and not self._numbering:
                problem = f"game {shown(name)} had its last row in row {known.rows[-1].number}."
                fix = (
                    "Give each game its own name, and keep its rows together. Or number the turns."
                )
                self._page.fail(row, self._games, problem, fix)
            if known and row.number - 1 in self._blank:
                self._check_the_gap(row)
            current = games.setdefault(_as_a_key(name), _GameSoFar(name))
            current.rows.append(row)
        return list(games.values())

    def _name_in(self, at: int, current: _GameSoFar | None) -> str:
        row = self._rows[at]
        cell = self._games.of(row)
        refuse_unclear([cell])
        if is_written(cell):
            return str(cell)
        if current and not cell and not self._names_each_row:
            return current.name
        later = (self._games.of(self._rows[other]) for other in range(at, len(self._rows)))
        if current and next(filter(is_written, later), "") == current.name:
            return current.name
        self._page.fail(row, self._games, "it doesn't say which game this is.", "Write that here.")

    def _check_the_gap(self, row: SheetRow) -> None:
        """Where only first rows name their game, a turn that nobody wrote down looks like a gap."""
        if not (self._numbering or self._names_each_row):
            problem = "this empty row may be a turn that nobody wrote down, or only a gap."
            fix = "Write ? in it if it is a turn. Or else delete it."
            self._page.fail(SheetRow(row.number - 1, ()), None, problem, fix)

    def _without_titles(self, games: list[_GameSoFar]) -> list[_GameSoFar]:
        """Each game's name may have a row to itself, above its turns."""
        if self._names_each_row or not all(self._has_only_a_name(one.rows[0]) for one in games):
            return games
        if not self._numbering:
            self._page.notes.append(
                "Each game's first row has only its name, and is read as a title. "
                "If it is a turn that nobody wrote down, write ? in it."
            )
        return [_GameSoFar(one.name, one.rows[1:]) for one in games]

    def _note_strays(
        self, games: list[_GameSoFar], turns: dict[int, PlayedTurn], numbers: dict[int, int | None]
    ) -> None:
        """A slip in a game's name would make one row a game of its own."""
        short = {one.name: one.rows[0].number for one in games if len(one.rows) == 1}
        notes = [
            f"Game {shown(name)} has only row {row}. Check its name."
            for name, row in short.items()
            if not turns[row].ending and not (name.isdecimal() and numbers.get(row) == 1)
        ]
        if 2 * len(short) <= len(games):
            self._page.notes.extend(a_few(notes))

    def _has_only_a_name(self, row: SheetRow) -> bool:
        return sum(map(bool, row.cells)) == 1 and bool(self._games.of(row))

    # Which turn each row is

    def _in_order(
        self, game: _GameSoFar, turns: dict[int, PlayedTurn], numbers: dict[int, int | None]
    ) -> list[PlayedTurn]:
        played: list[PlayedTurn] = []
        for row in game.rows:
            if played and played[-1].ending:
                self._after_the_end(row, turns[row.number], played[-1])
                continue
            number = numbers.get(row.number)
            if number is not None:
                self._check_the_number(row, number, len(played))
                played += [PlayedTurn(row.number, {})] * (number - len(played) - 1)
            played.append(turns[row.number])
            self._check_the_seat(row, len(played))
        self._turns_so_far += len(played)
        if self._turns_so_far > MOST_TURNS:
            problem = f"the sheet has over {MOST_TURNS:,} turns."
            self._page.fail(game.rows[-1], None, problem, "Check the turns' numbers, or split it.")
        return played

    def _after_the_end(self, row: SheetRow, turn: PlayedTurn, last: PlayedTurn) -> None:
        """Rows that were numbered beforehand may be left over."""
        if turn.counters or turn.ending:
            problem = f"this game has already ended, in row {last.row}."
            fix = "Write the ending only in a game's last row, and give each game its own name."
            self._page.fail(row, None, problem, fix)

    def _check_the_number(self, row: SheetRow, number: int, so_far: int) -> None:
        if not number:
            fix = "Number the turns from 1. If this row is how the game is set up, delete it."
            self._page.fail(row, self._numbering, "there is no turn 0.", fix)
        if number <= so_far:
            problem = f"turn {number} can't follow turn {so_far}."
            fix = (
                "Give each player's turn the next number, and each game its own name. "
                "If this column counts rounds, call it `round`."
            )
            self._page.fail(row, self._numbering, problem, fix)

    def _check_the_seat(self, row: SheetRow, turn: int) -> None:
        """A row that was left out would give all the later turns to the wrong players."""
        column = self._columns.get(Meaning(SEAT))
        seat = seat_in(column.of(row)) if column else None
        due = (turn - 1) % self._game.seats + 1
        if seat is None or seat == due or self._game.has_pawns:  # a pawn that is out has no turns
            return
        problem = f"this is the game's turn {turn}, which is seat {due}'s."
        fix = "Seat 1 is whoever begins. Give every turn a row, or number them in a column `turn`."
        self._page.fail(row, column, problem, fix)

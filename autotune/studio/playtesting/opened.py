"""A playtest sheet that the browser has sent. No file is opened by its name."""

from typing import NamedTuple

from autotune.formats.spreadsheet import is_workbook
from autotune.formats.table_sheets.reading import SheetName
from autotune.games.game import Game
from autotune.playtests.reading.headings import for_games, for_turns
from autotune.playtests.reading.page import worksheet_of
from autotune.playtests.reading.read import playtests_in
from autotune.playtests.sheet import PlaytestSheet


class OpenedSheet(NamedTuple):
    name: SheetName
    data: bytes
    tabs: tuple[str, ...] = ()  # of a workbook

    def read_for(self, game: Game) -> PlaytestSheet:
        return playtests_in(self.data, self.name, game)


def opened_for(game: Game, file: str, data: bytes) -> OpenedSheet:
    """A workbook opens at the worksheet that `autotune playtests` would read."""
    if not is_workbook(file):
        return OpenedSheet(SheetName(file), data)
    first = worksheet_of(data, SheetName(file), [for_games(game), for_turns(game)])
    return OpenedSheet(SheetName(file, first.title), data, (first.title, *first.others))

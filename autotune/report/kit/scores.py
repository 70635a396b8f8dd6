"""Score sheets: a column for each counter, and in a game of rules for each tally."""

from typing import NamedTuple

from autotune.core.words import printable
from autotune.games.game import Game
from autotune.report.pictures.lettering import CUT

_MOST_COLUMNS = 16  # on a sheet that lies on its side, each is then 15 mm wide
_LONGEST_NAME = 48  # letters: a longer heading would leave few rows below it


class Column(NamedTuple):
    name: str
    seat: int | None = None

    @property
    def is_cut(self) -> bool:
        return len(self.name) > _LONGEST_NAME

    @property
    def heading(self) -> str:
        name = printable(self.name[:_LONGEST_NAME]) + (CUT if self.is_cut else "")
        return f"{name}, seat {self.seat}" if self.seat else name


def score_sheets(game: Game) -> list[list[Column]]:
    """The columns of each sheet. A seat's stay together, unless they fill more than a sheet."""
    counters = {name: name.replace("_", " ") for name in game.counters}
    own = [words for name, words in counters.items() if game.counters[name].is_own]
    groups = [[Column(words)] for words in counters.values() if words not in own]
    for seat in range(1, game.seats + 1):
        groups.append([Column(words, seat if game.seats > 1 else None) for words in own])
    if not game.has_pawns:  # a pawn's tallies only count its visits and its cards
        groups += ([Column(name)] for name in game.tallies)
    sheets: list[list[Column]] = []
    for group in groups:
        for first in range(0, len(group), _MOST_COLUMNS):
            columns = group[first : first + _MOST_COLUMNS]
            if not sheets or len(sheets[-1]) + len(columns) > _MOST_COLUMNS:
                sheets.append([])
            sheets[-1] += columns
    return sheets

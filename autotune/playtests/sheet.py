"""A playtest sheet, once it is read. Whatever nobody wrote down is None, or is left out."""

from collections.abc import Mapping
from typing import NamedTuple

LENGTHS = ("turns", "rounds", "moves")  # in the order in which `playing.py` numbers its clocks


class PlayedGame(NamedTuple):
    """A row of a sheet that has one for each game."""

    row: int  # as the spreadsheet numbers it
    lengths: dict[str, int]  # by the names in LENGTHS
    tallies: dict[str, float]
    minutes: float | None = None
    seats: tuple[int, ...] | None = None  # of the side that won, from 1. Empty if nobody won
    role: str | None = None  # that won
    ending: str | None = None
    players: int | None = None
    is_finished: bool = True


class PlayedTurn(NamedTuple):
    """A row of a sheet that has one for each turn."""

    row: int  # a turn whose number was skipped has the row that follows it
    counters: dict[str, float]  # with `square` and `money`; a label is its index in `Game.labels`
    ending: str | None = None
    labels: Mapping[str, str] = {}  # of those counters that hold one, as the rules spell it


class TurnLog(NamedTuple):
    """The rows of one game, from its first turn."""

    name: str
    turns: tuple[PlayedTurn, ...]


class PlaytestSheet(NamedTuple):
    """It has games or logs, and never both."""

    file: str
    games: tuple[PlayedGame, ...] = ()
    logs: tuple[TurnLog, ...] = ()
    notes: tuple[str, ...] = ()

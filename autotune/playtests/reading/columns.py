"""The columns that are worth filling in at the table, on a sheet with a row for each game."""

from collections.abc import Iterator
from typing import NamedTuple

from autotune.games.game import Game
from autotune.playtests.reading.headings import ENDING, FINISHED, MINUTES, PLAYERS, WINNER
from autotune.playtests.reading.winners import NOBODY, side_words

_MOST_TALLIES = 3  # nobody keeps count of more while they play
_UNNAMED_ENDINGS = {"win", "lose", "end"}  # the winner tells as much


class PlaytestColumn(NamedTuple):
    heading: str
    hint: str  # for the person who fills it in
    values: tuple[str, ...] = ()  # that it may have. None are listed for a number


def columns_for(game: Game) -> list[PlaytestColumn]:
    """`read_playtests` reads them all."""
    tallies = [
        PlaytestColumn(name, "the total, of all players" if game.seats > 1 else "the total")
        for name in _tallies(game)
    ]
    usual = [column for column in _usual(game) if column.heading not in game.tallies]
    return [*usual[:-2], *tallies, *usual[-2:]]


def _usual(game: Game) -> Iterator[PlaytestColumn]:
    if not game.has_teams and game.seats > (1 if game.has_pawns else 2):
        yield PlaytestColumn(PLAYERS, "how many played")
    yield length_column(game)
    if game.can_be_won:
        yield _winner(game)
    if len(game.ending_names) > 1 and not _UNNAMED_ENDINGS.issuperset(game.ending_names):
        yield PlaytestColumn(ENDING, "how it ended", tuple(game.ending_names))
    yield PlaytestColumn(MINUTES, "from the first turn to the last")
    yield PlaytestColumn(FINISHED, "no, if it was broken off", ("yes", "no"))


def length_column(game: Game) -> PlaytestColumn:
    """In the unit of the length's plot."""
    if not game.has_pawns:
        return PlaytestColumn("turns", "of all players, added up" if game.seats > 1 else "how many")
    if game.seats > 1:
        return PlaytestColumn("rounds", "count the last, even if cut short")
    return PlaytestColumn("moves", "count each roll")


def _winner(game: Game) -> PlaytestColumn:
    sides = side_words(game)
    if len(sides) == 1:
        return PlaytestColumn(WINNER, f"{sides[0]} if it was won", (*sides, NOBODY))
    if game.roles and not game.has_teams:
        return PlaytestColumn(WINNER, "the winner's role", (*game.roles, NOBODY))
    whose = "the team's seats" if game.has_teams else "the seat"
    return PlaytestColumn(WINNER, f"{whose}: 1 is whoever began", (*sides, NOBODY))


def _tallies(game: Game) -> list[str]:
    """The one that is played for comes first. A board's named squares and cards are left out."""
    aim = game.play.aim.name if game.play.aim else ""
    of_squares = game.board.names if game.board else ()
    names = [name for name in game.tallies if name not in of_squares]
    return sorted(names, key=lambda name: aim != f"total.{name}")[:_MOST_TALLIES]

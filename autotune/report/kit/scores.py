"""Score sheets: a column for each counter, and in a game of rules for each tally."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from autotune.core.errors import InputError
from autotune.core.words import printable
from autotune.engine.events import TurnBegan
from autotune.engine.match import Lineup, Match
from autotune.engine.state import NOBODY
from autotune.games.game import Game
from autotune.process.play import RANDOM
from autotune.report.pictures.lettering import CUT

_MOST_COLUMNS = 16  # on a sheet that lies on its side, each is then 15 mm wide
_LONGEST_NAME = 48  # letters: a longer heading would leave few rows below it
_GAMES = 200  # to try the game's length. They are played at random, so that nothing is learned
_STEPS = 4_000  # of all those games together, which take under a second


class ScoreRows(NamedTuple):
    unit: str
    most: int  # for the longest trial game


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


def _turns_of_trial_games(game: Game) -> Iterator[int]:
    """The last may be broken off. Raises InputError at a fault, where no sane player may go."""
    lineup = Lineup(game, [RANDOM] * game.seats)
    steps = 0
    for seed in range(_GAMES):
        match = Match(lineup, seed)
        happened = list(match.opening)
        while match.state.actor != NOBODY and steps < _STEPS:
            steps += 1
            happened += match.step()
        yield sum(isinstance(event, TurnBegan) for event in happened)
        if steps == _STEPS:
            return


def rows_for(game: Game) -> ScoreRows:
    """Where each seat has columns of its own, their turns share a row."""
    in_a_row = game.seats if any(counter.is_own for counter in game.counters.values()) else 1
    longest = 0
    with suppress(InputError):
        for turns in _turns_of_trial_games(game):
            longest = max(longest, turns)
    return ScoreRows("round" if in_a_row > 1 else "turn", math.ceil(longest / in_a_row))

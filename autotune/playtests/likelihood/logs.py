"""A sheet of turns as arrays, and what it takes to follow one of its games a row at a time."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain, combinations
from math import nan
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from autotune.core.arrays import Flags, Floats, Ints
from autotune.games.game import Game
from autotune.playtests.likelihood.lens import Watched, ending_number
from autotune.playtests.sheet import PlayedTurn, TurnLog


class WrittenLogs(NamedTuple):
    watched: Watched
    cells: Floats  # by turn; and by counter, and then the ending. NaN where nothing is written
    different: Floats  # the same, by kind of row
    kinds: Ints  # this and the next are by turn
    rows: Ints
    first: Ints  # by log: where its turns begin


class Outlook(NamedTuple):
    """The ways that the next turn can go. Their chances lack that of the game being over."""

    shown: Floats  # by way and column. NaN fits anything
    chances: Floats
    then: Callable[[Floats], "Belief"]  # given a new chance for each way


class Belief(Protocol):
    """How things may stand between two turns, given the rows so far."""

    def ahead(self, written: Floats) -> Outlook:
        """A sample may look harder for the row that is `written`. It is not taken as given."""

    def after_a_slip(self, outlook: Outlook, written: Floats) -> "Belief":
        """The row can't be. It was either written wrongly, or played wrongly."""


class FollowedTurn(NamedTuple):
    turn: int  # its index in the WrittenLogs
    outlook: Outlook
    chance: float  # given the rows before it


def written_logs(game: Game, logs: Sequence[TurnLog]) -> WrittenLogs:
    turns = list(chain.from_iterable(log.turns for log in logs))
    written = [turn.counters for turn in turns]
    counters = list(dict.fromkeys(chain.from_iterable(written)))
    cells = np.full((len(turns), len(counters) + 1), np.nan)
    for column, name in enumerate(counters):
        if name in game.label_counters:
            cells[:, column] = [_label_in(turn, name, game.labels) for turn in turns]
        else:
            cells[:, column] = [values.get(name, nan) for values in written]
    first = np.cumsum([0, *(len(log.turns) for log in logs)])
    for log, end in zip(logs, first[1:], strict=True):
        if ending := log.turns[-1].ending:
            cells[end - 1, -1] = ending_number(game, ending)
    rows = np.fromiter([turn.row for turn in turns], np.int64, len(turns))
    kinds = np.zeros(len(turns), np.int64)
    for own in cells.T:
        numbers, values = pd.factorize(own, use_na_sentinel=False)
        kinds = pd.factorize(kinds * len(values) + numbers)[0].astype(np.int64)
    different = np.zeros((kinds.max() + 1, cells.shape[1]))
    different[kinds] = cells
    watched = Watched(counters, has_endings=any(log.turns[-1].ending for log in logs))
    return WrittenLogs(watched, cells, different, kinds, rows, first)


def _label_in(turn: PlayedTurn, counter: str, labels: Sequence[str]) -> float:
    """The sheet may have been read for other players, whose styles number the labels otherwise."""
    label = turn.labels.get(counter)
    return labels.index(label) if label in labels else turn.counters.get(counter, np.nan)


def matching(shown: Floats, written: Floats) -> Flags:
    """By way: it shows all that is written."""
    return np.asarray(~(np.abs(shown - written) > 0).any(axis=-1))


def followed(
    start: Belief, logs: WrittenLogs, log: int, slips: Collection[int] = ()
) -> Iterator[FollowedTurn]:
    """It stops after a row that follows the game's certain end. The `slips` are rows."""
    belief = start
    for turn in range(logs.first[log], logs.first[log + 1]):
        written = logs.cells[turn]
        outlook = belief.ahead(written)
        chances = outlook.chances * matching(outlook.shown, written)
        chance = float(chances.sum())
        yield FollowedTurn(turn, outlook, chance)
        if not len(chances):
            return
        if chance and logs.rows[turn] not in slips:
            belief = outlook.then(chances / chance)
        else:
            belief = belief.after_a_slip(outlook, written)


def columns_at_fault(outlook: Outlook, written: Floats) -> list[int]:
    """The fewest that can't be, by themselves. Empty, if the game is already over."""
    filled = np.flatnonzero(~np.isnan(written)).tolist()
    for count in range(len(filled)):
        for columns in map(list, combinations(filled, count)):
            if not matching(outlook.shown[:, columns], written[columns]).any():
                return columns
    return list(filled)

"""The figures of a sheet that has a row for each game."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from autotune.core.arrays import Floats
from autotune.core.words import figure
from autotune.games.game import Game
from autotune.playtests.figures import LOST, ROLE, WON, SampledFigure, Summary, Topic
from autotune.playtests.likelihood.replicas import copies_of
from autotune.playtests.likelihood.weighing import ImpossibleRow
from autotune.playtests.reading.headings import ENDING, FINISHED, WINNER
from autotune.playtests.sheet import LENGTHS, PlayedGame, PlaytestSheet
from autotune.process.sides import seats_in_words

_NOBODY = "nobody"
_BROKEN_OFF = "no"
_ANY_ENDING = "?"
# They part the game's values into fifths. A sheet with the right average may fill those unevenly.
_BAND_EDGES = (0.2, 0.4, 0.6, 0.8)


def winner_in_words(seats: tuple[int, ...], game: Game) -> str:
    if len(game.sides) == 1:
        return WON if seats else LOST
    return seats_in_words([seat - 1 for seat in seats]) if seats else _NOBODY


def _numbers(games: Sequence[PlayedGame]) -> pd.DataFrame:
    frame = pd.DataFrame([one.tallies | one.lengths for one in games], dtype=float)
    return frame[sorted(frame, key=lambda name: (*LENGTHS, name).index(name))]


def _has_a_winner(game: PlayedGame) -> bool | None:
    return None if game.seats is None else bool(game.seats)


def _without_endings(sheet: PlaytestSheet) -> set[bool | None]:
    """People often note how a game was lost, and nothing for one that was won, or the reverse.

    This gives what `_has_a_winner` says of the games whose endings they skip.
    """
    noted = {_has_a_winner(one) for one in sheet.games if one.ending}
    return set(map(_has_a_winner, sheet.games)) - noted - {None} if noted else set()


def frame_of_games(game: Game, sheet: PlaytestSheet) -> pd.DataFrame:
    return _frame(game, sheet, sheet.games)


def frame_of_replicas(game: Game, sheet: PlaytestSheet, count: int, seed: int = 1) -> pd.DataFrame:
    """The rows of so many sheets that the game plays, one sheet after the other."""
    # An ending that was skipped is no gap, since the same row of a replica may end otherwise.
    skipped = _without_endings(sheet)
    games = (
        one._replace(ending=_ANY_ENDING) if _has_a_winner(one) in skipped else one
        for one in sheet.games
    )
    copies = copies_of(game, sheet._replace(games=tuple(games)), count, seed)
    frame = _frame(game, sheet, copies.forms).iloc[copies.which.ravel()].reset_index(drop=True)
    for column, totals in (copies.lengths | copies.tallies).items():
        if column in frame:
            frame[column] = np.where(frame[column].isna(), np.nan, totals.ravel())
    return frame


def _frame(game: Game, sheet: PlaytestSheet, games: Sequence[PlayedGame]) -> pd.DataFrame:
    """Of some rows that are like the sheet's."""
    skipped = _without_endings(sheet)
    sides = {one.seats for one in games}
    winners = {seats: None if seats is None else winner_in_words(seats, game) for seats in sides}
    columns = {
        WINNER: [winners[one.seats] for one in games],
        ROLE: [one.role for one in games],
        ENDING: [None if _has_a_winner(one) in skipped else one.ending for one in games],
        FINISHED: ["yes" if one.is_finished else _BROKEN_OFF for one in games],
    }
    return pd.concat([_numbers(games), pd.DataFrame(columns, dtype=object)], axis="columns")


def _mean(topic: Topic, cells: Floats) -> Iterator[SampledFigure]:
    """Nothing, if the real sheet has no such cell."""
    written = np.isfinite(cells).sum(axis=1)
    if not written[0]:
        return
    sums = np.nansum(cells, axis=1)
    means = np.full(len(cells), sums.sum() / written.sum())  # for a replica with nothing written
    np.divide(sums, written, out=means, where=written > 0)
    yield SampledFigure(topic, means[0], means[1:], int(written[0]))


def _band_in_words(inside: Floats, low: float, high: float) -> str:
    if low == -np.inf:
        return f"{figure(high)} or less"
    if high == np.inf:
        return f"over {figure(low)}"
    return " to ".join(map(figure, np.unique([inside.min(), high])))


def _bands(column: str, cells: Floats) -> Iterator[SampledFigure]:
    is_written = np.isfinite(cells)
    edges = np.unique(np.quantile(cells[is_written], _BAND_EDGES, method="lower"))
    for low, high in pairwise([-np.inf, *edges, np.inf]):
        is_inside = (cells > low) & (cells <= high)
        if is_inside.any():
            topic = Topic(Summary.BAND, column, _band_in_words(cells[is_inside], low, high))
            yield from _mean(topic, np.where(is_written, is_inside, np.nan))


def _of_numbers(column: str, cells: Floats) -> Iterator[SampledFigure]:
    for mean in _mean(Topic(Summary.MEAN, column), cells):
        yield mean
        distances = np.abs(cells - np.append(mean.seen, mean.replicas)[:, None])
        yield from _mean(Topic(Summary.SPREAD, column), distances)
        yield from _bands(column, cells)


def _of_names(column: str, codes: Floats, names: Sequence[str]) -> Iterator[SampledFigure]:
    named = list(enumerate(names))
    if len(named) == 2:  # one share says as much as both
        named = named[1:] if names[0] in (_NOBODY, LOST) else named[:1]
    for code, name in named:
        has_it = np.where(np.isnan(codes), np.nan, codes == code)
        yield from _mean(Topic(Summary.SHARE, column, name), has_it)


class SheetsOfGames:
    """The real sheet and the game's own. Each column has a row of cells for each, the real first.

    An empty cell is NaN. A name is its place among the names of its column.
    """

    def __init__(self, game: Game, sheet: PlaytestSheet, count: int, seed: int) -> None:
        self._rows = [one.row for one in sheet.games]
        self._cells: dict[str, Floats] = {}
        self._names: dict[str, list[str]] = {}
        frames = [frame_of_games(game, sheet), frame_of_replicas(game, sheet, count, seed)]
        for column, cells in pd.concat(frames).dropna(axis="columns", how="all").items():
            numbers = cells.to_numpy()
            if not pd.api.types.is_numeric_dtype(cells):
                codes, names = pd.factorize(cells, sort=True)
                numbers = np.where(codes < 0, np.nan, codes)
                self._names[str(column)] = list(names)
            self._cells[str(column)] = numbers.reshape(-1, len(self._rows))

    def figures(self) -> Iterator[SampledFigure]:
        turns = self._cells.get("turns")
        for column, cells in self._cells.items():
            if column in self._names:
                yield from _of_names(column, cells, self._names[column])
                continue
            yield from _of_numbers(column, cells)
            if turns is not None and column not in ("turns", "rounds"):
                yield from _mean(Topic(Summary.PER_TURN, column), cells / turns.clip(1))

    def unmatched(self) -> Iterator[ImpossibleRow]:
        """Rows with a name that no replica has, or a number beyond all of theirs."""
        for column, cells in self._cells.items():
            theirs = cells[1:][np.isfinite(cells[1:])]
            if column in self._names:
                is_odd = np.isfinite(cells[0]) & ~np.isin(cells[0], theirs)
            else:
                is_odd = cells[0] < theirs.min(initial=np.inf)
                is_odd |= cells[0] > theirs.max(initial=-np.inf)
            yield from (ImpossibleRow(self._rows[at], (column,)) for at in np.flatnonzero(is_odd))

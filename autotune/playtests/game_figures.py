"""The figures of a sheet that has a row for each game."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from autotune.core.arrays import Floats
from autotune.playtests.figures import ENDING, FINISHED, ROLE, WINNER, Sampled, Summary, Topic
from autotune.playtests.sheet import LENGTHS, PlayedGame, PlaytestSheet
from autotune.process.sides import seats_in_words

NOBODY = "nobody"
BROKEN_OFF = "no"


def _winner(seats: tuple[int, ...]) -> str:
    return seats_in_words([seat - 1 for seat in seats]) if seats else NOBODY


def numbers_of(games: Sequence[PlayedGame]) -> pd.DataFrame:
    """A column for each length and each tally that is written."""
    frame = pd.DataFrame([one.tallies | one.lengths for one in games], dtype=float)
    return frame[sorted(frame, key=lambda name: (*LENGTHS, name).index(name))]


def names_of(games: Sequence[PlayedGame]) -> pd.DataFrame:
    """A column for each thing that is written in words."""
    winners = {seats: _winner(seats) for seats in {one.seats for one in games} if seats is not None}
    columns = {
        WINNER: [None if one.seats is None else winners[one.seats] for one in games],
        ROLE: [one.role for one in games],
        ENDING: [one.ending for one in games],
        FINISHED: ["yes" if one.is_finished else BROKEN_OFF for one in games],
    }
    return pd.DataFrame(columns, dtype=object).dropna(axis="columns", how="all")


def _sampled(topic: Topic, cells: Floats) -> Iterator[Sampled]:
    """Their mean. `cells` has a row for each sheet, the real one first, and NaN for each gap."""
    written = np.isfinite(cells).sum(axis=1)
    if not written[0]:
        return
    sums = np.nansum(cells, axis=1)
    means = np.full(len(cells), sums.sum() / written.sum())  # for a replica with nothing written
    np.divide(sums, written, out=means, where=written > 0)
    yield Sampled(topic, means[0], means[1:], int(written[0]))


def _of_numbers(column: str, cells: Floats) -> Iterator[Sampled]:
    for mean in _sampled(Topic(Summary.MEAN, column), cells):
        yield mean
        distances = np.abs(cells - np.append(mean.seen, mean.replicas)[:, None])
        yield from _sampled(Topic(Summary.SPREAD, column), distances)


def _of_names(column: str, cells: "pd.Series[str]", sheets: int) -> Iterator[Sampled]:
    codes, values = pd.factorize(cells, sort=True)
    codes = codes.reshape(sheets, -1)
    named = list(enumerate(values))
    if len(named) == 2:  # one share says as much as both
        named = named[1:] if values[0] == NOBODY else named[:1]
    for code, value in named:
        has_it = np.where(codes < 0, np.nan, codes == code)
        yield from _sampled(Topic(Summary.SHARE, column, value), has_it)


def game_figures(sheet: PlaytestSheet, replicas: Sequence[PlaytestSheet]) -> list[Sampled]:
    sheets = [sheet, *replicas]
    games = [one for each in sheets for one in each.games]
    sampled: list[Sampled] = []
    for column, numbers in numbers_of(games).items():
        sampled += _of_numbers(str(column), numbers.to_numpy().reshape(len(sheets), -1))
    for column, names in names_of(games).items():
        sampled += _of_names(str(column), names, len(sheets))
    return sampled

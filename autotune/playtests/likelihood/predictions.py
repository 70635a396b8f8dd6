"""What a game expects of each cell of a log, after the rows before it."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Floats
from autotune.games.game import Game
from autotune.playtests.likelihood.kernels.playing import GOES_ON
from autotune.playtests.likelihood.levels import TooMuchWork
from autotune.playtests.likelihood.logs import Belief, Outlook, followed
from autotune.playtests.likelihood.scales import LogScales
from autotune.playtests.sheet import PlaytestSheet

PLAY_GOES_ON = ""  # in the column of endings
_UNNAMED = "another ending"


class Prediction(NamedTuple):
    """Of one written value, given the rows before it, and the columns before it in its row."""

    row: int
    log: str
    turn: int  # from 1
    column: str  # a counter, "square" or "money"; or "ending", if the sheet has any
    written: float | str
    values: tuple[float, ...] | tuple[str, ...]  # without the written one, if that never came up
    chances: Floats  # they sum to 1


def predictions(
    game: Game, sheet: PlaytestSheet, slips: Collection[int] = (), seed: int = 1
) -> list[Prediction]:
    """The `slips` are rows. Each is still a turn, but it is not predicted, or relied on."""
    scales = LogScales(game, sheet)
    stages = scales.stages(game)
    with suppress(TooMuchWork):
        return list(_predicted(game, sheet, slips, scales, scales.solved_start(stages)))
    return list(_predicted(game, sheet, slips, scales, scales.sampled_start(stages, seed)))


def _predicted(
    game: Game, sheet: PlaytestSheet, slips: Collection[int], scales: LogScales, start: Belief
) -> Iterator[Prediction]:
    logs = scales.logs
    endings = dict(enumerate([*game.ending_names, _UNNAMED])) | {GOES_ON: PLAY_GOES_ON}
    for number, log in enumerate(sheet.logs):
        for turn, one in enumerate(followed(start, logs, number, slips), 1):
            row = log.turns[turn - 1].row
            if row in slips:
                continue
            cells = logs.cells[one.turn].tolist()
            is_unsaid = logs.watched.has_endings and np.isnan(cells[-1])
            cells[-1] = GOES_ON if is_unsaid else cells[-1]
            for column, values, chances in _by_column(one.outlook, cells):
                name = scales.columns[column]
                cell = Prediction(row, log.name, turn, name, cells[column], values, chances)
                if column < len(cells) - 1:
                    yield cell
                elif GOES_ON in values or not is_unsaid:  # else its counters say that it ended
                    named = tuple(endings[int(value)] for value in values)
                    yield cell._replace(written=endings[int(cells[-1])], values=named)


def _by_column(
    outlook: Outlook, cells: list[float]
) -> Iterator[tuple[int, tuple[float, ...], Floats]]:
    """Each column that is written, with the values that it may have and their chances."""
    shown = outlook.shown
    chances = outlook.chances
    for column, written in enumerate(cells):
        if np.isnan(written) or not len(chances):
            continue
        own = np.nan_to_num(shown[:, column], nan=written)
        values, which = np.unique(own, return_inverse=True)
        yield column, tuple(values.tolist()), np.bincount(which, chances) / chances.sum()
        shown = shown[own == written]
        chances = chances[own == written]

"""A figure of a sheet, such as its mean length, beside the same figure of the game's own sheets."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from autotune.core.arrays import Floats
from autotune.playtests.luck import FALSE_ALARM, luck_of

ROLE = "role"  # the winner's, as a column beside those of a sheet
WON = "won"  # this and the next are the winner, where nobody plays against another
LOST = "lost"
_POWER = 0.8  # a difference "shows" if 4 sheets in 5 would show it


class Summary(StrEnum):
    """How a column's cells are summed up."""

    MEAN = "mean"
    PER_TURN = "per turn"  # the mean of each game's total over its turns
    SPREAD = "spread"  # the mean distance from the mean. In a log, from what the game expects
    SHARE = "share"  # of the cells that have one value
    BAND = "band"  # the share that lie in a range
    REPEATS = "repeats"  # the share that have the value of the row before
    SURPRISE = "surprise"  # the mean of -log(the chance of what is written)
    ENDS = "ends"  # the share of a log's turns that end their game


class Topic(NamedTuple):
    summary: Summary
    column: str
    value: str = ""  # or the range, whose share it is


class SampledFigure(NamedTuple):
    topic: Topic
    seen: float
    replicas: Floats  # an entry for each of the game's sheets
    cells: int  # that it comes from


class SheetFigure(NamedTuple):
    topic: Topic
    cells: int
    seen: float
    expected: float  # the mean of the game's sheets
    deviation: float  # their standard deviation
    low: float  # this and the next: as far as luck takes it
    high: float
    differs: bool
    could_hide: float  # a true difference of this size would show. A smaller one may not

    @property
    def distance(self) -> float:
        """In standard deviations."""
        return abs(self.seen - self.expected) / self.deviation if self.deviation else np.inf


def judged(sampled: Sequence[SampledFigure]) -> list[SheetFigure]:
    """A figure that can't vary is dropped."""
    sampled = [one for one in sampled if not np.allclose(one.replicas, one.seen, rtol=1e-9)]
    if not sampled:
        return []
    seen = np.array([one.seen for one in sampled])
    luck = luck_of(seen, np.column_stack([one.replicas for one in sampled]))
    # As if each figure had its own part of the false alarms, which errs on the safe side.
    deviations_to_show = ndtri(1 - FALSE_ALARM / 2 / len(sampled)) + ndtri(_POWER)
    return [
        SheetFigure(
            topic=one.topic,
            cells=one.cells,
            seen=float(one.seen),
            expected=float(one.replicas.mean()),
            deviation=float(one.replicas.std()),
            low=float(luck.low[at]),
            high=float(luck.high[at]),
            differs=bool(luck.differs[at]),
            could_hide=float(deviations_to_show * one.replicas.std()),
        )
        for at, one in enumerate(sampled)
    ]

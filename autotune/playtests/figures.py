"""A figure of a sheet, such as its mean length, beside the same figure of the game's own sheets."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Floats
from autotune.playtests.luck import luck_of

ENDING = "ending"
WINNER = "winner"
ROLE = "role"
FINISHED = "finished"
_FOUR_IN_FIVE = 0.84  # standard deviations beyond luck's reach, for a difference to show that often


class Summary(StrEnum):
    """How a column's cells are summed up."""

    MEAN = "mean"
    SPREAD = "spread"  # the mean distance from the mean. In a log, from what the game expects
    SHARE = "share"  # of the cells that have one value
    REPEATS = "repeats"  # the share that have the value of the row before
    SURPRISE = "surprise"  # the mean of -log(the chance of what is written)
    ENDS = "ends"  # the share of a log's turns that end their game


class Topic(NamedTuple):
    summary: Summary
    column: str
    value: str = ""  # whose share it is


class Sampled(NamedTuple):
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

    @property
    def could_hide(self) -> float:
        """A true difference of this size would show on 4 sheets in 5. A smaller one may not."""
        reach = max(self.high - self.expected, self.expected - self.low)
        return reach + _FOUR_IN_FIVE * self.deviation

    @property
    def distance(self) -> float:
        """In standard deviations."""
        return abs(self.seen - self.expected) / self.deviation if self.deviation else np.inf


def judged(sampled: Sequence[Sampled]) -> tuple[list[SheetFigure], float]:
    """With the chance of a sheet as far out as this. A figure that can't vary is dropped."""
    sampled = [one for one in sampled if not np.allclose(one.replicas, one.seen, rtol=1e-9)]
    if not sampled:
        return [], 1.0
    seen = np.array([one.seen for one in sampled])
    luck = luck_of(seen, np.column_stack([one.replicas for one in sampled]))
    figures = [
        SheetFigure(
            topic=one.topic,
            cells=one.cells,
            seen=float(one.seen),
            expected=float(one.replicas.mean()),
            deviation=float(one.replicas.std()),
            low=float(luck.low[at]),
            high=float(luck.high[at]),
            differs=bool(luck.differs[at]),
        )
        for at, one in enumerate(sampled)
    ]
    return figures, luck.chance

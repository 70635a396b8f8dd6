"""What a burst steers for: the goals, then the conditions, and last two measures of blemish."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from autotune.core.arrays import Floats
from autotune.core.records import Table
from autotune.metrics.goals import Goal
from autotune.process.queries import Combined, Formula, Query
from autotune.search.spaces.blemishes import Blemish
from autotune.search.spaces.distance import total
from autotune.search.steering.kernels.asks import AT_SIGHT, OFF
from autotune.search.steering.kernels.score import SteeredGoal

FOR_THE_SOLVER = Query()  # which no steering answers
_CONDITION = Goal("a condition", -math.inf, math.inf, 0, "obeyed")
_OBEYED = 1  # a condition that is not has no value
_BLEMISH = Goal("blemishes", -math.inf, math.inf, 0, "few")
_MEASURES = 2  # of blemish: the first blemish alone, and the weighted sum of them all
_UNBLEMISHED = 0.5  # is added to their sum, whose logarithm is pushed
_FIRM = 1e3  # the weight of a limit on the first blemish


def beside_the_goals(
    conditions: Sequence[Formula | None], blemishes: Sequence[Blemish]
) -> list[tuple[Goal, Formula]]:
    """In the order that `Aims` expects. A condition that is None takes the solver."""
    obeyed = [Combined("if", (one or FOR_THE_SOLVER, _OBEYED, math.nan)) for one in conditions]
    first = total([one.formula for one in blemishes[:1]])
    weighted = _UNBLEMISHED + total([one.formula * one.weight for one in blemishes])
    return [*((_CONDITION, one) for one in obeyed), (_BLEMISH, first), (_BLEMISH, weighted)]


class Aims:
    """A walker's table of aims, by its parts. Each part is a view, which the walker sees change."""

    def __init__(self, table: Table[SteeredGoal], goals: int, blemishes: Sequence[Blemish]) -> None:
        self.all = table
        self.goals = table[:goals]
        first_blemish = len(table) - _MEASURES
        self._conditions = table[goals:first_blemish]
        self._first_blemish = table[first_blemish : first_blemish + 1]
        self._all_blemishes = table[first_blemish + 1 :]
        self._blemishes = blemishes
        self.can_mind_blemishes = bool(self._all_blemishes["stage"][0] == AT_SIGHT)
        self.pushes_blemishes = False
        self.limits_first_blemish = False
        self._first_blemish["stage"] = OFF
        self._all_blemishes["stage"] = OFF

    def has_stage(self, stage: int) -> bool:
        return bool((self.all["stage"] == stage).any())

    @property
    def minds_blemishes(self) -> bool:
        return self.pushes_blemishes or self.limits_first_blemish

    def push_blemishes_down(self, push: float) -> None:
        self.pushes_blemishes = True
        self._all_blemishes["stage"] = AT_SIGHT
        self._all_blemishes["push"] = -push

    @contextmanager
    def first_blemish_within(self, most: float) -> Iterator[None]:
        self.limits_first_blemish = True
        self._first_blemish["stage"] = AT_SIGHT
        self._first_blemish["weight"] = _FIRM
        self._first_blemish["high"] = most
        try:
            yield
        finally:
            self.limits_first_blemish = False
            self._first_blemish["stage"] = OFF

    def values(self, figures: Floats, blemishes: Sequence[float]) -> list[float]:
        """By aim, of a candidate that obeys every condition. Blemishes may be left out."""
        each = zip(self._blemishes, blemishes, strict=False)
        weighted = _UNBLEMISHED + sum(blemish.weight * value for blemish, value in each)
        return [*figures, *[_OBEYED] * len(self._conditions), sum(blemishes[:1]), weighted]

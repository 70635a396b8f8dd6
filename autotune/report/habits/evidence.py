"""What both kinds of rule need: the facts of the choices, and how often a rule is true."""

from collections.abc import Mapping, Sequence

import numpy as np

from autotune.core.arrays import Flags, Floats
from autotune.core.estimate import wilson
from autotune.simulator.watching import Fact, Reckoning

FEWEST = 40  # choices, for a rule to be told
TRUE_ENOUGH = 0.6  # of those


def percent(share: float) -> str:
    """Only what is always true is 100%."""
    return f"{min(share, 0.99) if share < 1 else 1:.0%}"


def surely(hits: Flags) -> float:
    """The low end of their share's interval."""
    interval = wilson(float(hits.mean()), len(hits)).interval
    assert interval
    return interval.low


def subject_of(fact: Fact) -> str:
    return {
        Reckoning.VALUE: f"`{fact.name}`",
        Reckoning.SUM: f"the sum of `{fact.name}`",
        Reckoning.FILLED: f"the number of entries above 0 in `{fact.name}`",
        Reckoning.COPIES: f"the number of {fact.row} in `{fact.name}`",
        Reckoning.OWNED: f"the number of {fact.row} that it has",
        Reckoning.ADDED: f"`{fact.name}`",
    }[fact.reckoning]


def columns_of(rows: Sequence[Mapping[Fact, float]]) -> dict[Fact, Floats]:
    """NaN where a row lacks one."""
    facts = dict.fromkeys(fact for row in rows for fact in row)
    return {fact: np.array([row.get(fact, np.nan) for row in rows], float) for fact in facts}

"""How a tally or a counter is distributed, as a frame: solved, or else from played games."""

import numpy as np
import pandas as pd

from autotune.core.arrays import Numbers
from autotune.core.estimate import wilson
from autotune.metrics.evaluator import Answers, simulation_of
from autotune.process import tallies
from autotune.process.queries import Counter, Tally
from autotune.simulator.playing import Playing
from autotune.solver.solution import BetterPlayed

TAIL = 1e-6  # a distribution is listed until this little is left
_DUST = 1e-15  # what a difference of two sums leaves where there is no chance
_DIGITS = 9  # of a sampled total, so that sums in another order come to the same


def _frame(name: str, values: Numbers, chances: Numbers) -> pd.DataFrame:
    name = f"{name} (value)" if name in ("chance", "at_most") else name
    values = (
        values.astype(np.int64)
        if (values % 1 == 0).all() and abs(values).max(initial=0) < 2**62
        else values
    )
    return pd.DataFrame(
        {name: values, "chance": chances, "at_most": np.cumsum(chances).clip(max=1)}
    )


def with_intervals(frame: pd.DataFrame, games: int, column: str = "chance") -> pd.DataFrame:
    """The shares of a column, which come from so many games."""
    ends = np.array([wilson(share, games).interval for share in frame[column].clip(0, 1)]).reshape(
        -1, 2
    )
    return frame.assign(**{f"{column} low": ends[:, 0], f"{column} high": ends[:, 1]})


def sampled(name: str, by_game: Numbers) -> pd.DataFrame:
    values, counts = np.unique(by_game.round(_DIGITS), return_counts=True)
    return with_intervals(_frame(name, values, counts / len(by_game)), len(by_game))


def of_a_tally(answers: Answers, tally: Tally, tail: float = TAIL) -> pd.DataFrame:
    if isinstance(answers, Playing):
        return sampled(tally.name, answers.totals(tally))
    try:
        values, chances = answers.distribution(tally, 1 - tail)
    except BetterPlayed as large:
        return sampled(tally.name, simulation_of(answers, large.games, 1).totals(tally))
    unit = tallies.in_units(answers.chain, tally)[1]
    some = chances > _DUST
    return _frame(tally.name, values[some] / unit.denominator, chances[some])


def of_a_counter(answers: Answers, counter: Counter) -> pd.DataFrame:
    if isinstance(answers, Playing):
        return sampled(counter.name, answers.finals(counter))
    return _frame(counter.name, *answers.final(counter))

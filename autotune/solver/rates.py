"""One tally for each unit of another: over a game, or in the long run if it may not end."""

import numpy as np

from autotune.core.arrays import Numbers, gather
from autotune.core.estimate import Estimate, Infinite, Undefined, within
from autotune.process import queries as ask
from autotune.process.tallies import per_row
from autotune.solver.passage import Passage


def long_run_error(passage: Passage) -> float:
    return passage.error() + passage.long_run_error


def rate(passage: Passage, tally: ask.Tally, per: ask.Tally) -> Estimate:
    chain = passage.chain
    above = per_row(chain, tally)
    below = per_row(chain, per)
    flow, pace = (passage.flow, 1.0) if passage.ends else _long_flow(passage, above, per)
    flow = flow if passage.ends or (flow * below).any() else passage.flow
    if not (units := (flow * below).sum()):
        why = (
            "it is never offered beside another option"
            if isinstance(per, ask.Option)
            else f"a game has no {per.name}"
        )
        raise Undefined(f"has no value: {why}.")
    value = (flow * above).sum() / units
    error = long_run_error(passage) * max(pace, 1)
    if error:
        error *= (np.abs(above).max() + abs(value) * np.abs(below).max()) / abs(units)
    return within(value, error)


def _long_flow(passage: Passage, above: Numbers, per: ask.Tally) -> tuple[Numbers, float]:
    """The uses of each row in a turn of the long run; and the most moves in such a turn.

    Each trap goes at its own pace. One in which no turn ever ends counts by its moves.
    """
    chain = passage.chain
    rows = np.flatnonzero(passage.trapped[chain.source])
    trap = passage.classes[chain.source[rows]]
    flow = passage.long_run[chain.source[rows]] * chain.chance[rows]
    moves = gather(trap, flow, chain.size)[trap]
    turns = gather(trap, flow * per_row(chain, ask.TURNS)[rows], chain.size)[trap]
    if per == ask.TURNS and above[rows][turns == 0].any():
        raise Infinite("is infinite: a turn can go on adding to it for ever.")
    pace = np.where(turns != 0, moves, 1) / np.where(turns != 0, turns, 1).astype(flow.dtype)
    by_row = np.zeros_like(chain.chance)
    by_row[rows] = flow * np.where(turns != 0, pace, 1)
    return by_row, float(pace.max())

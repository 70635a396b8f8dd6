"""A game that is over after so many rolls."""

from dataclasses import replace

import numpy as np

from autotune.core import limits
from autotune.core.arrays import only, row_starts
from autotune.core.errors import InputError
from autotune.process.chain import Chain
from autotune.process.graph import distances
from autotune.process.names import TURNS, Ending


def with_budget(chain: Chain, rolls: int, file: str) -> Chain:
    """Each state is there once for each number of rolls made. Making the last is to finish."""
    size = chain.size
    if (rolls + 1) * size > limits.STATES or rolls * len(chain.target) > limits.ROWS:
        problem = f"{size:,} positions for each of {rolls:,} rolls are too many."
        raise InputError(file, "board.rolls", problem, "Give fewer, or write the game as [rules].")
    made = np.arange(rolls)[:, None]
    source, target = (
        (made * size + chain.source).ravel(),
        ((made + 1) * size + chain.target).ravel(),
    )
    ending = np.tile(chain.ending, (rolls + 1, 1))
    ending[-1, chain.ending == Ending.NONE] = Ending.FINISH
    kept = distances(source, target, only(ending.size, chain.start)) >= 0
    rows, number = np.flatnonzero(kept[source]), np.cumsum(kept) - 1
    own, (layer, state) = rows % len(chain.target), np.divmod(np.flatnonzero(kept), size)
    amounts = chain.amounts.take(own, axis=1)
    amounts[TURNS, ending.ravel()[target[rows]] != 0] = 1
    return replace(
        chain,
        first=row_starts(number[source[rows]], len(state)),
        target=number[target[rows]],
        chance=chain.chance[own],
        amounts=amounts,
        route=chain.route[own],
        start=int(number[chain.start]),
        ending=ending.ravel()[kept],
        place=chain.place[state],
        progress=chain.progress[state],
        state_name=lambda at: f"{chain.state_name(int(state[at]))} after roll {layer[at]}",
    )

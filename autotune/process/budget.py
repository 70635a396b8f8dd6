"""A game that is over after so many rolls."""

from dataclasses import replace

import numpy as np

from autotune.core import limits
from autotune.core.arrays import only
from autotune.core.errors import InputError
from autotune.process.chain import Chain
from autotune.process.graph import distances
from autotune.process.layers import in_layers
from autotune.process.names import Ending


def with_budget(chain: Chain, rolls: int, file: str) -> Chain:
    """Each state is there once for each number of rolls made. Making the last is to finish."""
    size = chain.size
    if (rolls + 1) * size > limits.STATES or rolls * len(chain.target) > limits.ROWS:
        problem = f"{size:,} positions for each of {rolls:,} rolls are too many."
        raise InputError(file, "board.rolls", problem, "Give fewer, or write the game as [rules].")
    made = np.arange(rolls)[:, None]
    source = (made * size + chain.source).ravel()
    target = ((made + 1) * size + chain.target).ravel()
    ending = np.tile(chain.ending, (rolls + 1, 1))
    ending[-1, chain.ending == Ending.NONE] = Ending.FINISH
    kept = distances(source, target, only(ending.size, chain.start)) >= 0
    copies, _, layer, state = in_layers(chain, source, target, chain.start, ending, kept)
    return replace(
        copies,
        state_name=lambda at: f"{chain.state_name(int(state[at]))} after roll {layer[at]}",
    )

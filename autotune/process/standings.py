"""Who is ahead, where the places of a game have no order of their own."""

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints, gather
from autotune.process.graph import distances

_DIGITS = 9  # of the logarithm; positions that are alike must tie, whatever the rounding


def by_play_left(source: Ints, target: Ints, chance: Floats, finish: Flags) -> Ints:
    """Higher for fewer mean moves to the finish, among those who get there. 0 if none do."""
    from scipy.sparse import coo_array, eye_array
    from scipy.sparse.linalg import splu

    size = len(finish)
    hopeful = distances(target, source, finish) >= 0
    step = coo_array((chance * hopeful[source], (source, target)), (size, size))
    factors = splu((eye_array(size) - step).tocsc())
    finishing = factors.solve(finish.astype(float))
    moves = factors.solve(gather(source, chance * finishing[target], size))
    with np.errstate(all="ignore"):
        left = np.where(hopeful, np.log1p(moves / finishing), np.inf)
    return np.unique(-np.nan_to_num(left.round(_DIGITS), nan=np.inf), return_inverse=True)[1]

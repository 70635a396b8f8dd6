"""What can lead to what. Traps come from here, never from a small pivot."""

import numpy as np

from autotune.core.arrays import Ints
from autotune.process.kernels.graph import distances as distances


def components(source: Ints, target: Ints, size: int) -> Ints:
    """Each state's strongly connected component."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    edges = coo_array((np.ones(len(source)), (source, target)), shape=(size, size))
    return connected_components(edges, connection="strong")[1].astype(np.int64)

"""What it means for figures to be equal, both to the analyzer and to the search's steering.

A formula means what it would in fractions, as in a game's rules. But a figure is a float, so 3 may
come out as 2.99999... Before a comparison or a step, it is trimmed to the digits that are sure.
"""

import math

import numpy as np

from autotune.core.jit import inner

_DIGITS = 12
_MOST_DECIMALS = 300  # a higher power of 10 is no float


@inner
def trimmed(value: float, size: float) -> float:
    """To the sure digits of a number of this size, and never further than to a whole number."""
    if not abs(value) < math.inf or value == np.floor(value):
        return value
    decimals = _DIGITS - 1 - math.floor(math.log10(size))
    scale = math.pow(10.0, min(max(decimals, 0), _MOST_DECIMALS))
    return float(np.rint(value * scale) / scale)

"""SplitMix64. The state is an array of one number, so that threads share nothing."""

import numpy as np
from numpy.typing import NDArray

from autotune.core.jit import inner

Seed = NDArray[np.uint64]
_STRIDE = np.uint64(0x9E3779B97F4A7C15)


def new_seed(*numbers: int) -> Seed:
    return np.random.SeedSequence(numbers).generate_state(1, np.uint64).astype(np.uint64)


@inner
def _mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inner
def uniform(seed: Seed) -> float:
    seed[0] += _STRIDE
    return float(np.int64(_mix(seed[0]) >> np.uint64(11))) * 2.0**-53


@inner
def branch(seed: Seed, number: int) -> np.uint64:
    """The state for one of many streams."""
    return _mix(_mix(seed[0] + _STRIDE * np.uint64(number)))


@inner
def fill_bits(seed: Seed, words: Seed, count: int) -> None:
    state = seed[0]
    for i in range(count):
        state += _STRIDE
        words[i] = _mix(state)
    seed[0] = state


@inner
def below(seed: Seed, count: int) -> int:
    return int(uniform(seed) * count)

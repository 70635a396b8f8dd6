"""Sampled figures, which never go without their intervals."""

from typing import NamedTuple

Z_95 = 1.959963984540054


class Estimate(NamedTuple):
    """A sampled figure and its interval, of 95% unless said otherwise."""

    value: float
    low: float
    high: float


def wilson(share: float, count: int, z: float = Z_95) -> Estimate:
    """Wilson's interval for a share, which stays honest near 0 and 1."""
    middle = (share * count + z**2 / 2) / (count + z**2)
    half = z * (share * (1 - share) * count + z**2 / 4) ** 0.5 / (count + z**2)
    return Estimate(share, min(max(middle - half, 0), share), max(min(middle + half, 1), share))

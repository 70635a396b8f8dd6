"""What is known of one figure, and how well."""

from enum import Enum
from typing import NamedTuple

from autotune.core.arrays import Number

Z_95 = 1.959963984540054
PROMISED = 1e-9  # the relative error of a figure that has no note


class Basis(Enum):
    EXACT = "solved from the rules"
    BOUNDED = "found by iteration, and proven to lie in its interval"
    SAMPLED = "from played games, with a confidence interval"
    ROUGH = "good enough to steer a search, and never reported"
    INFINITE = "shown to be infinite"
    UNDEFINED = "shown to have no value"
    UNKNOWN = "not found out: it may have any value"


class Interval(NamedTuple):
    low: float
    high: float


class Estimate(NamedTuple):
    basis: Basis
    value: Number | None = None
    interval: Interval | None = None
    why: str = ""  # completes "<metric> ...", where there is no value
    doubt: str = ""  # likewise: why the games played can't vouch for it. It then meets no bound

    @property
    def sampled_interval(self) -> Interval | None:
        """A bounded figure's interval lies within the stated precision, and so isn't shown."""
        return self.interval if self.basis is Basis.SAMPLED else None


class NoValue(Exception):
    """A figure can't be given. The message completes "<metric> ...". Raise a subclass."""

    basis = Basis.UNKNOWN

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.basis, why=str(self))


class Infinite(NoValue):
    basis = Basis.INFINITE


class Undefined(NoValue):
    basis = Basis.UNDEFINED


class Unknown(NoValue):
    """Out of reach, or out of time. Unlike the other two, this says nothing about the game."""


class NeedsSolving(Unknown):
    """No number of played games would show it."""

    def __init__(self, why: str = "can't be found by playing.") -> None:
        super().__init__(why)


class InDoubt(Unknown):
    """The games that were played don't show it, but more games may."""

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.basis, why=str(self), doubt=str(self))


def sampled(value: float, low: float, high: float) -> Estimate:
    return Estimate(Basis.SAMPLED, value, Interval(low, high))


def wilson(share: float, count: int, z: float = Z_95) -> Estimate:
    """Wilson's (1927) interval for a share, which stays honest near 0 and 1."""
    middle = (share * count + z**2 / 2) / (count + z**2)
    half = z * (share * (1 - share) * count + z**2 / 4) ** 0.5 / (count + z**2)
    return sampled(share, min(max(middle - half, 0), share), max(min(middle + half, 1), share))

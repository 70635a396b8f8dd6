"""What is known of one figure, and how well."""

from enum import Enum
from typing import NamedTuple

from autotune.core.arrays import Floats, Number, Numbers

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
    # Of a query's sampled answer: what each game adds to its error. That gives a formula's too.
    influence: Floats | None = None

    @property
    def varies(self) -> bool:
        """Whether the games behind a query's answer differ at all."""
        return self.influence is not None and bool(self.influence.any())

    def in_doubt(self, doubt: str) -> "Estimate":
        return self._replace(doubt=doubt or self.doubt)

    def widened(self, z: float) -> "Estimate":
        """If it is sampled, with an interval of so many standard errors."""
        if not (interval := self.sampled_interval):
            return self
        value = float(self.value or 0)
        low, high = (value + z / Z_95 * (end - value) for end in interval)
        return self._replace(interval=Interval(low, high))

    @property
    def sampled_interval(self) -> Interval | None:
        """A bounded figure's interval lies within the stated precision, and so isn't shown."""
        return self.interval if self.basis is Basis.SAMPLED else None


class Distribution(NamedTuple):
    values: Numbers  # rising
    chances: Numbers
    games: int = 0  # that it was sampled from, if it was


class Course(NamedTuple):
    """How a game stands after each of its first moves, from none on."""

    playing: Floats  # the chance that it still goes on
    means: Floats  # by move and counter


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


class BetterPlayed(Unknown):
    """Too large to solve, but so many `games` would do to sample it."""

    def __init__(self, games: int) -> None:
        super().__init__("is out of reach: it takes too many positions to solve.")
        self.games = games


class InDoubt(Unknown):
    """The games that were played don't show it, but more games may."""

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.basis, why=str(self), doubt=str(self))


def within(value: Number, error: float = 0) -> Estimate:
    if not error:
        return Estimate(Basis.EXACT, value)
    return Estimate(Basis.BOUNDED, value, Interval(float(value) - error, float(value) + error))


def sampled(value: float, low: float, high: float) -> Estimate:
    return Estimate(Basis.SAMPLED, value, Interval(low, high))


def wilson(share: float, count: int, z: float = Z_95) -> Estimate:
    """Wilson's (1927) interval for a share, which stays honest near 0 and 1."""
    middle = (share * count + z**2 / 2) / (count + z**2)
    half = z * (share * (1 - share) * count + z**2 / 4) ** 0.5 / (count + z**2)
    return sampled(share, min(max(middle - half, 0), share), max(min(middle + half, 1), share))

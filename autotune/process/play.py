"""How the players choose."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from autotune.process.queries import Query

BEST = "best"
RANDOM = "random"
ALONE = "alone"
CARELESS = Fraction(1, 5)  # the mistakes of a careless player, unless the game gives its own


class PlayAim(NamedTuple):
    """What one player makes the most of, where that is not winning."""

    name: str  # of the metric
    query: Query
    sign: int  # -1 to minimize it


@dataclass(frozen=True)
class Play:
    """The table [play]."""

    styles: tuple[str, ...] = (BEST,)  # by seat
    mistakes: Fraction = Fraction()
    aim: PlayAim | None = None
    # For a board's money to grow in, besides the usual. Whoever gives any wants only the values of
    # best play, and checks that the room was enough. No file sets it.
    headroom: int = 0

    def by(self, *styles: str) -> "Play":
        """With no mistakes. One style is for every seat."""
        return replace(
            self, styles=styles if styles[1:] else styles * len(self.styles), mistakes=Fraction()
        )

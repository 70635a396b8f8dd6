"""How the players choose."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from autotune.process.queries import Query

BEST = "best"
RANDOM = "random"
ALONE = "alone"
STRONG = "strong"
STAY_ON = "stay on "  # and a square: the name of the option to decline its portal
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
    effort: float = 1  # this and the next are of strong play's learning
    seed: int = 1
    is_default: bool = False  # the file gives no style, so strong play may stand in for best play
    why_strong: str = ""  # it has done so. This completes "because ..."
    own_styles: tuple[str, ...] = ()  # the designer's, whether or not they are seated

    @property
    def is_all_best(self) -> bool:
        """Each seat plays its best, be it only as if its pawn were alone."""
        return set(self.styles) <= {BEST, ALONE}

    @property
    def has_own_strong(self) -> bool:
        """The designer has a style of that name, which keeps it."""
        return STRONG in self.own_styles

    @property
    def strong_seats(self) -> list[int]:
        """From 0."""
        seats = [seat for seat, style in enumerate(self.styles) if style == STRONG]
        return [] if self.has_own_strong else seats

    @property
    def may_turn_strong(self) -> bool:
        return self.is_default and not self.has_own_strong

    def turned_strong(self, why: str) -> "Play":
        styles = (STRONG,) * len(self.styles)
        return replace(self, styles=styles, is_default=False, why_strong=why)

    def by(self, *styles: str) -> "Play":
        """With no mistakes. One style is for every seat."""
        by_seat = styles if styles[1:] else styles * len(self.styles)
        return replace(self, styles=by_seat, mistakes=Fraction(), is_default=False, why_strong="")

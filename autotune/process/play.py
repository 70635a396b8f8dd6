"""How the players choose, and what is known of their choices afterwards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple, Protocol

from autotune.core.arrays import Flags, Floats, Ints, Numbers
from autotune.process.queries import Query

if TYPE_CHECKING:
    from autotune.process.chain import Chain

BEST = "best"
RANDOM = "random"
ALONE = "alone"
CARELESS = Fraction(1, 5)  # the mistakes of a careless player, unless the game gives its own


class Aim(NamedTuple):
    """What one player makes the most of, where that is not winning."""

    name: str  # of the metric
    query: Query
    sign: int  # -1 to minimize it


@dataclass(frozen=True)
class Play:
    """The table [play]."""

    styles: tuple[str, ...] = (BEST,)  # by seat
    mistakes: Fraction = Fraction()
    aim: Aim | None = None

    def by(self, *styles: str) -> "Play":
        """With no mistakes. One style is for every seat."""
        return replace(
            self, styles=styles if styles[1:] else styles * len(self.styles), mistakes=Fraction()
        )


class Decisions(NamedTuple):
    """A row for each option of some choices."""

    choice: Ints  # shared by the options of one
    option: Sequence[str]
    share: Floats  # in which it is taken
    worth: Floats | None  # in the aim, if best play follows
    times: Floats  # a game, that the choice comes up
    situation: Mapping[str, Sequence[object]]  # what the player knows, by name


class Chooser(Protocol):
    """What a Chain remembers of the choices that were fixed to make it."""

    @property
    def play(self) -> Play: ...
    @property
    def error(self) -> float:
        """A bound on how far best play, as it was found, falls short in its aim."""

    @property
    def options(self) -> Sequence[str]:
        """The named ones."""

    def replayed(self, play: Play, money: int | None = None) -> "Chain":
        """The same game in other styles, or with other money to spend."""

    def fractions(self, chain: "Chain") -> Numbers:
        """As in `Routes`, with the options' shares."""

    def words(self, option: str) -> str:
        """For a sentence."""

    def could_end(self, states: Ints) -> Flags:
        """Of some states of the Chain: whether any choices at all can end the game from there."""

    def decisions(self, visits: Floats, most: int) -> Decisions:
        """Of the `most` frequent choices, given the visits to the Chain's states."""

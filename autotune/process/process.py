"""The Process: any game as flat tables of nodes and steps. Games make one, and know no solver.

A node is a point of play at which one thing is drawn: a die, a portal's chance, a card. Each of its
steps has a chance, leads to another node, and adds amounts to the tallies. Exactly one step of each
move adds 1 to `moves`. A node at which a move has ended is a *position*.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, Protocol

from autotune.core import limits
from autotune.core.arrays import Numbers
from autotune.core.errors import Clash, InputError
from autotune.core.words import listed, runs
from autotune.process.kernels.draft import Draft
from autotune.process.names import PIECES
from autotune.process.seats import Players, Purse

_LONGEST_NUMBER = 9  # digits; `int` is slow on very long ones


@dataclass(frozen=True)
class Places:
    """The squares, nodes or hexes. Places with no labels go by their numbers."""

    noun: str
    numbers: range
    labels: Sequence[str] = ()
    groups: Mapping[str, Sequence[int]] = field(default_factory=dict)
    is_track: bool = False  # so that a mean of their numbers says how far a pawn has come

    def label(self, place: int) -> str:
        return self.labels[place] if self.labels else str(place)

    @cached_property
    def _by_label(self) -> dict[str, int]:
        return {label: place for place, label in enumerate(self.labels)}

    def find(self, name: str) -> Sequence[int]:
        """The places that a label, a number or a group's name stands for."""
        if name in self._by_label:
            return [self._by_label[name]]
        is_number = not self.labels and name.isdecimal() and len(name) <= _LONGEST_NUMBER
        if is_number and int(name) in self.numbers:
            return [int(name)]
        return self.groups.get(name, [])

    def describe(self, places: Sequence[int]) -> str:
        names = map(self.label, places) if self.labels else runs(places)
        plural = "" if len(places) == 1 else "es" if self.noun == "hex" else "s"
        return f"{self.noun}{plural} {listed(names)}"


class PieceAt(NamedTuple):
    kind: str
    place: int


class Told(NamedTuple):
    """A step in a player's words."""

    result: str  # of the die, if the step is a roll
    events: Sequence[str]


class Narrator(Protocol):
    """How a game puts the nodes and steps of its Process into words."""

    def counters(self, key: int) -> dict[str, int]:
        """What a position remembers besides its place, by name."""

    def name(self, key: int, place: int) -> str: ...

    def tell(self, draft: Draft, step: int) -> Told: ...

    def option(self, code: int) -> tuple[str, str]:
        """Its name; and words for it, if it is one of the named options."""

    def cards(self, name: str) -> Sequence[int]:
        """The outcomes that are cards with this name."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Process:
    file: str
    draft: Draft
    odds: Numbers  # the fractions that the steps' chances are rounded from
    places: Places
    narrator: Narrator
    purse: Purse | None
    players: Players | None
    rolls: int | None = None  # after which the game is over
    times: Mapping[int, Fraction] = field(default_factory=dict)  # the mean, by LOOPED step

    @cached_property
    def pieces(self) -> list[PieceAt]:
        """The portals' mouths, and then the other pieces by their places."""
        lying = self.draft.pieces[: self.draft.filled["pieces"][0]]
        found = [
            PieceAt(kind, place)
            for place, events in zip(lying["place"].tolist(), lying["events"].tolist(), strict=True)
            for bit, kind in enumerate(PIECES)
            if events >> bit & 1
        ]
        return sorted(found, key=lambda piece: 0 if piece.kind == "portal" else piece.place)


def too_large(file: str) -> InputError:
    problem = f"the game has over {limits.STATES:,} positions or {limits.ROWS:,} moves."
    return InputError(file, "", problem, "Use fewer squares, laps or results of the die.")


def too_tangled(file: str, place: int) -> Clash:
    problem = f"a move that lands on {place} can go on in too many ways."
    fix = "Let fewer portals and cards lead to one another, and take costs out of their loops."
    return Clash(file, "portal", problem, fix)

"""The places of a game, and the pieces that lie on them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from autotune.core.words import listed, runs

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

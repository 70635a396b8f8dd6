"""The Chain: any game, as flat arrays of moves. Games build one, and the solver reads one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from autotune.core.words import listed, runs

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Numbers = NDArray[Any]  # floats, or fractions in an exact chain
Number = Any  # one of those


class Ending(IntEnum):
    NONE = 0
    FINISH = 1
    HOLE = 2
    BANKRUPT = 3  # only where the purse is part of the state


class Act(NamedTuple):
    """A piece acts during a move."""

    kind: str
    place: int
    words: str
    times: Fraction | int = 1  # a mean, inside a loop of portals


class Detail(NamedTuple):
    """What rows have in common, and only replays, counts and fractions need."""

    chance: Fraction
    result: str = ""
    distance: int = 0
    route: tuple[Act, ...] = ()


@dataclass(frozen=True)
class Purse:
    start: int | None = None
    on_bankrupt: str = "out"
    win_at: int | None = None


@dataclass(frozen=True)
class Players:
    count: int
    seconds_per_move: float | None


@dataclass(frozen=True)
class Places:
    """The squares, nodes or hexes. Places with no labels go by their numbers."""

    noun: str
    numbers: range
    labels: Sequence[str] = ()
    groups: Mapping[str, Sequence[int]] = field(default_factory=dict)

    def label(self, place: int) -> str:
        return self.labels[place] if self.labels else str(place)

    @cached_property
    def _by_label(self) -> dict[str, int]:
        return {label: place for place, label in enumerate(self.labels)}

    def find(self, name: str) -> Sequence[int]:
        """The places that a label, a number or a group's name stands for."""
        if name in self._by_label:
            return [self._by_label[name]]
        if not self.labels and name.isdecimal() and len(name) < 10 and int(name) in self.numbers:
            return [int(name)]
        return self.groups.get(name, [])

    def describe(self, places: Sequence[int]) -> str:
        names = map(self.label, places) if self.labels else runs(places)
        plural = "" if len(places) == 1 else "es" if self.noun == "hex" else "s"
        return f"{self.noun}{plural} {listed(names)}"


@dataclass(frozen=True, eq=False)
class Chain:
    """A row is one way that a move can go. Rows are sorted by source; endings have none."""

    source: Ints
    target: Ints
    chance: Numbers
    money: Ints  # the change of the balance
    turns: Ints  # 0 if the player rolls again, else 1 and any turns missed
    arrives: Flags  # False if the pawn stays put, so that its square doesn't act
    detail: Ints
    details: Sequence[Detail]

    start: int
    ending: Ints  # this and the next two are by state
    place: Ints
    progress: Ints  # who is ahead in a race

    places: Places
    state_name: Callable[[int], str]
    pieces: Sequence[tuple[str, int]] = ()  # the kind and place of each, as in Act
    purse: Purse | None = None
    players: Players | None = None

    @property
    def size(self) -> int:
        return len(self.ending)

    @property
    def exact(self) -> bool:
        return self.chance.dtype == object

    @cached_property
    def first(self) -> Ints:
        """Where the rows of each state begin."""
        return row_starts(self.source, self.size)

    @cached_property
    def routes(self) -> list[tuple[int, tuple[Act, ...]]]:
        """The details in which a piece acts, by number."""
        return [(i, detail.route) for i, detail in enumerate(self.details) if detail.route]

    def in_fractions(self) -> "Chain":
        chances = np.array([detail.chance for detail in self.details], dtype=object)
        return replace(self, chance=chances[self.detail])

    def at(self, places: Sequence[int]) -> Flags:
        """The states that lie on any of these places."""
        chosen = np.zeros(self.places.numbers.stop, np.bool_)
        chosen[list(places)] = True
        return chosen[self.place]


def row_starts(source: Ints, size: int) -> Ints:
    first = np.zeros(size + 1, np.int64)
    np.cumsum(np.bincount(source, minlength=size), out=first[1:])
    return first


def gather(index: Ints, values: Numbers, size: int) -> Numbers:
    """Sum the values that share an index."""
    if values.dtype != object:
        return np.bincount(index, values, size).astype(np.float64, copy=False)
    sums = np.zeros(size, object)
    np.add.at(sums, index, values)
    return sums

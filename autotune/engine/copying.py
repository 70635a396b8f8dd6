"""Copying a choice from one machine to another, whose Program is the same game compiled otherwise.

Best play is solved on a Program of its own. That tells nothing, and may have only one pawn.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Ints
from autotune.games.hosted.turn import move_counter
from autotune.rules.kernels import codes
from autotune.rules.program import Program
from autotune.rules.stepping import Stepper

# A pawn that is alone keeps these at 0.
_OF_MEETINGS = frozenset(map(move_counter, ("arrives", "blocked", "began", "began_lap")))


class Pairing(NamedTuple):
    stop: int  # of the target
    sources: Ints  # this and the next are cells
    targets: Ints


def choices_in(program: Program) -> list[int]:
    return [int(stop) for stop in np.flatnonzero(program.code["op"] == codes.CHOOSE)]


def _by_name(program: Program, cells: Iterable[int]) -> dict[tuple[str, int], int]:
    """Cells with the same name, or with none, go by their order."""
    seen = Counter[str]()
    named = {}
    for cell in cells:
        name = program.names.get(cell, "")
        named[name, seen[name]] = cell
        seen[name] += 1
    return named


def _position(program: Program, stop: int) -> dict[tuple[str, int], int]:
    """Its cells, but for the one in which a style leaves its pick."""
    counters = range(codes.SEAT + 1, program.own + program.each * program.players)
    live = (cell for cell in program.live_at(stop) if cell != program.code["b"][stop])
    return _by_name(program, [*counters, *live])


class Copier:
    def __init__(self, source: Program, target: Program) -> None:
        self._source = source
        self._target = target
        self._is_lone = target.players < source.players
        numbers = {label: number for number, label in enumerate(target.labels)}
        self.labels = np.array([numbers.get(label, 0) for label in source.labels], np.int64)
        self.pairing = cache(self._pairing_at)

    def _pairing_at(self, stop: int) -> Pairing:
        same_stop = choices_in(self._target)[choices_in(self._source).index(stop)]
        sources = _position(self._source, stop)
        targets = _position(self._target, same_stop)
        left_out = _OF_MEETINGS if self._is_lone else frozenset()
        names = [name for name in targets if name in sources and name[0] not in left_out]
        return Pairing(
            same_stop,
            np.array([sources[name] for name in names], np.int64),
            np.array([targets[name] for name in names], np.int64),
        )

    def copy(self, source: Stepper, target: Stepper) -> None:
        """The source has just gone to its key, so that all its lists lie beyond what is kept."""
        pairing = self.pairing(source.stop)
        old = source.machine
        new = target.machine
        lists = np.arange(old.state["kept"][0], old.state["used"][0])
        shift = new.state["kept"][0] - old.state["kept"][0]
        sources = np.concatenate([pairing.sources, lists])
        tops = old.cells["top"][sources]
        bottoms = old.cells["bottom"][sources]
        tops[bottoms <= codes.EMPTY_LIST] += shift
        is_label = bottoms == codes.IS_LABEL
        tops[is_label] = self.labels[tops[is_label]]
        targets = np.concatenate([pairing.targets, lists + shift])
        new.cells["top"][targets] = tops
        new.cells["bottom"][targets] = bottoms
        new.cells["top"][codes.SEAT] = 1 if self._is_lone else source.seat
        new.state["at"] = pairing.stop
        new.state["used"] = old.state["used"][0] + shift

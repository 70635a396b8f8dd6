"""Playing a round of games on all the cores. Its result doesn't depend on how many those are."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Floats, Ints
from autotune.core.random import new_seed
from autotune.core.records import blank_table, table_of, unfilled_table
from autotune.learner.kernels.choosing import Chooser
from autotune.learner.kernels.network import Examples, Network
from autotune.learner.kernels.practice import (
    NO_ROOM,
    STUCK,
    Drill,
    Notes,
    Progress,
    Step,
    practise,
)
from autotune.learner.seating import Seating
from autotune.process.positions import at_the_start
from autotune.rules.faults import fault_in
from autotune.rules.kernels.positions import packed

_FIRST_STEPS = 4_096  # room, in one part of a round
_FEATURES_A_STEP = 64
_PARTS_A_CORE = 2  # so that the cores finish together


class Round(NamedTuple):
    scores: Floats  # by game and seat
    work: int
    cut: int  # games that were broken off
    examples: Examples


class Stuck(Exception):
    """A game has come to a fault."""


class Gym:
    """Where two networks play one Program. Their weights may change between rounds."""

    def __init__(self, seating: Seating, networks: Sequence[Network], jobs: int) -> None:
        self.seating = seating
        self.networks = networks
        self.jobs = jobs
        self._own = threading.local()
        self._steps = _FIRST_STEPS

    def _choosers(self) -> tuple[np.ndarray, Chooser, Chooser]:
        """This thread's, after the position where a game starts."""
        if not hasattr(self._own, "choosers"):
            machine = at_the_start(self.seating.program)
            start = machine.key[: 8 * packed(machine)].copy()
            choosers = [self.seating.chooser(machine, network) for network in self.networks]
            self._own.choosers = (start, choosers[0], choosers[-1])
        found: tuple[np.ndarray, Chooser, Chooser] = self._own.choosers
        return found

    def begin(
        self, threads: Executor, seed: Sequence[int], seats: Ints, drill: Drill, games: int, learns: bool
    ) -> Callable[[], Round]:
        """Gives a function that waits for the round."""
        parts = min(_PARTS_A_CORE * self.jobs, games)
        cuts = [games * part // parts for part in range(parts + 1)]
        futures = [
            threads.submit(self._play, seed, seats, drill, range(*ends), learns)
            for ends in pairwise(cuts)
        ]
        return lambda: _joined(futures)

    def _play(
        self, seed: Sequence[int], seats: Ints, drill: Drill, games: range, learns: bool
    ) -> Notes:
        start, learner, rival = self._choosers()
        drills = table_of(Drill, [drill])
        drills["first_game"] = drill.first_game + games.start
        seeds = np.repeat(new_seed(*seed), 2)
        steps = self._steps if learns else 0
        while True:
            notes = _new_notes(len(games), len(seats), steps)
            status = practise(seeds, start, learner, rival, seats, drills, notes)
            if status == STUCK:
                raise fault_in(self.seating.program, learner.machine)
            if status != NO_ROOM:
                return notes
            self._steps = steps = 4 * steps


def _new_notes(games: int, seats: int, steps: int) -> Notes:
    return Notes(
        progress=blank_table(Progress, 1),
        scores=np.zeros((games, seats)),
        steps=unfilled_table(Step, steps),
        slots=np.empty(_FEATURES_A_STEP * steps, np.int32),
        amounts=np.empty(_FEATURES_A_STEP * steps, np.float32),
        later=np.zeros(seats),
    )


def _joined(futures: Sequence[Future[Notes]]) -> Round:
    parts = [future.result() for future in futures]
    done = [Progress(*np.asarray(part.progress)[0].tolist()) for part in parts]
    steps = [part.steps[: own.steps] for part, own in zip(parts, done, strict=True)]
    sizes = np.concatenate([np.diff(own["end"], prepend=0) for own in steps])
    examples = Examples(
        first=np.concatenate([[0], np.cumsum(sizes[sizes > 0])]),
        slots=np.concatenate([p.slots[: own.features] for p, own in zip(parts, done, strict=True)]),
        amounts=np.concatenate([p.amounts[: own.features] for p, own in zip(parts, done, strict=True)]),
        values=np.concatenate([own["value"] for own in steps])[sizes > 0],
    )
    scores = np.concatenate([part.scores for part in parts])
    return Round(scores, sum(own.work for own in done), sum(own.cut for own in done), examples)

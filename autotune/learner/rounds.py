"""Playing a round of games on all the cores. Its result doesn't depend on how many those are."""

import threading
from collections.abc import Sequence
from concurrent.futures import Executor
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Floats, Ints
from autotune.core.random import new_seed
from autotune.core.records import blank_table, table_of, unfilled_table
from autotune.learner.kernels.choosing import Weigher
from autotune.learner.kernels.network import Examples, Network
from autotune.learner.kernels.practice import (
    NO_ROOM,
    STUCK,
    Drill,
    Notebook,
    Noted,
    TrailStep,
    practise,
)
from autotune.learner.outlook import Outlook
from autotune.process.positions import at_the_start
from autotune.rules.faults import fault_in
from autotune.rules.kernels.positions import Bytes, packed

_FIRST_STEPS = 4_096  # room, in one part of a round
_FEATURES_A_STEP = 64
_PARTS_A_CORE = 2  # so that the cores finish together


class Round(NamedTuple):
    scores: Floats  # by game and seat
    work: int
    cut: int  # games that were broken off
    examples: Examples


class Gym:
    """Where two networks play one Program. Their weights may change between rounds."""

    def __init__(
        self, outlook: Outlook, networks: Sequence[Network], threads: Executor, jobs: int
    ) -> None:
        self.outlook = outlook
        self.networks = networks
        self.threads = threads
        self.jobs = jobs
        self._own = threading.local()
        self._steps = _FIRST_STEPS

    def _weighers(self) -> tuple[Bytes, Weigher, Weigher]:
        """This thread's, after the position where a game starts."""
        if not hasattr(self._own, "weighers"):
            machine = at_the_start(self.outlook.program)
            start = machine.key[: 8 * packed(machine)].copy()
            weighers = [self.outlook.weigher(machine, network) for network in self.networks]
            self._own.weighers = (start, weighers[0], weighers[-1])
        found: tuple[Bytes, Weigher, Weigher] = self._own.weighers
        return found

    def play(
        self, seed: Sequence[int], seats: Ints, drill: Drill, games: int, learns: bool = False
    ) -> Round:
        """`seats` says who has each. Only if it `learns` has the round any examples."""
        parts = min(_PARTS_A_CORE * self.jobs, games)
        cuts = [games * part // parts for part in range(parts + 1)]
        futures = [
            self.threads.submit(self._play, seed, seats, drill, range(*ends), learns)
            for ends in pairwise(cuts)
        ]
        return _joined([future.result() for future in futures])

    def _play(
        self, seed: Sequence[int], seats: Ints, drill: Drill, games: range, learns: bool
    ) -> Notebook:
        start, learner, rival = self._weighers()
        drills = table_of(Drill, [drill])
        drills["first_game"] = drill.first_game + games.start
        seeds = np.repeat(new_seed(*seed), 2)
        steps = self._steps if learns else 0
        while True:
            notes = _new_notes(len(games), len(seats), steps)
            status = practise(seeds, start, learner, rival, seats, drills, notes)
            if status == STUCK:
                raise fault_in(self.outlook.program, learner.machine)
            if status != NO_ROOM:
                return notes
            self._steps = steps = 4 * steps


def _new_notes(games: int, seats: int, steps: int) -> Notebook:
    return Notebook(
        noted=blank_table(Noted, 1),
        scores=np.zeros((games, seats)),
        steps=unfilled_table(TrailStep, steps),
        slots=np.empty(_FEATURES_A_STEP * steps, np.int32),
        amounts=np.empty(_FEATURES_A_STEP * steps, np.float32),
        later=np.zeros(seats),
    )


def _joined(parts: Sequence[Notebook]) -> Round:
    done = [Noted(*np.asarray(part.noted)[0].tolist()) for part in parts]
    steps = [part.steps[: own.steps] for part, own in zip(parts, done, strict=True)]
    sizes = np.concatenate([np.diff(own["end"], prepend=0) for own in steps])
    examples = Examples(
        first=np.concatenate([[0], np.cumsum(sizes[sizes > 0])]),
        slots=np.concatenate([p.slots[: own.features] for p, own in zip(parts, done, strict=True)]),
        amounts=np.concatenate(
            [p.amounts[: own.features] for p, own in zip(parts, done, strict=True)]
        ),
        values=np.concatenate([own["value"] for own in steps])[sizes > 0],
    )
    scores = np.concatenate([part.scores for part in parts])
    return Round(scores, sum(own.work for own in done), sum(own.cut for own in done), examples)

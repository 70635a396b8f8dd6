"""Driving the compiled annealer: giving it room, and exact figures when it asks for them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags
from autotune.core.bundles import addresses
from autotune.core.errors import Clash
from autotune.core.estimate import Basis, Estimate
from autotune.core.random import Seed, new_seed
from autotune.core.records import Table, table_of, table_over
from autotune.metrics.evaluator import Evaluation
from autotune.search.spaces.kernels.layout import Part
from autotune.search.spaces.shape import Candidate
from autotune.search.steering.guide import Guide
from autotune.search.steering.kernels.asks import AT_SIGHT, EXACT, FULL, QUICK
from autotune.search.steering.kernels.score import SteeredGoal, Steering
from autotune.search.strategies.kernels.anneal import (
    MORE_ROOM,
    NOTHING,
    THE_SOLVER,
    Attempt,
    Merit,
    Mileage,
    RandomWalk,
    Schedule,
    Standpoint,
    anneal,
    score_from_outside,
)
from autotune.search.strategies.kernels.partners import new_notes

_ENDLESS = 1e9  # a rough figure above it comes from the players who walk away from a trap
_NOTES = 256  # steps remembered; more take longer to look through, and go stale
_NEVER = np.zeros(1, np.bool_)
# A candidate's figures by aim, with NaN for no value; or None if it is illegal.
Exact = Callable[[Candidate], Sequence[float] | None]


class Walked(NamedTuple):
    best: Candidate
    miss: float


class Walker:
    """One thread's walks. It also evaluates a candidate roughly."""

    def __init__(
        self,
        guide: Guide,
        names: Sequence[str],
        seed: Seed | None = None,
        others: Sequence[Guide] = (),
    ) -> None:
        """`others` guide the further settings of `across`."""
        self.guide = guide
        self.names = names
        self._guides = [guide, *others]
        own = [one.steering() for one in self._guides]
        self.aims: Table[SteeredGoal] = np.concatenate([one.aims for one in own])  # type: ignore[assignment]
        ends = pairwise(accumulate((len(one.aims) for one in own), initial=0))
        self._steerings: list[Steering] = [
            replace(one, aims=self.aims[first:end])
            for one, (first, end) in zip(own, ends, strict=True)
        ]
        self.home: Candidate | None = None
        self.seed = new_seed(0) if seed is None else seed
        self.scored = 0
        self._notes = new_notes(_NOTES, len(self.aims))

    @property
    def steering(self) -> Steering:
        return self._steerings[0]

    def walk(
        self, start: Candidate, schedule: Schedule, stop: Flags = _NEVER, exact: Exact | None = None
    ) -> Walked:
        shape = self.guide.shape
        walk = self._new_walk(start, schedule)
        while (wanted := anneal(walk, self.steering, stop)) != NOTHING:
            if wanted == MORE_ROOM and self._make_room(walk):
                continue
            values = None
            if wanted == THE_SOLVER and exact:
                values = exact(shape.candidate(walk.new.cells))
            if values is not None:
                self.aims["value"] = values
            if not score_from_outside(walk, values is not None, stop):
                break
        self.scored += int(walk.done["scored"][0])
        return Walked(shape.candidate(walk.best.cells), float(walk.best.merit["miss"][0]))

    def _new_walk(self, start: Candidate, schedule: Schedule) -> RandomWalk:
        shape = self.guide.shape
        cells = shape.cells(start)
        now, new, best = (Standpoint(cells.copy(), table_of(Merit, [Merit()])) for _ in range(3))
        return RandomWalk(
            seed=self.seed,
            layout=shape.layout,
            now=now,
            new=new,
            best=best,
            new_parts=table_over(Part, new.cells),
            home=shape.cells(self.home or start),
            steerings=addresses(self._steerings),
            aims=self.aims,
            values_now=np.zeros(len(self.aims)),
            values_before=np.zeros(len(self.aims)),
            notes=self._notes,
            schedule=table_of(Schedule, [schedule]),
            done=table_of(Mileage, [Mileage()]),
            attempt=table_of(Attempt, [Attempt()]),
        )

    def _make_room(self, walk: RandomWalk) -> bool:
        """False if the candidate is too large to steer."""
        setting = int(walk.attempt["cramped"][0])
        roomier = self._guides[setting].with_more_room(self._steerings[setting])
        if roomier:
            self._steerings[setting] = roomier
            walk.steerings[:] = addresses(self._steerings)
        return bool(roomier)

    def rough(self, candidate: Candidate) -> np.ndarray | None:
        """By aim, with their corrections; NaN where only the solver can tell. None if illegal."""
        aims = self.aims
        if (aims["stage"] >= EXACT).all():
            return np.full(len(aims), np.nan)
        last = FULL if (aims["stage"] == FULL).any() else QUICK
        if not self.walk(candidate, Schedule(AT_SIGHT, last)).miss < math.inf:
            return None
        return np.where(aims["stage"] >= EXACT, np.nan, aims["value"])

    def evaluate(self, candidate: Candidate) -> Evaluation:
        values = self.rough(candidate)
        if values is None or self.steering.status["unused"][0]:
            raise Clash(
                self.guide.shape.game.file, "", "this candidate is illegal.", "Try another."
            )
        unknown = Estimate(Basis.UNKNOWN, why="takes the solver.")
        return Evaluation(
            {
                name: Estimate(Basis.ROUGH, value) if abs(value) < _ENDLESS else unknown
                for name, value in zip(self.names, values.tolist(), strict=False)
            }
        )

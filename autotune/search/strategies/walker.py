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
from autotune.search.steering.kernels.score import Aim, Steering
from autotune.search.strategies.kernels import anneal
from autotune.search.strategies.kernels.anneal import Plan, Progress, Walk
from autotune.search.strategies.kernels.partners import new_notes

_ENDLESS = 1e9  # a rough figure above it comes from the players who walk away from a trap
_NOTES = 256  # steps remembered; more take longer to look through, and go stale
_NEVER = np.zeros(1, np.bool_)
# A candidate's figures by goal, with NaN for no value; or None if it is illegal.
Exact = Callable[[Candidate], Sequence[float] | None]


class Walked(NamedTuple):
    best: Candidate
    miss: float


class Walker:
    """One thread's walks. It is also the Evaluator of rough figures."""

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
        self.aims: Table[Aim] = np.concatenate([one.aims for one in own])  # type: ignore[assignment]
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
        self, start: Candidate, plan: Plan, stop: Flags = _NEVER, exact: Exact | None = None
    ) -> Walked:
        shape = self.guide.shape
        now, new, best = (shape.cells(start) for _ in range(3))
        plans = table_of(Plan, [plan])
        progress = table_of(Progress, [Progress()])
        values_now, values_before = np.zeros((2, len(self.aims)))
        parts = table_over(Part, new)
        notes = self._notes
        walk = Walk(
            self.seed,
            shape.layout,
            now,
            new,
            parts,
            best,
            shape.cells(self.home or start),
            steerings := addresses(self._steerings),
            self.aims,
            values_now,
            values_before,
            notes,
            plans,
            progress,
        )
        while (state := anneal.anneal(walk, self.steering, stop)) != anneal.OVER:
            if state == anneal.WANTS_ROOM:
                setting = int(progress["setting"][0])
                roomier = self._guides[setting].with_more_room(self._steerings[setting])
                self._steerings[setting] = roomier or self._steerings[setting]
                steerings[:] = addresses(self._steerings)
                progress["state"] = state if roomier else anneal.REFUSED
            elif exact and (values := exact(shape.candidate(new))) is not None:
                self.aims["value"] = values
                progress["state"] = anneal.GOT_EXACT
            else:
                progress["state"] = anneal.REFUSED
        self.scored += int(progress["scored"][0])
        return Walked(shape.candidate(best), float(progress["least_miss"][0]))

    def rough(self, candidate: Candidate) -> np.ndarray | None:
        """By goal, with their corrections; NaN where only the solver can tell. None if illegal."""
        aims = self.aims
        if (aims["stage"] >= EXACT).all():
            return np.full(len(aims), np.nan)
        last = FULL if (aims["stage"] == FULL).any() else QUICK
        walked = self.walk(candidate, Plan(AT_SIGHT, last))
        self.scored = self.scored
        return (
            np.where(aims["stage"] >= EXACT, np.nan, aims["value"])
            if walked.miss < math.inf
            else None
        )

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

"""Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) over legal candidates.

The rise that a step is allowed is drawn before the step is scored. So one that already misses by
more on the cheap figures is turned down before the dear ones are found. Where only the solver can
give a figure, the walk stops to ask for it, and then goes on.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from autotune.core.arrays import Flags, Ints
from autotune.core.jit import hot
from autotune.core.random import Seed, uniform
from autotune.core.records import Table
from autotune.process.kernels.draft import DONE, NO_ROOM
from autotune.search.spaces.kernels.layout import Layout, Part
from autotune.search.spaces.kernels.neighbours import copy, step
from autotune.search.steering.kernels.score import (
    EXACT,
    QUICK,
    Steering,
    find_figures,
    miss_and_push,
)

# Where a walk stands when it returns, or is to go on.
STEPPING, OVER, WANTS_ROOM, WANTS_EXACT, GOT_EXACT, REFUSED = range(6)


@dataclass
class Plan:
    first_stage: int  # EXACT leaves compiled scoring out
    last_stage: int
    steps: int
    last_stage_steps: int  # it ends after either
    hot: float
    cold: float
    amount_share: float
    pushing: int
    may_reshape: int


@dataclass
class Progress:
    state: int = STEPPING
    steps: int = 0
    last_stage_steps: int = 0
    scored: int = 0
    allowance: float = math.inf  # for the step that is being scored
    miss: float = math.inf  # this and the next are of where it stands
    energy: float = math.inf
    least_miss: float = math.inf
    least_push: float = math.inf


class Walk(NamedTuple):
    seed: Seed
    layout: Layout
    now: Ints
    new: Ints
    new_parts: Table[Part]  # a view of `new`
    best: Ints
    plan: Table[Plan]  # this and the next have one row
    progress: Table[Progress]


@hot
def anneal(walk: Walk, steering: Steering, stop: Flags) -> int:
    """Walk on from `walk.new`, and keep the best in `walk.best`. Gives the state that it is in."""
    plan, at = walk.plan[0], walk.progress[0]
    while True:
        if at.state == STEPPING and at.scored:
            done = max(
                at.steps / (plan.steps + 1), at.last_stage_steps / (plan.last_stage_steps + 1)
            )
            if stop[0] or at.steps >= plan.steps or at.last_stage_steps > plan.last_stage_steps:
                return OVER
            at.steps += 1
            may_reshape = plan.may_reshape != 0
            if not step(
                walk.seed,
                walk.layout,
                walk.now,
                walk.new,
                walk.new_parts,
                plan.amount_share,
                may_reshape,
            ):
                continue
            heat = plan.hot * math.exp(done * math.log(plan.cold / plan.hot))
            at.allowance = -heat * math.log(1 - uniform(walk.seed))
        miss, push = math.inf, 0.0
        if at.state == GOT_EXACT:
            miss, push = miss_and_push(steering.aims, EXACT)
        elif at.state != REFUSED:
            for stage in range(plan.first_stage, plan.last_stage + 1):
                if (
                    stage > plan.first_stage
                    and math.log1p(miss) > math.log1p(at.miss) + at.allowance
                ):
                    miss = math.inf
                    break
                if stage == EXACT:
                    at.state, at.last_stage_steps = WANTS_EXACT, at.last_stage_steps + 1
                    return WANTS_EXACT
                outcome = find_figures(steering, walk.new, stage)
                if outcome == NO_ROOM:
                    at.state = WANTS_ROOM
                    return WANTS_ROOM
                if outcome != DONE:
                    miss = math.inf
                    break
                at.last_stage_steps += stage == plan.last_stage and stage != QUICK
                miss, push = miss_and_push(steering.aims, stage)
                miss += steering.status[0].unused
        at.state, at.scored = STEPPING, at.scored + 1
        if (
            miss < at.least_miss
            or (miss == at.least_miss and push < at.least_push)
            or at.scored == 1
        ):
            at.least_miss, at.least_push = miss, push
            copy(walk.new, walk.best)
            if not miss and not plan.pushing:
                return OVER
        # The logarithm lets a far-off candidate move as freely as a near one.
        energy = math.log1p(miss) + push
        if energy <= at.energy + at.allowance:
            at.miss, at.energy = miss, energy
            copy(walk.new, walk.now)

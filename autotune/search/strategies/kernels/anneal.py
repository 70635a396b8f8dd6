"""Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) over legal candidates.

The rise that a step is allowed is drawn before the step is scored. So one that already misses by
more on the cheap figures is turned down before the dear ones are found. Where only the solver can
give a figure, the walk stops to ask for it, and then goes on.
"""

import math
from dataclasses import dataclass

from autotune.core.arrays import Flags, Floats, Ints
from autotune.core.bundles import Bundle, like
from autotune.core.jit import hot
from autotune.core.random import Seed, uniform
from autotune.core.records import Table
from autotune.process.kernels.process import DONE, NO_ROOM
from autotune.search.spaces.kernels.layout import Layout, Part
from autotune.search.spaces.kernels.neighbours import copy, put_back, step
from autotune.search.steering.kernels.asks import AT_SIGHT, EXACT, QUICK
from autotune.search.steering.kernels.score import Aim, Steering, find_figures, miss_and_push
from autotune.search.strategies.kernels.partners import NO_NOTE, Notes, add_partner, note_step

# Where a walk stands when it returns, or is to go on.
STEPPING, OVER, WANTS_ROOM, WANTS_EXACT, GOT_EXACT, REFUSED = range(6)
_MOST_PARTNERS = 3  # that one step may take on, one after another; a fourth gains nothing
_PROMISE = 1.5  # times the present miss, which a partner must be foreseen to stay below


@dataclass
class Plan:
    first_stage: int = QUICK  # EXACT leaves compiled scoring out
    last_stage: int = QUICK
    steps: int = 0
    last_stage_steps: int = 0  # it ends after either
    hot: float = 1.0
    cold: float = 1.0
    floor: float = 1.0  # the energy is the logarithm of this and the miss
    amount_share: float = 0.0
    pushing: int = 1  # so that it goes on once nothing is missed
    may_reshape: int = 0
    pushes_at_sight: int = 0  # all that it pushes, so that the push too can turn a step down early
    home_share: float = 0.0  # of the steps, which put a part back


@dataclass
class Progress:
    state: int = STEPPING
    steps: int = 0
    last_stage_steps: int = 0
    scored: int = 0
    note: int = NO_NOTE  # of the step that is being scored
    partners: int = 0  # that it has taken on
    allowance: float = math.inf  # for it
    setting: int = 0  # that wants room
    miss: float = math.inf  # this and the next two are of where the walk stands
    push: float = 0.0
    energy: float = math.inf
    least_miss: float = math.inf
    least_push: float = math.inf


@dataclass(frozen=True, eq=False)
class Walk(Bundle):
    seed: Seed
    layout: Layout
    now: Ints
    new: Ints
    new_parts: Table[Part]  # a view of `new`
    best: Ints
    home: Ints  # the candidate to stay near
    steerings: Ints  # by setting of `across`: their addresses
    aims: Table[Aim]  # of all of them
    values_now: Floats  # by aim
    values_before: Floats  # before the step, or the partner, that is being scored
    notes: Notes
    plan: Table[Plan]  # this and the next have one row
    progress: Table[Progress]


@hot
def anneal(walk: Walk, steering: Steering, stop: Flags) -> int:
    """Walk on from `walk.new`, and keep the best in `walk.best`. Gives the state that it is in."""
    plan = walk.plan[0]
    at = walk.progress[0]
    aims = walk.aims
    notes = walk.notes
    while True:
        if at.state == STEPPING and at.scored:
            if stop[0] or at.steps >= plan.steps or at.last_stage_steps > plan.last_stage_steps:
                return OVER
            at.steps += 1
        if at.state == STEPPING and at.scored and not at.partners:
            new = walk.new
            parts = walk.new_parts
            may_reshape = plan.may_reshape != 0
            seed = walk.seed
            layout = walk.layout
            if plan.home_share and uniform(seed) < plan.home_share:
                if not put_back(seed, layout, walk.now, new, parts, walk.home):
                    continue
            elif not step(seed, layout, walk.now, new, parts, plan.amount_share, may_reshape):
                continue
            at.note = at.steps % len(notes.counts)
            note_step(notes, at.note, walk.now, new)
            for number in range(len(aims)):
                aims[number].value = walk.values_before[number] = walk.values_now[number]
            done = max(at.steps / plan.steps, at.last_stage_steps / (plan.last_stage_steps + 1))
            heat = plan.hot * math.exp(done * math.log(plan.cold / plan.hot))
            at.allowance = -heat * math.log(1 - uniform(walk.seed))
        miss = math.inf
        push = 0.0
        scored = at.state == GOT_EXACT
        if at.state == GOT_EXACT:
            miss, push = miss_and_push(aims, EXACT)
        elif at.state != REFUSED:
            for stage in range(plan.first_stage, plan.last_stage + 1):
                slack = at.allowance + (at.push - push) * plan.pushes_at_sight
                gate = (plan.floor + at.miss) * math.exp(slack) - plan.floor
                if stage > plan.first_stage and miss > gate:
                    miss = math.inf
                    break
                if stage == EXACT:
                    at.state = WANTS_EXACT
                    at.last_stage_steps = at.last_stage_steps + 1
                    return WANTS_EXACT
                outcome = DONE
                unused = 0
                for setting in range(len(walk.steerings)):
                    if outcome == DONE:
                        own = like(steering, walk.steerings[setting])
                        at.setting = setting
                        outcome = find_figures(own, walk.new, stage)
                        unused += own.status[0].unused
                if outcome == NO_ROOM:
                    at.state = WANTS_ROOM
                    return WANTS_ROOM
                scored = outcome == DONE
                if not scored:
                    miss = math.inf
                    break
                at.last_stage_steps += stage == plan.last_stage and stage > QUICK
                miss, push = miss_and_push(aims, stage)
                miss += unused * (stage != AT_SIGHT)
        at.state = STEPPING
        at.scored = at.scored + 1
        if at.scored == 1 or (miss, push) < (at.least_miss, at.least_push):
            at.least_miss = miss
            at.least_push = push
            copy(walk.new, walk.best)
            if not miss and not plan.pushing:
                return OVER
        if at.note != NO_NOTE:
            for number in range(len(aims)):
                effect = aims[number].value - walk.values_before[number]
                scored = scored and abs(effect) < math.inf
                notes.effects[number, at.note] = effect
                walk.values_before[number] = aims[number].value
            notes.counts[at.note] *= scored
        energy = math.log(plan.floor + miss) + push
        partners = at.partners
        at.partners = 0
        if energy <= at.energy + at.allowance:
            at.miss = miss
            at.push = push
            at.energy = energy
            copy(walk.new, walk.now)
            for number in range(len(aims)):
                walk.values_now[number] = aims[number].value
        elif scored and partners < _MOST_PARTNERS:
            below = at.miss * _PROMISE + plan.floor * plan.pushes_at_sight
            layout = walk.layout
            at.note = add_partner(
                notes, aims, plan.last_stage, below, layout, walk.new, walk.new_parts
            )
            at.partners = partners + 1 if at.note != NO_NOTE else 0

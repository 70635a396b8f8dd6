"""Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) over legal candidates.

A walk does the same three things over and over: it scores `walk.new`, it judges it, and it makes
the next one. So whenever it is left, `walk.new` is a candidate that has yet to be scored.

The rise that a step is allowed is drawn before the step is scored. So one that already misses by
more on the cheap figures is turned down before the dear ones are found.
"""

import math
from dataclasses import dataclass

from autotune.core.arrays import Flags, Floats, Ints
from autotune.core.bundles import Bundle, like
from autotune.core.jit import hot, inline, inner
from autotune.core.random import Seed, uniform
from autotune.core.records import Table
from autotune.process.kernels.process import DONE, NO_ROOM
from autotune.search.spaces.kernels.layout import Layout, Part
from autotune.search.spaces.kernels.neighbours import copy, put_back, step
from autotune.search.steering.kernels.asks import AT_SIGHT, EXACT, QUICK
from autotune.search.steering.kernels.score import (
    SteeredGoal,
    Steering,
    find_figures,
    miss_and_push,
)
from autotune.search.strategies.kernels.partners import NO_NOTE, Notes, add_partner, note_step

NOTHING, MORE_ROOM, THE_SOLVER = range(3)  # what it takes to score a candidate
_MOST_PARTNERS = 3  # that one step may take on, one after another; a fourth gains nothing
_PROMISE = 1.5  # times the present miss, which a partner must be foreseen to stay below


@dataclass
class Schedule:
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
class Mileage:
    """How far the walk has come."""

    steps: int = 0
    last_stage_steps: int = 0
    scored: int = 0


@dataclass
class Attempt:
    """The step to `walk.new`."""

    allowance: float = math.inf  # the rise in the energy that it may make
    note: int = NO_NOTE
    partners: int = 0  # that it has taken on
    has_figures: int = 0  # of one stage at least
    cramped: int = 0  # the setting of `across` that wants more room


@dataclass
class Merit:
    miss: float = math.inf
    push: float = 0.0


@dataclass(frozen=True, eq=False)
class Standpoint(Bundle):
    cells: Ints  # a candidate
    merit: Table[Merit]  # one row


@dataclass(frozen=True, eq=False)
class RandomWalk(Bundle):
    seed: Seed
    layout: Layout
    now: Standpoint
    new: Standpoint
    best: Standpoint
    new_parts: Table[Part]  # a view of the cells of `new`
    home: Ints  # the candidate to stay near
    steerings: Ints  # by setting of `across`: their addresses
    aims: Table[SteeredGoal]  # of all of them, with the values of `new`
    values_now: Floats  # by aim
    values_before: Floats  # before the step, or the partner, that is being scored
    notes: Notes
    schedule: Table[Schedule]  # this and the next two have one row
    done: Table[Mileage]
    attempt: Table[Attempt]


@hot
def anneal(walk: RandomWalk, steering: Steering, stop: Flags) -> int:
    """Walk to the end, and give NOTHING; or else give what it takes to score `walk.new`."""
    while True:
        wanted = _score(walk, steering)
        if wanted != NOTHING or not _judge_and_step(walk, stop):
            return wanted


@hot
def score_from_outside(walk: RandomWalk, is_legal: bool, stop: Flags) -> bool:
    """The aims hold the figures of `walk.new`, if it is legal. Gives whether the walk goes on."""
    merit = walk.new.merit[0]
    merit.miss = math.inf
    merit.push = 0.0
    if is_legal:
        merit.miss, merit.push = miss_and_push(walk.aims, EXACT)
    walk.attempt[0].has_figures = is_legal
    return _judge_and_step(walk, stop)


@inline
def _score(walk: RandomWalk, steering: Steering) -> int:
    """Stage by stage. One that is illegal, or turned down early, misses by infinitely much."""
    schedule = walk.schedule[0]
    attempt = walk.attempt[0]
    merit = walk.new.merit[0]
    merit.push = 0.0
    for stage in range(schedule.first_stage, schedule.last_stage + 1):
        if stage > schedule.first_stage and merit.miss > _most_miss(walk):
            merit.miss = math.inf
            break
        if stage == EXACT:
            walk.done[0].last_stage_steps += 1
            return THE_SOLVER
        outcome, unused = _find_figures(walk, steering, stage)
        if outcome == NO_ROOM:
            return MORE_ROOM
        attempt.has_figures = outcome == DONE
        if outcome != DONE:
            merit.miss = math.inf
            break
        if stage == schedule.last_stage and stage > QUICK:
            walk.done[0].last_stage_steps += 1
        merit.miss, merit.push = miss_and_push(walk.aims, stage)
        if stage != AT_SIGHT:
            merit.miss += unused
    return NOTHING


@inline
def _find_figures(walk: RandomWalk, steering: Steering, stage: int) -> tuple[int, int]:
    """In each setting. Gives DONE or why not, and how many placed pieces never act."""
    unused = 0
    for setting in range(len(walk.steerings)):
        own = like(steering, walk.steerings[setting])
        outcome = find_figures(own, walk.new.cells, stage)
        if outcome != DONE:
            walk.attempt[0].cramped = setting
            return outcome, 0
        unused += own.status[0].unused
    return DONE, unused


@inline
def _most_miss(walk: RandomWalk) -> float:
    """With which the step could still be taken."""
    schedule = walk.schedule[0]
    now = walk.now.merit[0]
    rise = walk.attempt[0].allowance
    if schedule.pushes_at_sight:
        rise += now.push - walk.new.merit[0].push
    return (schedule.floor + now.miss) * math.exp(rise) - schedule.floor


@inner
def _judge_and_step(walk: RandomWalk, stop: Flags) -> bool:
    """Keep `walk.new` if it is good enough, and make the next. False once the walk is over."""
    schedule = walk.schedule[0]
    attempt = walk.attempt[0]
    new = walk.new.merit[0]
    best = walk.best.merit[0]
    walk.done[0].scored += 1
    if walk.done[0].scored == 1 or (new.miss, new.push) < (best.miss, best.push):
        _move(walk.best, walk.new)
        if not new.miss and not schedule.pushing:
            return False
    if attempt.note != NO_NOTE:
        _note_effects(walk)
    if _energy(schedule, new) <= _energy(schedule, walk.now.merit[0]) + attempt.allowance:
        _move(walk.now, walk.new)
        for number in range(len(walk.aims)):
            walk.values_now[number] = walk.aims[number].value
    elif _take_a_partner(walk):
        return _count_a_step(walk, stop)
    while _count_a_step(walk, stop):
        if _step_from_now(walk):
            _begin_attempt(walk)
            return True
    return False


@inline
def _energy(schedule: Schedule, merit: Merit) -> float:
    return math.log(schedule.floor + merit.miss) + merit.push


@inline
def _move(standpoint: Standpoint, to: Standpoint) -> None:
    copy(to.cells, standpoint.cells)
    standpoint.merit[0].miss = to.merit[0].miss
    standpoint.merit[0].push = to.merit[0].push


@inline
def _note_effects(walk: RandomWalk) -> None:
    """What the step did to each aim. The note of one that has no figures is struck out."""
    attempt = walk.attempt[0]
    for number in range(len(walk.aims)):
        value = walk.aims[number].value
        effect = value - walk.values_before[number]
        if not abs(effect) < math.inf:
            attempt.has_figures = False
        walk.notes.effects[number, attempt.note] = effect
        walk.values_before[number] = value
    if not attempt.has_figures:
        walk.notes.counts[attempt.note] = 0


@inline
def _take_a_partner(walk: RandomWalk) -> bool:
    """Add an earlier step to `walk.new`, if one promises to make up for its miss."""
    schedule = walk.schedule[0]
    attempt = walk.attempt[0]
    if not attempt.has_figures or attempt.partners == _MOST_PARTNERS:
        return False
    below = walk.now.merit[0].miss * _PROMISE
    if schedule.pushes_at_sight:  # so that it also finds one where nothing is missed
        below += schedule.floor
    attempt.note = add_partner(
        walk.notes,
        walk.aims,
        schedule.last_stage,
        below,
        walk.layout,
        walk.new.cells,
        walk.new_parts,
    )
    attempt.partners += 1
    return attempt.note != NO_NOTE


@inline
def _count_a_step(walk: RandomWalk, stop: Flags) -> bool:
    """False if the schedule, or the clock, allows no more."""
    schedule = walk.schedule[0]
    done = walk.done[0]
    if stop[0] or done.steps >= schedule.steps or done.last_stage_steps > schedule.last_stage_steps:
        return False
    done.steps += 1
    return True


@inline
def _step_from_now(walk: RandomWalk) -> bool:
    """Into `walk.new`. False if no legal step was found."""
    schedule = walk.schedule[0]
    now = walk.now.cells
    new = walk.new.cells
    if schedule.home_share and uniform(walk.seed) < schedule.home_share:
        return put_back(walk.seed, walk.layout, now, new, walk.new_parts, walk.home)
    may_reshape = schedule.may_reshape != 0
    return step(
        walk.seed, walk.layout, now, new, walk.new_parts, schedule.amount_share, may_reshape
    )


@inline
def _begin_attempt(walk: RandomWalk) -> None:
    schedule = walk.schedule[0]
    done = walk.done[0]
    attempt = walk.attempt[0]
    attempt.partners = 0
    attempt.note = done.steps % len(walk.notes.counts)
    note_step(walk.notes, attempt.note, walk.now.cells, walk.new.cells)
    for number in range(len(walk.aims)):
        walk.aims[number].value = walk.values_now[number]
        walk.values_before[number] = walk.values_now[number]
    share = max(
        done.steps / schedule.steps, done.last_stage_steps / (schedule.last_stage_steps + 1)
    )
    heat = schedule.hot * math.exp(share * math.log(schedule.cold / schedule.hot))
    attempt.allowance = -heat * math.log(1 - uniform(walk.seed))

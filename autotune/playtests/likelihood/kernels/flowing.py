"""Chance flows along the quiet steps of a game, as far as a step that a sheet would show."""

from dataclasses import dataclass

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints, SmallInts
from autotune.core.bundles import Bundle
from autotune.core.jit import inline, kernel

_SETTLED = 1e-16  # the most that one more sweep of a loop adds to any state, as a share
_FIRST_ROOM = 256
_LANES = 16  # levels that flow side by side: few enough for the processor's cache
WORK_OF_AN_OUTFLOW = 10  # in steps, for all that is done with it afterwards


@dataclass(frozen=True, eq=False)
class Channels(Bundle):
    first: Ints  # by state: where its steps begin
    target: SmallInts  # this and the next two are by step
    chance: Floats
    is_quiet: Flags
    component: SmallInts  # this and the next two are as in `Components`, of the quiet steps
    order: SmallInts
    cuts: SmallInts
    is_trap: Flags  # by component: no step ever shows again
    waiting: Floats  # this and the next are room, by state, and are left at 0
    visits: Floats
    is_queued: Flags  # room, by component
    queue: SmallInts  # a heap of components, with the latest on top
    queued: Ints  # one entry


@inline
def _pour(channels: Channels, state: int, chance: float) -> None:
    component = channels.component[state]
    if channels.is_trap[component]:
        return
    channels.waiting[state] += chance
    if channels.is_queued[component]:
        return
    channels.is_queued[component] = True
    queue = channels.queue
    at = channels.queued[0]
    channels.queued[0] += 1
    while at and queue[(at - 1) // 2] < component:
        queue[at] = queue[(at - 1) // 2]
        at = (at - 1) // 2
    queue[at] = component


@inline
def _next_component(channels: Channels) -> int:
    queue = channels.queue
    latest = queue[0]
    channels.queued[0] -= 1
    count = channels.queued[0]
    moved = queue[count]
    at = 0
    while 2 * at + 1 < count:
        child = 2 * at + 1
        child += child + 1 < count and queue[child + 1] > queue[child]
        if queue[child] < moved:
            break
        queue[at] = queue[child]
        at = child
    queue[at] = moved
    return int(latest)


@inline
def _leaves(channels: Channels, state: int) -> float:
    """The chance of all its steps, but for the quiet ones that lead straight back."""
    leaves = 0.0
    for step in range(channels.first[state], channels.first[state + 1]):
        if not (channels.is_quiet[step] and channels.target[step] == state):
            leaves += channels.chance[step]
    return leaves


@inline
def _visit(channels: Channels, state: int) -> bool:
    """Pass on what waits there. False if that was next to nothing."""
    visits = channels.waiting[state] / _leaves(channels, state)
    channels.waiting[state] = 0.0
    channels.visits[state] += visits
    for step in range(channels.first[state], channels.first[state + 1]):
        if channels.is_quiet[step] and channels.target[step] != state:
            _pour(channels, channels.target[step], visits * channels.chance[step])
    return bool(visits > _SETTLED * channels.visits[state])


@inline
def _settle(channels: Channels, component: int, most_work: int) -> int:
    """Gives the work."""
    low = channels.cuts[component]
    high = channels.cuts[component + 1]
    work = 0
    is_moving = True
    while is_moving and work <= most_work:
        is_moving = False
        for at in range(high - 1, low - 1, -1):
            state = channels.order[at]
            work += 1
            if channels.waiting[state]:
                is_moving |= _visit(channels, state) and high - low > 1
                work += channels.first[state + 1] - channels.first[state]
    channels.is_queued[component] = False
    return work


@kernel
def flow(
    channels: Channels, groups: Ints, states: Ints, chances: Floats, most_work: int
) -> tuple[Ints, Ints, Floats, int]:
    """Each group has chances on some states, and they are sorted by their groups.

    Gives the group, the step and the chance of each outflow; and the work. Past `most_work` it
    gives up, and the channels are spoilt.
    """
    out_groups = np.empty(_FIRST_ROOM, np.int64)
    out_steps = np.empty(_FIRST_ROOM, np.int64)
    out_chances = np.empty(_FIRST_ROOM)
    count = 0
    work = 0
    for entry in range(len(groups)):
        _pour(channels, states[entry], chances[entry])
        if entry + 1 < len(groups) and groups[entry + 1] == groups[entry]:
            continue
        while channels.queued[0] and work <= most_work:
            component = _next_component(channels)
            work += _settle(channels, component, most_work - work)
            for at in range(channels.cuts[component], channels.cuts[component + 1]):
                state = channels.order[at]
                visits = channels.visits[state]
                channels.visits[state] = 0.0
                channels.waiting[state] = 0.0
                for step in range(channels.first[state], channels.first[state + 1]):
                    if channels.is_quiet[step] or not visits:
                        continue
                    if count == len(out_steps):
                        out_groups = np.concatenate((out_groups, out_groups))
                        out_steps = np.concatenate((out_steps, out_steps))
                        out_chances = np.concatenate((out_chances, out_chances))
                    out_groups[count] = groups[entry]
                    out_steps[count] = step
                    out_chances[count] = visits * channels.chance[step]
                    count += 1
                    work += WORK_OF_AN_OUTFLOW
    return out_groups[:count], out_steps[:count], out_chances[:count], work


@inline
def _visit_abreast(
    channels: Channels, state: int, effect: SmallInts, waiting: Floats, outflows: Floats, low: int
) -> int:
    """Pass on what waits there, at the levels from `low` on. Gives the work of one level."""
    lanes = min(_LANES, outflows.shape[1] - low)
    leaves = _leaves(channels, state)
    work = 1
    for step in range(channels.first[state], channels.first[state + 1]):
        share = channels.chance[step] / leaves
        target = channels.target[step]
        work += 1
        if not channels.is_quiet[step]:
            row = effect[step]
            for lane in range(lanes):
                outflows[row, low + lane] += share * waiting[state, lane]
            work += WORK_OF_AN_OUTFLOW
        elif target != state:
            for lane in range(_LANES):
                waiting[target, lane] += share * waiting[state, lane]
    return work


@kernel
def flow_abreast(
    channels: Channels,
    effect: SmallInts,
    first: Ints,
    states: Ints,
    chances: Floats,
    outflows: Floats,
) -> int:
    """As `flow`, for many levels that have much the same states. Each component must be one state.

    `effect` is by step, and `first` by level. `outflows` gets the chances, by effect and level.
    Gives the work that `flow` would count, so that the same sheets are summed either way.
    """
    levels = len(first) - 1
    waiting = np.zeros((len(channels.order), _LANES))
    work = 0
    for low in range(0, levels, _LANES):
        for level in range(low, min(low + _LANES, levels)):
            for part in range(first[level], first[level + 1]):
                waiting[states[part], level - low] = chances[part]
        for component in range(len(channels.order) - 1, -1, -1):
            state = channels.order[component]
            met = 0
            for lane in range(_LANES):
                met += waiting[state, lane] > 0
            if met and not channels.is_trap[component]:
                work += met * _visit_abreast(channels, state, effect, waiting, outflows, low)
            for lane in range(_LANES):
                waiting[state, lane] = 0.0
    return work

"""The values of a game with choices, and one option in each that achieves them.

Where every way of playing ends the game, `sweeping.py` mostly settles it. Where play can go on for
ever, or for very long, a small change in a sweep proves nothing, and a loop looks as good as the
way out of it. There the whole policy is solved as a chain, and changed until no option improves on
it: one side at a time (Hoffman and Karp, 1966). Stalling never looks like an improvement, so among
equals the loser also puts the end off, and the winner brings it on (Veinott, 1969).
"""

from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints, gather
from autotune.core.clock import checkpoint
from autotune.process.arena import Arena, Policy
from autotune.process.graph import ALL_ROWS, components_from, distances
from autotune.process.reach import closed_classes
from autotune.solver.kernels.best_play import NOISE, Payoffs, keep_staying
from autotune.solver.kernels.sweep import Graph
from autotune.solver.sweeping import sweep_all
from autotune.solver.system import PRECISION, System

_ROUNDS = 25  # after each so many, leads must be four times as clear
_MOST_ROUNDS = 400
_SAME_DELAY = 1e-9


class Unsettled(Exception):
    """Policy iteration went round in a circle, as it can where both sides switch at once."""


class Unbounded(Exception):
    """Play can go on for ever and keep adding to the aim."""


def _graph_of(arena: Arena) -> Graph:
    return Graph(arena.first, arena.target, arena.chance, ALL_ROWS, *arena.parts[:3])


def _staying(arena: Arena, allowed: Flags) -> Flags:
    """The nodes from which the players can keep the game going for ever, by allowed steps."""
    stays = arena.first[1:] > arena.first[:-1]
    keep_staying(_graph_of(arena), arena.owner, allowed, stays)
    return stays


def system_of(
    arena: Arena, live: Flags | None = None, start: int | None = None
) -> tuple[System, Flags]:
    """Under the chances as they stand; and the nodes that are never left."""
    kept = arena.chance != 0
    roots = np.arange(len(arena.owner)) if start is None else np.array([start])
    parts = components_from(roots, arena.first, arena.target, kept)
    checkpoint()
    closed = closed_classes(parts) >= 0
    live = (parts.component >= 0) & ~closed & (True if live is None else live)
    return System(arena.first, arena.target, arena.chance, live, kept, parts), closed


class Values(NamedTuple):
    by_node: Floats
    finite: Flags  # by node. From the others, any play loses without end
    error: float  # of the arithmetic

    @property
    def policy(self) -> Policy:
        return Policy(np.where(self.finite, self.by_node, np.nan), self.error)


def optimize(arena: Arena, allowed: Flags = ALL_ROWS, may_stall: bool = True) -> Values:
    """An endless game is worth nothing more, if it `may_stall`; else it is the worst of all."""
    checkpoint()
    stays = _staying(arena, allowed)
    finite = np.ones(len(arena.owner), np.bool_)
    endless = bool(stays.any())
    safe = None
    if endless and len(arena.gain):
        allowed = allowed if len(allowed) else np.ones(len(arena.target), np.bool_)
        stays = _staying(arena, allowed & (arena.gain == 0)) & may_stall
        finite, allowed, safe = _safe_play(arena, allowed, stays)
    arena.chance[arena.options.steps] = 0
    if len(arena.sign):
        np.copysign(arena.chance, arena.sign, out=arena.chance)
    stakes = Payoffs(arena.owner, arena.sign, arena.gain, allowed, arena.final.copy())
    if (error := sweep_all(_graph_of(arena), stakes, not endless)) < np.inf:
        found = Values(stakes.values, finite, error)
    else:
        found = _iterate(arena, allowed, finite, stays, safe, stakes.values)
    np.abs(arena.chance, out=arena.chance)
    return found


def _safe_play(arena: Arena, allowed: Flags, resting: Flags) -> tuple[Flags, Flags, Ints]:
    """Where play can be sure to end or come to rest; the steps that keep it so; and a policy."""
    source = arena.source
    target = arena.target
    options = arena.options
    drawn = (arena.owner[source] == 0) & (arena.chance != 0)
    goals = resting | (np.diff(arena.first) == 0)
    sure = np.ones(len(resting), np.bool_)
    while True:
        checkpoint()
        open_steps = (drawn | allowed & (arena.owner[source] != 0)) & sure[source] & sure[target]
        away = distances(target[open_steps], source[open_steps], goals)
        still = distances(target[drawn], source[drawn], away < 0) < 0
        if (still == sure).all():
            break
        sure = still
    if (arena.gain[~sure[source] & (drawn | allowed)] > 0).any():
        raise Unbounded
    steps = options.steps
    here = options.nodes[options.choice]
    rests = resting[target[steps]] & (arena.gain[steps] == 0)
    nearer = np.where(resting[here], rests, away[target[steps]] < away[here])
    return sure, allowed & sure[source] & sure[target], options.firsts(nearer & open_steps[steps])


def _switch(arena: Arena, picks: Ints) -> None:
    options = arena.options
    changed = np.zeros(len(options.nodes), np.bool_)
    changed[options.choice[picks]] = True
    arena.chance[options.steps[changed[options.choice]]] = 0
    arena.chance[options.steps[picks]] = arena.sign[options.steps[picks]] if len(arena.sign) else 1


def _iterate(
    arena: Arena, allowed: Flags, finite: Flags, stays: Flags, safe: Ints | None, values: Floats
) -> Values:
    """`values` is a guess."""
    options = arena.options
    source = arena.source
    size = len(finite)
    steps = options.steps
    nodes = options.nodes[options.choice]
    owner = arena.owner[nodes]
    barred = np.where(allowed[steps], 0, np.inf) if len(allowed) else 0
    for done in range(_MOST_ROUNDS):
        checkpoint()
        system, closed = system_of(arena, finite)
        used = arena.chance != 0
        if safe is not None and (lost := closed & finite & (np.diff(arena.first) > 0)).any():
            adding = lost[source] & used & ((arena.gain != 0) | ~stays[source])
            if adding.any():
                if done and (arena.gain[adding] > 0).any():
                    raise Unbounded
                doomed = distances(
                    arena.target[used],
                    source[used],
                    np.bincount(source[adding], minlength=size) > 0,
                )
                _switch(arena, safe[doomed[nodes[safe]] >= 0])
                continue
        next_step = arena.chance * arena.final[arena.target]
        next_step += np.abs(arena.chance) * arena.gain if len(arena.gain) else 0
        values = system.right(gather(source, next_step, size), guess=values) + arena.final
        error = PRECISION * np.abs(values).max() * system.iterates
        worth = owner * arena.worth(values, steps) - barred
        own = used[steps]
        now = gather(options.choice[own], worth[own], len(options.nodes))[options.choice]
        doubt = (2 * error + NOISE * np.abs(values[nodes])) * 4 ** (done // _ROUNDS)
        better = (worth > now + doubt) & (worth == options.most(worth))
        later = np.zeros_like(better)
        if (may := stays[nodes] & (np.abs(values[nodes]) > doubt)).any():
            delay = np.where(
                worth >= now - doubt,
                -owner * arena.worth(system.right(values), steps, False),
                -np.inf,
            )
            now = gather(options.choice[own], delay[own], len(options.nodes))[options.choice]
            later = (
                may & (delay == options.most(delay)) & (delay > now + _SAME_DELAY * (1 + abs(now)))
            )
        for picks in (better & (owner < 0), later & (owner < 0), better, later):
            if picks.any():
                _switch(arena, options.firsts(picks))
                break
        else:
            return Values(values, finite, error)
        if len(arena.sign) and done == _ROUNDS:
            break
    raise Unsettled

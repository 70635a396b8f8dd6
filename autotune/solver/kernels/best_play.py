"""Policy iteration (Howard, 1960) in one strongly connected component after another."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from autotune.core.arrays import Flags, Floats, unsigned, unsigned32
from autotune.core.bundles import Bundle
from autotune.core.jit import hot, inline, inner
from autotune.solver.kernels.sweep import Graph, Small, factor_small, pass_on, rows_of, solve_small

Signs = NDArray[np.int8]
NOISE = 2e-15  # of two values: a smaller lead may be rounding
_FIRST_SWEEPS = 2  # of value iteration, for a first policy. More save less than they cost
_MOST_SWEEPS = 100
_MOST_ROUNDS = 30
_SETTLED = 1e-13


@dataclass(frozen=True, eq=False)
class Payoffs(Bundle):
    """An array that is empty stands for all 1, all 0 or all allowed."""

    owner: Signs  # by node: 1 where the value is made the most of, -1 the least, 0 for a draw
    sign: Signs  # by step: -1 if the value beyond it is the other player's
    gain: Floats  # by step
    allowed: Flags  # by step
    values: Floats  # by node. An ending's is given


@inline
def is_allowed(stakes: Payoffs, step: int) -> bool:
    return not len(stakes.allowed) or bool(stakes.allowed[step])


@inline
def gain_of(stakes: Payoffs, step: int) -> float:
    return float(stakes.gain[step]) if len(stakes.gain) else 0.0


@inline
def _update(graph: Graph, stakes: Payoffs, node: int) -> tuple[float, bool]:
    """A node's value by those beyond it, and whether it now takes another option.

    A step's chance has its sign, as `System` takes it.
    """
    owner = stakes.owner[node]
    values = stakes.values
    total = 0.0
    if not owner:
        for step in rows_of(graph, node):
            chance = graph.chance[step]
            total += chance * values[unsigned32(graph.target[step])] + abs(chance) * gain_of(
                stakes, step
            )
        return total, False
    best = -np.inf
    own = -np.inf
    pick = unsigned(0)
    picked = unsigned(0)
    for step in rows_of(graph, node):
        if is_allowed(stakes, step):
            sign = stakes.sign[step] if len(stakes.sign) else 1
            worth = owner * (gain_of(stakes, step) + sign * values[unsigned32(graph.target[step])])
            best, pick = (worth, step) if worth > best else (best, pick)
            own, picked = (worth, step) if graph.chance[step] else (own, picked)
    if best == -np.inf or best - own <= NOISE * abs(best):
        return owner * own if best > -np.inf else 0.0, False
    if own > -np.inf:
        graph.chance[picked] = 0.0
    graph.chance[pick] = stakes.sign[pick] if len(stakes.sign) else 1
    return owner * best, True


@inner
def _sweep(graph: Graph, stakes: Payoffs, number: int) -> tuple[float, bool]:
    """Gives the largest change of a value, and whether any option changed."""
    largest = 0.0
    changed = False
    for at in range(unsigned(graph.cuts[number]), unsigned(graph.cuts[number + 1])):
        node = unsigned32(graph.order[at])
        value, switched = _update(graph, stakes, node)
        largest = max(largest, abs(value - stakes.values[node]))
        changed = changed | switched
        stakes.values[node] = value
    return largest, changed


@inline
def _evaluate(graph: Graph, small: Small, stakes: Payoffs, number: int) -> bool:
    if not factor_small(graph, small, number):
        return False
    for at in range(unsigned(graph.cuts[number]), unsigned(graph.cuts[number + 1])):
        node = unsigned32(graph.order[at])
        gain = 0.0
        for step in rows_of(graph, node) if len(stakes.gain) else range(unsigned(0), unsigned(0)):
            gain += abs(graph.chance[step]) * stakes.gain[step]
        stakes.values[node] = gain
    pass_on(graph, number, stakes.values, False)
    solve_small(graph, small, number, stakes.values, False)
    return True


@hot
def improve(
    graph: Graph, small: Small, stakes: Payoffs, large: Flags, ends: bool, begin: int, end: int
) -> int:
    """Best play in some components. Gives `end`, or the first that is `large` or too tangled.

    Unless the game `ends` whatever is chosen, it is only a guess, for a full solve to mend.
    """
    for number in range(begin, end):
        if large[number]:
            return number
        node = unsigned32(graph.order[graph.cuts[number]])
        alone = graph.cuts[number + 1] - graph.cuts[number] == 1
        if graph.first[node] == graph.first[node + 1]:
            continue
        for step in rows_of(graph, node):
            alone &= graph.target[step] != node
        for _ in range(1 if alone else _FIRST_SWEEPS):
            _sweep(graph, stakes, number)
        changed = True
        for _ in range(_MOST_ROUNDS * (ends and not alone)):
            if not _evaluate(graph, small, stakes, number):
                break
            changed = _sweep(graph, stakes, number)[1]
            if not changed:
                break
        if changed and not alone:
            if ends:
                return number
            for _ in range(_MOST_SWEEPS):
                if _sweep(graph, stakes, number)[0] < _SETTLED:
                    break
    return end


@hot
def keep_staying(graph: Graph, owner: Signs, allowed: Flags, stays: Flags) -> None:
    """Strike out the nodes from which no choices keep the game among the others for ever.

    A draw stays if all its steps that can happen are allowed and stay, and a choice if one does.
    """
    for number in range(len(graph.cuts) - 1):
        begin = graph.cuts[number]
        count = graph.cuts[number + 1] - graph.cuts[number]
        changed = True
        back = False
        while changed:
            changed = False
            for at in range(count):
                node = unsigned32(graph.order[begin + (count - 1 - at if back else at)])
                if not stays[node]:
                    continue
                some = False
                every = True
                for step in rows_of(graph, node):
                    if owner[node] or graph.chance[step]:
                        holds = stays[unsigned32(graph.target[step])] and (
                            not len(allowed) or allowed[step]
                        )
                        some = some | holds
                        every = every & holds
                stays[node] = some and (every or owner[node] != 0)
                changed |= not stays[node] and count > 1
            back = not back

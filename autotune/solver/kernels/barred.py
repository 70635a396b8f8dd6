"""Best play with an option barred, by branch and bound (Land and Doig, 1960), where no loop is met.

A side can't gain by having fewer options, so a node's old value is a bound on its new one. At a
choice the options are tried from the highest bound down, until the rest can't be better. Most of
the game is then never looked at.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from autotune.core.arrays import Flags, Floats, Ints, SmallInts, unsigned, unsigned32
from autotune.core.bundles import Bundle
from autotune.core.jit import hot, inline
from autotune.solver.kernels.best_play import NOISE, Signs

UNSEEN, ON_THE_PATH, KNOWN = range(3)
_NONE = -1  # in place of a node


@dataclass(frozen=True, eq=False)
class Descent(Bundle):
    """The first fields are an Arena's. Every value is the barred side's, which is `side`."""

    first: Ints
    target: SmallInts
    chance: Floats
    owner: Signs
    gain: Floats
    deed: SmallInts  # by step
    bound: Floats  # by node, as the Arena counts it: the value with nothing barred
    side: int  # 1 or -1, as an owner
    is_barred: Flags  # by deed

    status: NDArray[np.int8]  # this and the next are by node
    value: Floats
    path: SmallInts  # the nodes that wait for a value, each for that of the next
    next_step: Ints  # for each of those: where its steps are taken up again


@inline
def _gain(descent: Descent, step: int) -> float:
    return float(descent.gain[step]) if len(descent.gain) else 0.0


@inline
def _at_own_choice(descent: Descent, node: int) -> int:
    """Sets its value, or gives the node whose value is needed first."""
    best = -np.inf
    hope = -np.inf
    hoped_for = _NONE
    for step in range(unsigned(descent.first[node]), unsigned(descent.first[node + 1])):
        if descent.is_barred[unsigned32(descent.deed[step])]:
            continue
        beyond = unsigned32(descent.target[step])
        if descent.status[beyond] == KNOWN:
            best = max(best, _gain(descent, step) + descent.value[beyond])
            continue
        bound = _gain(descent, step) + descent.side * descent.bound[beyond]
        if bound > hope:
            hope = bound
            hoped_for = descent.target[step]
    if hoped_for != _NONE and hope - NOISE * abs(hope) > best:
        return hoped_for
    descent.value[node] = best
    return _NONE


@inline
def _elsewhere(descent: Descent, node: int, depth: int) -> int:
    """The same for a draw, or for the other side's choice. All that can follow is needed."""
    is_draw = descent.owner[node] == 0
    value = descent.value[node]
    for step in range(unsigned(descent.next_step[depth]), unsigned(descent.first[node + 1])):
        if is_draw and not descent.chance[step]:
            continue
        beyond = unsigned32(descent.target[step])
        if descent.status[beyond] != KNOWN:
            descent.value[node] = value
            descent.next_step[depth] = step
            return int(descent.target[step])
        worth = _gain(descent, step) + descent.value[beyond]
        value = value + descent.chance[step] * worth if is_draw else min(value, worth)
    descent.value[node] = value
    return _NONE


@hot
def descend(descent: Descent, start: int) -> bool:
    """Sets the value of `start`. False if that takes a node's own value, round a loop."""
    depth = -1
    needed = start if descent.status[start] != KNOWN else _NONE
    while needed != _NONE or depth >= 0:
        if needed != _NONE:
            if descent.status[needed] == ON_THE_PATH:
                return False
            depth += 1
            descent.status[needed] = ON_THE_PATH
            descent.value[needed] = np.inf if descent.owner[needed] else 0.0
            descent.path[depth] = needed
            descent.next_step[depth] = descent.first[needed]
        node = descent.path[depth]
        if descent.first[node] == descent.first[node + 1]:
            descent.value[node] = descent.side * descent.bound[node]
            needed = _NONE
        elif descent.owner[node] == descent.side:
            needed = _at_own_choice(descent, node)
        else:
            needed = _elsewhere(descent, node, depth)
        if needed == _NONE:
            descent.status[node] = KNOWN
            depth -= 1
    return True

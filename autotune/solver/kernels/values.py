"""Value iteration in one large component, by Gauss-Seidel sweeps.

It works on a copy that lies in the order of the sweep, which spares most of the waits for memory.
"""

from dataclasses import dataclass

import numpy as np

from autotune.core.arrays import Floats, SmallInts, unsigned32
from autotune.core.bundles import Bundle
from autotune.core.jit import hot, inline, prefetch
from autotune.solver.kernels.best_play import Payoffs, Signs, gain_of, is_allowed
from autotune.solver.kernels.sweep import Graph, rows_of

_AHEAD = 8  # nodes: time enough for memory to answer


@dataclass(frozen=True, eq=False)
class Copy(Bundle):
    """Room for one component. A draw keeps only its steps within it, and a choice its options.

    A step is worth its weight times the value of its target. The rest is known beforehand.
    """

    rank: SmallInts  # by node of the graph: its place in its component
    count: SmallInts  # one number: of the nodes
    first: SmallInts
    owner: Signs
    known: Floats  # by node: the rest of a draw's value
    values: Floats
    target: SmallInts
    weight: Floats
    option_known: Floats  # by step: the rest of an option's worth


def new_copy(nodes: int, steps: int) -> Copy:
    """Pages that are never written cost no memory."""
    return Copy(
        rank=np.empty(nodes, np.int32),
        count=np.zeros(1, np.int32),
        first=np.zeros(nodes + 1, np.int32),
        owner=np.empty(nodes, np.int8),
        known=np.empty(nodes),
        values=np.empty(nodes),
        target=np.empty(steps, np.int32),
        weight=np.empty(steps),
        option_known=np.empty(steps),
    )


@inline
def _sign(stakes: Payoffs, step: int) -> float:
    return float(stakes.sign[step]) if len(stakes.sign) else 1.0


@inline
def _look_ahead(graph: Graph, stakes: Payoffs, at: int) -> None:
    """Ask memory for the nodes that come a little later in the order, and for their steps."""
    if at + 2 * _AHEAD < len(graph.order):
        prefetch(graph.first, graph.order[at + 2 * _AHEAD])
        step = graph.first[graph.order[at + _AHEAD]]
        prefetch(graph.target, step)
        prefetch(graph.chance, step)
        prefetch(stakes.gain, step)


@hot
def copy_component(graph: Graph, stakes: Payoffs, number: int, copy: Copy) -> None:
    begin = graph.cuts[number]
    copy.count[0] = graph.cuts[number + 1] - begin
    for rank in range(copy.count[0]):
        copy.rank[graph.order[begin + rank]] = rank
    used = 0
    for rank in range(copy.count[0]):
        _look_ahead(graph, stakes, begin + rank)
        node = unsigned32(graph.order[begin + rank])
        owner = stakes.owner[node]
        known = 0.0
        for step in rows_of(graph, node):
            if not (is_allowed(stakes, step) if owner else graph.chance[step] != 0):
                continue
            to = unsigned32(graph.target[step])
            is_within = graph.component[to] == number
            weight = owner * _sign(stakes, step) if owner else graph.chance[step]
            rest = (owner if owner else abs(weight)) * gain_of(stakes, step)
            if not is_within:
                rest += weight * stakes.values[to]
            if not owner:
                known += rest
            if owner or is_within:
                copy.target[used] = copy.rank[to] if is_within else rank
                copy.weight[used] = weight if is_within else 0.0
                copy.option_known[used] = rest
                used += 1
        # A choice with no option is worth nothing.
        copy.owner[rank] = owner if used > copy.first[rank] else 0
        copy.known[rank] = known
        copy.values[rank] = stakes.values[node]
        copy.first[rank + 1] = used


@inline
def _steps_of(copy: Copy, node: int) -> range:
    return range(unsigned32(copy.first[node]), unsigned32(copy.first[node + unsigned32(1)]))


@hot
def sweep_values(copy: Copy) -> tuple[float, float]:
    """Gives the largest change of a value, and the largest value."""
    values = copy.values
    change = 0.0
    largest = 0.0
    for node in range(unsigned32(copy.count[0])):
        if copy.owner[node]:
            best = -np.inf
            for step in _steps_of(copy, node):
                beyond = copy.weight[step] * values[unsigned32(copy.target[step])]
                best = max(best, copy.option_known[step] + beyond)
            value = copy.owner[node] * best
        else:
            value = copy.known[node]
            for step in _steps_of(copy, node):
                value += copy.weight[step] * values[unsigned32(copy.target[step])]
        change = max(change, abs(value - values[node]))
        largest = max(largest, abs(value))
        values[node] = value
    return change, largest


@hot
def copy_back(graph: Graph, stakes: Payoffs, number: int, copy: Copy) -> None:
    """Put the values in their places, and take the best option of each choice."""
    begin = graph.cuts[number]
    for rank in range(copy.count[0]):
        stakes.values[graph.order[begin + rank]] = copy.values[rank]
    for rank in range(copy.count[0]):
        if not copy.owner[rank]:
            continue
        node = unsigned32(graph.order[begin + rank])
        option = copy.first[rank]
        best = -np.inf
        pick = rows_of(graph, node).start
        for step in rows_of(graph, node):
            graph.chance[step] = 0.0
            if is_allowed(stakes, step):
                beyond = copy.weight[option] * copy.values[copy.target[option]]
                if copy.option_known[option] + beyond > best:
                    best = copy.option_known[option] + beyond
                    pick = step
                option += 1
        graph.chance[pick] = _sign(stakes, pick)

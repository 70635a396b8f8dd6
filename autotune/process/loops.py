"""Loops inside one move, such as two portals that lead to each other, summed in full.

This is state elimination (Daws, 2004). If a pawn at a node comes back to it with chance q, each way
out is 1 / (1 - q) times as likely as at the first try. Where going round costs money, the sums that
it can come to are followed until a negligible chance is left.
"""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from autotune.core import limits
from autotune.core.clock import checkpoint
from autotune.core.errors import Clash
from autotune.core.words import listed
from autotune.process.graph import components
from autotune.process.kernels.draft import new_draft
from autotune.process.names import COST, CUT, LOOPED
from autotune.process.process import Process, too_tangled

_NEGLIGIBLE = Fraction(1, 10**24)
_MOST_WORK = 10 * limits.WAYS_OF_A_LANDING  # ways, over all the nodes that one landing passes
_ROUND = 100  # the work of following a paid loop once more round, for its ever longer fractions


class _Part(NamedTuple):
    """A step of the old Process, on a way through a loop."""

    step: int
    times: Fraction | None = None  # the mean, if it is part of going round
    cut: bool = False


class _Way(NamedTuple):
    chance: Fraction
    target: int
    parts: tuple[_Part, ...]
    cost: int  # of all its parts

    def then(self, other: "_Way") -> "_Way":
        parts = self.parts + other.parts
        return _Way(self.chance * other.chance, other.target, parts, self.cost + other.cost)


def without_loops(process: Process) -> Process:
    """The same game, in which each node of a loop has a straight path for each way out."""
    draft = process.draft
    nodes = draft.nodes[: draft.filled["nodes"][0]]
    source = np.repeat(np.arange(len(nodes)), nodes["count"])
    target = draft.steps["target"][: len(source)].astype(np.int64)
    inside = nodes["rests"][target] == 0
    component = components(source[inside], target[inside], len(nodes))
    looping = np.unique(source[inside & (component[source] == component[target])]).tolist()
    if len(choices := [node for node in looping if nodes["chooses"][node]]):
        problem = (
            f"a move that lands on {nodes['place'][choices[0]]} can come back to the same choice."
        )
        raise Clash(process.file, "portal", problem, "Point one of the portals elsewhere.")
    unwinder = _Unwinder(process, set(looping))
    return _rewritten(process, {node: unwinder.ways_from(node) for node in looping})


class _Unwinder:
    def __init__(self, process: Process, looping: set[int]) -> None:
        self.process = process
        self.draft = process.draft
        self.looping = looping
        self._known: dict[int, list[_Way]] = {}
        self._open: list[int] = []
        self._work = 0

    def ways_from(self, node: int) -> list[_Way]:
        """Each ends outside the loops, or at a node further up the stack of calls."""
        if node in self._known:
            return self._known[node]
        checkpoint()
        self._work *= bool(self._open)
        self._open.append(node)
        if len(self._open) > limits.HOPS_IN_A_MOVE:
            raise self._too_tangled(node)
        ways: list[_Way] = []
        for way in self._steps(node):
            goes_on = way.target in self.looping and way.target not in self._open
            ways += map(way.then, self.ways_from(way.target)) if goes_on else [way]
        self._open.pop()
        if loops := [way for way in ways if way.target == node]:
            ways = self._unwound(node, loops, [way for way in ways if way.target != node])
        self._work += len(ways)
        if len(ways) > limits.WAYS_OF_A_LANDING or self._work > _MOST_WORK:
            raise self._too_tangled(node)
        if not any(way.target in self.looping for way in ways):
            self._known[node] = ways
        return ways

    def _steps(self, node: int) -> list[_Way]:
        nodes = self.draft.nodes
        steps = self.draft.steps
        return [
            _Way(
                chance=Fraction(self.process.odds[steps["odds"][step]]),
                target=int(steps["target"][step]),
                parts=(_Part(step),),
                cost=int(self.draft.amounts[step, COST]),
            )
            for step in range(nodes["first"][node], nodes["first"][node] + nodes["count"][node])
        ]

    def _unwound(self, node: int, loops: list[_Way], exits: list[_Way]) -> list[_Way]:
        if not exits:
            places = {int(self.draft.steps["place"][p.step]) for way in loops for p in way.parts}
            problem = f"squares {listed(map(str, sorted(places)))} make a loop that can't be left."
            fix = "Point one of them elsewhere, or give a portal a `chance` below 1."
            raise Clash(self.process.file, "portal", problem, fix)
        leave = Fraction(1 - sum(way.chance for way in loops))
        times: dict[int, Fraction] = {}
        for way in loops:
            for part in way.parts:
                often = (1 if part.times is None else part.times) * way.chance / leave
                times[part.step] = times.get(part.step, 0) + often
        cut = any(way.cost or any(part.cut for part in way.parts) for way in loops)
        going_round = tuple(_Part(step, often, cut) for step, often in times.items())
        return [
            _Way(chance / leave, node, going_round, cost).then(way)
            for cost, chance in self._costs(node, loops, leave).items()
            for way in exits
        ]

    def _costs(self, node: int, loops: list[_Way], leave: Fraction) -> dict[int, Fraction]:
        """The chance of each sum that going round can come to."""
        paying = [way for way in loops if way.cost]
        whole = leave + sum(way.chance for way in paying)
        sums: dict[int, Fraction] = {}
        going = {0: Fraction(1)}
        while going:
            last = sum(going.values()) < _NEGLIGIBLE
            after: dict[int, Fraction] = {}
            for cost, chance in going.items():
                sums[cost] = sums.get(cost, 0) + chance * (1 if last else leave / whole)
                for way in () if last else paying:
                    total = cost + way.cost
                    after[total] = after.get(total, 0) + chance * way.chance / whole
            self._work += _ROUND + len(after)
            if self._work > _MOST_WORK:
                raise self._too_tangled(node)
            going = after
        return sums

    def _too_tangled(self, node: int) -> Clash:
        return too_tangled(self.process.file, int(self.draft.nodes["place"][node]))


def _rewritten(process: Process, ways: dict[int, list[_Way]]) -> Process:
    """A way's first step has its chance and its cost, and the others follow for certain."""
    old = process.draft
    node_count = int(old.filled["nodes"][0])
    step_count = int(old.filled["steps"][0])
    parts = Counter({node: sum(len(way.parts) for way in own) for node, own in ways.items()})
    if parts.total() > limits.ROWS // 10:
        raise too_tangled(process.file, int(old.nodes["place"][parts.most_common(1)[0][0]]))
    draft = new_draft(node_count + parts.total(), step_count + parts.total(), 0)
    draft = replace(draft, pieces=old.pieces)
    nodes = np.asarray(draft.nodes)
    steps = np.asarray(draft.steps)
    nodes[:node_count] = old.nodes[:node_count]
    steps[:step_count] = old.steps[:step_count]
    draft.amounts[:step_count] = old.amounts[:step_count]
    certain = len(process.odds)
    odds = [*process.odds, 1]
    times = {}
    for node, own in ways.items():
        checkpoint()
        heads = range(step_count, step_count + len(own))
        nodes["first"][node] = heads.start
        nodes["count"][node] = len(own)
        step_count = heads.stop
        for head, way in zip(heads, own, strict=True):
            step = head
            for index, part in enumerate(way.parts, 1):
                steps[step] = steps[part.step]
                steps["chance"][step] = 1
                steps["odds"][step] = certain
                draft.amounts[step] = old.amounts[part.step]
                draft.amounts[step, COST] = 0
                if part.times is not None:
                    steps["events"][step] |= LOOPED | CUT * part.cut
                    times[step] = part.times
                if index < len(way.parts):
                    nodes["place"][node_count] = nodes["place"][steps["target"][step]]
                    nodes["first"][node_count] = step_count
                    nodes["count"][node_count] = 1
                    steps["target"][step] = node_count
                    step = step_count
                    step_count = step_count + 1
                    node_count = node_count + 1
            steps["chance"][head] = way.chance
            steps["odds"][head] = len(odds)
            draft.amounts[head, COST] = way.cost
            odds.append(way.chance)
    np.asarray(draft.filled)[:] = old.filled
    draft.filled["nodes"] = node_count
    draft.filled["steps"] = step_count
    return replace(process, draft=draft, odds=np.array(odds, object), times=times)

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
from autotune.core.arrays import row_starts
from autotune.core.clock import checkpoint
from autotune.core.errors import Clash
from autotune.core.records import blank_table
from autotune.core.words import listed
from autotune.process.graph import components
from autotune.process.kernels.process import CHOICE, Node
from autotune.process.names import COST, CUT, EFFECT, LOOPED
from autotune.process.pawn_legend import PawnLegend, too_tangled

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


def without_loops(legend: PawnLegend) -> PawnLegend:
    """The same game, in which each node of a loop has a straight path for each way out."""
    nodes = legend.process.nodes
    source = legend.process.source
    target = legend.process.target.astype(np.int64)
    inside = nodes["midway"][target] != 0
    component = components(source[inside], target[inside], len(nodes))
    looping = np.unique(source[inside & (component[source] == component[target])]).tolist()
    if choices := [node for node in looping if nodes["kind"][node] == CHOICE]:
        problem = (
            f"a move that lands on {nodes['place'][choices[0]]} can come back to the same choice."
        )
        raise Clash(legend.file, "portal", problem, "Point one of the portals elsewhere.")
    unwinder = _Unwinder(legend, set(looping))
    return _rewritten(legend, {node: unwinder.ways_from(node) for node in looping})


class _Unwinder:
    def __init__(self, legend: PawnLegend, looping: set[int]) -> None:
        self.legend = legend
        self.process = legend.process
        self.looping = looping
        self._known: dict[int, list[_Way]] = {}
        self._open: list[int] = []
        self._work = 0

    def ways_from(self, node: int) -> list[_Way]:
        """Each ends outside the loops, or at a node further up the stack of calls."""
        if node in self._known:
            return self._known[node]
        checkpoint()
        if not self._open:
            self._work = 0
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
        process = self.process
        return [
            _Way(
                chance=Fraction(self.legend.odds[process.deeds["odds"][step]]),
                target=int(process.target[step]),
                parts=(_Part(step),),
                cost=int(process.amounts[step, COST]),
            )
            for step in range(process.first[node], process.first[node + 1])
        ]

    def _unwound(self, node: int, loops: list[_Way], exits: list[_Way]) -> list[_Way]:
        if not exits:
            places = {int(self.process.deeds["place"][p.step]) for way in loops for p in way.parts}
            problem = f"squares {listed(map(str, sorted(places)))} make a loop that can't be left."
            steps = [part.step for way in loops for part in way.parts]
            if (self.process.deeds["events"][steps] & EFFECT).any():
                fix = "Let an effect move the pawn elsewhere, or put it there with `square = ...`."
                raise Clash(self.legend.file, "effects", problem, fix)
            fix = "Point one of them elsewhere, or give a portal a `chance` below 1."
            raise Clash(self.legend.file, "portal", problem, fix)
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
        return too_tangled(self.legend.file, int(self.process.nodes["place"][node]))


class _Step(NamedTuple):
    """One of the new Process."""

    source: int
    target: int
    part: _Part
    odds: int
    cost: int


def _rewritten(legend: PawnLegend, ways: dict[int, list[_Way]]) -> PawnLegend:
    """A way's first step has its chance and its cost, and the others follow for certain."""
    old = legend.process
    parts = Counter({node: sum(len(way.parts) for way in own) for node, own in ways.items()})
    if parts.total() > limits.ROWS // 10:
        raise too_tangled(legend.file, int(old.nodes["place"][parts.most_common(1)[0][0]]))
    certain = len(legend.odds)
    odds = [*legend.odds, 1]
    places = list[int]()  # of the new nodes
    added = list[_Step]()
    for node, own in ways.items():
        checkpoint()
        for way in own:
            next_node = len(old.nodes) + len(places)
            between = range(next_node, next_node + len(way.parts) - 1)
            places += (old.nodes["place"][old.target[part.step]] for part in way.parts[:-1])
            targets = [*between, int(old.target[way.parts[-1].step])]
            added.append(_Step(node, targets[0], way.parts[0], len(odds), way.cost))
            odds.append(way.chance)
            for source, target, part in zip(between, targets[1:], way.parts[1:], strict=True):
                added.append(_Step(source, target, part, certain, 0))
    return _with_steps(replace(legend, odds=np.array(odds, object)), added, places)


def _with_steps(legend: PawnLegend, added: list[_Step], places: list[int]) -> PawnLegend:
    """They take the place of their nodes' own. `places` are those of the nodes that are new."""
    old = legend.process
    nodes = blank_table(Node, len(old.nodes) + len(places))
    np.asarray(nodes)[: len(old.nodes)] = old.nodes
    nodes["place"][len(old.nodes) :] = places
    nodes["midway"][len(old.nodes) :] = True
    sources = [step.source for step in added]
    kept = np.flatnonzero(~np.isin(old.source, sources))
    source = np.append(old.source[kept], sources)
    order = np.argsort(source, kind="stable")
    copied = np.append(kept, [step.part.step for step in added])[order]
    target = old.target[copied]
    chance = old.chance[copied]
    deeds = old.deeds[copied]
    amounts = old.amounts[copied]
    new = np.argsort(order)[len(kept) :]
    target[new] = [step.target for step in added]
    chance[new] = [float(legend.odds[step.odds]) for step in added]
    deeds["odds"][new] = [step.odds for step in added]
    amounts[new, COST] = [step.cost for step in added]
    times = {}
    for number, step in zip(new.tolist(), added, strict=True):
        if step.part.times is not None:
            deeds["events"][number] |= LOOPED | CUT if step.part.cut else LOOPED
            times[number] = step.part.times
    process = replace(
        old,
        nodes=nodes,
        first=row_starts(source, len(nodes)),
        target=target,
        chance=chance,
        deed=np.arange(len(target), dtype=np.int32),
        deeds=deeds,
        amounts=amounts,
    )
    return replace(legend, process=process, times=times)

"""The Process: any game as flat tables of nodes and steps, and the loop that lists them.

A *node* is a point of play at which one thing is drawn or chosen. Each of its *steps* has a chance
and leads to another node. What happens on a step is its *deed*, which steps may share.

A *lister* knows a kind of game: where play begins, and what the steps of a node are. Only it can
read a node's key, or the row of a deed.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import numpy as np

from autotune.core.arrays import Floats, Ints, SmallInts, unsigned
from autotune.core.bundles import Bundle, by_bundle
from autotune.core.jit import hot, inline
from autotune.core.records import Small, Table, Tiny, blank_table
from autotune.process.kernels.keys import Keys, copy_keys, count_of, forget, new_keys
from autotune.process.names import TALLIES

# How listing can turn out. It is STUCK at a node whose steps the lister can't give.
DONE, NO_ROOM, STUCK, UNFINISHED = range(4)
DRAW, CHOICE, STYLED_CHOICE = range(3)  # the kinds of node
WORK_OF_A_STEP = 10  # by a lister that is no interpreter, in instructions that take as long
Deed = TypeVar("Deed")


@dataclass
class Node:
    """A lister leaves at 0 what means nothing in its kind of game."""

    total: float  # what its chances are fractions of; 0 if that is not known
    place: Small
    progress: Small  # who is ahead in a race
    kind: Tiny  # at a choice, each step is an option
    ending: Tiny  # an `Ending`
    seat: Tiny  # whose turn it is, from 0
    winner: Tiny  # at an ending: counted from that seat, or NOBODY
    midway: Tiny  # it lies within a move. Any other node is a *position*
    swappable: Tiny  # a piece that is put on its place changes its steps, and no other node's


@dataclass
class Filled:
    start: int  # a node
    stepped: int  # nodes; the next is the one at hand
    closed: int  # nodes whose steps are all written
    steps: int
    work: int


@dataclass(frozen=True, eq=False)
class Process(Bundle, Generic[Deed]):
    keys: Keys  # they number the nodes
    nodes: Table[Node]
    first: Ints  # by node: where its steps begin
    target: SmallInts  # this and the next two are by step
    chance: Floats
    deed: SmallInts
    deeds: Table[Deed]
    amounts: Ints  # by deed, and each of `TALLIES`
    filled: Table[Filled]  # one row

    @property
    def source(self) -> Ints:
        """By step."""
        return np.repeat(np.arange(len(self.nodes)), np.diff(self.first))

    def trimmed(self, deeds: int) -> "Process[Deed]":
        """Without the room that listing has left over."""
        nodes = int(self.keys.counted[0])
        steps = int(self.filled["steps"][0])
        return replace(
            self,
            nodes=self.nodes[:nodes],
            first=self.first[: nodes + 1],
            target=self.target[:steps],
            chance=self.chance[:steps],
            deed=self.deed[:steps],
            deeds=self.deeds[:deeds],
            amounts=self.amounts[:deeds],
        )

    def take_over(self, old: "Process[Deed]") -> None:
        """To go on where a trimmed one ran out of room. The lister sees to the deeds' rows."""
        closed = int(old.filled["closed"][0])
        steps = int(old.first[closed])
        copy_keys(old.keys, self.keys)
        np.asarray(self.nodes)[: len(old.nodes)] = old.nodes
        self.first[: closed + 1] = old.first[: closed + 1]
        self.target[:steps] = old.target[:steps]
        self.chance[:steps] = old.chance[:steps]
        self.deed[:steps] = old.deed[:steps]
        self.amounts[: len(old.amounts)] = old.amounts
        np.asarray(self.filled)[:] = old.filled
        self.filled["stepped"] = closed
        self.filled["steps"] = steps

    def without_index(self) -> "Process[Deed]":
        """It takes less memory, but can't look a key up."""
        return replace(self, keys=replace(self.keys, slots=np.zeros(1, np.uint64)))


def new_process(nodes: int, words: int, steps: int, deeds: Table[Deed]) -> Process[Deed]:
    """Room for so many nodes, words of their keys, and steps. It costs nothing until written."""
    return Process(
        keys=new_keys(nodes, words),
        nodes=blank_table(Node, nodes),
        first=np.zeros(nodes + 1, np.int64),
        target=np.empty(steps, np.int32),
        chance=np.empty(steps),
        deed=np.empty(steps, np.int32),
        deeds=deeds,
        amounts=np.zeros((len(deeds), len(TALLIES)), np.int64),
        filled=blank_table(Filled, 1),
    )


@inline
def clear(process: Process[Deed]) -> None:
    """So that it can be listed anew."""
    forget(process.keys)
    filled = process.filled[0]
    filled.stepped = 0
    filled.closed = 0
    filled.steps = 0
    filled.work = 0


@inline
def steps_of(process: Process[Deed], node: int) -> range:
    first = process.first
    return range(unsigned(first[unsigned(node)]), unsigned(first[unsigned(node + 1)]))


@inline
def add_step(process: Process[Deed], target: int, deed: int, chance: float) -> bool:
    """To the first node that is not closed. False if there is no room."""
    filled = process.filled[0]
    if filled.steps == len(process.target):
        return False
    step = unsigned(filled.steps)
    process.target[step] = target
    process.deed[step] = deed
    process.chance[step] = chance
    filled.steps += 1
    return True


@inline
def close_node(process: Process[Deed]) -> None:
    filled = process.filled[0]
    filled.closed += 1
    process.first[unsigned(filled.closed)] = filled.steps


# A lister's two kernels, by its class. Each gives DONE, or why it can't go on.
BEGINS: dict[type, Callable[[Any, Any], int]] = {}  # adds the first nodes
STEPS: dict[type, Callable[[Any, Any, int], int]] = {}  # notes a node, and writes its steps
_begin = by_bundle(BEGINS)
_step = by_bundle(STEPS)


@hot
def list_nodes(lister: Bundle, process: Process[Deed], work: int) -> int:
    """Breadth first. It is UNFINISHED once so much `work` is done in all, and can go on later."""
    filled = process.filled[0]
    status: int = DONE if count_of(process.keys) else _begin(lister, process)
    while status == DONE and filled.stepped < count_of(process.keys):
        if filled.work > work:
            return UNFINISHED
        status = _step(lister, process, filled.stepped)
        filled.stepped += status == DONE
    return status

"""Room in which a game's rules write the nodes and steps of a Process."""

from dataclasses import dataclass

import numpy as np

from autotune.core.arrays import Ints, SmallInts
from autotune.core.bundles import Bundle
from autotune.core.jit import inline
from autotune.core.records import Small, Table, blank_table
from autotune.process.names import TALLIES

# How writing a Process, or following its moves, can turn out.
DONE, NO_ROOM, TANGLED = range(3)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing (Knuth, section 6.4)


@dataclass
class Node:
    """A point of play, at which one draw decides the next step."""

    key: int  # all that the rules need to go on from here; only they can read it
    progress: int  # who is ahead in a race
    place: Small
    ending: Small
    rests: Small  # a position: one move has ended here, and the next begins
    swappable: Small  # a piece that is put on its place changes its steps, and no other node's
    first: Small  # of its steps
    count: Small
    bucket: Small  # its entry in the index
    chooses: Small  # not 0 at a choice. Each of its steps is an option, with a chance of 1


@dataclass
class Step:
    chance: float
    target: Small
    place: Small  # where its events happen
    events: Small
    odds: Small  # which of the game's fractions its chance is
    outcome: Small  # which result, portal or card it is, for the game to put into words
    option: Small  # and which option, at a choice


@dataclass
class Piece:
    """The pieces that lie on one place."""

    place: int
    events: int  # a bit for each kind
    placed: int  # by the search


@dataclass
class Filled:
    nodes: int
    steps: int
    pieces: int
    start: int  # the node


@dataclass(frozen=True, eq=False)
class Draft(Bundle):
    nodes: Table[Node]
    steps: Table[Step]
    amounts: Ints  # by step and tally
    pieces: Table[Piece]
    buckets: SmallInts  # a hash table of the nodes by key; its size is a power of 2
    filled: Table[Filled]  # one row


def new_draft(nodes: int, steps: int, pieces: int) -> Draft:
    return Draft(
        nodes=blank_table(Node, nodes),
        steps=blank_table(Step, steps),
        amounts=np.zeros((steps, len(TALLIES)), np.int64),
        pieces=blank_table(Piece, pieces),
        buckets=np.zeros(2 << nodes.bit_length(), np.int32),
        filled=blank_table(Filled, 1),
    )


@inline
def node_for(draft: Draft, key: int) -> int:
    """The node with this key, which is added if it is new. The caller sees to the room.

    A bucket counts only if its node points back at it, so the table never has to be cleared.
    """
    filled = draft.filled[0]
    last = len(draft.buckets) - 1
    bucket = int(np.int64(np.uint64(key) * _GOLDEN >> np.uint64(32))) & last
    while True:
        number = int(np.int64(draft.buckets[bucket]))
        if number >= filled.nodes or draft.nodes[number].bucket != bucket:
            break
        if draft.nodes[number].key == key:
            return number
        bucket = (bucket + 1) & last
    node = draft.nodes[filled.nodes]
    draft.buckets[bucket] = filled.nodes
    node.key = key
    node.bucket = bucket
    node.count = 0
    node.chooses = 0
    filled.nodes += 1
    return filled.nodes - 1

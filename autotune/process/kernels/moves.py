"""Following the steps of a Process from each position to the next: the rows of a Chain."""

from dataclasses import dataclass

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Floats, Ints, signed, unsigned, unsigned32
from autotune.core.bundles import Bundle
from autotune.core.jit import hot, inline
from autotune.core.records import Small, Table, blank_table
from autotune.process.kernels.pawn import PawnDeed
from autotune.process.kernels.process import DONE, NO_ROOM, STUCK, Process, steps_of
from autotune.process.names import DECK, LOOPED, MOVE, MOVE_AGAIN, PORTAL, TALLIES

NO_LEG = -1
MIDWAY = -1  # in place of a state
_HOPS = PORTAL | DECK | MOVE | MOVE_AGAIN


@dataclass
class Leg:
    """A deed in the course of a move. It links back to the leg before, and so tells the route."""

    deed: Small
    after: Small


@dataclass
class Midway:
    """How far a move has come at the end of a leg."""

    chance: float
    node: Small
    hops: Small


@dataclass
class RowCounts:
    states: int
    rows: int
    node: int  # where the trouble is, if there is any


@dataclass(frozen=True, eq=False)
class Rows(Bundle):
    """A state is a position, and a row is one way that a move from it can go."""

    node: Ints  # by state
    state: Ints  # by node
    first: Ints  # by state: where its rows begin
    first_leg: Ints  # and its legs
    target: Ints
    chance: Floats
    amounts: Ints  # by tally and row
    last_leg: Table[Leg]  # by row
    legs: Table[Leg]  # those that end between positions
    midway: Table[Midway]  # this and the next are by leg
    so_far: Ints  # the amounts
    counted: Table[RowCounts]  # one row


def new_rows(nodes: int, rows: int, legs: int) -> Rows:
    return Rows(
        node=np.zeros(nodes, np.int64),
        state=np.zeros(nodes, np.int64),
        first=np.zeros(nodes + 1, np.int64),
        first_leg=np.zeros(nodes + 1, np.int64),
        target=np.zeros(rows, np.int64),
        chance=np.zeros(rows),
        amounts=np.zeros((len(TALLIES), rows), np.int64),
        last_leg=blank_table(Leg, rows),
        legs=blank_table(Leg, legs),
        midway=blank_table(Midway, legs),
        so_far=np.zeros((legs, len(TALLIES)), np.int64),
        counted=blank_table(RowCounts, 1),
    )


@inline
def _count(process: Process[PawnDeed], node: int) -> int:
    return signed(process.first[unsigned(node + 1)] - process.first[unsigned(node)])


@hot
def follow_moves(process: Process[PawnDeed], nodes: int, rows: Rows, negligible: float) -> int:
    """Walk breadth first from each position among so many `nodes`, until every way is at another.

    Ways whose chance falls below `negligible` are dropped. With 0, it is STUCK in a loop.
    """
    counted = rows.counted[0]
    states = 0
    for node in range(nodes):
        rows.state[node] = MIDWAY if process.nodes[node].midway else states
        if not process.nodes[node].midway:
            rows.node[states] = node
            states += 1
    row = 0
    legs = 0
    for state in range(states):
        rows.first[state] = row
        rows.first_leg[state] = legs
        node = signed(rows.node[state])
        leg = NO_LEG
        waiting = legs
        chance = 1.0
        hops = 0
        most = row + legs + limits.WAYS_OF_A_LANDING * _count(process, node)
        while True:
            count = _count(process, node)
            if row + count > len(rows.target) or legs + count > len(rows.legs):
                return NO_ROOM
            for step in steps_of(process, node):
                target = unsigned32(process.target[step])
                deed = unsigned32(process.deed[step])
                onward = chance * process.chance[step]
                if rows.state[target] != MIDWAY:
                    rows.target[unsigned(row)] = rows.state[target]
                    rows.chance[unsigned(row)] = onward
                    rows.last_leg[unsigned(row)].deed = deed
                    rows.last_leg[unsigned(row)].after = leg
                    for tally in range(len(TALLIES)):
                        before = rows.so_far[unsigned(leg), tally] if leg != NO_LEG else 0
                        rows.amounts[tally, unsigned(row)] = before + process.amounts[deed, tally]
                    row += 1
                elif onward >= negligible:
                    events = process.deeds[deed].events
                    rows.legs[legs].deed = deed
                    rows.legs[legs].after = leg
                    rows.midway[legs].chance = onward
                    rows.midway[legs].node = target
                    rows.midway[legs].hops = hops + (events & _HOPS != 0 and not events & LOOPED)
                    for tally in range(len(TALLIES)):
                        before = rows.so_far[unsigned(leg), tally] if leg != NO_LEG else 0
                        rows.so_far[legs, tally] = before + process.amounts[deed, tally]
                    legs += 1
            if waiting == legs:
                break
            leg = waiting
            waiting += 1
            node = signed(rows.midway[leg].node)
            chance = rows.midway[leg].chance
            hops = rows.midway[leg].hops
            if hops > limits.HOPS_IN_A_MOVE or row + legs > most:
                counted.node = node
                return STUCK
    rows.first[states] = row
    rows.first_leg[states] = legs
    counted.states = states
    counted.rows = row
    return DONE

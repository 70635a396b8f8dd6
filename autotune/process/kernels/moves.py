"""Following the steps of a Process from each position to the next: the rows of a Chain."""

from dataclasses import dataclass

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Floats, Ints
from autotune.core.bundles import Bundle
from autotune.core.jit import hot
from autotune.core.records import Small, Table, blank_table
from autotune.process.kernels.draft import DONE, NO_ROOM, TANGLED, Draft
from autotune.process.names import DECK, LOOPED, MOVE, MOVE_AGAIN, PORTAL, TALLIES

NO_LEG = -1
_HOPS = PORTAL | DECK | MOVE | MOVE_AGAIN


@dataclass
class Leg:
    """A step in the course of a move. It links back to the leg before, and so tells the route."""

    step: Small
    after: Small


@dataclass
class Midway:
    """How far a move has come at the end of a leg."""

    chance: float
    hops: int


@dataclass
class Counted:
    states: int
    rows: int
    legs: int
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
    counted: Table[Counted]  # one row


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
        counted=blank_table(Counted, 1),
    )


@hot
def follow_moves(draft: Draft, rows: Rows, negligible: float) -> int:
    """Walk breadth first from each position until every way has reached another.

    Ways whose chance falls below `negligible` are dropped. With 0, a loop is TANGLED.
    """
    counted = rows.counted[0]
    states = 0
    for number in range(draft.filled[0].nodes):
        if draft.nodes[number].rests:
            rows.node[states] = number
            rows.state[number] = states
            states += 1
    row = legs = 0
    for state in range(states):
        rows.first[state] = row
        rows.first_leg[state] = legs
        node = draft.nodes[rows.node[state]]
        leg = NO_LEG
        waiting = legs
        chance = 1.0
        hops = 0
        most = row + legs + limits.WAYS_OF_A_LANDING * node.count
        while True:
            if row + node.count > len(rows.target) or legs + node.count > len(rows.legs):
                return NO_ROOM
            for number in range(node.first, node.first + node.count):
                step = draft.steps[number]
                if draft.nodes[step.target].rests:
                    rows.target[row] = rows.state[step.target]
                    rows.chance[row] = chance * step.chance
                    rows.last_leg[row].step = number
                    rows.last_leg[row].after = leg
                    for tally in range(len(TALLIES)):
                        before = rows.so_far[leg, tally] if leg != NO_LEG else 0
                        rows.amounts[tally, row] = before + draft.amounts[number, tally]
                    row += 1
                elif chance * step.chance >= negligible:
                    rows.legs[legs].step = number
                    rows.legs[legs].after = leg
                    hop = step.events & _HOPS != 0 and not step.events & LOOPED
                    rows.midway[legs].chance = chance * step.chance
                    rows.midway[legs].hops = hops + hop
                    for tally in range(len(TALLIES)):
                        before = rows.so_far[leg, tally] if leg != NO_LEG else 0
                        rows.so_far[legs, tally] = before + draft.amounts[number, tally]
                    legs += 1
            if waiting == legs:
                break
            leg = waiting
            waiting = waiting + 1
            counted.node = draft.steps[rows.legs[leg].step].target
            node = draft.nodes[counted.node]
            chance = rows.midway[leg].chance
            hops = rows.midway[leg].hops
            if hops > limits.HOPS_IN_A_MOVE or row + legs > most:
                return TANGLED
    rows.first[states] = row
    rows.first_leg[states] = legs
    counted.states = states
    counted.rows = row
    counted.legs = legs
    return DONE

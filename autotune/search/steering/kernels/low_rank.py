"""A board's means from those of the bare board, by Woodbury's (1950) identity.

A piece swaps the steps of the landing nodes on its square. The rules say what the new steps are,
and this follows them until they are back among the bare board's nodes. A swapped node then trades
the rest of a bare game from itself for that from where its steps lead. With N[a, b] the bare
game's visits to b from a, the visits x to the k nodes that lead somewhere new solve

    sum over i of x[i] * (N[i, j] - sum over i's legs of chance * N[target, j]) = N[start, j]

whatever the size of the board.
"""

from dataclasses import dataclass

import numpy as np

from autotune.core.arrays import Floats, Ints, unsigned, unsigned32
from autotune.core.bundles import Bundle
from autotune.core.jit import inline, inner
from autotune.core.records import Table
from autotune.games.kernels.steps import PawnLister, add_steps, list_pieces
from autotune.process.kernels.pawn import PawnDeed
from autotune.process.kernels.process import DONE, NO_ROOM, STUCK, Process
from autotune.process.names import ANY_PIECE, MOVES, TALLIES
from autotune.search.steering.kernels.means import NEVER, Means, clear_means, count_acts

_LEAST_PIVOT = 1e-9  # below it, the board has a trap or nearly so


@dataclass
class OwnPiece:
    place: int
    kind: int


@dataclass(frozen=True, eq=False)
class Bare(Bundle):
    """Row n of `counts` has the means over a bare game from node n.

    Its columns are the visits to each swappable node, in the order of their places; the tallies;
    the endings; and the acts of the game's own pieces.
    """

    counts: Floats
    squared: Floats  # the same up to the moves, summed over the bare game's visits to positions
    swappable: Ints  # the nodes, by column
    onward: Ints  # by column: where that node's one step leads in the bare game
    first_on: Ints  # by place: the first column of its nodes
    own_pieces: Table[OwnPiece]
    start: int


@dataclass
class Swap:
    column: int
    first: int  # of its legs
    end: int
    row: int  # in the matrix; -1 if it leads where it did
    visits: float


@dataclass
class Portion:
    """So much of a game from a node."""

    node: int
    weight: float


@dataclass
class Act:
    swap: int
    place: int
    events: int
    chance: float


@dataclass(frozen=True, eq=False)
class Update(Bundle):
    """Room to work in."""

    process: Process[PawnDeed]  # begins with the bare game's nodes
    swaps: Table[Swap]
    gains: Floats  # by swap, and tally or ending: the means on the way to its legs' ends
    legs: Table[Portion]
    waiting: Table[Portion]
    acts: Table[Act]
    shares: Table[Portion]  # that the whole game is made of
    moved: Ints  # by row of the matrix: the swap
    watched: Ints  # and its column
    matrix: Floats
    vector: Floats
    visits: Floats  # by column


@inner
def _swap_nodes(lister: PawnLister, bare: Bare, update: Update) -> tuple[int, int, int]:
    """Gives the counts of swaps, of rows of the matrix and of acts; or -1 if they are too many."""
    process = update.process
    filled = process.filled[0]
    pieces = lister.pieces
    known = len(bare.counts)
    swaps = 0
    rows = 0
    legs = 0
    acts = 0
    for number in range(pieces.counted[0]):
        place = pieces.lying[number].place
        placed = pieces.lying[number].placed
        for column in range(bare.first_on[place], bare.first_on[place + 1] if placed else 0):
            swap = update.swaps[swaps]
            gains = update.gains[swaps]
            swap.column = column
            swap.first = legs
            swap.row = -1
            for what in range(len(gains)):
                gains[what] = 0.0
            node = bare.swappable[column]
            chance = 1.0
            done = 0
            queued = 0
            while True:
                filled.steps = 0
                if add_steps(lister.rules, process, node) != DONE:
                    return -1, 0, 0
                if max(legs, queued, acts) + filled.steps > len(update.legs):
                    return -1, 0, 0
                for step in range(unsigned(filled.steps)):
                    deed = process.deeds[step]
                    flow = chance * process.chance[step]
                    to = process.target[step]
                    target = process.nodes[unsigned32(to)]
                    for tally in range(len(TALLIES)):
                        gains[tally] += flow * process.amounts[step, tally]
                    if deed.events & ANY_PIECE:
                        act = update.acts[acts]
                        act.swap = swaps
                        act.place = deed.place
                        act.events = deed.events
                        act.chance = flow
                        acts += 1
                    if to < known:
                        update.legs[legs].node = to
                        update.legs[legs].weight = flow
                        legs += 1
                    elif target.ending:
                        gains[len(TALLIES) + target.ending] += flow
                    elif not target.midway:  # a position that the bare game doesn't have
                        return -1, 0, 0
                    else:
                        update.waiting[queued].node = to
                        update.waiting[queued].weight = flow
                        queued += 1
                if done == queued:
                    break
                node = update.waiting[done].node
                chance = update.waiting[done].weight
                done = done + 1
            swap.end = legs
            leg = update.legs[swap.first]
            if legs != swap.first + 1 or leg.weight != 1 or leg.node != bare.onward[column]:
                if rows == len(update.matrix):
                    return -1, 0, 0
                update.moved[rows] = swaps
                update.watched[rows] = column
                swap.row = rows
                rows += 1
            swaps += 1
    return swaps, rows, acts


@inner
def _solve_visits(bare: Bare, update: Update, count: int) -> bool:
    """Factor the matrix, and leave the visits to its nodes in `vector`."""
    matrix = update.matrix
    x = update.vector
    n = np.uint64(count)
    one = np.uint64(1)
    for i in range(n):
        swap = update.swaps[update.moved[i]]
        lost = bare.counts[bare.swappable[swap.column]]
        for j in range(n):
            matrix[i, j] = lost[np.uint64(update.watched[j])]
        for leg in range(swap.first, swap.end):
            gained = bare.counts[update.legs[leg].node]
            chance = update.legs[leg].weight
            for j in range(n):
                matrix[i, j] -= chance * gained[np.uint64(update.watched[j])]
        x[i] = bare.counts[bare.start, swap.column]
    for k in range(n):
        if not matrix[k, k] > _LEAST_PIVOT:
            return False
        inverse = matrix[k, k] = 1 / matrix[k, k]
        x[k] *= inverse
        for j in range(np.uint64(k) + one, n):
            x[j] -= x[k] * matrix[k, j]
        for i in range(np.uint64(k) + one, n):
            factor = matrix[i, k] = matrix[i, k] * inverse
            for j in range(np.uint64(k) + one, n):
                matrix[i, j] -= factor * matrix[k, j]
    for k in range(count - 1, 0, -1):
        for j in range(np.uint64(k)):
            x[j] -= x[k] * matrix[k, j]
    return True


@inline
def _mean(table: Floats, update: Update, shares: int, column: int) -> float:
    total = 0.0
    for i in range(shares):
        total += (
            update.shares[i].weight * table[np.uint64(update.shares[i].node), np.uint64(column)]
        )
    return total


@inline
def _trade(bare: Bare, update: Update, swap: Swap, shares: int) -> int:
    """Take away the bare games from a swapped node, and add those from where it now leads."""
    share = update.shares[shares]
    share.node = bare.swappable[swap.column]
    share.weight = -swap.visits
    for leg in range(swap.first, swap.end):
        share = update.shares[shares + 1 + leg - swap.first]
        share.node = update.legs[leg].node
        share.weight = swap.visits * update.legs[leg].weight
    return shares + 1 + swap.end - swap.first


@inner
def _variance(bare: Bare, update: Update, swaps: int, rows: int, shares: int, mean: float) -> float:
    """E[T^2] is the sum over visits to positions of 2 t - 1, with t the mean moves left."""
    matrix = update.matrix
    change = update.vector
    moves = len(bare.swappable) + MOVES
    for i in range(rows):
        swap = update.swaps[update.moved[i]]
        total = (
            update.gains[update.moved[i], MOVES] - bare.counts[bare.swappable[swap.column], moves]
        )
        for leg in range(swap.first, swap.end):
            total += update.legs[leg].weight * bare.counts[update.legs[leg].node, moves]
        for j in range(np.uint64(i)):
            total -= matrix[i, j] * change[j]
        change[i] = total
    weighted = _mean(bare.squared, update, shares, moves)
    for i in range(rows - 1, -1, -1):
        total = change[i]
        for j in range(np.uint64(i + 1), np.uint64(rows)):
            total -= matrix[i, j] * change[j]
        change[i] = total * matrix[i, i]
        weighted += change[i] * _mean(bare.squared, update, shares, update.watched[i])
    for number in range(swaps):  # a trade takes away the visit to the swapped node itself
        node = bare.swappable[update.swaps[number].column]
        if not update.process.nodes[node].midway:
            left = bare.counts[node, moves]
            for i in range(rows):
                left += change[i] * bare.counts[node, update.watched[i]]
            weighted += update.swaps[number].visits * left
    return max(2 * weighted - mean - mean * mean, 0.0)


@inner
def _unreached(bare: Bare, update: Update, swaps: int, shares: int, first: int) -> int:
    visits = update.visits
    columns = np.uint64(len(bare.swappable))
    for column in range(columns):
        visits[column] = 0.0
    for i in range(shares):
        counts = bare.counts[update.shares[i].node]
        weight = update.shares[i].weight
        for column in range(columns):
            visits[column] += weight * counts[column]
    for number in range(swaps):
        visits[update.swaps[number].column] = update.swaps[number].visits
    unreached = 0
    for place in range(first, len(bare.first_on) - 1):
        reached = place == update.process.nodes[bare.start].place
        for column in range(bare.first_on[place], bare.first_on[place + 1]):
            reached |= visits[column] > NEVER
        unreached += not reached
    return unreached


@inner
def update_means(lister: PawnLister, bare: Bare, update: Update, means: Means) -> int:
    """Gives DONE; or STUCK for a trap, or NO_ROOM if this board is better solved in full."""
    rules = lister.rules
    rules.track[0].open = 1
    list_pieces(rules, lister.pieces)
    swaps, rows, acts = _swap_nodes(lister, bare, update)
    if swaps < 0:
        return NO_ROOM
    if not _solve_visits(bare, update, rows):
        return STUCK
    update.shares[0].node = bare.start
    update.shares[0].weight = 1.0
    shares = 1
    for row in range(rows):
        swap = update.swaps[update.moved[row]]
        swap.visits = update.vector[row]
        shares = _trade(bare, update, swap, shares)
    moving = shares
    columns = len(bare.swappable)
    clear_means(means, lister.pieces)
    for number in range(swaps):
        swap = update.swaps[number]
        if swap.row < 0:
            swap.visits = _mean(bare.counts, update, moving, swap.column)
            shares = _trade(bare, update, swap, shares)
    for what in range(len(TALLIES) + len(means.endings)):
        total = _mean(bare.counts, update, shares, columns + what)
        for number in range(swaps):
            total += update.swaps[number].visits * update.gains[number, what]
        if what < len(TALLIES):
            means.totals[what] = total
        else:
            means.endings[what - len(TALLIES)] = total
    for number in range(len(bare.own_pieces)):
        own = bare.own_pieces[number]
        column = columns + len(TALLIES) + len(means.endings) + number
        means.uses[own.place, own.kind] = _mean(bare.counts, update, shares, column)
    for number in range(acts):
        act = update.acts[number]
        count_acts(means, act.place, act.events, update.swaps[act.swap].visits * act.chance)
    extras = means.extras[0]
    if extras.wants_unreached:
        extras.unreached = _unreached(bare, update, swaps, shares, rules.track[0].first)
    if extras.wants_variance:
        extras.variance = _variance(bare, update, swaps, rows, shares, means.totals[MOVES])
    return DONE

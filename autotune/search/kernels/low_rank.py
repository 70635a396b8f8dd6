"""A board's means from those of the bare board, by Woodbury's identity.

A placed piece shares no square with any other, so all that a portal or a hole does is to swap the
rest of a bare game from its square for one from its exit. With k of them that is a k by k solve.
"""

import math
from typing import NamedTuple

import numpy as np

from autotune.core.chain import Floats, Ints
from autotune.core.jit import inner
from autotune.search.kernels.moves import AMOUNT, AT, CHANCE, ON, TO, Layout

PORTAL, HOLE, OTHER = range(3)
QUICK = (
    "moves",
    "finish",
    "black_hole",
    "cost",
    "moves_sd",
    "never_ends",
    "portal_use_min",
    "portal_use_max",
    "piece_use_min",
    "unreachable_squares",
)
MOVES, FINISH, LOST, COST, SPREAD, NEVER, PORTAL_MIN, PORTAL_MAX, PIECE_MIN, UNREACHED = range(10)
UNUSED = 10  # after the metrics: how many placed pieces never act
_NONE = 1e-10  # a count below this is rounding


class Bare(NamedTuple):
    """Row s of `tally` has the mean counts over a bare game from state s.

    Its columns are the arrivals at each state, MOVES to COST, and the uses of the file's pieces.
    The row after the states is zero. Where a ride takes a turn, one more row and column for each
    state give what is left after the move from there, and the moves begun there.
    """

    tally: Floats
    squared: Floats  # the same counts, summed over the bare game's visits
    size: int
    first_square: int
    start: int
    own_portals: int
    own_pieces: int
    ride_takes_turn: bool
    role: Ints  # by kind
    money: Ints  # by kind and amount
    chance: Floats  # by kind and chance
    wants_spread: bool
    wants_squares: bool


class Work(NamedTuple):
    figures: Floats
    matrix: Floats
    vectors: Floats  # 2 by pieces
    lines: Ints  # 4 by pieces
    arrivals: Floats


def new_work(pieces: int, size: int) -> Work:
    lines = np.zeros((4, pieces), np.int64)
    matrix, vectors = np.zeros((pieces, pieces + 4)), np.zeros((2, pieces))
    return Work(np.zeros(UNUSED + 1), matrix, vectors, lines, np.zeros(size))


@inner
def _mean(table: Floats, start: int, work: Work, count: int, column: int) -> float:
    total = table[start, column]
    for i in range(count):
        total += work.vectors[0, i] * (
            table[work.lines[0, i], column] - table[work.lines[1, i], column]
        )
    return float(total)


@inner
def _solve_rides(bare: Bare, work: Work, count: int) -> bool:
    """Factor the matrix, and leave each piece's mean rides in vectors[0]. False for a trap."""
    matrix, rides, n = work.matrix, work.vectors[0], np.uint64(count)
    one = np.uint64(1)
    for i in range(n):
        gained, lost = bare.tally[work.lines[0, i]], bare.tally[work.lines[1, i]]
        for j in range(n):
            watch = np.uint64(work.lines[2, j])
            matrix[i, j] = lost[watch] - gained[watch]
        matrix[i, i] += work.vectors[1, i]
        rides[i] = bare.tally[bare.start, work.lines[2, i]]
    for k in range(n):
        if not matrix[k, k] > 1e-9:
            return False
        inverse = matrix[k, k] = 1 / matrix[k, k]
        rides[k] *= inverse
        for j in range(np.uint64(k) + one, n):
            rides[j] -= rides[k] * matrix[k, j]
        for i in range(np.uint64(k) + one, n):
            factor = matrix[i, k] = matrix[i, k] * inverse
            for j in range(np.uint64(k) + one, n):
                matrix[i, j] -= factor * matrix[k, j]
    for k in range(count - 1, 0, -1):
        for j in range(np.uint64(k)):
            rides[j] -= rides[k] * matrix[k, j]
    return True


@inner
def _spread(bare: Bare, work: Work, count: int, mean: float) -> float:
    """E[T^2] is the sum over visits of 2 t - 1, where t is the mean of the moves left."""
    matrix, change, moves = work.matrix, work.vectors[1], bare.size + MOVES
    for i in range(count):
        total = bare.tally[work.lines[0, i], moves] - bare.tally[work.lines[1, i], moves]
        for j in range(np.uint64(i)):
            total -= matrix[i, j] * change[j]
        change[i] = total
    weighted = _mean(bare.squared, bare.start, work, count, moves)
    for i in range(count - 1, -1, -1):
        total = change[i]
        for j in range(np.uint64(i + 1), np.uint64(count)):
            total -= matrix[i, j] * change[j]
        change[i] = total * matrix[i, i]
        weighted += change[i] * _mean(bare.squared, bare.start, work, count, work.lines[2, i])
    return math.sqrt(max(2 * weighted - mean - mean * mean, 0.0))


@inner
def _unreached(bare: Bare, work: Work, count: int) -> int:
    arrivals, size = work.arrivals, np.uint64(bare.size)
    for state in range(size):
        arrivals[state] = bare.tally[bare.start, state]
    arrivals[bare.start] += 1
    for i in range(count):
        rides, gained, lost = work.vectors[0, i], work.lines[0, i], work.lines[1, i]
        for state in range(size):
            arrivals[state] += rides * (bare.tally[gained, state] - bare.tally[lost, state])
        if gained < bare.size:
            arrivals[gained] += rides
    unreached = 0
    for state in range(size):
        unreached += arrivals[state] < _NONE
    return unreached


@inner
def _index_rides(bare: Bare, layout: Layout, pieces: Ints, work: Work) -> int:
    """For each portal and hole: the rows that it gains and loses, and the column that feeds it."""
    size, count = bare.size, 0
    for i in range(len(pieces)):
        kind = layout.kind[i]
        if pieces[i, ON] and bare.role[kind] != OTHER:
            at, portal = pieces[i, AT] - bare.first_square, bare.role[kind] == PORTAL
            slow = portal and bare.ride_takes_turn
            work.lines[0, count] = pieces[i, TO] - bare.first_square if portal else size
            work.lines[1, count] = size + 1 + at if slow else at
            work.lines[2, count] = size + SPREAD + bare.own_pieces + at if slow else at
            work.vectors[1, count] = 1 / bare.chance[kind, pieces[i, CHANCE]]
            count += 1
    return count


@inner
def quick_figures(bare: Bare, layout: Layout, pieces: Ints, work: Work) -> bool:
    """Fill `work.figures`. False if the board has a trap."""
    size, figures, count = bare.size, work.figures, _index_rides(bare, layout, pieces, work)
    if not _solve_rides(bare, work, count):
        return False
    for what in range(SPREAD):
        figures[what] = _mean(bare.tally, bare.start, work, count, size + what)
    figures[PORTAL_MIN] = figures[PIECE_MIN] = math.inf
    figures[PORTAL_MAX] = figures[UNUSED] = 0.0
    rider = 0
    for i in range(len(pieces) + bare.own_pieces):
        own = i - len(pieces)
        if own >= 0:
            uses = _mean(bare.tally, bare.start, work, count, size + SPREAD + own)
            role = PORTAL if own < bare.own_portals else OTHER
        elif pieces[i, ON]:
            role = bare.role[layout.kind[i]]
            if role == OTHER:
                uses = _mean(bare.tally, bare.start, work, count, pieces[i, AT] - bare.first_square)
            else:
                uses = work.vectors[0, rider]
                rider += 1
            figures[COST] -= uses * bare.money[layout.kind[i], pieces[i, AMOUNT]]
            figures[LOST] += uses * (role == HOLE)
            figures[UNUSED] += uses < _NONE
        else:
            continue
        figures[PIECE_MIN] = min(figures[PIECE_MIN], uses)
        if role == PORTAL:
            figures[PORTAL_MIN] = min(figures[PORTAL_MIN], uses)
            figures[PORTAL_MAX] = max(figures[PORTAL_MAX], uses)
    if bare.wants_squares:
        figures[UNREACHED] = _unreached(bare, work, count)
    if bare.wants_spread:
        figures[SPREAD] = _spread(bare, work, count, figures[MOVES])
    return True

"""The figures that need all of a board's rows: bankruptcy, and the game move by move."""

import math
from typing import NamedTuple

import numpy as np

from autotune.core.chain import Flags, Floats, Ints
from autotune.core.jit import inner
from autotune.search.kernels.low_rank import HOLE, PORTAL, Bare
from autotune.search.kernels.moves import AMOUNT, AT, CHANCE, ON, TO, Layout
from autotune.solver.kernels.levels import LANES, sweep

PURSE = ("finish_before_bankruptcy", "bankrupt", "moves_played")  # in the order of the lanes
TIMED = ("finish_within", "lost_within", "moves_percentile")
FINISH_WITHIN, LOST_WITHIN, PERCENTILE = range(3)
_DOUBT = LANES - 1


class Rows(NamedTuple):
    """The bare board's rows, and room for a candidate's. An extra last state is any placed hole."""

    bare_first: Ints
    bare_target: Ints
    bare_chance: Floats
    bare_money: Ints
    arrives: Flags
    finishes: Flags  # by state
    unit: int
    piece_at: Ints  # by state
    state: Ints  # those in which play goes on, last first
    first: Ints
    target: Ints
    offset: Ints
    chance: Floats
    ones: Floats
    mass: Floats  # 2 by states


class Money(NamedTuple):
    starts: Ints  # the levels that the starting money may have
    fall: int
    levels: int
    restarts: bool
    table: Floats
    last: Floats  # by start and lane, after the sweep before
    figures: Floats  # by start and lane


@inner
def rewire(bare: Bare, layout: Layout, pieces: Ints, rows: Rows, fall: int) -> None:
    for state in range(bare.size):
        rows.piece_at[state] = -1
    for i in range(len(pieces)):
        if pieces[i, ON]:
            rows.piece_at[pieces[i, AT] - bare.first_square] = i
    row = 0
    for index in range(len(rows.state)):
        state = rows.state[index]
        rolls = 1.0
        # The first pass is for a ride that takes a move of its own; the rest are the rolls.
        for old in range(rows.bare_first[state] - 1, rows.bare_first[state + 1]):
            riding = old < rows.bare_first[state]
            target = state if riding else rows.bare_target[old]
            chance = 1.0 if riding else rolls * rows.bare_chance[old]
            money = 0 if riding else rows.bare_money[old]
            i = rows.piece_at[target] if riding or rows.arrives[old] else -1
            kind = layout.kind[max(i, 0)]
            acts = i >= 0 and riding == (bare.ride_takes_turn and bare.role[kind] == PORTAL)
            share = bare.chance[kind, pieces[i, CHANCE]] if acts else 0.0
            if riding:
                rolls = 1 - share
            for taken in range(int(riding), 2):
                rows.chance[row] = chance * (share if taken else 1 - share)
                if rows.chance[row] > 0:
                    if taken:
                        money += bare.money[kind, pieces[i, AMOUNT]]
                        hole = bare.role[kind] == HOLE
                        target = bare.size if hole else pieces[i, TO] - bare.first_square
                    rows.target[row] = target
                    rows.offset[row] = max(money // rows.unit, -fall) * (bare.size + 1) + target
                    row += 1
        rows.first[index + 1] = row


@inner
def timed_figures(
    bare: Bare, rows: Rows, what: Ints, given: Floats, most: int, out: Floats
) -> None:
    """Percentiles come with a fraction of a move, so that the search feels small changes."""
    left = len(what)
    for goal in range(left):
        out[goal] = -1.0
    for state in range(bare.size + 1):
        rows.mass[0, state] = rows.mass[1, state] = 0.0
    rows.mass[0, bare.start] = 1.0
    finished = lost = before = 0.0
    for move in range(most + 1):
        now, after = rows.mass[move % 2], rows.mass[1 - move % 2]
        for goal in range(len(what)):
            if out[goal] >= 0:
                continue
            if what[goal] != PERCENTILE:
                if move == given[goal] or move == most:
                    out[goal] = finished if what[goal] == FINISH_WITHIN else lost
            elif finished + lost >= given[goal]:
                out[goal] = move - 1 + (given[goal] - before) / (finished + lost - before)
            elif move == most:
                out[goal] = move * (1 + given[goal] - finished - lost)
            left -= out[goal] >= 0
        if not left:
            return
        for index in range(len(rows.state)):
            here = now[np.uint64(rows.state[index])]
            now[np.uint64(rows.state[index])] = 0.0
            if here > 1e-12:
                for row in range(np.uint64(rows.first[index]), np.uint64(rows.first[index + 1])):
                    after[np.uint64(rows.target[row])] += here * rows.chance[row]
        before = finished + lost
        for state in range(bare.size + 1):
            if state == bare.size or rows.bare_first[state] == rows.bare_first[state + 1]:
                finished += after[state] * rows.finishes[state]
                lost += after[state] * (not rows.finishes[state])
                after[state] = 0.0


@inner
def purse_figures(bare: Bare, rows: Rows, money: Money) -> None:
    """Sweep, and extrapolate to no doubt at all, until the figures stand still."""
    width, table, top = bare.size + 1, money.table, money.fall + money.levels
    layers = len(table) // (width * LANES)
    for level in range(money.fall, layers):
        for index in range(len(rows.state)):
            cell = (level * width + rows.state[index]) * LANES
            table[cell] = table[cell + 1] = table[cell + 2] = 0.0
            table[cell + _DOUBT] = 1.0
    for start in range(len(money.starts)):
        for lane in range(LANES):
            money.last[start, lane] = lane == _DOUBT
            money.figures[start, lane] = -1.0
    for _ in range(300):
        sweep(
            table,
            width,
            money.fall,
            top,
            rows.state,
            rows.first,
            rows.offset,
            rows.chance,
            rows.ones,
        )
        for cell in range(top * width * LANES, len(table)):  # above the top is as at the top
            table[cell] = table[cell - width * LANES]
        drift = 0.0
        for start in range(len(money.starts)):
            cell = ((money.fall + money.starts[start]) * width + bare.start) * LANES
            doubt, settled = table[cell + _DOUBT], money.last[start, _DOUBT] - table[cell + _DOUBT]
            for lane in range(_DOUBT):
                gained = table[cell + lane] - money.last[start, lane]
                value = table[cell + lane] + (doubt * gained / settled if settled > 0 else 0.0)
                moved = abs(value - money.figures[start, lane]) / max(value, 1.0)
                drift = max(drift, min(moved + max(doubt - 0.2, 0.0), doubt))
                money.figures[start, lane], money.last[start, lane] = value, table[cell + lane]
            money.last[start, _DOUBT] = doubt
        if drift < 1e-4:
            break
    for start in range(len(money.starts) if money.restarts else 0):
        reached = money.figures[start, 0]
        money.figures[start, 2] = money.figures[start, 2] / reached if reached > 0 else math.inf

"""The distribution of a tally's total over a game.

The chance is carried forward from one total to the next, in rising order. While the total stands
still, the game is a linear system, so a rare tally costs no more than a frequent one. Amounts below
0 are first lifted by the least that is still to come, as in Johnson's (1977) shortest paths.
"""

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Flags, Ints, Numbers, only
from autotune.core.clock import checkpoint
from autotune.core.estimate import Distribution, Undefined, Unknown
from autotune.process import reach
from autotune.process.chain import Chain
from autotune.process.graph import components_from
from autotune.solver import spending
from autotune.solver.bankruptcy import TIE
from autotune.solver.kernels.steps import settle
from autotune.solver.passage import Passage
from autotune.solver.system import System

_MOST_WORK, _A_TOTAL = 1_500_000_000, 10_000  # cells, and what each total costs besides: some 5 s
_ALL = 1 - 1e-13
_MANY_ROWS = 20_000  # fewer are eliminated once, which serves for every total


def percentile(found: Distribution, share: float) -> int:
    """Its index."""
    return int(np.searchsorted(np.cumsum(found.chances[:-1]), share - TIE))


def distribution(passage: Passage, per_row: Ints, share: float) -> Distribution:
    """Up to where it passes `share`. The games that go on adding for ever are left out."""
    chain = passage.chain
    rows = passage.reachable[passage.chain.source]
    if per_row[rows].min(initial=0) >= 0:
        return _rising(passage, per_row, share)
    if per_row[passage.trapped[chain.source]].any():
        raise Undefined("has no value: some games never end, and go on adding to it.")
    for sign in (-1, 1):
        if (most := reach.greatest_needs(chain, rows, sign * per_row, whole_way=True)) is not None:
            short = np.where(rows, most[chain.source] - sign * per_row - most[chain.target], 0)
            values, chances, _ = _rising(passage, short, share if sign < 0 else _ALL)
            return Distribution(sign * (most[chain.start] - values)[::-sign], chances[::-sign])
    totals, within = spending.distribution(passage, per_row, share)
    return Distribution(totals, np.maximum(np.diff(within, prepend=0), 0))


def settled(passage: Passage, per_row: Ints) -> Flags:
    """The endings, and the traps in which nothing more is added."""
    chain = passage.chain
    classes = passage.classes
    adding = classes[chain.source[passage.trapped[chain.source] & (per_row != 0)]]
    return np.asarray((classes >= 0) & ~np.isin(classes, adding))


class _Total(NamedTuple):
    value: int
    chance: float  # that a game stops at it
    onward: Iterable[Numbers]  # the chances, by state, of the games on their way to higher ones


def ends_within(passage: Passage, per_row: Ints, most: int) -> float:
    """The chance that the game ends with a total of `most` or less. No amount is below 0."""
    chance = 0.0
    for total in _totals(passage, per_row, passage.chain.ending != 0):
        if total.value > most:
            break
        chance += total.chance
        if sum(mass.sum() for mass in total.onward) <= (1 - _ALL) * chance:
            break
    return chance


def _rising(passage: Passage, per_row: Ints, share: float) -> Distribution:
    done = settled(passage, per_row)
    wanted = min(share, float(passage.chance(done))) - TIE / 10
    values = []
    chances = []
    for total in _totals(passage, per_row, done) if wanted > 0 else ():
        if total.chance:
            values.append(total.value)
            chances.append(total.chance)
            wanted -= total.chance
        if wanted <= 0:
            break
    return Distribution(np.array(values, np.int64), np.array(chances))


class _Exits(NamedTuple):
    """The rows that raise the total or stop the game. A cell is a rise, with the state after it."""

    rows: Ints
    cell: Ints  # by row among those
    cells: int


def _carrier(
    chain: Chain, live: Flags, still: Flags, exits: _Exits
) -> Callable[[Numbers], Numbers]:
    """From the chance of entering each state, to that of each cell. `still` rows add nothing."""
    parts = components_from(np.flatnonzero(live), chain.first, chain.target, still)
    looping = still & (parts.component[chain.source] == parts.component[chain.target])
    if len(chain.target) < _MANY_ROWS or (looping & live[chain.source]).any():
        system = System(chain.first, chain.target, chain.chance, live, still, parts)
        source = chain.source[exits.rows]
        chance = chain.chance[exits.rows]
        return lambda entering: np.bincount(
            exits.cell, system.left(entering)[source] * chance, exits.cells
        )
    # Play never comes back without adding, as with turns. So one pass in order will do.
    order = parts.order[live[parts.order]][::-1].astype(np.int64)
    target = chain.target.copy()
    target[exits.rows] = chain.size + exits.cell

    def in_one_pass(entering: Numbers) -> Numbers:
        mass = np.zeros(chain.size + exits.cells)
        mass[: chain.size] = entering
        settle(chain.first, target, chain.chance, order, mass, 0.0, 1)
        return mass[chain.size :]

    return in_one_pass


def _totals(passage: Passage, per_row: Ints, done: Flags) -> Iterator[_Total]:
    """In rising order. A game stops in the states that are `done`."""
    chain = passage.chain
    size = passage.chain.size
    live = passage.reachable & (passage.classes < 0)
    rows = np.flatnonzero(live[chain.source] & ((per_row != 0) | done[chain.target]))
    rises, kind = np.unique(per_row[rows], return_inverse=True)
    exits = _Exits(rows, kind * size + chain.target[rows], len(rises) * size)
    carry = _carrier(chain, live, per_row == 0, exits)
    due: dict[int, Numbers] = {0: only(size, chain.start) * 1.0}
    stops = np.flatnonzero(done)
    waiting = [0]
    work = 0
    while waiting:
        checkpoint()
        work += _A_TOTAL + (len(rises) + 4) * size + 2 * len(rows)
        if work > _MOST_WORK or (len(due) + len(rises)) * size > 4 * limits.MONEY_CELLS:
            raise Unknown("is out of reach: the game has too many positions and totals.")
        entering = due.pop(total := heappop(waiting))
        onward = carry(entering).reshape(-1, size)
        ends = entering[stops].sum()
        for rise, mass in zip(rises.tolist(), onward, strict=True):
            if not rise:
                ends += mass.sum()
            elif total + rise in due:
                due[total + rise] += mass
            elif mass.any():
                due[total + rise] = mass.copy()
                heappush(waiting, total + rise)
        yield _Total(total, float(ends), due.values())

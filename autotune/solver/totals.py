"""The distribution of a tally's total over a game.

The chance is carried forward from one total to the next, in rising order. While the total stands
still, the game is a linear system, so a rare tally costs no more than a frequent one. Amounts below
0 are first lifted by the least that is still to come, as in Johnson's (1977) shortest paths.
"""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Flags, Floats, Ints, Numbers, only
from autotune.core.clock import checkpoint
from autotune.core.estimate import Undefined, Unknown
from autotune.process import reach
from autotune.solver import spending
from autotune.solver.bankruptcy import TIE
from autotune.solver.passage import Passage
from autotune.solver.system import System

_MOST_WORK, _A_TOTAL = 1_500_000_000, 10_000  # cells, and what each total costs besides: some 5 s
_ALL = 1 - 1e-13


class Distribution(NamedTuple):
    values: Numbers  # rising
    chances: Floats

    def percentile(self, share: float) -> int:
        """Its index."""
        return int(np.searchsorted(np.cumsum(self.chances[:-1]), share - TIE))


def distribution(passage: Passage, per_row: Ints, share: float) -> Distribution:
    """Up to where it passes `share`. The games that go on adding for ever are left out."""
    chain, rows = passage.chain, passage.reachable[passage.chain.source]
    if per_row[rows].min(initial=0) >= 0:
        return _rising(passage, per_row, share)
    if per_row[passage.trapped[chain.source]].any():
        raise Undefined("has no value: some games never end, and go on adding to it.")
    for sign in (-1, 1):
        if (most := reach.greatest_needs(chain, rows, sign * per_row, whole_way=True)) is not None:
            short = np.where(rows, most[chain.source] - sign * per_row - most[chain.target], 0)
            values, chances = _rising(passage, short, share if sign < 0 else _ALL)
            return Distribution(sign * (most[chain.start] - values)[::-sign], chances[::-sign])
    totals, within = spending.distribution(passage, per_row, share)
    return Distribution(totals, np.maximum(np.diff(within, prepend=0), 0))


def settled(passage: Passage, per_row: Ints) -> Flags:
    """The endings, and the traps in which nothing more is added."""
    chain, classes = passage.chain, passage.classes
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


def _totals(passage: Passage, per_row: Ints, done: Flags) -> Iterator[_Total]:
    """In rising order. A game stops in the states that are `done`."""
    chain, size = passage.chain, passage.chain.size
    live = passage.reachable & (passage.classes < 0)
    system = System(chain.first, chain.target, chain.chance, live, per_row == 0)
    rows = np.flatnonzero(live[chain.source] & ((per_row != 0) | done[chain.target]))
    rises, kind = np.unique(per_row[rows], return_inverse=True)
    source, cell, chance = chain.source[rows], kind * size + chain.target[rows], chain.chance[rows]
    due: dict[int, Numbers] = {0: only(size, chain.start) * 1.0}
    waiting = [0]
    work = 0
    while waiting:
        checkpoint()
        work += _A_TOTAL + (len(rises) + 4) * size + 2 * len(rows)
        if work > _MOST_WORK or (len(due) + len(rises)) * size > 4 * limits.MONEY_CELLS:
            raise Unknown("is out of reach: the game has too many positions and totals.")
        entering = due.pop(total := heappop(waiting))
        flow = system.left(entering)[source] * chance
        onward, ends = np.bincount(cell, flow, len(rises) * size).reshape(-1, size), entering @ done
        for rise, mass in zip(rises.tolist(), onward, strict=True):
            if not rise:
                ends += mass.sum()
            elif total + rise in due:
                due[total + rise] += mass
            elif mass.any():
                due[total + rise] = mass.copy()
                heappush(waiting, total + rise)
        yield _Total(total, float(ends), due.values())

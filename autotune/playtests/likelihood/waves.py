"""Moving a wave of chance on: along the quiet steps, and then one step that shows."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from autotune.core.arrays import Flags, Floats, Ints
from autotune.playtests.likelihood.kernels.flowing import WORK_OF_AN_OUTFLOW, flow
from autotune.playtests.likelihood.levels import Allowance
from autotune.playtests.likelihood.walk import Walk

_LARGE = 20_000  # steps. A smaller game has nothing to gain from a table
_PASSES = 8  # over all the steps, that making the table may take
_PRODUCTS_A_STEP = 4  # of the table, which take as long as following one step


class Wave(NamedTuple):
    """By part. The parts are sorted by their groups."""

    groups: Ints
    places: Ints  # states, before it moves on; and steps, after that
    chances: Floats


class _Table(NamedTuple):
    states: Ints  # that a wave can start from
    steps: Ints  # one for each effect
    chances: sparse.csr_array  # by each of those two


class Tide:
    """In a large game the same long turns come in every wave, and so each is summed just once."""

    def __init__(self, walk: Walk, is_quiet: Flags, effects: Ints, allowance: Allowance) -> None:
        """`effects` is by step that shows. Those with the same number can stand for each other."""
        self._walk = walk
        self._is_quiet = is_quiet
        self._allowance = allowance
        self._channels = walk.channels(is_quiet)
        self._table = self._tabulated(effects) if len(is_quiet) > _LARGE else None

    def _tabulated(self, effects: Ints) -> _Table | None:
        """None, if many states share their quiet steps."""
        chain = self._walk.chain
        showing = np.flatnonzero(~self._is_quiet)
        targets = np.unique(np.append(chain.target[showing], chain.start)).astype(np.int64)
        states = targets[chain.ending[targets] == 0]
        most_work = _PASSES * len(chain.target)
        sources, steps, chances, work = flow(
            self._channels, np.arange(len(states)), states, np.ones(len(states)), most_work
        )
        if work > most_work:
            self._channels = self._walk.channels(self._is_quiet)
            return None
        _, firsts, effect = np.unique(effects, return_index=True, return_inverse=True)
        columns = effect[np.searchsorted(showing, steps)]
        table = sparse.csr_array((chances, (sources, columns)), (len(states), len(firsts)))
        return _Table(states, showing[firsts], table)

    def after(self, wave: Wave) -> Wave:
        """Raises TooMuchWork."""
        table = self._table
        if table is None:
            groups, steps, chances, work = flow(self._channels, *wave, self._allowance.left)
            self._allowance.spend(work)
            return Wave(groups, steps, chances)
        rows = np.searchsorted(table.states, wave.places)
        self._allowance.spend(int(np.diff(table.chances.indptr)[rows].sum()) // _PRODUCTS_A_STEP)
        shape = (wave.groups[-1] + 1, len(table.states))
        moved = (
            sparse.csr_array((wave.chances, (wave.groups, rows)), shape) @ table.chances
        ).tocoo()
        self._allowance.spend(WORK_OF_AN_OUTFLOW * moved.nnz)
        return Wave(moved.row.astype(np.int64), table.steps[moved.col], moved.data)

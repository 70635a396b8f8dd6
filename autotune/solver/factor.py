"""The factors of I - P over the states where play goes on."""

import numpy as np

from autotune.core.chain import Flags, Ints, Numbers, gather, row_starts
from autotune.core.errors import NoValue
from autotune.core.jit import for_numbers
from autotune.solver.kernels import elimination

_REORDER_ABOVE = 3_000
_MOST_ENTRIES = 60_000_000
_BUDGET = {False: 20_000_000_000, True: 400_000}  # multiplications, in floats and in fractions


class Factor:
    """Solves over the `live` states, from each of which a pawn must be able to leave them.

    Rows that are not `kept` count as leaving.
    """

    def __init__(
        self,
        source: Ints,
        target: Ints,
        chance: Numbers,
        live: Flags,
        kept: Flags | None = None,
        budget: int | None = None,
    ) -> None:
        self.size, self.exact = len(live), chance.dtype == object
        mine = live[source]
        inside = mine & live[target] if kept is None else mine & live[target] & kept
        leaving = mine & ~inside
        leak = gather(source[leaving], chance[leaving], self.size)
        source, target, chance = source[inside], target[inside], chance[inside]
        self.states = np.flatnonzero(live)
        count = len(self.states)
        rank = np.cumsum(live) - 1
        source, target = rank[source], rank[target]
        if count > _REORDER_ABOVE and not self.exact:
            rank = _sparse_order(source, target, count)
            self.states = self.states[np.argsort(rank)]
            order = np.argsort(rank[source], kind="stable")
            source, target, chance = rank[source][order], rank[target][order], chance[order]
        first = row_starts(source, count)
        self.bounds = np.zeros(2 * count + 1, np.int64)
        self.pivot = np.zeros(count, chance.dtype)
        for room in (8 * len(source) + count, _MOST_ENTRIES // (50 if self.exact else 1)):
            # Pages that are never written cost no memory.
            self.column, self.value = np.empty(room, np.int64), np.empty(room, chance.dtype)
            status = for_numbers(elimination.eliminate, chance)(
                first,
                target,
                chance,
                leak[self.states],
                self.bounds,
                self.column,
                self.value,
                self.pivot,
                np.zeros(count, chance.dtype),
                np.full(count, -1),
                np.empty(count + 1, np.int64),
                budget or _BUDGET[self.exact],
            )
            if status != elimination.NO_ROOM:
                break
        if status != elimination.DONE:
            raise NoValue("is out of reach: the game is too large and tangled to solve.")
        if not self.exact and not (self.pivot > 1e-290).all():
            raise NoValue("is out of reach: some squares take over 1e290 moves to leave.")

    def right(self, gain: Numbers) -> Numbers:
        """From each state, the mean sum of `gain` over the live states visited."""
        return self._solve(gain, left=False)

    def left(self, entries: Numbers) -> Numbers:
        """The mean visits to each live state, for pawns that enter as given."""
        return self._solve(entries, left=True)

    def _solve(self, given: Numbers, left: bool) -> Numbers:
        x = given[self.states].astype(self.pivot.dtype)
        solve = for_numbers(elimination.solve_left if left else elimination.solve_right, x)
        solve(self.bounds, self.column, self.value, self.pivot, x)
        if not self.exact and not np.isfinite(x).all():
            raise NoValue("is out of reach: it takes numbers above 1e308.")
        result = np.zeros(self.size, x.dtype)
        result[self.states] = x
        return result


def _sparse_order(source: Ints, target: Ints, count: int) -> Ints:
    """Each state's rank in a minimum-degree order, which keeps the factors sparse."""
    from scipy.sparse import coo_array, eye_array
    from scipy.sparse.linalg import spilu

    # Only the order is wanted, so the factorization itself drops all that it can.
    pattern = coo_array((np.full(len(source), 1e-9), (source, target)), shape=(count, count))
    sketch = spilu(
        (pattern + eye_array(count)).tocsc(),
        drop_tol=0.5,
        fill_factor=1,
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=0,
        options={"SymmetricMode": True},
    )
    return sketch.perm_c.astype(np.int64)

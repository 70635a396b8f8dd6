"""An order of the states in which elimination stays sparse: the cheapest to take out come first.

scipy has such orders too. But it can take minutes over a tangled game, and it can't be stopped.
"""

import numpy as np

from autotune.core.arrays import Ints, row_starts
from autotune.core.clock import checkpoint
from autotune.solver.factor import MOST_ENTRIES, WORK_AT_A_GO, Matrix, TooTangled
from autotune.solver.kernels.ordering import LISTS_FULL, Lists, Pattern, take_out_cheap

_CHEAP = 0.1  # the share of the states that a pass may take out, the cheapest
_FULL = 0.25  # of all the rows there could be: from then on, the order makes little difference
_SPARE_ROOM = 4  # lists double as they grow, and leave their old room behind


def sparse_order(matrix: Matrix, most_work: int) -> Ints:
    """Raises TooTangled as soon as elimination is seen to take more work than that."""
    pattern = _pattern(matrix, min(most_work, MOST_ENTRIES))
    left = np.arange(len(matrix.leak))
    order: list[Ints] = []
    work = 0
    while pattern.targets.count[left].sum() < _FULL * len(left) ** 2:
        costs = pattern.targets.count[left] * pattern.sources.count[left]
        most_cost = int(np.quantile(costs, _CHEAP))
        done = 0
        while done < len(left):
            checkpoint()
            budget = min(WORK_AT_A_GO, most_work - work)
            looked_at, spent = take_out_cheap(pattern, left[done:], most_cost, budget)
            done += looked_at
            work += spent
            if spent == LISTS_FULL or work > most_work:
                raise TooTangled
        order.append(left[pattern.is_out[left]])
        left = left[~pattern.is_out[left]]
    costs = pattern.targets.count[left] * pattern.sources.count[left]
    return np.concatenate([*order, left[np.argsort(costs, kind="stable")]])


def _pattern(matrix: Matrix, most_entries: int) -> Pattern:
    size = len(matrix.leak)
    moves = matrix.source != matrix.target
    source = matrix.source[moves]
    target = matrix.target[moves]
    room = len(source) + _SPARE_ROOM * most_entries
    return Pattern(
        targets=_lists(source, target, size, room),
        sources=_lists(target, source, size, room),
        is_out=np.zeros(size, np.bool_),
        seen_from=np.full(size, -1),
    )


def _lists(state: Ints, entry: Ints, size: int, room: int) -> Lists:
    """Each state's entries, each of them once."""
    checkpoint()
    pairs = np.sort(state * size + entry)
    state, entry = np.divmod(pairs[np.diff(pairs, prepend=-1) != 0], size)
    first = row_starts(state, size)
    entries = np.empty(room, np.int32)  # pages that are never written cost no memory
    entries[: len(entry)] = entry
    return Lists(
        begin=first[:-1].copy(),
        end=first[1:].copy(),
        room_ends=first[1:].copy(),
        count=np.diff(first),
        entries=entries,
        used=first[-1:].copy(),
    )

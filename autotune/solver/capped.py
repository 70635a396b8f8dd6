"""The balance as part of the position, up to a cap that is raised until it hides nothing."""

from collections.abc import Callable

import numpy as np

from autotune.core.arrays import Flags, only
from autotune.core.clock import checkpoint
from autotune.process.chain import Chain
from autotune.process.funded import Funded, unit_of, with_purse
from autotune.process.seats import Purse
from autotune.solver.fall import FallBound
from autotune.solver.passage import Passage

_HIDDEN = 1e-13  # the most chance that the cap may hide
_GAINS_IN_A_ROW = 8  # the room above the starting money, to begin with
_MOST_WORK, _MOVE = 2_000_000_000, 10_000  # rows times moves, and what a move costs besides
_PLAINLY_TOO_MUCH = 1e-3


def with_room(chain: Chain, purse: Purse, risk: Callable[[Funded], float]) -> Funded:
    """`risk` measures what a cap hides."""
    headroom = _GAINS_IN_A_ROW * int(-chain.cost.min(initial=0))
    while True:
        funded = with_purse(chain, purse, headroom)
        if not funded.rich.any() or risk(funded) < _HIDDEN:
            return funded
        headroom *= 2


def as_played(chain: Chain, purse: Purse, passage: Passage) -> Chain:
    """The game with its starting money, for as long as it lasts."""
    unit = unit_of(chain.cost)
    bound = FallBound(chain, -chain.cost // unit, passage.reachable)

    def risk(funded: Funded) -> float:
        # Getting rich hides a bankruptcy only if the player goes on to lose it all.
        falls = float(bound.at(funded.balance[funded.rich][:1] // unit).max())
        if falls < _HIDDEN:
            return falls
        rising = funded.rich[funded.chain.target] & ~funded.rich[funded.chain.source]
        return falls * _chance_to_use(funded.chain, rising)

    return with_room(chain, purse, risk).chain


def _chance_to_use(chain: Chain, rows: Flags) -> float:
    """An upper bound on the chance ever to use some rows, from stepping until play dies out."""
    mass = only(chain.size, chain.start).astype(float)
    used = 0.0
    for _ in range(_MOST_WORK // (len(rows) + _MOVE)):
        checkpoint()
        flow = mass[chain.source] * chain.chance
        used += float(flow[rows].sum())
        mass = np.bincount(chain.target, flow * ~rows, chain.size).astype(float)
        if used > _PLAINLY_TOO_MUCH or mass.sum() < max(_HIDDEN / 100, used / 10):
            break
    return used + float(mass.sum())

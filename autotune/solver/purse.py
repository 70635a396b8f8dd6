"""A Chain whose states hold the balance too, for figures that depend on when money runs out."""

from collections.abc import Callable
from dataclasses import replace
from math import gcd
from typing import NamedTuple

import numpy as np

from autotune.core import limits
from autotune.core.chain import Chain, Ending, Flags, Ints, Purse
from autotune.core.errors import NoValue
from autotune.solver import graph
from autotune.solver.ladder import FallBound, unit_of
from autotune.solver.passage import Passage


class Funded(NamedTuple):
    chain: Chain
    balance: Ints  # by state; 0 for a bankrupt player
    rich: Flags  # the states above the cap, where the balance is no longer followed


def with_purse(chain: Chain, purse: Purse, headroom: int = 0) -> Funded:
    """Follow the balance up to the winning sum, or else `headroom` above the start.

    A player who can't pay is out, or pays what they can. For restarts, see `restarting`.
    """
    assert purse.start is not None
    forgiving = purse.on_bankrupt == "pay_what_you_can"
    unit = gcd(unit_of(chain.money), purse.start if forgiving else 0)
    start, odd = divmod(purse.start, unit)
    top = -((odd - purse.win_at) // unit) if purse.win_at else start + headroom // unit + 1
    size = chain.size
    if (top + 2) * max(len(chain.source), size) > limits.ROWS:
        raise NoValue(f"is out of reach: it needs {top:,} levels of money on {size:,} positions.")
    # Layer 0 is bankrupt, and layer n + 1 holds level n.
    level = np.arange(top if purse.win_at else top + 1)[:, None]
    after = np.where(level == top, top, level + chain.money // unit)
    paid = np.where(forgiving & (after < 0), -level * unit, chain.money)
    after = np.clip(after, 0 if forgiving else -1, top)
    ending = np.tile(chain.ending, (top + 2, 1))
    ending[0] = Ending.BANKRUPT
    if purse.win_at:
        ending[-1, chain.ending == Ending.NONE] = Ending.FINISH
    source, target = ((level + 1) * size + chain.source).ravel(), (after + 1) * size + chain.target
    placed = (start + 1) * size + chain.start
    kept = graph.distances(source, target.ravel(), graph.only(ending.size, placed)) >= 0
    rows, number = np.flatnonzero(kept[source]), np.cumsum(kept) - 1
    own = rows % max(len(chain.source), 1)
    layer, state = np.divmod(np.flatnonzero(kept), size)
    balance = np.where(layer > 0, (layer - 1) * unit + odd, 0)

    def name(index: int) -> str:
        held = f"with {balance[index]}" if layer[index] else "bankrupt"
        return f"{chain.state_name(int(state[index]))} {held}"

    funded = replace(
        chain,
        source=number[source[rows]],
        target=number[target.ravel()[rows]],
        chance=chain.chance[own],
        money=paid.ravel()[rows],
        turns=np.where(ending.ravel()[target.ravel()[rows]] != 0, 1, chain.turns[own]),
        arrives=chain.arrives[own],
        detail=chain.detail[own],
        start=int(number[placed]),
        ending=ending.ravel()[kept],
        place=chain.place[state],
        progress=balance if purse.win_at else chain.progress[state],
        state_name=name,
    )
    return Funded(funded, balance, (layer == top + 1) & (purse.win_at is None))


def restarting(chain: Chain) -> Chain:
    """A player who is out goes back to the start, with the starting money."""
    lost = np.isin(chain.ending, (Ending.HOLE, Ending.BANKRUPT))
    return replace(chain, target=np.where(lost[chain.target], chain.start, chain.target))


def with_room(chain: Chain, purse: Purse, risk: Callable[[Funded], float]) -> Funded:
    """Raise the cap until what it hides, as `risk` measures it, is below 1e-13."""
    headroom = 8 * int(chain.money.max(initial=0))
    while True:
        funded = with_purse(chain, purse, headroom)
        if not funded.rich.any() or risk(funded) < 1e-13:
            return funded
        headroom *= 2


def as_played(chain: Chain, purse: Purse, passage: Passage) -> Chain:
    """The game with its starting money, for as long as it lasts."""
    unit = unit_of(chain.money)
    bound = FallBound(chain, chain.money // unit, passage.reachable)

    def risk(funded: Funded) -> float:
        # Getting rich hides a bankruptcy only if the player goes on to lose it all.
        falls = float(bound.at(funded.balance[funded.rich][:1] // unit).max())
        if falls < 1e-13:
            return falls
        rising = funded.rich[funded.chain.target] & ~funded.rich[funded.chain.source]
        return falls * _chance_to_use(funded.chain, rising)

    return with_room(chain, purse, risk).chain


def _chance_to_use(chain: Chain, rows: Flags) -> float:
    """An upper bound on the chance ever to use some rows, from stepping until play dies out."""
    mass, used = graph.only(chain.size, chain.start).astype(float), 0.0
    for _ in range(2_000_000_000 // (len(rows) + 10_000)):
        flow = mass[chain.source] * chain.chance
        used += float(flow[rows].sum())
        mass = np.bincount(chain.target, flow * ~rows, chain.size).astype(float)
        if used > 1e-3 or mass.sum() < max(1e-15, used / 10):
            break
    return used + float(mass.sum())

"""A Chain whose states hold the balance too, for figures that depend on when money runs out."""

from dataclasses import replace
from math import gcd
from typing import NamedTuple

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Flags, Ints, only
from autotune.core.clock import checkpoint
from autotune.core.estimate import Unknown
from autotune.process import graph
from autotune.process.chain import Chain
from autotune.process.layers import in_layers
from autotune.process.names import COST, Ending
from autotune.process.seats import Purse, is_bankrupt, settle


class Funded(NamedTuple):
    chain: Chain
    balance: Ints  # by state; 0 for a bankrupt player
    rich: Flags  # the states above the cap, where the balance is no longer followed


def unit_of(amounts: Ints) -> int:
    """The step that all amounts share, so that 10,000s cost no more than 1s."""
    return int(np.gcd.reduce(amounts)) or 1


def unit_for(chain: Chain, purse: Purse) -> int:
    """The money in one level."""
    return gcd(unit_of(chain.cost), purse.start or 0 if purse.forgives else 0)


def with_purse(chain: Chain, purse: Purse, headroom: int = 0, keeps_all: bool = False) -> Funded:
    """Follow the balance up to the winning sum, or else `headroom` above the start.

    A player who can't pay is out, or pays what they can. For restarts, see `restarting`.
    Unless it `keeps_all`, the states that a lone pawn can't reach are left out.
    """
    assert purse.start is not None
    unit = unit_for(chain, purse)
    start, odd = divmod(purse.start, unit)
    top = -((odd - purse.win_at) // unit) if purse.win_at else start + headroom // unit + 1
    size = chain.size
    if (top + 2) * max(len(chain.source), size) > limits.ROWS:
        raise Unknown(f"is out of reach: it needs {top:,} levels of money on {size:,} positions.")
    # Layer 0 is bankrupt, and layer n + 1 holds level n.
    level = np.arange(top if purse.win_at else top + 1)[:, None]
    settled = settle(level, chain.cost // unit, purse.forgives)
    paid = np.where(level == top, chain.cost, (level - settled) * unit)
    after = np.where(level == top, top, np.where(is_bankrupt(settled), -1, settled.clip(max=top)))
    checkpoint()
    ending = np.tile(chain.ending, (top + 2, 1))
    ending[0] = Ending.BANKRUPT
    if purse.win_at:
        ending[-1, chain.ending == Ending.NONE] = Ending.FINISH
    source = ((level + 1) * size + chain.source).ravel()
    target = ((after + 1) * size + chain.target).ravel()
    placed = (start + 1) * size + chain.start
    kept = (graph.distances(source, target, only(ending.size, placed)) >= 0) | keeps_all
    checkpoint()
    copies, rows, layer, state = in_layers(chain, source, target, placed, ending, kept)
    balance = np.where(layer > 0, (layer - 1) * unit + odd, 0)
    copies.amounts[COST] = paid.ravel()[rows]
    checkpoint()

    def name(index: int) -> str:
        held = f"with {balance[index] + purse.reserve}" if layer[index] else "bankrupt"
        return f"{chain.state_name(int(state[index]))} {held}"

    funded = replace(copies, progress=balance if purse.win_at else copies.progress, state_name=name)
    return Funded(funded, balance, (layer == top + 1) & (purse.win_at is None))


def whole_game(chain: Chain) -> Chain:
    """In a game that is won by money, the balance is part of the position."""
    if chain.purse and chain.purse.win_at and chain.balance is None:
        return with_purse(chain, chain.purse).chain
    return chain


def restarting(chain: Chain) -> Chain:
    """A player who is out goes back to the start, with the starting money."""
    lost = np.isin(chain.ending, (Ending.HOLE, Ending.BANKRUPT))
    return replace(chain, target=np.where(lost[chain.target], chain.start, chain.target))

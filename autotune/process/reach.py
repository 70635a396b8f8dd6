"""Which states of a Chain lead where, whatever the chances."""

import numpy as np

from autotune.core.arrays import Flags, Ints, only
from autotune.core.clock import checkpoint
from autotune.core.estimate import Undefined, Unknown
from autotune.process.chain import Chain
from autotune.process.graph import Components, components, components_from, distances
from autotune.process.kernels.graph import cheapest
from autotune.process.names import Ending
from autotune.process.seats import OUT_OF_THE_RACE

_MOST_WORK = 300_000_000  # rows times rounds, in search of the dearest way: a few seconds
_ROUND = 1_000  # what a round costs besides its rows
_NEVER = -(2**62)


def moves_from_start(chain: Chain) -> Ints:
    """The fewest moves to each state; -1 where there is no way."""
    return distances(chain.source, chain.target, only(chain.size, chain.start))


def fewest_moves(chain: Chain) -> int:
    finish = chain.ending == Ending.FINISH
    if not (moves := moves_from_start(chain)[finish]).max(initial=-1) >= 0:
        raise Undefined("has no value: the finish can't be reached.")
    if chain.free.any():
        return int(cheapest(chain.first, chain.target, chain.free, chain.start)[finish].min())
    return int(moves[moves >= 0].min())


def leading_to(chain: Chain, goals: Flags) -> Flags:
    return distances(chain.target, chain.source, goals) >= 0


def closed_classes(parts: Components) -> Ints:
    """For each state that a pawn keeps coming back to, one state of its class; else -1."""
    stands_for = np.where(parts.closed, parts.order[parts.cuts[:-1]], -1)
    return np.append(stands_for, np.int32(-1))[parts.component]


def from_start(chain: Chain) -> Components:
    return components_from(np.array([chain.start]), chain.first, chain.target)


def greatest_need(chain: Chain, rows: Flags, price: Ints, whole_way: bool = False) -> int | None:
    needs = greatest_needs(chain, rows, price, whole_way)
    return None if needs is None else int(needs[chain.start])


def greatest_needs(chain: Chain, rows: Flags, price: Ints, whole_way: bool) -> Ints | None:
    """From each state, the most that a stretch or a whole game can add up to. None if unbounded.

    This is Bellman and Ford's method: with no loop that gains, as many rounds as states settle it.
    """
    source = chain.source[rows]
    target = chain.target[rows]
    price = price[rows]
    component = components(source, target, chain.size)
    in_loop = component[source] == component[target]
    if (price[in_loop] >= 0).all() and price[in_loop].any():
        return None
    need = np.where(whole_way & (closed_classes(from_start(chain)) < 0), _NEVER, 0)
    for done in range(chain.size + 1):
        checkpoint()
        if done * (len(source) + _ROUND) > _MOST_WORK:
            raise Unknown("is out of reach: the game is too large to find its dearest way.")
        before = need.copy()
        np.maximum.at(need, source, price + before[target])
        if (need == before).all():
            return need
    return None


def standings(chain: Chain) -> Ints:
    """Who leads, by state: the furthest on. A player who has won is ahead of all."""
    standing = np.where(chain.ending == Ending.NONE, chain.progress, OUT_OF_THE_RACE)
    standing[chain.ending == Ending.FINISH] = chain.progress.max() + 1
    return standing

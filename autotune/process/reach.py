"""Which states of a Chain lead where, whatever the chances."""

import numpy as np

from autotune.core.arrays import Flags, Ints, only
from autotune.core.clock import checkpoint
from autotune.core.estimate import Undefined, Unknown
from autotune.process.chain import Chain
from autotune.process.graph import components, distances
from autotune.process.names import Ending
from autotune.process.seats import OUT_OF_THE_RACE

_MOST_WORK = 300_000_000  # rows times rounds, in search of the dearest way: a few seconds
_ROUND = 1_000  # what a round costs besides its rows
_NEVER = -(2**62)


def moves_from_start(chain: Chain) -> Ints:
    """The fewest moves to each state; -1 where there is no way."""
    return distances(chain.source, chain.target, only(chain.size, chain.start))


def fewest_moves(chain: Chain) -> int:
    moves = moves_from_start(chain)[chain.ending == Ending.FINISH]
    if not (moves >= 0).any():
        raise Undefined("has no value: the finish can't be reached.")
    return int(moves[moves >= 0].min())


def leading_to(chain: Chain, goals: Flags) -> Flags:
    return distances(chain.target, chain.source, goals) >= 0


def closed_classes(chain: Chain) -> Ints:
    """For each state that a pawn keeps coming back to, the first state of its class; else -1."""
    if leading_to(chain, chain.ending != 0).all():
        return np.where(chain.ending != 0, np.arange(chain.size), -1)
    component = components(chain.source, chain.target, chain.size)
    _, firsts = np.unique(component, return_index=True)
    firsts[component[chain.source][component[chain.source] != component[chain.target]]] = -1
    return firsts[component].astype(np.int64)


def greatest_need(chain: Chain, rows: Flags, price: Ints, whole_way: bool = False) -> int | None:
    """The most that a stretch from the start, or a whole game, can add up to. None if unbounded.

    This is Bellman and Ford's method: with no loop that gains, as many rounds as states settle it.
    """
    source, target, price = chain.source[rows], chain.target[rows], price[rows]
    component = components(source, target, chain.size)
    in_loop = component[source] == component[target]
    if (price[in_loop] >= 0).all() and price[in_loop].any():
        return None
    need = np.where(whole_way & (closed_classes(chain) < 0), _NEVER, 0)
    for done in range(chain.size + 1):
        checkpoint()
        if done * (len(source) + _ROUND) > _MOST_WORK:
            raise Unknown("is out of reach: the game is too large to find its dearest way.")
        before = need.copy()
        np.maximum.at(need, source, price + before[target])
        if (need == before).all():
            return int(need[chain.start])
    return None


def standings(chain: Chain) -> Ints:
    """Who leads, by state: the furthest on. A player who has won is ahead of all."""
    standing = np.where(chain.ending == Ending.NONE, chain.progress, OUT_OF_THE_RACE)
    standing[chain.ending == Ending.FINISH] = chain.progress.max() + 1
    return standing

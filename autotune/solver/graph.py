"""What can lead to what. Traps come from here, never from a small pivot."""

import numpy as np

from autotune.core.chain import Chain, Flags, Ints
from autotune.solver.kernels.graph import distances as distances


def only(size: int, state: int) -> Flags:
    flags = np.zeros(size, np.bool_)
    flags[state] = True
    return flags


def moves_from_start(chain: Chain) -> Ints:
    """The fewest moves to each state; -1 where there is no way."""
    return distances(chain.source, chain.target, only(chain.size, chain.start))


def leading_to(chain: Chain, goals: Flags) -> Flags:
    return distances(chain.target, chain.source, goals) >= 0


def closed_classes(chain: Chain) -> Ints:
    """For each state that a pawn keeps coming back to, the first state of its class; else -1."""
    classes = np.where(chain.ending != 0, np.arange(chain.size), -1)
    if leading_to(chain, chain.ending != 0).all():
        return classes
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ends = (chain.source, chain.target)
    graph = coo_array((np.ones(len(chain.source)), ends), shape=(chain.size, chain.size))
    _, component = connected_components(graph, connection="strong")
    _, firsts = np.unique(component, return_index=True)
    firsts[component[chain.source][component[chain.source] != component[chain.target]]] = -1
    return firsts[component].astype(np.int64)


def greatest_need(chain: Chain, rows: Flags, price: Ints, whole_way: bool = False) -> int | None:
    """The most that a stretch from the start, or a whole game, can add up to. None if unbounded."""
    source, target, price = chain.source[rows], chain.target[rows], price[rows]
    need = np.where(whole_way & (closed_classes(chain) < 0), -(2**62), 0)
    for _ in range(min(chain.size + 1, 300_000_000 // (len(source) + 1000))):
        before = need.copy()
        np.maximum.at(need, source, price + before[target])
        if (need == before).all():
            return int(need[chain.start])
    return None

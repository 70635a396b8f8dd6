"""Best play, one strongly connected component after another.

Compiled code solves the small ones outright. A large or tangled one gets value iteration. That its
values have settled proves nothing, since a slow leak looks the same. But a value is off by at most
the last change times the longest mean game, so that is found too, in the same way.
"""

from dataclasses import replace

import numpy as np

from autotune.core.arrays import Flags
from autotune.core.clock import checkpoint
from autotune.process.arena import NO_SIGNS
from autotune.process.graph import ALL_ROWS
from autotune.solver.kernels.best_play import NOISE, Payoffs, improve
from autotune.solver.kernels.sweep import SMALL_STATES, Graph, new_small
from autotune.solver.kernels.values import Copy, copy_back, copy_component, new_copy, sweep_values
from autotune.solver.system import PRECISION, ROUNDING

_NODES_AT_A_GO = 50_000  # between two looks at the clock
_MOST_SWEEPS = 200  # a game that needs more is long, and policy iteration suits it better
_TANGLED = 200  # nodes: once one component is too tangled to factor, no larger one is tried
_ROUGHLY = 0.25  # steps: a last change that makes the bound on the longest game a third too high


def sweep_all(graph: Graph, stakes: Payoffs, ends: bool) -> float:
    """Sets the values, and takes the options. Gives a bound on their error, or inf for a guess.

    `ends` is whether the game does so whatever is chosen.
    """
    large = np.diff(graph.cuts) > SMALL_STATES
    change = _in_order(graph, stakes, large, ends, 0)
    largest = np.abs(stakes.values).max()
    if not ends or not np.isfinite(largest) or change > PRECISION * largest:
        return np.inf
    if not large.any():
        return 0.0
    error = (change + ROUNDING * largest) * _longest_game(graph, large)
    return float(error) if error <= PRECISION * largest else np.inf


def _longest_game(graph: Graph, large: Flags) -> float:
    """An upper bound on the mean steps from any node, with the options that are taken."""
    steps = Payoffs(
        owner=np.zeros(len(graph.component), np.int8),
        sign=NO_SIGNS,
        gain=np.ones(len(graph.target)),
        allowed=ALL_ROWS,
        values=np.zeros(len(graph.component)),
    )
    doubt = _in_order(replace(graph, chance=np.abs(graph.chance)), steps, large, True, _ROUGHLY)
    return float(steps.values.max() / (1 - doubt)) if doubt < 1 else np.inf


def _in_order(graph: Graph, stakes: Payoffs, large: Flags, ends: bool, enough: float) -> float:
    """Gives the largest change in any last sweep. It marks as `large` all that it has swept."""
    small = new_small(len(stakes.values))
    copy = None
    change = 0.0
    done = 0
    while done < len(large):
        checkpoint()
        pause = np.searchsorted(graph.cuts, np.int32(graph.cuts[done] + _NODES_AT_A_GO))
        end = min(int(pause), len(large))
        done = improve(graph, small, stakes, large, ends, done, end)
        if done == end:
            continue
        if not large[done]:
            large |= np.diff(graph.cuts) > _TANGLED
            large[done] = True
        copy = copy or new_copy(len(stakes.values), len(graph.target))
        copy_component(graph, stakes, done, copy)
        change = max(change, _settle(copy, enough))
        copy_back(graph, stakes, done, copy)
        done += 1
    return change


def _settle(copy: Copy, enough: float) -> float:
    """Sweep until no value changes by more than `enough`, or than rounding. Gives that change."""
    for _ in range(_MOST_SWEEPS):
        checkpoint()
        change, largest = sweep_values(copy)
        if change <= max(enough, NOISE * largest):
            break
    return change

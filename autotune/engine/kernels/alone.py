"""Choosing at a table as the pawn would with nobody else there."""

from dataclasses import dataclass

from autotune.core.arrays import Ints
from autotune.core.bundles import Bundle
from autotune.core.jit import hot, inline
from autotune.core.random import Seed, uniform
from autotune.process.kernels.keys import MISSING
from autotune.process.kernels.process import Process
from autotune.process.kernels.rules import Logged, find
from autotune.rules.kernels.codes import EMPTY_LIST, IS_LABEL, Machine
from autotune.rules.kernels.lists import length_of, put, value_in


@dataclass(frozen=True, eq=False)
class LoneChooser(Bundle):
    table: Machine
    lone: Machine
    policy: Process[Logged]  # of the lone machine's positions
    labels: Ints  # by the table's: the lone pawn's
    stops: Ints  # by the table's instruction: the same choice, in the lone pawn's Program
    first: Ints  # by the table's instruction: where its cells begin in the next two
    sources: Ints
    targets: Ints
    seed: Seed  # for ties


@inline
def _translated(chooser: LoneChooser, cell: int) -> tuple[int, int]:
    top, bottom = value_in(chooser.table, cell)
    return chooser.labels[top] if bottom == IS_LABEL else top, bottom


@inline
def _copy_choice(chooser: LoneChooser) -> None:
    """A pawn's lists hold no lists."""
    table = chooser.table
    lone = chooser.lone
    stop = table.state[0].at
    state = lone.state[0]
    state.at = chooser.stops[stop]
    state.used = state.kept
    for pair in range(chooser.first[stop], chooser.first[stop + 1]):
        top, bottom = _translated(chooser, chooser.sources[pair])
        if bottom <= EMPTY_LIST:
            length = length_of((top, bottom))
            for entry in range(length):
                put(lone, state.used + entry, _translated(chooser, top + entry))
            top = state.used
            state.used += length
        put(lone, chooser.targets[pair], (top, bottom))


@hot
def choose_alone(chooser: LoneChooser, _: int, unused: tuple[int, int]) -> tuple[int, int]:
    """A Callback, as strong play's is. Where no lone pawn ever comes, it picks at random."""
    policy = chooser.policy
    option = chooser.table.picks[0]
    stop = chooser.table.state[0].at
    work = chooser.first[stop + 1] - chooser.first[stop]
    _copy_choice(chooser)
    node = find(chooser.lone, policy, False)
    if node == MISSING:
        return int(option), int(work)
    left = uniform(chooser.seed)
    for step in range(policy.first[node], policy.first[node + 1]):
        if policy.chance[step] and left >= 0:
            option = step - policy.first[node]
            left = left - policy.chance[step]
    return int(option), int(work)

"""Nodes and steps as the players see them: who chooses where, and what is at stake."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from autotune.core.arrays import Flags, Floats, Ints, SmallInts, rows_from
from autotune.process.graph import Components, components_from

NO_GAIN = np.zeros(0)
NO_SIGNS = np.zeros(0, np.int8)


class Policy(NamedTuple):
    values: Floats  # by node, for its owner's side; NaN where any play loses without end
    error: float


class OptionSteps(NamedTuple):
    """The steps of the nodes that have an owner."""

    nodes: Ints
    choice: Ints  # by option: its node among those
    steps: Ints
    begins: Ints  # by choice: its first option

    def most(self, by_option: Floats) -> Floats:
        """By option, the highest of its choice."""
        return (
            np.maximum.reduceat(by_option, self.begins)[self.choice]
            if len(by_option)
            else by_option
        )

    def firsts(self, among: Flags) -> Ints:
        """For each choice with any of these options, the first."""
        found = np.flatnonzero(among)
        return found[np.flatnonzero(np.diff(self.choice[found], prepend=-1))]


@dataclass(frozen=True, eq=False)
class Arena:
    """Nodes and steps. `chance` is the draws'; that of the options is where the policy is put."""

    first: Ints
    target: SmallInts
    chance: Floats
    owner: NDArray[np.int8]  # by node: 1 to make the most of its value, -1 the least, 0 for a draw
    final: Floats  # by node: what an ending is worth
    gain: Floats  # by step, unless there is none
    sign: NDArray[np.int8]  # by step, if any is -1: the value beyond it is the other player's

    @cached_property
    def options(self) -> OptionSteps:
        nodes = np.flatnonzero(self.owner)
        choice, steps = rows_from(self.first, nodes)
        return OptionSteps(nodes, choice, steps, np.flatnonzero(np.diff(choice, prepend=-1)))

    @cached_property
    def parts(self) -> Components:
        return components_from(np.arange(len(self.owner)), self.first, self.target)

    @cached_property
    def source(self) -> Ints:
        return np.repeat(np.arange(len(self.owner)), np.diff(self.first))

    def worth(self, values: Floats, steps: Ints, gains: bool = True) -> Floats:
        beyond = values[self.target[steps]] * (self.sign[steps] if len(self.sign) else 1)
        return beyond + self.gain[steps] if gains and len(self.gain) else beyond

    def part(self, starts: Ints, kept: Flags) -> "ArenaPart":
        """All that the `kept` steps lead to."""
        found = components_from(starts, self.first, self.target, kept)
        is_reached = found.component >= 0
        nodes = np.flatnonzero(is_reached)
        steps = np.flatnonzero(kept & np.repeat(is_reached, np.diff(self.first)))
        number = np.cumsum(is_reached, dtype=np.int32) - 1
        arena = Arena(
            first=np.append(np.searchsorted(steps, self.first[nodes]), len(steps)),
            target=number[self.target[steps]],
            chance=self.chance[steps],
            owner=self.owner[nodes],
            final=self.final[nodes],
            gain=self.gain[steps] if len(self.gain) else self.gain,
            sign=self.sign[steps] if len(self.sign) else self.sign,
        )
        parts = found._replace(component=found.component[nodes], order=number[found.order])
        vars(arena).update(parts=parts)
        return ArenaPart(arena, number[starts], nodes, steps)

    def with_aim(self, gain: Floats) -> "Arena":
        """One in which all the players make the most of the same gain."""
        other = replace(
            self,
            owner=np.abs(self.owner),
            final=np.zeros(len(self.owner)),
            gain=gain,
            sign=NO_SIGNS,
        )
        vars(other).update(options=self.options, parts=self.parts)
        return other


class ArenaPart(NamedTuple):
    arena: Arena
    starts: SmallInts  # in that
    nodes: Ints  # this and the next pick it out of the whole
    steps: Ints

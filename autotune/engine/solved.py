"""Best play as the solver has left it, looked up by the position that a machine stands in."""

from collections.abc import Callable
from functools import cached_property
from typing import cast

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints
from autotune.core.clock import checkpoint
from autotune.process.arena import NO_GAIN, NO_SIGNS, Arena
from autotune.process.chain import Chain
from autotune.process.kernels.keys import MISSING
from autotune.process.kernels.process import CHOICE
from autotune.process.kernels.rules import node_of
from autotune.process.names import TURNS
from autotune.process.play import Play
from autotune.process.positions import at_the_start, positions_of
from autotune.process.rules_legend import RulesLegend
from autotune.process.seats import NOBODY, Players
from autotune.rules.program import Program
from autotune.rules.stepping import Stepper
from autotune.solver.policy import optimize
from autotune.solver.rules_play import chain_with_choices


class Solved:
    """It only reads the Chain, which other threads may be using."""

    def __init__(self, chain: Chain) -> None:
        assert chain.chooser
        legend = cast(RulesLegend, chain.chooser.legend)
        self.program = legend.program
        self.stepper = Stepper(self.program, at_the_start(self.program, legend.minds_seat))
        self._chooser = chain.chooser
        self._process = legend.process
        self._is_played: Flags = np.zeros(len(legend.process.nodes), np.bool_)
        self._is_played[chain.routes.nodes(np.arange(chain.size))] = True

    def node(self) -> int | None:
        """Where the stepper stands, if best play is known there.

        The solver settles a tie only where best play can come, and a person can come anywhere.
        """
        node = node_of(self.stepper.machine, self._process)
        if node == MISSING:
            return None
        is_tied = np.count_nonzero(self.shares(node)) > 1
        return None if is_tied and not self._is_played[node] else node

    def shares(self, node: int) -> Floats:
        """This and the next three are by option."""
        return self._chooser.shares(node)

    def worths(self, node: int) -> Floats:
        worths = self._chooser.worths(node)
        assert worths is not None
        return worths

    def chances_of_a_winner(self, node: int) -> Floats:
        return self._has_a_winner[self._process.target[self._steps(node)]]

    def turns_left(self, node: int) -> Floats:
        """The mean, with the present one. NaN where the game may never end."""
        process = self._process
        steps = self._steps(node)
        turns = process.amounts[process.deed[steps], TURNS]
        return np.asarray(turns + self._turns_left[process.target[steps]])

    def _steps(self, node: int) -> Ints:
        return np.arange(self._process.first[node], self._process.first[node + 1])

    def _as_played(self, final: Floats, gain: Floats) -> Arena:
        """Nobody has a choice in it, since each option has its share."""
        arena = self._chooser.arena
        nobody = np.zeros_like(arena.owner)
        return Arena(arena.first, arena.target, arena.chance, nobody, final, gain, NO_SIGNS)

    @cached_property
    def _has_a_winner(self) -> Floats:
        nodes = self._process.nodes
        is_won = (nodes["ending"] != 0) & (nodes["winner"] != NOBODY)
        return optimize(self._as_played(is_won.astype(float), NO_GAIN)).by_node

    @cached_property
    def _turns_left(self) -> Floats:
        process = self._process
        turns = process.amounts[process.deed, TURNS].astype(float)
        found = optimize(self._as_played(np.zeros(len(process.nodes)), -turns), may_stall=False)
        return np.where(found.finite, -found.by_node, np.nan)


def no_replay(play: Play, money: int | None = None) -> Chain:
    raise AssertionError("a player is never asked for other styles")


def against(
    program: Program,
    play: Play,
    most: int,
    style: str,
    shares: Callable[[Stepper], Floats],
    players: Players | None = None,
) -> Chain:
    """Best play, where the seats of one `style` choose by `shares`. Raises what solving does."""
    legend = positions_of(program, most=most)
    stepper = Stepper(program, legend.machine)
    process = legend.process
    has_style = np.array([own == style for own in play.styles])[process.nodes["seat"]]
    for node in np.flatnonzero(has_style & (process.nodes["kind"] == CHOICE)).tolist():
        checkpoint()
        legend.visit(node)
        process.chance[process.first[node] : process.first[node + 1]] = shares(stepper)
    return chain_with_choices(legend, players, play, no_replay)

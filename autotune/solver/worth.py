"""What a side loses if it may not take an option.

The game is never listed again. With no loop in the way, only the part that the bar changes is
solved. Otherwise all of it is, in the order of components that was found once for every option.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints
from autotune.core.clock import checkpoint
from autotune.core.estimate import Estimate, Infinite, Undefined, within
from autotune.process import queries as ask
from autotune.process.arena import Arena
from autotune.process.graph import components_from
from autotune.solver.best_play import TIE
from autotune.solver.contest import Contest, Side, Stake
from autotune.solver.kernels.barred import UNSEEN, Descent, descend
from autotune.solver.policy import optimize

_ROUNDING = 1e-13  # of the game's value: a smaller loss is none


class _Left(NamedTuple):
    """What a side can still have."""

    values: Floats  # by start; -inf if any play loses without end
    error: float


class Barring:
    def __init__(self, contest: Contest) -> None:
        self.contest = contest
        self.steps_solved = 0  # so far, where all the game had to be
        self._has_loops = False  # as far as is known
        self._needed: dict[int, Flags] = {}  # by owner

    def worth(self, option: ask.Option) -> Estimate:
        """Raises NoValue, and what `optimize` does."""
        contest = self.contest
        is_barred = contest.deeds_taking(option)
        losses: list[float] = []
        error = 0.0
        for side in contest.sides:
            before = self._with_all_options(side)
            if np.isnan(before).any():
                raise Undefined("has no value: even best play may never end the game.")
            left = self._without(side, is_barred)
            doubt = left.error + contest.policy.error
            lost = before - left.values
            losses += np.where(lost > doubt + _ROUNDING * np.abs(before), lost, 0).tolist()
            error = max(error, doubt)
        # A duel's values run from -1 to 1, and so twice as far as a chance does.
        worth = float(np.mean(losses)) / (2 if contest.is_duel else 1)
        if worth == np.inf:
            raise Infinite("is infinite: without that option, the game may never end.")
        return within(worth, error if worth else 0)

    def _with_all_options(self, side: Side) -> Floats:
        return side.owner * self.contest.policy.values[list(side.starts)]

    def _without(self, side: Side, is_barred: Flags) -> _Left:
        checkpoint()
        if not self._has_loops and (left := self._by_descent(side, is_barred)):
            return left
        self._has_loops = True
        if not (is_barred & self._deeds_needed(side)).any():
            return _Left(self._with_all_options(side), 0)
        arena = self._arena
        self.steps_solved += len(arena.target)
        own = self._own_options(side)
        allowed = np.ones(len(arena.target), np.bool_)
        allowed[own] = ~is_barred[self.contest.deed[own]]
        found = optimize(arena, allowed, may_stall=self.contest.stake is not Stake.TURNS)
        starts = list(side.starts)
        values = np.where(found.finite[starts], side.owner * found.by_node[starts], -np.inf)
        return _Left(values, found.error)

    def _by_descent(self, side: Side, is_barred: Flags) -> _Left | None:
        """None if it meets a loop."""
        contest = self.contest
        arena = contest.arena
        size = len(arena.owner)
        descent = Descent(
            first=arena.first,
            target=arena.target,
            chance=arena.chance,
            owner=arena.owner,
            gain=arena.gain,
            deed=contest.deed,
            bound=contest.policy.values,
            side=side.owner,
            is_barred=is_barred,
            status=np.full(size, UNSEEN, np.int8),
            value=np.empty(size),
            path=np.empty(size, np.int32),
            next_step=np.empty(size, np.int64),
        )
        if not all(descend(descent, start) for start in side.starts):
            return None
        return _Left(descent.value[list(side.starts)], 0)

    @cached_property
    def _arena(self) -> Arena:
        return self.contest.to_solve()

    def _own_options(self, side: Side) -> Ints:
        """Their steps."""
        options = self._arena.options
        owner = self._arena.owner[options.nodes][options.choice]
        return np.asarray(options.steps[owner == side.owner])

    def _deeds_needed(self, side: Side) -> Flags:
        """By deed: whether the side's best play may take it, whatever the other side does."""
        if side.owner not in self._needed:
            contest = self.contest
            arena = contest.arena
            is_taken = arena.chance != 0
            if contest.is_duel:
                is_taken[self._arena.options.steps] = True
                is_taken[self._own_options(side)] = self._is_among_the_best(side)
            starts = np.array(side.starts)
            reached = components_from(starts, arena.first, arena.target, is_taken).component >= 0
            is_taken &= np.repeat(reached & (arena.owner == side.owner), np.diff(arena.first))
            deeds = len(contest.legend.process.deeds)
            self._needed[side.owner] = np.bincount(contest.deed[is_taken], minlength=deeds) > 0
        return self._needed[side.owner]

    def _is_among_the_best(self, side: Side) -> Flags:
        """By own option. Ties were broken for a rival who plays along, and may not stay so."""
        arena = self._arena
        options = arena.options
        policy = self.contest.policy
        owner = arena.owner[options.nodes][options.choice]
        worth = owner * arena.worth(policy.values, options.steps)
        is_best = worth >= options.most(worth) - TIE - 2 * policy.error
        return np.asarray(is_best[owner == side.owner])

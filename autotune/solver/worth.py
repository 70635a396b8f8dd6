"""What a side loses if it may not take an option.

The game is never listed again. With no loop in the way, only the part that the bar changes is
solved. Otherwise all that play can still reach is, unless best play has no use for the option.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Floats, rows_from
from autotune.core.clock import checkpoint
from autotune.core.estimate import Estimate, Infinite, Undefined, within
from autotune.process import queries as ask
from autotune.process.graph import components_from
from autotune.solver.best_play import TIE
from autotune.solver.contest import Contender, Contest, Stake
from autotune.solver.kernels.barred import UNSEEN, Descent, descend
from autotune.solver.kernels.best_play import Signs
from autotune.solver.policy import optimize

_ROUNDING = 1e-13  # of the game's value: a smaller loss is none


class _Left(NamedTuple):
    """What a side can still have."""

    values: Floats  # by start; -inf if any play loses without end
    error: float


class Barring:
    def __init__(self, contest: Contest) -> None:
        self.contest = contest
        self.steps_solved = 0  # so far, in games with loops
        self._has_loops = False  # as far as is known
        self._taken: dict[int, Flags] = {}  # this and the next are by owner, and then by deed
        self._threatened: dict[int, Flags] = {}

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

    def _with_all_options(self, side: Contender) -> Floats:
        return side.owner * self.contest.policy.values[list(side.starts)]

    def _without(self, side: Contender, is_barred: Flags) -> _Left:
        checkpoint()
        if not self._has_loops and (left := self._by_descent(side, is_barred)):
            return left
        self._has_loops = True
        if not self._may_need(side, is_barred):
            return _Left(self._with_all_options(side), 0)
        return self._by_solving(side, is_barred)

    def _by_solving(self, side: Contender, is_barred: Flags) -> _Left:
        contest = self.contest
        is_open = self._can_happen & ~(is_barred[contest.deed] & self._is_own(side))
        part = contest.arena.part(np.array(side.starts), is_open)
        self.steps_solved += len(part.steps)
        found = optimize(part.arena, may_stall=contest.stake is not Stake.TURNS)
        values = side.owner * found.by_node[part.starts]
        return _Left(np.where(found.finite[part.starts], values, -np.inf), found.error)

    def _by_descent(self, side: Contender, is_barred: Flags) -> _Left | None:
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
    def _owner_by_step(self) -> Signs:
        arena = self.contest.arena
        return np.repeat(arena.owner, np.diff(arena.first))

    @cached_property
    def _can_happen(self) -> Flags:
        """By step."""
        return np.asarray((self.contest.arena.chance != 0) | (self._owner_by_step != 0))

    def _is_own(self, side: Contender) -> Flags:
        """By step."""
        return np.asarray(self._owner_by_step == side.owner)

    def _may_need(self, side: Contender, is_barred: Flags) -> bool:
        """In a duel, an option that is never taken may still be a threat that the rival minds."""
        if side.owner not in self._taken:
            self._taken[side.owner] = self._deeds_on(side, self.contest.arena.chance != 0)
        if (is_barred & self._taken[side.owner]).any():
            return True
        if not self.contest.is_duel:
            return False
        if side.owner not in self._threatened:
            is_best = self._can_happen & (self._is_among_the_best | ~self._is_own(side))
            self._threatened[side.owner] = self._deeds_on(side, is_best)
        return bool((is_barred & self._threatened[side.owner]).any())

    def _deeds_on(self, side: Contender, kept: Flags) -> Flags:
        """By deed: whether it is one of the side's options, where the `kept` steps can lead."""
        contest = self.contest
        arena = contest.arena
        reached = components_from(np.array(side.starts), arena.first, arena.target, kept).order
        _, steps = rows_from(arena.first, reached[arena.owner[reached] == side.owner])
        deeds = contest.deed[steps[kept[steps]]]
        return np.bincount(deeds, minlength=len(contest.legend.process.deeds)) > 0

    @cached_property
    def _is_among_the_best(self) -> Flags:
        """By step. Ties were broken for a rival who plays along, so here they all count."""
        arena = self.contest.arena
        policy = self.contest.policy
        options = arena.options
        worth = self._owner_by_step[options.steps] * arena.worth(policy.values, options.steps)
        is_best = np.zeros(len(arena.target), np.bool_)
        is_best[options.steps] = worth >= options.most(worth) - TIE - 2 * policy.error
        return is_best

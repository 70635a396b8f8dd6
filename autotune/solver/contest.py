"""A game under best play by every side, set out so that any side's options can be barred."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints, Numbers, SmallInts
from autotune.core.estimate import PROMISED
from autotune.process.arena import NO_SIGNS, Arena, Policy
from autotune.process.chooser import Chooser
from autotune.process.graph import components_from, distances
from autotune.process.legend import Legend
from autotune.process.queries import Option
from autotune.solver.best_play import TIE
from autotune.solver.policy import optimize


class Stake(Enum):
    """What an option's worth is counted in."""

    WINS = "the chance to win"
    TURNS = "turns"
    AIM = "the players' own aim"


class Contender(NamedTuple):
    """A side, as the arena has it."""

    owner: int  # of its choices
    starts: Sequence[int]  # one node; or two, if it stands for both sides of a mirrored game


@dataclass(frozen=True, eq=False, kw_only=True)
class Contest:
    arena: Arena  # with no signs. Its chances may be the game's own, and so are only read
    policy: Policy
    sides: Sequence[Contender]
    legend: Legend[Any]
    deed: SmallInts  # by step
    stake: Stake
    _offers: dict[Option, tuple[Ints, Floats]] = field(default_factory=dict, init=False)

    @property
    def is_duel(self) -> bool:
        """Its values are then the chance to win less the chance to lose."""
        return sum(len(side.starts) for side in self.sides) == 2

    @property
    def all_there_is(self) -> float:
        """The worth of an option without which nothing can be won."""
        if self.stake is not Stake.WINS:
            return np.inf
        return 1 / 2 if self.is_duel else self.value

    @property
    def value(self) -> float:
        """To the first side, at the start."""
        return float(self.policy.values[self.sides[0].starts[0]])

    def deeds_taking(self, option: Option) -> Flags:
        """By deed. None takes an option that stands alone, for that is no choice."""
        return np.asarray(self.legend.added(replace(option, taken=True)).amounts != 0)

    def is_never_worse(self, option: Option, other: Option) -> bool:
        """In any choice that offers both."""
        choices, worths = self._where_offered(option)
        other_choices, other_worths = self._where_offered(other)
        _, own, others = np.intersect1d(choices, other_choices, True, return_indices=True)
        doubt = TIE + 2 * self.policy.error
        return bool((worths[own] >= other_worths[others] - doubt).all())

    def _where_offered(self, option: Option) -> tuple[Ints, Floats]:
        """The nodes, and what taking it there is worth to the side that chooses."""
        if option not in self._offers:
            arena = self.arena
            steps = np.flatnonzero(self.deeds_taking(option)[self.deed])
            nodes = np.searchsorted(arena.first, steps, "right") - 1
            worths = arena.owner[nodes] * arena.worth(self.policy.values, steps)
            self._offers[option] = nodes, np.nan_to_num(worths, nan=-np.inf)
        return self._offers[option]


def contest_of(chooser: Chooser, state: int, sides: int) -> Contest:
    """From a state of the Chain, which every side plays best. Raises what `optimize` does."""
    assert chooser.policy
    start = int(chooser.choices.nodes(np.array([state]))[0])
    is_over = np.diff(chooser.arena.first) == 0
    aim = chooser.play.aim
    is_to_win = not aim or (aim.name in ("wins", "finish") and aim.sign > 0)
    contest = Contest(
        arena=replace(chooser.arena, final=np.where(is_over, chooser.policy.values, 0)),
        policy=chooser.policy,
        sides=[Contender(owner, [start]) for owner in (1, -1)[:sides]],
        legend=chooser.legend,
        deed=chooser.choices.deeds.astype(np.int32, copy=False),
        stake=Stake.WINS if is_to_win else Stake.AIM,
    )
    if len(chooser.arena.sign):
        return _unmirrored(contest, start)
    if sides == 1 and is_to_win and not _can_be_lost(contest, start):
        return _as_a_race(contest, chooser.choices.turns())
    return contest


def _unmirrored(contest: Contest, start: int) -> Contest:
    """Each node twice: in the turn of the side that is barred, and then in the other's.

    That side may have the first turn or the second, and one solve gives both.
    """
    arena = contest.arena
    values = contest.policy.values
    size = np.int32(len(arena.owner))
    shift = (arena.sign < 0) * size
    both = replace(
        arena,
        first=np.concatenate([arena.first[:-1], arena.first + len(arena.target)]),
        target=np.concatenate([arena.target + shift, arena.target + size - shift]),
        chance=np.tile(arena.chance, 2),
        owner=np.concatenate([arena.owner, -arena.owner]),
        final=np.concatenate([arena.final, -arena.final]),
        sign=NO_SIGNS,
    )
    return replace(
        contest,
        arena=both,
        policy=Policy(np.concatenate([values, -values]), contest.policy.error),
        sides=[Contender(1, [start, start + int(size)])],
        deed=np.tile(contest.deed, 2),
    )


def _can_be_lost(contest: Contest, start: int) -> bool:
    """Whether any play at all can come to where no way leads to the finish."""
    arena = contest.arena
    values = contest.policy.values
    if 0 < values[start] < 1 - PROMISED - contest.policy.error:
        return True
    finishes = np.diff(arena.first) == 0
    if values[start]:
        finishes &= values > 0
    elif list(contest.legend.places.labels[1:]) != ["end"]:  # or else a game only has to be ended
        return True
    source = np.repeat(np.arange(len(values)), np.diff(arena.first))
    can_happen = (arena.chance != 0) | (arena.owner[source] != 0)
    reached = components_from(np.array([start]), arena.first, arena.target, can_happen).order
    away = distances(arena.target[can_happen], source[can_happen], finishes)
    return bool((away[reached] < 0).any())


def _as_a_race(contest: Contest, turns: Numbers) -> Contest:
    race = replace(contest.arena, chance=contest.arena.chance.copy()).with_aim(-turns.astype(float))
    policy = optimize(race, may_stall=False).policy
    return replace(contest, arena=race, policy=policy, stake=Stake.TURNS)

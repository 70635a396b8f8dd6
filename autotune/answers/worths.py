"""What each option of a game is worth, under best play, whichever style the game itself has."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from autotune.core.clock import OutOfTime, checkpoint
from autotune.core.errors import InputError
from autotune.core.estimate import (
    PROMISED,
    Estimate,
    Infinite,
    NoValue,
    Undefined,
    Unknown,
)
from autotune.process import queries as ask
from autotune.process.chain import Chain
from autotune.process.names import COST
from autotune.process.play import BEST
from autotune.process.table import Sitting
from autotune.solver.contest import Contest, contest_of
from autotune.solver.meeting import joint_trees
from autotune.solver.pawn_play import Trees
from autotune.solver.policy import Unbounded, Unsettled
from autotune.solver.worth import Barring

_SAME = PROMISED / 100  # two worths that more room for money no longer tells apart
_LEAST_HEADROOM = 16  # of money, so that a second try differs from the first
_UNSETTLED = "is out of reach: best play without it could not be told from rounding."


class _BestPlay(NamedTuple):
    barring: Barring
    has_ceiling: bool  # on money


class Worths:
    """Its methods raise NoValue where there is no number to give. Each worth is found once."""

    def __init__(self, chain: Chain, of_a_lone_pawn: bool = False, headroom: int = 0) -> None:
        """On a board with several players, a worth is the table's unless it is `of_a_lone_pawn`."""
        if not chain.chooser:
            raise Undefined("has no value: the game has no choices.")
        self._chain = chain
        self._chooser = chain.chooser
        self._of_a_lone_pawn = of_a_lone_pawn
        self._players = None if of_a_lone_pawn else chain.players
        self._headroom = headroom
        self._known: dict[ask.Option, Estimate | NoValue] = {}

    def answer(self, query: ask.Worth | ask.WorthOfAll) -> Estimate:
        if isinstance(query, ask.Worth):
            return self.of(query.option)
        if not self._chooser.options:
            raise Undefined("has no value: the game has no named options.")
        return self._most() if query.most else self._least()

    def of(self, option: ask.Option) -> Estimate:
        if option not in self._known:
            try:
                self._known[option] = self._work_out(option)
            except Infinite as why:
                self._known[option] = why
        if isinstance(found := self._known[option], NoValue):
            raise found
        return found

    def of_all(self) -> Mapping[str, Estimate]:
        """By named option. Here one with no number is an Estimate too, which says why."""
        found = {}
        for name in self._chooser.options:
            try:
                found[name] = self.of(ask.Option(name))
            except NoValue as why:
                found[name] = why.estimate
        return found

    @property
    def contest(self) -> Contest:
        """Too low a ceiling on money may hide that a race can be lost."""
        is_cramped = self._best.has_ceiling and not self._headroom
        return self._roomier.contest if is_cramped else self._best.barring.contest

    @property
    def steps_solved(self) -> int:
        """A measure of the work so far."""
        return self._best.barring.steps_solved

    def _most(self) -> Estimate:
        each = (self.of(ask.Option(name)) for name in self._chooser.options)
        return max(each, key=lambda one: one.value or 0)

    def _least(self) -> Estimate:
        finite = []
        for name in self._chooser.options:
            try:
                finite.append(self.of(ask.Option(name)))
            except Infinite:
                continue
            if not finite[-1].value:
                break
        if not finite:
            raise Infinite("is infinite: without any one option, the game may never end.")
        return min(finite, key=lambda one: one.value or 0)

    def _work_out(self, option: ask.Option) -> Estimate:
        """Money is followed as high as best play takes it, but a bar may take it higher."""
        found = self._below_the_ceiling(option)
        if not self._best.has_ceiling:
            return found
        higher = float(self._roomier._below_the_ceiling(option).value or 0)
        if abs(higher - float(found.value or 0)) <= _SAME * max(higher, 1):
            return found
        return self._roomier.of(option)

    def _below_the_ceiling(self, option: ask.Option) -> Estimate:
        try:
            return self._best.barring.worth(option)
        except Unsettled:
            raise Unknown(_UNSETTLED) from None
        except Unbounded:
            raise Unknown("is out of reach: without it, play may go on for ever.") from None

    @cached_property
    def _roomier(self) -> "Worths":
        start = self._chain.purse.start if self._chain.purse else None
        headroom = max(2 * self._headroom, _all_charges(self._chain), start or 0, _LEAST_HEADROOM)
        return Worths(self._chain, self._of_a_lone_pawn, headroom)

    @cached_property
    def _under_best_play(self) -> _BestPlay | NoValue:
        """Or why there is none: that may have taken long to find out."""
        try:
            return self._solve()
        except OutOfTime:
            raise
        except InputError as error:
            return Unknown(f"is out of reach: {error.problem.splitlines()[0]}")
        except (Unbounded, Unsettled):
            return Unknown("is out of reach: best play could not be told from rounding.")
        except NoValue as why:
            return why

    @property
    def _best(self) -> _BestPlay:
        if isinstance(self._under_best_play, NoValue):
            raise self._under_best_play
        return self._under_best_play

    def _solve(self) -> _BestPlay:
        players = self._players
        sides = len(players.sides) if players else 1
        if sides > 2:
            raise Unknown("is out of reach: with three sides or more, there is no best play.")
        chain = self._played_best()
        if players and chain.sitting:
            trees = _at_the_table(chain.sitting)
            chooser = replace(self._chooser, arena=trees.arena, choices=trees, policy=trees.policy)
            contest = contest_of(chooser, trees.chain.start, sides)
            return _BestPlay(Barring(contest), has_ceiling=False)
        if players and chain.table:
            chain = chain.table()
        assert chain.chooser
        return _BestPlay(
            Barring(contest_of(chain.chooser, chain.start, sides)), _has_ceiling(chain)
        )

    def _played_best(self) -> Chain:
        """Best play doesn't plan for mistakes, so those change no value."""
        own = self._chooser.play
        best = replace(own.by(BEST), headroom=self._headroom)
        is_solved = own.styles == best.styles and own.headroom == best.headroom
        if self._of_a_lone_pawn:
            is_solved = bool(self._chooser.policy) and not self._headroom
        return self._chain if is_solved else self._chooser.replayed(best)


def _at_the_table(sitting: Sitting) -> Trees:
    try:
        return joint_trees(sitting)
    except Unknown:
        checkpoint()
        why = "best play of all the pawns at once can't be solved"
        raise Unknown(f"is out of reach: {why}. Leave out [players] for a lone pawn's.") from None


def _has_ceiling(chain: Chain) -> bool:
    """Whether its balances are followed only so high."""
    return chain.is_cut or _all_charges(chain) > 0


def _all_charges(chain: Chain) -> int:
    """On a plain board a pawn above the ceiling can pay anything, so it must have as much as this.

    It is 0 where no balance can rise, or none can fall.
    """
    if chain.own_money or chain.balance is None or not chain.purse or chain.purse.win_at:
        return 0
    assert chain.chooser
    process = chain.chooser.legend.process
    costs = process.amounts[process.deed, COST]
    dearest = np.zeros(len(process.nodes), np.int64)
    np.maximum.at(dearest, process.source, costs)
    return int(dearest.sum()) if costs.min() < 0 else 0

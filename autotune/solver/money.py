"""Bankruptcy and total spending, for every sum of money at once."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from autotune.core import limits
from autotune.core.chain import Chain, Ending, Flags, Floats, Ints
from autotune.core.errors import NoValue
from autotune.solver import graph
from autotune.solver.kernels.levels import LANES
from autotune.solver.ladder import DOUBT, MOVES, FallBound, Ladder, may_lose, unit_of
from autotune.solver.passage import Passage

REACHED, BROKE = 0, 1
_RELATIVE = 1e-11  # the most doubt that a figure may keep, as a share of itself
_SMALLEST = 1e-20  # smaller chances are bounded as if they were this large
TIE = 1e-11  # a share that is reached exactly must not be lost to rounding


class FirstPurse(NamedTuple):
    reached: float
    broke: float
    moves: float  # outside the traps that cost nothing


class Bankruptcy:
    """The first purse of a player who is to reach some `goals` before it runs out."""

    def __init__(self, passage: Passage, goals: Flags) -> None:
        self.passage, self.goals = passage, goals
        self.chain = chain = passage.chain
        self.unit = unit_of(chain.money)
        self.steps = chain.money // self.unit
        self.live = may_lose(chain, self.steps) & passage.reachable
        self.ladder = Ladder(chain, self.steps, self.live)
        self._unlimited = np.zeros((chain.size, LANES))  # the figures if money never ran out
        self._unlimited[:, REACHED] = passage.chances(goals)
        self._unlimited[:, MOVES] = passage.totals(passage.each_move)
        self._unlimited[:, DOUBT] = self.live

    @cached_property
    def _bound(self) -> FallBound:
        return FallBound(self.chain, self.steps, self.passage.reachable)

    def _guess(self, levels: Ints, bounded: bool) -> Floats:
        table = np.tile(self._unlimited, (len(levels), 1, 1))
        if bounded:
            table[:, :, DOUBT] = self._bound.at(levels)
        table[levels < 0] = np.eye(LANES)[BROKE]
        return table

    def _solve(self, top: int, doubt: Callable[[Floats], float]) -> Floats:
        """The start's figures for the levels up to `top`. Gains need room above that."""
        margin, bounded, start = 32 * self.ladder.rise, False, self.chain.start
        margin = min(margin, limits.MONEY_CELLS // (8 * self.chain.size))
        self.ladder.work = 0
        while True:
            table, settled = self.ladder.solve(
                top + margin + 1,
                lambda levels: self._guess(levels, bounded),  # noqa: B023
                lambda cells: doubt(cells[: top + 1, start]),
            )
            if settled:
                return table[: top + 1, start]
            margin, bounded = 2 * margin + 1, True

    def with_money(self, money: int) -> FirstPurse:
        level, start = money // self.unit, self.chain.start
        cell = self._unlimited[start] * (np.arange(LANES) != DOUBT)
        far = level > 5000 and self._bound.at(np.array([level]))[0, start] < _SMALLEST * _RELATIVE
        if self.live[start] and not far:
            cell = self._solve(level, lambda cells: _doubt_of(cells[-1]))[-1]
        # What is still in doubt was guessed to get there, so take it off: none may.
        reached = cell[REACHED] if cell[REACHED] > cell[DOUBT] else 0.0
        return FirstPurse(min(float(reached), 1), min(float(cell[BROKE]), 1), float(cell[MOVES]))

    def curve(self, money: int) -> Floats:
        """The chance to get there with each multiple of `unit` up to `money`."""
        cells = self._solve(money // self.unit, lambda cells: cells[:, DOUBT].max() / (TIE / 10))
        return np.minimum(cells[:, REACHED], 1)

    def money_for(self, share: Fraction | float) -> int:
        chain, passage = self.chain, self.passage
        most = passage.chance(self.goals)
        if share > most + TIE:
            raise NoValue(f"has no value: only {most:.6%} finish, however rich they start.")
        if share > most - TIE:  # everyone who can finish must be able to pay
            rows = (
                passage.reachable[chain.source] & graph.leading_to(chain, self.goals)[chain.target]
            )
            need = graph.greatest_need(chain, rows, -chain.money)
            if need is None:
                raise NoValue("is infinite: whatever the purse, an unlucky player can use it up.")
            return need
        typical = float(passage.flow @ np.maximum(-chain.money, 0))
        money = self.unit * int(min(max(1.5 * typical / self.unit, 16), 1024))
        while not (enough := self.curve(money) >= float(share) - TIE).any():
            money *= 2
        return int(enough.argmax()) * self.unit


def _doubt_of(cell: Floats) -> float:
    smaller = max(min(cell[REACHED] or 1, cell[BROKE]), _SMALLEST)
    return float(cell[DOUBT] / (smaller * _RELATIVE))


def spending(passage: Passage, share: float) -> tuple[Ints, Floats]:
    """Sums of money, and the chance that a game costs no more, up to where that passes `share`."""
    chain: Chain = passage.chain
    if (passage.trapped[chain.source] & (chain.money != 0)).any():
        raise NoValue("has no value: some games never end, and go on paying.")
    unit = unit_of(chain.money)
    steps = chain.money // unit
    ladder = Ladder(chain, steps, may_lose(chain, -abs(steps)) & passage.reachable)
    fall, rise = (FallBound(chain, sign * steps, passage.reachable) for sign in (1, -1))
    span = 64
    margin = 16 * ladder.rise

    def guess(levels: Ints) -> Floats:
        # A level is what the game may still cost. Guess that the rest of it is free.
        allowed = levels - margin
        table = np.zeros((len(levels), chain.size, LANES))
        table[allowed >= 0, :, REACHED] = 1
        table[:, :, DOUBT] = np.where(
            allowed[:, None] >= 0, fall.at(allowed), rise.at(-1 - allowed)
        )
        return table

    def doubt(cells: Floats) -> float:
        return float(cells[margin // 2 : margin + span, chain.start, DOUBT].max()) / (TIE / 10)

    while True:
        table, settled = ladder.solve(2 * margin + span, guess, doubt)
        within = np.minimum(table[margin // 2 : margin + span, chain.start, REACHED], 1)
        if not settled or (margin and within[0] > TIE):
            margin = 2 * margin + 1
        elif within[-1] < share - TIE:
            span *= 2
        else:
            return (np.arange(len(within)) + margin // 2 - margin) * unit, within


def first_purse(passage: Passage) -> Bankruptcy:
    return Bankruptcy(passage, passage.chain.ending == Ending.FINISH)

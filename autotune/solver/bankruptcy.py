"""The first purse: who gets home on it, who goes bankrupt, and after how many moves.

Three methods each bound their own error, and the game decides which is used:

| The game | Method |
|---|---|
| is short, or gains and loses again and again, as on a ring | `purses.py` |
| has few gains; or every starting sum is wanted | `levels.py` |
| is long, and its payments outweigh its gains | `long_game.py` |
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Flags, Floats, Ints, Number
from autotune.core.clock import checkpoint
from autotune.core.estimate import PROMISED, Infinite, Undefined, Unknown
from autotune.process import reach
from autotune.process.funded import unit_of
from autotune.process.seats import is_bankrupt
from autotune.solver import purses
from autotune.solver.fall import FallBound, may_lose
from autotune.solver.kernels.levels import BROKE, DOUBT, LANES, MOVES, REACHED
from autotune.solver.levels import MOST_WORK, Levels
from autotune.solver.long_game import LongGame
from autotune.solver.passage import Passage
from autotune.solver.purses import Carrier, not_bounded

TIE = 1e-11  # a share that is reached exactly must not be lost to rounding
_RELATIVE = 1e-11  # the most doubt that a figure may keep, as a share of itself
_SMALLEST = 1e-20  # smaller chances are bounded as if they were this large
_QUICK_WORK = 60_000_000  # for a method that suits small games, before the next has its turn
_GAINS_IN_A_ROW = 32  # the room above the starting money, to begin with
_FAR = 5_000  # levels, above which it pays to ask first whether the money can run out at all
_RICH = 2  # times the mean spending, likewise
_LONG = 1_000  # mean moves, above which the other methods would only waste their turns
_OUTWEIGHED = 0.6  # the gains' largest share of the payments, for `long_game.py`
_NEGLIGIBLE = 1e-19  # a cell of `purses.py`; it drops some millions of them at most
_FEWEST_LEVELS = 16


class FirstPurse(NamedTuple):
    reached: Number
    broke: Number
    moves: Number  # outside the traps that cost nothing
    doubt: float = 0  # a bound on the error of the two chances


Doubt = Callable[[Floats], float]  # of the start's cells by level; up to 1 is good enough


class Bankruptcy:
    """The first purse of a player who is to reach some `goals` before it runs out."""

    def __init__(self, passage: Passage, goals: Flags) -> None:
        self.passage = passage
        self.goals = goals
        self.chain = chain = passage.chain
        self.unit = unit_of(chain.cost)
        self.rise = -chain.cost // self.unit
        self.live = may_lose(chain, self.rise) & passage.reachable
        self.gain = max(int(self.rise[self.live[chain.source]].max(initial=0)), 0)
        self._unlimited = np.zeros((chain.size, LANES))  # the figures if money never ran out
        self._unlimited[:, REACHED] = passage.chances(goals)
        self._unlimited[:, MOVES] = passage.totals(np.ones_like(self.rise))
        self._unlimited[:, DOUBT] = self.live

    def with_money(self, money: int) -> FirstPurse:
        level = money // self.unit
        start = self.chain.start
        cell = self._unlimited[start] * (np.arange(LANES) != DOUBT)
        rich = level > max(_FAR, _RICH * float(self.passage.flow @ -self.rise))
        if self.live[start] and not (rich and self._is_safe(level)):
            try:
                cell = self._solve(level, lambda cells: _doubt_of(cells[-1]), every_level=False)[-1]
            except Unknown:
                if not self._is_safe(level):
                    raise
        # What is still in doubt was guessed to get there, so take it off: none may.
        reached = cell[REACHED] if cell[REACHED] > cell[DOUBT] else 0.0
        chances = (min(float(chance), 1) for chance in (reached, cell[BROKE]))
        return FirstPurse(next(chances), next(chances), float(cell[MOVES]), float(cell[DOUBT]))

    def _is_safe(self, level: int) -> bool:
        return level > self._bound.safe_level(_SMALLEST * _RELATIVE)

    def curve(self, money: int) -> Floats:
        """The chance to get there with each multiple of `unit` up to `money`."""
        top = money // self.unit
        cells = self._solve(top, lambda cells: cells[:, DOUBT].max() / (TIE / 10), every_level=True)
        return np.minimum(cells[:, REACHED], 1)

    def money_for(self, share: Number) -> int:
        chain = self.chain
        passage = self.passage
        most = passage.chance(self.goals)
        if share > most + TIE:
            raise Undefined(
                f"has no value: only {float(most):.6%} finish, however rich they start."
            )
        if share > most - TIE:  # everyone who can finish must be able to pay
            leads_there = reach.leading_to(chain, self.goals)[chain.target]
            rows = passage.reachable[chain.source] & leads_there
            if (need := reach.greatest_need(chain, rows, chain.cost)) is None:
                raise Infinite("is infinite: whatever the purse, an unlucky player can use it up.")
            return need
        # Half again the mean spending is enough for three players in four, in most games.
        usual = 1.5 * max(float(passage.flow @ -self.rise), 0)
        money = self.unit * int(min(max(usual, _FEWEST_LEVELS), limits.MONEY_CELLS / 100))
        while not (enough := self.curve(money) >= float(share) - TIE).any():
            money *= 2
        return int(enough.argmax()) * self.unit

    @cached_property
    def _bound(self) -> FallBound:
        return FallBound(self.chain, self.rise, self.passage.reachable)

    def _guess(self, levels: Ints, bounded: bool = False) -> Floats:
        table = np.tile(self._unlimited, (len(levels), 1, 1))
        if bounded:
            table[:, :, DOUBT] = self._bound.at(levels)
        table[is_bankrupt(levels)] = np.eye(LANES)[BROKE]
        return table

    def _solve(self, top: int, doubt: Doubt, every_level: bool) -> Floats:
        """The start's cells up to the level `top`; or unless `every_level`, perhaps only its."""
        methods = [partial(self._by_sweeps, top, doubt, _QUICK_WORK), partial(self._if_long, top)]
        if not every_level:
            methods = [partial(self._if_short, top), *methods, partial(self._by_carrying, top)]
        if self._unlimited[self.chain.start, MOVES] > _LONG:
            methods.insert(0, partial(self._if_long, top, to_nine_digits=not every_level))
        for method in methods:
            with suppress(Unknown):
                return method()
            checkpoint()
        return self._by_sweeps(top, doubt, MOST_WORK)

    def _by_sweeps(self, top: int, doubt: Doubt, most_work: int) -> Floats:
        levels = Levels(self.chain, self.rise, self.live, most_work)
        start = self.chain.start
        margin = min(_GAINS_IN_A_ROW * self.gain, limits.MONEY_CELLS // (8 * self.chain.size))
        guess = self._guess
        while True:
            table, settled = levels.solve(
                top + margin + 1, guess, lambda cells: doubt(cells[: top + 1, start])
            )
            if settled:
                return table[: top + 1, start]
            margin = 2 * margin + 1
            guess = partial(self._guess, bounded=True)

    def _if_long(self, top: int, to_nine_digits: bool = False) -> Floats:
        """Its error is absolute, so a small chance is better found another way."""
        passage = self.passage
        rise = self.rise
        gained, paid = (float(passage.flow @ np.maximum(sign * rise, 0)) for sign in (1, -1))
        if not passage.ends or gained > _OUTWEIGHED * paid:
            raise not_bounded()
        gains = float(passage.total((rise > 0).astype(np.int64)))
        for margin in (_GAINS_IN_A_ROW * self.gain, 8 * _GAINS_IN_A_ROW * self.gain):
            game = LongGame(self.chain, rise, self.live, top + margin + 1)
            cells = game.solve(self._guess, gains)[: top + 1]
            if cells[:, DOUBT].max() <= TIE:
                if to_nine_digits and _doubt_of(cells[-1]) * _RELATIVE > PROMISED:
                    break
                return cells
        raise not_bounded()

    def _if_short(self, level: int) -> Floats:
        levels = range(level, level + 2 * _GAINS_IN_A_ROW * self.gain + 1)
        cell = self._carried(levels, np.ones(self.chain.size), _QUICK_WORK)
        if _doubt_of(cell[0]) > 1:
            raise not_bounded()
        return cell

    def _by_carrying(self, level: int) -> Floats:
        safe = self._bound.safe_level(_SMALLEST)
        top = int(min(max(safe, level + 1), limits.MONEY_CELLS // self.chain.size))
        cell = self._carried(
            range(level, top), self._bound.at(np.array([top]))[0], purses.MOST_WORK
        )
        if cell[0, DOUBT] > TIE:
            raise not_bounded()
        return cell

    def _carried(self, levels: range, risk: Floats, most_work: int) -> Floats:
        worth = self._unlimited * (np.arange(LANES) != DOUBT)
        cell = np.zeros((1, LANES))
        carrier = Carrier(
            self.chain, self.rise, self.live, worth, risk, levels, most_work=most_work
        )
        waiting = carrier.carry(cell, _NEGLIGIBLE, _RELATIVE**0.5)
        # Now the size of the figures is known. But past a point, what was dropped is all the doubt.
        while waiting > (enough := max(cell[0, DOUBT], _RELATIVE / 2 * _smaller_chance(cell[0]))):
            waiting = carrier.carry(cell, _NEGLIGIBLE, max(enough, waiting * _RELATIVE**0.5))
        cell[0, DOUBT] += waiting
        return cell


def _smaller_chance(cell: Floats) -> float:
    return float(max(min(cell[REACHED] or 1, cell[BROKE]), _SMALLEST))


def _doubt_of(cell: Floats) -> float:
    return float(cell[DOUBT] / (_smaller_chance(cell) * _RELATIVE))

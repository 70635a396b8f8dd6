"""Figures on (state, money), found level by level without building that larger chain.

Each cell holds four figures. The first three start as a guess and the fourth, DOUBT, as the chance
that the guess is wrong. Sweeps carry all four alike, so DOUBT always bounds the error.
"""

from collections.abc import Callable

import numpy as np

from autotune.core import limits
from autotune.core.chain import Chain, Flags, Floats, Ints, row_starts
from autotune.core.errors import NoValue
from autotune.solver import graph
from autotune.solver.factor import Factor
from autotune.solver.kernels.levels import LANES, find_barrier, sweep

MOVES, DOUBT = 2, 3
_BUDGET = 6_000_000_000  # rows times levels times sweeps, over all the tables of one figure
_SLOW = 300  # sweeps, after which solving outright is tried


def unit_of(money: Ints) -> int:
    """The step that all amounts share, so that 10,000s cost no more than 1s."""
    return int(np.gcd.reduce(money)) or 1


def may_lose(chain: Chain, steps: Ints) -> Flags:
    """The states from which some later move goes down."""
    losing = np.zeros(chain.size, np.bool_)
    losing[chain.source[steps < 0]] = True
    return graph.leading_to(chain, losing)


class FallBound:
    """Lundberg's bound on the chance ever to fall more than so many levels.

    If barrier(state) * exp(-rate * level) doesn't grow on average, it bounds that chance.
    """

    def __init__(self, chain: Chain, steps: Ints, scope: Flags) -> None:
        self.risky = may_lose(chain, steps) & scope
        self.rate, self.barrier = 0.0, np.ones(chain.size)
        rounds = min(3000, 100_000_000 // (len(steps) + 1))
        rate = 2 / max(1, -int(steps.min(initial=0)))
        for _ in range(36):
            barrier = np.ones(chain.size)
            weight = chain.chance * np.exp(-rate * steps)
            if find_barrier(chain.first, chain.target, weight, self.risky, barrier, rounds):
                self.rate, self.barrier = rate, barrier
                break
            rate *= 0.7

    def at(self, levels: Ints | Floats) -> Floats:
        """By level and state."""
        exponent = np.log(self.barrier) - self.rate * (levels[:, None] + 1.0)
        return np.exp(np.clip(exponent, -200, 0)) * self.risky


class Ladder:
    def __init__(self, chain: Chain, steps: Ints, live: Flags) -> None:
        """`steps` are the rows' changes of level. States that aren't live keep their cells."""
        self.chain, self.live, self.work = chain, live, 0
        mine = live[chain.source]
        self.steps = steps
        self.rise = max(0, int(steps[mine].max(initial=0)))
        self.fall = max(0, -int(steps[mine].min(initial=0)))
        free = mine & (steps == 0) & live[chain.target]
        self._paying = np.flatnonzero(mine & ~free)
        self._factor = None
        if free.any():
            self._factor = Factor(chain.source, chain.target, chain.chance, live, free)

    def solve(
        self,
        levels: int,
        guess: Callable[[Ints], Floats],
        doubt: Callable[[Floats], float],
    ) -> tuple[Floats, bool]:
        """The table for levels 0 to `levels` - 1, and whether `doubt` of it came down to 1.

        `guess` gives the cells of any levels, those below 0 and above the top too.
        """
        width = self.chain.size
        below, above = min(self.fall, levels), min(self.rise, levels)
        if (below + levels + above) * width > limits.MONEY_CELLS:
            raise NoValue(
                f"is out of reach: it needs {levels:,} levels of money on {width:,} positions. "
                "Amounts that share a larger step need fewer."
            )
        steps = np.clip(self.steps, -below, above)
        table = guess(np.arange(-below, levels + above))
        inside, flat = table[below : below + levels], table.reshape(-1)
        program = self._program(steps)
        before = np.inf
        for sweeps in range(1, _BUDGET):
            sweep(flat, width, below, below + levels, *program)
            self.work += levels * len(program[2]) + 10_000
            if not self.rise:
                return inside, doubt(inside) <= 1
            if self.work > _BUDGET:
                raise NoValue("could not be bounded: money rises and falls for too long.")
            if sweeps % 4:
                continue
            if doubt(inside) <= 1:
                return inside, True
            left = float(inside[: levels // 2 + 1, :, DOUBT].sum())
            stalled = left >= before * (1 - 1e-3)
            if sweeps == _SLOW or (stalled and inside[0, self.chain.start, DOUBT] > 1e-3):
                stalled |= self._solve_outright(table, steps, below, levels)
            if stalled:
                break
            before = left
        return inside, doubt(inside) <= 1

    def _program(self, steps: Ints) -> tuple[Ints, Ints, Ints, Floats, Floats]:
        """The steps of `sweep`. Free moves stay inside a level, and their factors solve them."""
        chain, rows, factor = self.chain, self._paying, self._factor
        states = np.flatnonzero(self.live) if factor is None else factor.states
        count = len(states)
        rank = np.zeros(chain.size, np.int64)
        rank[states] = np.arange(count)
        step = rank[chain.source[rows]]
        offset, weight = steps[rows] * chain.size + chain.target[rows], chain.chance[rows]
        moves = np.ones(count)
        if factor is not None:
            half = np.repeat(np.arange(2 * count), np.diff(factor.bounds))
            own, backward = half // 2, half % 2 == 1
            values = factor.value[: len(half)] / np.where(backward, factor.pivot[own], 1)
            last = 2 * count - 1
            step = np.concatenate([step, np.where(backward, last - own, own), last - rank[states]])
            order = np.argsort(step, kind="stable")
            offset = np.concatenate([offset, states[factor.column[: len(half)]], states])[order]
            weight = np.concatenate([weight, values, 1 / factor.pivot])[order]
            states, moves = np.append(states, states[::-1]), np.append(moves, np.zeros(count))
        return states, row_starts(step, len(states)), offset, weight, moves

    def _solve_outright(self, table: Floats, steps: Ints, below: int, levels: int) -> bool:
        """Eliminate on the whole (state, money) chain, where it is small. Sweeps can be endless."""
        chain, cells = self.chain, table.reshape(-1, LANES)
        rows = np.flatnonzero(self.live[chain.source])
        if len(rows) * levels > 1_000_000:
            return False
        self.work += 500 * len(rows) * levels
        base = np.arange(below, below + levels)[:, None] * chain.size
        source = (base + chain.source[rows]).ravel()
        target = (base + steps[rows] * chain.size + chain.target[rows]).ravel()
        chance = np.tile(chain.chance[rows], levels)
        live = np.zeros(len(cells), np.bool_)
        live[source] = True
        live &= graph.distances(target, source, ~live) >= 0
        try:
            factor = Factor(source, target, chance, live, budget=_BUDGET // 4)
        except NoValue:
            self.work += _BUDGET // 4
            return False
        for lane in range(LANES):
            known = np.where(live, 0, cells[:, lane])
            gain = np.bincount(source, chance * known[target], len(cells)) + (lane == MOVES)
            cells[:, lane] = known + factor.right(gain)
        return True

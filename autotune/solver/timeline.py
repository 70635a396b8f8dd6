"""The game move by move: where the pawn is after k moves, and when games end.

The pawn's distribution is carried forward a move at a time. Where that would take too long, a small
game's matrix is squared again and again.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Floats, Ints, Number, Numbers, gather, only
from autotune.core.clock import checkpoint
from autotune.core.estimate import Unknown
from autotune.core.jit import for_numbers
from autotune.process import reach
from autotune.process.chain import Chain
from autotune.process.graph import components_from
from autotune.solver.kernels.steps import advance, settle

_OVER, _PLAYING = range(2)
# Work is counted in rows times moves, of which floats do some 1e9 a second.
_MOST_WORK = 6_000_000_000
_MOST_EXACT_WORK = 300_000
_WORK_AT_A_GO = 50_000_000
_LONGEST_LOG = 2_000_000
_DENSE_STATES = 1_200
_SQUARING = 1.5  # some 30 squarings take as long as this many rows for each cube of the size
_FEWEST_TO_SQUARE = 20_000  # moves
_MOST_SQUARINGS = 1_000
_MOST_KEPT_CELLS = 100_000_000
_FIRST_MOVES = 64
_FIRST_EXACT_MOVES = 16
_TIE = 1e-12  # a share that is reached exactly must not be lost to rounding
_FLOOR, _FLOOR_OF_A_POWER = 1e-290, 1e-150  # smaller chances would make slow subnormal numbers
_LEFT_FREE, _FREE_ROUNDS = 1e-20, 10_000  # of a loop of choices that has no draw
_SETTLING = 10_000  # what a move costs besides its rows, if choices follow it


def _free_states(chain: Chain) -> Ints:
    """Each before those that it leads to. Those from which no move is ever made keep their mass."""
    if (free := chain.free).sum() > 1:
        free = free & reach.leading_to(chain, ~free)
        order = components_from(
            np.flatnonzero(free), chain.first, chain.target, free[chain.source]
        ).order
        return order[free[order]][::-1].astype(np.int64)
    return np.flatnonzero(free)


class Timeline:
    def __init__(self, chain: Chain) -> None:
        self.chain = chain
        self._kind = chain.chance.dtype
        self._start = self._numbers(only(chain.size, chain.start))
        self._free = _free_states(chain)
        self._settle(self._start)
        self._dense = chain.size <= _DENSE_STATES and not chain.exact
        self._work = len(chain.target) + 2 * chain.size + _SETTLING * (len(self._free) > 1)
        self.longest = min(_LONGEST_LOG, _MOST_WORK // self._work)
        if self._dense:
            squaring = int(_SQUARING * chain.size**3 / self._work)
            self.longest = min(self.longest, max(squaring, _FEWEST_TO_SQUARE))
        if chain.exact:
            self.longest = min(limits.EXACT_MOVES, _MOST_EXACT_WORK // (len(chain.target) + 1))
        self._fates = self._numbers(np.array([chain.ending != 0, chain.ending == 0]))
        self._mass, self._fate_log = self._start.copy(), (self._fates @ self._start)[None]

    def _settle(self, mass: Numbers) -> None:
        """Follow the rows that are no move."""
        chain = self.chain
        if len(self._free) and not for_numbers(settle, mass)(
            chain.first,
            chain.target,
            chain.chance,
            self._free,
            mass,
            0 if chain.exact else _LEFT_FREE,
            1 if chain.exact else _FREE_ROUNDS,
        ):
            raise Unknown("is out of reach: choices go round and round with no draw.")

    def _numbers(self, values: Numbers) -> Numbers:
        """As floats, or as Python's own numbers."""
        return (values.astype(int) if values.dtype == bool else values).astype(self._kind)

    def log(self, moves: int, watched: Numbers) -> Numbers:
        """The mean of each row of `watched`, by state, after each of 0 to `moves` moves."""
        watched = self._numbers(watched)
        return np.vstack([watched @ self._start, self._advance(self._start.copy(), moves, watched)])

    def mean_after(self, moves: int, by_state: Numbers) -> Number:
        mean: Number = np.dot(self.mass_after(moves), self._numbers(by_state))
        return mean

    def total_within(self, moves: int, per_row: Numbers) -> Number:
        chain = self.chain
        next_move = gather(chain.source, chain.chance * per_row, chain.size)
        if moves > self.longest and self._dense:
            return self._leap(moves, next_move)[1]
        total: Number = self.log(self._that_matter(moves), next_move[None])[:-1].sum()
        return total

    def mass_after(self, moves: int) -> Numbers:
        if moves > self.longest and self._dense:
            return self._leap(moves, np.zeros(self.chain.size))[0]
        mass = self._start.copy()
        self._advance(mass, self._that_matter(moves), self._fates[:0])
        return mass

    def percentile(self, share: Fraction) -> int:
        """The least k such that this share of games is over after k moves. There must be one."""
        for log in self._growing_log():
            if (over := self._is_over(log, share)).any():
                return int(over.argmax())
        if not self._dense:
            raise Unknown(f"is above {self.longest:,}, which is as far as this game is followed.")
        powers: list[Floats] = []
        for power, _ in self._powers(np.zeros(self.chain.size)):
            if self._is_over(self._fates @ (self._start @ power), share):
                break
            powers.append(power)
            if len(powers) * power.size > _MOST_KEPT_CELLS or len(powers) > _MOST_SQUARINGS:
                raise Unknown(
                    f"is above 2^{len(powers)}, which is as far as this game is followed."
                )
        mass = self._start
        moves = 0
        for bit in reversed(range(len(powers))):
            if not self._is_over(self._fates @ (mass @ powers[bit]), share):
                mass = mass @ powers[bit]
                moves = moves + (1 << bit)
        return moves + 1

    def _that_matter(self, moves: int) -> int:
        """Fewer, if there are too many to follow and every game is over sooner."""
        for log in self._growing_log() if moves > self.longest and not self.chain.exact else ():
            if log[-1, _PLAYING] == 0:
                return len(log) - 1
        return moves

    def _advance(self, mass: Numbers, moves: int, watched: Numbers) -> Numbers:
        chain = self.chain
        if moves > self.longest:
            raise Unknown(f"is out of reach: this game is followed for {self.longest:,} moves.")
        log = np.zeros((moves, len(watched)), self._kind)
        spare = np.zeros_like(mass)
        rows = (chain.first, chain.target, chain.chance)
        floor = 0.0 if chain.exact else _FLOOR
        at_a_go = _WORK_AT_A_GO // self._work + 1
        # The start is free in any game of rules, but is never come back to.
        if len(self._free) > 1:
            for move in range(moves):
                checkpoint()
                for_numbers(advance, mass)(*rows, watched[:0], mass, spare, log[:1], floor)
                self._settle(mass)
                log[move] = watched @ mass
            return log
        for done in range(0, moves, at_a_go):
            checkpoint()
            for_numbers(advance, mass)(
                *rows, watched, mass, spare, log[done : done + at_a_go], floor
            )
        return log

    def _growing_log(self) -> Iterator[Numbers]:
        """The chances to be over and to play on, by move."""
        yield self._fate_log
        while (done := len(self._fate_log) - 1) < self.longest:
            more = max(done // 4, _FIRST_EXACT_MOVES if self.chain.exact else _FIRST_MOVES)
            mass = self._mass.copy()  # kept only once the log has it too
            log = self._advance(mass, min(more, self.longest - done), self._fates)
            self._mass, self._fate_log = mass, np.vstack([self._fate_log, log])
            yield self._fate_log

    def _is_over(self, log: Numbers, share: Fraction) -> Numbers:
        over = log[..., _OVER]
        playing = log[..., _PLAYING]
        if self.chain.exact:
            return np.asarray(over >= share)
        if share < 0.5:  # compare whichever side is small, and so has all its digits
            return np.asarray(over >= float(share) * (1 - _TIE))
        return np.asarray(playing <= float(1 - share) * (1 + _TIE))

    def _powers(self, next_move: Floats) -> Iterator[tuple[Floats, Floats]]:
        """The matrix, and the total of `next_move` from each state, over 1, 2, 4, ... moves."""
        chain = self.chain
        total = next_move
        power = np.diag((chain.ending != 0).astype(float))
        np.add.at(power, (chain.source, chain.target), chain.chance)
        for row in power:
            self._settle(row)
        while True:
            yield power, total
            checkpoint()
            power, total = power @ power, total + power @ total
            power[power < _FLOOR_OF_A_POWER] = 0
            power /= power.sum(axis=1, keepdims=True)  # or rounding would double at each step

    def _leap(self, moves: int, next_move: Floats) -> tuple[Floats, float]:
        mass = self._start
        total = 0.0
        powers = zip(range(moves.bit_length()), self._powers(next_move), strict=False)
        for bit, (power, more) in powers:
            if moves >> bit & 1:
                mass, total = mass @ power, total + float(mass @ more)
        return mass, total

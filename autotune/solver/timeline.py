"""The game move by move: where the pawn is after k moves, and when games end."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from autotune.core import limits
from autotune.core.chain import Chain, Ending, Floats, Numbers, gather
from autotune.core.errors import NoValue
from autotune.core.jit import for_numbers
from autotune.solver import graph
from autotune.solver.kernels.steps import advance

FINISHED, LOST, BROKE, PLAYING, PLACE, NEXT_COST = range(6)
_STEP_BUDGET = 6_000_000_000  # rows times moves
_LONGEST_LOG = 2_000_000
_DENSE_STATES = 1_200
_TIE = 1e-12  # a share that is reached exactly must not be lost to rounding


class Timeline:
    def __init__(self, chain: Chain, measure: Numbers | None = None) -> None:
        """PLACE is the mean of `measure`, by default the number of the square."""
        self.chain = chain
        kind = chain.chance.dtype
        endings = (Ending.FINISH, Ending.HOLE, Ending.BANKRUPT, Ending.NONE)
        self._watched = np.column_stack(
            [
                *((chain.ending == ending).astype(int) for ending in endings),
                chain.place if measure is None else measure,
                gather(chain.source, chain.chance * -chain.money, chain.size),
            ]
        ).astype(kind)
        self._start = graph.only(chain.size, chain.start).astype(int).astype(kind)
        self._mass = self._start.copy()
        self._log = self._watched[[chain.start]]
        self._dense = chain.size <= _DENSE_STATES and not chain.exact
        self.longest = min(_LONGEST_LOG, _STEP_BUDGET // (len(chain.source) + 2 * chain.size))
        if self._dense:  # past this, squaring the matrix is quicker
            self.longest = min(self.longest, 20_000)
        if chain.exact:
            self.longest = min(limits.EXACT_MOVES, 300_000 // (len(chain.source) + 1))

    def log(self, moves: int) -> Numbers:
        """A row for each of 0 to `moves` moves, with the columns FINISHED to NEXT_COST."""
        if moves >= len(self._log):
            self._log = np.vstack(
                [self._log, self._advance(self._mass, moves + 1 - len(self._log))]
            )
        return self._log[: moves + 1]

    def _advance(self, mass: Numbers, moves: int) -> Numbers:
        chain = self.chain
        if moves > self.longest:
            raise NoValue(f"is out of reach: this game is followed for {self.longest:,} moves.")
        log = np.zeros((moves, self._watched.shape[1]), mass.dtype)
        spare, floor = np.zeros_like(mass), 0 if chain.exact else 1e-290
        rows = (chain.first, chain.target, chain.chance)
        for_numbers(advance, mass)(*rows, self._watched, mass, spare, log, floor)
        return log

    def after(self, moves: int) -> Numbers:
        """The log's row for that many moves, but with the total spent so far as its last."""
        if moves > self.longest and self._dense:
            mass, spent = self._leap(moves)
            return np.append(mass @ self._watched[:, :NEXT_COST], spent)
        if moves > self.longest and not self.chain.exact:
            for log in self._growing_log():
                if log[-1, PLAYING] == 0:
                    moves = len(log) - 1
                    break
        log = self.log(moves)
        return np.append(log[-1, :NEXT_COST], log[:-1, NEXT_COST].sum())

    def mass_after(self, moves: int) -> Numbers:
        if moves > self.longest and self._dense:
            return self._leap(moves)[0]
        mass = self._start.copy()
        self._advance(mass, moves)
        return mass

    def _growing_log(self) -> Iterator[Numbers]:
        moves = 16 if self.chain.exact else 128
        while moves < self.longest:
            yield self.log(max(moves, len(self._log) - 1))
            moves += moves // 2
        yield self.log(self.longest)

    def percentile(self, share: Fraction) -> int:
        """The least k such that this share of games is over after k moves. There must be one."""
        for log in self._growing_log():
            if (over := self._is_over(log, share)).any():
                return int(over.argmax())
        if not self._dense:
            raise NoValue(f"is above {self.longest:,}, which is as far as this game is followed.")
        powers = []
        for power, _ in self._powers():
            if self._is_over(self._start @ power @ self._watched, share):
                break
            powers.append(power)
            if len(powers) * power.size > 100_000_000 or len(powers) > 1000:
                raise NoValue(
                    f"is above 2^{len(powers)}, which is as far as this game is followed."
                )
        mass, moves = self._start, 0
        for bit in reversed(range(len(powers))):
            if not self._is_over(mass @ powers[bit] @ self._watched, share):
                mass, moves = mass @ powers[bit], moves + (1 << bit)
        return moves + 1

    def _is_over(self, log: Numbers, share: Fraction) -> Numbers:
        over, playing = log[..., :PLAYING].sum(axis=-1), log[..., PLAYING]
        if self.chain.exact:
            return np.asarray(over >= share)
        if share < 0.5:  # compare whichever side is small, and so has all its digits
            return np.asarray(over >= float(share) * (1 - _TIE))
        return np.asarray(playing <= float(1 - share) * (1 + _TIE))

    def _powers(self) -> Iterator[tuple[Floats, Floats]]:
        """The matrix, and the spending from each state, over 1, 2, 4, ... moves."""
        chain = self.chain
        power = np.diag((chain.ending != 0).astype(float))
        np.add.at(power, (chain.source, chain.target), chain.chance)
        spent = self._watched[:, NEXT_COST]
        while True:
            yield power, spent
            power, spent = power @ power, spent + power @ spent
            power[power < 1e-150] = 0
            power /= power.sum(axis=1, keepdims=True)  # or rounding would double at each step

    def _leap(self, moves: int) -> tuple[Floats, float]:
        mass, total = self._start, 0.0
        for bit, (power, spent) in zip(range(moves.bit_length()), self._powers(), strict=False):
            if moves >> bit & 1:
                mass, total = mass @ power, total + float(mass @ spent)
        return mass, total

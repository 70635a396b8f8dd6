"""A whole game, from the start to an ending or a trap. One linear system gives all of it."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from autotune.core.arrays import Flags, Ints, Number, Numbers, gather, only
from autotune.core.estimate import Infinite, Undefined, Unknown
from autotune.process import reach
from autotune.process.chain import Chain
from autotune.solver.system import PRECISION, System

_LARGEST_ROOT = 1e150  # whose square is still a float
_ROUNDING = 1e-14  # of a total to come: a smaller surprise is none, so that a sure total has 0
_SAFE_SHARE = 1e-4  # of the squared mean; a smaller variance loses digits by subtracting it


def _sum(numbers: Numbers) -> Number:
    total: Number = numbers.sum()
    return total


class Passage:
    def __init__(self, chain: Chain) -> None:
        self.chain = chain
        self._parts = reach.from_start(chain)
        self.reachable = self._parts.component >= 0
        self.classes = reach.closed_classes(self._parts)
        self.long_run_error = 0.0  # besides `error`; it is known once `long_run` is

    @cached_property
    def trapped(self) -> Flags:
        """The states that a pawn goes round for ever."""
        return np.asarray(self.reachable & (self.classes >= 0) & (self.chain.ending == 0))

    @cached_property
    def ends(self) -> bool:
        return not self.trapped.any()

    @cached_property
    def system(self) -> System:
        chain = self.chain
        live = self.reachable & (self.classes < 0)
        return System(
            chain.first, chain.target, chain.chance, live, parts=self._parts, mixes=chain.mixes
        )

    @cached_property
    def visits(self) -> Numbers:
        """Mean moves begun in each state, outside the traps."""
        return self.system.left(self._at_start)

    @cached_property
    def flow(self) -> Numbers:
        """Mean uses of each row, outside the traps."""
        return self.visits[self.chain.source] * self.chain.chance

    @cached_property
    def outcome(self) -> Numbers:
        """The chance of each ending, and of entering a trap at each of its states."""
        chain = self.chain
        entered = self._at_start
        for rows, source in chain.stretches():
            there = np.flatnonzero(self.classes[target := chain.target[rows]] >= 0)
            np.add.at(
                entered, target[there], self.visits[source[there]] * chain.chance[rows][there]
            )
        return np.where(self.classes >= 0, entered, 0)

    @property
    def _at_start(self) -> Numbers:
        return only(self.chain.size, self.chain.start).astype(int).astype(self._dtype)

    @property
    def _dtype(self) -> np.dtype:
        return self.chain.chance.dtype

    def chance(self, goals: Flags) -> Number:
        """The chance of stopping in one of these endings or traps."""
        if not (self.reachable & (self.classes >= 0) & ~goals).any():
            return 1
        return min(_sum(self.outcome[goals]), 1)

    def chances(self, goals: Flags) -> Numbers:
        """The same from each state."""
        return np.asarray(self.totals(goals[self.chain.target]) + goals.astype(int))

    def totals(self, per_row: Numbers) -> Numbers:
        """From each state, the mean sum over the rows played outside the traps."""
        chain = self.chain
        next_row = np.zeros(self.chain.size, self._dtype)
        for rows, source in chain.stretches():
            low, high = (source[0], source[-1] + 1) if len(source) else (0, 0)
            next_row[low:high] = gather(
                source - low, chain.chance[rows] * per_row[rows], high - low
            )
        return self.system.right(next_row)

    def _over_rows(
        self, per_row: Numbers, term: Callable[[Numbers, Ints, Ints], Numbers]
    ) -> Number:
        """The mean sum, outside the traps, of a term of each row's amount, source and target."""
        chain = self.chain
        total = 0
        for rows, source in chain.stretches():
            terms = term(per_row[rows].astype(self._dtype), source, chain.target[rows])
            total += (self.visits[source] * (chain.chance[rows] * terms)).sum()
        return total

    def total(self, per_row: Numbers) -> Number:
        """The mean sum over a whole game."""
        if not self.ends and per_row[self.trapped[self.chain.source]].any():
            endless = per_row[self.trapped[self.chain.source]]
            if endless.min() >= 0 or endless.max() <= 0:
                raise Infinite("is infinite: some games never end.")
            raise Undefined("is infinite or has no value: some games never end.")
        return self._over_rows(per_row, lambda amount, *_: amount)

    def total_given(self, per_row: Numbers, goals: Flags) -> Number:
        """The mean sum over the games that stop in `goals`."""
        chances = self.chances(goals)
        if not chances[self.chain.start]:
            raise Undefined("has no value: no game gets there.")
        total = self._over_rows(per_row, lambda amount, _, to: amount * chances[to])
        given: Number = total / chances[self.chain.start]
        return given

    def variance(self, per_row: Numbers) -> Number:
        """From the second moment; or if it is small, as the sum of each move's surprise squared."""
        chain = self.chain
        mean = self.total(per_row)
        if not chain.exact and abs(float(mean)) > _LARGEST_ROOT:
            raise Unknown("is out of reach: it takes numbers above 1e308.")
        left = self.totals(per_row)
        variance = self._over_rows(per_row, lambda amount, _, to: amount * (amount + 2 * left[to]))
        variance -= mean * mean
        if variance > _SAFE_SHARE * mean * mean:
            return variance

        def squared_surprise(amount: Numbers, at: Ints, to: Ints) -> Numbers:
            surprise = amount + left[to] - left[at]
            rounding = 0 if chain.exact else _ROUNDING * (abs(left[at]) + abs(amount))
            return np.where(abs(surprise) > rounding, surprise**2, 0)

        return self._over_rows(per_row, squared_surprise)

    def error(self, per_row: Numbers | None = None) -> float:
        """A bound on the error of a chance, or of a total. 0 unless it was found by iteration."""
        visits = self.visits.sum()
        if not self.system.iterates:
            return 0
        largest = 1 if per_row is None else np.abs(per_row).max(initial=0)
        return float(PRECISION * visits * largest)

    @cached_property
    def chance_error(self) -> float:
        """A closer bound, for `chance` alone."""
        if not (error := self.error()):
            return 0
        return min(error, self.system.astray(self._at_start, self.visits))

    @cached_property
    def long_run(self) -> Numbers:
        """The share of all time spent in each state. Periodic chains need no special care."""
        chain = self.chain
        classes = self.classes
        shares = np.where(chain.ending != 0, self.outcome, 0)
        if self.ends:
            return shares
        # Within a trap, the shares go as the visits between two calls at one of its states.
        trapped = self.trapped
        anchor = trapped & (classes == np.arange(chain.size))
        system = System(chain.first, chain.target, chain.chance, trapped, ~anchor[chain.target])
        visits = system.left(anchor.astype(int))[trapped]
        self.long_run_error = 2 * PRECISION * visits.sum() if system.iterates else 0
        class_of = classes[trapped]
        weight = gather(class_of, self.outcome[trapped], chain.size)[class_of]
        shares[trapped] = weight * visits / gather(class_of, visits, chain.size)[class_of]
        return shares

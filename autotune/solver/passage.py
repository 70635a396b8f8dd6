"""A whole game, from the start to an ending or a trap. One factorization gives all of it."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from autotune.core.chain import Chain, Ending, Flags, Number, Numbers, gather
from autotune.core.errors import NoValue
from autotune.solver import graph
from autotune.solver.factor import Factor


class Passage:
    def __init__(self, chain: Chain, everywhere: bool = False) -> None:
        """`everywhere` solves for the states that the start can't reach as well."""
        self.chain = chain
        self.distance = graph.moves_from_start(chain)
        self.reachable = self.distance >= 0
        self.scope = self.reachable | everywhere

    @cached_property
    def classes(self) -> Numbers:
        chain = self.chain
        if graph.leading_to(chain, chain.ending != 0)[self.scope].all():
            return np.where(chain.ending != 0, np.arange(chain.size), -1)
        return graph.closed_classes(chain)

    @cached_property
    def trapped(self) -> Flags:
        """The states that a pawn goes round for ever."""
        return np.asarray(self.scope & (self.classes >= 0) & (self.chain.ending == 0))

    @cached_property
    def ends(self) -> bool:
        return not (self.trapped & self.reachable).any()

    @cached_property
    def factor(self) -> Factor:
        chain = self.chain
        return Factor(chain.source, chain.target, chain.chance, self.scope & (self.classes < 0))

    @cached_property
    def visits(self) -> Numbers:
        """Mean moves begun in each state, outside the traps."""
        return self.factor.left(self._at_start)

    @cached_property
    def flow(self) -> Numbers:
        """Mean uses of each row, outside the traps."""
        return self.visits[self.chain.source] * self.chain.chance

    @cached_property
    def outcome(self) -> Numbers:
        """The chance of each ending, and of entering a trap at each of its states."""
        entered = gather(self.chain.target, self.flow, self.chain.size) + self._at_start
        return np.where(self.classes >= 0, entered, 0)

    @property
    def _at_start(self) -> Numbers:
        return graph.only(self.chain.size, self.chain.start).astype(int).astype(self._dtype)

    @property
    def _dtype(self) -> np.dtype:
        return self.chain.chance.dtype

    def chance(self, goals: Flags) -> Number:
        """The chance of stopping in one of these endings or traps."""
        if not (self.reachable & (self.classes >= 0) & ~goals).any():
            return 1
        return min(self.outcome[goals].sum(), 1)

    def chances(self, goals: Flags) -> Numbers:
        """The same from each state."""
        return np.asarray(self.totals(goals[self.chain.target].astype(int)) + goals.astype(int))

    def totals(self, per_row: Numbers) -> Numbers:
        """From each state, the mean sum over the rows played outside the traps."""
        chain = self.chain
        return self.factor.right(gather(chain.source, chain.chance * per_row, chain.size))

    def total(self, per_row: Numbers) -> Number:
        """The mean sum over a whole game."""
        if not self.ends and per_row[(self.trapped & self.reachable)[self.chain.source]].any():
            raise NoValue("is infinite or has no value: some games never end.")
        return (self.flow * per_row).sum()

    def total_given(self, per_row: Numbers, goals: Flags) -> Number:
        """The mean sum over the games that stop in `goals`."""
        chances = self.chances(goals)
        if not chances[self.chain.start]:
            raise NoValue("has no value: no game gets there.")
        return (self.flow * per_row * chances[self.chain.target]).sum() / chances[self.chain.start]

    @cached_property
    def each_move(self) -> Numbers:
        return np.ones(len(self.chain.source), np.int64)

    @cached_property
    def variance(self) -> Number:
        chain, mean = self.chain, self.total(self.each_move)
        if not chain.exact and mean > 1e150:
            raise NoValue("is out of reach: it takes numbers above 1e308.")
        left = self.totals(self.each_move)
        variance = (self.visits * (2 * left - 1)).sum() - mean * mean
        if variance * 10_000 > mean * mean:
            return variance
        # That subtraction loses a small spread, so sum each move's surprise instead.
        return (self.flow * (1 + left[chain.target] - left[chain.source]) ** 2).sum()

    @cached_property
    def long_run(self) -> Numbers:
        """The share of all time spent in each state. Periodic chains need no special care."""
        chain, classes = self.chain, self.classes
        shares = np.where(chain.ending != 0, self.outcome, 0)
        if self.ends:
            return shares
        # Within a trap, the shares go as the visits between two calls at its first state.
        trapped = self.trapped
        anchor = trapped & (classes == np.arange(chain.size))
        factor = Factor(chain.source, chain.target, chain.chance, trapped, ~anchor[chain.target])
        visits = factor.left(anchor.astype(int))[trapped]
        class_of = classes[trapped]
        weight = gather(class_of, self.outcome[trapped], chain.size)[class_of]
        shares[trapped] = weight * visits / gather(class_of, visits, chain.size)[class_of]
        return shares


def stopped_at(chain: Chain, hits: Flags) -> Chain:
    """The same game, but some rows lead to a new last state, which is its only finish."""
    ending = np.append(np.where(chain.ending != 0, Ending.HOLE, 0), Ending.FINISH)
    return replace(
        chain,
        target=np.where(hits, chain.size, chain.target),
        ending=ending.astype(np.int64),
        place=np.append(chain.place, chain.place[0]),
        progress=np.append(chain.progress, 0),
    )

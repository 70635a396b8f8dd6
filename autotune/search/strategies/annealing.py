"""Searching a large space by bursts of annealing."""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import count, takewhile

from autotune.core.clock import Clock
from autotune.metrics.evaluator import Evaluation
from autotune.search.cluster import Cores
from autotune.search.collection import Collection
from autotune.search.game_problem import GameProblem
from autotune.search.spaces.game_space import GameSpace
from autotune.search.spaces.shape import Candidate
from autotune.search.strategies.burst import Order
from autotune.search.strategies.bursts import Bursts
from autotune.search.strategies.probes import Probes
from autotune.search.strategies.strategy import Proposal, Strategy
from autotune.search.strategies.threads import run_bursts

# Bursts before the first round of probes. The wait doubles each time, so they cost ever less.
_FIRST_PROBES = 4
_PROBES_AFTER = 0.8  # of a run's time, after which the advice matters more than another try


class Annealing(Strategy[Candidate]):
    def __init__(
        self,
        problem: GameProblem[Candidate],
        space: GameSpace,
        collection: Collection,
        clock: Clock,
        cores: Cores,
    ) -> None:
        super().__init__(collection)
        self.problem = problem
        self.space = space
        self.clock = clock
        self.cores = cores

    def evaluate(self, candidate: Candidate) -> Evaluation:
        return self.problem.evaluate(candidate)

    def proposals(self, first_burst: int) -> Generator[Proposal[Candidate], None, None]:
        own = self.space.own()
        if own and not self.collection.earlier and (evaluation := self.problem.evaluation(own)):
            yield Proposal(own, evaluation, 1)
        bursts = Bursts(self.problem, self.space)
        seed = f"probes {self.problem.settings.seed} {first_burst}"
        probes = Probes(self.problem.objective, self.collection.misses, seed)
        orders = self._orders(first_burst, probes)
        next_round = _FIRST_PROBES
        with closing(run_bursts(bursts, orders, self.clock, self.cores)) as found:
            for done, proposal in enumerate(found, 1):
                if proposal:
                    yield proposal
                if done == next_round:
                    next_round *= 2
                    yield from self._probed(bursts, probes)

    def _probed(self, bursts: Bursts, probes: Probes) -> Iterator[Proposal[Candidate]]:
        """A run may be stopped at any time, so the advice can't wait for its end.

        These run here, and one by one, so that the number of cores doesn't change them.
        """
        for order in probes.round():
            if self.collection.front or self.clock.stopped():
                return
            if proposal := bursts.burst(order, self.clock):
                yield proposal

    def _orders(self, first: int, probes: Probes) -> Iterator[Order]:
        """Near the end of a run that has met nothing, a round of probes follows each burst."""
        for number in count(first):
            if self.clock.stopped() and number > first:
                return
            yield Order(self.problem.settings.seed, number)
            is_late = self.clock.elapsed > _PROBES_AFTER * self.clock.seconds
            if is_late and not self.collection.front:
                yield from takewhile(lambda _: not self.clock.stopped(), probes.round())

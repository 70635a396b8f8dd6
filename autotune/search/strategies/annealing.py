"""Searching a large space by bursts of annealing."""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import count

from autotune.core.clock import Clock
from autotune.metrics.evaluator import Evaluation
from autotune.metrics.goals import goals_of
from autotune.search.cluster import Cores
from autotune.search.collection import Collection
from autotune.search.game_problem import GameProblem
from autotune.search.spaces.game_space import GameSpace
from autotune.search.spaces.shape import Candidate
from autotune.search.strategies.burst import Order
from autotune.search.strategies.bursts import Bursts
from autotune.search.strategies.strategy import Proposal, Strategy
from autotune.search.strategies.threads import run_bursts

_LOOSEN_AFTER = 0.8  # of a run that has met nothing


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
        self.problem, self.space, self.clock, self.cores = problem, space, clock, cores

    def evaluate(self, candidate: Candidate) -> Evaluation:
        return self.problem.evaluate(candidate)

    def proposals(self, first_burst: int) -> Generator[Proposal[Candidate], None, None]:
        own = self.space.own()
        if own and not self.collection.earlier and (evaluation := self.problem.evaluation(own)):
            yield Proposal(own, evaluation, 1)
        bursts = Bursts(self.problem, self.space)
        with closing(
            run_bursts(bursts, self._orders(first_burst), self.clock, self.cores)
        ) as found:
            yield from filter(None, found)

    def _orders(self, first: int) -> Iterator[Order]:
        """Near the end of a run that has met nothing, each goal in turn gives way to the others."""
        goals = len(goals_of(self.problem.objective))
        for number in count(first):
            if self.clock.stopped() and number > first:
                return
            late = self.clock.elapsed > _LOOSEN_AFTER * self.clock.seconds
            loosen = late and goals > 1 and not self.collection.front
            yield Order(self.problem.settings.seed, number, number % goals if loosen else None)

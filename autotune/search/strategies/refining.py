"""Finer steps for the ranges that were given none, as long as no board meets the goal."""

from collections.abc import Callable, Generator
from contextlib import closing

from autotune.core.clock import Clock
from autotune.metrics.evaluator import Evaluation
from autotune.search.collection import Collection
from autotune.search.game_problem import GameProblem
from autotune.search.spaces.shape import Candidate
from autotune.search.stops import Stop
from autotune.search.strategies.strategy import Proposal, Strategy

# Round values are worth keeping, so each fineness has its turn before the next.
_FINENESS = (1, 10, 100, 10_000)
_BURSTS = 31  # a whole round of Luby's sequence


class Refining(Strategy[Candidate]):
    def __init__(
        self,
        problem: GameProblem[Candidate],
        strategy_for: Callable[[GameProblem[Candidate]], Strategy[Candidate]],
        collection: Collection,
        clock: Clock,
    ) -> None:
        super().__init__(collection)
        self.problem = problem
        self.strategy_for = strategy_for
        self.clock = clock
        self.current = strategy_for(problem)

    def evaluate(self, candidate: Candidate) -> Evaluation:
        return self.current.evaluate(candidate)

    def reason_to_stop(self) -> Stop | None:
        return self.current.reason_to_stop()

    def proposals(self, first_burst: int) -> Generator[Proposal[Candidate], None, None]:
        for fineness in _FINENESS:
            problem = self.problem.finer(fineness)
            self.current = current = self.strategy_for(problem) if fineness > 1 else self.current
            with closing(current.proposals(first_burst)) as found:
                for number, proposal in enumerate(found, 1):
                    self.proofs |= current.proofs
                    yield proposal._replace(space=problem.space)
                    if proposal.burst is not None:
                        first_burst = proposal.burst + 1
                        if number >= _BURSTS and fineness < _FINENESS[-1] and not self._has_met():
                            break
            self.proofs |= current.proofs
            if self._has_met() or self.clock.stopped() or not current.may_lie_between():
                return

    def _has_met(self) -> bool:
        return bool(self.collection.front)

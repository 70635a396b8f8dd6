"""A run on a game that is solved: bursts or a list propose, and the analyzer scores."""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import count
from typing import Any

from autotune.objective.goals import goals_of, pushed
from autotune.search import in_full
from autotune.search.bursts import Bursts, Order
from autotune.search.clock import Clock
from autotune.search.problem import Problem
from autotune.search.repair import RepairSpace
from autotune.search.run import Options, Run
from autotune.search.space import Proposal
from autotune.search.workers import run_bursts
from autotune.study.folder import Study
from autotune.study.trial import Trial, changes_of

_LISTED_STATES = 200_000  # a space is searched in full if boards times squares is within this
_MOST_LISTED = 5_000
_LOOSEN_AFTER = 0.8  # of a run that has met nothing


class BoardRun(Run):
    def __init__(self, problem: Problem, study: Study, options: Options, clock: Clock) -> None:
        super().__init__(problem, problem.space, study, options, clock)
        self.problem = problem
        self.listing = False  # the boards are scored already, and only wait to be recorded

    def reason_to_stop(self, started: bool) -> str:
        if self.listing:
            return "" if pushed(self.problem.objective) else self.shelf.reason_to_stop()
        return self.shelf.reason_to_stop() or (self.clock.reason() if started else "")

    def assess(self, params: dict[str, Any], proposal: Proposal) -> Trial | None:
        space = self.problem.space
        candidate: Any = space.from_params(params)
        verdict = None if candidate is None else self.problem.verdict(candidate)
        if verdict is None:
            return None
        return Trial(
            number=len(self.study.trials),
            met=verdict.met,
            score=verdict.score,
            metrics=verdict.metrics,
            params=space.params(candidate),
            changes=changes_of(space.document(candidate), self.study.game),
            words=space.words(candidate),
            spots=space.spots(candidate),
            intervals={goal.name: goal.interval for goal in verdict.goals if goal.interval},
        )

    def proposals(self) -> Generator[Proposal, None, None]:
        space, tally = self.problem.space, in_full.Tally(self.problem, self.clock.stopped)
        if isinstance(space, RepairSpace):
            self.progress.proofs["changes_tried_in_full"] = in_full.smallest_repairs(tally, space)
        else:
            most = _LISTED_STATES // len(self.problem.game.places.numbers)
            listed = space.listed(min(max(most, 20), _MOST_LISTED))
            if listed is None:
                bursts, options = Bursts(self.problem, space), self.options
                found = run_bursts(
                    bursts, self._orders(), self.clock, options.jobs, options.cluster
                )
                with closing(found):
                    yield from filter(None, found)
                return
            if tally.score(listed):
                self.progress.proofs["searched_in_full"] = len(tally.verdicts)
        self.listing = True
        self.shelf.far_apart = len(tally.different()) >= self.problem.boards + len(self.shelf.kept)
        known = [trial.changes for trial in self.study.trials]
        yield from tally.proposals(
            lambda candidate: changes_of(space.document(candidate), self.study.game) not in known
        )

    def _orders(self) -> Iterator[Order]:
        """Near the end of a run that has met nothing, each goal in turn gives way to the others."""
        goals = len(goals_of(self.problem.objective))
        for number in count(self.next_burst):
            if self.clock.stopped() and number > self.next_burst:
                return
            late = self.clock.elapsed > _LOOSEN_AFTER * self.clock.seconds
            loosen = late and goals > 1 and self.progress.best_score > 0
            yield Order(self.problem.seed, number, number % goals if loosen else None)

"""Searching a model's parameters: each heat of the race brings in new candidates."""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from random import Random

from autotune.core.clock import Clock
from autotune.core.estimate import Basis, Estimate
from autotune.core.files import Document
from autotune.metrics.analysis import Analysis
from autotune.metrics.evaluator import Evaluation
from autotune.search.cluster import Cores
from autotune.search.collection import Collection
from autotune.search.confirming import confirmations_in
from autotune.search.model_problem import ModelProblem
from autotune.search.spaces.model_space import key_of
from autotune.search.stops import Stop
from autotune.search.strategies.heats import Entry, Heats, is_out
from autotune.search.strategies.newcomers import SCORED, Newcomers
from autotune.search.strategies.strategy import Proposal, Strategy, proof_of
from autotune.simulator.python.sampling import bring_to, warm_up
from autotune.simulator.python.source import ModelSource
from autotune.simulator.python.workers import Stopped, Workers
from autotune.study.trial import Trial

_MOST_FAILURES = 15  # with no success
_A_HANG = 5  # failures, since it costs time
_PATIENCE = 120  # trials; most of a race's drop out early, so it needs more than annealing
_MOST_NEWCOMERS = 8  # in a heat; the first heats have 1, 2, 4, ...
_MOST_EXACT_NEWCOMERS = 32
_SECOND_CHANCES = 2  # in a heat


@contextmanager
def workers_for(source: ModelSource, cores: Cores) -> Iterator[Workers]:
    cluster = cores.cluster
    count, executor = (cluster.threads(), cluster.executor) if cluster else (cores.jobs, None)
    with closing(Workers(source, count, executor)) as workers:
        yield workers


def rehearse(problem: ModelProblem, workers: Workers) -> None:
    """Start the workers, and see that the model gives the goals' figures."""
    heats = Heats(problem, workers, 0, 0)
    newcomers = Newcomers(heats, [])
    changes = problem.space.draw(Random(0))
    if newcomers.model.draw:
        changes |= warm_up(workers, newcomers.task(changes, "draw", (0,))).result or {}
        changes.pop(SCORED, None)
    entry = heats.entry(changes)
    if not warm_up(workers, entry.sample.first_game(problem.timeout)).failure:
        bring_to(1, [entry.sample], workers, problem.timeout)
        heats.evaluation(entry)


class Racing(Strategy[Document]):
    def __init__(
        self, problem: ModelProblem, collection: Collection, clock: Clock, workers: Workers
    ) -> None:
        super().__init__(collection)
        self.problem = problem
        self._trials = list(collection.earlier)
        workers.stopped = clock.stopped
        collection.patience = _PATIENCE
        done = confirmations_in(self._trials)
        self.heats = Heats(problem, workers, len(self._trials), done)
        self.newcomers = Newcomers(self.heats, self._trials)
        self._failures = 0
        self._works = any(not trial.failure for trial in self._trials)

    def reason_to_stop(self) -> Stop | None:
        playing = any(entry.sample.games for entry in self.heats.field)
        if self._failures >= _MOST_FAILURES and not self._works and not playing:
            return Stop.FAILURES
        return super().reason_to_stop()

    def learn(self, trial: Trial) -> None:
        self._trials.append(trial)
        self._works |= not trial.failure
        self.newcomers.learn(trial)

    def proposals(self, first_burst: int) -> Generator[Proposal[Document], None, None]:
        heats = self.heats
        number = first_burst
        with suppress(Stopped):
            for heat, number in enumerate(count(first_burst)):
                random = Random(f"{self.problem.settings.seed} {number}")
                size = min(2**heat, _MOST_EXACT_NEWCOMERS if heats.exact else _MOST_NEWCOMERS)
                entries = self.newcomers.next(size, number, random) or self._second_chances()
                if not entries and not heats.field:
                    self._note_if_complete()
                    break
                for entry in heats.heat(entries, random):
                    yield Proposal(entry.changes, self._settle(entry), entry.scored, number)
        for entry in heats.leave(heats.field):
            yield Proposal(entry.changes, self._settle(entry), entry.scored, number)

    def evaluate(self, candidate: Document) -> Evaluation:
        """It races alone, until it is settled."""
        self.problem.game.check(candidate)
        heats = self.heats
        entries = [self.heats.entry(candidate)]
        settled = list[Entry]()
        with suppress(Stopped):
            while entries or heats.field:
                settled += heats.heat(entries, Random(0))
                entries = []
        settled += heats.leave(heats.field)
        if settled:
            return self._settle(settled[0])
        unknown = Estimate(Basis.UNKNOWN, why="was not played: the time ran out.")
        return Evaluation({goal.name: unknown for goal in heats.goals}, provisional=True)

    def _note_if_complete(self) -> None:
        """Only an exact model can prove anything, and only if each candidate has its figures."""
        space = self.problem.space
        trials = self._trials
        if self.heats.exact and not self.problem.has_own_space:
            known = {
                key_of(self.newcomers.changes_of(t)) for t in trials if not (t.failure or t.unknown)
            }
            every = {key_of(changes) for changes in space.listed() if space.is_legal(changes)}
            if every and every <= known:
                self.proofs = proof_of(space.coverage, min(trial.score for trial in trials))
                self.proofs["searched_in_full"] = len(every)

    def _settle(self, entry: Entry) -> Evaluation:
        evaluation = self.heats.evaluation(entry)
        self._failures += _A_HANG if entry.sample.hung else bool(evaluation.failure)
        return evaluation

    def _second_chances(self) -> list[Entry]:
        """With nothing new to try, go back to the best of those that were left in doubt."""
        heats = self.heats
        racing = {key_of(entry.changes) for entry in self.heats.field}
        latest = {key_of(self.newcomers.changes_of(trial)): trial for trial in self._trials}
        doubtful = [
            trial
            for key, trial in latest.items()
            if not (trial.met or heats.exact or key in racing or heats.is_beaten(trial.metrics))
            and trial.games < (heats.level if heats.field else self.problem.games)
            and not any(
                is_out(g, Analysis(trial.metrics, [], trial.intervals)) for g in heats.goals
            )
        ]
        entries = []
        for trial in sorted(doubtful, key=lambda trial: trial.score)[:_SECOND_CHANCES]:
            heats.raise_level(trial.games)
            entries.append(heats.entry(self.newcomers.changes_of(trial), scored=0))
            entries[-1].least = heats.level
        return entries

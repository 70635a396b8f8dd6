"""Playing more games of some candidates, all on the same random numbers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from autotune.core.estimate import Z_95, Estimate
from autotune.core.files import Document
from autotune.simulator.python.history import refinements
from autotune.simulator.python.source import ModelSource, full_params, load, takes, trace
from autotune.simulator.python.sums import Sums
from autotune.simulator.python.worker import Answer, GamesToPlay
from autotune.simulator.python.workers import Task, Workers

FIRST_GAMES = 32
TIMEOUT = 10.0
# Each use of a seed has its own random numbers.
RACING, CONFIRMING, PROPOSING, LOOKING = range(4)
_LARGEST_BLOCK = 16_384
_BLOCKS_TO_DOUBLE = 128  # so that a block is under 1% of the games so far
_TASK_SECONDS = 0.2  # long enough to hide a task's overhead, and short enough to stop in time
_WORTH_SHARING = 0.01  # seconds
_COMPILING = 600  # seconds for a built-in model, on the slowest machine


def blocks(played: int, games: int) -> list[range]:
    """These never depend on the cores or their speed, and so neither do the results."""
    found = []
    while played < games:
        size = min(max(FIRST_GAMES, 2 ** played.bit_length() // _BLOCKS_TO_DOUBLE), _LARGEST_BLOCK)
        found.append(range(played, min(played + size, games)))
        played += size
    return found


@dataclass(eq=False)
class Sample:
    """The games of one candidate. It keeps the sums at each size that it was brought to."""

    source: ModelSource
    params: Document
    stream: tuple[int, ...]
    sums: dict[int, Sums] = field(default_factory=dict)
    failure: str = ""
    hung: bool = False
    pace: float = 0.0  # seconds a game

    @property
    def games(self) -> int:
        return max(self.sums, default=0)

    def first_game(self, timeout: float) -> GamesToPlay:
        return GamesToPlay(self.params, self.stream, (range(1),), timeout)

    def estimates(self, z: float = Z_95, games: int = 0) -> dict[str, Estimate]:
        """Empty if the model has failed."""
        model = load(self.source)
        params = full_params(self.source, self.params)

        def derive(means: dict[str, float]) -> dict[str, float | None]:
            return {**refinements(means), **(model.derive(params, means) if model.derive else {})}

        if self.failure:
            return {}
        try:
            return self.sums[games or self.games].estimates(derive, 0 if model.exact else z)
        except Exception as error:
            self.failure = trace(error)
            return {}


def warm_up(workers: Workers, task: Task) -> Answer:
    """Every worker imports and compiles. One that starts later is allowed as long for that."""
    patient = task._replace(timeout=3 * task.timeout if workers.source.path else _COMPILING)
    [answer] = workers.ask([patient])  # one alone fills the cache of compiled code
    if not answer.failure:
        workers.ask([patient] * workers.count)
    workers.start_up = max(workers.start_up, 3 * answer.seconds)
    return answer


def bring_to(games: int, samples: Sequence[Sample], workers: Workers, timeout: float) -> None:
    model = load(workers.source)
    games = 1 if model.exact else games
    tasks: list[tuple[Sample, GamesToPlay]] = []
    for sample in samples:
        todo = [] if sample.failure else blocks(sample.games, games)
        seconds = sample.pace * (games - sample.games) if sample.pace else math.inf
        parts = int(min(len(todo), 1 + seconds / _TASK_SECONDS))
        if seconds > _WORTH_SHARING:  # so that the cores end together
            parts = min(len(todo), -(-parts // workers.count) * workers.count)
        for part in range(parts):
            own = todo[part * len(todo) // parts : (part + 1) * len(todo) // parts]
            extra = 10 * sample.pace * len(own[-1]) * takes(model.play, "games")
            tasks.append(
                (sample, GamesToPlay(sample.params, sample.stream, tuple(own), timeout + extra))
            )
    totals = {sample: sample.sums.get(sample.games) for sample, _ in tasks}
    for (sample, task), answer in zip(tasks, workers.ask([t for _, t in tasks]), strict=True):
        if sample.failure or answer.failure:
            sample.failure = sample.failure or answer.failure
            sample.hung = answer.hung
            continue
        sample.pace = answer.seconds / sum(map(len, task.blocks))
        try:
            for sums in answer.result:
                before = totals[sample]
                totals[sample] = before + sums if before else sums
        except ValueError as error:
            sample.failure = trace(error)
    for sample, total in totals.items():
        if total and not sample.failure:
            sample.sums[games] = total

"""Playing more games of some candidates, all on the same random numbers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from autotune.core.files import Document
from autotune.core.intervals import Z_95, Estimate
from autotune.played.history import refinements
from autotune.played.player import Answer, Play
from autotune.played.players import Players, Task
from autotune.played.source import Source, full_params, load, takes, trace
from autotune.played.tally import Tally

FIRST_GAMES = 32
TIMEOUT = 10.0
_LARGEST_BLOCK = 16_384
_TASK_SECONDS = 0.2
_COMPILING = 600  # seconds for a built-in model, on the slowest machine


def blocks(played: int, games: int) -> list[range]:
    """These never depend on the cores or their speed, and so neither do the results."""
    found = []
    while played < games:
        size = min(max(FIRST_GAMES, 2 ** played.bit_length() // 128), _LARGEST_BLOCK)
        found.append(range(played, min(played + size, games)))
        played += size
    return found


@dataclass(eq=False)
class Sample:
    """The games of one candidate. It keeps the tally at each size that it was brought to."""

    source: Source
    params: Document
    stream: tuple[int, ...]
    tallies: dict[int, Tally] = field(default_factory=dict)
    failure: str = ""
    hung: bool = False
    pace: float = 0.0  # seconds a game

    @property
    def games(self) -> int:
        return max(self.tallies, default=0)

    def first_game(self, timeout: float) -> Play:
        return Play(self.params, self.stream, (range(1),), timeout)

    def estimates(self, z: float = Z_95, games: int = 0) -> dict[str, Estimate | None]:
        """Empty if the model has failed."""
        model, params = load(self.source), full_params(self.source, self.params)

        def derive(means: dict[str, float]) -> dict[str, Any]:
            return {**refinements(means), **(model.derive(params, means) if model.derive else {})}

        if self.failure:
            return {}
        try:
            return self.tallies[games or self.games].estimates(derive, 0 if model.exact else z)
        except Exception as error:
            self.failure = trace(error)
            return {}


def warm_up(players: Players, task: Task) -> Answer:
    """Every player imports and compiles. One that starts later is allowed as long for that."""
    patient = task._replace(timeout=3 * task.timeout if players.source.path else _COMPILING)
    [answer] = players.ask([patient])  # one alone fills the cache of compiled code
    if not answer.failure:
        players.ask([patient] * players.count)
    players.start_up = max(players.start_up, 3 * answer.seconds)
    return answer


def bring_to(games: int, samples: Sequence[Sample], players: Players, timeout: float) -> None:
    model = load(players.source)
    games = 1 if model.exact else games
    tasks: list[tuple[Sample, Play]] = []
    for sample in samples:
        todo = [] if sample.failure else blocks(sample.games, games)
        seconds = sample.pace * (games - sample.games) if sample.pace else math.inf
        parts = int(min(len(todo), 1 + seconds / _TASK_SECONDS))
        if seconds > 0.01:  # so that the cores end together
            parts = min(len(todo), -(-parts // players.count) * players.count)
        for part in range(parts):
            own = todo[part * len(todo) // parts : (part + 1) * len(todo) // parts]
            extra = 10 * sample.pace * len(own[-1]) * takes(model.play, "games")
            tasks.append((sample, Play(sample.params, sample.stream, tuple(own), timeout + extra)))
    totals = {sample: sample.tallies.get(sample.games) for sample, _ in tasks}
    for (sample, task), answer in zip(tasks, players.ask([t for _, t in tasks]), strict=True):
        if sample.failure or answer.failure:
            sample.failure, sample.hung = sample.failure or answer.failure, answer.hung
            continue
        sample.pace = answer.seconds / sum(map(len, task.blocks))
        try:
            for tally in answer.result:
                before = totals[sample]
                totals[sample] = before + tally if before else tally
        except ValueError as error:
            sample.failure = trace(error)
    for sample, total in totals.items():
        if total and not sample.failure:
            sample.tallies[games] = total

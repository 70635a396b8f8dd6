"""Where versions are learned: here, one after another; or on a cluster, one for each worker."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import wait
from typing import Generic, NamedTuple, TypeVar

from autotune.core.activity import announce
from autotune.core.clock import Clock, checkpoint, running, watching
from autotune.core.errors import InputError
from autotune.search.cluster import Cores
from autotune.search.strong.players import Classroom, Players, Practice, keep_here

Found = TypeVar("Found")
_LOOK_UP = 0.05  # seconds between two looks at the clock, while a result is awaited
_MOST_ABREAST = 8  # more would be picked before the figures that should guide them are in


class Course(NamedTuple, Generic[Found]):
    work: Callable[[Classroom], Found]  # it must pickle
    practice: Practice | None = None  # or else its players learn afresh


class Outcome(NamedTuple, Generic[Found]):
    found: Found | InputError
    players: Players


def _taken(course: Course[Found], jobs: int) -> Outcome[Found]:
    room = Classroom(course.practice, jobs)
    try:
        return Outcome(course.work(room), room.players)
    except InputError as error:
        return Outcome(error, {})


def _taken_elsewhere(course: Course[Found], jobs: int, seconds: float) -> Outcome[Found]:
    with running(seconds) as clock, watching(clock):
        return _taken(course, jobs)


class School:
    def __init__(self, cores: Cores, clock: Clock | None = None) -> None:
        self._cores = cores
        self._clock = clock

    @property
    def abreast(self) -> int:
        """How many candidates a search should pick at once."""
        cluster = self._cores.cluster
        return min(cluster.workers(), _MOST_ABREAST) if cluster else 1

    def outcomes(self, courses: Sequence[Course[Found]]) -> Generator[Outcome[Found], None, None]:
        """In order. A worker with another processor may learn a slightly different player.

        Raises OutOfTime.
        """
        if not (cluster := self._cores.cluster):
            yield from (_taken(course, self._cores.jobs) for course in courses)
            return
        jobs = max(cluster.threads() // cluster.workers(), 1)
        seconds = self._clock.seconds - self._clock.elapsed if self._clock else float("inf")
        pool = cluster.executor
        futures = [pool.submit(_taken_elsewhere, course, jobs, seconds) for course in courses]
        announce("learning on the cluster")
        try:
            for future in futures:
                while not wait([future], timeout=_LOOK_UP).done:
                    checkpoint()
                    if cluster.is_gone():
                        raise ConnectionError(f"The scheduler at {cluster.address} went away.")
                outcome = future.result()
                keep_here(outcome.players)
                yield outcome
        finally:
            for future in futures:
                future.cancel()

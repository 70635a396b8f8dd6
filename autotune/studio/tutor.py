"""Strong play's learning, which takes all the cores for up to a minute.

It has a thread of its own, so it goes on while the goals are edited, and stops when the game is.
"""

import math
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager

from autotune.core.activity import listening
from autotune.core.clock import Clock, OutOfTime, checkpoint, watching
from autotune.core.words import capital
from autotune.learner.keeping import kept_player, name_of, player_for
from autotune.learner.learning import Lesson
from autotune.learner.player import Learned
from autotune.learner.teaching import taught_by

_REST = 2.0  # seconds with no edit of the game, before learning begins: longer than between keys
_GLANCE = 0.05  # seconds, between two looks at the clock
_school = ThreadPoolExecutor(1)  # for all the desks, so that one game is learned at a time


def _kept_only(lesson: Lesson, jobs: int) -> Learned:
    if learned := kept_player(lesson):
        return learned
    raise OutOfTime("was not worked out: strong play has yet to learn this game.")


def without_learning() -> AbstractContextManager[None]:
    """For what a hand waits for, and for games that are only tried out."""
    return taught_by(_kept_only)


class Tutor:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._clock = Clock(math.inf)
        self._lessons: dict[str, Future[Learned]] = {}
        self._rested_at = 0.0
        self._learning = ""  # how far it has come, in words
        self._learning_on = ""  # likewise for an option's worth, on the thread that asks for it

    @property
    def is_busy(self) -> bool:
        with self._lock:
            return not all(lesson.done() for lesson in self._lessons.values())

    @property
    def progress(self) -> str:
        """Empty unless strong play is learning."""
        if not self.is_busy:
            return self._learning_on
        return f"Strong play is {self._learning or 'about to learn this game'}."

    def stop(self) -> None:
        """The game has changed. Stop the clocks of those who wait for it first."""
        with self._lock:
            self._clock.stop(at_once=True)
            self._clock = Clock(math.inf)
            self._lessons = {}
            self._rested_at = time.monotonic() + _REST

    @contextmanager
    def teaching(self) -> Iterator[None]:
        """Whatever needs a player inside this waits for it, until its own clock stops."""
        try:
            with taught_by(self._teach), listening(self._overhear):
                yield
        finally:
            self._learning_on = ""

    def _overhear(self, words: str) -> None:
        self._learning_on = f"{capital(words)}." if "learning" in words else ""

    def _note(self, words: str) -> None:
        self._learning = words

    def _teach(self, lesson: Lesson, jobs: int) -> Learned:
        if learned := kept_player(lesson):
            return learned
        name = name_of(lesson)
        with self._lock:
            checkpoint()  # or else the lesson may be of a game that has just been changed
            if name not in self._lessons:
                self._lessons[name] = _school.submit(self._learn, lesson, jobs, self._clock)
            learning = self._lessons[name]
        while not wait([learning], _GLANCE).done:
            checkpoint()
        return learning.result()

    def _learn(self, lesson: Lesson, jobs: int, clock: Clock) -> Learned:
        try:
            with watching(clock), listening(self._note):
                while time.monotonic() < self._rested_at:
                    checkpoint()
                    time.sleep(_GLANCE)
                checkpoint()
                return player_for(lesson, jobs)
        finally:
            self._learning = ""

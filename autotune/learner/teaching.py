"""Who teaches strong play. Usually that is `player_for`, but a search carries its players along.

As with the clock, the teacher belongs to the calling thread, so no game has to pass one along.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from autotune.learner.keeping import player_for
from autotune.learner.learning import Lesson
from autotune.learner.player import Learned

Teacher = Callable[[Lesson, int], Learned]  # the number is of cores
_teacher: ContextVar[Teacher] = ContextVar("teacher", default=player_for)


def taught(lesson: Lesson, jobs: int) -> Learned:
    return _teacher.get()(lesson, jobs)


@contextmanager
def taught_by(teacher: Teacher) -> Iterator[None]:
    """A Game remembers its player, so use this only on one that nobody else has."""
    token = _teacher.set(teacher)
    try:
        yield
    finally:
        _teacher.reset(token)

"""What a long computation is doing, for whoever is waiting for it.

As with the clock, the listener belongs to the calling thread, so no solver has to pass one along.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Listener = Callable[[str], None]
_listener: ContextVar[Listener] = ContextVar("listener", default=lambda words: None)


def announce(words: str) -> None:
    """The words hold until the next ones."""
    _listener.get()(words)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def part_of_the_work(title: str) -> AbstractContextManager[None]:
    """Whatever is announced inside it follows this title."""
    outer = _listener.get()
    outer(title)
    return listening(lambda words: outer(f"{title}: {words}"))

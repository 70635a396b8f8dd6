"""When work must stop: at a time limit, or because it was cancelled.

Long computations call `checkpoint` between steps of a fraction of a second. It minds the clock that
the calling thread is `watching`, so that no solver has to pass one along.
"""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from autotune.core.estimate import Unknown

_LONGEST_WAIT = 1e8  # seconds; a timer refuses much more


class OutOfTime(Unknown):
    pass


class Clock:
    def __init__(self, seconds: float, grace: float = 0) -> None:
        """Work that is under way when it stops gets `grace` seconds more."""
        self.seconds = seconds
        self._grace = grace
        self._overdue_at = np.inf
        self.flag = np.zeros(1, np.bool_)  # set once it has stopped; compiled code reads this
        self._began = time.perf_counter()
        self._parts: list[Clock] = []

    def part(self) -> "Clock":
        """A clock that stops with this one, and can be stopped sooner by itself."""
        part = Clock(self.seconds, self._grace)
        part._began = self._began
        self._parts.append(part)
        if self.stopped():
            part._overdue_at = self._overdue_at
            part.flag[0] = True
        return part

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self._began

    def stopped(self) -> bool:
        return bool(self.flag[0])

    def overdue(self) -> bool:
        return self.stopped() and self.elapsed >= self._overdue_at

    def stop(self, at_once: bool = False) -> None:
        self._overdue_at = min(self._overdue_at, self.elapsed + (0 if at_once else self._grace))
        self.flag[0] = True
        for part in self._parts:
            part.stop(at_once)


_watched: ContextVar[Clock | None] = ContextVar("clock", default=None)


@contextmanager
def watching(clock: Clock | None) -> Iterator[None]:
    token = _watched.set(clock)
    try:
        yield
    finally:
        _watched.reset(token)


def is_overdue() -> bool:
    clock = _watched.get()
    return clock is not None and clock.overdue()


def checkpoint() -> None:
    if is_overdue():
        raise OutOfTime("was not worked out: the time ran out.")


@contextmanager
def running(seconds: float, grace: float = 0) -> Iterator[Clock]:
    """A clock that stops itself after so many seconds."""
    clock = Clock(seconds, grace)
    timer = threading.Timer(min(seconds, _LONGEST_WAIT), clock.stop)
    timer.daemon = True
    timer.start()
    try:
        yield clock
    finally:
        clock.stop()
        timer.cancel()


@contextmanager
def on_interrupt(cancel: Callable[[], None]) -> Iterator[None]:
    """The first Ctrl-C only calls `cancel`, so that it never lands in the middle of a write."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    usual = signal.getsignal(signal.SIGINT)

    def interrupt(*_: object) -> None:
        cancel()
        signal.signal(signal.SIGINT, usual)

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)

"""When a search must stop: at its time limit, or on Ctrl-C."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


class Clock:
    def __init__(self, seconds: float) -> None:
        self.seconds, self.interrupted = seconds, False
        self.flag = np.zeros(1, np.bool_)  # compiled code watches this
        self._began = time.perf_counter()

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self._began

    def stopped(self) -> bool:
        return bool(self.flag[0])

    def stop(self) -> None:
        self.flag[0] = True

    def reason(self) -> str:
        """Why a search must stop, if it must."""
        if self.interrupted:
            return "it was interrupted"
        return "its time ran out" if self.stopped() and self.elapsed >= self.seconds else ""


@contextmanager
def running(seconds: float, catch_interrupt: bool = False) -> Iterator[Clock]:
    """The first Ctrl-C only stops the clock, so that it never lands in the middle of a write."""
    clock = Clock(seconds)
    timer = threading.Timer(min(seconds, 1e8), clock.stop)
    timer.daemon = True
    timer.start()
    usual = signal.getsignal(signal.SIGINT)
    catching = catch_interrupt and threading.current_thread() is threading.main_thread()

    def interrupt(*_: object) -> None:
        clock.interrupted = True
        clock.stop()
        signal.signal(signal.SIGINT, usual)

    if catching:
        signal.signal(signal.SIGINT, interrupt)
    try:
        yield clock
    finally:
        clock.stop()
        timer.cancel()
        if catching:
            signal.signal(signal.SIGINT, usual)

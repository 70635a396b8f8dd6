"""Handing tasks to workers: a process for each core here, or for each thread of a cluster."""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

from autotune.core.cores import ONE_THREAD
from autotune.simulator.python.source import ModelSource
from autotune.simulator.python.worker import Answer, GamesToPlay, Propose

Task = GamesToPlay | Propose
_START = """
import contextlib, signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)  # it is for the run, which saves before it ends us
sys.path[:] = sys.argv[2:]
from autotune.simulator.python.worker import serve
with contextlib.suppress(BrokenPipeError, EOFError):
    serve(sys.argv[1])
"""
_own = threading.local()


class Stopped(Exception):
    """The time ran out before every task was done."""


class Worker:
    def __init__(self, source: ModelSource) -> None:
        self.source = source
        self.fresh = True
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._log = Path(self._folder.name, "log")
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, self._log, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ONE_THREAD,
            start_new_session=True,  # which Windows lacks, and so the worker ignores Ctrl-C too
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, task: Task, start_up: float) -> Answer:
        """A first task may also take `start_up` seconds, to import and compile."""
        to = self._process.stdin
        back = self._process.stdout
        assert to and back
        try:
            if self.fresh:
                pickle.dump(self.source, to)
                task = task._replace(timeout=task.timeout + start_up)
                self.fresh = False
            pickle.dump(task, to)
            to.flush()
            answer: Answer = pickle.load(back)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            status = self._process.wait()
            log = self._log.read_text(errors="replace") if self._log.exists() else ""
            self.close()
            if log.startswith("Timeout"):
                why = f"The model hung: one call took over {task.timeout:.3g} s ([run] timeout)."
                return Answer(failure=f"{log.partition(chr(10))[2]}{why}", hung=True)
            return Answer(failure=f"{log}The model ended its process, with status {status}.")
        return answer

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError):
            self._process.__exit__(None, None, None)
        self._folder.cleanup()


def _worker(source: ModelSource) -> Worker:
    """The calling thread's own."""
    worker: Worker | None = getattr(_own, "worker", None)
    if not (worker and worker.alive and worker.source == source):
        if worker:
            worker.close()
        worker = _own.worker = Worker(source)
    return worker


def ask_elsewhere(source: ModelSource, task: Task, start_up: float) -> Answer:
    return _worker(source).ask(task, start_up)


class Workers:
    def __init__(self, source: ModelSource, count: int, cluster: Executor | None = None) -> None:
        self.source = source
        self.count = count
        self.start_up = 0.0
        self.stopped: Callable[[], bool] = lambda: False
        self._cluster = cluster
        self._threads = ThreadPoolExecutor(count)
        self._started: set[Worker] = set()
        self._closed = False
        self._starting = threading.Lock()

    def _ask_here(self, source: ModelSource, task: Task, start_up: float) -> Answer:
        with self._starting:
            if self._closed:
                raise Stopped
            self._started.add(worker := _worker(source))
        return worker.ask(task, start_up)

    def ask(self, tasks: Sequence[Task]) -> list[Answer]:
        pool = self._cluster or self._threads
        work = ask_elsewhere if self._cluster else self._ask_here
        futures = [pool.submit(work, self.source, task, self.start_up) for task in tasks]
        try:
            while not self.stopped():
                if not wait(futures, timeout=0.05).not_done:
                    return [future.result() for future in futures]
            raise Stopped
        finally:
            for future in futures:
                future.cancel()

    def close(self) -> None:
        with self._starting:
            self._closed = True
        for worker in self._started:
            worker.close()
        self._threads.shutdown(cancel_futures=True)

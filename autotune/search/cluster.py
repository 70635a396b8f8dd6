"""A Dask cluster, checked before any work goes to it."""

import hashlib
import logging
import threading
import time
import traceback
import warnings
from collections.abc import Callable
from concurrent.futures import Executor
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from autotune.core.errors import InputError

_LOOK_AGAIN = 2  # seconds, for new workers
_WATCH = 0.1  # seconds between two looks at the connection
_WAIT = 10  # seconds, for the scheduler and for its first worker


def release() -> str:
    """The version, and a hash of the code: the same seed must give the same boards everywhere."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parent.parent.glob("**/*.py")):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"{version('game-autotune')} ({digest.hexdigest()[:8]})"


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """Dask logs a traceback if a task ends as we cancel it. Nobody wanted that result."""
    frames = traceback.walk_tb(record.exc_info[2]) if record.exc_info else ()
    return not any(frame.f_code.co_name == "_cascade_future" for frame, _ in frames)


class Cluster:
    def __init__(self, address: str) -> None:
        self.address = address
        try:
            from distributed import Client
        except ImportError:
            raise self._refusal(
                "Dask is missing.", "Run: pip install 'game-autotune[cluster]'"
            ) from None
        for name in ("distributed", "distributed.client"):  # we say what went wrong ourselves
            logging.getLogger(name).setLevel(logging.CRITICAL)
        logging.getLogger("tornado.application").addFilter(_is_worth_logging)
        logging.getLogger("concurrent.futures").setLevel(logging.CRITICAL + 1)  # of the same tasks
        try:
            with warnings.catch_warnings(action="ignore"):
                self.client = Client(address, timeout=_WAIT, set_as_default=False)
        except (OSError, ValueError):
            fix = "Check the address, and that `dask scheduler` runs there."
            raise self._refusal("no scheduler answers.", fix) from None
        try:
            self._checked: dict[str, int] = {}
            self._looked = 0.0
            self._wait_for_workers()
            self._check_workers()
        except BaseException:
            self.close()
            raise

    def _refusal(self, problem: str, fix: str) -> InputError:
        return InputError(self.address, "--scheduler", problem, fix)

    def _wait_for_workers(self) -> None:
        try:
            self.client.wait_for_workers(1, timeout=_WAIT)
        except TimeoutError:
            fix = f"Start some with: dask worker {self.address}"
            raise self._refusal("the scheduler has no workers.", fix) from None

    def _check_workers(self) -> None:
        # Defined here, so that it travels whole to a worker without the package.
        def theirs() -> str:
            try:
                from autotune.search.cluster import release
            except ImportError:
                return "no autotune"
            return f"autotune {release()}"

        threads = self.client.nthreads()
        new = [worker for worker in threads if worker not in self._checked]
        ours = f"autotune {release()}" if new else ""
        for worker, found in (
            self.client.run(theirs, workers=new, on_error="ignore") if new else {}
        ).items():
            if found != ours:
                problem = f"the worker {worker} has {found}, and this is {ours}."
                raise self._refusal(problem, "Install the same release on every worker.")
            self._checked[worker] = threads[worker]
        self._checked = {worker: n for worker, n in self._checked.items() if worker in threads}
        self._looked = time.monotonic()

    @property
    def executor(self) -> Executor:
        """Dask reruns what a lost worker had."""
        executor: Executor = self.client.get_executor(pure=False, retries=2)
        return executor

    def threads(self) -> int:
        """Workers that join later are checked here."""
        if time.monotonic() - self._looked > _LOOK_AGAIN:
            self._check_workers()
        return max(sum(self._checked.values()), 1)

    def workers(self) -> int:
        self.threads()
        return max(len(self._checked), 1)

    def is_gone(self, error: BaseException | None = None) -> bool:
        """Its tasks are cancelled, and its connection closed, a moment before the client knows."""
        kind = type(error)
        told = "Cancelled" in kind.__name__ or kind.__module__.startswith("distributed.comm")
        return told or self.client.status != "running"

    def when_gone(self, act: Callable[[], None]) -> None:
        """Or closed. A task that was sent as the scheduler died would be awaited for ever."""

        def watch() -> None:
            while not self.is_gone():
                time.sleep(_WATCH)
            act()

        threading.Thread(target=watch, daemon=True).start()

    def close(self) -> None:
        self.client.close(timeout=_WAIT)


class Cores(NamedTuple):
    """Where work can go."""

    jobs: int = 1
    cluster: Cluster | None = None

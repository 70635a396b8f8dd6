"""Where bursts run: threads, processes or a cluster. Results come in order, whichever it is."""

import pickle
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

from autotune.core.cores import ONE_THREAD
from autotune.games.load import read_game
from autotune.search.board_space import BoardSpace
from autotune.search.bursts import Bursts, Order
from autotune.search.clock import Clock, running
from autotune.search.cluster import Cluster
from autotune.search.problem import read_problem
from autotune.search.space import Proposal

T = TypeVar("T")
_ALONE = 2.0  # seconds of a search in Python, after which starting processes pays


def process_pool(jobs: int) -> Any:
    """Unlike the standard pool, this needs no `__main__` guard in a user's script."""
    import loky

    ignore_interrupt = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
    return loky.ProcessPoolExecutor(jobs, timeout=30, env=ONE_THREAD, **ignore_interrupt)


@lru_cache(maxsize=2)
def _bursts_of(files: bytes) -> Bursts:
    goal, game = pickle.loads(files)
    problem = read_problem(goal, "", read_game(game, ""))
    assert isinstance(problem.space, BoardSpace)
    return Bursts(problem, problem.space)


def burst_elsewhere(files: bytes, order: Order, seconds: float) -> Proposal | None:
    """In another process, which has only the package and the contents of the two files."""
    with running(seconds) as clock:
        return _bursts_of(files).burst(order, clock.flag)


def _in_order(
    submit: Callable[[Order], Future[T]],
    orders: Iterable[Order],
    ahead: Callable[[], int],
    gives_up: Callable[[], bool],
) -> Iterator[T]:
    waiting: deque[Future[T]] = deque()
    try:
        while True:
            waiting.extend(map(submit, islice(orders, max(ahead() - len(waiting), 0))))
            while waiting and not wait([waiting[0]], timeout=0.05).done:
                if gives_up():
                    return
            if not waiting:
                return
            yield waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()


def run_bursts(
    bursts: Bursts, orders: Iterator[Order], clock: Clock, jobs: int, cluster: Cluster | None
) -> Generator[Proposal | None, None, None]:
    files = pickle.dumps((bursts.problem.document, bursts.problem.game.document))

    def send(pool: Executor) -> Callable[[Order], Future[Proposal | None]]:
        return lambda order: pool.submit(
            burst_elsewhere, files, order, clock.seconds - clock.elapsed
        )

    if cluster:
        submit = send(cluster.executor)
        yield from _in_order(submit, orders, lambda: 4 * cluster.threads(), clock.stopped)
    elif jobs > 1 and bursts.is_compiled():
        with ThreadPoolExecutor(jobs) as threads:
            try:
                yield from _in_order(
                    lambda order: threads.submit(bursts.burst, order, clock.flag),
                    orders,
                    # At first none wait in line, as the first board may be all that is wanted.
                    lambda: jobs * (1 if clock.elapsed < 0.05 else 16),
                    lambda: False,
                )
            finally:
                clock.stop()
    else:
        for order in orders:
            yield bursts.burst(order, clock.flag)
            if jobs > 1 and clock.elapsed > _ALONE and not clock.stopped():
                break
        else:
            return
        pool = process_pool(jobs)
        try:
            yield from _in_order(send(pool), orders, lambda: 4 * jobs, clock.stopped)
        finally:
            pool.shutdown(kill_workers=True)

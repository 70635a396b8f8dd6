"""Where bursts run: threads or a cluster. Results come in order, whichever it is."""

import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import lru_cache
from itertools import chain, islice
from typing import cast

from autotune.core.clock import Clock, running
from autotune.formats.load import read_game
from autotune.search.cluster import Cores
from autotune.search.game_problem import GameProblem
from autotune.search.reading import read_problem
from autotune.search.spaces.game_space import GameSpace
from autotune.search.spaces.shape import Candidate
from autotune.search.strategies.burst import Order
from autotune.search.strategies.bursts import Bursts
from autotune.search.strategies.strategy import GRACE, Proposal

Found = Proposal[Candidate] | None
_LOOK_UP = 0.05  # seconds between two looks at the clock, while a result is awaited
# Bursts in line for each thread: they differ in length, and a long one must not idle the others.
_AHEAD = 16
_AHEAD_ON_A_CLUSTER = 4
_AT_FIRST = 0.05  # seconds in which none wait in line, as the first board may be all that is wanted
_HEAD_START = 0.005  # seconds of the first burst, which are mostly Python, and slowed by company


@lru_cache(maxsize=2)
def _bursts_of(files: bytes) -> Bursts:
    goal, game, start, fineness = pickle.loads(files)
    problem = cast(
        GameProblem[Candidate],
        read_problem(goal, "", read_game(game, ""), start and read_game(start, "")),
    )
    problem = problem.finer(fineness)
    return Bursts(problem, cast(GameSpace, problem.space))


def burst_elsewhere(files: bytes, order: Order, seconds: float) -> Found:
    """On another machine, which has only the package and the contents of the files."""
    with running(seconds, GRACE) as clock:
        return _bursts_of(files).burst(order, clock)


def _in_order(
    submit: Callable[[Order], Future[Found]],
    orders: Iterable[Order],
    ahead: Callable[[], int],
    gives_up: Callable[[], bool],
) -> Iterator[Found]:
    waiting: deque[Future[Found]] = deque()
    try:
        while True:
            waiting.extend(map(submit, islice(orders, max(ahead() - len(waiting), 0))))
            while waiting and not wait([waiting[0]], timeout=_LOOK_UP).done:
                if gives_up():
                    return
            if not waiting:
                return
            yield waiting.popleft().result()
            if gives_up():
                return
    finally:
        for future in waiting:
            future.cancel()


def run_bursts(
    bursts: Bursts, orders: Iterator[Order], clock: Clock, cores: Cores
) -> Generator[Found, None, None]:
    if cluster := cores.cluster:
        problem = bursts.problem
        pool = cluster.executor
        start = problem.start and problem.start.document
        files = pickle.dumps((problem.document, problem.game.document, start, problem.fineness))
        yield from _in_order(
            lambda order: pool.submit(burst_elsewhere, files, order, clock.seconds - clock.elapsed),
            orders,
            lambda: _AHEAD_ON_A_CLUSTER * cluster.threads(),
            clock.overdue,
        )
    elif cores.jobs == 1:
        yield from (bursts.burst(order, clock) for order in orders)
    else:
        first = next(orders)
        clock = clock.part()

        def burst(order: Order) -> Found:
            if order != first and (early := _HEAD_START - clock.elapsed) > 0:
                time.sleep(early)
            return None if order != first and clock.stopped() else bursts.burst(order, clock)

        with ThreadPoolExecutor(cores.jobs) as threads:
            try:
                yield from _in_order(
                    lambda order: threads.submit(burst, order),
                    chain([first], orders),
                    lambda: cores.jobs * (1 if clock.elapsed < _AT_FIRST else _AHEAD),
                    lambda: False,
                )
            finally:
                clock.stop(at_once=True)

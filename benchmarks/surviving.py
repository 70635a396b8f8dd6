"""Killing real runs, and what a cluster's coordinator spends on a burst."""

import tempfile
import time
from pathlib import Path

from autotune.core.clock import running
from autotune.search.cluster import Cluster
from autotune.search.strategies.burst import Order
from autotune.search.strategies.bursts import Bursts
from autotune.tuning import load_problem
from benchmarks.measure import GAMES, PROBLEMS, out_of_reach, search, seconds
from tests.killing import kill_and_resume
from tests.services import dask_cluster


def kills(tiny):
    with tempfile.TemporaryDirectory() as folder:
        count = 1 if tiny else 200
        trials = kill_and_resume(Path(folder), count, seed=2)
    yield {"kills": count, "finished trials, none lost or repeated": trials}


def _burst_time(problem, count):
    bursts = Bursts(problem, problem.space)
    seed = problem.settings.seed
    with running(problem.settings.seconds, 0) as clock:
        bursts.burst(Order(seed, 0), clock)
        began = time.process_time()
        for number in range(count):
            bursts.burst(Order(seed, number), clock)
        return (time.process_time() - began) / count


def coordinator(tiny):
    problems = {
        "`playable`": load_problem(PROBLEMS / "playable.toml"),
        "`chutes`, out of reach": out_of_reach(),
        "`new_squares`": load_problem(GAMES.parent / "new_squares.toml"),
    }
    for name, problem in list(problems.items())[: 1 if tiny else None]:
        problem = problem.with_settings(boards=10**6)
        # The scheduler is in a process of its own, so that its work isn't counted here.
        with tempfile.TemporaryDirectory() as folder, dask_cluster(Path(folder)) as (address, _):
            cluster = Cluster(address)
            search(problem, trials=4, cluster=cluster)
            before = time.process_time()
            run = search(problem, trials=4 if tiny else 127, cluster=cluster)
            spent = time.process_time() - before
            cluster.close()
        burst = _burst_time(problem, run.trials)
        cost = spent / run.trials
        yield {
            "goal": name,
            "a burst": seconds(burst),
            "the coordinator's part": seconds(cost),
            "worker threads that it feeds": f"{burst / cost:.2g}",
        }

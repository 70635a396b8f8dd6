"""Killing real runs, and what a cluster's coordinator spends on a burst."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

from autotune.search.cluster import Cluster
from autotune.search.problem import load_problem
from benchmarks.measure import PROBLEMS, search, seconds
from tests.killing import kill_and_resume
from tests.services import dask_cluster


def kills(tiny):
    with tempfile.TemporaryDirectory() as folder:
        count = 1 if tiny else 200
        trials = kill_and_resume(Path(folder), count, seed=2)
    yield {"kills": count, "finished trials, none lost or repeated": trials}


def coordinator(tiny):

    for name in ("chutes", "playable")[: 1 if tiny else 2]:
        problem = replace(load_problem(PROBLEMS / f"{name}.toml"), boards=10**6)
        # The scheduler is in a process of its own, so that its work isn't counted here.
        with tempfile.TemporaryDirectory() as folder, dask_cluster(Path(folder)) as (address, _):
            cluster = Cluster(address)
            search(problem, trials=4, cluster=cluster)
            before = time.process_time()
            run = search(problem, trials=4 if tiny else 300, cluster=cluster)
            spent = time.process_time() - before
            cluster.close()
        yield {"goal": name, "the coordinator's time for each burst": seconds(spent / run.trials)}

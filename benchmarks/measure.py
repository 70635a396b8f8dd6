"""What the benchmarks share: timing, agreement, and our own search as a user's run makes it."""

import tempfile
import time
from pathlib import Path

import numpy as np

from autotune.core.clock import running
from autotune.search.cluster import Cores
from autotune.search.collection import Collection
from autotune.search.reading import read_problem
from autotune.search.run import Run
from autotune.search.strategies.choose import prepared
from autotune.search.strategies.strategy import GRACE
from autotune.study.folder import open_study
from autotune.tuning import load_problem, quiet_optuna

ROOT = Path(__file__).parent.parent
GAMES = ROOT / "configs" / "games"
PROBLEMS = ROOT / "benchmarks" / "problems"
NAMES = sorted(path.stem for path in PROBLEMS.glob("*.toml"))


def best_time(work, budget):
    """The least time of one call, since noise only ever adds. The first call isn't counted."""
    work()
    times = []
    began = time.perf_counter()
    while len(times) < 2 or time.perf_counter() - began < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def agree(ours, theirs, tolerance=1e-9):
    np.testing.assert_allclose(ours, theirs, rtol=tolerance, atol=tolerance * 1e-3)


def seconds(value):
    unit, scale = ("s", 1) if value >= 1 else ("ms", 1e3) if value >= 1e-3 else ("µs", 1e6)
    return f"{float(f'{value * scale:.3g}'):g} {unit}"


def versus(work, peer, ours, theirs, target=None, capped=False):
    """A row of the table of peers. `capped` means that the peer ran out of time."""
    ratio = theirs / ours
    over = "over " if capped else ""
    aim = "" if target is None else f"{target:,}x, {'met' if ratio >= target else 'missed'}"
    return {
        "work": work,
        "peer": peer,
        "ours": seconds(ours),
        "theirs": over + seconds(theirs),
        "ratio": f"{over}{float(f'{ratio:.3g}'):,g}x",
        "target": aim,
    }


def out_of_reach():
    """A goal that no board meets, so that the search goes on."""
    problem = load_problem(PROBLEMS / "chutes.toml")
    problem.document["goals"]["moves_sd"] = {"max": 1}
    return read_problem(problem.document, "", problem.game)


def search(problem, jobs=1, trials=None, cluster=None, each=lambda trial, progress: None):
    """A real run into a scratch study, without the report. Gives its Progress."""
    settings = problem.settings
    with (
        quiet_optuna(),
        prepared(problem, Cores(jobs, cluster)) as begin,
        tempfile.TemporaryDirectory() as folder,
        open_study(Path(folder), problem.copies(), []) as study,
        running(settings.seconds, GRACE) as clock,
    ):
        strategy = begin(Collection([], problem.objective, settings.boards), clock)
        run = Run(problem, strategy, study, clock)
        for trial in run.trials(trials):
            each(trial, run.progress)
    return run.progress

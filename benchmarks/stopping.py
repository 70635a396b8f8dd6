"""How long a run goes on after its time is up, or after Ctrl-C, with its files and its report."""

import tempfile
import threading
import time
from contextlib import chdir
from pathlib import Path

from autotune.tuning import Options, Started, Tuning, load_problem
from benchmarks.measure import seconds
from tests.slow_goals import SLOW

_TARGET = 2  # seconds


def _overrun(goal, after, cancels):
    tuning = Tuning(
        load_problem(goal), Options(Path(f"out{cancels}"), seconds=1e6 if cancels else after)
    )
    for event in tuning.events():
        if isinstance(event, Started):
            began = time.perf_counter()
            if cancels:
                threading.Timer(after, tuning.cancel).start()
    late = time.perf_counter() - began - after
    return seconds(late) if late > 0 else "ends sooner"


def stopping(tiny):
    for name in list(SLOW)[: 1 if tiny else None]:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            goal = SLOW[name]()
            after = 0.1 if tiny else 3
            yield {
                "goal": name,
                "past --seconds": _overrun(goal, after, cancels=False),
                "past Ctrl-C": _overrun(goal, after, cancels=True),
                "target": seconds(_TARGET),
            }

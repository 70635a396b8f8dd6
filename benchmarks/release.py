"""A check that nothing has become slower than in the last release. The two take turns."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from shutil import copytree, unpack_archive
from statistics import median

from benchmarks.measure import NAMES, PROBLEMS, ROOT, versus

RELEASE = "65663d4"
_CAP = 45  # seconds; a search that meets nothing counts as this
_TARGETS = dict.fromkeys(NAMES, 1) | {"dear/ogre": 5}  # times as fast
_SEEDS = 10
_DEFAULT_RUNS = 7
_TUNER = """
import autotune, sys, tempfile
for line in sys.stdin:
    goal, seed, seconds = line.rsplit(maxsplit=2)
    with tempfile.TemporaryDirectory() as out:
        run = autotune.tune(goal, out=out, seed=int(seed), seconds=float(seconds))
    print(min(run.seconds_to_first_met or float(seconds), float(seconds)), flush=True)
"""


class Version:
    """The package in one folder. `cache` may name an empty one for its compiled code."""

    def __init__(self, root, cache, held):
        self._where = {"cwd": root, "env": os.environ | {"PYTHONPATH": str(root)} | cache}
        self._tuner = held.enter_context(
            subprocess.Popen(
                [sys.executable, "-c", _TUNER],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                **self._where,
            )
        )

    def first_answer(self, goal, seed):
        """In a process that stays warm."""
        print(goal, seed, _CAP, file=self._tuner.stdin, flush=True)
        return float(self._tuner.stdout.readline())

    def default_run(self):
        with tempfile.TemporaryDirectory() as out:
            words = ["-m", "autotune", "run", "configs/goal.toml", "--out", f"{out}/study"]
            began = time.perf_counter()
            subprocess.run([sys.executable, *words], check=True, capture_output=True, **self._where)
            return time.perf_counter() - began


def _row(work, pairs, target):
    ours, theirs = (median(times) for times in zip(*pairs, strict=True))
    return versus(work, RELEASE, ours, theirs, target, capped=theirs == _CAP)


def release(tiny):
    with ExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory()))
        archive = ["git", "archive", "-o", folder / "release.zip", RELEASE, "autotune", "configs"]
        if subprocess.run(archive, cwd=ROOT, check=False).returncode:
            yield {"skipped": f"this checkout lacks commit {RELEASE}"}
            return
        unpack_archive(folder / "release.zip", folder / "release")
        copytree(PROBLEMS, folder / "problems")
        both = [
            Version(root, {} if tiny else {"AUTOTUNE_CACHE": str(folder / f"cache{number}")}, held)
            for number, root in enumerate((ROOT, folder / "release"))
        ]
        if not tiny:
            yield _row("The first `run`, with compiling", [[one.default_run() for one in both]], 1)
            pairs = [[one.default_run() for one in both] for _ in range(_DEFAULT_RUNS)]
            yield _row("`run configs/goal.toml`", pairs, 1)
        for name in list(_TARGETS)[: 1 if tiny else None]:
            goal = folder / "problems" / f"{name}.toml"
            goal.write_text(goal.read_text().partition("[run]")[0] + "\n[run]\nboards = 1\n")
            seeds = range(1, 2 if tiny else _SEEDS + 1)
            pairs = [[one.first_answer(goal, seed) for one in both] for seed in seeds]
            assert all(ours < _CAP for ours, _ in pairs), f"{name} was not met with every seed"
            yield _row(f"The first answer for `{name}`", pairs, _TARGETS[name])

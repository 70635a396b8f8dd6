"""The time to the first board, beside an earlier release of our own, through `tune` for both."""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from shutil import copytree, unpack_archive
from statistics import geometric_mean, median

from benchmarks.measure import NAMES, ON_THE_TRACK, PROBLEMS, ROOT, versus

RELEASE = "a964dc7"
_CAP = 10  # seconds for the release; it counts as that if it takes longer
_TARGET, _MEAN_TARGET, _NEAR_THE_FLOOR = 20, 50, 3
_TUNER = """
import autotune, sys, tempfile
for line in sys.stdin:
    goal, seed, seconds = line.rsplit(maxsplit=2)
    with tempfile.TemporaryDirectory() as out:
        run = autotune.tune(goal, out=out, seed=int(seed), seconds=float(seconds))
    print(min(run.seconds_to_first_met or float(seconds), float(seconds)), flush=True)
"""


def _tuner(root, held):
    """A process that stays warm, so that the two take turns, and share the machine's moods."""
    process = subprocess.Popen(
        [sys.executable, "-c", _TUNER],
        cwd=root,
        env=os.environ | {"PYTHONPATH": str(root)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    held.enter_context(process)

    def time_of(goal, seed):
        print(goal, seed, _CAP, file=process.stdin, flush=True)
        return float(process.stdout.readline())

    return time_of


def release(tiny):
    with ExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory()))
        archive = ["git", "archive", "-o", folder / "release.zip", RELEASE, "autotune"]
        if subprocess.run(archive, cwd=ROOT, check=False).returncode:
            yield {"skipped": f"this checkout lacks commit {RELEASE}"}
            return
        unpack_archive(folder / "release.zip", folder / "release")
        copytree(PROBLEMS, folder / "problems")
        ours, theirs = _tuner(ROOT, held), _tuner(folder / "release", held)
        medians, ratios = {}, []
        for name in NAMES[: 1 if tiny else None]:
            goal = folder / "problems" / f"{name}.toml"
            goal.write_text(goal.read_text() + "\n[run]\nboards = 1\n")
            now, then = [], []
            for seed in range(1, 2 if tiny else 11):
                now.append(ours(goal, seed))
                then.append(_CAP if then.count(_CAP) > 5 else theirs(goal, seed))
            assert max(now) < _CAP, f"{name} was not met with every seed"
            medians[name], before = median(now), median(then)
            target = 1 if name in ON_THE_TRACK else _TARGET
            row = versus(f"`{name}`", RELEASE, medians[name], before, target, before > _CAP / 1.001)
            if name not in ON_THE_TRACK:
                ratios.append(before / medians[name])
                over = medians[name] / medians["playable"]
                if ratios[-1] < _TARGET and over <= _NEAR_THE_FLOOR:
                    row["target"] = f"within 3x of `playable`, met ({over:.2g}x)"
            yield row
    if ratios:
        mean = versus(
            "Off the track, geometric mean", RELEASE, 1, geometric_mean(ratios), _MEAN_TARGET, True
        )
        yield mean | {"ours": "", "theirs": ""}

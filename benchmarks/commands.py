"""Whole commands, as a user waits for them; and how their cost grows with the job."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random
from statistics import median

from autotune.core.files import to_toml
from benchmarks.measure import GAMES, ROOT, seconds

COMMAND = [sys.executable, "-m", "autotune"]
GOAL = ROOT / "configs" / "goal.toml"
_LONG_GAME = """
board.squares = 800
die.faces = [-1, -1, 1, 1, 1, 2]
money = { start = 14000, square_cost = 1 }
portal = [{ from = 700, to = 120, chance = 0.7 }, { from = 410, to = 300 }, { from = 50, to = 90 }]
square = [{ at = [200, 500], money = 12 }, { at = [250, 600], money = -9 }]
"""


# A child's peak memory starts at its parent's, so a small process stands in between.
_WATCH = """
import resource, subprocess, sys, time
began = time.perf_counter()
assert subprocess.run(sys.argv[1:], capture_output=True).returncode in (0, 1)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def timed(*words, **environment):
    """The seconds and the peak megabytes of one command."""
    command = [sys.executable, "-c", _WATCH, *COMMAND, *map(str, words)]
    return tuple(map(float, subprocess.check_output(command, env=os.environ | environment).split()))


def _row(name, runs, **more):
    time, memory = (median(column) for column in zip(*runs, strict=True))
    return {"command": name, "time": seconds(time), "memory": f"{memory:.0f} MB", **more}


def start_up(tiny):
    repeats = range(1 if tiny else 7)
    with tempfile.TemporaryDirectory() as folder:
        if not tiny:
            first = timed("run", GOAL, "--out", f"{folder}/first", AUTOTUNE_CACHE=f"{folder}/cache")
            yield _row("the first `run`, with compiling", [first], target="25 s of compiling")
        runs = [timed("run", GOAL, "--out", f"{folder}/{i}") for i in repeats]
        yield _row("`run configs/goal.toml`", runs, target="3 s, 500 MB")
    runs = [timed("analyze", GAMES / "hand_tuned.toml") for _ in repeats]
    yield _row("`analyze` of the hand-tuned board", runs, target="1.5 s")
    ring = ROOT / "tests" / "faults" / "search" / "ring.toml"
    runs = [
        timed("analyze", ring, "--metric", "bankrupt", "--metric", "moves_played") for _ in repeats
    ]
    yield _row("`analyze` of a ring with Monopoly's money", runs, target="2 s")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "long.toml").write_text(_LONG_GAME)
        runs = [timed("analyze", Path(folder, "long.toml")) for _ in repeats]
    yield _row("`analyze` of a game of 13,000 moves, with money", runs, target="2 s")
    yield _row("`--help`", [timed("--help") for _ in repeats], target="0.3 s")


def _board(path, squares, portals, money=None):
    ends = Random(1).sample(range(2, squares), 2 * portals)
    board = {"board": {"squares": squares}}
    board["portal"] = [{"from": a, "to": b} for a, b in zip(ends[::2], ends[1::2], strict=True)]
    if money:
        board |= {"money": {"start": money, "square_cost": 17}, "square": [{"at": 20, "money": 30}]}
    path.write_text(to_toml(board))
    names = ["bankrupt"] if money else ["moves", "moves_sd", "finish", "black_hole"]
    return ["analyze", path, *(word for name in names for word in ("--metric", name))]


def growth(tiny):
    scale = 100 if tiny else 1
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.toml")
        for squares, portals in ((10_000, 100), (100_000, 100), (100_000, 1000)):
            run = timed(*_board(path, squares // scale, portals // scale))
            yield _row(
                f"`analyze`: {squares // scale:,} squares, {portals // scale:,} portals", [run]
            )
        for money in (400, 4000):
            yield _row(
                f"`analyze`: bankruptcy, 100 squares, a purse of {money:,}",
                [timed(*_board(path, 100, 10, money))],
            )
        for trials in (2000 // scale, 20_000 // scale):
            study = Path(folder, str(trials))
            timed("run", GOAL, "--out", study, "--trials", 20)
            opening, *lines = (study / "optuna.journal").read_text().splitlines(keepends=True)
            again = [line.replace('"kept":true', '"kept":false') for line in lines]
            (study / "optuna.journal").write_text(
                "".join([opening, *(lines + again * trials)[:trials]])
            )
            yield _row(
                f"`run --trials 1` and its report, on {trials:,} trials",
                [timed("run", GOAL, "--out", study, "--trials", 1)],
            )

"""Load, or compile, the kernels before the clock starts."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from random import Random
from typing import cast

from autotune.core.clock import Clock
from autotune.core.cores import usable_cores
from autotune.core.jit import cache_folder
from autotune.formats.load import read_game
from autotune.metrics.analysis import analyze
from autotune.process.seats import Purse
from autotune.search.game_problem import GameProblem, read_problem
from autotune.search.spaces.game_space import GameSpace
from autotune.search.spaces.shape import Candidate
from autotune.search.strategies.bursts import Bursts, Order
from autotune.simulator.play import play_alone, play_table

_COMPLETE = "complete"  # a file in the cache, once every kernel is there
_GAME = {
    "board": {"squares": 8},
    "money": {"start": 4, "square_cost": 1},
    "square": [{"at": 2, "money": 2}],
    "players": {"count": 2},
}
_GOALS = {"moves_percentile.50": {"min": 1}, "bankrupt": {"max": 1}, "rounds": {"min": 1}}


@cache
def warm_up() -> None:
    folder = cache_folder()
    first_time = folder and not (folder / _COMPLETE).exists()
    with _helper() if first_time and usable_cores() > 1 else nullcontext():
        goal = {"goals": _GOALS, "place": {"holes": 1}}
        problem = cast(GameProblem[Candidate], read_problem(goal, "", read_game(_GAME, "")))
        space = cast(GameSpace, problem.space)
        Bursts(problem, space).burst(Order(0, 0), Clock(0))
        analyze(read_game(_GAME | {"money": {}}, ""), ["rounds"])
        if folder and first_time:  # so that no later command compiles
            space.neighbour(space.draw(Random(0)), Random(0))
            _solve_and_play()
            (folder / _COMPLETE).touch()


def _solve_and_play() -> None:
    game = read_game(_GAME, "")
    analyze(game, [*_GOALS, "lead_changes", "cost_percentile.50"])
    play_alone(game.chain, 1, 0, 1)
    play_table(game.chain, Purse(), 2, 1, 0, 1)


@contextmanager
def _helper() -> Iterator[None]:
    """Another process fills the cache with the solver's kernels, while this compiles the search's.

    Whatever it fails to do, or has not done in time, is done here.
    """
    path = {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        env=os.environ | path,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        try:
            yield
        finally:
            process.kill()


if __name__ == "__main__":
    _solve_and_play()

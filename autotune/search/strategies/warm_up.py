"""Load, or compile, the kernels before the clock starts."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from random import Random
from typing import cast

from autotune.answers.answers import answers_of
from autotune.core.clock import Clock
from autotune.core.code_cache import cache_folder, is_complete, mark_complete
from autotune.core.cores import usable_cores
from autotune.formats.load import read_game
from autotune.metrics.analysis import analyze
from autotune.process.queries import MOVES, TableTotal, Total
from autotune.search.game_problem import GameProblem
from autotune.search.reading import read_problem
from autotune.search.spaces.game_space import GameSpace
from autotune.search.spaces.shape import Candidate
from autotune.search.steering.kernels.asks import EXACT
from autotune.search.strategies.burst import Order
from autotune.search.strategies.bursts import Bursts
from autotune.search.strategies.kernels.anneal import Schedule
from autotune.search.strategies.walker import Walker
from autotune.simulator.play import play_alone
from autotune.solver.passage import Passage

_GAME = {
    "board": {"squares": 8},
    "money": {"start": 4, "square_cost": 1},
    "square": [{"at": 2, "money": 2}],
    "players": {"count": 2},
}
_GOALS = {"moves_percentile.50": {"min": 1}, "bankrupt": {"max": 1}, "rounds": {"min": 1}}
_GAME_GOAL = {"goals": _GOALS, "place": {"holes": 1}}
_RULES = {
    "numbers": {"sides": 2},
    "counters": {"n": 0},
    "rules": {"turn": "n += roll(sides)\ntally('t', n)\nif n > 2: win()"},
}
_RULES_GOAL = {"goals": {"turns": {"min": 1}}, "vary": {"numbers.sides": [2, 3]}}


@cache
def warm_up(for_rules: bool = False) -> None:
    """The kernels for games of rules are apart, so that a board never waits for them."""
    kernels = "rules" if for_rules else "boards"
    first_time = not is_complete(kernels)
    can_be_helped = first_time and cache_folder() and usable_cores() > 1
    with _helper(for_rules) if can_be_helped else nullcontext():
        game = _RULES if for_rules else _GAME
        goal = _RULES_GOAL if for_rules else _GAME_GOAL
        problem = cast(GameProblem[Candidate], read_problem(goal, "", read_game(game, "")))
        space = cast(GameSpace, problem.space)
        bursts = Bursts(problem, space)
        bursts.burst(Order(0, 0), Clock(0))
        if not for_rules:
            analyze(read_game(_GAME | {"money": {}}, ""), ["rounds"])
        if first_time:  # so that nothing compiles inside the clock, or in a later command
            drawn = space.neighbour(space.draw(Random(0)), Random(0))
            Walker(bursts.guide(drawn), []).walk(drawn, Schedule(EXACT, EXACT))
            _solve_and_play_rules() if for_rules else _solve_and_play()
    if first_time:  # only now that the helper has stopped writing
        mark_complete(kernels)


def _solve_and_play_rules() -> None:
    game = read_game(_RULES, "")
    analyze(game, ["final.n", "moves_min", "turns_percentile.50", "total_percentile.t.50"])
    answers_of(game).played(2, seed=1).answer(Total(MOVES))
    Passage(game.chain).system.warm_up()


def _solve_and_play() -> None:
    game = read_game(_GAME, "")
    analyze(game, [*_GOALS, "lead_changes", "cost_percentile.50"])
    Passage(game.chain).system.warm_up()
    play_alone(game.chain, 1, 0, 1)
    answers_of(game).played(2, seed=1).answer(TableTotal("rounds"))


@contextmanager
def _helper(for_rules: bool) -> Iterator[None]:
    """Another process fills the cache with the solver's kernels, while this compiles the search's.

    Whatever it fails to do, or has not done in time, is done here.
    """
    path = {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, "rules" if for_rules else "boards"],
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
    _solve_and_play_rules() if sys.argv[1] == "rules" else _solve_and_play()

"""Load, or compile, the kernels before the clock starts."""

from functools import cache
from random import Random
from typing import cast

from autotune.core.clock import Clock
from autotune.core.jit import cache_folder
from autotune.formats.load import read_game
from autotune.metrics.analysis import analyze
from autotune.process.seats import Purse
from autotune.search.game_problem import GameProblem, read_problem
from autotune.search.spaces.game_space import GameSpace
from autotune.search.spaces.shape import Candidate
from autotune.search.strategies.bursts import Bursts, Order
from autotune.simulator.play import play_alone, play_table

_GAME = {
    "board": {"squares": 8},
    "money": {"start": 4, "square_cost": 1},
    "square": [{"at": 2, "money": 2}],
    "players": {"count": 2},
}
_GOALS = {"moves_percentile.50": {"min": 1}, "bankrupt": {"max": 1}, "rounds": {"min": 1}}


@cache
def warm_up() -> None:
    game = read_game(_GAME, "")
    goal = {"goals": _GOALS, "place": {"holes": 1}}
    problem = cast(GameProblem[Candidate], read_problem(goal, "", game))
    space = cast(GameSpace, problem.space)
    Bursts(problem, space).burst(Order(0, 0), Clock(0))
    analyze(read_game(_GAME | {"money": {}}, ""), ["rounds"])
    folder = cache_folder()
    if folder and not (folder / "complete").exists():  # so that no later command compiles
        space.neighbour(space.draw(Random(0)), Random(0))
        analyze(game, ["lead_changes", "cost_percentile.50"])
        play_alone(game.chain, 1, 0, 1)
        play_table(game.chain, Purse(), 2, 1, 0, 1)
        (folder / "complete").touch()

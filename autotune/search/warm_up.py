"""Load, or compile, the kernels before the clock starts."""

from functools import cache
from random import Random

import numpy as np

from autotune.core.jit import cache_folder
from autotune.games.load import read_game
from autotune.objective.analysis import analyze
from autotune.search.board_space import BoardSpace
from autotune.search.bursts import Bursts, Order
from autotune.search.problem import read_problem
from autotune.solver import play

_GAME = {
    "board": {"squares": 8},
    "money": {"start": 4, "square_cost": 1},
    "square": [{"at": 2, "money": 2}],
    "players": {"count": 2},
}
_GOAL = {"goals": {"moves": {"min": 1}, "bankrupt": {"max": 1}}, "place": {"holes": 1}}


@cache
def warm_up() -> None:
    game = read_game(_GAME, "")
    problem = read_problem(_GOAL, "", game)
    assert isinstance(problem.space, BoardSpace)
    proposal = Bursts(problem, problem.space).burst(Order(0, 0), np.zeros(1, np.bool_))
    assert proposal
    problem.verdict(proposal.candidate)
    folder = cache_folder()
    if folder and not (folder / "complete").exists():  # so that no later command compiles
        problem.space.neighbour(problem.space.draw(Random(0)), Random(0))
        problem.space.listed(100)
        analyze(game, ["rounds", "moves_percentile.50", "cost_percentile.50"])
        play.play_alone(game.chain, 1, 0, 1)
        play.play_table(game.chain, 2, 1, 0, 1)
        (folder / "complete").touch()

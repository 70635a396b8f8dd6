"""Which strategy suits a problem. This is the one place where solved and played games part ways."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from autotune.core.clock import Clock, OutOfTime
from autotune.games.game import Game
from autotune.search.cluster import Cores
from autotune.search.collection import Collection
from autotune.search.game_problem import GameProblem, is_dear
from autotune.search.model_problem import ModelProblem
from autotune.search.problem import Problem
from autotune.search.spaces.game_space import GameSpace
from autotune.search.spaces.repair import RepairSpace
from autotune.search.strategies.annealing import Annealing
from autotune.search.strategies.carrying import Carrying
from autotune.search.strategies.fitting import Fitting
from autotune.search.strategies.in_full import Listing, Repairing
from autotune.search.strategies.racing import Racing, rehearse, workers_for
from autotune.search.strategies.refining import Refining
from autotune.search.strategies.strategy import NotBegun, Strategy
from autotune.search.strategies.warm_up import warm_up
from autotune.search.unjudgeable import refuse_unjudgeable

AnyProblem = Problem[Any]  # whatever its candidates are; its strategy has the same
Begin = Callable[[Collection, Clock], Strategy[Any]]
# A space is listed in full if that takes a few seconds: boards times squares is within the first.
_LISTED_SQUARES = 200_000
_FEWEST_LISTED = 20
_MOST_LISTED = 5_000
_RULES_COST = 100  # squares, that a game of rules costs besides its positions
_EFFECTS_COST = 500  # and a board with effects, besides its squares


@contextmanager
def prepared(problem: AnyProblem, cores: Cores) -> Iterator[Begin]:
    """Whatever has to start or compile does so here, before the clock runs."""
    if isinstance(problem, ModelProblem):
        with workers_for(problem.game.source, cores) as workers:
            rehearse(problem, workers)
            yield lambda collection, clock: Racing(problem, collection, clock, workers)
    else:
        assert isinstance(problem, GameProblem)
        warm_up(for_rules=not problem.game.has_pawns)
        refuse_unjudgeable(problem)
        yield partial(_refined, problem, cores)


def _refined(
    problem: GameProblem[Any], cores: Cores, collection: Collection, clock: Clock
) -> Strategy[Any]:
    plain = partial(_for_a_game, collection=collection, clock=clock, cores=cores)
    try:
        if problem.space.coverage.has_gaps:
            return Refining(problem, plain, collection, clock)
        return plain(problem)
    except OutOfTime:
        return NotBegun(collection)


def _for_a_game(
    problem: GameProblem[Any], collection: Collection, clock: Clock, cores: Cores
) -> Strategy[Any]:
    space = problem.space
    if isinstance(space, RepairSpace):
        return Repairing(problem, space, collection, clock)
    assert isinstance(space, GameSpace)
    if problem.learns:
        return Carrying(problem, space, collection, clock, cores)
    if is_dear(problem) and not space.scope.kinds:
        return Fitting(problem, space, collection, clock)
    most = _LISTED_SQUARES // _cost_in_squares(problem.game)
    with suppress(OutOfTime):
        if (every := space.listed(min(max(most, _FEWEST_LISTED), _MOST_LISTED))) is not None:
            return Listing(problem, every, collection, clock)
    return Annealing(problem, space, collection, clock, cores)


def _cost_in_squares(game: Game) -> int:
    """The size of a plain board that takes as long to solve."""
    if not game.has_pawns:
        return _RULES_COST + game.chain.size
    return len(game.places.numbers) + (_EFFECTS_COST if game.has_rules_as_text else 0)

"""The compiled scorer only steers, but it must steer by the analyzer's figures."""

from random import Random

import pytest
from autotune.search.board_space import as_array
from autotune.search.bursts import Bursts, luby
from autotune.search.fast import Emphasis
from autotune.search.kernels import anneal, low_rank, slow

from autotune.core.errors import InputError
from autotune.metrics.goals import goals_of
from autotune.metrics.registry import DEFINITIONS
from autotune.search.problem import read_problem
from tests.helpers import close, game
from tests.plain import random_board

TIMED = ["finish_within.9", "lost_within.9", "moves_percentile.80"]
PLACE = {
    "up_portals": {"count": [1, 2], "cost": [0, 3], "chance": {"choices": [1, 0.5]}},
    "down_portals": {"count": 1, "length": [2, 6], "cost": [0, 3]},
    "holes": [0, 1],
    "bonuses": {"count": 1, "amount": [1, 3]},
    "charges": {"count": 1, "amount": [1, 3]},
}


def some_case(seed):
    random, names = Random(seed), [*low_rank.QUICK, *TIMED, *slow.PURSE]
    goals = {
        name: {"max": 1 if DEFINITIONS[name.split(".")[0]].is_chance else 500} for name in names
    }
    while True:
        document = random_board(random)
        document["board"]["squares"] += 12
        document["money"]["square_cost"] = random.randint(1, 2)
        try:
            problem = read_problem({"goals": goals, "place": PLACE}, "goal.toml", game(document))
        except InputError:
            continue
        scorer, candidate = Bursts(problem, problem.space).scorer(()), problem.space.draw(random)
        verdict = problem.verdict(candidate)
        if scorer and verdict and (verdict.metrics["moves"] or 999) < 100:
            return problem, scorer, as_array(candidate.pieces), verdict.metrics


@pytest.mark.parametrize("seed", range(40))
def test_it_agrees_with_the_analyzer(seed):
    problem, scorer, pieces, expected = some_case(seed)
    work = low_rank.new_work(len(pieces), scorer.bare.size)
    emphasis = [Emphasis(1, 0)] * len(goals_of(problem.objective))
    anneal.quick_score(scorer.bare, scorer.layout, pieces, work, scorer.aims(0, emphasis))
    assert list(work.figures[: low_rank.UNUSED]) == close(
        [expected[n] for n in low_rank.QUICK], 1e-7, 1e-9
    )
    stage = scorer.slow(emphasis)
    anneal.slow_score(scorer.bare, scorer.layout, pieces, stage, 1e300)
    *chances, percentile = stage.timed_out
    assert chances == close([expected[name] for name in TIMED[:2]], abs=1e-6)
    assert 0 <= expected[TIMED[2]] - percentile < 1 + 1e-6
    assert list(stage.money.figures[0, :3]) == close(
        [expected[name] for name in slow.PURSE], 0.01, 0.002
    )


def test_the_lengths_of_bursts_follow_lubys_sequence():
    assert list(map(luby, range(15))) == [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]

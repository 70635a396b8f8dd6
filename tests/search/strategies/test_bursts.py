from random import Random

import pytest

from autotune.core.clock import Clock
from autotune.core.random import new_seed
from autotune.search.strategies.burst import Order, luby
from autotune.search.strategies.bursts import Bursts
from autotune.search.strategies.kernels.anneal import Schedule
from autotune.search.strategies.walker import Walker
from autotune.tuning import load_problem
from tests.helpers import ROOT

PROBLEMS = ROOT / "benchmarks" / "problems"


def test_the_lengths_of_bursts_follow_lubys_sequence():
    assert list(map(luby, range(15))) == [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]


@pytest.mark.parametrize("name", ["thesis", "geese", "manor"])
def test_a_burst_depends_on_its_order_alone(name):
    problem = load_problem(PROBLEMS / f"{name}.toml")
    orders = [Order(1, number) for number in range(4)]
    used, fresh = Bursts(problem, problem.space), {}
    for order in orders:
        fresh[order] = Bursts(problem, problem.space).burst(order, Clock(60))
    Random(0).shuffle(orders)
    assert {order: used.burst(order, Clock(60)) for order in orders} == fresh
    assert len({proposal.candidate for proposal in fresh.values()}) == 4


@pytest.mark.parametrize("name", ["table", "manor", "laps", "bag", "family", "geese"])
def test_no_candidate_is_scored_by_way_of_a_file(name, monkeypatch):
    problem = load_problem(PROBLEMS / f"{name}.toml")
    bursts, solved = Bursts(problem, problem.space), []
    monkeypatch.delattr("autotune.search.spaces.shapes.read_game")
    monkeypatch.delattr("autotune.search.game_problem.read_game")
    chain = problem.space.chain
    monkeypatch.setattr(problem.space, "chain", lambda one: solved.append(one) or chain(one))
    scored = sum(bursts.burst(Order(1, number), Clock(60)).scored for number in range(3))
    assert scored > 10 * len(solved)


def test_a_walk_notes_what_its_steps_do():
    """Without its notes a walk is only several times slower, so no other test would tell."""
    problem = load_problem(PROBLEMS / "bag.toml")
    start = problem.space.draw(Random(1))
    guide = Bursts(problem, problem.space).guide(start)
    noted = 0
    for seed in range(10):
        walker = Walker(guide, [], new_seed(seed))
        walker.aims["weight"] = 1
        after = walker.walk(start, Schedule(steps=1)).best
        if after != start and walker._notes.counts[1]:
            moves = [problem.evaluation(one).estimates["moves"].value for one in (start, after)]
            assert walker._notes.effects[0, 1] == pytest.approx(moves[1] - moves[0], abs=1e-8)
            noted += abs(moves[1] - moves[0]) > 0.01
    assert noted

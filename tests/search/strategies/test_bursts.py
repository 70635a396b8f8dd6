from random import Random

import numpy as np
import pytest

from autotune.core.clock import Clock
from autotune.core.random import new_seed
from autotune.formats.load import read_game
from autotune.metrics.analysis import analyze
from autotune.search.strategies.burst import Order, corrections, luby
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
    monkeypatch.delattr("autotune.search.spaces.shapes.read_candidate")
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


# The effect sends a pawn without a key back, which the board's own kernels can't see.
LOCKED = {
    "board": {"squares": 40},
    "counters": {"keys": 0},
    "effects": {"key": {"do": "keys = 1"}, "door": {"do": "if not keys: square = 1"}},
    "square": [{"at": 6, "effect": "key"}, {"at": "30-31", "effect": "door"}],
}


def with_effects(place):
    goals = {"moves": {"target": 20, "within": 0.2}}
    return load_problem({"game": LOCKED, "goals": goals, "place": place})


def test_the_board_without_its_effects_gives_guesses_that_the_solver_corrects(monkeypatch):
    problem = with_effects({"up_portals": 2, "down_portals": 3})
    solved = []
    chain = problem.space.chain
    monkeypatch.setattr(problem.space, "chain", lambda one: solved.append(one) or chain(one))
    found = [Bursts(problem, problem.space).burst(Order(1, n), Clock(60)) for n in range(3)]
    assert sum(one.scored for one in found) > 10 * len(solved)
    best = min(found, key=lambda one: problem.verdict(one.evaluation).score)
    game = read_game(problem.space.document(best.candidate), "")
    assert analyze(game, ["moves"]).metrics["moves"] == pytest.approx(20, abs=0.2)


def test_only_the_solver_says_where_an_effect_goes(monkeypatch):
    problem = with_effects({"effects": [{"effect": "door", "count": 2}]})
    clock = Clock(60)
    solved = []

    def chain(candidate, chain=problem.space.chain):
        solved.append(candidate)
        if len(solved) == 5:
            clock.stop()
        return chain(candidate)

    monkeypatch.setattr(problem.space, "chain", chain)
    assert Bursts(problem, problem.space).burst(Order(1, 0), clock).scored <= 2 * len(solved)


def test_a_length_that_is_guessed_far_off_is_corrected_by_its_factor():
    """A race of 20 was guessed at 10, so a guess of 7.5 gives 15. A near guess and a chance add."""
    solved, errors, wanted = np.array([[20, 10, 15], [20, 1, 15], [0.4, 0.2, 0.1]]).T
    assert corrections(solved, errors, wanted).tolist() == [7.5, 1, 0.2]

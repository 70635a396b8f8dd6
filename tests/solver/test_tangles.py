"""Large games with loops, in which elimination fills in."""

import tomllib

import numpy as np
import pytest
from scipy.sparse import coo_array

import autotune
from autotune.core.arrays import row_starts
from autotune.core.clock import Clock, OutOfTime, watching
from autotune.process.arena import Arena
from autotune.process.queries import SeatWins
from autotune.solver.factor import MOST_WORK, Factor, Matrix, TooTangled
from autotune.solver.ordering import sparse_order
from autotune.solver.policy import optimize
from autotune.solver.solution import Solution
from autotune.solver.system import PRECISION, System
from tests import plain_ur
from tests.helpers import ROOT, close, game
from tests.solver.test_methods import tangle

UR = ROOT / "tests" / "faults" / "slow" / "ur_three.toml"


def test_ur_with_three_pieces():
    analysis = autotune.analyze(UR, ["first_player_wins"])
    assert analysis.metrics["first_player_wins"] == pytest.approx(0.5162011022, abs=5e-11)
    assert not [note for note in analysis.notes if "first_player_wins" in note]


@pytest.mark.parametrize("may_pass", [False, True], ids=["it must end", "it may go on for ever"])
def test_ur_is_within_the_errors_that_it_claims(may_pass):
    document = tomllib.loads(UR.read_text()) | {"numbers": {"pieces": 2}}
    if may_pass:  # at the start, where it never helps, since the first to roll is ahead
        stall = 'if max(at) + max(opponent.at) == 0 and choose("roll", "pass") == "pass":\n'
        document["rules"]["turn"] = f"{stall}    end_turn()\n{document['rules']['turn']}"
    chain = game(document).chain
    expected = plain_ur.first_player_wins(*plain_ur.moves_of(2), settled=1e-15)
    rounding = 1e-14  # in what is expected
    assert abs(chain.chooser.policy.values[0] - (2 * expected - 1)) <= chain.chooser.error < 1e-10
    found = Solution(chain).answer(SeatWins(1))
    claimed = found.interval.high - found.value if found.interval else 0
    assert abs(found.value - expected) <= claimed + rounding < 1e-10


def random_arena(choices, leak, signed, seed=1):
    """Each choice has two options, each a draw among four choices and an ending of its own."""
    random, draws = np.random.default_rng(seed), 2 * choices
    onward = random.integers(0, choices, (draws, 5))
    onward[:, 0] = choices + draws + np.arange(draws)
    target = np.concatenate([choices + np.arange(draws), onward.ravel()])
    shares = np.tile([leak, *[(1 - leak) / 4] * 4], draws)
    return Arena(
        first=np.cumsum([0] + [2] * choices + [5] * draws + [0] * draws),
        target=target.astype(np.int32),
        chance=np.concatenate([np.zeros(draws), shares]),
        owner=np.array([*random.choice([1, -1], choices), *[0] * 2 * draws], np.int8),
        final=np.concatenate([np.zeros(choices + draws), random.uniform(-1, 1, draws)]),
        gain=random.uniform(-leak, leak, len(target)),
        sign=random.choice([1, -1], len(target) * signed).astype(np.int8),
    )


@pytest.mark.parametrize("signed", [False, True], ids=["unsigned", "signed"])
@pytest.mark.parametrize("leak", [0.2, 0.01, 1e-6])
def test_best_play_in_a_tangle(leak, signed):
    """The options taken are solved for by LAPACK, and then no other may be better."""
    arena = random_arena(choices := 900, leak, signed)
    found, size = optimize(arena), len(arena.owner)
    sign = arena.sign if signed else 1
    step = coo_array((arena.chance * sign, (arena.source, arena.target)), (size, size)).tocsr()
    given = np.bincount(arena.source, arena.chance * arena.gain, size) + step @ arena.final
    live = 3 * choices
    values = np.linalg.solve(np.eye(live) - step[:live, :live].toarray(), given[:live])
    rounding = 1e-15 / leak * np.abs(values).max()
    assert np.abs(found.by_node[:live] - values).max() <= found.error + rounding
    assert found.error <= PRECISION * np.abs(found.by_node).max()
    options = slice(2 * choices)
    worth = arena.gain[options] + (sign[options] if signed else 1) * values[choices:]
    lead = arena.owner[:choices, None] * (worth.reshape(-1, 2) - values[:choices, None])
    assert lead.max() <= 2 * found.error + rounding


@pytest.mark.parametrize("guess", [None, 1e6, np.nan])
def test_a_tangle_with_signs(guess):
    source, target, chance, live = tangle(size := 1500, 1, 0.02)
    chance = chance * np.random.default_rng(2).choice([1, -1], len(chance))
    gain = (np.arange(size + 1) < 100) * 1.0
    system = System(row_starts(source, size + 1), target, chance, live)
    found = system.right(gain, None if guess is None else np.full(size + 1, guess))
    step = coo_array((chance, (source, target)), (size + 1,) * 2).toarray()
    expected = np.linalg.solve(np.eye(size + 1) - step, gain)
    assert system.iterates and expected.min() < 0
    assert np.abs(found - expected).max() <= PRECISION * np.abs(expected).max()


def test_signs_do_not_hide_a_long_game():
    """They cancel in a count of the moves, which would then seem to prove an iteration right."""
    source, target, chance, live = tangle(size := 1500, 1, 1e-9)
    system = System(row_starts(source, size + 1), target, -chance, live)
    assert system.right(live * 1.0)[0] == close(1 / (2 - 1e-9))
    assert not system.iterates


def matrix_of(source, target, size):
    return Matrix(source, target, np.full(len(source), 1e-4), np.full(size, 0.5))


def test_a_sparse_order_takes_the_leaves_of_a_tree_first():
    """From the root down, its factors would be full. From the leaves up, they gain no entry."""
    child = np.arange(1, size := 600)
    ends = np.array([[*child, *(child - 1) // 3], [*(child - 1) // 3, *child]])
    matrix = matrix_of(*ends[:, np.argsort(ends[0], kind="stable")], size)
    order = sparse_order(matrix, MOST_WORK)
    assert sorted(order) == list(range(size))
    assert Factor(matrix.among(order)).factors.bounds[-1] < 1.1 * len(matrix.source)
    assert Factor(matrix).factors.bounds[-1] > 30 * len(matrix.source)


class StopsAtLook(Clock):
    def __init__(self, looks):
        super().__init__(np.inf)
        self.looks = looks

    def overdue(self):
        self.looks -= 1
        return self.looks < 0


def test_the_search_for_an_order_gives_up_and_can_be_stopped():
    source, target, _, _ = tangle(size := 20_000, 1, 0.02)
    matrix = matrix_of(source[target < size], target[target < size], size)
    with pytest.raises(TooTangled):
        sparse_order(matrix, 10**7)
    with watching(StopsAtLook(10)), pytest.raises(OutOfTime):
        sparse_order(matrix, MOST_WORK)


def test_best_play_can_be_stopped_within_one_component():
    with watching(StopsAtLook(20)), pytest.raises(OutOfTime):
        optimize(random_arena(3000, 0.2, signed=False))

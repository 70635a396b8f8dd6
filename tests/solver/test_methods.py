"""Each method that the solver can pick, against numpy's and scipy's plain solves."""

import numpy as np
import pytest
from scipy.sparse import coo_array, eye_array
from scipy.sparse.linalg import splu

from autotune.core.arrays import row_starts
from autotune.process.names import Ending
from autotune.solver.solution import Solution
from autotune.solver.system import System
from tests.helpers import ROOT, close, game, metrics


def tangle(size, blocks, leak, seed=1):
    """Rows at random within each block, and a few onward to the next."""
    random, each = np.random.default_rng(seed), size // blocks
    source = np.repeat(np.arange(size), 6)
    target = source // each * each + random.integers(0, each, len(source))
    target[::6] = np.minimum(target[::6] + each, size)
    chance = np.tile([leak, *[(1 - leak) / 5] * 5], size)
    return source, target, chance, np.arange(size + 1) < size


@pytest.mark.parametrize(
    ("size", "blocks", "leak", "iterates"),
    [(300, 1, 0.02, False), (3000, 30, 0.02, False), (3000, 2, 0.02, True), (1500, 1, 1e-9, False)],
    ids=["elimination", "small components", "iteration", "too slow a leak to bound"],
)
def test_the_linear_system(size, blocks, leak, iterates):
    source, target, chance, live = tangle(size, blocks, leak)
    system = System(row_starts(source, size + 1), target, chance, live)
    # Each move leaves its block with the same chance, which gives the length in closed form.
    assert system.right(live * 1.0)[0] == close(blocks / leak, 1e-10)
    assert system.iterates == iterates
    matrix = (
        eye_array(size + 1) - coo_array((chance, (source, target)), (size + 1,) * 2)
    ).toarray()
    start = np.arange(size + 1) == 0
    expected = np.linalg.solve(matrix.T, start)[:size]
    assert system.left(start * 1.0)[:size] == close(expected, 1e-15 / leak, 1e-10)


def test_money_of_monopolys_size():
    ring = ROOT / "tests" / "faults" / "search" / "ring.toml"
    assert metrics(ring, "bankrupt", "moves_played") == close([1, 55.3159822], 1e-9, 5e-8)


def by_levels(chain, start, cap):
    """The chain on (money, position), built whole, with the money capped."""
    size, level = chain.size, np.arange(cap + 1)[:, None]
    after = np.minimum(level - chain.cost, cap)
    ends = (
        (level * size + chain.source).ravel(),
        (np.maximum(after, 0) * size + chain.target).ravel(),
    )
    step = coo_array(((chain.chance * (after >= 0)).ravel(), ends), ((cap + 1) * size,) * 2)
    factors = splu((eye_array(step.shape[0]) - step).tocsc(), "NATURAL", diag_pivot_thresh=0)
    return factors.solve(np.tile(chain.ending == Ending.FINISH, cap + 1) * 1.0)[
        start * size + chain.start
    ]


@pytest.mark.parametrize("method", ["_if_short", "_if_long", "_by_carrying", "curve"])
def test_each_method_for_bankruptcy(method):
    board = game(
        """
        board.squares = 30
        die.faces = [-1, 1, 1, 2]
        money = { start = 70, square_cost = 2 }
        portal = [{ from = 25, to = 6, cost = 3 }]
        square = [{ at = 9, money = 7 }, { at = 20, hole = true }, { at = 14, money = -5 }]
        """
    )
    found = np.atleast_1d(getattr(Solution(board.chain).money.bankruptcy, method)(70)[-1])[0]
    assert found == close(by_levels(board.chain, 70, 500))


def test_a_game_of_12_000_moves():
    board = game(
        """
        board.squares = 78
        die.faces = [-1, 1]
        money = { start = 9000, square_cost = 1 }
        portal = [{ from = 70, to = 2, chance = 0.125 }]
        square = [{ at = 40, money = 3 }]
        """
    )
    chain = board.chain
    moves, finish = metrics(board.document, "moves", "finish_before_bankruptcy")
    assert moves > 11_000
    assert finish == close(by_levels(chain, 9000, 9400))

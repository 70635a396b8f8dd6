"""Boards on which a plain solve goes wrong."""

import math
from fractions import Fraction
from random import Random

import pytest

import autotune
from tests.helpers import REFERENCE, close, game, metrics


def sixes(count):
    return {"board": {"squares": count + 1}, "die": {"faces": [1] + [-count] * 5}}


@pytest.mark.parametrize("count", [15, 25, 60])
def test_sixes_in_a_row(count):
    mean = (6 ** (count + 1) - 6) // 5
    p = Fraction(1, 6)
    variance = (1 - (2 * count + 1) * (1 - p) * p**count - p ** (2 * count + 1)) / (
        (1 - p) * p**count
    ) ** 2
    analysis = autotune.analyze(game(sixes(count)), exact=True)
    assert analysis.exact["moves"] == str(mean)
    assert analysis.metrics["finish"] == 1
    assert analysis.metrics["moves"] == close(mean)
    assert analysis.metrics["moves_sd"] == close(math.sqrt(variance))
    # So long a wait is exponential, to within count / mean.
    assert analysis.metrics["moves_percentile.90"] == close(mean * math.log(10))


def test_a_chance_of_1e_minus_15():
    rare = Fraction(1, 10**15)
    board = {"board": {"squares": 2}, "die": {"chances": {"0": str(1 - rare), "1": str(rare)}}}
    names = "moves", "finish_within.10", "finish_within.1000000000000000", "moves_percentile.50"
    assert metrics(board, *names) == close([1e15, 1e-14, 1 - math.exp(-1), 1e15 * math.log(2)])
    board["money"] = {"start": 99, "square_cost": 1}
    assert metrics(board, "finish_before_bankruptcy") == close(99e-15)


def test_free_moves_in_a_very_long_loop():
    board = sixes(16) | {"money": {"start": 3}, "edge": [{"from": 16, "to": 1, "cost": 1}]}
    assert metrics(board, "finish_before_bankruptcy") == close(1 - (5 / 6) ** 4)


def test_a_trap_is_named():
    board = {
        "board": {"squares": 20, "start": 0, "overshoot": "stay"},
        "portal": [{"from": 3, "to": 17}] + [{"from": at, "to": 5} for at in range(10, 16)],
    }
    analysis = autotune.analyze(game(board), exact=True)
    assert [analysis.exact[n] for n in ("finish", "never_ends", "moves_to_finish")] == [
        "49/216",
        "167/216",
        "51/7",
    ]
    assert analysis.metrics["moves"] is None
    assert "Squares 5 to 9 are a trap" in analysis.notes[0]


def test_a_game_that_cannot_be_finished_says_so():
    analysis = autotune.analyze(
        game({"board": {"squares": 4, "overshoot": "stay"}, "die": {"faces": [2]}})
    )
    assert analysis.notes[0] == "No player can finish this game."
    assert analysis.metrics["finish"] == 0


def gambler(wins, losses, start):
    return {
        "board": {"squares": 3, "overshoot": "wrap"},
        "die": {"weights": {"1": wins, "2": losses}},
        "money": {"start": start, "roll_cost": {"1": -1, "2": 1}},
    }


def test_money_that_grows_without_bound():
    assert metrics(gambler(3, 2, 9), "bankrupt", "moves_played") == [close((2 / 3) ** 10), None]


def test_money_that_drains_on_a_ring():
    assert metrics(gambler(2, 3, 9), "bankrupt", "moves_played") == close([1, 50])


def test_what_cannot_be_bounded_is_said(monkeypatch):
    for module in ("bankruptcy", "purses"):  # so that they give up sooner
        monkeypatch.setattr(f"autotune.solver.{module}.MOST_WORK", 300_000_000)
    analysis = autotune.analyze(game(gambler(1, 1, 9)), ["bankrupt"])
    assert analysis.metrics == {"bankrupt": None}
    assert (
        "bankrupt could not be bounded" in analysis.notes[-1]
        or "out of reach" in analysis.notes[-1]
    )


def test_large_amounts_in_large_steps():
    small = autotune.load_game(REFERENCE / "games" / "large_final.toml").document
    large = small | {
        "money": {
            "start": 2_509_999,
            "square_cost": [10_000 * c for c in small["money"]["square_cost"]],
        },
        "square": [
            s | {"money": 10_000 * s["money"]} if "money" in s else s for s in small["square"]
        ],
    }
    assert metrics(large, "finish_before_bankruptcy", "money_for.75") == close(
        [0.641378491427, 4_430_000]
    )


def test_a_purse_that_can_never_run_out():
    board = {
        "board": {"squares": 30},
        "die": {"faces": [-1, 2]},
        "money": {"start": 10**12, "square_cost": 1},
    }
    assert metrics(board, "finish_before_bankruptcy", "bankrupt") == close([1, 0])


def test_the_hundredth_percentile():
    board = {"board": {"squares": 10}, "money": {"square_cost": 2}}
    names = "moves_percentile.100", "money_for.100", "cost_percentile.100"
    assert metrics(board, *names) == [9, 18, 18]
    board["board"]["overshoot"] = "stay"
    assert metrics(board, *names) == [None] * 3


def test_a_board_of_100_000_squares():
    from scipy.sparse import coo_array, eye_array
    from scipy.sparse.linalg import splu

    ends = Random(1).sample(range(2, 100_000), 2000)
    exits = dict(zip(ends[::2], ends[1::2], strict=True))
    board = {
        "board": {"squares": 100_000},
        "portal": [{"from": a, "to": b} for a, b in exits.items()],
    }
    pairs = [
        (at, exits.get(at + r, at + r))
        for at in range(1, 100_000)
        for r in range(1, 7)
        if at + r < 100_000
    ]
    step = coo_array(([1 / 6] * len(pairs), tuple(zip(*pairs, strict=True))), shape=(100_000,) * 2)
    factors = splu(
        (eye_array(100_000) - step).tocsc(),
        "MMD_AT_PLUS_A",
        diag_pivot_thresh=0,
        options={"SymmetricMode": True},
    )
    assert metrics(board, "moves", "finish") == close(
        [factors.solve(eye_array(100_000).sum(0))[1], 1], 1e-8
    )

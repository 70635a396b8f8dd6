"""Seeded random boards, against the plain implementation and against played games."""

from collections import defaultdict
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from scipy.stats import chisquare

import autotune
from autotune.report.simulation import simulate
from autotune.simulator.play import play_alone
from tests.helpers import close, game, metrics
from tests.plain import PlainBoard, random_board


def board_without_a_trap(seed):
    random = Random(seed)
    while True:
        plain = PlainBoard(document := random_board(random))
        if not plain.has_trap() and plain.metrics()["moves"] < 60:
            return document, plain


@pytest.mark.parametrize("seed", range(120))
def test_figures_without_bankruptcy(seed):
    document, plain = board_without_a_trap(seed)
    expected = plain.metrics()
    analysis = autotune.analyze(game(document), expected, exact=True)
    assert analysis.metrics == close(expected, abs=1e-11)
    fractions = {n: float(Fraction(text)) for n, text in analysis.exact.items() if n != "moves_sd"}
    assert fractions == close({n: v for n, v in expected.items() if n != "moves_sd"}, abs=1e-11)


@pytest.mark.parametrize("seed", range(60))
def test_bankruptcy(seed):
    document, plain = board_without_a_trap(seed)
    table = plain.first_purse(cap=900)
    finish, broke, moves = table[document["money"]["start"]]
    names = "finish_before_bankruptcy", "bankrupt", "moves_played"
    assert metrics(document, *names) == close([finish, broke, moves], abs=1e-12)
    enough = np.flatnonzero(table[:600, 0] >= 0.3 - 1e-12)
    if len(enough):
        assert metrics(document, "money_for.30") == enough[0]
    document["money"]["on_bankrupt"] = "restart"
    assert metrics(document, "moves_played") == (
        close(moves / finish, 1e-7) if finish > 1e-14 else None
    )


@pytest.mark.parametrize("seed", range(30))
def test_money_over_time(seed):
    document, plain = board_without_a_trap(seed)
    mass = plain.paths(12)
    broke = sum(share for (_, balance), share in mass.items() if balance is None)
    held = sum(share * (balance or 0) for (_, balance), share in mass.items())
    assert metrics(document, "bankrupt_within.12", "money_after.12") == close(
        [broke, held], abs=1e-11
    )


@pytest.mark.parametrize("seed", range(20))
def test_total_spending(seed):
    document, plain = board_without_a_trap(seed)
    moves = {at: [(float(c), to, m) for c, to, m, _ in plain.move(at)] for at in plain.reachable()}
    mass, spent = {(plain.start, 0): 1.0}, defaultdict(float)
    while sum(mass.values()) > 1e-7:
        after = defaultdict(float)
        for (at, cost), share in mass.items():
            for chance, to, money in moves[at] if share > 1e-13 else []:
                if to in plain.over:
                    spent[cost - money] += share * chance
                else:
                    after[to, cost - money] += share * chance
        mass = after
    amounts = sorted(spent)
    within = np.cumsum([spent[amount] for amount in amounts])
    assert metrics(document, "cost_percentile.73") == amounts[(within >= 0.73).argmax()]
    table = autotune.table(game(document), "spending")
    assert list(table["chance"]) == close([spent[a] for a in table["spending"]], abs=2e-7)


@pytest.mark.parametrize("seed", range(10))
def test_games_played_by_the_plain_rules(seed):
    document, plain = board_without_a_trap(seed)
    random, lengths, finishes = Random(seed), [], []
    options = {at: list(plain.move(at)) for at in plain.reachable()}
    weights = {at: [float(option[0]) for option in own] for at, own in options.items()}
    for _ in range(2000):
        at, balance, length, broke = plain.start, document["money"]["start"], 0, False
        while at not in plain.over:
            _, at, money, _ = random.choices(options[at], weights[at])[0]
            balance, length = balance + money, length + 1
            broke |= balance < 0
        lengths.append(length)
        finishes.append(at == plain.n and not broke)
    moves, spread, finish = metrics(document, "moves", "moves_sd", "finish_before_bankruptcy")
    assert abs(np.mean(lengths) - moves) <= 4 * spread / 2000**0.5 + 1e-9
    assert abs(np.mean(finishes) - finish) <= 4 * (finish * (1 - finish) / 2000) ** 0.5 + 1e-3


def test_the_intervals_of_simulate_cover_about_95_percent():
    covered = []
    for seed in range(40):
        document, _ = board_without_a_trap(seed)
        document["money"]["on_bankrupt"] = ["out", "restart", "pay_what_you_can"][seed % 3]
        result = simulate(game(document), 4000, seed, moves=None if seed % 4 else 9)
        for name, estimate in result.sampled.items():
            low, high = estimate.interval
            if low < high and 1e-3 < abs(result.exact[name]) != 1:
                covered.append(low <= result.exact[name] <= high)
    assert len(covered) > 150
    assert 0.88 < np.mean(covered) < 0.995


@pytest.mark.parametrize(("seats", "rule"), [(1, "out"), (2, "out"), (3, "out"), (2, "restart")])
def test_players_against_following_all_the_pawns(seats, rule):
    document = {
        "board": {"squares": 7},
        "die": {"faces": [-1, 1, 2, 3]},
        "money": {"start": 4, "square_cost": 1, "on_bankrupt": rule},
        "portal": [{"from": 5, "to": 2, "chance": 0.5}],
        "square": [{"at": 6, "hole": True}, {"at": 3, "money": 1}],
        "players": {"count": seats, "seconds_per_move": 6},
    }
    expected = PlainBoard(document).race(seats)
    moves = expected.pop("moves")
    expected |= {"minutes": moves / 10, "refinement": expected["lead_changes"] ** 0.5 / moves}
    analysis = autotune.analyze(game(document), expected)
    assert not analysis.intervals
    assert analysis.metrics == close(dict(expected))


def test_lead_changes_that_are_sampled_say_so():
    document = {"board": {"squares": 60}, "players": {"count": 4}}
    analysis = autotune.analyze(game(document), ["lead_changes", "refinement"])
    for name, value in analysis.metrics.items():
        low, high = analysis.intervals[name]
        assert low < value < high
        assert any(name in note and "sampled" in note for note in analysis.notes)


@pytest.mark.parametrize("squares", [9, 40_000], ids=["whole wheels", "small wheels"])
def test_rare_rolls_come_up_as_often_as_they_should_on_any_number_of_cores(squares):
    weights, games = np.array([1, 30, 300, 2169, 7500]), 2_000_000
    die = {"weights": {str(face): int(weight) for face, weight in enumerate(weights, 1)}}
    chain = game({"board": {"squares": squares}, "die": die}).chain
    alone, shared = (play_alone(chain, games, 1, 1, jobs) for jobs in (1, 3))
    assert (alone == shared).all()
    seen = np.bincount(chain.place[alone["last"]])[2:]
    assert chisquare(seen, weights * games / weights.sum()).pvalue > 0.001

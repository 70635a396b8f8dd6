"""Choices on a board, and pawns that meet, beside plain second implementations."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

import numpy as np
import pytest

import autotune
from autotune.answers.answers import answers_of
from autotune.metrics.evaluator import estimates_of
from autotune.metrics.registry import find_metric
from autotune.process import queries as ask
from autotune.solver.meeting import Rotated
from tests.helpers import close, game, goal, metrics


def test_the_better_of_two_rolls():
    plain = "board.squares = 30\ndie.weights = { 1 = 1, 2 = 3, 3 = 5, 4 = 7, 5 = 9, 6 = 11 }"
    picking = "board.squares = 30\nturn.pick_one_of = 2"
    assert metrics(picking, "turns") == close(metrics(plain, "turns"))
    assert metrics(picking + "\nplay.style = 'random'", "turns") == close(
        metrics("board.squares = 30", "turns")
    )
    assert autotune.analyze(
        game("board.squares = 3\ndie = 'd2'\nturn.pick_one_of = 2"),
        ["moves", "decisions"],
        exact=True,
    ).exact == {"moves": "5/4", "decisions": "5/8"}


@pytest.mark.parametrize("seed", range(10))
def test_forks_and_optional_portals_with_money(seed):
    random = Random(seed)
    hole, mouth, gift = random.sample([4, 5, 7, 8, 9], 3)
    to, toll, bounce = random.randint(10, 12), random.randint(1, 6), seed % 2
    ways = {2: [3, 7], 6: [10], 7: [8, 9]}
    document = {
        "board": {"squares": 12, "overshoot": "bounce" if bounce else "finish"},
        "die": "d3",
        "money": {"start": 6, "square_cost": 1},
        "portal": [{"from": mouth, "to": to, "cost": toll, "optional": True}],
        "square": [
            {"at": hole, "hole": True},
            {"at": gift, "money": 2},
            *({"at": at, "next": on} for at, on in ways.items()),
        ],
    }

    def ends(at, steps, back=False):
        if not steps or (at == 12 and not bounce):
            return [at]
        if back or at == 12:
            return ends(min(s for s in range(1, 12) if at in ways.get(s, [s + 1])), steps - 1, True)
        return [end for on in ways.get(at, [at + 1]) for end in ends(on, steps - 1)]

    def landed(at, money):
        money += 2 * (at == gift)
        return 0 if money < 0 or at == hole else 1 if at == 12 else value(at, money)

    def best(at, end, money):
        stay = landed(end, money) if end != at else money >= 0 and value(at, money)
        return max(stay, landed(to, money - toll) if end == mouth != at else 0)

    @cache
    def value(at, money):
        return sum(
            max(best(at, end, money - 1) for end in ends(at, roll)) for roll in (1, 2, 3)
        ) / Fraction(3)

    assert metrics(document, "finish_before_bankruptcy") == close(value(1, 6))


def test_a_ring_with_a_short_cut_and_steps_back():
    ring = (
        "board = { squares = 6, overshoot = 'wrap', laps = 2 }\n"
        "die.faces = [1]\n"
        "money.pass_start = 5\n"
        "square = [{ at = 3, next = [4, 1] }]"
    )
    assert metrics(ring, "moves", "cost", "chosen.1") == close([6, -10, 1])
    back = "board = { squares = 9, start = 7 }\ndie.faces = [-1]\nsquare = [{ at = 3, next = 7 }]"
    assert metrics(back, "square_after.1", "square_after.2") == [3, 2]


def test_optional_portals_are_placed():
    text = "goals = { option_use_min = { min = 0.1 }, skill = { min = 0.02 } }\nrun.boards = 1\n"
    text += "place.up_portals = { count = 1, length = [4, 9], cost = [2, 6], optional = true }"
    result = autotune.tune(goal(text, "board.squares = 24\nmoney = { start = 7, square_cost = 1 }"))
    assert result.met and "optional = true" in result.best.read_text()
    assert metrics(result.best, "skill") == close(result.metrics["skill"])
    assert "may go " in autotune.draw(result.best)


def plain_table(seats, meet, portals, inn, well, hole, safe, purse):
    """On 9 squares with a d3. A pawn is its square, the turns it owes or "held", and its money."""
    start = (1, 0, purse)
    mass, totals = {(start,) * seats: 1.0}, defaultdict(float)
    while sum(mass.values()) > 1e-13:
        totals["rounds"] += sum(mass.values())
        for seat in range(seats):
            after = defaultdict(float)
            for pawns, share in mass.items():
                if not pawns[seat] or pawns[seat][1]:
                    pawn = (
                        pawns[seat]
                        and pawns[seat][1] != "held"
                        and (pawns[seat][0], pawns[seat][1] - 1, pawns[seat][2])
                    )
                    after[(*pawns[:seat], pawn or pawns[seat], *pawns[seat + 1 :])] += share
                    continue
                at, _, money = pawns[seat]
                totals["minutes"] += share
                for roll in (1, 2, 3):
                    to = portals.get(min(at + roll, 9), min(at + roll, 9))
                    new, left = list(pawns), money - 1 - 2 * (to == inn)
                    there = [s for s, one in enumerate(pawns) if one and s != seat and one[0] == to]
                    meets = bool(there) and to not in (9, well, hole, *safe)
                    new[seat] = (to, "held" if to == well else 2 * (to == inn), left)
                    if meets and meet == "block":
                        left = money - 1
                        new[seat] = (at, 0, left)
                    meets &= left >= 0 or meet == "block"
                    totals["meetings"] += share / 3 * meets
                    for other in there if left >= 0 else ():
                        if to == well or (meets and meet != "block"):
                            new[other] = (
                                to if to == well else 1 if meet == "send_back" else at,
                                0,
                                pawns[other][2],
                            )
                    if left < 0 or to == hole:
                        new[seat] = None
                    if new[seat] and to == 9:
                        totals[f"seat_wins.{seat + 1}"] += share / 3
                    elif all(not one or one[1] == "held" for one in new):
                        totals["nobody_wins"] += share / 3
                    else:
                        after[
                            tuple(
                                one and (*one[:2], one[2] if purse < 99 else purse) for one in new
                            )
                        ] += share / 3
            mass = after
    return totals


@pytest.mark.parametrize(
    ("seats", "meet", "purse"), list(product((2, 3), ("send_back", "swap", "block"), (5, 99)))
)
def test_pawns_that_meet(seats, meet, purse):
    mouth, inn, well, hole, safe, to = Random(f"{seats}{meet}{purse}").sample(range(2, 9), 6)
    document = {
        "board": {"squares": 9},
        "die": "d3",
        "portal": [{"from": mouth, "to": to}],
        "square": [
            {"at": inn, "miss_turns": 2, "money": -2},
            {"at": well, "hold": {"until_replaced": True}},
            {"at": hole, "hole": True},
        ],
        "players": {"count": seats, "seconds_per_move": 60, "meet": meet, "safe": [1, safe]},
        "money": {"square_cost": 1} | ({"start": purse} if purse < 99 else {}),
    }
    expected, board = (
        plain_table(seats, meet, {mouth: to}, inn, well, hole, [1, safe], purse),
        game(document),
    )
    analysis = autotune.analyze(board, list(expected))
    assert analysis.metrics == close(expected, 1e-9, 1e-11) and not analysis.intervals
    rotated, wanted = (
        Rotated.of(board.chain.sitting),
        [find_metric(name, board, "", "") for name in expected],
    )
    for metric in wanted:
        query = ask.TableTotal("moves") if metric.name == "minutes" else metric.formula
        assert rotated.answer(query).value == close(expected[metric.name], 1e-9, 1e-11)
    for name, found in estimates_of(answers_of(board).played(30_000, 1), wanted).items():
        assert abs(found.value - expected[name]) <= np.ptp(found.interval) + 1e-9, name


def test_a_table_too_large_to_solve_is_sampled():
    """With every square safe, the race of pawns that don't meet is the truth."""
    apart = (
        "board.squares = 90\n"
        "portal = [{ from = 70, to = 12 }]\n"
        "players = { count = 6, seconds_per_move = 6 }"
    )
    names = ["minutes", "rounds", "seat_wins.6", "rounds_percentile.50"]
    found = autotune.analyze(
        game(apart.replace("count", "meet = 'swap', safe = '1-90', count")), names
    )
    assert len(found.notes) == len(names)
    for name, exact in zip(names, metrics(apart, *names), strict=True):
        assert abs(found.metrics[name] - exact) <= np.ptp(found.intervals[name]) + 1e-9


def test_best_play_minds_the_other_pawn():
    """The gamble is slower on average, but it is the only hope of a pawn that is behind."""
    board = """
board.squares = 6
die.faces = [1]
portal = [{ from = 2, to = 5, optional = true }]
square = [{ at = 5, die.faces = [1, -4, -4, -4] }, { at = 4, next = 6 }]
players.count = 2
"""
    assert metrics(board, "first_player_wins", "chosen.2") == [1, 0]
    assert metrics(board + "play.style = ['alone', 'best']", "seat_wins.2") == close(1 / 4)
    assert metrics(board + "play.style = 'best'", "seat_wins.2") == close(1 / 4)


def test_a_repair_where_pawns_meet():
    board = (
        "board.squares = 16\n"
        "portal = [{ from = 12, to = 3 }]\n"
        "players = { count = 2, meet = 'send_back' }"
    )
    wanted = metrics(board.replace("to = 3", "to = 7"), "meetings")
    result = autotune.tune(
        goal(
            f"goals.meetings = {{ target = {wanted}, within = 1e-9 }}\nrepair.allow = ['move']",
            board,
        )
    )
    assert result.met and "to = 7" in result.best.read_text()
    assert "ends on another pawn" in autotune.draw(result.best)


def test_a_long_run_of_small_charges_can_ruin_a_rich_pawn():
    squares = [{"at": 1, "next": [2, 70]}, {"at": "2-29", "money": 1}, {"at": "30-59", "money": -1}]
    board = {"board": {"squares": 72, "start": 0}, "die": {"faces": [1]}, "square": squares}
    board |= {"money": {"start": 0}, "play": {"style": "random"}}
    assert metrics(board, "wins") == close(0.5)  # the long way gains 28, and then costs 30

"""Named numbers and figures on boards and flowcharts, and a board's tallies."""

import tomllib
from math import comb

import pytest

import autotune
from tests.helpers import close, game, goal, metrics

WITH_FORMULAS = """
numbers = { toll = 3, size = 20, odds = "1 / toll", prizes = [2, "2 * toll"], far = 4 }
board.squares = "size"
die.faces = [1, 2, "far"]
money = { start = "10 * toll", square_cost = "[n % toll for n in range(size)]" }
portal = [{ from = "far", to = "size - 6", cost = "2 * toll", chance = "odds" }]
square = [{ at = "[far + 3, 9]", money = "prizes" }, { at = "11-12", miss_turns = "min(toll, 2)" }]
[figures]
value = "finish / cost * toll"
late = 'figure("moves_percentile.90") / moves if value > 0 else prizes[0]'
"""
PLAIN = f"""
board.squares = 20
die.faces = [1, 2, 4]
money = {{ start = 30, square_cost = {[n % 3 for n in range(20)]} }}
portal = [{{ from = 4, to = 14, cost = 6, chance = "1/3" }}]
square = [{{ at = [7, 9], money = [2, 6] }}, {{ at = [11, 12], miss_turns = 2 }}]
"""


def test_a_formula_stands_for_its_number():
    found, plain = (autotune.analyze(game(text)).metrics for text in (WITH_FORMULAS, PLAIN))
    own = {"value": 3 / plain["cost"], "late": plain["moves_percentile.90"] / plain["moves"]}
    assert found == close(plain | own)


def test_formulas_in_a_flowchart():
    chart = (
        "numbers.luck = 0.25\n"
        "[flowchart]\n"
        'endings = ["Out"]\n'
        'nodes.A = { luck = "Out", else = "A", cost = "8 * luck" }'
    )
    assert metrics(chart, "moves", "cost") == close([4, 8])


def test_one_number_is_tuned_in_many_places():
    wanted = metrics(WITH_FORMULAS.replace("toll = 3", "toll = 5"), "value")
    path = goal(
        f"goals.value = {{ target = {wanted}, within = 1e-9 }}\nvary.numbers.toll = [1, 9]",
        WITH_FORMULAS,
    )
    best = tomllib.loads(autotune.tune(path).best.read_text())
    assert best["numbers"]["toll"] == 5 and best["portal"][0]["cost"] == "2 * toll"


@pytest.mark.parametrize(
    "how", ["[repair]", "[place]\nup_portals = 1\n[vary]\n'numbers.far' = [3, 5]"]
)
def test_a_search_keeps_the_formulas(how):
    result = autotune.tune(
        goal(f"goals.moves = {{ target = 7, within = 0.3 }}\nrun.boards = 1\n{how}", WITH_FORMULAS)
    )
    assert result.met and metrics(result.best, "moves") == close(result.metrics["moves"])
    assert tomllib.loads(result.best.read_text())["board"]["squares"] == "size"


# Every roll is as likely to end on any of the four squares.
RING = """
board = { squares = 4, overshoot = "wrap", rolls = 10 }
die.faces = [1, 2, 3, 4]
square = [{ at = 2, name = "Chest", deck = "chest" }, { at = 3, name = "Bench" }]
decks.chest = { size = 2, cards = [{ name = "Jackpot", collect = 7 }] }
"""


def test_a_budget_of_rolls_and_the_tallies_of_a_ring():
    two = RING.replace("squares = 4", "squares = 3").replace("[1, 2, 3, 4]", "[1]")
    # The pawn walks 2, 3, 1, 2, ...: in ten rolls it draws four cards, and sits down three times.
    names = "moves", "total.Chest", "total.Bench", "total.Jackpot", "reach.Jackpot", "total.payout"
    assert metrics(two, *names) == close([10, 4, 3, 2, 15 / 16, 14])
    assert metrics(two, "total_sd.payout", "total_percentile.payout.90") == close([7, 21])
    assert metrics(two, "turns_to.Jackpot") == close((8 * 1 + 4 * 4 + 2 * 7 + 10) / 15)
    frame = autotune.table(game(two), "total.payout")
    assert dict(zip(frame["payout"], frame["chance"] * 16, strict=True)) == close(
        {7 * k: comb(4, k) for k in range(5)}
    )
    assert metrics(two.replace(", rolls = 10", ""), "per_turn.Jackpot") == close(1 / 6)


def test_a_pawn_that_stays_put_sets_nothing_off():
    assert metrics(RING, "total.Bench") == close(1 / 4 + 9 * 3 / 16)


def test_the_percentiles_of_turns_and_rounds():
    coin = "board.squares = 2\ndie.faces = [0, 1]\nplayers = { count = 2, seconds_per_move = 60 }"
    names = "turns_percentile.90", "rounds_percentile.90", "wins", "nobody_wins", "turns_sd"
    assert metrics(coin, *names) == close([4, 2, 1, 0, 2**0.5])
    assert metrics(coin, "minutes_percentile.90") == 4

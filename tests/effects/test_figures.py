"""Boards with effects, beside reference values and plain second implementations."""

import tomllib
from fractions import Fraction
from functools import cache
from random import Random
from statistics import mean

import numpy as np
import pytest

import autotune
from tests.helpers import REFERENCE, close, game, metrics

CASTLE = tomllib.loads((REFERENCE / "effects" / "castle.toml").read_text())
SWAP = tomllib.loads((REFERENCE / "effects" / "swap.toml").read_text())


def board(squares, die, effects, more=""):
    """`effects` has the text of each, by its squares."""
    document = tomllib.loads(f"board.squares = {squares}\ndie.faces = {die}\n{more}")
    document["effects"] = {str(at): {"do": text} for at, text in effects.items()}
    document.setdefault("square", [])
    document["square"] += [{"at": at, "effect": str(at)} for at in effects]
    return document


def chances_of_endings(start, moves):
    """`moves` gives a state's equally likely successors. An ending is a string."""
    states = [start]
    for state in states:
        states += [one for one in dict.fromkeys(moves(state)) if one not in states]
    step = np.zeros((len(states), len(states)))
    for row, state in enumerate(states):
        for after in (ways := moves(state)):
            step[row, states.index(after)] += 1 / len(ways)
    visits = np.linalg.inv(np.eye(len(states)) - step)[0]
    return {state: visits[at] for at, state in enumerate(states) if isinstance(state, str)}


def test_the_reference_values():
    assert metrics(CASTLE, "wins") == close(0.647890868711)
    assert metrics(CASTLE | {"play": {"style": "random"}}, "wins") == close(0.621448378046)
    assert metrics(SWAP, "first_player_wins", "rounds") == close([0.526069661077, 5.245966003867])


def plain_castle(buying, start=14):
    """`buying` takes the money and the chances to win with and without the key."""

    @cache
    def wins(square, money, keys):
        if money < 0 or square >= 24:
            return Fraction(money >= 0)
        return mean(landed(square + roll, money - 1, keys) for roll in range(1, 7))

    def landed(square, money, keys):
        if square in (3, 7):
            return wins(square, money, min(keys + 1, 2))
        if square in (5, 18):
            return wins(square, money - max(money, 0) // 2, keys)
        if square == 9 and not keys and money >= 2:
            return buying(money, wins(9, money - 2, 1), wins(9, money, 0))
        if 14 <= square <= 17:
            return wins(square, money, keys - 1) if keys else wins(6, money, 0)
        return wins(square, money, keys)

    return wins(1, start, 0)


def test_a_style_with_mistakes_in_exact_fractions():
    styles = {"thrifty": '"buy" if money > 10 else "pass"'}
    play = {"styles": styles, "style": "thrifty", "mistakes": "20%"}

    def buying(money, bought, passed):
        return Fraction(4, 5) * (bought if money > 10 else passed) + (bought + passed) / 10

    analysis = autotune.analyze(game(CASTLE | {"play": play}), ["wins"], exact=True)
    assert Fraction(analysis.exact["wins"]) == plain_castle(buying)


def test_skill_and_the_money_that_it_takes():
    def best(start):
        return plain_castle(lambda _, *chances: max(chances), start)

    skill = best(14) - plain_castle(lambda _, *chances: mean(chances))
    enough = next(start for start in range(30) if best(start) >= 0.75)
    assert metrics(CASTLE, "skill", "money_for.75") == close([skill, enough])


def test_more_money_need_not_help():
    tax = board(3, [1], {2: "if money != 4:\n    lose()"}, "money.start = 9")
    assert metrics(tax, "finish", "money_for.50") == [0, 4]


def test_a_balance_that_can_grow_without_end():
    """Each round of the loop has a chance of a half, and earns 3. The gate wants 9."""
    effects = {2: "money += 3\nsquare = 1", 3: "if money < 9:\n    lose()"}
    gate = board(4, [1, 2], effects, "money.start = 0")
    analysis = autotune.analyze(game(gate), ["finish", "cost"], exact=True)
    assert analysis.metrics == close({"finish": 1 / 8, "cost": -3})
    assert not analysis.exact


def test_best_play_saves_up_for_a_price_far_above_its_money():
    """Working earns 5 and leads back to the start. Only 100 opens the gate."""
    effects = {2: 'if choose("work", "go") == "work":\n    money += 5\n    square = 1'}
    effects[3] = "if money < 100:\n    lose()"
    gate = board(4, [1], effects, "money.start = 0")
    assert metrics(gate, "finish", "moves") == close([1, 23])


def test_an_endless_mean_is_not_given_as_solved():
    """The St Petersburg game: each doubling is half as likely as the one before."""
    doubling = board(3, [1, 2], {2: "money *= 2\nsquare = 1"}, "money.start = 1")
    analysis = autotune.analyze(game(doubling), ["cost"])
    assert analysis.metrics["cost"] is None or "cost" in analysis.doubts


def test_a_loop_within_one_move():
    """The pawn is thrown back onto the same square until the coin lets it go."""
    effects = {2: "move(1)", 3: 'if chance(0.75):\n    tally("bounces")\n    move(-1)'}
    assert metrics(board(4, [1], effects), "total.bounces", "moves") == close([3, 2])


def test_a_pawn_that_is_put_on_a_square_sets_nothing_off():
    more = "portal = [{ from = 4, to = 1 }]\nsquare = [{ at = 5, hole = true }]"
    assert metrics(board(9, [2], {3: "square = 4"}, more), "moves", "finish") == [4, 1]
    assert metrics(board(9, [2], {3: "square = 5"}, more), "moves", "finish") == [3, 1]
    assert metrics(board(9, [2], {3: "move(2)"}, more), "moves", "finish") == [1, 0]
    assert metrics(board(9, [2], {3: "square = 9"}, more), "moves", "finish") == [1, 1]


def test_the_order_of_keys_effects_and_cards():
    more = """
        counters = { seen = 0 }
        money = { start = 10, square_cost = 1 }
        decks.luck.cards = [{ go_to = 4, pay = 2, effect = "card" }]
        square = [{ at = 2, deck = "luck" }, { at = 4, money = -3 }]
    """
    document = board(5, [1], {4: "seen = money\nmoney -= 5"}, more)
    document["effects"]["card"] = {"do": "money += 1 if money == -1 else 0\nmoney += 1"}
    assert metrics(document, "final.seen", "finish_before_bankruptcy", "cost") == [4, 1, 10]


def test_bankruptcy_comes_before_winning():
    crown = board(9, [1], {2: 'money -= 5\nwin("Crowned")'}, "money.start = 4")
    assert metrics(crown, "finish", "finish_before_bankruptcy", "total.Crowned") == [1, 0, 1]


@pytest.mark.parametrize("on_bankrupt", ["out", "restart"])
def test_a_thief_at_the_table(on_bankrupt):
    more = f"""
        players = {{ count = 2, counters = {{ thefts = 0 }} }}
        money = {{ start = 2, on_bankrupt = "{on_bankrupt}" }}
    """
    steal = "thefts = min(thefts + 1, 2)\nopponent.money -= thefts + 1"
    document = board(6, [1, 2], {"3-4": steal}, more)
    fresh = (1, 2, 0)

    def after(seat, pawns, roll):
        (square, money, thefts), other = pawns[seat], pawns[1 - seat]
        square += roll
        if square >= 6:
            return f"seat {seat + 1}"
        if square in (3, 4):
            thefts = min(thefts + 1, 2)
            other = other and (other[0], other[1] - thefts - 1, other[2])
        if other and other[1] < 0:
            other = fresh if on_bankrupt == "restart" else None
        own = (square, money, thefts)
        return 1 - seat if other else seat, (other, own) if seat else (own, other)

    def moves(state):
        return [] if isinstance(state, str) else [after(*state, roll) for roll in (1, 2)]

    expected = chances_of_endings((0, (fresh, fresh)), moves)
    found = metrics(document, "first_player_wins", "seat_wins.2")
    assert found == close([expected["seat 1"], expected["seat 2"]])


def test_a_shared_counter_ties_the_pawns_together():
    """Whoever lands on 2 first takes the only short cut."""
    more = "players.count = 2\ncounters = { taken = 0 }"
    document = board(5, [1], {2: "if not taken:\n    taken = 1\n    miss_turns(1)"}, more)
    assert metrics(document, "seat_wins.2", "rounds", "turns") == [1, 4, 5]


def test_a_player_who_is_out_has_no_money_and_cannot_win():
    """The second seat is out after its first move. The first then finds it with nothing."""
    more = "players.count = 2\nmoney.start = 8"
    effects = {2: "if seat == 2:\n    lose()", 3: "if opponent.money > 0:\n    lose()"}
    effects[4] = "win(opponent)"
    assert metrics(board(6, [1], effects, more), "first_player_wins", "rounds") == [1, 5]


def test_the_end_of_the_game_for_all():
    document = board(4, [1, 2], {2: "end()"}, "players.count = 3")
    assert metrics(document, "first_player_wins", "nobody_wins") == close([1 / 8, 7 / 8])


def test_a_table_that_is_too_large_is_sampled():
    document = SWAP | {"players": {"count": 6}}
    random = Random(1)

    def first_seat_wins():
        squares = [1] * 6
        while True:
            for seat in range(6):
                square = squares[seat] + random.randint(1, 6)
                squares[seat] = square = {4: 11, 18: 7}.get(square, square)
                if square >= 20:
                    return seat == 0
                rival = (seat + 1) % 6
                if square in (6, 13) and squares[rival] > square:
                    squares[seat], squares[rival] = squares[rival], square

    small = game(document)
    vars(small)["most_positions"] = 10_000
    analysis = autotune.analyze(small, ["first_player_wins", "moves"])
    expected = mean(first_seat_wins() for _ in range(20_000))
    assert analysis.metrics["first_player_wins"] == close(expected, abs=0.012)
    assert list(analysis.intervals) == ["first_player_wins"]


def test_a_lone_pawn_that_is_too_large_is_sampled():
    more = "counters = { laps = 0 }\nmoney = { start = 2, square_cost = 1 }"
    small = game(board(3, [1, 2], {2: "laps += 1\nsquare = 1"}, more))
    vars(small)["most_positions"] = 10_000
    expected = {"moves": 2, "cost": 2, "final.laps": 1, "finish_before_bankruptcy": 0.75}
    expected |= {"square_after.1": 2, "finish": 1}
    analysis = autotune.analyze(small, [*expected, "visits.1"])
    assert analysis.metrics.pop("visits.1") is None
    assert analysis.metrics == close(expected, abs=0.02)
    assert set(expected) == set(analysis.intervals)

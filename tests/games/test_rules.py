"""Each rule of play, on a board small enough to work out by hand."""

import pytest

import autotune
from tests.helpers import close, game, metrics, write


def walk(squares=10, step=1, board="", rest=""):
    return (
        f"{rest}\n[board]\nsquares = {squares}\n{board}\n[die]\n"
        f"faces = {step if isinstance(step, list) else [step]}\n"
    )


def test_missed_turns_and_rolling_again_change_turns_but_not_moves():
    rest = "square = [{at = 3, miss_turns = 2}, {at = [5, 6, 7], roll_again = true}]"
    assert metrics(walk(rest=rest), "moves", "turns") == [9, 9 + 2 - 3]


def test_missed_turns_count_as_rounds():
    rest = (
        "square = [{at = 3, miss_turns = 2}, {at = 5, roll_again = true}]\n"
        "players = {count = 2, seconds_per_move = 60}"
    )
    assert metrics(walk(rest=rest), "rounds", "minutes", "first_player_wins") == [10, 9 + 8, 1]


def test_moving_by_a_number_of_squares_lands_again():
    rest = "square = [{at = 2, move = 3}, {at = 5, move = 2}, {at = 7, money = 4}]"
    assert metrics(walk(rest=rest), "moves", "cost", "reach.5", "reach.4") == [4, -4, 1, 0]


def test_a_goose_repeats_the_roll_and_keeps_its_direction_after_a_bounce():
    board = walk(10, 4, "overshoot = 'bounce'\nstart = 8", "square = [{at = 8, name = 'x'}]")
    assert metrics(board, "square_after.1") == 8
    board = walk(
        10, 4, "overshoot = 'bounce'\nstart = 9", "square = [{at = [7, 3], move_again = true}]"
    )
    assert metrics(board, "square_after.1") == 1


def test_a_well_is_left_only_on_its_result():
    rest = "square = [{at = 2, hold = {leave_on = 2}}]"
    # Half the pawns finish at once. The rest wait two rolls on average.
    assert metrics(walk(3, [1, 2], rest=rest), "moves") == close(1 + 2 / 2)


def test_a_jail_is_left_after_its_tries_with_a_fine():
    rest = "square = [{at = 2, hold = {leave_on = 2, tries = 3, fine = 8}}]"
    assert metrics(walk(3, [1, 2], rest=rest), "moves", "cost") == close([1 + 1.75 / 2, 8 / 16])


def test_a_visitor_is_not_held():
    rest = "square = [{at = 2, hold = {tries = 3, only_if_sent = true}}]"
    assert metrics(walk(3, rest=rest), "moves") == 2


@pytest.mark.parametrize(("entry", "square"), [("", 6), ("enter_at = 1", 1)])
def test_entering_needs_its_result(entry, square):
    text = f"[board]\nsquares = 20\nstart = 0\n[turn]\nenter_on = 6\n{entry}"
    assert metrics(text, "visits.0", "square_after.1") == close([6, square / 6])


def test_a_six_that_is_rolled_again_adds_up_to_21_fifths():
    text = "[board]\nsquares = 30\novershoot = 'wrap'\n[turn]\nagain_on = 6"
    assert autotune.analyze(game(text), exact=True).exact["squares_per_turn"] == "21/5"


def test_the_third_roll_in_a_row_is_punished():
    turn = "turn = {again_on = 1, penalty = {go_to = 9, pay = 5}}"
    assert metrics(walk(rest=turn), "moves", "turns", "cost") == [4, 2, 5]


def test_cards():
    rest = """square = [{at = 2, deck = "luck"}]
    [decks.luck]
    size = 8
    cards = [{go_to = 9}, {nearest = [1, 6, 8], count = 2}, {back = 1, pay = 8}, {collect = 16}]"""
    after = autotune.table(game(walk(rest=rest)), "after.1").set_index("square")["chance"]
    assert after[after > 0].to_dict() == {1: 1 / 8, 2: 4 / 8, 6: 2 / 8, 9: 1 / 8}
    assert metrics(walk(rest=rest), "cost_after.1") == -1


def test_passing_the_start_pays_for_an_advance_but_not_for_going_straight_there():
    for card, cost in (("advance_to", -200), ("go_to", 0)):
        rest = (
            f"square = [{{at = 4, deck = 'd'}}]\nmoney.pass_start = 200\n"
            f"decks.d.cards = [{{{card} = 2}}]"
        )
        assert metrics(walk(5, 3, "overshoot = 'wrap'", rest), "cost_after.1") == cost


def test_laps():
    text = walk(5, 2, "overshoot = 'wrap'\nlaps = 3", "money.pass_start = 10")
    assert metrics(text, "moves", "finish", "cost") == [8, 1, -30]


def test_a_lap_is_not_won_by_stepping_back_over_the_start():
    assert metrics(walk(4, [-1, 1], "overshoot = 'wrap'\nlaps = 1"), "moves", "moves_min") == close(
        [20, 4]
    )


def test_colours_lead_to_the_next_of_their_group_and_share_a_cost():
    groups = "groups.red = {squares = [3, 5, 8], cost = 2}"
    assert metrics(walk(step=["red"], rest=groups), "moves", "cost", "visits.red") == [4, 6, 3]
    assert metrics(walk(step=["red x2"], rest=groups), "moves", "square_after.1") == [2, 5]


def test_winning_by_money_is_the_gamblers_ruin():
    money = "money = {start = 30, win_at = 100, roll_cost = {1 = 10, 2 = -10}}"
    text = walk(5, [1, 2], "overshoot = 'wrap'", money)
    # From 4 steps above ruin and 7 below the win.
    names = "finish", "finish_before_bankruptcy", "bankrupt", "moves", "money_for.50"
    assert metrics(text, *names) == close([4 / 11, 4 / 11, 7 / 11, 28, 50])


def test_paying_what_you_can():
    rest = (
        "money = {start = 3, square_cost = 2, on_bankrupt = 'pay_what_you_can'}\n"
        "square = [{at = 5, money = 7}]"
    )
    names = "bankrupt", "finish_before_bankruptcy", "money_after.3", "money_after.4", "moves_played"
    assert metrics(walk(rest=rest), *names) == [0, 1, 0, 5, 9]


def test_bankruptcy_comes_before_finishing_and_zero_is_not_bankrupt():
    for start, finishes in ((4, 1), (3, 0)):
        rest = f"money = {{start = {start}, square_cost = 2}}"
        assert metrics(walk(3, rest=rest), "finish_before_bankruptcy") == finishes


def test_being_put_on_the_start_triggers_nothing():
    text = walk(3, [0, -1, 1], "start = 2", "square = [{at = 2, hole = true}]")
    assert metrics(text, "finish", "black_hole") == close([0.5, 0.5])


def test_a_loop_of_portals_that_can_be_left_is_summed_in_full():
    loop = (
        "portal = [{from = 2, to = 3, chance = '1/2', cost = 3}, {from = 3, to = 2}]\n"
        "money.start = 7"
    )
    text = walk(4, [1], rest=loop + "\nsquare = [{at = 2, die = {faces = [2]}}]")
    assert metrics(text, "moves", "portal_use.2", "cost", "bankrupt") == close([2, 1, 3, 1 / 8])


FLOW = """[flowchart]\ndie = "d6"\nstart = "A"\nendings = ["End"]\n[flowchart.nodes]\n"""


def test_a_loop_with_an_exit_is_no_trap():
    analysis = autotune.analyze(game(FLOW + 'A = {"1-6" = "B"}\nB = {"1-5" = "A", 6 = "End"}'))
    assert analysis.metrics["moves"] == close(12)
    assert not analysis.notes


@pytest.mark.parametrize(("key", "cost"), [("cost", 12), ("reward", -12)])
def test_paying_or_collecting_until_a_six(key, cost):
    assert metrics(
        FLOW + f'A = {{{key} = 2, "1-5" = "A", 6 = "End"}}', "cost", "cost_to.End"
    ) == close([cost] * 2)


def test_an_arrow_and_an_ending_may_pay():
    nodes = 'A = {"1-5" = {to = "A", cost = 1}, 6 = "End"}\nEnd = {reward = 20}'
    assert metrics(FLOW + nodes, "cost") == close(5 - 20)


def test_a_start_that_is_an_ending_ends_the_walk_on_return():
    text = FLOW.replace('["End"]', '["A"]') + 'A = {"1-6" = "B"}\nB = {"1-3" = "A", "4-6" = "B"}'
    assert metrics(text, "moves", "ends_at.A", "moves_to.A") == close([3, 1, 3])


def test_fractions_are_not_a_stopped_iteration():
    text = (
        FLOW.replace('["End"]', '["Win", "Lose"]') + 'A = {"1-3" = "Win", 4 = "Lose", "5-6" = "A"}'
    )
    assert autotune.analyze(game(text), exact=True).exact["ends_at.Win"] == "3/4"


def test_periodic_chains_several_classes_and_unreachable_states():
    rows = [
        "S,0,1/4,0,3/4,0,0",
        "A,0,0,1,0,0,0",
        "B,0,1,0,0,0,0",
        "C,0,0,0,1/2,1/2,0",
        "D,0,0,0,1,0,0",
        "U,1,0,0,0,0,0",
    ]
    path = write("m.csv", "\n".join([",S,A,B,C,D,U", *rows]))
    assert metrics(path, *(f"long_run.{s}" for s in "SABCDU")) == close(
        [0, 1 / 8, 1 / 8, 1 / 2, 1 / 4, 0]
    )
    assert metrics(path, "reach.B", "moves_to.B", "moves_to.D", "reach.U") == close(
        [1 / 4, 2, 3, 0]
    )
    assert metrics(path, "moves_to.U", "visits.A", "visits.S") == [None, None, 1]
    assert metrics(path, "reach.S", "moves_to.S", start="U") == [1, 1]

from fractions import Fraction
from types import SimpleNamespace

import pytest

import autotune
from autotune.engine.best import OutOfReach
from autotune.engine.match import Lineup, Match
from autotune.engine.players import AtRandom, Careless, Person, Undecided
from autotune.engine.state import CHANCE
from tests.engine.kinds import FORK, KINDS, MARKET, PIG, TOO_LARGE
from tests.helpers import close, game, metrics

BET = '''
players.count = 2
rules.turn = """
if choose("safe", "bold") == "safe":
    if chance(0.3):
        win()
    end()
if chance(0.6):
    win()
lose()
"""
'''
TRICKS = '''
tables.heroes = [{ name = "Monk", need = 4 }, { name = "Bard", need = 5 }]
tables.cards = [
  { name = "Coin", count = 3, do = "gold += 1" },
  { name = "Dice", count = 2, do = "gold += roll(3) if choose('bet', 'bank') == 'bet' else 2" },
]
piles = { deck = { of = "cards", start = "count" }, hand.of = "cards" }
players = { count = 1, roles = "heroes", counters = { gold = 0, day = 0 } }
rules.turn = """
day += 1
deal(deck, hand, 2)
card = choose(hand)
take(card, hand)
play(card)
if day == 2:
    if gold >= role.need:
        win()
    lose()
"""
'''


def first_choice(text, seats, seed=0):
    match = Match(Lineup(game(text), seats), seed)
    while match.state.actor == CHANCE:
        match.step()
    return match, match.state.seen_by(match.state.actor)


def test_each_player_gives_the_chance_of_each_option():
    match, sight = first_choice(PIG, ["cautious", "cautious"])
    [pot] = sight.at_hand
    follows = [0, 1] if pot.value >= 3 else [1, 0]
    assert (pot.name, sight.options) == ("pot", ["roll", "hold"])
    assert list(match.lineup.player(sight.seat).chances(sight)) == follows
    assert list(AtRandom().chances(sight)) == [0.5, 0.5]
    assert list(Careless(Person(1), Fraction(1, 2)).chances(sight)) == [0.25, 0.75]
    with pytest.raises(Undecided):
        Person().chances(sight)
    assert not match.state.seen_by(3 - sight.seat).options


def test_advice_is_the_chance_to_win_though_best_play_minds_losing_too():
    match, sight = first_choice(BET, [None, "best"])
    advice = match.lineup.best(1).advice(sight)
    assert advice.wins == close([0.3, 0.6])
    assert advice.worths == close([0.3, 0.2])
    assert advice.best == [0]


def test_where_every_option_wins_advice_has_the_turns():
    ladder = "board.squares = 6\ndie.faces = [1]\nportal = [{ from = 2, to = 5, optional = true }]"
    match, sight = first_choice(ladder, [None])
    advice = match.lineup.best(1).advice(sight)
    assert (advice.wins, advice.turns, advice.best) == (close([1, 1]), close([2, 5]), [0])


def test_advice_counts_named_squares_and_cards_as_the_metric_does():
    text = KINDS["choices for the squares and cards with a name"][0].replace("[1, 2]", "[1, 1, 4]")
    lineup = Lineup(game(text), [None])
    start = Match(lineup, 0).state
    expected = 0
    for outcome, chance in start.outcomes():  # each leads to a portal
        at_the_mouth = start.after(outcome).state
        [(opens, _)] = at_the_mouth.outcomes()
        sight = at_the_mouth.after(opens).state.seen_by(1)
        expected += chance * max(lineup.best(1).advice(sight).worths)
    assert expected == close(metrics(text, "total.Gem"))


def test_a_large_table_is_played_as_if_alone(monkeypatch):
    text = FORK + "players = { count = 2, meet = 'send_back' }"
    match, sight = first_choice(text, [None, None])
    assert not match.lineup.best(sight.seat).advice(sight).is_alone
    monkeypatch.setattr("autotune.engine.setting_up._SMALL_TABLE", 20)
    match, sight = first_choice(text, [None, None])
    advice = match.lineup.best(sight.seat).advice(sight)
    assert advice.is_alone and advice.wins == close([1, 1])


def test_nothing_is_solved_before_a_choice_needs_it():
    match, _ = first_choice('play.style = "best"' + TOO_LARGE, ["best", "best"])
    with pytest.raises(OutOfReach):
        match.step()
    assert match.step(Person(1))[0].option == "low"


def test_a_game_of_rules_that_is_too_large_from_here_is_not_called_a_board(monkeypatch):
    """Best play begins with "low", so it is first solved from here when a person takes "high"."""
    text = """rules.turn = '''
if choose("low", "high") == "low":
    win()
choose("left", "right")
roll(50)
lose()
'''"""
    match, sight = first_choice(text, [None])
    best = match.lineup.best(1)
    assert best.advice(sight).best == [0]
    match.step(Person(1))
    monkeypatch.setattr("autotune.core.limits.STATES", 1)
    with pytest.raises(OutOfReach) as why:
        best.advice(match.state.seen_by(1))
    assert "the game is too large for best play" in why.value.error.problem


def test_a_fault_is_the_files_error_and_the_state_outlasts_it():
    match, _ = first_choice("rules.turn = 'x = 1 / choose(0, 1); win()'", [None])
    with pytest.raises(autotune.InputError, match="divides by 0"):
        match.step(Person(0))
    match.step(Person(1))
    assert match.state.won() == [1]


def test_turns_with_no_draw_are_not_followed_for_ever():
    with pytest.raises(autotune.InputError, match="turn after turn"):
        Match(Lineup(game("counters.n = 0\nrules.turn = 'n = 1 - n'"), [None]), 0)


def test_the_way_to_a_fault_on_a_board_has_its_rolls():
    text = "board.squares = 9\ndie.faces = [2, 3]\nsquare = [{ at = 5, effect = 'a' }]\n"
    with pytest.raises(autotune.InputError, match=r"way there: a roll of 2; a roll of 2\."):
        _ = game(text + "effects.a.do = 'move(1 // (square - 5))'").chain


def test_a_game_that_is_only_played_gives_one_way_to_its_fault():
    text = "counters.n = 0\nrules.turn = 'n += min(roll(2000000), 1); x = 1 / (n - 20)'"
    way = r"One way is: 8 earlier draws(; roll\(2000000\) gives \d+){12}\."
    with pytest.raises(autotune.InputError, match=way):
        metrics(text, "moves")


def test_cards_that_move_for_ever_are_a_fault(monkeypatch):
    monkeypatch.setattr("autotune.rules.stepping.limits", SimpleNamespace(STEPS=500))
    text = MARKET.replace("day += 1", "while True:\n    put('Ox', hand)\n    take('Ox', hand)")
    with pytest.raises(autotune.InputError, match="steps"):
        Match(Lineup(game(text), [None]), 0)


def test_advice_follows_a_person_through_roles_and_played_cards():
    """Each option's worth is the mean of the best worths at the choices that it leads to."""
    lineup = Lineup(game(TRICKS), [None])

    def worth(state):
        if state.actor == CHANCE:
            return sum(chance * worth(state.after(one).state) for one, chance in state.outcomes())
        if state.actor != 1:
            return state.won()[0]
        sight = state.seen_by(1)
        worths = [worth(state.after((option,)).state) for option in range(len(sight.options))]
        assert lineup.best(1).advice(sight).wins == close(worths, abs=1e-12)
        return max(worths)

    assert worth(lineup.engine.set_up) == close(metrics(TRICKS, "wins"))

"""The Play tab. Games that are played by hand come out as the solver says."""

import json
import re

import numpy as np
import pytest

from autotune.studio.play_session import PlaySession, lineup_for
from tests.engine.kinds import HEROES, MARKET, PARTNERS, TOGETHER, TOO_LARGE
from tests.helpers import GAMES, close, game, metrics, write
from tests.studio.asking import asker, edit

FORK = """
board.squares = 12
portal = [{ from = 3, to = 9, optional = true, cost = 3 }]
square = [{ at = 4, next = [5, 8] }, { at = [8, 10], hole = true }]
money = { start = 4, square_cost = 1 }
"""
TABLE = """
board.squares = 9
players = { count = 2, meet = "send_back" }
square = [{ at = 4, miss_turns = 2 }]
"""
EVENT = 'board = { squares = 6, overshoot = "wrap", rolls = 4 }'
PIG = (GAMES / "pig.toml").read_text().replace("goal = 100", "goal = 9")
CRAPS = (GAMES / "craps.toml").read_text()


def played(lineup, seed):
    """With the advice always taken."""
    session = PlaySession(lineup, seed)
    rolls = 0
    while not session.is_over:
        state = session.state
        rolls += state.is_move
        sight = state.seen_by(state.seat)
        session.press(lineup.best(state.seat).advice(sight).best[0] if sight.options else 0)
    return session.moment(False), rolls


@pytest.mark.parametrize(
    ("text", "name", "outcome"),
    [
        (FORK, "wins", lambda last, rolls: last["places"] == [12]),
        (TABLE, "first_player_wins", lambda last, rolls: "seat 1 wins" in last["prompt"]),
        (EVENT, "moves", lambda last, rolls: rolls),
        (CRAPS, "moves", lambda last, rolls: rolls),
        (PIG, "first_player_wins", lambda last, rolls: "seat 1 wins" in last["prompt"]),
    ],
    ids=["a fork", "a table", "an event", "craps", "pig"],
)
def test_by_hand(text, name, outcome):
    lineup = lineup_for(game(text), None, None)
    seen = np.array([outcome(*played(lineup, seed)) for seed in range(250)], float)
    assert abs(seen.mean() - metrics(text, name)) <= 3.5 * seen.std() / 250**0.5 + 1e-9


def test_a_choice_against_the_advice_is_followed():
    session = PlaySession(lineup_for(game(PIG), None, None), 3)
    while not (moment := session.moment(True))["options"]:
        session.press(0)
    assert moment["options"][moment["best"][0]] == "roll"
    session.press(moment["options"].index("hold"))
    assert "; score up" in session.new_lines[0]


def test_a_choice_shows_whose_it_is_and_what_it_hangs_on_and_costs():
    ask = asker(write("pig.toml", PIG.replace('roll("d6")', "roll([4])")))
    assert [seat["player"] for seat in ask("play", anew=True, seats=[])["seats"]] == [None, "best"]
    moment = ask("play", advice=False)
    assert (moment["prompt"], moment["advice"]) == ("Seat 1 to choose, with pot at 4.", [])
    assert moment["costs"] == ["", "Score up 4, to 4. The turn ends."]
    assert ask("play", look=True)["advice"] == ["100% to win", "0% to win"]
    assert ask("play", option=7)["options"] == ["roll", "hold"]
    last = ask("play", option=1)  # and the other seat plays by itself
    assert (last["seat"], last["lines"][-1]) == (0, "The game is over: seat 2 wins.")


def test_a_toll_has_its_price():
    ask = asker(write("toll.toml", "die.faces = [2]" + FORK))
    ask("play", anew=True)
    moment = ask("play")
    assert moment["options"] == ["the portal on 3", "stay on 3"]
    assert moment["costs"] == ["Climbs the ladder to 9; pays 3; now has 0.", "Now has 3."]


def test_with_no_person_each_press_is_a_turn():
    ask = asker(write("race.toml", "board.squares = 50\nplayers.count = 2"))
    assert ask("play", anew=True, seats=["random", "random"])["press"] == "Go on"
    assert [ask("play")["lines"][0][:6] for _ in range(3)] == ["Seat 1", "Seat 2", "Seat 1"]


def test_a_choice_that_best_play_cannot_reach_comes_to_the_person():
    too_large = game('play.style = "best"' + TOO_LARGE)
    session = PlaySession(lineup_for(too_large, ["best", None], None), 0)
    assert "out of reach for this game. Choose for seat 1" in session.moment(False)["note"]
    session.press(1)
    assert "chooses “low”" in session.new_lines[0]


# Each seat has cards of its own, so that a name in the page's data can only be a leak.
SECRETS = '''
tables.cards = [{ name = "Amber", power = 1 }, { name = "Azure", power = 2 },
  { name = "Brass", power = 1 }, { name = "Beryl", power = 2 }]
piles.first = { of = "cards", start = { Amber = 2, Azure = 2 }, hidden = true }
piles.second = { of = "cards", start = { Brass = 2, Beryl = 2 }, hidden = true }
players = { count = 2, piles.hand = { of = "cards", hidden = true } }
play = { style = "random", effort = 0.001 }
rules.turn = """
if len(hand) == 2:
    end()
if seat == 1:
    deal(first, hand, 3)
else:
    deal(second, hand, 3)
theirs = [card for card in opponent.hand]
worst = choose(hand, ask="drop")
take(worst, hand)
tally(worst)
for card in theirs:
    tally(card)
"""
'''
NAMES = {1: {"Amber", "Azure"}, 2: {"Brass", "Beryl"}}


def names_in(answer):
    return set(re.findall("Amber|Azure|Brass|Beryl", json.dumps(answer)))


@pytest.mark.parametrize(("seats", "person"), [([None, "random"], 1), (["random", None], 2)])
def test_a_person_is_sent_no_card_of_another_seat(seats, person):
    ask = asker(write("secrets.toml", SECRETS))
    answers = [ask("play", anew=True, seats=seats)]
    while answers[-1]["seat"]:
        answers += [ask("play", option=0), ask("play", look=True)]
    assert names_in(answers) == NAMES[person]
    [choice, _] = [one for one in answers if one["options"]]
    assert choice["prompt"] == f"Seat {person} to choose: “drop”."
    assert choice["faces"][0]["fields"] == [] and "goes by estimates" in choice["note"]
    [other] = answers[-1]["seats"][2 - person]["piles"]
    assert (other["size"], other["is_seen"]) == (2, False)


def test_two_people_pass_the_screen():
    ask = asker(write("secrets.toml", SECRETS))
    answers = [ask("play", anew=True, seats=[None, None])]
    while answers[-1]["seat"]:
        answers.append(ask("play", option=0))
        assert ask("play", look=True)["log"] == answers[-1]["log"]
    assert [(one["press"], names_in(one)) for one in answers] == [
        ("Show seat 1's cards", set()),
        ("Draw for seat 1", set()),
        ("Go on", NAMES[1]),
        ("Show seat 2's cards", set()),
        ("Draw for seat 2", set()),
        ("Go on", NAMES[2]),
        ("Go on", set()),
    ]


def test_whoever_only_watches_sees_every_card():
    session = PlaySession(lineup_for(game(SECRETS), ["random", "random"], None), 0)
    while not session.is_over:
        session.press(0)
    assert names_in(session.moment(False)) == NAMES[1] | NAMES[2]


def test_cards_show_their_fields_and_words_and_what_they_do():
    ask = asker(write("market.toml", MARKET.replace("Copper = 3, Hut = 1", "Copper = 3")))
    assert ask("play", anew=True)["press"] == "Draw"
    moment = ask("play")
    assert moment["lines"] == ["Draws 3 Copper; plays 3 Copper."]
    copper = {"name": "Copper", "fields": ["cost 0", "coins 1", "points 0"], "words": ""}
    assert [pile["cards"] for pile in moment["piles"]] == [[], [copper | {"copies": 3}], []]
    assert [face and face["words"] for face in moment["faces"]][2:] == ["Costs 1. Draw two.", None]
    assert moment["costs"][1] == (
        "Puts a Hut into the discard pile; points +1; discards 3 Copper. The turn ends."
    )
    assert ask("play", option=1)["shared"] == "Points so far: 1"


def test_nobody_is_asked_to_draw_no_cards():
    text = MARKET.replace("deal(deck, hand, 3)", "deal(deck, hand, 0)")
    moment = PlaySession(lineup_for(game(text), None, None), 0).moment(False)
    assert moment["options"] == ["Copper", "nothing"]


def test_roles_and_teams_are_shown():
    moment = PlaySession(lineup_for(game(HEROES), [None, None], None), 0).moment(False)
    first, second = (seat["role"]["name"] for seat in moment["seats"])
    assert moment["log"][0]["lines"][0]["words"] == (
        f"Seat 1's role is {first}; seat 2's role is {second}."
    )
    assert moment["seats"][1]["standing"].startswith(f"{second}, hp ")
    moment = PlaySession(lineup_for(game(PARTNERS), [], None), 0).moment(False)
    assert [seat["team"] for seat in moment["seats"]] == [f"with seat {n}" for n in (4, 3, 2, 1)]


@pytest.mark.parametrize("text", [PARTNERS, TOGETHER], ids=["teams", "together"])
def test_advice_is_for_the_whole_side(text):
    loaded = game(text)
    lineup = lineup_for(loaded, [None] * loaded.seats, None)
    advice = lineup.best(1).advice(PlaySession(lineup, 0).state.seen_by(1))
    assert max(advice.wins) == close(metrics(text, "seat_wins.1"))


def test_an_edit_of_a_sheet_begins_a_new_game():
    write("cards.csv", "name,count\nSun,1\n")
    text = 'tables.cards = "cards.csv"\npiles.deck = { of = "cards", start = "count" }\n'
    ask = asker(write("game.toml", text + 'rules.turn = "draw(deck); win()"'))
    assert ask("play", look=True)["piles"][0]["size"] == 1
    edit(ask, "cells", table="cards", cells=[{"row": 0, "field": "count", "value": "3"}])
    assert ask("play", look=True)["piles"][0]["size"] == 3


def test_a_seat_is_named_with_its_mistakes():
    careless = game(f"play.mistakes = 0.1\n{FORK}")
    players = PlaySession(lineup_for(careless, None, None), 1).moment(False)["players"]
    words = ["Best play, 10% mistakes", "Strong play, 10% mistakes", "At random"]
    assert [player["words"] for player in players] == words

"""A seat learns nothing of the cards that are hidden from it."""

from collections import defaultdict
from math import comb

import numpy as np
import pytest

from autotune.engine.hiding import DESIGNER, ONLOOKER
from autotune.engine.match import Lineup, Match, styles_of
from autotune.engine.state import CHANCE, NOBODY
from autotune.report.telling import Story, Teller
from autotune.rules.stepping import Deal
from tests.engine.kinds import SPIES
from tests.helpers import close, game

TABLE = """
tables.cards = [{ name = "Sun", value = 1, count = 2 }, { name = "Moon", value = 2, count = 2 }]
piles.deck = { of = "cards", start = "count", hidden = true }
piles.box = { of = "cards", hidden = true }
piles.discard.of = "cards"
players = { count = 2, counters.hp = 5, piles.hand = { of = "cards", hidden = true } }
play.style = "random"
"""


def ways_on(state):
    if state.actor == CHANCE:
        return [outcome for outcome, _ in state.outcomes()]
    return [(option,) for option in range(len(state.seen_by(state.actor).options))]


def all_games(state, happened=()):
    """The events of each, and every state on the way."""
    yield state, happened
    for outcome in ways_on(state) if state.actor != NOBODY else ():
        step = state.after(outcome)
        yield from all_games(step.state, (*happened, *step.events))


def stories(turn, viewer):
    """All that can be told of seat 1's turn, after which the game ends."""
    loaded = game(f'{TABLE}rules.turn = """\n{turn}\nend()\n"""')
    found = set()
    for state, happened in all_games(Lineup(loaded, [None, None]).engine.set_up):
        if state.actor == NOBODY:
            story = Story(Teller(loaded), viewer)
            lines = story.add(happened) + story.so_far()
            found.add(" ".join(line.words for line in lines[:-1]))
    return found


def test_positions_that_look_alike_give_one_sight_and_one_foresight():
    loaded = game(SPIES)
    alike = defaultdict(set)
    for state, _ in all_games(Lineup(loaded, [None, None]).engine.set_up):
        if state.actor > 0:
            whole = state.seen_by(DESIGNER)
            open_piles = [("discard", None), ("hand", state.actor)]
            piles = [one.cards if one.pile in open_piles else one.size for one in whole.piles]
            alike[repr((state.actor, whole.counters, piles))].add(state)
    assert max(map(len, alike.values())) > 1
    for first, *others in alike.values():
        sight = first.seen_by(first.actor)
        assert [count.name for count in sight.at_hand] == ["might"]
        for other in others:
            assert other.seen_by(other.actor) == sight
            for option in range(len(sight.options)):
                assert other.foreseen(option) == first.foreseen(option)


@pytest.mark.parametrize(
    ("turn", "words", "does_the_mover_know"),
    [
        ("deal(deck, hand, 2)", "Seat 1 draws 2 cards.", True),
        ("put(draw(deck), hand)", "Seat 1 draws a card; puts a card into their hand.", True),
        (
            "deal(deck, hand, 1)\nif 'Sun' in hand: choose('keep', 'hold')",
            "Seat 1 draws a card.",
            True,
        ),
        (
            "deal(deck, hand, 1)\nhp += 1\nif 'Sun' in hand: tally('suns')\nhp += 1",
            "Seat 1 draws a card; hp up 2, to 7.",
            True,
        ),
        ("draw(deck)", "Seat 1 draws a card.", False),
        (
            "card = draw(deck)\nput(card, box)\ntally('boxed', card.value)",
            "Seat 1 draws a card; puts a card into the box.",
            False,
        ),
        ("deal(deck, box, 1)", "Seat 1 deals a card from the deck to the box.", False),
        (
            "bid = choose(cards)\nput(bid, hand)",
            "Seat 1 chooses in secret; puts a card into their hand.",
            True,
        ),
        (
            "put(pick({'Sun': 1, 'Moon': 1}), hand)",
            "Seat 1 draws in secret; puts a card into their hand.",
            True,
        ),
        (
            "deal(deck, hand, 1)\nn = 0\nif 'Sun' in hand: n = 1\ntally('suns', n)",
            "Seat 1 draws a card.",
            True,
        ),
        (
            "deal(deck, box, 1)\nn = 0\nwhile True:\n    n += 1\n"
            "    if n > count(box, 'Sun'): break\ntally('loops', n)",
            "Seat 1 deals a card from the deck to the box.",
            False,
        ),
    ],
)
def test_what_is_hidden_is_told_alike_whatever_it_is(turn, words, does_the_mover_know):
    assert stories(turn, 2) == stories(turn, ONLOOKER) == {words}
    assert (len(stories(turn, 1)) > 1) == does_the_mover_know
    assert len(stories(turn, DESIGNER)) > 1


def test_a_chance_that_is_worked_out_from_a_hand_is_not_given():
    turn = "deal(deck, hand, 1)\nchance(1 / (3 + count(hand, 'Sun')))"
    assert stories(turn, 2) == {
        f"Seat 1 draws a card. Seat 1 {how} a chance." for how in ("hits", "misses")
    }
    assert "Seat 1 draws a Sun. Seat 1 hits the 25% chance." in stories(turn, 1)


def test_a_card_that_may_be_kept_is_shown_only_once_it_is_not():
    turn = """card = draw(deck)
if choose("keep", "drop") == "keep":
    put(card, box)
    end()
put(card, discard)"""
    drawn = "Seat 1 draws a card. Seat 1 chooses"
    assert stories(turn, 2) == {
        f"{drawn} “keep”; puts a card into the box.",
        f"{drawn} “drop”; puts a Sun into the discard pile.",
        f"{drawn} “drop”; puts a Moon into the discard pile.",
    }
    assert all("with card at" in story for story in stories(turn, 1))


def test_a_pass_is_told_unless_that_would_show_what_could_have_been_played():
    turn = """
deal(deck, hand)
card = choose({options} + ["pass"])
if card != "pass":
    take(card, hand)
    put(card, discard)
"""
    assert any("“pass”" in story for story in stories(turn.format(options="hand"), 2))
    playable = "[one for one in hand if one.value > 1]"
    assert not any("chooses" in story for story in stories(turn.format(options=playable), 2))


def test_a_card_that_is_played_or_turned_up_is_seen_by_all():
    assert stories("hp -= draw(deck).value", 2) == {
        "Seat 1 draws a Sun; hp down 1, to 4.",
        "Seat 1 draws a Moon; hp down 2, to 3.",
    }
    # With two alike there is no choice, so to tell of one would give the other card away.
    turn = "deal(deck, hand, 2)\ncard = choose(hand)\ntake(card, hand)\nput(card, discard)"
    assert stories(turn, 2) == {
        f"Seat 1 draws 2 cards; discards a {card}." for card in ("Sun", "Moon")
    }


@pytest.mark.parametrize(
    ("then", "foreseen"),
    [
        ("hp += len(opponent.hand)", "Hp up 1, to 6. The turn ends."),
        ("hp += 1\nif card in opponent.hand: win()", "Hp up 1, to 6. Then it depends on"),
        ("stolen = choose(opponent.hand)", "It depends on hidden cards."),
        ("hp += secret", "It depends on hidden cards."),
        ("deal(opponent.hand, hand)", "It depends on hidden cards."),
        ("highest_wins(count(hand, card))", "It depends on hidden cards."),
        ("while card in deck: take(card, deck)", "It depends on hidden cards."),
    ],
)
def test_what_an_option_does_is_told_as_far_as_the_chooser_can_tell(then, foreseen):
    turn = "deal(deck, opponent.hand, 1)\nsecret = count(deck, 'Sun')\ncard = choose(cards)\n"
    loaded = game(f'{TABLE}rules.turn = """\n{turn}{then}\nif seat == 2: end()\n"""')
    match = Match(Lineup(loaded, [None, None]), 0)
    match.step()
    assert Teller(loaded).foreseen(match.state.foreseen(0)).startswith(foreseen)


def test_best_play_is_not_offered():
    assert styles_of(game(SPIES)) == ["strong", "random"]


def test_a_deal_has_hypergeometric_chances():
    deal = Deal(3, [2, 0, 4, 1])
    chances = dict(deal.outcomes())
    assert len(chances) == 6
    assert chances[0, 2, 2] == close(2 * comb(4, 2) / comb(7, 3))
    assert sum(chances.values()) == close(1)
    random = np.random.default_rng(0)
    hands = [deal.thrown(random) for _ in range(2000)]
    for hand, chance in chances.items():
        assert hands.count(hand) / 2000 == close(chance, abs=0.035)

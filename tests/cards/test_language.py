"""Rows, played cards, questions and hidden piles; and what is said of slips in them."""

import tomllib

import pytest

import autotune
from tests.helpers import REFERENCE, close, metrics

CARDS = [
    {"name": "Gold", "Sale Price": 6, "count": 1, "suit": "coin", "die": "2d6", "note": "1 or 2"},
    {"name": "Iron Ore", "Sale Price": 2, "count": 3, "suit": "rock", "die": "d4", "note": 7},
    {"name": "Dust", "count": 0, "suit": "rock", "die": "d2", "do": "A note, which is no rule."},
]
PILES = {"deck": {"of": "cards", "start": "count"}, "hand": {"of": "cards"}}


def cards_game(turn, cards=CARDS, **more):
    return {"tables": {"cards": cards}, "piles": PILES, "rules": {"turn": turn}} | more


def total(turn, **more):
    document = cards_game(f"{turn}\nend()", **more)
    return autotune.analyze(document, ["total.x"]).metrics["total.x"]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ('cards["Gold"].sale_price', 6),
        ('cards["Dust"].sale_price', 0),
        ("cards[1].sale_price + cards[-1].count", 2),
        ("cards[draw(deck)].sale_price", 3),
        ("sum(card.sale_price for card in deck)", 12),
        ('sum(card.suit == "rock" for card in cards)', 2),
        ('draw(deck).name == "Iron Ore"', 0.75),
        ('draw(deck) in ["Gold", "Dust"]', 0.25),
        ("roll(draw(deck).die)", (7 + 3 * 2.5) / 4),
        ("len(cards) + 10 * len(deck)", 43),
        ('("Gold" in deck) + 2 * ("Dust" in deck) + 4 * ("Dust" not in hand)', 5),
        ('count(deck, pick({"Iron Ore": 1, "nothing": 1}))', 1.5),
        ("deck[0].sale_price", 6),
    ],
)
def test_reading_rows_and_piles(formula, expected):
    assert total(f'tally("x", {formula})') == close(expected)


def test_a_counter_holds_a_row_or_a_label():
    counters = {"held": "Iron Ore", "sky": '"clear"', "seen": ["Gold"], "day": 0}
    turn = """
tally("x", held.sale_price + 10 * (sky == "clear") + 100 * len(seen))
held = draw(deck)
seen += [held]
sky = "grey"
day += 1
if day < 2:
    end_turn()"""
    assert total(turn, counters=counters) == close(112 + 203)
    document = cards_game(f"{turn}\nend()", counters=counters)
    assert [name for name in autotune.analyze(document).metrics if "final" in name] == ["final.day"]
    with pytest.raises(autotune.InputError, match="holds a name"):
        autotune.analyze(document, ["final.held"])


def test_tables_may_share_names_and_columns():
    tables = {"cards": CARDS, "mines": [{"name": "Gold", "sale_price": 50}]}
    turn = 'for mine in mines:\n    tally("x", mine.sale_price + cards["Gold"].sale_price)'
    assert total(turn, tables=tables) == 56
    with pytest.raises(autotune.InputError, match="different names"):
        total('for one in mines + cards:\n    tally("x", one.sale_price)', tables=tables)


def test_numbers_and_starts_can_be_worked_out_from_tables():
    piles = {"deck": {"of": "cards", "start": {"Gold": "dearest - 1"}}}
    numbers = {"dearest": "max(card.sale_price for card in cards)"}
    more = {"piles": piles, "numbers": numbers, "counters": {"size": "len(deck)"}}
    assert total('tally("x", size)', **more) == 5


def test_the_new_names_stay_free():
    turn = 'role = 1\ncount = draw = deal = play = this = 2\ntally("x", role + count + this)\nend()'
    assert metrics({"rules": {"turn": turn}}, "total.x") == 5


def test_a_card_that_plays_itself_keeps_its_own_names():
    echo = 'for time in range(2):\n    if len(deck): play(draw(deck))\n    tally("x", time)'
    cards = [{"name": "Echo", "count": 3, "do": echo}]
    assert total('play("Echo")', cards=cards) == 4  # each of the four has a second time
    cards[0]["count"] = 20
    with pytest.raises(autotune.InputError, match="more than 8 deep"):
        total('play("Echo")', cards=cards)


ASKING = """
first = choose("Gold", "Dust", ask="keep")
second = choose(cards, ask="sell")
third = choose(1, 2)
tally("x", (first == "Gold") + 10 * (second == "Dust") + 100 * third)
end()
"""


def test_a_style_and_a_metric_tell_questions_apart():
    style = {"keep": '"Gold"', "sell": '"Dust"', "other": "2"}
    document = cards_game(ASKING, play={"style": "mine", "styles": {"mine": style}})
    names = ["total.x", "chosen.Gold", "chosen.keep.Gold", "chosen.sell.Gold", "decisions"]
    assert metrics(document, *names) == close([211, 0.5, 1, 0, 3])
    document["play"] = {"style": "random"}
    assert metrics(document, "chosen.keep.Dust", "chosen.sell.Dust") == close([1 / 2, 1 / 3])


@pytest.mark.parametrize(
    ("style", "said"),
    [
        ({"keep": '"Gold"', "sell": '"Dust"'}, "no formula for a choice that has no `ask`"),
        ({"kep": '"Gold"', "other": "options[0]"}, "Did you mean `keep`"),
        ('"Gold" if "Glod" in options else options[0]', "Did you mean `Gold`"),
    ],
)
def test_slips_in_a_style(style, said):
    with pytest.raises(autotune.InputError, match=said):
        autotune.load_game(cards_game(ASKING, play={"styles": {"mine": style}}))


def guessing(formula, style="mine"):
    document = tomllib.loads((REFERENCE / "cards" / "guess.toml").read_text())
    return document | {"play": {"style": style, "styles": {"mine": formula}}}


def test_a_style_sees_its_own_cards_and_the_sizes_of_the_others():
    formula = '"Sun" if len(opponent.hand) + len(deck) == 3 and "Sun" not in hand else "Moon"'
    assert metrics(guessing(formula), "seat_wins.2") == close(2 / 3)
    assert metrics(guessing(formula, "random"), "seat_wins.2") == close(1 / 2)


@pytest.mark.parametrize(
    "peek",
    [
        "opponent.hand[0]",
        '"Sun" if "Sun" in player(-1).hand else "Moon"',
        '"Sun" if count(player(seat - 1).hand, "Sun") else "Moon"',
        '"Moon" if all(card == "Sun" for card in deck) else "Sun"',
    ],
)
def test_a_style_can_not_peek(peek):
    with pytest.raises(autotune.InputError, match=r"play\.styles\.mine.*can't see"):
        autotune.load_game(guessing(peek))


def test_best_play_can_not_peek():
    with pytest.raises(autotune.InputError, match="hidden pile"):
        autotune.load_game(guessing('"Sun"', ["mine", "best"]))
    found = autotune.analyze(guessing('"Sun"'), ["skill"])
    assert found.metrics["skill"] is None
    assert "hidden pile" in " ".join(found.notes)


@pytest.mark.parametrize(
    ("turn", "said"),
    [
        ('x = cards["Glod"].count', 'no row "Glod".*Did you mean `Gold`'),
        ("x = draw(deck).price", "no column `price`.*Did you mean `sale_price`"),
        ("x = draw(deck).note", r"Gold\.note: \"1 or 2\" is not a number"),
        ('if draw(deck) == "Platinum": win()', "can never come up"),
        ('if draw(deck).suit == "rok": win()', "Did you mean `rock`"),
        ('put("Lead", hand)', 'no row "Lead"'),
        ("x = deck.count", "has many rows"),
        ("deal(deck, hnad, 1)", "`hnad` is no pile.*Did you mean `hand`"),
        ("x = draw(cards)", "`cards` is no pile"),
        ('x = count([1, 2], "Gold")', "is no pile"),
        ("hand = deck", "is a pile, and can't be set"),
        ('hand += ["Gold"]', "is a pile, and can't be set"),
        ('cards["Gold"].count -= 1', "can't change"),
        ('x = choose(hand, "pass")', "would be one option"),
        ("x = choose(deck, ask=1)", "needs the name of the question"),
        ('x = choose(deck, question="play")', "can't take this"),
        ("x = deal(deck, hand, 1)", "gives no value"),
        ('play("Dust")', r"Dust\.do.*can't be read"),
        ("x = draw(hand)", "finds the pile empty"),
        ('take("Dust", deck)', 'finds no "Dust" there'),
        ("deal(deck, hand, -1)", "-1 cards can't be dealt"),
        ("deal(deck, hand, 0.5)", r"0\.5 cards can't be dealt"),
        ('put(choose(deck + ["pass"]), hand)', '"pass", which is no row'),
        (
            'deal(deck, hand, 3)\ntake("Gold", hand)',
            r'hand = \["3 Iron Ore"\].*deal\(deck, hand, 3\) gives \["3 Iron Ore"\]',
        ),
    ],
)
def test_slips_in_the_rules(turn, said):
    with pytest.raises(autotune.InputError, match=f"(?s){said}"):
        autotune.load_game(cards_game(f"{turn}\nend()"))


@pytest.mark.parametrize(
    ("pile", "said"),
    [
        ({"of": "crads"}, "piles.deck.of.*Did you mean `cards`"),
        ({"of": "cards", "start": "copies"}, "no column"),
        ({"of": "cards", "start": "suit"}, "no number of copies"),
        ({"of": "cards", "start": 5}, "doesn't say which cards"),
        ({"of": "cards", "start": {"Glod": 1}}, "Did you mean `Gold`"),
        ({"of": "cards", "start": {"Gold": -1}}, "no number of copies"),
        ({"of": "cards", "start": {"Gold": "1 - 2"}}, r"start\.Gold.*can't start with"),
        ({"of": "cards", "refill": "deck"}, "no other pile"),
        ({"of": "cards", "secret": True}, "unknown key"),
    ],
)
def test_slips_in_a_pile(pile, said):
    with pytest.raises(autotune.InputError, match=f"(?s){said}"):
        autotune.load_game(cards_game("end()", piles={"deck": pile}))


def test_a_board_says_that_it_has_no_piles():
    with pytest.raises(autotune.InputError, match=r"\[rules\]"):
        autotune.load_game({"board": {"squares": 9}, "tables": {"cards": CARDS}})


@pytest.mark.parametrize(
    ("turn", "cards", "said"),
    [
        ("win()", CARDS, "`do` of `cards` has no effect"),
        ("play(draw(deck))\nwin()", CARDS[:2], "no table has a column headed `do`"),
        ('tally("x", choose(deck).count)\nend()', CARDS[:2], "Nobody can win"),
    ],
)
def test_a_note_tells_of_rules_that_have_no_effect(turn, cards, said):
    assert said in " ".join(autotune.analyze(cards_game(turn, cards)).notes)


def test_a_game_with_no_loose_end_has_no_such_note():
    cards = [{"name": "Ace", "count": 1, "do": "win()"}, {"name": "Two", "count": 1}]
    assert autotune.load_game(cards_game("play(choose(deck))\nend()", cards)).notes == ()

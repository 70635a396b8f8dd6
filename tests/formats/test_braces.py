"""Braces in a designer's words, and the numbers that the words leave out."""

import tomllib

import pytest

from autotune.core.errors import InputError
from autotune.formats.braces import as_printed
from autotune.formats.load import read_game
from autotune.formats.rule_words import LONGEST_WORDS, filled_rules
from autotune.report.card_faces import faces_of
from tests.helpers import write

pytestmark = pytest.mark.outside
SHOP = """
[numbers]
price = 4
one = 1
trap = 0.125
luck = "30%"
third = "1/3"
fine = 0.1234567
hit_points = [20, 22]
grid = [[1, 2], [3, 4]]
loot = { key = 1, gem = 3 }
damage = "2d6"
double = "2 * price"
dearest = "max(card.cost for card in cards) * players"

[tables]
cards = [
  { name = "Gold", cost = 6, "Sell Price" = 2 },
  { name = "St. John-Paul", cost = 1, "Sell Price" = 0 },
]

[counters]
chips = 20

[piles]
deck = { of = "cards", start = { Gold = 7 } }

[players]
count = 3
counters.hp = "price + seat"

[rules]
turn = "win()"
"""


def typed(text, words, **more):
    document = tomllib.loads(text)
    document["rules"] = document.get("rules", {}) | {"words": words} | more
    return read_game(document, "game.toml", strict=True)


def test_what_braces_print():
    expected = {
        "{price} { price } {Price} {numbers.price}": "4 4 4 4",
        "{trap} {trap%} {trap %} {luck} {third} {third%}": "0.125 12.5% 12.5% 30% 1/3 \u224833.3%",
        "{fine} {damage} {double} {dearest}": "0.1234567 2d6 8 18",
        "{Hit Points}; {hit_points.2} {hit_points[0]}": "20 and 22; 22 20",
        "{grid}; {grid.2.1}": "(1 and 2) and (3 and 4); 3",
        "{loot.gem} {loot.gem%}; {loot%}": "3 75%; 25% key and 75% gem",
        '{cards.Gold.cost} {cards["Gold"].cost} {tables.cards.gold.Sell Price}': "6 6 2",
        "{cards.St. John-Paul.cost}": "1",
        "{chips} {counters.chips} {players} {players.count}": "20 20 3 3",
        "{deck}; {piles.deck.start.Gold} {deck.St. John-Paul}": "7 Gold; 7 0",
        "{2 * cards.Gold.cost - price} {-price} {sum(hit_points)} {1 - trap%}": "8 -4 42 87.5%",
        "{hit_points.2 - hit_points.1} {price / 8}": "2 0.5",
        "{one} {key|keys}, {price} {key|keys}.": "1 key, 4 keys.",
        "Pay {price}. There {is|are} {one} left.": "Pay 4. There is 1 left.",
        "{price - 4} {life|lives} and {one} coin{|s}.": "0 lives and 1 coin.",
        "{{price}} {{{price}}} {{a|b}}": "{price} {4} {a|b}",
    }
    game = typed(SHOP, "\n".join(expected))
    assert as_printed(filled_rules(game)).split("\n") == list(expected.values())


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("{prise}", "Did you mean {price}?"),
        ("{$price}", "Did you mean {price}?"),
        ("{2 * prise}", "Did you mean {price}?"),
        ("{cards.Glod.cost}", "Did you mean {cards.Gold.cost}?"),
        ("{cards.Gold.cots}", "Did you mean {cards.Gold.cost}?"),
        ("{Gold.cost}", "Did you mean {cards.Gold.cost}?"),
        ("{cards.cost}", "as in {cards.Gold.cost}"),
        ("{hit_points.0}", "Count from {hit_points.1} to {hit_points.2}"),
        ("{loot.gems}", "Did you mean {loot.gem}?"),
        ("{price.1}", "Write {price}"),
        ("{hp}", "`price + seat`, and so is not one fixed number"),
        ("{damage%}", "no percentage"),
        ("{damage + 1}", "`damage`, and that is no number"),
        ("{2 * hit_points}", "one entry at a time"),
        ("{+price}", "Write the + before the braces"),
        ("{roll(6)}", "has roll()"),
        ("{price / 0}", "can't be worked out"),
        ("{price +}", "can't be worked out"),
        ("{price coins", "never closed"),
        ("price}", "never opened"),
        ("{}", "is empty"),
        ("{price}. Take the {key|keys}.", "has no number in its sentence"),
        ("{zzz}", "write {{ or }}"),
    ],
)
def test_a_slip_is_refused_with_its_fix(words, told):
    with pytest.raises(InputError) as error:
        typed(SHOP, f"Fine: {{price}}.\n{words}")
    assert str(error.value).startswith("game.toml: rules.words: line 2 of the text: ")
    assert told in str(error.value)


def test_a_fix_leaves_the_names_as_they_are():
    with pytest.raises(InputError, match="Gold and Salt and Pepper"):
        typed(SHOP.replace("St. John-Paul", "Salt and Pepper"), "{cards.zzz.cost}")


def test_the_message_has_the_line_of_the_file(cli):
    text = f'{SHOP}words = """\n  # Shop\n\n  Pay {{price}}.\n  Or pay {{prise}}.\n"""\n'
    ran = cli("print", write("shop.toml", text))
    line = text.split("\n").index("  Or pay {prise}.") + 1
    assert ran.status == 2
    assert f"shop.toml: rules.words: line {line}: {{prise}} is no number" in ran.err


@pytest.mark.parametrize("words", [3, ["a"], "a" * (LONGEST_WORDS + 1)], ids=type)
def test_words_are_a_text_of_some_length(words):
    with pytest.raises(InputError, match=r"rules\.words"):
        typed(SHOP, words)


def test_cards_and_effects_have_the_same_braces():
    words = "{price} {coin|coins}, {trap%}, {2 * price}, {hit_points.2}, {{T}}"
    printed = "4 coins, 12.5%, 8, 22, {T}"
    on_a_card = SHOP.replace("cost = 6,", f'cost = 6, words = "{words} {{cost + 1}} {{name}}",')
    game = typed(on_a_card, "")
    assert faces_of(game, game.tables["cards"])["Gold"].words == f"{printed} 7 Gold"
    numbers = SHOP.partition("dearest")[0]
    board = f"board.squares = 5\n{numbers}[effects.a]\ndo = 'pass'\nwords = '{words} {{?}}'"
    game = typed(board, "")
    assert game.board.effects["a"].words == f"{printed} {{?}}"
    assert ["have {?}" in note for note in game.notes] == [True]


@pytest.mark.parametrize("braces", ["{dearest}", "{chips}", "{players}"])
def test_what_a_card_cannot_know_is_noted_and_never_guessed(braces):
    text = SHOP.replace("cost = 6,", f'cost = 6, words = "{braces}",')
    game = typed(text, "")
    assert faces_of(game, game.tables["cards"])["Gold"].words == braces
    assert any(f"have {braces}, which" in note for note in game.notes)


def test_words_outside_the_rules_are_sent_there():
    with pytest.raises(InputError, match=r"words belong in \[rules\]"):
        read_game({"words": "Run!", "board": {"squares": 9}}, "game.toml")


def test_a_heading_may_end_in_a_percent_sign():
    text = SHOP.replace("cost = 6,", 'cost = 6, "Hit %" = 60, words = "{Hit %}% to hit",')
    game = typed(text, "")
    assert faces_of(game, game.tables["cards"])["Gold"].words == "60% to hit"


MINE = """
[numbers]
goal = 30
side = 5
ring = "4 * side"
health = 9
price = [1, 2]
trap = 0.3
bonus = 2
unused = 7
for_a_style = 3
for_a_figure = 8

[tables]
cards = [{ name = "Ore", count = 4, worth = 2, do = "gold += bonus", words = "Gain {bonus}." }]

[counters]
gold = 0
lamps = 3
hp = "health"

[piles]
deck = { of = "cards", start = "count" }
hand = { of = "cards", start = { Ore = 2 } }

[rules]
turn = '''
card = draw(deck)
play(card)
gold += card.worth - price[choose(0, 1)] + ring
if chance(trap) or gold >= goal:
    win()
lose()
'''

[play.styles]
mean = "for_a_style > 1"

[figures]
pace = "turns / for_a_figure"
"""
ALL = "{goal} {ring} {hp} {price} {trap%} {lamps} {hand}"


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("", "", ""),
        ("{ring}", "{side}", ""),
        ("{hp}", "{health}", ""),
        ("{price}", "{price.1} {price.2}", ""),
        ("{goal}", "{goal - 1}", ""),
        ("{hand}", "{hand.Ore}", ""),
        ("{goal}", "{{goal}}", "`goal`"),
        ("{ring}", "", "`side`"),
        ("{hp}", "", "`health`"),
        ("{price}", "{price.1}", "`price.2`"),
        ("{price}", "", "`price`"),
        ("{price}", "{len(price)}", "`price`"),
        ("{lamps} {hand}", "", "`lamps` and `hand`"),
    ],
)
def test_what_is_left_out(old, new, named):
    notes = typed(MINE, ALL.replace(old, new)).notes
    found = [note.partition(", which the rules use")[0] for note in notes]
    assert found == ([f"The words in [rules] leave out {named}"] if named else [])


def test_a_number_of_a_cards_rules_must_be_told_somewhere():
    [note] = typed(MINE.replace("Gain {bonus}.", "Gain two."), ALL).notes
    assert "leave out `bonus`," in note


def test_a_typed_number_is_pointed_out():
    [note] = typed(MINE, ALL.replace("{goal}", "Dig 30.")).notes
    assert "If the 30 in them is `goal`, write {goal} there." in note
    [note] = typed(MINE, ALL.replace("{trap%}", "a 30% risk")).notes
    assert "If the 30% in them is `trap`, write {trap%} there." in note
    [note] = typed(MINE, ALL.replace("{trap%}", "{trap}%")).notes
    assert "{trap}% is printed as 0.3%" in note and note.endswith("write {trap%}.")


def test_a_number_may_be_left_out_on_purpose():
    words = ALL.replace("{goal} ", "").replace("{price}", "{price.1}")
    assert not typed(MINE, words, leave_out=["goal", "numbers.price.2"]).notes
    with pytest.raises(InputError, match=r'leave_out: "goals" is no number.*\nDid you mean "goal"'):
        typed(MINE, words, leave_out=["goals"])


def test_a_game_without_words_gets_no_note():
    assert not typed(MINE, " \n").notes

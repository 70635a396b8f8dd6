"""No rule of play is left out of the printed rules."""

import ast
import dataclasses
import textwrap
from fractions import Fraction

import pytest

import autotune
from autotune.games.board import Board, Card, Deck, Hold, Portal, RollCost, Square, TurnRules
from autotune.games.dice import dice
from autotune.process.seats import Purse
from autotune.report.forms import rulebook
from autotune.report.rulebook.formulas import said
from tests.engine.kinds import HEROES, MARKET, PARTNERS, SPIES, TOGETHER
from tests.helpers import GAMES, REFERENCE, ROOT, game

pytestmark = pytest.mark.outside
SIX, ONE = frozenset({"6"}), frozenset({"1"})
BOARD = game("""
board = { squares = 30, overshoot = "wrap", start = 0 }
turn = { again_on = 6, enter_on = 6, penalty = { go_to = 2 } }
money = { start = 10 }
players = { count = 2, meet = "swap" }
portal = [{ from = 3, to = 9 }]
square = [{ at = 5, hold = { tries = 2 } }, { at = 8, effect = "bow" }]
decks.luck.cards = [{ move = 1 }]
effects.gift = { words = "Smile.", do = "pass" }
effects.bow = { words = "Bow.", do = "pass" }
""")
# Another value for each field. A new field fails the test until it has one here, and words.
OTHER = {
    Board: {
        "squares": 31,
        "start": 2,
        "overshoot": "bounce",
        "laps": 2,
        "rolls": 5,
        "portal_takes_turn": True,
        "theme": "space",
        "die": dice(2, 4, 1),
        "turn": TurnRules(),
        "square_cost": [1] * 31,
        "roll_cost": {"1": RollCost(ONE, 2)},
        "edge_cost": {(1, 2): 3},
        "pass_start": 4,
        "portals": {},
        "special": {},
        "groups": {"red": [4]},
        "decks": {},
        "meet": "block",
        "safe": [7],
        "effects": {"bow": BOARD.board.effects["bow"]._replace(words="Bow low.")},
        "counters": {"rain": Fraction(1)},
        "own_counters": {"keys": Fraction(0)},
    },
    TurnRules: {
        "again_on": ONE,
        "penalty_after": 2,
        "penalty": Card("", pay=1),
        "enter_on": ONE,
        "enter_at": 4,
        "pick_one_of": 2,
    },
    Square: {
        "name": "Well",
        "hole": True,
        "money": (1, -2),
        "die": dice(1, 4, 0),
        "miss_turns": 2,
        "roll_again": True,
        "move_again": True,
        "move": -2,
        "deck": "luck",
        "hold": None,
        "jumps": {SIX: 20},
        "next": (6, 12),
        "effect": "gift",
    },
    Hold: {"leave_on": SIX, "tries": 3, "fine": 5, "only_if_sent": True, "until_replaced": True},
    Portal: {"to": 10, "cost": 1, "chance": Fraction(1, 7), "optional": True},
    Deck: {"cards": [(2, Card("", move=1))], "size": 4},
    Card: {
        "go_to": 4,
        "advance_to": (4, 8),
        "move": -1,
        "pay": 1,
        "collect": 1,
        "miss_turns": 1,
        "roll_again": True,
        "name": "Gift",
        "effect": "gift",
    },
    Purse: {"start": 11, "on_bankrupt": "restart", "win_at": 20, "reserve": 1},
}
NO_RULES = {"columns", "layout", "priced_groups", "words"}  # for the picture, or in other fields


def text(one):
    return " ".join(line.text for chapter in rulebook(one) for line in chapter.lines)


def changed(kind, **change):
    own, replace = BOARD.board, dataclasses.replace
    square, deck = own.special[5], own.decks["luck"]
    if kind is Purse:
        return replace(BOARD, purse=replace(BOARD.purse, **change))
    parts = {
        Board: lambda: change,
        TurnRules: lambda: {"turn": replace(own.turn, **change)},
        Square: lambda: {"special": {**own.special, 5: replace(square, **change)}},
        Hold: lambda: {
            "special": {**own.special, 5: replace(square, hold=replace(square.hold, **change))}
        },
        Portal: lambda: {"portals": {3: [own.portals[3][0]._replace(**change)]}},
        Deck: lambda: {"decks": {"luck": replace(deck, **change)}},
        Card: lambda: {"decks": {"luck": Deck([(1, replace(deck.cards[0][1], **change))], None)}},
    }
    return replace(BOARD, board=replace(own, **parts[kind]()))


@pytest.mark.parametrize(
    ("kind", "field"),
    [(kind, field) for kind in OTHER for field in kind.__annotations__ if field not in NO_RULES],
)
def test_every_field_has_words(kind, field):
    assert text(changed(kind, **{field: OTHER[kind][field]})) != text(BOARD)


@pytest.mark.parametrize(
    ("path", "rule"),
    [
        (
            GAMES / "monopoly_jail.toml",
            "when you roll doubles, or else at try 3, for which you pay 50",
        ),
        (GAMES / "monopoly_jail.toml", "With 3 such rolls in a row, don't move by the last."),
        (GAMES / "goose.toml", "a roll of 4+5 takes you to 53"),
        (GAMES / "hand_tuned.toml", "you fall into the hole, and you are out of the game"),
        (GAMES / "mystery.toml", "At Cellar, roll a d6: On 1-3, go to Solved."),
        (GAMES / "weather_flower.toml", "From hex 8 (Storm), a step up is not taken."),
        (REFERENCE / "rules" / "pig.toml", "If score + pot is at least goal: You win"),
        (GAMES / "pig.toml", "The first player to reach 100 points wins."),
        (REFERENCE / "weather.csv", "go to"),
        (
            ROOT / "tests/faults/files/crowded_picture.toml",
            "On 5: roll a d6. On 1, climb the ladder to 10, and pay 2. On 2 and 3, climb the "
            "ladder to 16, and pay 9. On 4 to 6, slide down the snake to 2.",
        ),
    ],
)
def test_a_picture_gives_its_rules(path, rule):
    loaded = game(path.read_text()) if path.suffix == ".toml" else autotune.load_game(path)
    assert rule in text(loaded)
    assert rule.split()[-1] in autotune.draw(loaded)


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("a - (b - c)", "a \u2212 (b \u2212 c)"),
        ("(a + b) * c ** 2", "(a + b) \u00d7 (c to the power 2)"),
        ("1 <= a < 6", "1 is at most a and a is less than 6"),
        ("not (a or b > 1)", "it is not so that (a is yes (or not 0) or b is more than 1)"),
        ("sum(d == 6 for d in dice)", "the number of times that d is 6, for each d in dice"),
        ("all(d > 1 for d in dice)", "d is more than 1, for every d in dice"),
        ("player(-1).chips", "the chips of the player \u22121 seats after you"),
        ("ceil(abs(a))", "(a without its sign) rounded up"),
    ],
)
def test_formulas(formula, words):
    assert said(ast.parse(formula, mode="eval").body) == words


@pytest.mark.parametrize(
    "path",
    [*(REFERENCE / "rules").glob("*.toml"), *(REFERENCE / "choices").glob("*.toml")],
    ids=lambda path: path.stem,
)
def test_every_line_of_a_turn_is_a_line_of_the_rules(path):
    loaded = game(path.read_text())
    lines = next(chapter.lines for chapter in rulebook(loaded) if chapter.title == "Your turn")
    written = loaded.document.get("rules", {}).get("turn", "")
    tree = ast.parse(textwrap.dedent(written))
    assert len(lines) >= max(sum(isinstance(node, ast.stmt) for node in ast.walk(tree)), 1)


@pytest.mark.parametrize(
    ("source", "rules"),
    [
        (
            MARKET,
            [
                "The deck starts with 3 Copper and a Hut.",
                "it is empty, first shuffle all of the discard pile into it.",
                "Deal 3 cards from the deck to the hand.",
                "each copy that it holds when you begin",
                "Play card: follow its own steps, if it has any.",
                "the sum of (the coins of card, for each card in the hand)",
                "your choice for \u201cbuy\u201d of one from the list of cards whose cost is at "
                "most purse, or \u201cnothing\u201d.",
                "Put bought into the discard pile.",
                "Move all the cards from the hand to the discard pile.",
                "Copper: cost 0, coins 1, points 0. Hut:",
                "It says \u201cCosts 1. Draw two.\u201d Its steps: Deal 2 cards from the deck",
            ],
        ),
        (
            HEROES,
            [
                "each player a different role, at random, from the list of heroes",
                "hp, which starts as the health of their role.",
                "a chance of the hit of your role",
                "Rogue: health 2, hit 0.8.",
            ],
        ),
        (
            PARTNERS,
            [
                "Seats 1 and 4 are a team. Seats 2 and 3 are a team.",
                "Add the value of a card drawn from the deck to points.",
                "The highest wins, with their team. Break a tie by drawing lots.",
            ],
        ),
        (TOGETHER, ["You play together", "You all win", "You all lose"]),
        (
            SPIES,
            [
                "2 Venom. Nobody may look at its cards",
                "Each player's hand starts empty. Only its owner may look",
                "Deal as many cards as 2 \u2212 (the number of cards in your hand)",
                "If your hand is empty:",
                "Take card out of your hand.",
                "Take the power of \u201cDagger\u201d from the next player's hp.",
                "Deal 1 card from the next player's hand to your hand.",
                "\u201cCloak\u201d is not in the next player's hand",
            ],
        ),
    ],
    ids=["piles", "roles", "teams", "together", "hidden"],
)
def test_cards_roles_and_teams(source, rules):
    whole = text(game(source))
    assert [rule for rule in rules if rule not in whole] == []
    assert "too dull" not in whole

"""What changed between two versions, in a player's words."""

import pytest

import autotune
from autotune.games.board import Board
from autotune.report.compare_page.changes.game import are_versions, changes_between
from tests.helpers import GAMES, game
from tests.report.test_rulebook import BOARD, NO_RULES, OTHER, changed

pytestmark = pytest.mark.outside
RACE = """
board = { squares = 30 }
players = { count = 2 }
money = { start = 20, square_cost = 1 }
numbers = { fee = 2, tip = 1 }
portal = [{ from = 4, to = 12, cost = 3 }, { from = 21, to = 9 }]
square = [
  { at = [6, 7], miss_turns = 2 }, { at = 15, effect = "inn" }, { at = 18, deck = "luck" },
]
decks.luck.cards = [{ move = 2, count = 3 }, { pay = 4 }]
effects.inn = { words = "Pay {fee} for a bed.", do = "money -= fee + tip" }
"""
CHART = """
[flowchart]
die = "d6"
start = "Hall"
endings = ["Out", "Pit"]
nodes.Hall = { "1-2" = "Out", "3-6" = "Cellar" }
nodes.Cellar = { "1-5" = "Hall", "6" = "Pit" }
"""
CARDS = '''
numbers = { goal = 9, bonus = [1, 2, 3], risk = "10%" }
counters = { pearls = 0 }
tables.cards = [
  { name = "Crab", cost = 1, count = 3, note = "Red", words = "Pay {cost}." },
  { name = "Eel", cost = 2, count = 2, note = "Long", words = "" },
]
piles.sea = { of = "cards", start = "count" }
[rules]
turn = """
pearls += draw(sea).cost + bonus[0]
if chance(risk):
    lose()
if pearls >= goal:
    win()
if len(sea) == 0:
    lose()
"""
'''
WORDS = '''words = """
Dive for pearls. You win with {goal} {pearl|pearls}, so count to {goal}.

- Draw a card, and take {bonus.1} more.
- You drown with a chance of {risk}.
"""
'''


def told(text, *edits):
    after = text
    for old, new in edits:
        assert old in after
        after = after.replace(old, new)
    return [change.words for change in changes_between(game(text), game(after))]


@pytest.mark.parametrize(
    ("text", "old", "new", "words"),
    [
        (RACE, "squares = 30", "squares = 36", "The first to reach square 36 (was 30) wins."),
        (RACE, "count = 2", "count = 3", "The game is for 3 (was 2) players, who take turns."),
        (RACE, "to = 12", "to = 17", "The ladder from 4 now ends on 17, not 12."),
        (RACE, "cost = 3", "cost = 5", "The ladder from 4 now costs 5, not 3."),
        (RACE, "from = 21", "from = 25", "The snake to 9 now starts on 25, not 21."),
        (RACE, ", { from = 21, to = 9 }", "", "The snake from 21 to 9 is gone."),
        (RACE, "[6, 7]", "[6, 10]", "Moved from square 7 to square 10: “Miss 2 turns.”"),
        (
            RACE,
            "turns = 2",
            "turns = 3",
            "Each of squares 6 and 7 now says “Miss 3 (was 2) turns.”",
        ),
        (RACE, "fee = 2", "fee = 4", "Square 15 now says “Inn. Pay 4 (was 2) for a bed.”"),
        (
            RACE.replace("{fee}", "{ fee }"),
            "fee = 2",
            "fee = 4",
            "Square 15 now says “Inn. Pay 4 (was 2) for a bed.”",
        ),
        (RACE.replace("{fee}", "{{fee}}"), "fee = 2", "fee = 4", "“Fee” is now 4, not 2."),
        (
            RACE,
            "cost = 3",
            'cost = 3, chance = "1/3"',
            "The ladder from 4 now works \u224833.3% of the time, not 100%.",
        ),
        (RACE, "tip = 1", "tip = 3", "“Tip” is now 3, not 1."),
        (RACE, "fee + tip", "fee * tip", "The steps of “Inn” have been rewritten."),
        (RACE, "pay = 4", "pay = 5", "In the deck “luck”, 1 \u00d7 “Pay 5 (was 4).”"),
        (
            RACE,
            "square_cost = 1",
            f"square_cost = {[1, 1, 4, *[1] * 27]}",
            "For a roll from square 3, pay 4 (was 1).",
        ),
        (
            RACE,
            "count = 2",
            'count = 2, meet = "send_back"',
            "New: If your move ends on another pawn, that one goes back to the start.",
        ),
        (
            CHART,
            '"6" = "Pit"',
            '"6" = "Out"',
            "At Cellar, roll a d6: on 6, go to Out. "
            "(Before: At Cellar, roll a d6: on 6, go to Pit.)",
        ),
        (CARDS, "goal = 9", "goal = 7", "“Goal” is now 7, not 9."),
        (CARDS, '"10%"', '"25%"', "“Risk” is now 25%, not 10%."),
        (CARDS, "[1, 2, 3]", "[1, 5, 3]", "“Bonus” is now 1, 5 (was 2) and 3."),
        (CARDS, "pearls = 0", "pearls = 2", "“Pearls” now starts at 2, not 0."),
        (CARDS, "cost = 1", "cost = 4", "Crab costs 4, not 1."),
        (CARDS, "count = 2", "count = 1", "The sea starts with 1 copy of Eel (was 2)."),
        (CARDS, 'words = ""', 'words = "It bites"', "Eel now says “It bites.”"),
        (CARDS, "+ bonus[0]", "* bonus[1]", "The steps of a turn have been rewritten."),
        (
            CARDS + WORDS,
            "goal = 9",
            "goal = 1",
            "You win with 1 (was 9) pearl, so count to 1.",
        ),
        (
            CARDS + WORDS.replace("Dive for", "# Race to {goal}\nDive for"),
            "goal = 9",
            "goal = 7",
            "Race to 7 (was 9).",
        ),
        (CARDS + WORDS, "[1, 2, 3]", "[2, 2, 3]", "Draw a card, and take 2 (was 1) more."),
        (CARDS + WORDS, "[1, 2, 3]", "[1, 2, 4]", "“Bonus” is now 1, 2 and 4 (was 3)."),
    ],
    ids=lambda value: value[:24].strip(),
)
def test_one_change_is_one_sentence(text, old, new, words):
    assert told(text, (old, new)) == [words]


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (CARDS, '"Red"', '"Pink"'),
        (CARDS, "if chance(risk):", "# drowning\nif chance( risk ):"),
        (CARDS, '"10%"', "0.1"),
        (CARDS + WORDS, "Dive for", "Go diving for"),
        (RACE, "squares = 30", "squares = 30, columns = 5"),
    ],
    ids=["a note", "a comment", "a spelling", "the wording", "the picture"],
)
def test_what_changes_no_rule_is_not_told(text, old, new):
    assert told(text, (old, new)) == []


def test_a_chart_tells_the_results_that_moved():
    assert told(CHART, ('"1-2"', '"1-3"'), ('"3-6"', '"4-6"')) == [
        "At Hall, roll a d6: on 1-3 (was 1-2), go to Out.",
        "At Hall, roll a d6: on 4-6 (was 3-6), go to Cellar.",
    ]


def test_a_rewritten_turn_is_told_by_the_designers_new_words():
    turn = ("if chance(risk):\n    lose()\n", "")
    words = ("- You drown with a chance of {risk}.\n", "")
    assert told(CARDS + WORDS, turn, words) == ["Dropped: You drown with a chance of 10%."]
    assert told(CARDS + WORDS, turn)[0].startswith("A step of a turn is gone: “")


def test_the_older_version_needs_no_words():
    before = game(CARDS.replace('"10%"', '"5%"'))
    [change] = changes_between(before, game(CARDS + WORDS))
    assert change.words == "You drown with a chance of 10% (was 5%)."


def test_cards_that_come_and_go():
    assert told(CARDS, ('"Eel"', '"Ray"')) == [
        "Ray is new among the cards, with cost 2.",
        "Eel is no longer among the cards.",
        "The sea starts with 2 copies of Ray (was none).",
    ]


@pytest.mark.parametrize(
    ("kind", "field"),
    [(kind, field) for kind in OTHER for field in kind.__annotations__ if field not in NO_RULES],
)
def test_every_field_of_a_board_is_told(kind, field):
    other = changed(kind, **{field: OTHER[kind][field]})
    if (kind, field) == (Board, "theme"):  # it only says how the portals are drawn
        assert not changes_between(BOARD, other)
    else:
        assert changes_between(BOARD, other) and changes_between(other, BOARD)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("roulette", "table_limit", True),
        ("space_race", "hand_tuned", True),
        ("craps", "mystery", False),
        ("sword", "death_saves", False),
        ("sword", "goose", False),
    ],
)
def test_two_different_games_are_no_versions(first, second, expected):
    games = (autotune.load_game(GAMES / f"{name}.toml") for name in (first, second))
    assert are_versions(*games) == expected

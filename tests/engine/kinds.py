"""A small game of every kind, with the metrics that a listing of its states must give."""

from textwrap import dedent

import autotune
from tests.helpers import game, write

ALONE = ("wins", "moves", "cost")
TABLE = ("seat_wins.1", "seat_wins.2")
MEETING = (*TABLE, "meetings")
PIG = '''
players = { count = 2, counters = { score = 0 } }
play.styles.cautious = '"hold" if pot >= 3 else "roll"'
rules.turn = """
pot = 0
while True:
    face = roll("d3")
    if face == 1:
        end_turn()
    pot += face
    if score + pot >= 7:
        win()
    if choose("roll", "hold") == "hold":
        score += pot
        end_turn()
"""
'''
TOO_LARGE = """
players.count = 2
rules.turn = 'if choose("high", "low") == "high" and roll(2000000) > 1: win()'
"""
FORK = """
board.squares = 7
die.faces = [1, 2]
portal = [{ from = 2, to = 6, optional = true }]
square = [{ at = 3, next = [4, 5] }, { at = 6, miss_turns = 2 }, { at = 4, roll_again = true }]
"""
SHOP = '''
board.squares = 8
die.faces = [1, 2]
counters.keys = 0
money = { start = 7, square_cost = 1 }
square = [{ at = 2, effect = "shop" }, { at = 4, effect = "thief" }, { at = 6, effect = "door" }]
effects.thief = { words = "Lose half.", do = "money -= money // 2 if chance(0.5) else 0" }
effects.door.do = "if keys == 0: move(-3)"
effects.shop.do = """
if choose("buy", "pass") == "buy":
    money -= 1
    keys = 1
"""
'''

MARKET = '''
counters.day = 0
piles.deck = { of = "cards", start = { Copper = 3, Hut = 1 }, refill = "discard" }
piles.hand.of = "cards"
piles.discard.of = "cards"
play.aim = { maximize = "total.points" }
tables.cards = [
  { name = "Copper", cost = 0, coins = 1, points = 0, notes = "too dull?" },
  { name = "Hut", cost = 2, coins = 0, points = 1 },
  { name = "Ox", cost = 1, do = "deal(deck, hand, 2)", words = "Costs {cost}. Draw two." },
]
rules.turn = """
day += 1
deal(deck, hand, 3)
for card in hand:
    play(card)
purse = sum(card.coins for card in hand)
bought = choose([card for card in cards if card.cost <= purse] + ["nothing"], ask="buy")
if bought != "nothing":
    put(bought, discard)
    tally("points", bought.points)
deal(hand, discard)
if day == 3:
    end()
"""
'''
HEROES = '''
players = { count = 2, roles = "heroes", counters.hp = "role.health" }
tables.heroes = [
  { name = "Knight", health = 3, hit = 0.5 },
  { name = "Rogue", health = 2, hit = 0.8 },
  { name = "Imp", health = 1, hit = 0.9 },
]
rules.turn = """
if chance(role.hit):
    opponent.hp -= 1
if opponent.hp == 0:
    win()
"""
'''
PARTNERS = '''
tables.cards = [{ name = "Ace", count = 2, value = 2 }, { name = "Two", count = 3, value = 1 }]
piles.deck = { of = "cards", start = "count" }
players = { count = 4, teams = [[1, 4], [2, 3]], counters.points = 0 }
rules.turn = """
if choose("draw", "gift") == "draw":
    points += draw(deck).value
else:
    opponent.points += 1
if seat == 4:
    highest_wins(points)
"""
'''
TOGETHER = '''
counters.work = 0
players = { count = 3, teams = "together" }
rules.turn = """
work += roll(3) if choose("rush", "plod") == "rush" else 2
if work == 5:
    win()
if work > 5:
    lose("Overdone")
"""
'''
SPIES = '''
tables.cards = [
  { name = "Dagger", count = 2, power = 1, do = "opponent.hp -= this.power" },
  { name = "Cloak", count = 1, power = 0, do = "deal(opponent.hand, hand, 1)" },
  { name = "Venom", count = 2, power = 2, do = "opponent.hp -= 'Cloak' not in opponent.hand" },
]
piles.deck = { of = "cards", start = "count", hidden = true }
piles.discard.of = "cards"
players = { count = 2, counters.hp = 3, piles.hand = { of = "cards", hidden = true } }
play.style = "random"
rules.turn = """
deal(deck, hand, 2 - len(hand))
if not hand:
    end()
threat = sum(card.power for card in opponent.hand)
might = sum(card.power for card in hand)
card = choose(hand, ask="play")
take(card, hand)
put(card, discard)
play(card)
tally("threat", threat)
tally("might", might)
if opponent.hp <= 0:
    win()
"""
'''

KINDS = {
    "a board": (
        """
        board = { squares = 9, overshoot = "bounce" }
        die.faces = [1, 2, 3]
        money.square_cost = 1
        portal = [{ from = 2, to = 6, cost = 2, chance = "1/3" }]
        square = [
          { at = 4, money = [-1, 3] }, { at = 5, move_again = true }, { at = 8, hole = true },
        ]
        """,
        ALONE,
    ),
    "a ring with cards and a jail": (
        """
        board = { squares = 8, overshoot = "wrap", laps = 2 }
        die.roll = "2d2"
        money.pass_start = 5
        turn = { again_on = "doubles", penalty = { after = 2, go_to = 3 } }
        decks.luck = { size = 4, cards = [{ go_to = 3 }, { back = 1 }, { pay = 2 }] }
        square = [
          { at = 3, hold = { leave_on = "doubles", tries = 2, fine = 4, only_if_sent = true } },
          { at = 6, deck = "luck" },
        ]
        """,
        ALONE,
    ),
    "a budget of rolls": ('board = { squares = 4, overshoot = "wrap", rolls = 3 }', ("moves",)),
    "pawns that send back": (
        """
        board.squares = 6
        die.faces = [1, 2]
        square = [{ at = 3, miss_turns = 1 }]
        players = { count = 3, meet = "send_back" }
        """,
        (*MEETING, "seat_wins.3"),
    ),
    "pawns that swap, and a well": (
        """
        board.squares = 7
        die.faces = [1, 2]
        square = [{ at = 4, hold = { until_replaced = true } }]
        players = { count = 2, meet = "swap" }
        """,
        MEETING,
    ),
    "pawns that block, and go bankrupt": (
        """
        board.squares = 6
        die.faces = [1, 2]
        money = { start = 4, square_cost = 1 }
        square = [{ at = 3, money = -2 }]
        players = { count = 2, meet = "block" }
        """,
        (*MEETING, "nobody_wins"),
    ),
    "choices": (
        FORK + "money = { start = 3, square_cost = 1 }\nplay.mistakes = 0.25",
        ("wins", "moves", "decisions"),
    ),
    "choices for the fewest turns": (
        FORK + "turn.pick_one_of = 2\nplay.aim = { minimize = 'turns' }",
        ("moves", "decisions"),
    ),
    "choices for the squares and cards with a name": (
        """
        board.squares = 9
        die.faces = [1, 2]
        portal = [{ from = 2, to = 6, optional = true }, { from = 5, to = 8, optional = true }]
        square = [
          { at = 7, name = "Gem" },
          { at = 8, name = "Gem", miss_turns = 1 },
          { at = 3, deck = "luck" },
        ]
        decks.luck = { size = 2, cards = [{ name = "Gem", move = 1 }] }
        play.aim = { maximize = "total.Gem" }
        """,
        ("moves", "decisions"),
    ),
    "choices, as if alone": (
        FORK
        + "players = { count = 2, meet = 'send_back' }\nmoney = { start = 4, square_cost = 1 }",
        MEETING,
    ),
    "choices, with a best reply": (
        FORK + "players = { count = 2, meet = 'send_back' }\nplay.style = ['best', 'alone']",
        TABLE,
    ),
    "effects": (SHOP, (*ALONE, "decisions")),
    "effects, as if alone": (
        SHOP.replace("counters.keys = 0", "players = { count = 2, counters = { keys = 0 } }")
        .replace("squares = 8", "squares = 7")
        .replace("start = 7", "start = 4"),
        TABLE,
    ),
    "effects on a rival": (
        """
        board.squares = 6
        die.faces = [1, 2]
        players.count = 2
        square = [{ at = [3, 4], effect = "shove" }]
        effects.shove.do = "if choose('hit', 'run') == 'hit': opponent.square = 1\\nelse: move(1)"
        """,
        TABLE,
    ),
    "a flowchart": (
        """
        [flowchart]
        die = "2d3"
        endings = ["Home"]
        holes = ["Lost"]
        nodes.Road = { "2-4" = "Wood", "5" = "Road", "6" = { to = "Home", cost = 3 } }
        nodes.Wood = { "25%" = "Lost", else = "Road", cost = 1 }
        """,
        ALONE,
    ),
    "a flower": (
        """
        [flower]
        die = "d6"
        hexes = [["Rain", "Sun"], ["Storm", "Fair", "Sun"], ["Rain", "Fair"]]
        directions = { "1-3" = "S", "4-5" = "NE", "6" = "stay" }
        endings = "Storm"
        """,
        ("moves",),
    ),
    "a matrix": ("from,A,B,C\nA,0.5,0.4,0.1\nB,0.2,0.3,0.5\nC,0,0,1", ("moves",)),
    "rules": (
        '''
        counters = { bag = [0, 0], tries = 0 }
        rules.turn = """
        tries += 1
        hand = roll_each(2, "d3")
        tally("pips", sum(hand))
        if pick({"gem": 1, "dust": 2}) == "gem" and chance(hand[0] / 3):
            bag[choose(0, 1)] += 1
        if min(bag) > 0:
            win()
        if tries == 3:
            lose("Late")
        """
        ''',
        ("wins", "moves", "total.pips", "decisions"),
    ),
    "rules for two": (PIG, (*TABLE, "moves")),
    "rules, with a style and mistakes": (
        "play.style = ['best', 'cautious']\nplay.mistakes = 0.2" + PIG,
        (*TABLE, "decisions"),
    ),
    "piles, and cards that are played": (MARKET, ("moves", "total.points", "decisions")),
    "roles": (HEROES, (*TABLE, "moves")),
    "teams, and a tie by lot": (PARTNERS, (*TABLE, "seat_wins.3", "seat_wins.4", "moves")),
    "all together": (TOGETHER, ("wins", "moves")),
    "hidden hands": (SPIES, (*TABLE, "moves", "total.threat", "total.might")),
}


def loaded(kind):
    text = dedent(KINDS[kind][0])
    return autotune.load_game(write("matrix.csv", text)) if kind == "a matrix" else game(text)

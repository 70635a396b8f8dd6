"""The printed rules say what the solver does.

Most boards here have a die with one face. Their figures were found by moving a pawn as the quoted
sentence says, so a case fails if either the words or the play change.
"""

import ast
import re
from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import pytest

import autotune
from autotune.report.forms import rulebook
from autotune.report.pictures.draw import middles_of
from autotune.report.rulebook.formulas import said
from tests.helpers import GAMES, ROOT, close, game, metrics

pytestmark = pytest.mark.outside
WORDS = ROOT / "tests/faults/words"
ONE, TWO, THREE = (f"die.faces = [{face}]\n" for face in (1, 2, 3))
RING = 'board.overshoot = "wrap"\n'
JAIL = "square = [{ at = 4, hold = { tries = 3, only_if_sent = true } }"


def text(loaded):
    return " ".join(line.text for chapter in rulebook(loaded) for line in chapter.lines)


def case(name, source, sentences, **figures):
    return pytest.param(source, sentences, figures, id=name)


CASES = [
    case(
        "a roll that stays is paid for, and its square doesn't act",
        # Half of the rolls stay. Each of 2 steps takes 2 rolls, and square 2 pays once.
        "board.squares = 3\ndie.faces = [0, 1]\nmoney.square_cost = 1\n"
        "square = [{ at = 2, money = 10 }]",
        ["leaves you where you were, that square does nothing. You still pay for the roll."],
        cost=4 - 10,
    ),
    case(
        "so it is on a bare board",
        "board.squares = 2\ndie.faces = [-1, 1]\nmoney.square_cost = 1",
        ["You pay for a roll even if it leaves you", "never go past square 1"],
        cost=2,
    ),
    case(
        "a grey figure is the cost of a roll from there",
        f"board.squares = 3\n{ONE}money.square_cost = [1, 4, 100]",
        ["on square 1, pay 1. Each time that you roll while on square 2, pay 4. On the board,"],
        cost=5,
    ),
    case(
        "the start does nothing",
        f"board.squares = 3\n{ONE}square = [{{ at = 1, money = 5 }}]",
        ["does nothing to a pawn that starts there"],
        cost=0,
    ),
    case(
        "the costs of results add up, and an edge replaces them",
        f"board.squares = 3\n{ONE}money = {{ square_cost = 1, roll_cost = {{ 1 = -3 }} }}\n"
        "edge = [{ from = 2, to = 3, cost = 7 }]",
        ["If you roll 1, also collect 3.", "lands on square 3, pay 7 in place of the roll's"],
        cost=1 - 3 + 7,
    ),
    case(
        "a push leaves out the rest of its square",
        f"board.squares = 5\n{ONE}square = [{{ at = 2, move = 2, money = 9 }}]",
        ["go forward 2 squares. Only if that leaves you here: collect 9."],
        cost=0,
        moves=2,
    ),
    case(
        "a push needs the exact count too",
        f'board = {{ squares = 3, overshoot = "stay" }}\n{ONE}'
        "square = [{ at = 2, move = 2, money = 9 }]",
        ["The same holds when a square or a card", "Only if that leaves you here: collect 9."],
        cost=-9,
        moves=2,
    ),
    case(
        "a push back stops on square 1",
        "board = { squares = 4, start = 0 }\ndie.faces = [2]\nsquare = [{ at = 2, move = -3 }]",
        ["never go past square 1: stop there."],
        moves=3,  # to 1, 3 and the finish
    ),
    case(
        "a goose repeats the roll, and not the push",
        f"board.squares = 20\n{TWO}"
        "square = [{ at = 3, move = 5 }, { at = 8, move_again = true }]",
        ["Whatever else moved you since the roll doesn't count."],
        **{"square_after.1": 10},
    ),
    case(
        "a goose goes back after a bounce",
        f'board = {{ squares = 9, start = 8, overshoot = "bounce" }}\n{THREE}'
        "square = [{ at = 7, move_again = true }]",
        ["or back if it bounced off the finish"],
        **{"square_after.1": 4},
    ),
    case(
        "an effect comes last, and sees the move's money",
        f"board.squares = 3\n{ONE}money = {{ start = 9, square_cost = 1 }}\n"
        'square = [{ at = 2, money = 4, effect = "half" }]\n'
        'effects.half.do = "money -= money // 2"',
        ["after all else that it says", "with all that this move has paid and collected so far"],
        cost=2 - 4 + (9 - 1 + 4) // 2,
    ),
    case(
        "a pawn that an effect puts on a square doesn't land, and one that it moves does",
        f"board.squares = 7\n{ONE}effects.put.do = 'square = 4'\neffects.go.do = 'move(1)'\n"
        "square = [{ at = 2, effect = 'put' }, { at = 5, effect = 'go' },"
        " { at = 4, money = 1 }, { at = 6, money = 10 }]",
        ["If Put puts a pawn on a square, that square does nothing", "Then move, and do what"],
        cost=-10,
        moves=3,
    ),
    case(
        "a card's effect follows that of the square where the pawn rests",
        f"board.squares = 4\n{ONE}counters.n = 1\n"
        "decks.d.cards = [{ move = 1, effect = 'add' }]\n"
        "square = [{ at = 2, deck = 'd' }, { at = 3, effect = 'double' }]\n"
        "effects.add.do = 'n += 1'\neffects.double.do = 'n *= 2'",
        ["A card's effect waits until your pawn rests, and acts after all that the square there"],
        **{"final.n": 3},
    ),
    case(
        "a ride comes first",
        f"board.squares = 5\n{ONE}portal = [{{ from = 2, to = 4 }}]\n"
        "square = [{ at = 2, money = 9 }]",
        ["A ladder or snake comes before anything else on its square."],
        cost=0,
    ),
    case(
        "a ride that takes a turn comes last, frees, and replaces the roll's cost",
        f"board = {{ squares = 5, portal_takes_turn = true }}\n{ONE}money.square_cost = 1\n"
        "portal = [{ from = 2, to = 5, cost = 3 }]\n"
        "square = [{ at = 2, money = 9, hold = { tries = 5 } }]",
        ["even if you are held. The ride then replaces your roll, and what that roll would cost."],
        cost=1 - 9 + 3,
        moves=2,
    ),
    case(
        "to decline such a ride is to roll",
        f"board = {{ squares = 4, portal_takes_turn = true }}\n{ONE}"
        'portal = [{ from = 3, to = 1, optional = true }]\nplay.aim = { minimize = "turns" }',
        ["snake to 1, or roll as usual.", "make your number of turns as low as you can"],
        moves=3,
    ),
    case(
        "such a ride uses up a roll",
        f"board = {{ squares = 9, rolls = 2, portal_takes_turn = true, overshoot = 'wrap' }}\n{ONE}"
        "portal = [{ from = 2, to = 5 }]\nsquare = [{ at = 6, money = 1 }]",
        ["counts as a roll."],
        cost=0,
    ),
    case(
        "a penalty sends to jail",
        f"board.squares = 5\n{ONE}{JAIL}]\n"
        "turn = { again_on = 1, penalty = { after = 2, go_to = 4 } }\nmoney.square_cost = 1",
        ["held if you are sent here for 2 rolls of 1 in a row", "but you still pay for it"],
        moves=2 + 3,
        cost=5,
        turns=1 + 3,
    ),
    case(
        "a portal sends to jail",
        f"board.squares = 5\n{ONE}{JAIL}]\nportal = [{{ from = 2, to = 4 }}]",
        ["held if you are sent here from square 2."],
        moves=1 + 3,
    ),
    case(
        "a card that goes straight sends to jail",
        f"board.squares = 5\n{ONE}{JAIL}, {{ at = 2, deck = 'a' }}]\n"
        "decks.a.cards = [{ go_to = 4 }]",
        ["sent here by a card that says to go straight here.", "go straight to square 4"],
        moves=1 + 3,
    ),
    case(
        "one that goes forward is a visit",
        f"board.squares = 5\n{ONE}{JAIL}, {{ at = 2, deck = 'a' }}]\n"
        "decks.a.cards = [{ advance_to = 4 }]",
        ["Nothing in this game sends a pawn here", "go forward to square 4"],
        moves=1 + 1,
    ),
    case(
        "the last try frees and fines, and the square where it ends may give a roll",
        f"board.squares = 4\n{ONE}"
        "square = [{ at = 2, hold = { tries = 2, fine = 5 } }, { at = 3, roll_again = true }]",
        ["You are free at try 2, for which you pay 5. Move by the roll that frees you."],
        cost=5,
        moves=4,
        turns=3,
    ),
    case(
        "a card for a square behind finishes",
        f"board.squares = 9\n{THREE}square = [{{ at = 4, deck = 'a' }}]\n"
        "decks.a.cards = [{ advance_to = 2 }]",
        ["go forward to square 2 (from square 2 on, go to the finish)"],
        moves=1,
    ),
    case(
        "or does nothing, where the exact roll is needed",
        f"board = {{ squares = 7, overshoot = 'stay' }}\n{THREE}"
        "square = [{ at = 4, deck = 'a' }]\ndecks.a.cards = [{ advance_to = 2 }]",
        ["(from square 2 on, stay where you are)"],
        moves=2,
    ),
    case(
        "all of a card counts",
        f"board.squares = 4\n{ONE}"
        "square = [{ at = 2, deck = 'a' }, { at = 3, miss_turns = 1 }]\n"
        "decks.a.cards = [{ move = 1, pay = 2, miss_turns = 2, roll_again = true }]",
        ["Do all that a card says, even if it moves you.", "roll, unless you must miss a turn."],
        cost=2,
        turns=1 + 3 + 1,
    ),
    case(
        "two reasons give one more roll",
        f"board.squares = 4\n{ONE}square = [{{ at = 2, deck = 'a', roll_again = true }}]\n"
        "decks.a.cards = [{ roll_again = true }]",
        ["However often a move tells you to roll again, you get one more roll."],
        turns=2,
    ),
    case(
        "entering a ring passes no start",
        f"board = {{ squares = 3, start = 0, laps = 1, overshoot = 'wrap' }}\n{ONE}"
        "money.pass_start = 5",
        ["Entering the board doesn't count.", "but not on entering the board"],
        moves=4,
        cost=-5,
    ),
    case(
        "a portal to the start is no lap, and earns nothing",
        f"board.squares = 4\nboard.laps = 1\n{RING}{ONE}money.pass_start = 5\n"
        'portal = [{ from = 4, to = 1, chance = "1/2" }]',
        ["never completes or undoes a lap.", "never counts for that."],
        moves=2 * 3 + 1,
        cost=-5,
    ),
    case(
        "the last lap ends on the start, which doesn't act",
        f"board.squares = 4\nboard.laps = 1\n{RING}{THREE}square = [{{ at = [1, 3], money = 9 }}]",
        ["The last lap ends there at once, and no square does anything."],
        moves=2,
        cost=0,
    ),
    case(
        "going back undoes a lap",
        f"board.squares = 5\nboard.laps = 2\n{RING}{THREE}square = [{{ at = 2, move = -2 }}]",
        ["Going back past square 1 undoes a lap."],
        moves=4,  # to 4, 2 and back to 5, 3, and the start a second time
    ),
    case(
        "x3 counts three squares",
        'board.squares = 20\ndie.weights = { "red x3" = 1 }\ngroups.red.squares = [2, 5, 9, 12]',
        ["With x3, count 3 squares of that colour.", "before that, go to the finish."],
        moves=2,
        **{"square_after.1": 9},
    ),
    case(
        "a named square is reached on any way",
        "board.squares = 9\ndie.weights = { red = 1 }\ngroups.red.squares = [3]\n"
        "square = [{ at = 1, next = 6 }]",
        ["When you are told which square to go to, go there whichever way it lies on."],
        **{"square_after.1": 3},
    ),
    case(
        "of two jumps the first counts",
        "board.squares = 20\ndie.faces = [1, 2]\n"
        'square = [{ at = 1, jumps = { "2" = 9, "1-2" = 5 } }]',
        ["a roll of 2 takes you to 9, or else a roll of 1 or 2 takes you to 5"],
        **{"square_after.1": 7},
    ),
    case(
        "entering is landing",
        f"board = {{ squares = 9, start = 0 }}\n{TWO}turn = {{ enter_on = 2, enter_at = 5 }}\n"
        "square = [{ at = 5, money = 3 }]",
        ["With that roll, land on square 5."],
        cost=-3,
        moves=3,
    ),
    case(
        "money doesn't win in a hole",
        f"board.squares = 4\n{ONE}money = {{ start = 1, win_at = 5 }}\n"
        "square = [{ at = 2, money = 9, hole = true }]",
        ["5 money or more, unless that move puts you out"],
        finish=0,
    ),
    case(
        "nobody finishes broke",
        f"board.squares = 2\n{ONE}money = {{ start = 0, square_cost = 1 }}\nplayers.count = 2",
        ["you are out of the game, wherever the move ends.", "Being the last one left doesn't win"],
        finish_before_bankruptcy=0,
        **{"seat_wins.2": 0},
    ),
    case(
        "a blocked pawn misses no turn, and its square doesn't act",
        # Seat 1 waits on 3 in rounds 2 and 3. Seat 2 is blocked until that pawn has won.
        f"board.squares = 5\n{TWO}players = {{ count = 2, meet = 'block' }}\n"
        "square = [{ at = 3, miss_turns = 2 }]",
        ["neither square does anything.", "You miss no turns for that move."],
        meetings=3,
    ),
    case(
        "a displaced pawn is free",
        # Seat 2 takes the jail from seat 1, which comes straight back, and so on until one is out.
        "board.squares = 4\ndie.faces = [2]\nplayers = { count = 2, meet = 'send_back' }\n"
        "money = { start = 2, square_cost = 1 }\nsquare = [{ at = 3, hold = { tries = 9 } }]",
        ["is no longer held.", "If you go broke with the move, no pawn is moved."],
        meetings=3,
    ),
    case(
        "pawns don't meet in a well",
        f"board.squares = 5\n{TWO}players = {{ count = 2, meet = 'send_back' }}\n"
        "square = [{ at = 3, hold = { until_replaced = true } }]",
        ["None of this happens on the finish, on square 1 or 3"],
        meetings=0,
        rounds=2,
    ),
    case(
        "a lone pawn in a well has lost",
        f"board.squares = 5\n{TWO}square = [{{ at = 3, hold = {{ until_replaced = true }} }}]",
        ["the game is over, and nobody wins."],
        finish=0,
        moves=1,
    ),
    case(
        "a start that is an ending",
        'flowchart = { endings = ["A"], nodes.A = { else = "A" } }',
        ["Starting at A doesn't count.", "Always, go to A."],
        moves=1,
    ),
    case(
        "a flowchart that is won by money",
        'flowchart.nodes.A = { else = "A", reward = 2 }\nmoney = { start = 0, win_at = 5 }',
        ["Each turn is one move. At A: Always, stay, and collect 2.", "with 5 money or more"],
        moves=3,
    ),
    case(
        "a die of 66 sides",
        "rules.turn = '''tally('x', roll(66))\nend()'''",
        ["a roll of a die with 66 sides", "Nobody wins, and the game is over."],
        **{"total.x": 33.5},
    ),
    case(
        "a d66, and a roll that keeps",
        "rules.turn = '''tally('x', roll('d66') + roll('2d2kh'))\nend()'''",
        ["read as tens and ones", "kh keeps the highest"],
        **{"total.x": 38.5 + 1.75},
    ),
    case(
        "a chain rolls once",
        "rules.turn = '''if 2 <= roll('d6') <= 3: win()\nlose()'''",
        ["If 2 is at most a roll of d6 and that same value is at most 3:"],
        wins=1 / 3,
    ),
    case(
        "`or` gives a value",
        "rules.turn = '''a = 0\ntally('x', a or 5)\nend()'''",
        ["the first of a and 5 that is not 0, no or empty, or else the last"],
        **{"total.x": 5},
    ),
    case(
        "`not` governs one clause",
        "rules.turn = '''a = 1\nif not a > 0 and a > 5: lose()\nwin()'''",
        ["If (it is not so that a is more than 0) and a is more than 5:"],
        wins=1,
    ),
    case(
        "tests are numbers, and remainders aren't negative",
        "rules.turn = '''a = -1\ntally('x', a % 4 + (a < 0))\nend()'''",
        ["that of \u22121 \u00f7 4 is 3", "whatever is true count as 1"],
        **{"total.x": 4},
    ),
    case(
        "a name may hold a winner, or an ending",
        "players.count = 2\nrules.turn = '''who = opponent\nwhy = 'Late'\nwin(why, who)'''",
        ["The winner is who, and the game is over. The ending is named by why."],
        **{"seat_wins.2": 1, "ends_at.Late": 1},
    ),
    case(
        "a player's aim",
        "rules.turn = '''tally(choose('gold', 'dust'))\nend()'''\nplay.aim.maximize = 'total.gold'",
        ["make the total of \u201cgold\u201d as high as you can", "the total that is named by"],
        **{"total.gold": 1},
    ),
]


@pytest.mark.parametrize(("source", "sentences", "figures"), CASES)
def test_a_sentence_and_the_play_that_it_tells_of(source, sentences, figures):
    loaded = game(source)
    for sentence in sentences:
        assert sentence in text(loaded)
    assert autotune.analyze(loaded, list(figures)).metrics == close(figures, abs=1e-9)


def test_a_ride_that_takes_a_turn_is_not_said_to_come_first():
    board = "board = { squares = 5, portal_takes_turn = true }\nportal = [{ from = 2, to = 4 }]\n"
    assert "before anything" not in text(game(f"{board}square = [{{ at = 2, money = 1 }}]"))


def test_monopoly_is_told_by_its_names():
    rules = text(autotune.load_game(GAMES / "monopoly_jail.toml"))
    assert "On 31 (Go To Jail): go straight to 11 (Jail)." in rules
    assert "for 3 rolls of doubles in a row. Otherwise you are just visiting." in rules
    assert "go forward to square 25 (Illinois Avenue)" in rules
    assert not re.search(r"snake|ladder|square 11(?! \(Jail)|Go To Jail \(31", rules)


def test_a_range_with_a_step_and_an_ending_in_a_name():
    path = WORDS / "rulebook.toml"
    rules = text(autotune.load_game(path))
    assert "For each i in the numbers 2, 4, 6, 8 and 10:" in rules
    assert "You lose, and the game is over. The ending is named by why." in rules
    assert metrics(path, "total.gold") == close(2 + 4 + 6 + 8 + 10)


def counted_out(words):
    """The numbers that a player would take these words to mean."""
    numbers = [int(one) for one in re.findall(r"-?\d+", words.replace("\u2212", "-"))]
    if "and so on" in words or "from" in words:
        step = numbers[1] - numbers[0] if "and so on" in words else 1
        return [*range(numbers[0], numbers[-1], step), numbers[-1]]
    return numbers


def test_a_written_range_is_told_in_full():
    for ends in product((-3, 0, 2, 30), (-20, 0, 3, 11), (-4, -1, 1, 2)):
        assert counted_out(said(ast.parse(f"range{ends}").body[0].value)) == list(range(*ends))


def results_of(words, every):
    named = set()
    for low, high in re.findall(r"(\d+)(?:(?:-| to )(\d+))?", words):
        named |= set(range(int(low), int(high or low) + 1))
    return named or every


def first_move(lines):
    """By outcome, the chance that a player has who follows a heading and the lines below it."""
    heading, *ways = lines
    count, sides = re.search(r"(?i)roll (?:a )?(\d*)d(\d+)", heading).groups()
    rolls = list(map(sum, product(range(1, int(sides) + 1), repeat=int(count or 1))))
    left, chances = set(rolls), Counter()
    for way in ways:
        when, outcome = re.fullmatch(r"On (.*?), ((?:go|stay).*)\.", way).groups()
        own = results_of(when, set(left))
        left -= own
        chances[outcome] += Fraction(sum(roll in own for roll in rolls), len(rolls))
    assert not left
    return chances


def turn_of(loaded):
    return [
        line.text for title, lines in rulebook(loaded) if title == "Your turn" for line in lines
    ]


@pytest.mark.parametrize("seed", range(12))
def test_a_flowchart_played_by_its_words(seed):
    random = Random(seed)
    cut = random.randint(3, 8)
    keys = random.choice(
        [
            (f"2-{cut}", f"{cut + 1}, 12", "else"),
            (f"{cut}/20", "25%", "else"),
            ("1/6", "1/2", "1/3"),
        ]
    )
    costs = [random.randint(1, 9) for _ in range(3)]
    arrows = [{"to": to, "cost": cost} for to, cost in zip("XYZ", costs, strict=True)]
    nodes = {"A": dict(zip(keys, arrows, strict=True)) | {"cost": 10}, "Y": {"reward": 30}}
    chart = {"flowchart": {"die": "2d6", "endings": list("XYZ"), "nodes": nodes}}
    cost = 0
    for outcome, chance in first_move(turn_of(game(chart))).items():
        to, verb, amount = re.fullmatch(r"go to (.), and (\w+) (\d+)", outcome).groups()
        assert metrics(chart, f"ends_at.{to}") == close(float(chance))
        cost += chance * int(amount) * (1 if verb == "pay" else -1)
    assert metrics(chart, "cost") == close(float(cost), abs=1e-9)


@pytest.mark.parametrize("start", [1, 4, 7])
def test_a_flower_played_by_its_words_and_its_picture(start):
    ways = {"2-3": "N", "4": "NE", "5-6": "SE", "7": "S", "8-10": "SW", "else": "NW"}
    flower = {"die": "2d6", "hexes": [["a", "b"], ["c", "d", "e"], ["f", "g"]], "start": start}
    source = {"flower": flower | {"directions": ways, "endings": list("abcdefg")}}
    loaded = game(source)
    middles = middles_of(loaded)
    up = middles[3] - middles[4]
    right = (middles[6] + middles[7]) / 2 - middles[4]

    def hex_at(point):
        return next((at for at, middle in middles.items() if abs(middle - point) < 1), None)

    chances = Counter()
    for outcome, chance in first_move(turn_of(loaded)[:-1]).items():
        step = up if "up" in outcome else -up
        if " and " in outcome:
            step = step / 2 + (right if "right" in outcome else -right)
        to = hex_at(middles[start] + step)
        if not to:  # the far end of the same line
            to = start
            while behind := hex_at(middles[to] - step):
                to = behind
        chances[to] += chance
    for to, chance in chances.items():
        assert metrics(source, f"ends_at.{to}") == close(float(chance))

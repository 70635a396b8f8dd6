"""Playtest sheets of known truth. Each game is played here in plain Python, and not by autotune."""

from random import Random

from autotune.playtests.sheet import PlayedGame, PlayedTurn, PlaytestSheet, TurnLog

LOCK = """
numbers.luck = 0.2
[rules]
turn = '''
if chance(luck):
    win()
'''
"""
PIG = """# Pig, for an evening.
name = "Pig to 30"

[numbers]
nerve = 10  # a guess

[players]
count = 2

[players.counters]
score = 0

[rules]
turn = '''
pot = 0
while True:
    face = roll("d6")
    if face == 1:
        tally("busts")
        end_turn()
    pot += face
    if score + pot >= 30:
        win()
    if choose("roll", "hold") == "hold":
        score += pot
        end_turn()
'''

[play]
style = "steady"

[play.styles]
steady = '"hold" if pot >= nerve else "roll"'
"""
DEALER = """
numbers.six = 0.3
counters = { loaded = 0, face = 0 }
[rules]
turn = '''
if chance(0.1):
    loaded = 1 - loaded
face = 6 if chance(six if loaded else 1 / 6) else roll(5)
'''
"""
RACE = """
board.squares = 30
players.count = 3
portal = [{ from = 4, to = 14 }, { from = 27, to = 8 }]
"""
FIRST_ROW = 2  # under the headings


def of_games(games):
    rows = (game._replace(row=row) for row, game in enumerate(games, FIRST_ROW))
    return PlaytestSheet("sheet.csv", games=tuple(rows))


def _of_logs(logs):
    rows = iter(range(FIRST_ROW, 10**9))
    numbered = [tuple(turn._replace(row=next(rows)) for turn in log) for log in logs]
    named = (TurnLog(str(name), turns) for name, turns in enumerate(numbered, 1))
    return PlaytestSheet("sheet.csv", logs=tuple(named))


def lock_games(count, seed, luck=0.2, patience=None, most=10**9):
    """With `patience`, each table gives up after some turns between those two."""
    dice = Random(seed)
    games = []
    for _ in range(count):
        turns = 1
        while dice.random() >= luck and turns < most:
            turns += 1
        limit = dice.randint(*patience) if patience else turns
        games.append(PlayedGame(0, {"turns": min(turns, limit)}, {}, is_finished=turns <= limit))
    return of_games(games)


def _pig_turns(dice, nerve, mistakes):
    """Each with the mover's score, its rolls, whether it was lost, and whether it won."""
    scores = [0, 0]
    for turn in range(10**9):
        seat = turn % 2
        pot = rolls = 0
        while True:
            rolls += 1
            face = dice.randint(1, 6)
            pot = 0 if face == 1 else pot + face
            if scores[seat] + pot >= 30:
                yield scores[seat], rolls, False, True
                return
            holds = dice.random() < 0.5 if dice.random() < mistakes else pot >= nerve
            if face == 1 or holds:
                break
        scores[seat] += pot
        yield scores[seat], rolls, face == 1, False


def pig_games(count, seed, nerve=10, mistakes=0.0, gaps=0.0, seconds=None):
    """With `gaps`, the sheet has every column, and that share of its cells is empty."""
    dice = Random(seed)
    games = []
    for _ in range(count):
        _, rolls, busts, _ = zip(*_pig_turns(dice, nerve, mistakes), strict=True)
        turns = len(rolls)
        lengths = {"turns": turns}
        tallies = {}
        seats = (2 - turns % 2,)
        if gaps:
            lengths |= {"rounds": (turns + 1) // 2, "moves": sum(rolls)}
            lengths = {name: one for name, one in lengths.items() if dice.random() >= gaps}
            tallies = {"busts": sum(busts)} if dice.random() >= gaps else {}
            seats = seats if dice.random() >= gaps else None
        minutes = seconds and seconds * sum(rolls) / 60
        games.append(PlayedGame(0, lengths, tallies, minutes, seats))
    return of_games(games)


def pig_logs(count, seed, nerve=10, mistakes=0.0, gaps=0.2):
    dice = Random(seed)
    return _of_logs(
        [
            PlayedTurn(0, {} if dice.random() < gaps else {"score": score}, "win" if won else None)
            for score, _, _, won in list(_pig_turns(dice, nerve, mistakes))
        ]
        for _ in range(count)
    )


def dealer_logs(count, seed, six=0.3, turns=60, gaps=0.2):
    dice = Random(seed)
    logs = [[] for _ in range(count)]
    for log in logs:
        is_loaded = False
        for _ in range(turns):
            is_loaded ^= dice.random() < 0.1
            face = 6 if dice.random() < (six if is_loaded else 1 / 6) else dice.randint(1, 5)
            log.append(PlayedTurn(0, {} if dice.random() < gaps else {"face": face}))
    return _of_logs(logs)


def race_games(count, seed, snake=8):
    """`snake` is where the portal on 27 leads."""
    dice = Random(seed)
    games = []
    for _ in range(count):
        squares = [1, 1, 1]
        turns = 0
        while max(squares) < 30:
            square = squares[turns % 3] + dice.randint(1, 6)
            squares[turns % 3] = {4: 14, 27: snake}.get(square, square)
            turns += 1
        games.append(PlayedGame(0, {"rounds": (turns + 2) // 3}, {}, seats=((turns - 1) % 3 + 1,)))
    return of_games(games)

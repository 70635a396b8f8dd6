"""Small games, and short ways to write their sheets."""

from dataclasses import replace
from functools import cache

from autotune.playtests.sheet import PlayedGame, PlayedTurn, PlaytestSheet, TurnLog
from tests.helpers import REFERENCE, game

LOCK = (REFERENCE / "playtests" / "lock.toml").read_text(encoding="utf-8")
DEALER = (REFERENCE / "playtests" / "dealer.toml").read_text(encoding="utf-8")
CLIMB = """
counters.height = 0
rules.turn = '''
height += roll(2)
if height >= 20:
    win()
'''
"""
RACE = """
board.squares = 7
die.faces = [1, 2]
square = [{ at = 4, hole = true }]
players.count = 3
"""


def played(turns=None, tallies=None, **rest):
    lengths = {"turns": turns} | {name: rest.pop(name, None) for name in ("rounds", "moves")}
    written = {name: length for name, length in lengths.items() if length is not None}
    return PlayedGame(0, written, tallies or {}, **rest)


def of_logs(counter, *logs, ending=None):
    """Each log has a value, or None, for each turn."""
    found = []
    row = 2
    for number, values in enumerate(logs, 1):
        cells = [{} if value is None else {counter: float(value)} for value in values]
        turns = [PlayedTurn(row + at, one) for at, one in enumerate(cells)]
        turns[-1] = turns[-1]._replace(ending=ending)
        found.append(TurnLog(str(number), tuple(turns)))
        row += len(turns)
    return PlaytestSheet("s.csv", logs=tuple(found))


def too_large(source):
    """It can only be played."""
    return replace(game(source), most_positions=2)


@cache
def races():
    """Every way that RACE can go: the square after each turn, the rounds, and who wins."""

    def go_on(squares, seat, history, rounds):
        if set(squares) == {4}:
            yield history, rounds, ()
        elif squares[seat] == 4:
            yield from go_on(squares, (seat + 1) % 3, history, rounds + (seat == 0))
        else:
            for face in (1, 2):
                square = min(squares[seat] + face, 7)
                so_far = (*history, square), rounds + (seat == 0)
                if square == 7:
                    yield *so_far, (seat + 1,)
                else:
                    after = (*squares[:seat], square, *squares[seat + 1 :])
                    yield from go_on(after, (seat + 1) % 3, *so_far)

    return list(go_on((1, 1, 1), 0, (), 0))


def chance_of_a_race(is_such):
    return sum(0.5 ** len(race[0]) for race in races() if is_such(*race))

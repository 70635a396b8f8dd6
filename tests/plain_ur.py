"""The race of `tests/faults/slow/ur_three.toml`, by value iteration in numpy alone."""

from itertools import combinations_with_replacement

import numpy as np

HOME, SAFE, AGAIN, SHARED = 15, 8, (4, 8, 14), range(5, 13)
ROLLS = np.array([1, 4, 6, 4, 1]) / 16


def _sides(pieces):
    """Each way for one player's pieces to stand, with its number. The start is the first."""
    ways = combinations_with_replacement(range(HOME + 1), pieces)
    legal = (way for way in ways if all(way.count(at) == 1 for at in way if 0 < at < HOME))
    return {way: number for number, way in enumerate(legal)}


def _moved(way, start, to):
    rest = list(way)
    rest.remove(start)
    return tuple(sorted([*rest, to]))


def moves_of(pieces):
    """By roll from 1, piece and position: where the value after that move is. And after no move.

    The values lie in a row: the mover's in each position, then the other's, then a sure win.
    """
    sides = _sides(pieces)
    holds = np.array([[at in way for at in range(HOME + 1)] for way in sides])
    captured = np.array(
        [
            [sides[_moved(way, at, 0)] if at in way and at in SHARED else side for at in range(16)]
            for way, side in sides.items()
        ]
    )
    shared, playing = holds[:, SHARED].astype(int), np.arange(len(sides)) < len(sides) - 1
    mine, theirs = np.nonzero((shared @ shared.T == 0) & playing & playing[:, None])
    count = len(mine)
    number = np.full((len(sides), len(sides)), -1)
    number[mine, theirs] = np.arange(count)
    passed = count + number[theirs, mine]
    moves = np.empty((4, pieces, count), np.intp)
    for roll in range(1, 5):
        for piece in range(pieces):
            ends = [min(way[piece] + roll, HOME) for way in sides]
            afters = [sides.get(_moved(way, way[piece], way[piece] + roll), -1) for way in sides]
            to, after = np.array(ends)[mine], np.array(afters)[mine]
            other = captured[theirs, to]
            move = np.where(np.isin(to, AGAIN), number[after, other], count + number[other, after])
            move[after == len(sides) - 1] = 2 * count
            move[(after < 0) | ((to == SAFE) & holds[theirs, SAFE])] = -1
            moves[roll - 1, piece] = move
        # A piece that can't move repeats another's move, or passes if none can.
        some = moves[roll - 1].max(axis=0)
        moves[roll - 1] = np.where(
            moves[roll - 1] < 0, np.where(some < 0, passed, some), moves[roll - 1]
        )
    return moves, passed


def first_player_wins(moves, passed, settled=1e-12):
    wins = np.full(len(passed), 0.5)
    while True:
        values = np.concatenate([wins, 1 - wins, [1]])
        before, wins = wins, ROLLS[0] * values[passed]
        for chance, options in zip(ROLLS[1:], moves, strict=True):
            wins += chance * values[options].max(axis=0)
        if np.abs(wins - before).max() < settled:
            return wins[0]

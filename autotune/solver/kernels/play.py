"""Playing games with random rolls."""

from autotune.core.chain import Floats, Ints
from autotune.core.jit import hot, inner
from autotune.core.random import Seed, uniform

MOVES, TURNS, COST, LAST_STATE, BROKE_AT = range(5)
ROUNDS, TABLE_MOVES, WINNER, LEAD_CHANGES = range(4)


@inner
def _roll(seed: Seed, low: int, high: int, keep: Floats, alias: Ints) -> int:
    """Draw one of a state's rows by Walker's alias method."""
    draw = uniform(seed) * (high - low)
    row = low + int(draw)
    other = alias[row]
    return row if draw - int(draw) < keep[row] else int(other)


@hot
def fill_aliases(first: Ints, keep: Floats, alias: Ints) -> None:
    """Turn each row's chance, times its state's number of rows, into the alias tables."""
    for state in range(len(first) - 1):
        end = first[state + 1]
        large = first[state]
        for row in range(first[state], end):
            small = row
            while keep[small] < 1.0 - 1e-15 and alias[small] == small:
                while large < end and keep[large] <= 1.0:
                    large += 1
                if large == end:
                    break
                alias[small] = large
                keep[large] -= 1.0 - keep[small]
                small = large


@hot
def play_alone(
    seed: Seed,
    first: Ints,
    target: Ints,
    keep: Floats,
    alias: Ints,
    money: Ints,
    turns: Ints,
    start: int,
    purse: int,
    longest: int,
    games: Ints,
) -> None:
    """Play on past bankruptcy, and note the move in which it came."""
    for game in range(len(games)):
        state, moves, taken, spent, broke_at = start, 0, 0, 0, 0
        while first[state] < first[state + 1] and moves < longest:
            row = _roll(seed, first[state], first[state + 1], keep, alias)
            state = target[row]
            moves += 1
            taken += turns[row]
            spent -= money[row]
            if spent > purse and not broke_at:
                broke_at = moves
        games[game, MOVES], games[game, TURNS], games[game, COST] = moves, taken, spent
        games[game, LAST_STATE], games[game, BROKE_AT] = state, broke_at


@hot
def play_table(
    seed: Seed,
    first: Ints,
    target: Ints,
    keep: Floats,
    alias: Ints,
    turns: Ints,
    rank: Ints,
    won: Ints,
    start: int,
    longest: int,
    seats: Ints,
    games: Ints,
) -> None:
    """Seats take turns until one wins or all are out. A rank below 0 can't lead."""
    for game in range(len(games)):
        for seat in range(len(seats)):
            seats[seat, 0], seats[seat, 1] = start, 1  # its state, and its next round
        rounds, moves, winner, changes, leader, playing = 0, 0, -1, 0, -1, len(seats)
        while playing and winner < 0 and moves < longest:
            rounds += 1
            for seat in range(len(seats)):
                while seats[seat, 1] == rounds and winner < 0 and moves < longest:
                    state = seats[seat, 0]
                    row = _roll(seed, first[state], first[state + 1], keep, alias)
                    state = seats[seat, 0] = target[row]
                    seats[seat, 1] += turns[row]
                    moves += 1
                    if won[state]:
                        winner = seat
                    elif first[state] == first[state + 1]:
                        seats[seat, 1] = 0
                        playing -= 1
                    best, ahead = -1, -1
                    for other in range(len(seats)):
                        if rank[seats[other, 0]] >= best:
                            ahead = other if rank[seats[other, 0]] > best else -1
                            best = rank[seats[other, 0]]
                    if ahead >= 0 and ahead != leader:
                        leader = ahead
                        changes += 1
        games[game, ROUNDS], games[game, TABLE_MOVES] = rounds, moves
        games[game, WINNER], games[game, LEAD_CHANGES] = winner, changes

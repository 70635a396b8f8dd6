"""Playing games with random rolls."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from autotune.core.chain import Floats, Ints
from autotune.core.jit import hot, inner
from autotune.core.random import Seed, fill_bits, uniform

Small = NDArray[np.int32]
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


class Wheels(NamedTuple):
    """A wheel of 2**bits slots for each state, so that a random byte picks most moves.

    A row has as many whole slots as its chance covers. The spare slots hold -1, and the alias
    tables share them out. After the chain's rows comes one for each state, which rests there.
    """

    bits: int
    slots: Small
    wheel: Small  # by row: the first slot of the state that it leads to
    first: Ints
    keep: Floats
    alias: Ints


@hot
def fill_slots(first: Ints, whole: Ints, bits: int, slots: Small) -> None:
    for state in range(len(first) - 1):
        slot, end = state << bits, (state + 1) << bits
        for row in range(first[state], first[state + 1]):
            for _ in range(whole[row]):
                slots[slot] = row
                slot += 1
        for spare in range(slot, end):
            slots[spare] = -1 if first[state] < first[state + 1] else len(whole) + state


@inner
def _spin(seed: Seed, wheels: Wheels, draws: NDArray[np.uint8], took: Small, count: int) -> None:
    """One move in each game. No game waits for another's lookups, so they overlap."""
    mask = np.uint32((1 << wheels.bits) - 1)
    for i in range(count):
        wheel = np.uint32(wheels.wheel[np.uint32(took[i])])  # unsigned: no test for wrapping
        row = wheels.slots[wheel + (draws[i] & mask)]
        if row < 0:
            state = np.int64(wheel) >> wheels.bits
            low, high = wheels.first[state], wheels.first[state + 1]
            row = _roll(seed, low, high, wheels.keep, wheels.alias)
        took[i] = row


@hot
def play_alone(
    seed: Seed,
    wheels: Wheels,
    money: Ints,
    turns: Ints,
    start: int,
    purse: int,
    longest: int,
    words: Seed,
    draws: NDArray[np.uint8],
    took: Small,
    moves: Small,
    own: Small,
    games: Ints,
    low: int,
    high: int,
) -> None:
    """Play the games from `low` to `high`, many abreast, into their columns of `games`.

    A game goes on past bankruptcy, and notes the move in which it came. `draws` is a view of
    `words`. `money` and `turns` are empty if every move is free and takes one turn.
    """
    rows = len(wheels.keep)
    for batch in range(low, high, len(took)):
        count, done = min(len(took), high - batch), 0
        for i in range(count):
            took[i], moves[i], own[i] = rows + start, 0, batch + i
        while count and done < longest:
            for _ in range(min(8, longest - done)):
                fill_bits(seed, words, (count + 7) // 8)
                _spin(seed, wheels, draws, took, count)
                done += 1
                for i in range(count):
                    moves[i] += took[i] < rows
                for i in range(count if len(money) else 0):
                    row, game = np.uint32(took[i]), np.uint32(own[i])
                    games[TURNS, game] += turns[row]
                    games[COST, game] -= money[row]
                    if games[COST, game] > purse and not games[BROKE_AT, game]:
                        games[BROKE_AT, game] = done
            playing = np.uint64(0)
            for i in range(count):
                state = np.uint32(wheels.wheel[np.uint32(took[i])] >> wheels.bits)
                games[MOVES, np.uint32(own[i])] += moves[i]
                games[LAST_STATE, np.uint32(own[i])] = state
                took[playing], own[playing], moves[i] = took[i], own[i], 0
                playing += np.uint64(wheels.first[state] < wheels.first[state + np.uint32(1)])
            count = int(np.int64(playing))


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

"""Walking the rows of a Chain with random rolls."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from autotune.core.arrays import Floats, Ints, SmallInts
from autotune.core.jit import hot, inner
from autotune.core.random import Seed, fill_bits, uniform
from autotune.core.records import Table

_MOVES_AT_A_GO = 8  # before the games that are over make room


@dataclass
class Solo:
    """One pawn's game, in which money never runs out."""

    moves: int
    last: int  # state
    total: int  # of the amounts
    peak: int  # of that total, on the way


@inner
def roll(seed: Seed, low: int, high: int, keep: Floats, alias: Ints) -> int:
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
    slots: SmallInts
    wheel: SmallInts  # by row: the first slot of the state that it leads to
    first: Ints
    keep: Floats
    alias: Ints


@hot
def fill_slots(first: Ints, whole: Ints, bits: int, slots: SmallInts) -> None:
    for state in range(len(first) - 1):
        slot = state << bits
        end = (state + 1) << bits
        for row in range(first[state], first[state + 1]):
            for _ in range(whole[row]):
                slots[slot] = row
                slot += 1
        for spare in range(slot, end):
            slots[spare] = -1 if first[state] < first[state + 1] else len(whole) + state


@inner
def _spin(
    seed: Seed, wheels: Wheels, draws: NDArray[np.uint8], took: SmallInts, count: int
) -> None:
    """One move in each game. No game waits for another's lookups, so they overlap."""
    mask = np.uint32((1 << wheels.bits) - 1)
    for i in range(count):
        wheel = np.uint32(wheels.wheel[np.uint32(took[i])])  # unsigned: no test for wrapping
        row = wheels.slots[wheel + (draws[i] & mask)]
        if row < 0:
            state = np.int64(wheel) >> wheels.bits
            low = wheels.first[state]
            high = wheels.first[state + 1]
            row = roll(seed, low, high, wheels.keep, wheels.alias)
        took[i] = row


class Abreast(NamedTuple):
    """Room for the games that are played side by side."""

    words: Seed
    draws: NDArray[np.uint8]  # a view of `words`
    took: SmallInts  # the last row
    moves: SmallInts
    game: SmallInts


@hot
def play_alone(
    seed: Seed,
    wheels: Wheels,
    amounts: Ints,
    start: int,
    counted_from: int,
    longest: int,
    room: Abreast,
    games: Table[Solo],
) -> None:
    """Play each of `games`, many abreast. `amounts` is by row, or empty if none are wanted."""
    rows = len(wheels.keep)
    took = room.took
    moves = room.moves
    own = room.game
    for batch in range(0, len(games), len(took)):
        count = min(len(took), len(games) - batch)
        done = 0
        for i in range(count):
            took[i] = rows + start
            moves[i] = 0
            own[i] = batch + i
            games[batch + i].last = start
        while count and done < longest:
            for _ in range(min(_MOVES_AT_A_GO, longest - done)):
                fill_bits(seed, room.words, (count + 7) // 8)
                _spin(seed, wheels, room.draws, took, count)
                done += 1
                for i in range(count):
                    moves[i] += took[i] < rows
                for i in range(count if len(amounts) and done > counted_from else 0):
                    game = games[own[i]]
                    game.total += amounts[np.uint32(took[i])]
                    game.peak = max(game.peak, game.total)
            playing = np.uint64(0)
            for i in range(count):
                state = np.uint32(wheels.wheel[np.uint32(took[i])] >> wheels.bits)
                game = games[own[i]]
                game.moves = game.moves + moves[i]
                game.last = int(state)
                took[playing] = took[i]
                own[playing] = own[i]
                moves[i] = 0
                playing += np.uint64(wheels.first[state] < wheels.first[state + np.uint32(1)])
            count = int(np.int64(playing))

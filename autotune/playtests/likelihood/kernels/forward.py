"""The forward algorithm of a hidden Markov model (Rabiner, 1989), over only the likely states."""

from dataclasses import dataclass

from autotune.core.arrays import Floats, Ints, unsigned
from autotune.core.bundles import Bundle
from autotune.core.jit import hot, inline


@dataclass(frozen=True, eq=False)
class Forward(Bundle):
    """A game's whole turns, from position to position, and a sheet's rows."""

    start: int  # the position before the first turn
    first: Ints  # by position: where its turns begin
    target: Ints  # this and the next two are by turn
    chance: Floats
    shown: Floats  # and by column. NaN, here or in the next, fits anything
    written: Floats  # by row and column
    first_rows: Ints  # by log
    chances: Floats  # by row, given those before it. They begin at 0
    positions: Ints  # this and the next have two halves: what is believed, and room for the next
    weights: Floats
    slot: Ints  # room, by position. It is left at 0


@inline
def _fits(forward: Forward, turn: int, row: int) -> bool:
    fits = True
    for column in range(unsigned(forward.shown.shape[1])):
        fits &= not abs(forward.shown[turn, column] - forward.written[row, column]) > 0
    return fits


@inline
def _follow_log(forward: Forward, log: int) -> None:
    """As far as its first row that can't be."""
    positions = forward.positions
    weights = forward.weights
    half = len(positions) // 2
    believed = 1
    positions[0] = forward.start
    weights[0] = 1.0
    for row in range(unsigned(forward.first_rows[log]), unsigned(forward.first_rows[log + 1])):
        end = half
        total = 0.0
        for entry in range(unsigned(believed)):
            position = unsigned(positions[entry])
            turns = range(unsigned(forward.first[position]), unsigned(forward.first[position + 1]))
            for turn in turns:
                if not _fits(forward, turn, row):
                    continue
                target = unsigned(forward.target[turn])
                if not forward.slot[target]:
                    forward.slot[target] = end
                    positions[unsigned(end)] = target
                    weights[unsigned(end)] = 0.0
                    end += 1
                weight = weights[entry] * forward.chance[turn]
                weights[unsigned(forward.slot[target])] += weight
                total += weight
        for entry in range(unsigned(half), unsigned(end)):
            forward.slot[unsigned(positions[entry])] = 0
        if not total:
            return
        forward.chances[row] = total
        believed = end - half
        for entry in range(believed):
            positions[entry] = positions[half + entry]
            weights[entry] = weights[half + entry] / total


@hot
def follow(forward: Forward) -> None:
    for log in range(len(forward.first_rows) - 1):
        _follow_log(forward, log)

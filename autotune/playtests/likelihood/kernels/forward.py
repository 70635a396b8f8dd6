"""The forward algorithm of a hidden Markov model (Rabiner, 1989)."""

from autotune.core.arrays import Floats, Ints, unsigned
from autotune.core.jit import hot

_SMALL = 1e-30  # a belief is scaled up only below this, so that a row seldom waits for a division


@hot
def follow(matrices: Floats, kinds: Ints, first: Ints, room: Floats, chances: Floats) -> None:
    """Into `chances`, by row, as far as each log's first row that can't be.

    The `matrices` are by kind of row, and from position to position. Play starts from position 0.
    `kinds` are by row, `first` is by log, and `room` has two entries for each position.
    """
    positions = unsigned(matrices.shape[1])
    for log in range(len(first) - 1):
        for position in range(positions):
            room[position] = position == 0
            room[positions + position] = 0.0
        before = 1.0  # the sum of the belief
        for row in range(unsigned(first[log]), unsigned(first[log + 1])):
            kind = unsigned(kinds[row])
            for source in range(positions):
                belief = room[source]
                if belief:
                    for target in range(positions):
                        room[positions + target] += belief * matrices[kind, source, target]
            total = 0.0
            for position in range(positions):
                total += room[positions + position]
            if total <= 0:
                break
            chances[row] = total / before
            before = total
            for position in range(positions):
                room[position] = room[positions + position]
                room[positions + position] = 0.0
            if total < _SMALL:
                before = 1.0
                for position in range(positions):
                    room[position] /= total

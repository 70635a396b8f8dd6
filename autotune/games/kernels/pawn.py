"""All that the rules of a board need to know at a node, and how that is packed into its key."""

from typing import NamedTuple

from autotune.core.jit import inline

# The phases of a move, in order. A node is made only for those in which something can happen.
(
    RESTS,  # between moves. If a ride takes a turn, its chance is drawn here; else the die is
    ROLLS,  # such a ride was not taken
    LANDS,  # a portal may carry the pawn on
    ACTS,  # a card is drawn, or the square pushes the pawn on
    STOPS,  # the square pays, charges, holds or swallows it
    FALLEN,  # it lies in a hole
    MOVED,  # the move is over; this is never a node
) = range(7)

# A key's fields, from its lowest bit up. `limits.STATES` and `limits.WAIT` make them fit.
_SPOT_BITS = 23
_PHASE_BITS = 3
_STREAK_BITS = 7
_WAIT_BITS = 8
_PHASE = _SPOT_BITS
_SENT = _PHASE + _PHASE_BITS
_AGAIN = _SENT + 1
_STREAK = _AGAIN + 1
_WAIT = _STREAK + _STREAK_BITS
_STEPS = _WAIT + _WAIT_BITS
MOST_WAIT = (1 << _WAIT_BITS) - 1
MOST_STEPS = (1 << (63 - _STEPS)) - 1


class Spot(NamedTuple):
    square: int
    lap: int
    steps: int  # what a goose repeats
    sent: int  # by a portal or a card, not by walking


class Turn(NamedTuple):
    streak: int  # rolls in a row that earned another
    again: int  # this move has earned another
    missed: int  # turns that this move has cost so far
    tries: int  # which try in a hold comes next; 0 for a pawn that is free


class Pawn(NamedTuple):
    phase: int
    spot: Spot
    turn: Turn


@inline
def key_of(pawn: Pawn, square_bits: int) -> int:
    spot = pawn.spot
    turn = pawn.turn
    # Tries matter only before the roll, and missed turns only after it.
    wait = turn.tries if pawn.phase <= ROLLS else turn.missed
    return (
        spot.square
        | spot.lap << square_bits
        | pawn.phase << _PHASE
        | spot.sent << _SENT
        | turn.again << _AGAIN
        | turn.streak << _STREAK
        | wait << _WAIT
        | spot.steps << _STEPS
    )


@inline
def pawn_of(key: int, square_bits: int) -> Pawn:
    phase = key >> _PHASE & (1 << _PHASE_BITS) - 1
    wait = key >> _WAIT & MOST_WAIT
    square = key & (1 << square_bits) - 1
    lap = (key & (1 << _SPOT_BITS) - 1) >> square_bits
    streak = key >> _STREAK & (1 << _STREAK_BITS) - 1
    tries = wait if phase <= ROLLS else 0
    missed = wait - tries
    spot = Spot(square, lap, key >> _STEPS, key >> _SENT & 1)
    return Pawn(phase, spot, Turn(streak, key >> _AGAIN & 1, missed, tries))

"""Who wins with whom. An ending names one seat, and that seat's whole side wins."""

from collections.abc import Sequence

import numpy as np

from autotune.core.arrays import Flags, Ints
from autotune.core.words import listed
from autotune.process.seats import Players

Side = Sequence[int]  # the seats of a team, or of a player who is in none, from 0
Sides = Sequence[Side]


def sides_of(players: Players | None) -> Sides:
    return players.sides if players else [(0,)]


def side_of(sides: Sides, seat: int) -> Side:
    return next(side for side in sides if seat in side)


def seats_in_words(side: Side) -> str:
    """Such as "seat 2", or "seats 1 and 3"."""
    noun = "seats" if side[1:] else "seat"
    return f"{noun} {listed(str(seat + 1) for seat in side)}"


def wins_for(sides: Sides, seat: int, winners: Ints) -> Flags:
    """Of some games, each with its winning seat or NOBODY: those that this seat's side wins."""
    return np.isin(winners, side_of(sides, seat))

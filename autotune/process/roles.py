"""Who had which role when a game ended, and whether they won."""

from functools import cache
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints
from autotune.process.queries import RoleOf, WinsAs
from autotune.process.sides import wins_for
from autotune.rules.program import Program


class Appearances(NamedTuple):
    """Of one role."""

    games: Ints
    has_won: Flags  # by each of those


def roles_of_seats(seats: int) -> list[RoleOf]:
    return [RoleOf(seat=seat) for seat in range(1, seats + 1)]


class Cast:
    """Of some games that were played, or of some endings."""

    def __init__(self, program: Program, roles: Floats, winners: Ints) -> None:
        """`roles` has what `roles_of_seats` read, and `winners` a seat or NOBODY for each game."""
        seats = range(program.players)
        self._labels = program.labels
        self._roles = roles.astype(np.int32)  # this and the next are by seat and game
        self._has_won = np.array([wins_for(program.sides, seat, winners) for seat in seats])
        self._of_role = cache(self._find)

    def _find(self, role: str) -> Appearances:
        seats, games = np.nonzero(self._roles == self._labels.index(role))
        return Appearances(games, self._has_won[seats, games])

    def appearances(self, query: WinsAs) -> Appearances:
        """Of its role, in the games that it asks about."""
        games, has_won = self._of_role(query.role)
        if query.against is None:
            return Appearances(games, has_won)
        meet = (self._roles[:, games] == self._labels.index(query.against)).any(axis=0)
        return Appearances(games[meet], has_won[meet])

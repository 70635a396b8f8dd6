"""Who had which role when a game ended, and whether they won."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints
from autotune.process.queries import RoleOf, WinsAs
from autotune.process.sides import wins_for
from autotune.rules.program import Program


class Cast(NamedTuple):
    """Of some games that were played, or of some endings."""

    labels: Sequence[str]
    roles: Ints  # this and the next are by seat and game. A role is its number among the labels
    has_won: Flags

    def _holds(self, role: str) -> Flags:
        return np.asarray(self.roles == self.labels.index(role))

    def has(self, query: WinsAs) -> Flags:
        """The games with the roles that it asks about."""
        games = self._holds(query.role).any(axis=0)
        if query.against is not None:
            games &= self._holds(query.against).any(axis=0)
        return np.asarray(games)

    def wins(self, query: WinsAs) -> Flags:
        """Those of them that its role wins."""
        return np.asarray(self.has(query) & (self._holds(query.role) & self.has_won).any(axis=0))


def roles_of_seats(seats: int) -> list[RoleOf]:
    return [RoleOf(seat=seat) for seat in range(1, seats + 1)]


def cast_of(program: Program, roles: Floats, winners: Ints) -> Cast:
    """`roles` has what `roles_of_seats` read, and `winners` a seat or NOBODY for each game."""
    has_won = [wins_for(program.sides, seat, winners) for seat in range(program.players)]
    return Cast(program.labels, roles.astype(np.int32), np.array(has_won))

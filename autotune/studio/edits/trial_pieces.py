"""Giving a draft the pieces that a trial placed. Pinned pieces stay where they are now."""

from collections import Counter
from collections.abc import Sequence

from autotune.games.board import Board
from autotune.studio.pieces import Piece, full_species_of


def _distance(one: Piece, other: Piece) -> int:
    return abs(min(one.squares) - min(other.squares))


def merged(
    present: Sequence[Piece], offered: Sequence[Piece], pins: Sequence[str], board: Board
) -> list[Piece]:
    """A piece that has been pinned since the search takes the place of one of those offered."""

    def counted(pieces: Sequence[Piece]) -> Counter[str | None]:
        return Counter(full_species_of(one, board) for one in pieces)

    pinned = [one for one in present if one.name in pins]
    pinned_since = [one for one in pinned if one not in offered]
    taken = {at for one in pinned_since for at in one.squares}
    loose = [one for one in offered if one not in pinned and not one.squares & taken]
    most = counted(present) | counted(offered)
    for piece in pinned_since:
        species = full_species_of(piece, board)
        if counted(pinned + loose)[species] > most[species]:
            alike = (one for one in loose if full_species_of(one, board) == species)
            loose.remove(min(alike, key=lambda one: _distance(one, piece)))
    return pinned + loose

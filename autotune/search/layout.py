"""Where each kind of piece may lie on a given board."""

from collections.abc import Sequence

import numpy as np

from autotune.core.chain import Flags
from autotune.core.words import counted
from autotune.games.board import Board
from autotune.search.kernels.moves import MAY_EXIT, MAY_SIT, MAY_SPAN, Layout
from autotune.search.place import Kind, Place


def free_squares(board: Board, keep_clear: Sequence[int]) -> Flags:
    """All but the start, the finish, and the squares that the game's own pieces use."""
    free = np.ones(board.squares + 1, np.bool_)
    taken = [0, board.start, *keep_clear, *board.portals] + ([] if board.ring else [board.squares])
    taken += [portal.to for portals in board.portals.values() for portal in portals]
    taken += [at for at, s in board.special.items() if s.pieces or s.die or s.jumps]
    free[[at for at in taken if at <= board.squares]] = False
    return free


def _among(squares: Sequence[int] | None, size: int) -> Flags:
    return np.ones(size, np.bool_) if squares is None else np.isin(np.arange(size), squares)


def _allowed(kind: Kind, free: Flags, apart: Flags) -> Flags:
    size, direction = len(free), kind.species.direction
    allowed = np.zeros((3, size), np.bool_)
    allowed[MAY_SIT] = apart & _among(kind.where, size)
    allowed[MAY_EXIT] = free & _among(kind.to, size)
    allowed[MAY_SPAN] = _among(kind.lengths, size) if direction else False
    allowed[MAY_SPAN, 0] = not direction
    if direction and size <= 5_000:  # keep only the mouths that have an exit
        exits, spans = (allowed[row].astype(float) for row in (MAY_EXIT, MAY_SPAN))
        allowed[MAY_SIT] &= np.convolve(exits[::-direction], spans)[:size][::-direction] > 0
    return allowed


def lay_out(place: Place, board: Board) -> Layout:
    free = free_squares(board, place.keep_clear)
    needed = sum(kind.counts[0] * (1 + abs(kind.species.direction)) for kind in place.kinds)
    if needed > free.sum():
        problem = f"the pieces need {counted(needed, 'square')}, but only {free.sum()} are free."
        place.section.clash("", problem, "Place fewer, or keep fewer squares clear.")
    apart = free.copy()
    for _, at in board.pieces:
        apart[max(at - place.min_gap + 1, 0) : at + place.min_gap] = False
    allowed = np.array([_allowed(kind, free, apart) for kind in place.kinds])
    spots, spans = np.zeros((2, len(place.kinds), len(free)), np.int64)
    kinds = []
    for row, kind in enumerate(place.kinds):
        sits, lengths = (np.flatnonzero(allowed[row, what]) for what in (MAY_SIT, MAY_SPAN))
        if len(sits) < kind.counts[0]:
            problem = f"{kind.counts[0]} are to be placed, but only {len(sits)} squares suit them."
            kind.section.clash("", problem, "Place fewer, or widen `where`, `to` or `length`.")
        spots[row, : len(sits)], spans[row, : len(lengths)] = sits, lengths
        sizes = (len(kind.amounts), len(kind.chances), len(sits) or 1, len(lengths) or 1)
        kinds.append((kind.species.direction, *sizes, kind.species.lean))
    slots = [(row, i) for row, kind in enumerate(place.kinds) for i in range(kind.counts[-1])]
    return Layout(
        kind=np.array([row for row, _ in slots], np.int64),
        optional=np.array([i >= place.kinds[row].counts[0] for row, i in slots], np.bool_),
        kinds=np.array(kinds, np.int64),
        spots=spots,
        spans=spans,
        allowed=allowed,
        gap=place.min_gap,
    )

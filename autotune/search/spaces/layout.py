"""Where each part of a candidate may lie on a given board."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags
from autotune.core.records import table_of
from autotune.core.words import counted
from autotune.games.board import Board
from autotune.search.spaces.kernels.layout import (
    BLOCKED,
    MAY_EXIT,
    MAY_SIT,
    MAY_SPAN,
    MOUTH,
    Layout,
    Leeway,
)
from autotune.search.spaces.knobs import Parameter
from autotune.search.spaces.place import Kind, Placing
from autotune.search.spaces.ranges import ListedValues, values_of

_MOST_TO_CONVOLVE = 5_000  # squares; the time goes with their square


class Varied(NamedTuple):
    """The squares of a board that [vary] has a say in."""

    mouths: Sequence[int] = ()  # where the pieces lie that it moves
    exits: Sequence[int] = ()
    squares: Sequence[int] = ()  # whose keys it sets


def _fixed_pieces(board: Board, varied: Varied) -> tuple[list[int], list[int]]:
    """Where the game's own pieces lie that stay where they are, and all the squares they use."""
    mouths = Counter(at for at, portals in board.portals.items() for _ in portals)
    exits = Counter(portal.to for portals in board.portals.values() for portal in portals)
    pieces = Counter(at for at, square in board.special.items() if square.pieces)
    others = Counter(at for at, s in board.special.items() if not s.pieces and (s.die or s.jumps))
    others.update(set(varied.squares) - set(pieces) - set(others))
    moving = Counter(varied.mouths)
    used = (mouths + pieces + others - moving) + (exits - Counter(varied.exits))
    return list(mouths + pieces - moving), list(used)


def free_squares(board: Board, keep_clear: Sequence[int], varied: Varied | None = None) -> Flags:
    """All but the start, the finish, and the squares that the game's own pieces use."""
    free = np.ones(board.squares + 1, np.bool_)
    taken = [0, board.start, *keep_clear, *_fixed_pieces(board, varied or Varied())[1]]
    free[[at for at in taken if at <= board.squares]] = False
    free[board.squares] &= board.ring
    return free


def _among(squares: Sequence[int] | None, size: int) -> Flags:
    among = np.full(size, squares is None)
    among[[at for at in squares or () if at < size]] = True
    return among


def _allowed(kind: Kind, free: Flags, apart: Flags) -> Flags:
    size = len(free)
    direction = kind.species.direction
    allowed = np.zeros((MAY_SPAN + 1, size), np.bool_)
    allowed[MAY_SIT] = apart & _among(kind.where, size)
    allowed[MAY_EXIT] = free & _among(kind.to, size)
    allowed[MAY_SPAN] = _among(kind.lengths, size) if direction else False
    allowed[MAY_SPAN, 0] = not direction
    if direction and size <= _MOST_TO_CONVOLVE:  # keep only the mouths that have an exit
        exits, spans = (allowed[row].astype(float) for row in (MAY_EXIT, MAY_SPAN))
        allowed[MAY_SIT] &= np.convolve(exits[::-direction], spans)[:size][::-direction] > 0
    return allowed


def _allowed_by_kind(place: Placing, board: Board, varied: Varied) -> list[Flags]:
    free = free_squares(board, place.keep_clear, varied)
    needed = sum(kind.counts[0] * (1 + abs(kind.species.direction)) for kind in place.kinds)
    if needed > free.sum():
        problem = f"the pieces need {counted(needed, 'square')}, but only {free.sum()} are free."
        place.section.clash("", problem, "Place fewer, or keep fewer squares clear.")
    apart = free.copy()
    (mouths, ends) = _fixed_pieces(board, varied)
    for squares, gap, kept in (
        (mouths, place.gap.pieces, apart),
        (ends, place.gap.exits, apart),
        (ends, place.gap.exits, free),
    ):
        for at in squares:
            kept[max(at - gap + 1, 0) : at + gap] = False
    return [_allowed(kind, free, apart) for kind in place.kinds]


def _squares_of(parameter: Parameter, board: Board, varied: Varied) -> list[int]:
    """By its amount. It keeps clear of other pieces, unless the designer has put it there."""
    used = set(_fixed_pieces(board, varied)[1])
    squares = values_of(parameter.options)
    if parameter.takes == MOUTH:
        used |= {0} if board.ring else {0, board.squares}
    return [
        at if at not in used or index == parameter.own or len(squares) == 1 else BLOCKED
        for index, at in enumerate(squares)
    ]


def lay_out(
    place: Placing,
    parameters: Sequence[Parameter],
    reshaping: Sequence[bool],
    board: Board | None,
    varied: Varied,
) -> Layout:
    size = board.squares + 1 if board else 1
    allowed = _allowed_by_kind(place, board, varied) if board and place.kinds else []
    spots = []
    spans = np.zeros((len(allowed), size), np.int64)
    leeway = []
    for row, kind in enumerate(place.kinds):
        sits, lengths = (np.flatnonzero(allowed[row][what]) for what in (MAY_SIT, MAY_SPAN))
        if len(sits) < kind.counts[0]:
            problem = f"{kind.counts[0]} are to be placed, but only {len(sits)} squares suit them."
            kind.section.clash("", problem, "Place fewer, or widen `where`, `to` or `length`.")
        spots.append(sits.tolist())
        spans[row, : len(lengths)] = lengths
        leeway += [
            Leeway(
                kind=row,
                amounts=len(kind.amounts),
                chances=len(kind.chances),
                spots=len(sits) or 1,
                spans=len(lengths) or 1,
                direction=kind.species.direction,
                lean=kind.species.lean,
                optional=number >= kind.counts[0],
                takes=MOUTH,
            )
            for number in range(kind.counts[-1])
        ]
    pieces = len(leeway)
    for parameter, reshapes in zip(parameters, reshaping, strict=True):
        leeway.append(
            Leeway(
                kind=len(spots),
                amounts=len(parameter.options),
                takes=parameter.takes,
                unordered=isinstance(parameter.options, ListedValues),
                follows=parameter.follows,
                own=-1 if parameter.own is None else parameter.own,
                reshapes=reshapes,
            )
        )
        if board and parameter.takes:
            spots.append(_squares_of(parameter, board, varied))
    padded = np.zeros((len(spots), max([1, *map(len, spots)])), np.int64)
    for row, squares in enumerate(spots):
        padded[row, : len(squares)] = squares
    by_kind = np.array(allowed, np.bool_).reshape(-1, MAY_SPAN + 1, size)
    return Layout(table_of(Leeway, leeway), pieces, padded, spans, by_kind, *place.gap)

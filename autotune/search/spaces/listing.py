"""Every candidate of a small space."""

import math
from contextlib import suppress
from itertools import combinations, product

from autotune.core.clock import checkpoint
from autotune.core.errors import InputError
from autotune.search.spaces.scope import Scope
from autotune.search.spaces.shape import Candidate, Placed
from autotune.search.spaces.shapes import Shapes

Pieces = tuple[Placed, ...]


def every_candidate(shapes: Shapes, most: int) -> list[Candidate] | None:
    """Every different layout with every value, or None if there could be more than `most`."""
    scope = shapes.scope
    sizes = [len(parameter.options) for parameter in scope.parameters]
    if math.prod(sizes) > most:
        return None
    found: dict[object, Candidate] = {}
    for indices in product(*map(range, sizes)):
        checkpoint()
        with suppress(InputError):
            layouts = _layouts(shapes, indices, most // math.prod(sizes))
            if layouts is None:
                return None
            if indices != scope.in_order(indices) or scope.conditions.broken(indices):
                continue
            for pieces in layouts:
                candidate = Candidate(indices, pieces)
                found.setdefault(_identity(scope, candidate), candidate)
    return list(found.values())


def _identity(scope: Scope, candidate: Candidate) -> object:
    """Two entries of [place] may give the same piece, and so two candidates the same board."""
    pieces = (kind.words(*piece[1:]) + repr(kind.fixed) for kind, piece in scope.placed(candidate))
    return candidate.indices, *pieces


def _layouts(shapes: Shapes, indices: tuple[int, ...], most: int) -> list[Pieces] | None:
    if not shapes.scope.kinds:
        return [()]
    shape = shapes.of(indices)
    layout = shape.layout
    by_kind: list[list[Pieces]] = []
    size = 1
    for row, kind in enumerate(shapes.scope.place.kinds):
        first = layout.leeway["kind"].tolist().index(row)
        spots = layout.spots[row, : layout.leeway["spots"][first]].tolist()
        spans = layout.spans[row, : layout.leeway["spans"][first]].tolist()
        settings = len(kind.amounts) * len(kind.chances)
        size *= sum(math.comb(len(spots) * len(spans) * settings, count) for count in kind.counts)
        if settings > most or size > most:
            return None
        ways = [
            Placed(1, at, at + kind.species.direction * span, amount, chance)
            for at in spots
            for span in spans
            for amount in range(len(kind.amounts))
            for chance in range(len(kind.chances))
        ]
        groups = (group for count in kind.counts for group in combinations(ways, count))
        by_kind.append([group + (Placed(),) * (kind.counts[-1] - len(group)) for group in groups])
    every = (sum(groups, ()) for groups in product(*by_kind))
    return [pieces for pieces in every if shape.has_room_for(Candidate(indices, pieces))]

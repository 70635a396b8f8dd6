"""Candidates at random: a new one, a neighbour of one, or a legal one near an illegal one."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random

from autotune.core.errors import InputError
from autotune.core.random import Seed, new_seed
from autotune.core.records import table_over
from autotune.process.positions import TooLarge
from autotune.search.spaces.kernels import layout, neighbours
from autotune.search.spaces.kernels.layout import Part
from autotune.search.spaces.shape import Candidate, Placed
from autotune.search.spaces.shapes import Shapes

_MENDS = 200  # steps away from an illegal candidate
_AMOUNT_SHARE = 0.3  # of the steps to a neighbour, which change an amount and move nothing


def draw(shapes: Shapes, random: Random, from_own: bool) -> Candidate:
    """Raises InputError if the values drawn leave no room for the pieces."""
    scope = shapes.scope
    drawn = [random.randrange(len(parameter.options)) for parameter in scope.parameters]
    indices = scope.home.indices if from_own else scope.in_order(drawn)
    indices = scope.conditions.toward(indices, random)
    if scope.varies_squares:
        indices = _kept_apart(shapes, indices, random)
    fresh = _fitted(shapes, indices, None, random)
    if not (from_own and scope.start):
        return fresh
    # A piece that the goal needs and the start lacks has no square yet.
    each = zip(scope.home.pieces, fresh.pieces, strict=True)
    pieces = [new if own.on and not own.at else own for own, new in each]
    return _fitted(shapes, indices, pieces, random)


def neighbour(shapes: Shapes, candidate: Candidate, random: Random) -> Candidate:
    """One or two small changes away. It may be illegal, which scoring finds out."""
    with suppress(InputError):
        shape = shapes.of(candidate.indices)
        before = shape.cells(candidate)
        after = shape.cells(candidate)
        parts = table_over(Part, after)
        seed = _seed_from(random)
        if len(parts) and neighbours.step(
            seed, shape.layout, before, after, parts, _AMOUNT_SHARE, True
        ):
            return shape.candidate(after)
    with suppress(InputError):
        return draw(shapes, random, from_own=False)
    return candidate


def mended(shapes: Shapes, candidate: Candidate, random: Random) -> Candidate | None:
    """The first legal one on a random walk from here, if there is one soon."""
    for _ in range(_MENDS):
        try:
            candidate = _fitted(shapes, candidate.indices, candidate.pieces, random)
            with suppress(TooLarge):
                shapes.chain(candidate)
            return candidate
        except InputError:
            candidate = neighbour(shapes, candidate, random)
    return None


def _seed_from(random: Random) -> Seed:
    return new_seed(random.getrandbits(62))


def _fitted(
    shapes: Shapes, indices: tuple[int, ...], pieces: Sequence[Placed] | None, random: Random
) -> Candidate:
    """Fit the pieces to the game that these values give; or, given none, draw them."""
    scope = shapes.scope
    if not scope.kinds:
        return Candidate(indices, ())
    shape = shapes.of(indices)
    cells = shape.cells(Candidate(indices, tuple(pieces or scope.no_pieces)))
    parts = table_over(Part, cells)
    if not layout.make_room(_seed_from(random), shape.layout, parts, pieces is None):
        fix = "Place fewer, lower `min_gap`, or widen `where` and `length`."
        scope.place.section.clash("", "no way was found to fit all the pieces in.", fix)
    return shape.candidate(cells)


def _kept_apart(shapes: Shapes, indices: tuple[int, ...], random: Random) -> tuple[int, ...]:
    """Draw again each varied square that lies on another piece."""
    scope = shapes.scope
    rows = range(len(scope.kinds), len(scope.kinds) + len(indices))
    for _ in range(_MENDS):
        shape = shapes.of(indices)
        parts = table_over(Part, shape.cells(Candidate(indices, scope.no_pieces)))
        fit = [layout.fits(shape.layout, parts, row) for row in rows]
        if all(fit):
            break
        each = zip(indices, fit, scope.parameters, strict=True)
        indices = tuple(i if fits else random.randrange(len(p.options)) for i, fits, p in each)
    return indices

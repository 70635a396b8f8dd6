"""Where the parts of a candidate may lie, and how to make a candidate legal.

A candidate is a table of parts: first the pieces to place, then the values of [vary].
"""

from dataclasses import dataclass

from autotune.core.arrays import Flags, Ints
from autotune.core.bundles import Bundle
from autotune.core.jit import hot, inline, inner
from autotune.core.random import Seed, below, uniform
from autotune.core.records import Table

MAY_SIT, MAY_EXIT, MAY_SPAN = range(3)
NO_SQUARE, EXIT, MOUTH = range(3)  # what a part takes up
BLOCKED = -1
_FARTHEST = 2_000  # squares, and lengths, that a piece tries before it is shaken loose
_SHAKES = 2_000
_MOST_FITTINGS = 20_000_000  # pairs of parts compared, about 20 ms


@dataclass
class Part:
    """A value of [vary] has only an `amount`, and if it names a square, that as `at` and `to`."""

    on: int
    at: int
    to: int  # the same as `at`, but for a portal
    amount: int  # this and the next are indices into their ranges
    chance: int


@dataclass
class Leeway:
    """What one part may be."""

    kind: int = 0  # its row in the layout's arrays of squares
    amounts: int = 1  # this and the next three are how many there are to choose from
    chances: int = 1
    spots: int = 1
    spans: int = 1
    direction: int = 0  # of a portal
    lean: int = 0  # 1 if a later amount favours the player, -1 if not, else 0
    optional: int = 0
    takes: int = NO_SQUARE
    unordered: int = 0  # its amounts are choices, and no two are neighbours
    follows: int = 0  # its amount is never below that of the part before
    own: int = -1  # the amount that the game file has
    reshapes: int = 0  # a change needs new tables


@dataclass(frozen=True, eq=False)
class Layout(Bundle):
    leeway: Table[Leeway]
    pieces: int  # how many of the parts are
    spots: Ints  # by kind: the squares to sit on. For a value of [vary], by its amount, or BLOCKED
    spans: Ints  # by kind: the lengths of a portal
    allowed: Flags  # by kind, MAY_SIT to MAY_SPAN, and square or length
    gap: int
    exit_gap: int  # between two ends of which either is an exit


@inline
def _allowed(layout: Layout, leeway: Leeway, at: int, to: int) -> bool:
    span = (to - at) * leeway.direction
    size = layout.allowed.shape[2]
    kind = leeway.kind
    if at < 0 or to < 0 or span < 0 or at >= size or to >= size:
        return False
    may = layout.allowed
    return bool(may[kind, MAY_SIT, at] & may[kind, MAY_EXIT, to] & may[kind, MAY_SPAN, span])


@hot
def fits(layout: Layout, parts: Table[Part], i: int) -> bool:
    part = parts[i]
    leeway = layout.leeway[i]
    if leeway.follows and part.amount < parts[i - 1].amount:
        return False
    if not part.on or not leeway.takes:
        return True
    if part.at == BLOCKED or (i < layout.pieces and not _allowed(layout, leeway, part.at, part.to)):
        return False
    for j in range(len(parts)):
        other = parts[j]
        theirs = layout.leeway[j]
        # The gap is kept by placed pieces, from the mouths of all others.
        spaced = (min(i, j) < layout.pieces) & (leeway.takes == MOUTH) & (theirs.takes == MOUTH)
        near = abs(other.at - part.at) < (layout.gap if spaced else 1)
        ends = min(abs(other.to - part.at), abs(other.at - part.to), abs(other.to - part.to))
        touches = near | (ends < (layout.exit_gap if min(i, j) < layout.pieces else 1))
        as_in_the_file = (part.amount == leeway.own) & (other.amount == theirs.own)
        if touches and j != i and other.on and theirs.takes and not as_in_the_file:
            return False
    return True


@hot
def all_fit(layout: Layout, parts: Table[Part]) -> bool:
    legal = True
    for i in range(len(parts)):
        legal = legal and fits(layout, parts, i)
    return legal


@inline
def _put(layout: Layout, part: Part, leeway: Leeway, spot: int, span: int) -> None:
    part.at = layout.spots[leeway.kind, spot]
    part.to = part.at + leeway.direction * layout.spans[leeway.kind, span]


@inline
def put_anywhere(seed: Seed, layout: Layout, part: Part, leeway: Leeway) -> None:
    _put(layout, part, leeway, below(seed, leeway.spots), below(seed, leeway.spans))


@inner
def _put_nearby(layout: Layout, parts: Table[Part], i: int) -> int:
    """Try the squares, and on each the lengths, outward from the piece's own.

    Gives how many were tried; or less than 0 if none fits.
    """
    part = parts[i]
    leeway = layout.leeway[i]
    spot = span = tried = 0
    while spot + 1 < leeway.spots and layout.spots[leeway.kind, spot] < part.at:
        spot += 1
    while span + 1 < leeway.spans and layout.spans[leeway.kind, span] < abs(part.to - part.at):
        span += 1
    for a in range(min(2 * leeway.spots, _FARTHEST)):
        near = spot + (a + 1) // 2 * (1 if a % 2 else -1)
        for b in range(min(2 * leeway.spans, _FARTHEST) if 0 <= near < leeway.spots else 0):
            length = span + (b + 1) // 2 * (1 if b % 2 else -1)
            if 0 <= length < leeway.spans:
                _put(layout, part, leeway, near, length)
                tried += 1
                if fits(layout, parts, i):
                    return tried
    return -1 - tried


@hot
def make_room(seed: Seed, layout: Layout, parts: Table[Part], anew: bool) -> bool:
    """Move the pieces until they fit, after drawing them `anew` if asked. False if they won't."""
    for i in range(layout.pieces if anew else 0):
        part = parts[i]
        leeway = layout.leeway[i]
        part.on = not leeway.optional or uniform(seed) < 0.5
        part.amount = below(seed, leeway.amounts)
        part.chance = below(seed, leeway.chances)
        put_anywhere(seed, layout, part, leeway)
    fittings = 0
    for _ in range(_SHAKES):
        legal = True
        for i in range(layout.pieces - 1, -1, -1):
            tried = 0 if fits(layout, parts, i) else _put_nearby(layout, parts, i)
            fittings += abs(tried) * len(parts)
            if tried >= 0:
                continue
            if layout.leeway[i].optional:
                parts[i].on = 0
            else:  # a crowded board: shake it, and let others make way
                legal = False
                other = below(seed, layout.pieces)
                put_anywhere(seed, layout, parts[i], layout.leeway[i])
                put_anywhere(seed, layout, parts[other], layout.leeway[other])
        if legal or fittings > _MOST_FITTINGS:
            return legal
    return False

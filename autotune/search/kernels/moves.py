"""Where pieces may lie, and stepping from one legal layout to the next."""

from typing import NamedTuple

from autotune.core.chain import Flags, Ints
from autotune.core.jit import hot, inner
from autotune.core.random import Seed, below, uniform

# A piece is a row of these. AMOUNT and CHANCE index its kind's ranges; TO is AT unless a portal.
ON, AT, TO, AMOUNT, CHANCE = range(5)
# A kind is a row of these. LEAN is 1 if a later amount favours the player, -1 if not, else 0.
DIRECTION, AMOUNTS, CHANCES, SPOTS, SPANS, LEAN = range(6)
MAY_SIT, MAY_EXIT, MAY_SPAN = range(3)


class Layout(NamedTuple):
    kind: Ints  # by piece
    optional: Flags  # by piece
    kinds: Ints
    spots: Ints  # by kind, the squares to sit on
    spans: Ints  # by kind, the lengths of a portal
    allowed: Flags  # by kind, MAY_SIT to MAY_SPAN, and square or length
    gap: int


@inner
def _allowed(layout: Layout, kind: int, at: int, to: int) -> bool:
    span, size = (to - at) * layout.kinds[kind, DIRECTION], layout.allowed.shape[2]
    if at < 0 or to < 0 or span < 0 or at >= size or to >= size:
        return False
    may = layout.allowed
    return bool(may[kind, MAY_SIT, at] & may[kind, MAY_EXIT, to] & may[kind, MAY_SPAN, span])


@hot
def fits(layout: Layout, pieces: Ints, i: int) -> bool:
    if not pieces[i, ON]:
        return True
    at, to = pieces[i, AT], pieces[i, TO]
    if not _allowed(layout, layout.kind[i], at, to):
        return False
    for j in range(len(pieces)):
        mouth, end = pieces[j, AT], pieces[j, TO]
        touches = (abs(mouth - at) < layout.gap) | (end == at) | (mouth == to) | (end == to)
        if touches and j != i and pieces[j, ON]:
            return False
    return True


@inner
def copy_rows(source: Ints, target: Ints) -> None:
    for i in range(len(source)):
        for column in range(CHANCE + 1):
            target[i, column] = source[i, column]


@inner
def _put(layout: Layout, pieces: Ints, i: int, spot: int, span: int) -> None:
    kind = layout.kind[i]
    pieces[i, AT] = layout.spots[kind, spot]
    pieces[i, TO] = pieces[i, AT] + layout.kinds[kind, DIRECTION] * layout.spans[kind, span]


@inner
def _put_anywhere(seed: Seed, layout: Layout, pieces: Ints, i: int) -> None:
    kind = layout.kind[i]
    spot, span = below(seed, layout.kinds[kind, SPOTS]), below(seed, layout.kinds[kind, SPANS])
    _put(layout, pieces, i, spot, span)


@inner
def _put_nearby(layout: Layout, pieces: Ints, i: int) -> bool:
    """Try the squares, and on each the lengths, outward from the piece's own."""
    kind = layout.kind[i]
    spots, spans = layout.kinds[kind, SPOTS], layout.kinds[kind, SPANS]
    spot = span = 0
    while spot + 1 < spots and layout.spots[kind, spot] < pieces[i, AT]:
        spot += 1
    while span + 1 < spans and layout.spans[kind, span] < abs(pieces[i, TO] - pieces[i, AT]):
        span += 1
    for a in range(min(2 * spots, 2000)):
        near = spot + (a + 1) // 2 * (1 if a % 2 else -1)
        for b in range(min(2 * spans, 2000) if 0 <= near < spots else 0):
            length = span + (b + 1) // 2 * (1 if b % 2 else -1)
            if 0 <= length < spans:
                _put(layout, pieces, i, near, length)
                if fits(layout, pieces, i):
                    return True
    return False


@hot
def repair(seed: Seed, layout: Layout, pieces: Ints, anew: bool) -> bool:
    """Make a layout legal, after drawing it `anew` if asked. False if no way was found."""
    for i in range(len(pieces) if anew else 0):
        kind = layout.kind[i]
        pieces[i, ON] = not layout.optional[i] or uniform(seed) < 0.5
        pieces[i, AMOUNT] = below(seed, layout.kinds[kind, AMOUNTS])
        pieces[i, CHANCE] = below(seed, layout.kinds[kind, CHANCES])
        _put_anywhere(seed, layout, pieces, i)
    for _ in range(2000):
        legal = True
        for i in range(len(pieces) - 1, -1, -1):
            if fits(layout, pieces, i) or _put_nearby(layout, pieces, i):
                continue
            if layout.optional[i]:
                pieces[i, ON] = 0
            else:  # a crowded board: shake it, and let others make way
                legal = False
                _put_anywhere(seed, layout, pieces, i)
                _put_anywhere(seed, layout, pieces, below(seed, len(pieces)))
        if legal:
            return True
    return False


@inner
def _stride(seed: Seed, longest: int) -> int:
    """Up or down, mostly by 1 to 3, and otherwise at any scale."""
    size = 1 + below(seed, 3) if uniform(seed) < 0.7 else int((longest + 1.0) ** uniform(seed))
    return size if uniform(seed) < 0.5 else -size


@inner
def _change_amounts(seed: Seed, layout: Layout, pieces: Ints, i: int) -> None:
    """Nudge one amount, or lean them all for or against the player."""
    lean = 0.0
    if uniform(seed) < 0.5:
        lean = 0.02 ** uniform(seed) * (1 if uniform(seed) < 0.5 else -1)
    for j in range(len(pieces)):
        count = layout.kinds[layout.kind[j], AMOUNTS]
        change = _stride(seed, count) if j == i and not lean else 0
        if lean:
            shift = lean * count * layout.kinds[layout.kind[j], LEAN]
            change = int(abs(shift) + uniform(seed)) * (1 if shift > 0 else -1)
        pieces[j, AMOUNT] = min(max(pieces[j, AMOUNT] + change, 0), count - 1)


@inner
def _nudge(seed: Seed, layout: Layout, pieces: Ints, i: int) -> int:
    """Move one end or both. A piece in the way swaps places, and is returned."""
    stride = _stride(seed, layout.allowed.shape[2] // 2)
    end = AT + below(seed, 3)
    portal = layout.kinds[layout.kind[i], DIRECTION] != 0
    if end > TO or not portal:
        pieces[i, TO] += stride
        end = AT
    old = pieces[i, end]
    pieces[i, end] += stride
    for j in range(len(pieces)):
        if j != i and pieces[j, ON] and pieces[i, end] in (pieces[j, AT], pieces[j, TO]):
            for other in range(AT, TO + 1):
                if pieces[j, other] == pieces[i, end]:
                    pieces[j, other] = old
            return j
    return i


@hot
def step(seed: Seed, layout: Layout, before: Ints, pieces: Ints, amount_share: float) -> bool:
    """Make `pieces` a legal neighbour of `before`. False if none was found."""
    copy_rows(before, pieces)
    for _ in range(40):
        i = other = below(seed, len(pieces))
        chances = layout.kinds[layout.kind[i], CHANCES]
        if uniform(seed) < amount_share:
            _change_amounts(seed, layout, pieces, i)
            for j in range(len(pieces)):
                if pieces[j, ON] and pieces[j, AMOUNT] != before[j, AMOUNT]:
                    return True
        elif layout.optional[i] and (not pieces[i, ON] or uniform(seed) < 0.15):
            pieces[i, ON] = 1 - pieces[i, ON]
            _put_anywhere(seed, layout, pieces, i)
        elif chances > 1 and uniform(seed) < 0.3:
            pieces[i, CHANCE] = min(max(pieces[i, CHANCE] + _stride(seed, chances), 0), chances - 1)
        elif uniform(seed) < 0.75:
            other = _nudge(seed, layout, pieces, i)
        else:
            _put_anywhere(seed, layout, pieces, i)
        changed = False
        for column in range(CHANCE + 1):
            changed |= pieces[i, column] != before[i, column]
        if changed and fits(layout, pieces, i) and (other == i or fits(layout, pieces, other)):
            return True
        for column in range(CHANCE + 1):
            pieces[i, column], pieces[other, column] = before[i, column], before[other, column]
    return False

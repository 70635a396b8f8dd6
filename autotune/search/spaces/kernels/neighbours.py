"""Stepping from one legal candidate to the next."""

from autotune.core.arrays import Ints
from autotune.core.jit import hot, inline, inner
from autotune.core.random import Seed, below, uniform
from autotune.core.records import Table
from autotune.search.spaces.kernels.layout import Layout, Part, all_fit, fits, put_anywhere

# How often each kind of step is taken. These were tried on the planted goals of the benchmarks,
# whose times change little when one of them is halved.
_SHORT_STRIDE, _SHORT = 0.7, 3  # and otherwise a stride of any scale
_ALL_AMOUNTS, _LEAST_LEAN = 0.5, 0.02  # of steps on amounts; and of each range, when all lean
_TAKE_OFF = 0.15  # an optional piece
_CHANCE = 0.3
_NEARBY = 0.75  # and otherwise a piece jumps anywhere
_SECOND_VALUE = 0.3  # so that two values can trade off against each other
_TRIES = 40


@inline
def copy(source: Ints, target: Ints) -> None:
    for cell in range(len(source)):
        target[cell] = source[cell]


@inner
def _stride(seed: Seed, longest: int) -> int:
    short = uniform(seed) < _SHORT_STRIDE
    size = 1 + below(seed, _SHORT) if short else int((longest + 1.0) ** uniform(seed))
    return size if uniform(seed) < 0.5 else -size


@inline
def _shifted(index: int, by: int, count: int) -> int:
    return min(max(index + by, 0), count - 1)


@inner
def _change_amounts(seed: Seed, layout: Layout, parts: Table[Part], i: int) -> None:
    """Nudge one piece's amount, or lean them all for or against the player."""
    if uniform(seed) >= _ALL_AMOUNTS:
        count = layout.leeway[i].amounts
        parts[i].amount = _shifted(parts[i].amount, _stride(seed, count) * parts[i].on, count)
        return
    lean = _LEAST_LEAN ** uniform(seed) * (1 if uniform(seed) < 0.5 else -1)
    for j in range(layout.pieces):
        count = layout.leeway[j].amounts
        shift = lean * count * layout.leeway[j].lean * parts[j].on
        by = int(abs(shift) + uniform(seed)) * (1 if shift > 0 else -1)
        parts[j].amount = _shifted(parts[j].amount, by, count)


@inner
def _nudge(seed: Seed, layout: Layout, parts: Table[Part], i: int) -> int:
    """Move one end of a piece, or both. A piece in the way swaps places, and is returned."""
    part = parts[i]
    stride = _stride(seed, layout.allowed.shape[2] // 2)
    ends = below(seed, 3) if layout.leeway[i].direction else 2  # the mouth, the exit, or both
    old = part.to if ends == 1 else part.at
    part.at += stride * (ends != 1)
    part.to += stride * (ends != 0)
    for j in range(layout.pieces):
        other = parts[j]
        if j != i and other.on and old + stride in (other.at, other.to):
            other.at = old if other.at == old + stride else other.at
            other.to = old if other.to == old + stride else other.to
            return j
    return i


@inner
def _turn(seed: Seed, layout: Layout, parts: Table[Part], i: int) -> None:
    """Change a value of [vary]. Those that must stay in order with it are pushed along."""
    part = parts[i]
    leeway = layout.leeway[i]
    if leeway.unordered:
        part.amount = (part.amount + 1 + below(seed, leeway.amounts - 1)) % leeway.amounts
    else:
        part.amount = _shifted(part.amount, _stride(seed, leeway.amounts), leeway.amounts)
    if leeway.takes:
        part.at = part.to = layout.spots[leeway.kind, part.amount]
    before = i
    after = i + 1
    while layout.leeway[before].follows:
        before -= 1
        parts[before].amount = min(parts[before].amount, part.amount)
    while after < len(parts) and layout.leeway[after].follows:
        parts[after].amount = max(parts[after].amount, part.amount)
        after += 1


@hot
def step(
    seed: Seed,
    layout: Layout,
    before: Ints,
    cells: Ints,
    parts: Table[Part],
    amount_share: float,
    may_reshape: bool,
) -> bool:
    """Make `parts`, which lie in `cells`, a legal neighbour of `before`. False if none is found."""
    for _ in range(_TRIES):
        copy(before, cells)
        i = other = below(seed, len(parts))
        part = parts[i]
        leeway = layout.leeway[i]
        if i >= layout.pieces:
            if uniform(seed) < _SECOND_VALUE:
                other = layout.pieces + below(seed, len(parts) - layout.pieces)
            if (leeway.reshapes or layout.leeway[other].reshapes) and not may_reshape:
                continue
            _turn(seed, layout, parts, i)
            if other != i:
                _turn(seed, layout, parts, other)
        elif uniform(seed) < amount_share:
            _change_amounts(seed, layout, parts, i)
        elif leeway.optional and (not part.on or uniform(seed) < _TAKE_OFF):
            part.on = 1 - part.on
            put_anywhere(seed, layout, part, leeway)
        elif leeway.chances > 1 and uniform(seed) < _CHANCE:
            part.chance = _shifted(part.chance, _stride(seed, leeway.chances), leeway.chances)
        elif uniform(seed) < _NEARBY:
            other = _nudge(seed, layout, parts, i)
        else:
            put_anywhere(seed, layout, part, leeway)
        changes = 0
        for cell in range(len(cells)):
            changes += cells[cell] != before[cell]
        if changes and fits(layout, parts, i) and (other == i or fits(layout, parts, other)):
            return True
    return False


@inner
def put_back(
    seed: Seed, layout: Layout, before: Ints, cells: Ints, parts: Table[Part], home: Ints
) -> bool:
    """As `step`, but one part goes back to what it is in `home`."""
    width = len(cells) // len(parts)
    for _ in range(len(parts)):
        copy(before, cells)
        i = below(seed, len(parts))
        changes = 0
        for cell in range(i * width, (i + 1) * width):
            changes += cells[cell] != home[cell]
            cells[cell] = home[cell]
        if changes and not layout.leeway[i].reshapes and all_fit(layout, parts):
            return True
    return False

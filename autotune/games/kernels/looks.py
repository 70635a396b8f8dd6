"""The measures of a layout: how a board looks, and not how it plays."""

from autotune.core.arrays import Flags, Ints
from autotune.core.jit import hot, inline, inner
from autotune.games.kernels.board import kinds_of
from autotune.games.kernels.tables import Rules
from autotune.process.names import COVERED_ENDS, CROSSINGS, FLAT_PORTALS, TOUCHING_PIECES

_COLUMN = 0
_ROW = 1
_REACH = 4  # as they are drawn, a portal and an end overlap within a quarter of a square


@inline
def _turn(cells: Ints, a: int, b: int, c: int) -> int:
    """1 if c lies to the left of the line from a to b, -1 if to the right, and 0 if on it."""
    across = cells[b, _COLUMN] - cells[a, _COLUMN]
    up = cells[b, _ROW] - cells[a, _ROW]
    area = across * (cells[c, _ROW] - cells[a, _ROW]) - up * (cells[c, _COLUMN] - cells[a, _COLUMN])
    return int(area > 0) - int(area < 0)


@inline
def _runs_over(cells: Ints, a: int, b: int, end: int) -> bool:
    """Whether the line from a to b passes within reach of `end`, on its way."""
    across = cells[b, _COLUMN] - cells[a, _COLUMN]
    up = cells[b, _ROW] - cells[a, _ROW]
    end_across = cells[end, _COLUMN] - cells[a, _COLUMN]
    end_up = cells[end, _ROW] - cells[a, _ROW]
    # All three are multiplied by the line's length, which keeps them whole.
    length = across * across + up * up
    along = across * end_across + up * end_up
    aside = across * end_up - up * end_across
    return bool(0 < along < length and float(_REACH * aside) ** 2 < length)


@inner
def _covered_ends(rules: Rules, cells: Ints) -> int:
    count = 0
    mouths = rules.mouths
    for i in range(1, len(mouths)):
        if not mouths[i].on:
            continue
        a = mouths[i].at
        b = rules.outcomes[mouths[i].ride].to
        for j in range(1, len(mouths)):
            if mouths[j].on:
                count += _runs_over(cells, a, b, mouths[j].at)
                count += _runs_over(cells, a, b, rules.outcomes[mouths[j].ride].to)
    return count


@inner
def _of_the_portals(what: int, rules: Rules, cells: Ints) -> int:
    count = 0
    mouths = rules.mouths
    for i in range(1, len(mouths)):
        if not mouths[i].on:
            continue
        a = mouths[i].at
        b = rules.outcomes[mouths[i].ride].to
        if what == FLAT_PORTALS:
            count += cells[a, _ROW] == cells[b, _ROW]
            continue
        for j in range(1, i):
            c = mouths[j].at
            d = rules.outcomes[mouths[j].ride].to
            if mouths[j].on and _turn(cells, a, b, c) * _turn(cells, a, b, d) < 0:
                count += _turn(cells, c, d, a) * _turn(cells, c, d, b) < 0
    return count


@hot
def look(what: int, rules: Rules, cells: Ints, used: Flags) -> int:
    """`cells` has each square's column and row. `used` is room to work in, by square."""
    if what in (CROSSINGS, FLAT_PORTALS):
        return _of_the_portals(what, rules, cells)
    if what == COVERED_ENDS:
        return _covered_ends(rules, cells)
    for at in range(len(used)):
        used[at] = False
    for number in range(1, len(rules.mouths)):
        mouth = rules.mouths[number]
        if mouth.on:
            used[mouth.at] = used[rules.outcomes[mouth.ride].to] = True
    for number in range(1, len(rules.specials)):
        special = rules.specials[number]
        if special.on and kinds_of(special):
            used[special.at] = True
    touching = gap = longest = 0
    for at in range(1, len(used)):
        touching += at > 1 and used[at] and used[at - 1]
        gap = 0 if used[at] else gap + 1
        longest = max(longest, gap)
    return touching if what == TOUCHING_PIECES else longest

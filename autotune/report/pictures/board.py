"""A board's picture, to print and play on.

A square has three bands: its number, its signs and portals' ends, and three lines of words. All
lines are drawn first, and each word then lies on a plate of the square's own colour.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from autotune.games.board import PLAIN, Board, Portal
from autotune.games.cells import cells_of
from autotune.report.pictures import lettering
from autotune.report.pictures.canvas import FAINT, INK, PAPER, TINTS, Canvas, Point, heat_colour
from autotune.report.pictures.effects import icons_of
from autotune.report.pictures.icons import Icon, icons_on
from autotune.report.pictures.portals import draw_portals
from autotune.report.rulebook.board import costs_by_square
from autotune.report.rulebook.words import number, paying

PITCH = 108
CELL = 100
SIGNS = -9j  # from a square's middle
_ROOM = 92  # the width of a square's words
_LINES = 3  # of words, below a sign
_LINES_ALONE = 5  # on a square that has no sign
_LARGE = 12  # this and the next two are the sizes of words
_USUAL = 10.5
_SMALLEST = 8.5
_COLOURS = {
    "red": "#f5a9a2",
    "orange": "#fbc98e",
    "yellow": "#fdee8c",
    "green": "#a9e0b0",
    "blue": "#a6cef5",
    "purple": "#cfb3ec",
    "pink": "#fbc6e0",
    "brown": "#d3b495",
    "black": "#aeb2ba",
    "grey": "#d9dde3",
}


_Icons = Mapping[str, Icon]  # those on one square, by the kind of piece


class _Line(NamedTuple):
    text: str
    size: float
    weight: str


class _Look(NamedTuple):
    mat: str
    track: str
    squares: tuple[str, str]  # by turns


class _Row(NamedTuple):
    """Where a square's signs lie, to the right of its middle, and how large they are."""

    shifts: tuple[int, ...]
    radius: int


_ROWS = (_Row((), 17), _Row((0,), 17), _Row((-21, 21), 17), _Row((-32, 0, 32), 13))  # by count
_BESIDE_A_PORTAL = _Row((-33, 33), 13)
_LOOKS = {
    "ladders": _Look("#fbf5e6", "#c9a96e", (PAPER, "#f7efdc")),
    "space": _Look("#e9edf8", "#98a3cf", (PAPER, "#f3f5fc")),
    "arrows": _Look("#fbf5e6", "#c9a96e", (PAPER, "#f7efdc")),
}


def middles_of(board: Board) -> dict[int, Point]:
    cells = enumerate(cells_of(board).tolist())
    return {at: complex(x, -y) * PITCH for at, (x, y) in cells if at or not board.start}


def _role(board: Board, at: int) -> str:
    if at == board.start:
        return "START"
    if at == board.squares and not board.ring:
        return "FINISH"
    return "safe" if board.meet and at in board.safe else ""


def _fill(board: Board, at: int, icons: _Icons) -> str:
    for index, (name, squares) in enumerate(board.groups.items()):
        if at in squares:
            return _COLOURS.get(name.lower(), TINTS[index % len(TINTS)])
    return next((icon.tint for icon in icons.values()), _LOOKS[board.theme].squares[at % 2])


def _ride(board: Board, at: int, portal: Portal) -> str:
    if not portal.to:
        way = "to the start"
    elif board.theme == "arrows":
        way = f"to {portal.to}"
    else:
        way = f"{'up' if portal.to > at else 'down'} to {portal.to}"
    if portal.optional:
        return f"may go {way}"
    return f"go {way}" if way.startswith("to") else way


def _orders(board: Board, at: int, icons: _Icons) -> Iterator[str]:
    square = board.special.get(at, PLAIN)
    portals = board.portals.get(at, ())
    if len(portals) > 1:
        yield f"to {' / '.join(str(portal.to) for portal in portals)}"
    elif portals:
        [portal] = portals
        yield _ride(board, at, portal)
        extras = [paying(portal.cost)] if portal.cost else []
        if portal.chance != 1:
            extras.append(f"chance {number(portal.chance)}")
        yield ", ".join(extras)
    for kind, icon in icons.items():
        is_named = kind == "deck" and square.deck.casefold() in square.name.casefold()
        yield "draw a card" if is_named else icon.words(square)
    if square.next:
        yield f"on to {' or '.join(map(str, square.next))}"
    if square.die:
        yield "own die"
    if _role(board, at) == "safe":
        yield "safe"
    if square.jumps or len(portals) > 1:
        yield "see the rules"


def _words(canvas: Canvas, board: Board, at: int, icons: _Icons, most: int) -> list[_Line]:
    """What doesn't fit is in the rules."""
    groups = [name for name, squares in board.groups.items() if at in squares]
    name = " \u00b7 ".join(filter(None, [board.special.get(at, PLAIN).name, *groups])).strip()
    orders = [
        line
        for text in _orders(board, at, icons)
        for line in lettering.wrapped(text, _ROOM, _USUAL)
    ]
    most_orders = most - 1 if name else most
    if len(orders) > most_orders:
        orders[most_orders - 1 :] = ["see the rules"]
        canvas.cut_short.append(f"the orders on square {at}")
    named = lettering.fitted(name, _ROOM, max(most - len(orders), 1), _LARGE, _SMALLEST)
    if not named.is_whole:
        canvas.cut_short.append(f"the name on square {at}")
    largest = _LARGE if len(named.lines) + len(orders) < most else _USUAL
    lines = [_Line(text, min(named.size, largest), "normal") for text in named.lines]
    for text in orders:
        lines.append(_Line(text, min(largest, _ROOM / lettering.width(text, 1)), "bold"))
    return lines


def _draw_signs(
    canvas: Canvas, board: Board, at: int, icons: _Icons, middle: Point, has_an_end: bool
) -> bool:
    """Gives whether the middle band has anything in it. A sign with no room still has words."""
    square = board.special.get(at, PLAIN)
    role = _role(board, at)
    row = _BESIDE_A_PORTAL if has_an_end else _ROWS[min(len(icons), len(_ROWS) - 1)]
    for icon, shift in zip(icons.values(), row.shifts, strict=False):
        icon.paint(canvas, middle + SIGNS + shift, row.radius, square)
    is_taken = has_an_end or bool(square.pieces)
    if role.isupper() and is_taken:  # on the square's top edge, clear of its number and its cost
        canvas.label(middle - 52j, role, 11, PAPER, INK, font_weight="bold")
    elif role.isupper():
        canvas.label(middle + SIGNS, role, 17, PAPER, INK, font_weight="bold")
    return is_taken or role.isupper()


def _draw_words(
    canvas: Canvas, lines: list[_Line], at: int, middle: Point, fill: str, is_low: bool
) -> None:
    top = 28.5 if is_low else 8
    for row, line in enumerate(lines):
        spot = middle + 1j * (top + 12 * (row - (len(lines) - 1) / 2))
        canvas.label(spot, line.text, line.size, INK, fill, 12, font_weight=line.weight)
    if at:
        canvas.label(middle - 47 - 38j, str(at), 16, INK, fill, anchor="start", font_weight="bold")


def _corner_figures(canvas: Canvas, board: Board, heat: Mapping[int, float]) -> dict[int, str]:
    """By square: its visits; or else what a roll from it costs, if the squares differ in that."""
    if heat:
        return {at: f"{visits:.2g}" for at, visits in heat.items()}
    costs = costs_by_square(board)
    if len(set(costs.values())) < 2:
        return {}
    example = next(cost for cost in costs.values() if cost)
    canvas.key.append(
        f"A small grey {-example:+} means: {paying(example)} for each roll from that square."
    )
    return {at: f"{-cost:+}" for at, cost in costs.items() if cost}


def _bow(start: Point, end: Point, busy: list[Point]) -> Point:
    """For a way that leaves the track: the bend that keeps furthest from other squares' signs."""
    across = (end - start) * 1j / abs(end - start) * min(abs(end - start), 5 * PITCH)
    bends = (start + end) / 2 + across * np.array([0.12, -0.12, 0.25, -0.25])
    t = np.linspace(0.15, 0.85, 12)[:, None]
    curves = (1 - t) ** 2 * start + 2 * t * (1 - t) * bends + t**2 * end
    crowding = np.maximum(45 - abs(curves[..., None] - np.array(busy)), 0).sum(axis=(0, 2))
    return complex(bends[crowding.argmin()])


def _steps(board: Board, middles: Mapping[int, Point]) -> Iterator[tuple[int, int]]:
    """From each square, every way forward."""
    for at in middles:
        usual = [at % board.squares + 1] if at < board.squares or board.ring else []
        yield from ((at, to) for to in board.special.get(at, PLAIN).next or usual if to != at)


def draw_board(canvas: Canvas, board: Board, heat: Mapping[int, float]) -> None:
    middles = middles_of(board)
    look = _LOOKS[board.theme]
    corner = PITCH * (0.5 + 0.5j) + 6 + 6j
    canvas.cover(middle + side for middle in middles.values() for side in (corner, -corner))
    canvas.box((canvas.low + canvas.high) / 2, canvas.high - canvas.low, look.mat, rx=16)
    steps = [(middles[at], middles[to]) for at, to in _steps(board, middles)]
    beside = [(here, there) for here, there in steps if abs(there - here) < 1.1 * PITCH]
    canvas.strokes(beside, stroke=look.track, stroke_width=62)
    hottest = max(heat.values(), default=0) or 1
    of_effects = icons_of(board)
    icons = {at: icons_on(board.special.get(at, PLAIN), of_effects) for at in middles}
    fills = {
        at: heat_colour(heat[at] / hottest) if heat else _fill(board, at, icons[at])
        for at in middles
    }
    for at, middle in middles.items():
        stroke, width = (INK, 3) if _role(board, at).isupper() else (look.track, 1.5)
        canvas.box(middle, CELL * (1 + 1j), fills[at], stroke=stroke, stroke_width=width, rx=10)
    for here, there in beside:
        way = (there - here) / PITCH * 8
        gap = (here + there) / 2
        head = [gap + way, gap - way * (0.7 + 1.2j), gap - way * (0.7 - 1.2j)]
        canvas.outline(head, fill=INK, stroke=PAPER, stroke_width=1.2)
    busy = [middles[at] for _, at in board.pieces] or [0j]
    for here, there in (step for step in steps if abs(step[1] - step[0]) >= 1.1 * PITCH):
        bend = _bow(here, there, busy)
        first, last = (end + (bend - end) / abs(bend - end) * 30 for end in (here, there))
        canvas.arrow([first, bend, last], look.track, 5)
    portals = [(at, portal.to) for at in sorted(board.portals) for portal in board.portals[at]]
    draw_portals(canvas, board.theme, portals, {at: m + SIGNS for at, m in middles.items()})
    ends = {end for portal in portals for end in portal}
    lows = {
        at: _draw_signs(canvas, board, at, icons[at], m, at in ends) for at, m in middles.items()
    }
    figures = _corner_figures(canvas, board, heat)
    for at, middle in middles.items():
        lines = _words(canvas, board, at, icons[at], _LINES if lows[at] else _LINES_ALONE)
        _draw_words(canvas, lines, at, middle, fills[at], lows[at])
        if figure := figures.get(at):
            size = min(11, 40 / len(figure))
            canvas.label(middle + 48 - 38j, figure, size, FAINT, fills[at], anchor="end")

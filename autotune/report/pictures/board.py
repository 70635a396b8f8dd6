"""A board's picture, to print and play on.

A square has three bands: its number, its signs and portals' ends, and three lines of words. All
lines are drawn first, and each word then lies on a plate of the square's own colour.
"""

import textwrap
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from autotune.games.board import PLAIN, Board
from autotune.games.cells import cells_of
from autotune.report.pictures.canvas import FAINT, INK, PAPER, TINTS, Canvas, Point, heat_colour
from autotune.report.pictures.icons import ICONS, tint_of
from autotune.report.pictures.portals import draw_portals
from autotune.report.rulebook.words import number, paying

PITCH, CELL = 108, 100
SIGNS = -9j  # from a square's middle
_LINES, _LETTERS, _SMALL = 3, 16, 10.5  # of its words: how many, how long, and how large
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


class _Look(NamedTuple):
    mat: str
    track: str
    squares: tuple[str, str]  # by turns


_LOOKS = {
    "ladders": _Look("#fbf5e6", "#c9a96e", (PAPER, "#f7efdc")),
    "space": _Look("#e9edf8", "#98a3cf", (PAPER, "#f3f5fc")),
}


def middles_of(board: Board) -> dict[int, Point]:
    cells = enumerate(cells_of(board).tolist())
    return {at: complex(x, -y) * PITCH for at, (x, y) in cells if at or not board.start}


def _role(board: Board, at: int) -> str:
    if at == board.start:
        return "START"
    if at == board.squares and not board.ring:
        return "FINISH"
    return "safe" * (bool(board.meet) and at in board.safe)


def _fill(board: Board, at: int) -> str:
    for index, (name, squares) in enumerate(board.groups.items()):
        if at in squares:
            return _COLOURS.get(name.lower(), TINTS[index % len(TINTS)])
    square = board.special.get(at, PLAIN)
    return tint_of(square) if square.pieces else _LOOKS[board.theme].squares[at % 2]


def _orders(board: Board, at: int) -> Iterator[str]:
    square, portals = board.special.get(at, PLAIN), board.portals.get(at, ())
    if portals[1:]:
        yield f"to {' / '.join(str(portal.to) for portal in portals)}"
        yield "see the rules"
    for portal in () if portals[1:] else portals:
        yield "may go " * portal.optional + f"{'up' if portal.to > at else 'down'} to {portal.to}"
        extras = [paying(portal.cost)] * bool(portal.cost)
        extras += [f"chance {number(portal.chance)}"] * (portal.chance != 1)
        yield ", ".join(extras)
    for kind in square.pieces:
        is_named = kind == "deck" and square.deck.casefold() in square.name.casefold()
        yield "draw a card" if is_named else ICONS[kind].words(square)
    yield f"on to {' or '.join(map(str, square.next))}" * bool(square.next)
    yield "own die" * bool(square.die)
    yield "see the rules" * bool(square.jumps)


def _words(board: Board, at: int) -> list[tuple[str, bool]]:
    """Each line, and whether it is bold. What doesn't fit is in the rules."""

    def wrapped(texts: list[str], most: int) -> list[str]:
        lines = [line for text in texts for line in textwrap.wrap(text, _LETTERS)]
        return lines if len(lines) <= most else [*lines[: most - 1], "see the rules"]

    groups = [name for name, squares in board.groups.items() if at in squares]
    name = " \u00b7 ".join(filter(None, [board.special.get(at, PLAIN).name, *groups]))
    orders = wrapped(
        [*_orders(board, at), "safe" * (_role(board, at) == "safe")], _LINES - bool(name)
    )
    room = {"max_lines": _LINES - len(orders), "placeholder": "\u2026"}
    named = textwrap.wrap(name, _LETTERS, **room) if name else []  # type: ignore[arg-type]
    return [(line, False) for line in named] + [(line, True) for line in orders]


def _draw_signs(canvas: Canvas, board: Board, at: int, middle: Point, has_an_end: bool) -> bool:
    """Gives whether the middle band has anything in it."""
    square, role = board.special.get(at, PLAIN), _role(board, at)
    spots = (
        [-33, 33] if has_an_end else [[], [0], [-21, 21], [-32, 0, 32]][min(len(square.pieces), 3)]
    )
    for kind, shift in zip(square.pieces, spots, strict=False):
        ICONS[kind].paint(
            canvas,
            middle + SIGNS + shift,
            17 if abs(shift) < 30 and spots[2:] == [] else 13,
            square,
        )
    is_taken = has_an_end or bool(square.pieces)
    if role.isupper():
        spot, size = (middle + 13 - 38j, 12.0) if is_taken else (middle + SIGNS, 17.0)
        canvas.label(spot, role, size, PAPER, INK, font_weight="bold")
    return is_taken or role.isupper()


def _draw_words(
    canvas: Canvas, board: Board, at: int, middle: Point, fill: str, is_low: bool
) -> None:
    lines = _words(board, at)
    top = 28.5 if is_low else 8
    for row, (line, is_bold) in enumerate(lines):
        spot = middle + 1j * (top + 12 * (row - (len(lines) - 1) / 2))
        size = min(_SMALL + 1.5 * (len(lines) < _LINES), 152 / len(line))
        canvas.label(spot, line, size, INK, fill, 12, font_weight="bold" if is_bold else "normal")
    if at:
        canvas.label(middle - 47 - 38j, str(at), 16, INK, fill, anchor="start", font_weight="bold")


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
        usual = [at % board.squares + 1] * (at < board.squares or board.ring)
        yield from ((at, to) for to in board.special.get(at, PLAIN).next or usual if to != at)


def draw_board(canvas: Canvas, board: Board, heat: Mapping[int, float]) -> None:
    middles, look = middles_of(board), _LOOKS[board.theme]
    corner = PITCH * (0.5 + 0.5j) + 6 + 6j
    canvas.cover(middle + side for middle in middles.values() for side in (corner, -corner))
    canvas.box((canvas.low + canvas.high) / 2, canvas.high - canvas.low, look.mat, rx=16)
    steps = [(middles[at], middles[to]) for at, to in _steps(board, middles)]
    beside = [(here, there) for here, there in steps if abs(there - here) < 1.1 * PITCH]
    canvas.strokes(beside, stroke=look.track, stroke_width=62)
    hottest = max(heat.values(), default=0) or 1
    fills = {at: heat_colour(heat[at] / hottest) if heat else _fill(board, at) for at in middles}
    for at, middle in middles.items():
        stroke, width = (INK, 3) if _role(board, at).isupper() else (look.track, 1.5)
        canvas.box(middle, CELL * (1 + 1j), fills[at], stroke=stroke, stroke_width=width, rx=10)
    for here, there in beside:
        way, gap = (there - here) / PITCH * 8, (here + there) / 2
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
    costs_differ = len(set(board.square_cost[1:])) > 1
    lows = {at: _draw_signs(canvas, board, at, m, at in ends) for at, m in middles.items()}
    for at, middle in middles.items():
        _draw_words(canvas, board, at, middle, fills[at], lows[at])
        cost = board.square_cost[at] * costs_differ
        if note := f"{heat[at]:.2g}" if heat else f"{-cost:+}" * bool(cost):
            canvas.label(
                middle + 48 - 38j, note, min(11, 40 / len(note)), FAINT, fills[at], anchor="end"
            )

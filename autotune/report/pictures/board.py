"""A board's picture, to print and play on."""

from collections.abc import Iterator, Mapping
from string import ascii_uppercase

import numpy as np

from autotune.core.words import figure
from autotune.games.board import PLAIN, Board, Square
from autotune.games.board_game import BoardGame
from autotune.report.pictures.canvas import (
    BLUE,
    FAINT,
    GREEN,
    INK,
    ORANGE,
    PAPER,
    TINTS,
    TRACK,
    Canvas,
    Point,
    heat_colour,
)
from autotune.report.pictures.legend import board_legend

_PITCH, _CELL = 88, 80
_COLOURS = {"red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "grey"}


def _cells(board: Board) -> Iterator[Point]:
    """Each square's column and row. Row 0 is at the bottom, where the track begins."""
    count = board.squares
    columns = min(board.columns, count)
    if board.layout == "serpentine":
        for row, along in (divmod(index, columns) for index in range(count)):
            yield complex(columns - 1 - along if row % 2 else along, row)
        return
    rows = -(-count // columns)
    if board.layout == "ring":  # the outermost turn of a spiral that is just large enough
        half = (count + 1) // 2 + 2
        columns = (half + 1) // 2
        rows = half - columns
    free = {complex(x, y) for x in range(columns) for y in range(rows)}
    at, way = 0j, 1 + 0j
    for _ in range(count):
        yield at
        free.discard(at)
        if at + way not in free:
            way *= 1j
        at += way


def _marks(square: Square) -> list[str]:
    marks = {
        f"miss {square.miss_turns}": square.miss_turns,
        "roll again": square.roll_again,
        "move again": square.move_again,
        f"{'forward' if square.move > 0 else 'back'} {abs(square.move)}": square.move,
        f"draw {square.deck}": square.deck and square.deck.casefold() not in square.name.casefold(),
        "held": square.hold,
        f"to {' or '.join(map(str, square.next))}": square.next,
        "own die": square.die,
    }
    return [words for words, given in marks.items() if given]


def _role(board: Board, at: int) -> str:
    finish = at == board.squares and not board.ring
    return (
        "START"
        if at == board.start
        else "FINISH"
        if finish
        else "safe" * (bool(board.meet) and at in board.safe)
    )


def _draw_square(canvas: Canvas, board: Board, at: int, middle: Point, fill: str) -> None:
    stroke, width = (INK, 3) if _role(board, at).isupper() else (FAINT, 1)
    canvas.box(middle, _CELL * (1 + 1j), fill, stroke=stroke, stroke_width=width)
    for index, (name, squares) in enumerate(board.groups.items()):
        if at in squares:
            tint = name.lower() if name.lower() in _COLOURS else TINTS[index % len(TINTS)]
            canvas.box(middle + 33j, complex(_CELL - 6, 10), tint, rx=3, opacity="0.45")
            canvas.text(middle + 33j, name[:14], 9)
            break


def _draw_contents(canvas: Canvas, board: Board, at: int, middle: Point, portal_end: bool) -> None:
    """What stands on a square. It is drawn over the arrows, so that they hide nothing."""
    square = board.special.get(at, PLAIN)
    words = " · ".join(filter(None, [_role(board, at), square.name, *_marks(square)]))
    if square.hole:
        canvas.disc(middle + 6j, 20, INK)
        canvas.text(middle + 6j, "HOLE", 11, PAPER, font_weight="bold")
    if square.money:
        low, high = min(square.money), max(square.money)
        amount, gain = f"{low:+}" if low == high else f"{low:+}…{high:+}", high > 0
        spot = middle + (27j if portal_end or square.hole else 15j if words else 3j)
        size = complex(min(10 * len(amount) + 14, _CELL - 4), 22)
        fill, rim, ink = (PAPER, GREEN, GREEN) if gain else (INK, INK, PAPER)
        canvas.box(spot, size, fill, stroke=rim, stroke_width=2, rx=11 * gain)
        canvas.text(spot, amount, min(14, 115 / len(amount)), ink, font_weight="bold")
    if words and (portal_end or square.hole):
        canvas.lines(middle - 17j, words, 16, 9, 1)
    elif words:
        canvas.lines(middle - 9j * bool(square.money), words, 13, 10, 2 if square.money else 3)


def _letter(index: int) -> str:
    return ascii_uppercase[index % 26] + str(index // 26 or "")


def _bend(start: Point, end: Point, busy: list[Point], far: Point) -> Point:
    """Bow an arrow the way that keeps it furthest from other pieces, and on the board."""
    across = (end - start) * 1j / abs(end - start) * min(abs(end - start), 5 * _PITCH)
    bends = (start + end) / 2 + across * np.array([0.12, -0.12, 0.25, -0.25, 0.4, -0.4])
    t = np.linspace(0.15, 0.85, 12)[:, None]
    curves = (1 - t) ** 2 * start + 2 * t * (1 - t) * bends + t**2 * end
    crowding = np.maximum(45 - abs(curves[..., None] - np.array(busy)), 0).sum(axis=(0, 2))
    x, y = curves.real.clip(-_PITCH / 2, far.real), curves.imag.clip(far.imag, _PITCH / 2)
    return complex(bends[(crowding + 20 * abs(curves - x - 1j * y).sum(axis=0)).argmin()])


def _far_corner(middles: Mapping[int, Point]) -> Point:
    corner = complex(max(m.real for m in middles.values()), min(m.imag for m in middles.values()))
    return corner + _PITCH * (0.4 - 0.4j)


def _draw_portals(canvas: Canvas, board: Board, middles: Mapping[int, Point]) -> None:
    portals = [
        (mouth, portal) for mouth in sorted(board.portals) for portal in board.portals[mouth]
    ]
    busy = [middles[at] for _, at in board.pieces] + [middles[portal.to] for _, portal in portals]
    for mouth, portal in portals:
        start, end = middles[mouth], middles[portal.to]

        bend = _bend(start, end, busy, _far_corner(middles))
        tip = end + (bend - end) / abs(bend - end) * 13
        up = portal.to > mouth
        canvas.arrow([start, bend, tip], BLUE if up else ORANGE, 3, "none" if up else "8 5")
    seen: dict[int, int] = {}
    for index, (mouth, portal) in enumerate(portals):
        colour = BLUE if portal.to > mouth else ORANGE
        for at, fill, ink in ((mouth, colour, PAPER), (portal.to, PAPER, colour)):
            seen[at] = seen.get(at, -1) + 1
            spot = middles[at] + (0, -23, 23)[seen[at] % 3]
            canvas.disc(spot, 11, fill, stroke=colour, stroke_width=2)
            canvas.text(spot, _letter(index), 12, ink, font_weight="bold")
    for mouth, shared in board.portals.items():
        lines = [
            "may " * portal.optional
            + f"→{portal.to}"
            + (f" {'pay' if portal.cost > 0 else 'get'} {abs(portal.cost)}" if portal.cost else "")
            + (f" ({portal.chance})" if portal.chance != 1 else "")
            for portal in shared
        ]
        for index, line in enumerate(lines[:2] if len(lines) < 3 else [f"{len(lines)} ways"]):
            canvas.label(
                middles[mouth] + (22 + 12 * index) * 1j,
                line,
                min(11, 125 / len(line)),
                font_weight="bold",
            )


def draw_board(game: BoardGame, heat: Mapping[int, float], heat_caption: list[str]) -> str:
    board, canvas = game.board, Canvas(game.name)
    middles = {at: cell.conjugate() * _PITCH for at, cell in enumerate(_cells(board), 1)}
    track = list(middles.values())
    track += track[:1] if board.ring and abs(track[0] - track[-1]) <= 2 * _PITCH else []
    if not board.start:
        middles[0] = complex(-_PITCH)
        track.insert(0, middles[0])
    after = dict(zip(sorted(middles), [*track[1:], None], strict=False))
    links = {at: square.next for at, square in board.special.items() if square.next}
    steps = [
        (middles[at], there)
        for at, there in after.items()
        if there is not None and (at not in links or at % board.squares + 1 in links[at])
    ]
    for step in steps:
        canvas.outline(step, "polyline", fill="none", stroke=TRACK, stroke_width=44)
    hottest = max(heat.values(), default=0) or 1
    for at, middle in middles.items():
        _draw_square(canvas, board, at, middle, heat_colour(heat.get(at, 0) / hottest))
    for here, there in steps:
        way = (there - here) / (abs(there - here) or 1) * 5
        gap = (here + there) / 2
        canvas.outline([gap + way, gap - way * (0.8 + 1.3j), gap - way * (0.8 - 1.3j)], fill=FAINT)
    for at, to in (
        (at, to) for at, ways in links.items() for to in ways if to != at % board.squares + 1
    ):
        bend = _bend(middles[at], middles[to], [middles[at]], _far_corner(middles))
        ends_of = [end + (bend - end) / abs(bend - end) * 26 for end in (middles[at], middles[to])]
        canvas.arrow([ends_of[0], bend, ends_of[1]], FAINT, 5)
    _draw_portals(canvas, board, middles)
    ends = {*board.portals, *(portal.to for own in board.portals.values() for portal in own)}
    for at, middle in middles.items():
        _draw_contents(canvas, board, at, middle, at in ends)
        halo = {"stroke": PAPER, "stroke_width": 3, "paint_order": "stroke"}
        canvas.text(middle - 35 - 29j, str(at or ""), 14, INK, "start", font_weight="bold", **halo)
        if cost := board.square_cost[at]:
            canvas.text(middle + 35 - 29j, f"{-cost:+}", 10, FAINT, "end", **halo)
        if at in heat:
            canvas.text(middle + 37 + 34j, figure(float(f"{heat[at]:.2g}")), 9, INK, "end", **halo)
    xs, ys = [m.real for m in middles.values()], [m.imag for m in middles.values()]
    margin = (_PITCH / 2 + 6) * (1 + 1j)
    corners = complex(min(xs), min(ys)) - margin, complex(max(xs), max(ys)) + margin
    return canvas.finish(*corners, [*board_legend(game), *heat_caption])

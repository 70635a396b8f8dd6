"""Portals, in each theme. They run straight, so the picture has the crossings that are counted."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from autotune.report.pictures.canvas import BLUE, INK, ORANGE, PAPER, Canvas, Point

_WOOD = "#8a5a2b"
_SKINS = ("#2e8b57", "#c2452d", "#7a4fb0", "#1f7f9e")
_RUNG = 17  # pixels from one rung of a ladder to the next
_WAVE = 105  # pixels from one bend of a snake to the next
_ARMS = ("q9,0 1,13", "q-4.5,7.8 -11.8,-5.6", "q-4.5,-7.8 10.8,-7.4")  # of a swirl, from its middle
_ROUND = {"stroke_linecap": "round", "fill": "none"}


def _ladder(canvas: Canvas, foot: Point, top: Point) -> None:
    way = (top - foot) / abs(top - foot)
    side = 9j * way
    rungs = max(round(abs(top - foot) / _RUNG), 2)
    lines = [(foot + s, top + s) for s in (side, -side)]
    spots = (foot + (top - foot) * (i + 0.5) / rungs for i in range(rungs))
    lines += [(spot - side, spot + side) for spot in spots]
    canvas.strokes(lines, stroke=PAPER, stroke_width=6.5, **_ROUND)
    canvas.strokes(lines, stroke=_WOOD, stroke_width=3.6, **_ROUND)


def _snake(canvas: Canvas, head: Point, tail: Point, skin: str) -> None:
    length = abs(tail - head)
    way = (tail - head) / abs(tail - head)
    bends = max(round(2 * length / _WAVE), 2)
    along = np.linspace(0, 1, 8 * bends + 1)
    spine = head + way * (length * along + 10j * np.sin(math.pi * bends * along))
    across = 1j * np.gradient(spine) / abs(np.gradient(spine))
    girth = 7.5 * (1 - along**3) + 0.6
    body = [*(spine + across * girth), *(spine - across * girth)[::-1]]
    canvas.outline(body, fill=skin, stroke=PAPER, stroke_width=1.5)
    spots = {"stroke_dasharray": "0.1 11", "stroke_width": 4, "opacity": "0.8"}
    canvas.outline(list(spine[: -len(spine) // 6]), "polyline", stroke=PAPER, **spots, **_ROUND)


def _head(canvas: Canvas, head: Point, way: Point, skin: str) -> None:
    canvas.strokes([(head - 19 * way, head)], stroke="#b3261e", stroke_width=2, **_ROUND)
    canvas.disc(head, 12, skin, stroke=PAPER, stroke_width=1.5)
    for side in (5j, -5j):
        canvas.disc(head + way * (side - 3), 3.4, PAPER)
        canvas.disc(head + way * (side - 3.8), 1.7, INK)


def _wormhole(canvas: Canvas, mouth: Point, exit: Point, is_up: bool) -> None:
    colour = BLUE if is_up else ORANGE
    way = (exit - mouth) / abs(exit - mouth)
    beam = [mouth + 13j * way, exit + 5j * way, exit - 5j * way, mouth - 13j * way]
    canvas.outline(beam, fill=colour, opacity="0.2")
    canvas.arrow(
        [mouth, (mouth + exit) / 2, exit - 10 * way], colour, 3, "none" if is_up else "8 5"
    )
    canvas.disc(exit, 8, PAPER, stroke=colour, stroke_width=3)


def _mouth(canvas: Canvas, mouth: Point, colour: str) -> None:
    canvas.disc(mouth, 16, colour, stroke=PAPER, stroke_width=1.5)
    swirl = f"M{mouth.real},{mouth.imag}".join(["", *_ARMS])
    canvas.add("path", d=swirl, stroke=PAPER, stroke_width=1.6, **_ROUND)


def draw_portals(
    canvas: Canvas, theme: str, portals: Sequence[tuple[int, int]], spots: Mapping[int, Point]
) -> None:
    """The mouths come last, so that no other portal hides one."""
    portals = sorted(portals, key=lambda ends: ends[1] < ends[0])
    skins = {ends: _SKINS[number % len(_SKINS)] for number, ends in enumerate(portals)}
    for at, to in portals:
        if theme == "space":
            _wormhole(canvas, spots[at], spots[to], to > at)
        elif theme == "arrows":
            canvas.arrow([spots[at], (spots[at] + spots[to]) / 2, spots[to]], BLUE, 4)
        elif to > at:
            _ladder(canvas, spots[at], spots[to])
        else:
            _snake(canvas, spots[at], spots[to], skins[at, to])
    for at, to in portals:
        if theme == "space":
            _mouth(canvas, spots[at], BLUE if to > at else ORANGE)
        elif theme == "arrows":
            canvas.disc(spots[at], 10, BLUE, stroke=PAPER, stroke_width=1.5)
        elif to < at:
            _head(
                canvas,
                spots[at],
                (spots[to] - spots[at]) / abs(spots[to] - spots[at]),
                skins[at, to],
            )

"""A hex flower's picture, with its compass and its exceptions."""

import cmath
import math
from collections.abc import Mapping

from autotune.games.graph import STEPS, Flower, HexCell
from autotune.report.pictures import lettering
from autotune.report.pictures.canvas import (
    FAINT,
    INK,
    ORANGE,
    PAPER,
    TINTS,
    Canvas,
    Point,
    heat_colour,
)
from autotune.report.pictures.graph import role_of

_RADIUS = 58
_NAME_ROOM = 84  # across a hex
_NARROW_ROOM = 70  # between the circles of its exceptions
_RESULTS_ROOM = 70  # at the end of an arrow of the compass


def _middle(cell: HexCell) -> Point:
    return complex(1.5 * cell[0], math.sqrt(3) / 2 * cell[1]) * _RADIUS


def _hexagon(
    canvas: Canvas, middle: Point, fill: str, radius: float = _RADIUS, width: int = 1
) -> None:
    corners = [middle + cmath.rect(radius, math.pi / 3 * i) for i in range(6)]
    canvas.outline(corners, fill=fill, stroke=INK, stroke_width=width)


def middles_of(game: Flower) -> dict[int, Point]:
    return {at: _middle(cell) for at, cell in enumerate(game.cells, 1)}


def draw_flower(canvas: Canvas, game: Flower, heat: Mapping[int, float]) -> None:
    names = list(game.places.groups)
    middles = middles_of(game)
    for (at, middle), name in zip(middles.items(), game.names, strict=True):
        tint = TINTS[names.index(name) % len(TINTS)]
        _hexagon(
            canvas, middle, heat_colour(heat[at] / (max(heat.values()) or 1)) if heat else tint
        )
        if at == game.start or at in game.endings:
            _hexagon(canvas, middle, "none", _RADIUS - 6, 3 if at == game.start else 1)
        canvas.text(middle - 26j, str(at), 11, FAINT)
        has_circles = any((at, way) in game.exceptions for way in STEPS)
        fit = lettering.fitted(name, _NARROW_ROOM if has_circles else _NAME_ROOM, 2, 13, 8.5)
        if not fit.is_whole:
            canvas.cut_short.append(f"the name on hex {at}")
        canvas.lines(middle, fit)
        if note := f"{heat[at]:.2g}" if heat else role_of(game, at):
            canvas.text(middle + 24j, note, 10, font_weight="bold")
    for (at, way), to in game.exceptions.items():
        spot = middles[at] + _middle(STEPS[way]) * 0.43
        canvas.disc(spot, 10, PAPER, stroke=ORANGE, stroke_width=2)
        canvas.text(spot, "\u00d7" if to == at else str(to), 12, INK, font_weight="bold")
    corner = complex(max(m.real for m in middles.values()), max(m.imag for m in middles.values()))
    compass = complex(corner.real + 3.3 * _RADIUS)
    _hexagon(canvas, compass, PAPER, 30)
    for way, step in [*STEPS.items(), ("stay", (0, 0))]:
        results = ",".join(key for key, own in game.ways.items() if own == way)
        if not results:
            continue
        out = _middle(step)
        if out:
            canvas.arrow([compass + out * 0.27, compass + out * 0.4, compass + out * 0.55], INK, 2)
        fit = lettering.fitted(results.replace(",", ", "), _RESULTS_ROOM if out else 46, 2, 13, 8.5)
        if not fit.is_whole:
            canvas.cut_short.append(f"the results for {way}")
        canvas.lines(compass + complex(out.real, out.imag * 0.75), fit, font_weight="bold")
    canvas.cover([-corner - _RADIUS * (1 + 1j), corner + _RADIUS * (1 + 1j)])
    canvas.cover([compass + 125 - 95j, compass + 125 + 95j])

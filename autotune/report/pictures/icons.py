"""The sign of each kind of special square. Each has a shape of its own, so it reads in grey too."""

import cmath
import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from autotune.core.words import counted
from autotune.games.board import Square
from autotune.report.pictures.canvas import BLUE, GREEN, INK, ORANGE, PAPER, Canvas, Point

_PURPLE = "#6b3fa0"
_RED = "#b3261e"
_GOLD = "#ffd34d"
_OF_A_CHARGE = "#fbd9d6"
Paint = Callable[[Canvas, Point, float, Square], None]


class Icon(NamedTuple):
    tint: str  # of the whole square
    paint: Paint
    words: Callable[[Square], str]


def _regular(middle: Point, radius: float, corners: int, turn: float = 0) -> list[Point]:
    return [middle + cmath.rect(radius, math.tau * (i + turn) / corners) for i in range(corners)]


def _figure(canvas: Canvas, at: Point, radius: float, text: str, ink: str = PAPER) -> None:
    canvas.text(at, text, radius * min(0.9, 2.7 / len(text)), ink, font_weight="bold")


def _hole(canvas: Canvas, at: Point, radius: float, square: Square) -> None:
    canvas.disc(at, radius, INK)
    swirl = [at + cmath.rect(radius * 0.8 * t / 30, t * 0.42) for t in range(31)]
    canvas.outline(swirl, "polyline", fill="none", stroke=PAPER, stroke_width=1.2)


def _money(canvas: Canvas, at: Point, radius: float, square: Square) -> None:
    amount = f"{square.money[0]:+}" if len(set(square.money)) == 1 else "?"
    if max(square.money) > 0:
        canvas.disc(at, radius, _GOLD, stroke=GREEN, stroke_width=2.5)
    else:
        canvas.outline(_regular(at, radius * 1.2, 4), fill=_RED, stroke=PAPER)
    _figure(
        canvas,
        at,
        radius,
        amount if len(amount) < 6 else amount[0],
        INK if max(square.money) > 0 else PAPER,
    )


def _money_words(square: Square) -> str:
    if len(set(square.money)) > 1:
        return f"{min(square.money):+} to {max(square.money):+}"
    return f"{'collect' if square.money[0] > 0 else 'pay'} {abs(square.money[0])}"


def _miss(canvas: Canvas, at: Point, radius: float, square: Square) -> None:
    canvas.outline(_regular(at, radius * 1.05, 8, 0.5), fill=_PURPLE, stroke=PAPER)
    for side in (-1, 1):
        canvas.box(at + side * radius * 0.25, radius * (0.26 + 0.9j), PAPER, rx=1)


def _again(canvas: Canvas, at: Point, radius: float, square: Square) -> None:
    canvas.box(at, radius * (1.7 + 1.7j), PAPER, stroke=BLUE, stroke_width=2.5)
    for pip in (at, *_regular(at, radius * 0.62, 4, 0.5)):
        canvas.disc(pip, radius * 0.15, BLUE)


def _onward(canvas: Canvas, at: Point, radius: float, square: Square) -> None:
    for shift in (-0.35, 0.45):
        canvas.outline(_regular(at + shift * radius, radius * 0.8, 3), fill=GREEN, stroke=PAPER)


def _move(canvas: Canvas, at: Point, radius: float, square: Square) -> None:
    way = 1 if square.move > 0 else -1
    shape = (-0.85 + 0.8j, 0.85 + 0.8j, 0.85 - 0.25j, -1.05j, -0.85 - 0.25j)
    canvas.outline(
        [at + way * radius * c for c in shape], fill=GREEN if way > 0 else ORANGE, stroke=PAPER
    )
    _figure(canvas, at + 0.1j * way * radius, radius, str(abs(square.move)))


def _card(canvas: Canvas, at: Point, radius: float, square: Square) -> None:
    canvas.box(at, radius * (1.35 + 1.9j), BLUE, stroke=PAPER, rx=3)
    _figure(canvas, at, radius * 1.3, "?")


def _bars(canvas: Canvas, at: Point, radius: float, square: Square) -> None:
    canvas.box(at, radius * (1.7 + 1.7j), PAPER, stroke=INK, stroke_width=2.5, rx=1)
    for shift in (-0.42, 0, 0.42):
        canvas.box(at + shift * radius, complex(2.5, 1.7 * radius), INK, rx=0)


ICONS = {
    "hole": Icon("#c9ccd6", _hole, lambda square: "HOLE"),
    "money": Icon("#fff3c4", _money, _money_words),
    "miss_turns": Icon(
        "#e9ddf7", _miss, lambda square: f"miss {counted(square.miss_turns, 'turn')}"
    ),
    "roll_again": Icon("#d6ecfa", _again, lambda square: "roll again"),
    "move_again": Icon("#d5f0e2", _onward, lambda square: "as far again"),
    "move": Icon(
        "#fde4cf", _move, lambda s: f"{'forward' if s.move > 0 else 'back'} {abs(s.move)}"
    ),
    "deck": Icon("#dde3fb", _card, lambda square: f"draw {square.deck}"),
    "hold": Icon(
        "#e2ddd3", _bars, lambda s: "held if sent" if s.hold and s.hold.only_if_sent else "held"
    ),
}


def icons_on(square: Square, of_effects: Mapping[str, Icon]) -> dict[str, Icon]:
    """By the kind of piece."""
    icons = {kind: ICONS[kind] for kind in square.pieces if kind != "effect"}
    if square.money and max(square.money) <= 0:
        icons["money"] = icons["money"]._replace(tint=_OF_A_CHARGE)
    if square.effect:
        icons["effect"] = of_effects[square.effect]
    return icons

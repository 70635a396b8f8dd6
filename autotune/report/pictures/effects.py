"""The signs of a board's effects, and the legend that explains them.

An effect gets a shape that no built-in square has, with its initials. So two effects can be told
apart without colour.
"""

import cmath
import math
from functools import partial
from itertools import chain, product
from string import ascii_lowercase, ascii_uppercase

from autotune.games.board import PLAIN, Board, Square
from autotune.games.game import Game
from autotune.report.pictures.canvas import INK, Canvas, LegendEntry, Point
from autotune.report.pictures.icons import Icon
from autotune.report.rulebook.effects import on_squares, title_of, wording

_CURVE = 48  # corners that stand for a curved outline
_ANGLES = [math.tau * step / _CURVE for step in range(_CURVE)]


def _mirrored(*right_half: Point) -> list[Point]:
    """From the top, down the right side and back up the left."""
    return [*right_half, *(-corner.conjugate() for corner in reversed(right_half))]


def _heart_at(angle: float) -> Point:
    depth = 13 * math.cos(angle) - 5 * math.cos(2 * angle) - 2 * math.cos(3 * angle)
    return complex(18 * math.sin(angle) ** 3, -depth - 1) / 15


# Each is about 1 from its middle to its edge, and has room for two letters.
_STAR = [-1j * cmath.rect(0.72 if i % 2 else 1.25, math.tau * i / 10) + 0.05j for i in range(10)]
_SHIELD = _mirrored(-1.1j, 0.9 - 0.8j, 0.9 + 0.2j, 0.55 + 0.8j, 1.15j)
_BANNER = _mirrored(0.85 - 1j, 0.85 + 1.1j, 0.6j)
_ROSETTE = [cmath.rect(0.95 + 0.15 * math.cos(8 * angle), angle) for angle in _ANGLES]
_CROWN = _mirrored(-1.15j, 0.5 - 0.5j, 1.1 - 1j, 0.85 + 0.9j)
_CROSS = _mirrored(0.5 - 1.1j, 0.5 - 0.5j, 1.1 - 0.5j, 1.1 + 0.5j, 0.5 + 0.5j, 0.5 + 1.1j)
_ARCH = [*(cmath.rect(0.85, -a) - 0.25j for a in _ANGLES if a <= math.pi), -0.85 + 1j, 0.85 + 1j]
_HEART = list(map(_heart_at, _ANGLES))
_SHAPES = (_STAR, _SHIELD, _BANNER, _ARCH, _ROSETTE, _CROWN, _CROSS, _HEART)
# The sign's own, and its square's. There is one fewer than of the shapes, so the pairs vary.
_COLOURS = (
    ("#ffc94d", "#fff2d1"),
    ("#f29b8f", "#fde5e1"),
    ("#8fd6b4", "#e1f5ea"),
    ("#8fc4f0", "#e2f0fc"),
    ("#cfaaf0", "#f1e7fb"),
    ("#f5a8d0", "#fde8f3"),
    ("#c9d67a", "#f1f5d9"),
)


def initials(board: Board) -> dict[str, str]:
    """Each effect's first letter, and if that is taken, one more. A digit would seem an amount."""
    found: dict[str, str] = {}
    for name in board.effects:
        first, *rest = [letter for letter in title_of(name) if letter.isalpha()] or ["E"]
        own = (first + second for second in ("", *rest))
        any_pair = map("".join, product(ascii_uppercase, ascii_lowercase))
        found[name] = next(one for one in chain(own, any_pair) if one not in found.values())
    return found


def _paint(
    shape: list[Point],
    colour: str,
    letters: str,
    canvas: Canvas,
    at: Point,
    radius: float,
    square: Square,
) -> None:
    outline = [at + radius * corner for corner in shape]
    canvas.outline(outline, fill=colour, stroke=INK, stroke_width=1.6, stroke_linejoin="round")
    canvas.text(at, letters, radius * 2.1 / (1 + len(letters)), INK, font_weight="bold")


def icons_of(board: Board) -> dict[str, Icon]:
    """By the effect's name. One keeps its sign wherever it is put, and if it is put nowhere."""
    icons = {}
    for index, (name, letters) in enumerate(initials(board).items()):
        colour, tint = _COLOURS[index % len(_COLOURS)]
        paint = partial(_paint, _SHAPES[index % len(_SHAPES)], colour, letters)
        icons[name] = Icon(tint, paint, _name_on)
    return icons


def _name_on(square: Square) -> str:
    title = title_of(square.effect)
    return "" if title.casefold() == square.name.casefold() else title


def legend(game: Game, board: Board) -> list[LegendEntry]:
    icons = icons_of(board)

    def sign(name: str, canvas: Canvas, at: Point, radius: float) -> None:
        icons[name].paint(canvas, at, radius, PLAIN)

    return [
        LegendEntry(partial(sign, effect.name), title_of(effect.name), wording(game, effect))
        for effect in on_squares(board)
    ]


def signs_alone(board: Board) -> dict[str, str]:
    """Each as a picture of its own, by the effect's name."""
    radius = 20
    pictures = {}
    for name, icon in icons_of(board).items():
        canvas = Canvas(title_of(name))
        icon.paint(canvas, 0j, radius, PLAIN)
        pictures[name] = canvas.bare(1.35 * radius)
    return pictures

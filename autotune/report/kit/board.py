"""The board of a kit, on as many sheets as it needs."""

from itertools import product
from typing import NamedTuple
from xml.etree import ElementTree

from autotune.core.files import Document
from autotune.core.words import counted
from autotune.games.game import Game
from autotune.report.pictures.canvas import notes_of
from autotune.report.pictures.draw import can_draw, draw

Size = tuple[float, float]
MARGIN = 10  # in mm, as is the next
_FOOT = 6
_READABLE = 0.23  # of a pixel: a square of 25 mm, whose usual words are 7 points
_TOO_SMALL = 0.15  # of a pixel: such words are then under 5 points
_MOST_SHEETS = 64


class Tiling(NamedTuple):
    scale: float  # mm a pixel
    across: int
    down: int
    is_flipped: bool
    width: float  # this and the next are of a sheet's share
    height: float


def size_of(svg: str) -> Size:
    root = ElementTree.fromstring(svg)
    return float(root.attrib["width"]), float(root.attrib["height"])


def tiling(size: Size, paper: Size, sheets: int | None) -> Tiling:
    """The largest that so many sheets allow. By default, the fewest sheets that are readable."""
    ways = []
    most = sheets or _MOST_SHEETS
    counts = range(1, most + 1)
    for is_flipped, across, down in product((False, True), counts, counts):
        if across * down <= most:
            wide, high = paper[:: -1 if is_flipped else 1]
            wide = wide - 2 * MARGIN
            high = high - 2 * MARGIN - _FOOT
            scale = min(across * wide / size[0], down * high / size[1])
            share = size[0] * scale / across, size[1] * scale / down
            ways.append(Tiling(scale, across, down, bool(is_flipped), *share))
    readable = [way for way in ways if way.scale >= _READABLE and not sheets]
    if readable:
        return min(readable, key=lambda way: (way.across * way.down, -way.scale))
    return min(ways, key=lambda way: (-way.scale, way.across * way.down))


def board_picture(game: Game, paper: Size, sheets: int | None) -> tuple[Document | None, list[str]]:
    """With what the reader should know of it."""
    if not game.has_pawns:
        return None, []
    if not can_draw(game):
        return None, ["The game is too large for a picture. The rules have all of it."]
    svg = draw(game, rules=False)
    tiles = tiling(size_of(svg), paper, sheets)
    notes = [f"{note} The rules have all of it." for note in notes_of(svg)]
    if tiles.scale < _TOO_SMALL:
        fix = "Allow it more sheets." if sheets and sheets < _MOST_SHEETS else ""
        used = counted(tiles.across * tiles.down, "sheet")
        notes.append(f"On {used}, the picture's words are too small to read. {fix}".strip())
    return {"svg": svg, **tiles._asdict()}, notes

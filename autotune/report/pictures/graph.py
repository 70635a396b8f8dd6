"""A flowchart's or a matrix's picture: nodes in rows, by their distance from the start."""

from collections import Counter
from collections.abc import Mapping
from itertools import cycle, pairwise
from typing import NamedTuple

from autotune.core.words import figure
from autotune.games.graph import Arrow, GraphGame
from autotune.process import reach
from autotune.process.names import Ending
from autotune.report.pictures import lettering
from autotune.report.pictures.canvas import (
    BLUE,
    GREEN,
    INK,
    ORANGE,
    PAPER,
    TINTS,
    Canvas,
    Point,
    heat_colour,
)
from autotune.report.pictures.layers import LayerEntry, arrange, lanes

_WIDE = 120  # this and the next are of a node
_HIGH = 52
_ROW = 125  # from a row of nodes to a row of words
_SPACE = 14  # beside a node, for each arrow that leads there
_WORDS = 13  # their size, on an arrow
_WORDS_ROOM = 105  # their longest line


class _Line(NamedTuple):
    path: list[LayerEntry]
    words: lettering.Fit


def _words(arrow: Arrow) -> str:
    words = arrow.results.replace(",", ", ") or figure(float(f"{float(arrow.chance):.3g}"))
    return f"{words} ({arrow.money:+})" if arrow.money else words


def _laid_out(game: GraphGame) -> tuple[dict[int, LayerEntry], list[_Line]]:
    distance = reach.moves_from_start(game.chain).tolist()
    depths = {
        node: 0
        if node == game.start
        else max(distance) + 1
        if node in game.endings or distance[node] < 0
        else distance[node]
        for node in game.places.numbers
    }
    arriving = Counter(arrow.to for arrows in game.arrows.values() for arrow in arrows)
    levels = sorted(set(depths.values()))
    nodes = {
        node: LayerEntry(2 * levels.index(depth), _WIDE + _SPACE * arriving[node])
        for node, depth in depths.items()
    }
    lines = []
    for node, arrows in game.arrows.items():
        for to in dict.fromkeys(arrow.to for arrow in arrows if arrow.chance):
            text = "; ".join(_words(arrow) for arrow in arrows if arrow.to == to and arrow.chance)
            words = lettering.fitted(text, _WORDS_ROOM, 3, _WORDS, _WORDS)
            width = max(lettering.width(line, _WORDS) for line in words.lines) + 5
            lines.append(_Line(lanes(nodes[node], nodes[to], width), words))
    arrange([*nodes.values(), *(lane for line in lines for lane in line.path[1:-1])])
    return nodes, lines


def _middle(slot: LayerEntry) -> Point:
    return complex(slot.x, slot.row * _ROW)


def middles_of(game: GraphGame) -> dict[int, Point]:
    return {node: _middle(slot) for node, slot in _laid_out(game)[0].items()}


def _ends(lines: list[_Line]) -> dict[tuple[int, int], float]:
    """By line and end, where on its node it lies. Those on one side are spread out, in order."""
    sides: dict[tuple[LayerEntry, int], list[tuple[float, int, int]]] = {}
    for number, (path, _) in enumerate(lines):
        for end, lane, other in ((0, path[1], path[-1]), (-1, path[-2], path[0])):
            sides.setdefault((path[end], lane.row), []).append(
                (lane.x + other.x / 1e6, number, end)
            )
    return {
        (number, end): node.x + (_WIDE - 30) * ((index + 0.5) / len(own) - 0.5)
        for (node, _), own in sides.items()
        for index, (_, number, end) in enumerate(sorted(own))
    }


def _draw_line(canvas: Canvas, line: _Line, first: float, last: float, colour: str) -> None:
    path = line.path
    xs = [first, *(lane.x for lane in line.path[1:-1]), last]
    turns = path[0].row == path[-1].row
    if turns:  # it goes into its words on one side, and comes out on the other
        aside = min(path[1].width / 3, 12) * (1 if last > first else -1)
        path = [*path[:2], *path[1:]]
        xs = [first, xs[1] - aside, xs[1] + aside, last]
    curves = []
    for (one, x), (other, to) in pairwise(zip(path, xs, strict=True)):
        if way := other.row - one.row:
            start = complex(x, one.row * _ROW + way * (_HIGH / 2))
            end = complex(to, other.row * _ROW - way * (_HIGH / 2))
            curves.append((start, end, way))
    *before, (start, end, way) = curves
    for (a, b, own), (after, _, _) in zip(before, curves[1:], strict=True):
        inward = own * 1j * (_HIGH / 2 if turns else 0)
        canvas.curve(
            [a, a + 35j * own, b - 35j * own, b], colour, [b + inward, after + inward, after]
        )
    canvas.arrow([start, start + 30j * way, end - 45j * way, end], colour, 1.8)


def role_of(game: GraphGame, node: int) -> str:
    """Empty for a node that is neither the start nor an ending."""
    roles = ["START"] if node == game.start else []
    if node in game.endings:
        roles.append("LOST" if game.endings[node] == Ending.HOLE else "END")
    return ", ".join(roles)


def draw_graph(canvas: Canvas, game: GraphGame, heat: Mapping[int, float]) -> None:
    nodes, lines = _laid_out(game)
    ends = _ends(lines)
    hottest = max(heat.values(), default=0) or 1
    in_order = sorted(nodes.values(), key=lambda slot: (slot.row, slot.x))
    colours = dict(zip(in_order, cycle((INK, BLUE, ORANGE, GREEN))))  # by where an arrow leads
    canvas.low = canvas.high = _middle(nodes[game.start])
    for number, line in enumerate(lines):
        _draw_line(canvas, line, ends[number, 0], ends[number, -1], colours[line.path[-1]])
    for slot in (
        slot for path in [*(line.path for line in lines), nodes.values()] for slot in path
    ):
        corner = complex(slot.width / 2 + 8, _HIGH / 2 + 10)
        canvas.cover([_middle(slot) - corner, _middle(slot) + corner])
    for node, slot in nodes.items():
        ending = game.endings.get(node)
        middle = _middle(slot)
        fill = (
            TINTS[5]
            if ending == Ending.HOLE
            else TINTS[3]
            if ending
            else heat_colour(heat[node] / hottest)
            if heat
            else TINTS[0]
        )
        style = {"stroke_width": 3 if node == game.start else 1.2, "rx": 24 if ending else 7}
        canvas.box(middle, complex(_WIDE, _HIGH), fill, stroke=INK, **style)
        note = f"{heat[node]:.2g}" if heat and not ending else role_of(game, node)
        fit = lettering.fitted(game.places.label(node), _WIDE - 16, 2 if note else 3, 13, 8.5)
        if not fit.is_whole:
            canvas.cut_short.append(f"\u201c{fit.lines[0]}{lettering.CUT}\u201d")
        canvas.lines(middle - 6j if note else middle, fit)
        if note:
            canvas.text(middle + 17j, note, 9, font_weight="bold")
    for path, words in lines:
        for row, text in enumerate(words.lines):
            spot = _middle(path[1]) + 16j * (row - (len(words.lines) - 1) / 2)
            canvas.label(spot, text, _WORDS, INK, PAPER, font_weight="bold")
    if not all(line.words.is_whole for line in lines):
        canvas.cut_short.append("the results on some arrows")
    if any(arrow.money for arrows in game.arrows.values() for arrow in arrows):
        canvas.key.append("On an arrow, (+2) means collect 2, and (-2) means pay 2.")

"""A flowchart's or a matrix's picture: nodes in rows, by their distance from the start."""

from collections.abc import Mapping
from itertools import pairwise, product

from autotune.core.words import figure
from autotune.games.graph import Arrow, GraphGame
from autotune.process import reach
from autotune.report.pictures.canvas import BLUE, FAINT, INK, TINTS, Canvas, Point, heat_colour
from autotune.report.pictures.legend import chart_legend

_NODE, _PITCH = 104 + 44j, 230 + 170j


def _middles(game: GraphGame) -> dict[int, Point]:
    distance = reach.moves_from_start(game.chain).tolist()
    last = max(distance) + 1
    rows: dict[int, list[int]] = {}
    for node in game.places.numbers:
        depth = last if node in game.endings or distance[node] < 0 else distance[node]
        rows.setdefault(0 if node == game.start else depth, []).append(node)
    return {
        node: complex((index - (len(rows[depth]) - 1) / 2) * _PITCH.real, row * _PITCH.imag)
        for row, depth in enumerate(sorted(rows))
        for index, node in enumerate(rows[depth])
    }


def _rim(middle: Point, towards: Point) -> Point:
    way = towards - middle
    return middle + way / max(
        abs(way.real) / (_NODE.real / 2 + 3), abs(way.imag) / (_NODE.imag / 2 + 3)
    )


def _along(points: list[Point], t: float) -> Point:
    while len(points) > 1:
        points = [a + (b - a) * t for a, b in pairwise(points)]
    return points[0]


def _curve(start: Point, end: Point, others: list[Point]) -> list[Point]:
    """The flattest bow that keeps clear of other nodes. The way back bows to the other side."""
    if start == end:
        side = start + _NODE.real / 2
        return [side - 12j, side + 52 - 36j, side + 52 + 36j, side + 3 + 12j]

    def hits(curve: list[Point]) -> int:
        gaps = (_along(curve, t / 20) - other for t, other in product(range(21), others))
        return sum(
            abs(gap.real) < 1.15 * _NODE.real and abs(gap.imag) < 0.9 * _NODE.imag for gap in gaps
        )

    bends = [
        (start + end) / 2 + (end - start) * 1j * bow
        for bow in (0.1, 0.25, -0.25, 0.4, -0.4, 0.6, -0.6, 1.0, -1.0)
    ]
    return min(([_rim(start, bend), bend, _rim(end, bend)] for bend in bends), key=hits)


def _words(arrow: Arrow) -> str:
    words = arrow.results or figure(float(f"{float(arrow.chance):.3g}"))
    return f"{words} ({arrow.money:+})" if arrow.money else words


def draw_graph(game: GraphGame, heat: Mapping[int, float], heat_caption: list[str]) -> str:
    canvas, middles = Canvas(game.name), _middles(game)
    labels: dict[Point, str] = {}
    extent = [middle + corner for middle in middles.values() for corner in (-_NODE, _NODE + 20)]
    for node, arrows in game.arrows.items():
        for to in dict.fromkeys(arrow.to for arrow in arrows if arrow.chance):
            others = [middle for other, middle in middles.items() if other not in (node, to)]
            curve = _curve(middles[node], middles[to], others)
            canvas.arrow(curve, BLUE if middles[to].imag > middles[node].imag else FAINT, 1.5)
            spots = [
                _along(curve, t) for t in ((0.5,) if to == node else (0.3, 0.4, 0.2, 0.5, 0.6, 0.7))
            ]
            spot = max(spots, key=lambda s: min([45.0, *(abs(s - other) for other in labels)]))
            labels[spot] = ", ".join(_words(arrow) for arrow in arrows if arrow.to == to)
            extent += [_along(curve, 0.5) + margin for margin in (-20 - 10j, 20 + 10j)]
    for node, middle in middles.items():
        fill = heat_colour(heat.get(node, 0) / (max(heat.values(), default=0) or 1))
        ending, width = node in game.endings, 3 if node == game.start else 1
        canvas.box(
            middle,
            _NODE,
            TINTS[5] if ending else fill,
            stroke=INK,
            stroke_width=width,
            rx=22 if ending else 6,
        )
        canvas.lines(middle, game.places.label(node), 14, 12, 2)
        if heat and not ending:
            canvas.text(middle + 49 + 16j, f"{heat[node]:.2g}", 9, INK, "end")
    for spot, words in labels.items():
        canvas.label(spot, words, 12)
    xs, ys = [point.real for point in extent], [point.imag for point in extent]
    caption = ["Start on the bold node. The round grey nodes are endings."]
    caption += [*chart_legend(game), *heat_caption]
    return canvas.finish(complex(min(xs), min(ys)), complex(max(xs), max(ys)), caption)

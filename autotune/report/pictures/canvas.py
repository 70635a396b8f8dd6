"""Shapes for a picture. ElementTree writes them, so that a user's text stays text."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple
from xml.etree import ElementTree

from autotune.core.words import listed, printable
from autotune.report.pictures import lettering
from autotune.report.rulebook.words import Chapter, Line, Passage

INK = "#1d2430"
PAPER = "#ffffff"
FAINT = "#5b6572"
TRACK = "#d5dae1"
# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE = "#0072b2"
ORANGE = "#d55e00"
GREEN = "#007a59"
TINTS = ("#fff3b0", "#cfe8f7", "#f6d5b8", "#c9ebdc", "#ecd3e3", "#d9dde3", "#b5cde0", "#e8e2c8")
_RULES_SIZE = 14  # pixels
_MOST_RULES = 200  # lines
_KEY_SIZE = 13
_SIGN = 14  # the radius of a sign in the legend
_MOST_EXPLAINING = 8  # lines for one sign of the legend
_TITLE_SIZES = (24, 14)  # the largest and the smallest
_INDENT = 20  # for each depth of a rule, unless they would then fill half of the width
Point = complex  # x + yj, with y down the page


class LegendEntry(NamedTuple):
    paint: Callable[["Canvas", Point, float], None]  # its sign, at a point and with a radius
    title: str
    lines: Sequence[Line]


def heat_colour(share: float) -> str:
    """From white to amber. Lightness falls all the way, so that it reads in grey too."""
    red, green, blue = (round(255 + (end - 255) * share) for end in (240, 165, 40))
    return f"#{red:02x}{green:02x}{blue:02x}"


@cache
def _written(key: str) -> str:
    return key.replace("_", "-")


def _pair(point: Point) -> str:
    return f"{point.real:.1f},{point.imag:.1f}"


def notes_of(svg: str) -> list[str]:
    """What a picture says that it has left out."""
    return [note.text or "" for note in ElementTree.fromstring(svg).iterfind("{*}desc")]


def _rows_of(text: str, width: float) -> list[str]:
    lines = filter(None, text.split("\n"))
    return [row for line in lines for row in lettering.wrapped(line, width, _RULES_SIZE)]


class Canvas:
    def __init__(self, title: str) -> None:
        self.title = title
        self.root = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
        self.root.set(
            "font-family",
            "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', 'Libertinus Serif', sans-serif",
        )
        ElementTree.SubElement(self.root, "title").text = printable(title)
        self._paper = self.add("rect", fill=PAPER)
        self.low = self.high = 0j  # the corners of the drawing
        self.legend: list[LegendEntry] = []  # below the drawing
        self.key: list[str] = []  # sentences below the drawing, on what its marks mean
        self.cut_short: list[str] = []  # the things whose words don't fit, as in "square 5"

    def cover(self, points: Iterable[Point]) -> None:
        """Make room for these."""
        xs, ys = zip(*((p.real, p.imag) for p in (self.low, self.high, *points)), strict=True)
        self.low = complex(min(xs), min(ys))
        self.high = complex(max(xs), max(ys))

    def strokes(self, lines: Iterable[tuple[Point, Point]], **style: object) -> None:
        self.add("path", d="".join(f"M{_pair(a)}L{_pair(b)}" for a, b in lines), **style)

    def add(self, tag: str, **attributes: object) -> ElementTree.Element:
        written = {
            _written(key): f"{value:.1f}" if isinstance(value, float) else str(value)
            for key, value in attributes.items()
        }
        return ElementTree.SubElement(self.root, tag, written)

    def box(self, middle: Point, size: Point, fill: str, **style: object) -> None:
        corner = middle - size / 2
        shape = {"x": corner.real, "y": corner.imag, "width": size.real, "height": size.imag}
        self.add("rect", **(shape | {"rx": 6, "fill": fill} | style))

    def disc(self, middle: Point, radius: float, fill: str, **style: object) -> None:
        self.add("circle", cx=middle.real, cy=middle.imag, r=radius, fill=fill, **style)

    def outline(self, corners: Sequence[Point], tag: str = "polygon", **style: object) -> None:
        self.add(tag, points=" ".join(map(_pair, corners)), **style)

    def text(
        self,
        at: Point,
        words: str,
        size: float = 12,
        fill: str = INK,
        anchor: str = "middle",
        **style: object,
    ) -> None:
        """`at` is the middle of the line's height."""
        place = {"x": at.real, "y": at.imag + size * 0.35, "text_anchor": anchor}
        self.add("text", **place, font_size=size, fill=fill, **style).text = printable(words)

    def label(
        self,
        at: Point,
        words: str,
        size: float = 12,
        fill: str = INK,
        plate: str = PAPER,
        height: float = 0,
        anchor: str = "middle",
        **style: object,
    ) -> None:
        """Text on a plate, so that it stays readable over lines."""
        width = lettering.width(words, size) + 4
        middle = at + {"start": 1, "middle": 0, "end": -1}[anchor] * width / 2
        self.box(middle, complex(width, height or size + 3), plate, rx=3)
        self.text(middle, words, size, fill, "middle", **style)

    def lines(self, at: Point, fit: lettering.Fit, **style: str) -> None:
        for index, line in enumerate(fit.lines):
            down = lettering.LEADING * fit.size * (index - (len(fit.lines) - 1) / 2)
            self.text(at + 1j * down, line, fit.size, INK, "middle", **style)

    def curve(self, points: Sequence[Point], colour: str, onward: Sequence[Point]) -> None:
        """A Bézier curve by its four control points, and then straight lines."""
        bends, lines = (" ".join(map(_pair, part)) for part in (points[1:], onward))
        path = f"M{_pair(points[0])} C{bends} L{lines}"
        self.add("path", d=path, fill="none", stroke=colour, stroke_width=1.8)

    def arrow(
        self, points: Sequence[Point], colour: str, width: float = 2.5, dashes: str = "none"
    ) -> None:
        """A Bézier curve through three or four control points, with a head at the last."""
        tip = points[-1]
        way = (tip - points[-2]) / (abs(tip - points[-2]) or 1) * (6 + 2 * width)
        rest = " ".join(map(_pair, [*points[1:-1], tip - 0.8 * way]))
        path = f"M{_pair(points[0])} {'Q' if len(points) == 3 else 'C'}{rest}"
        self.add("path", d=path, fill="none", stroke=PAPER, stroke_width=width + 2.5, opacity="0.8")
        self.add(
            "path", d=path, fill="none", stroke=colour, stroke_width=width, stroke_dasharray=dashes
        )
        self.outline([tip, tip - way * (1 + 0.45j), tip - way * (1 - 0.45j)], fill=colour)

    def _noted(self, note: str) -> str:
        """Keeps a note on what is left out, for `notes_of`."""
        self.add("desc").text = printable(note)
        return note

    def _rules(self, at: Point, width: float, book: Sequence[Chapter]) -> float:
        """Gives the height that they take."""
        rows: list[tuple[str, float, bool]] = []
        deepest = max((line.depth for chapter in book for line in chapter.lines), default=0)
        step = min(_INDENT, width / 2 / max(deepest, 1))
        for title, lines in book:
            rows.append(("", 0, False))
            rows += ((one, 0, True) for one in _rows_of(title, width))
            for line in lines[: _MOST_RULES + 1]:
                indent = step * line.depth
                kind = line.kind if isinstance(line, Passage) else "item"
                hanging = 10 if kind == "item" else 0
                for row, text in enumerate(_rows_of(line.text, width - indent - 10)):
                    rows.append((text, indent + (hanging if row else 0), kind == "heading"))
        if len(rows) > _MOST_RULES:
            note = self._noted("The rules go on. `autotune print` gives them all.")
            rows[_MOST_RULES:] = [(note, 0, True)]
        for row, (text, indent, is_title) in enumerate(rows):
            if text:
                spot = at + indent + 19j * row
                weight = "bold" if is_title else "normal"
                self.text(spot, text, _RULES_SIZE, INK, "start", font_weight=weight)
        return 19 * len(rows)

    def _title(self, at: Point, width: float) -> None:
        fit = lettering.fitted(self.title, width, 1, *_TITLE_SIZES)
        if not fit.is_whole:
            fit = lettering.fitted(self.title, width, 2, _TITLE_SIZES[1], _TITLE_SIZES[1])
        if not fit.is_whole:
            self.cut_short.insert(0, "the title")
        for row, line in enumerate(fit.lines):
            down = lettering.LEADING * fit.size * (row - (len(fit.lines) - 1) / 2)
            self.text(at + 1j * down, line, fit.size, INK, "start", font_weight="bold")

    def _legend(self, at: Point, width: float) -> float:
        """Gives the height that it takes."""
        pitch = _KEY_SIZE + 4
        margin = 3 * _SIGN + 4
        room = width - margin
        top = pitch / 4
        for paint, title, lines in self.legend:
            heading = lettering.fitted(title, room, 1, _KEY_SIZE, _KEY_SIZE)
            rows = [
                Line(text, depth)
                for words, depth in lines
                for text in lettering.wrapped(
                    words, max(room - _INDENT * depth, room / 2), _KEY_SIZE
                )
            ]
            is_too_deep = any(_INDENT * depth > room / 2 for _, depth in rows)
            if len(rows) > _MOST_EXPLAINING or is_too_deep:
                rows = [Line("See the rules.")]
            elif not heading.is_whole:
                self.cut_short.append(f"the name {heading.lines[0]}")
            corner = at + complex(margin, top + pitch)
            paint(self, at + complex(1.5 * _SIGN, top + 1.5 * pitch), _SIGN)
            self.text(corner, heading.lines[0], _KEY_SIZE, INK, "start", font_weight="bold")
            for row, (text, depth) in enumerate(rows, 1):
                spot = corner + complex(_INDENT * depth, pitch * row)
                self.text(spot, text, _KEY_SIZE, INK, "start")
            top += pitch * (len(rows) + 1.5)
        return top + pitch / 2 if self.legend else 0

    def _key(self, at: Point, width: float) -> float:
        """Gives the height that it takes."""
        key = list(self.key)
        if self.cut_short:
            key.append(self._noted(f"Too long to show in full: {listed(self.cut_short)}."))
        lines = [line for text in key for line in lettering.wrapped(text, width, _KEY_SIZE)]
        pitch = _KEY_SIZE + 5
        for row, line in enumerate(lines, 1):
            self.text(at + 1j * pitch * (row - 0.2), line, _KEY_SIZE, FAINT, "start")
        return pitch * len(lines)

    def bare(self, reach: float) -> str:
        """Only what lies within this of the origin, with no paper and no words around it."""
        self.root.remove(self._paper)
        self.root.set("viewBox", f"{-reach:.0f} {-reach:.0f} {2 * reach:.0f} {2 * reach:.0f}")
        return ElementTree.tostring(self.root, encoding="unicode")

    def finish(self, book: Sequence[Chapter]) -> str:
        """Frame the drawing, with the title above, and its key and the rules below."""
        low = self.low
        high = self.high
        width = max(high.real - low.real, 560 if book else 300)
        left = (low.real + high.real - width) / 2
        self._title(complex(left, low.imag - 24), width)
        bottom = high.imag + self._legend(complex(left, high.imag), width)
        bottom += self._key(complex(left, bottom), width)
        frame = {"x": left - 12, "y": low.imag - 48, "width": width + 24}
        frame["height"] = bottom - low.imag + 60
        if high != low:  # a page may show only this much
            self.root.set("data-drawing", " ".join(f"{value:.0f}" for value in frame.values()))
        frame["height"] += self._rules(complex(left, bottom + 6), width, book)
        numbers = {key: f"{value:.0f}" for key, value in frame.items()}
        self._paper.attrib |= numbers
        self.root.attrib |= {key: numbers[key] for key in ("width", "height")}
        self.root.set("viewBox", " ".join(numbers.values()))
        return ElementTree.tostring(self.root, encoding="unicode")

"""Shapes for a picture. ElementTree writes them, so that a user's text stays text."""

import textwrap
from collections.abc import Sequence
from xml.etree import ElementTree

from autotune.core.words import printable

INK, PAPER, FAINT, TRACK = "#1d2430", "#ffffff", "#5b6572", "#d5dae1"
# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN = "#0072b2", "#d55e00", "#007a59"
TINTS = ("#fff3b0", "#cfe8f7", "#f6d5b8", "#c9ebdc", "#ecd3e3", "#d9dde3", "#b5cde0", "#e8e2c8")
Point = complex  # x + yj, with y down the page


def heat_colour(share: float) -> str:
    """From white to amber. Lightness falls all the way, so that it reads in grey too."""
    red, green, blue = (round(255 + (end - 255) * share) for end in (240, 165, 40))
    return f"#{red:02x}{green:02x}{blue:02x}"


def _pair(point: Point) -> str:
    return f"{point.real:.1f},{point.imag:.1f}"


class Canvas:
    def __init__(self, title: str) -> None:
        self.title = title
        self.root = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
        self.root.set("font-family", "Helvetica, Arial, 'DejaVu Sans', sans-serif")
        ElementTree.SubElement(self.root, "title").text = printable(title)
        self._paper = self.add("rect", fill=PAPER)

    def add(self, tag: str, **attributes: object) -> ElementTree.Element:
        written = {
            key.replace("_", "-"): f"{value:.1f}" if isinstance(value, float) else str(value)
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
        self, at: Point, words: str, size: float = 12, fill: str = INK, **style: object
    ) -> None:
        """Text on a patch of paper, so that it stays readable over lines."""
        self.box(at, complex(0.58 * size * len(words) + 6, size + 4), PAPER, rx=4, opacity="0.92")
        self.text(at, words, size, fill, "middle", **style)

    def lines(self, at: Point, words: str, columns: int, size: float, most: int = 3) -> None:
        lines = textwrap.wrap(words, columns, max_lines=most, placeholder="…")
        for index, line in enumerate(lines):
            self.text(at + 1.15j * size * (index - (len(lines) - 1) / 2), line, size)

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

    def finish(self, low: Point, high: Point, caption: Sequence[str]) -> str:
        """Frame the drawing between two corners, with the title above and a caption below."""
        width = max(high.real - low.real, 380.0)
        left = (low.real + high.real - width) / 2
        title = textwrap.shorten(self.title, int(width / 12), placeholder="…") or "…"
        self.text(complex(left, low.imag - 26), title, 20, INK, "start", font_weight="bold")
        lines = [line for sentence in caption for line in textwrap.wrap(sentence, int(width / 6.4))]
        for index, line in enumerate(lines):
            self.text(complex(left, high.imag + 22 + 17 * index), line, 12, FAINT, "start")
        frame = {"x": left - 20, "y": low.imag - 56, "width": width + 40}
        frame["height"] = high.imag - low.imag + 84 + 17 * len(lines)
        numbers = {key: f"{value:.0f}" for key, value in frame.items()}
        self._paper.attrib |= numbers
        self.root.attrib |= {key: numbers[key] for key in ("width", "height")}
        self.root.set("viewBox", " ".join(numbers.values()))
        return ElementTree.tostring(self.root, encoding="unicode")

"""The page's pictures, as SVG: the lengths of the two games, and their boards."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from autotune.core.arrays import Floats
from autotune.core.estimate import Distribution, NoValue
from autotune.games.game import Game
from autotune.process import queries as ask
from autotune.report.compare_page.measures import ComparedGame, ignores_money
from autotune.report.compare_page.versions import Version
from autotune.report.forms import form_of
from autotune.report.pictures import lettering
from autotune.report.pictures.canvas import BLUE, FAINT, INK, ORANGE, TRACK, Canvas

_SHOWN = 0.99  # of the games, at least. The longest would leave the rest no room
_UNSEEN = 1e-9  # a length with no more than this chance gets no room
_MOST_BARS = 40
_MOST_TICKS = 6
_PLOT = complex(440, 130)  # pixels within the axes
_MARGIN = 36  # pixels on the left, and below
_TEXT = 11.5  # pixels
_LONGEST_LABEL = 150  # pixels
_MOST_SQUARES = 144  # this and the next can still be made out, at the size of a playing card
_MOST_NODES = 20
_MOST_RINGS = 12  # more would hide the board
_RING = 62  # its radius in pixels, which goes round a square
_TALLEST = 1.5  # times its width


class Picture(NamedTuple):
    caption: str
    svg: str
    shape: float  # its height, as a share of its width


def _picture(caption: str, canvas: Canvas) -> Picture:
    """Only the drawing: the page has the words."""
    size = canvas.high - canvas.low
    corner = canvas.low
    root = canvas.root
    root.set("viewBox", f"{corner.real:.0f} {corner.imag:.0f} {size.real:.0f} {size.imag:.0f}")
    return Picture(caption, ElementTree.tostring(root, encoding="unicode"), size.imag / size.real)


def _lengths(version: Version, unit: ask.Tally) -> Distribution:
    game = version.game
    if unit != ask.ROUNDS or (game.has_pawns and game.seats > 1):
        return version.answers.distribution(unit, _SHOWN)
    turns = version.answers.distribution(ask.TURNS, _SHOWN)
    return turns._replace(values=np.ceil(turns.values / game.seats))


def _step(least: float) -> float:
    """1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * times for times in (1, 2, 5, 10) if power * times >= least)


def _longest(lengths: Distribution) -> float:
    """Of the games that are shown. Some may never end."""
    over = np.cumsum(lengths.chances)
    share = _SHOWN * (1 if over[-1] >= _SHOWN else over[-1])
    return float(lengths.values[np.searchsorted(over, share)])


def _bars(both: Sequence[Distribution]) -> tuple[Floats, list[Floats]]:
    """The edges of bars that suit both, and for each the games in 100 that every bar has."""
    shortest = min(float(one.values[one.chances > _UNSEEN].min()) for one in both)
    longest = max(map(_longest, both))
    width = max(_step((longest - shortest + 1) / _MOST_BARS), 1)
    first = width * math.floor(shortest / width) - 0.5
    edges = first + width * np.arange(math.ceil((longest - first) / width) + 1)
    counts = [np.histogram(one.values, edges, weights=one.chances)[0] for one in both]
    return edges, [100 * count for count in counts]


def _ticks(low: float, high: float, least: float = 0) -> Floats:
    step = max(_step((high - low) / _MOST_TICKS), least)
    return step * np.arange(math.ceil(low / step), math.floor(high / step) + 1, dtype=float)


def _draw_key(canvas: Canvas, labels: Sequence[str]) -> None:
    at = complex(_PLOT.real, -_PLOT.imag - 14)
    looks = ({"fill": TRACK}, {"fill": "none", "stroke": BLUE, "stroke_width": 2})
    for label, look in zip(reversed(labels), reversed(looks), strict=True):
        [words] = lettering.fitted(label, _LONGEST_LABEL, 1, _TEXT, _TEXT).lines or [""]
        at -= lettering.width(words, _TEXT)
        canvas.text(at, words, _TEXT, INK, "start")
        canvas.add("rect", x=at.real - 19, y=at.imag - 5, width=14, height=10, **look)
        at -= 30


def _plot(edges: Floats, heights: Sequence[Floats], unit: str, labels: Sequence[str]) -> Canvas:
    canvas = Canvas(f"The length of a game, in {unit}")
    top = max(float(one.max()) for one in heights)
    across = _PLOT.real / (edges[-1] - edges[0])
    up = -1j * _PLOT.imag / top
    for tick in _ticks(0, top):
        canvas.strokes([(tick * up, tick * up + _PLOT.real)], stroke=TRACK, stroke_width=0.6)
        canvas.text(tick * up - 5, f"{tick:g}", _TEXT, FAINT, "end")
    for tick in _ticks(edges[0], edges[-1], least=1):
        canvas.text((tick - edges[0]) * across + 11j, f"{tick:,.0f}", _TEXT, FAINT)
    xs = np.repeat((edges - edges[0]) * across, 2)
    before, after = (list(xs + up * np.pad(np.repeat(one, 2), 1)) for one in heights)
    canvas.outline(before, fill=TRACK, stroke=FAINT, stroke_width=0.6)
    canvas.outline(after, "polyline", fill="none", stroke=BLUE, stroke_width=2)
    width = edges[1] - edges[0]
    along = unit if width == 1 else f"{unit}, {width:,.0f} to a bar"
    canvas.text(_PLOT.real / 2 + 27j, along, _TEXT, FAINT)
    canvas.text(complex(4 - _MARGIN, -_PLOT.imag - 14), "games in 100", _TEXT, FAINT, "start")
    _draw_key(canvas, labels)
    canvas.cover([complex(-_MARGIN, -_PLOT.imag - 24), complex(_PLOT.real + 20, _MARGIN)])
    return canvas


def length_plot(
    versions: Sequence[Version], unit: ask.Tally, labels: Sequence[str]
) -> Picture | None:
    """None unless both have games that end, and some games are longer than others."""
    if not all(version.answers.has_end for version in versions):
        return None
    try:
        both = [_lengths(version, unit) for version in versions]
    except NoValue:
        return None
    counts = [np.count_nonzero(one.chances > _UNSEEN) for one in both]
    if min(counts) == 0 or max(counts) == 1:
        return None
    edges, heights = _bars(both)
    caption = "How long a game lasts"
    if any(
        one.game.seats == 1 and ignores_money(ComparedGame(one.game, one.answers))
        for one in versions
    ):
        caption += ", if money never ran out"
    if any(one.games for one in both):
        caption += " (sampled)"
    if (missing := 100 - min(float(one.sum()) for one in heights)) >= 0.1:
        caption += f". Up to {math.ceil(missing - 1e-9)} in 100 last longer than the plot shows"
    return _picture(f"{caption}.", _plot(edges, heights, unit.name, labels))


def _can_be_made_out(game: Game) -> bool:
    most = _MOST_SQUARES if game.has_track else _MOST_NODES
    return game.has_pawns and len(game.places.numbers) <= most


def _drawn(game: Game, caption: str, ringed: Collection[int] = ()) -> Picture:
    form = form_of(game)
    canvas = Canvas(caption)
    form.draw(canvas, game, {})
    middles = form.middles(game)
    for at in sorted(middles.keys() & ringed):
        canvas.disc(middles[at], _RING, "none", stroke=ORANGE, stroke_width=9)
        canvas.cover(middles[at] + side * (_RING + 5) * (1 + 1j) for side in (1, -1))
    return _picture(caption, canvas)


def boards(games: Sequence[Game], labels: Sequence[str], changed: Collection[int]) -> list[Picture]:
    """None if they look the same, or would be too small to make out."""
    if not all(map(_can_be_made_out, games)):
        return []
    if _drawn(games[0], "") == _drawn(games[1], "") and not changed:
        return []
    ringed = changed if games[1].has_track and len(changed) <= _MOST_RINGS else ()
    captions = [labels[0], f"{labels[1]}, with rings on the changes" if ringed else labels[1]]
    drawn = [_drawn(game, words, ringed) for game, words in zip(games, captions, strict=True)]
    return drawn if all(one.shape <= _TALLEST for one in drawn) else []

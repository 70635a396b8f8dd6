"""Setting pages. Users' text goes to Typst as JSON, and so is never read as markup."""

import json
import math
from importlib.resources import files
from itertools import product
from typing import NamedTuple
from xml.etree import ElementTree

from autotune.core import limits
from autotune.core.files import Document
from autotune.core.section import Section
from autotune.core.words import printable
from autotune.games.game import Game
from autotune.games.rules_game import RulesGame
from autotune.report.pictures.draw import draw
from autotune.report.rulebook.book import rulebook
from autotune.report.rulebook.pieces import card_words, cards_of
from autotune.report.rulebook.words import sentence

PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}  # in mm, as are the next three
_MARGIN, _FOOT = 10, 6
_READABLE = 0.23  # of a pixel: a square of 25 mm, whose smallest words are 7 points
_MOST_SHEETS, _MOST_COUNTERS = 64, 8
_SHARPNESS, _MOST_PIXELS = 2, 40_000_000  # of a PNG


class Tiling(NamedTuple):
    scale: float  # mm a pixel
    across: int
    down: int
    is_flipped: bool
    width: float  # this and the next are of a sheet's share
    height: float


def _size(svg: str) -> tuple[float, float]:
    root = ElementTree.fromstring(svg)
    return float(root.attrib["width"]), float(root.attrib["height"])


def tiling(size: tuple[float, float], paper: str, sheets: int | None) -> Tiling:
    """The largest that so many sheets allow. By default, the fewest sheets that are readable."""
    ways, most = [], sheets or _MOST_SHEETS
    for is_flipped, across, down in product((False, True), *[range(1, most + 1)] * 2):
        if across * down <= most:
            wide, high = PAPERS[paper][:: -1 if is_flipped else 1]
            wide, high = wide - 2 * _MARGIN, high - 2 * _MARGIN - _FOOT
            scale = min(across * wide / size[0], down * high / size[1])
            share = size[0] * scale / across, size[1] * scale / down
            ways.append(Tiling(scale, across, down, bool(is_flipped), *share))
    readable = [way for way in ways if way.scale >= _READABLE and not sheets]
    if readable:
        return min(readable, key=lambda way: (way.across * way.down, -way.scale))
    return min(ways, key=lambda way: (-way.scale, way.across * way.down))


def _set(template: str, data: Document, ppi: float | None = None) -> bytes:
    import typst

    source, inputs = (files(__package__) / template).read_bytes(), {"data": json.dumps(data)}
    return typst.compile(source, format="png" if ppi else "pdf", ppi=ppi, sys_inputs=inputs)


def converted(svg: str, to_png: bool) -> bytes:
    """A picture as PNG, or as a PDF of one page that fits it."""
    width, height = _size(svg)
    sharpness = min(_SHARPNESS, math.sqrt(_MOST_PIXELS / (width * height)))
    return _set("picture.typ", {"svg": svg, "width": width}, 96 * sharpness if to_png else None)


def _cards(game: Game) -> list[Document]:
    """Too many are printed once each, with their counts."""
    decks = cards_of(game.board) if game.board else {}
    is_whole = sum(count for cards in decks.values() for count, _ in cards) <= limits.PRINTED_CARDS
    return [
        {
            "deck": printable(deck),
            "name": printable(card.name),
            "words": sentence(card_words(card)),
            "note": "" if is_whole else f"Make {count:,} of these.",
        }
        for deck, cards in decks.items()
        for count, card in cards
        for _ in range(count if is_whole else 1)
    ]


def _score_sheet(game: Game) -> list[str]:
    """Its columns, for a game of rules."""
    if not isinstance(game, RulesGame):
        return []
    shared, own = game.book.counters, game.book.own_counters
    seats = range(1, game.book.players + 1)
    names = [*shared, *(f"{name}, seat {seat}" for seat in seats for name in own), *game.tallies]
    return [printable(name.replace("_", " ")) for name in names[:_MOST_COUNTERS]]


def kit(game: Game, paper: str = "a4", sheets: int | None = None) -> bytes:
    paper = Section({"--paper": paper.lower()}, game.file).choice("--paper", PAPERS)
    svg = "" if game.program else draw(game, rules=False)
    data: Document = {
        "title": printable(game.name),
        "paper": PAPERS[paper],
        "margin": _MARGIN,
        "svg": svg,
        "tiling": tiling(_size(svg), paper, sheets)._asdict() if svg else None,
        "rules": [
            {"title": title, "lines": [{"text": printable(t), "depth": d} for t, d in lines]}
            for title, lines in rulebook(game)
        ],
        "cards": _cards(game),
        "scores": _score_sheet(game),
    }
    return _set("kit.typ", data)

"""The pages of the playtest kit."""

import math
from itertools import product
from typing import NamedTuple
from xml.etree import ElementTree

from autotune.core import limits
from autotune.core.files import Document
from autotune.core.section import Section
from autotune.core.words import counted, printable
from autotune.games.game import Game
from autotune.report.kit.rules import chapters, notes_on_rules
from autotune.report.kit.scores import score_sheets
from autotune.report.kit.setting import Tell, typeset
from autotune.report.pictures.canvas import notes_of
from autotune.report.pictures.draw import can_draw, draw
from autotune.report.rulebook.pieces import card_words, cards_of
from autotune.report.rulebook.words import sentence

PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}  # in mm, as are the next three
_MARGIN = 10
_FOOT = 6
_READABLE = 0.23  # of a pixel: a square of 25 mm, whose usual words are 7 points
_TOO_SMALL = 0.15  # of a pixel: such words are then under 5 points
_MOST_SHEETS = 64
_SHARPNESS = 2  # pixels of a PNG across each of the picture's
_MOST_PIXELS = 40_000_000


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
    ways = []
    most = sheets or _MOST_SHEETS
    counts = range(1, most + 1)
    for is_flipped, across, down in product((False, True), counts, counts):
        if across * down <= most:
            wide, high = PAPERS[paper][:: -1 if is_flipped else 1]
            wide = wide - 2 * _MARGIN
            high = high - 2 * _MARGIN - _FOOT
            scale = min(across * wide / size[0], down * high / size[1])
            share = size[0] * scale / across, size[1] * scale / down
            ways.append(Tiling(scale, across, down, bool(is_flipped), *share))
    readable = [way for way in ways if way.scale >= _READABLE and not sheets]
    if readable:
        return min(readable, key=lambda way: (way.across * way.down, -way.scale))
    return min(ways, key=lambda way: (-way.scale, way.across * way.down))


def converted(svg: str, to_png: bool, tell: Tell | None = None) -> bytes:
    """A picture as PNG, or as a PDF of one page that fits it."""
    width, height = _size(svg)
    sharpness = min(_SHARPNESS, math.sqrt(_MOST_PIXELS / (width * height)))
    ppi = 96 * sharpness if to_png else None
    return typeset("picture.typ", {"svg": svg, "width": width}, tell, ppi)


def _cards(game: Game) -> list[Document]:
    """Too many are printed once each, with their counts."""
    if not (board := game.board):
        return []
    decks = cards_of(board)
    is_whole = sum(count for cards in decks.values() for count, _ in cards) <= limits.PRINTED_CARDS
    return [
        {
            "deck": printable(deck),
            "name": printable(card.name),
            "words": printable(sentence(card_words(board, card))),
            "note": "" if is_whole else f"Make {count:,} of these.",
        }
        for deck, cards in decks.items()
        for count, card in cards
        for _ in range(count if is_whole else 1)
    ]


def _picture(game: Game, paper: str, sheets: int | None) -> tuple[Document | None, list[str]]:
    """With what the reader should know of it."""
    if not game.has_pawns:
        return None, []
    if not can_draw(game):
        return None, ["The game is too large for a picture. The rules have all of it."]
    svg = draw(game, rules=False)
    tiles = tiling(_size(svg), paper, sheets)
    notes = [f"{note} The rules have all of it." for note in notes_of(svg)]
    if tiles.scale < _TOO_SMALL:
        fix = "Allow it more sheets." if sheets and sheets < _MOST_SHEETS else ""
        used = counted(tiles.across * tiles.down, "sheet")
        notes.append(f"On {used}, the picture's words are too small to read. {fix}".strip())
    return {"svg": svg, **tiles._asdict()}, notes


def kit(
    game: Game, paper: str = "a4", sheets: int | None = None, tell: Tell | None = None
) -> bytes:
    paper = Section({"--paper": paper.lower()}, game.file).choice("--paper", PAPERS)
    picture, notes = _picture(game, paper, sheets)
    notes += notes_on_rules(game)
    scores = score_sheets(game)
    if any(column.is_cut for sheet in scores for column in sheet):
        notes.append("Some names are too long to show in full on the score sheet.")
    cards = _cards(game)
    if any(card["note"] for card in cards):
        notes.append("There are too many cards to print all. Each says how many to make of it.")
    data: Document = {
        "title": printable(game.name),
        "paper": PAPERS[paper],
        "margin": _MARGIN,
        "picture": picture,
        "notes": notes,
        "rules": chapters(game),
        "cards": cards,
        "scores": [[column.heading for column in sheet] for sheet in scores],
    }
    return typeset("kit.typ", data, tell)

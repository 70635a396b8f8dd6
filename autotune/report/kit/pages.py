"""The pages of the playtest kit."""

import math

from autotune.core.files import Document
from autotune.core.words import printable
from autotune.games.game import Game
from autotune.report.kit.artwork import Artwork
from autotune.report.kit.board import MARGIN, board_picture, size_of
from autotune.report.kit.decks import as_data, decks_of
from autotune.report.kit.playtest import on_paper
from autotune.report.kit.rules import chapters, notes_on_rules
from autotune.report.kit.scores import rows_for, score_sheets
from autotune.report.kit.setting import Tell, paper_size, typeset
from autotune.report.rulebook.words import titled

_SHARPNESS = 2  # pixels of a PNG across each of the picture's
_MOST_PIXELS = 40_000_000
_PARTS = {"rules": "how to play", "scores": "score sheet", "playtest": "playtest sheet"}


def converted(svg: str, to_png: bool, tell: Tell | None = None) -> bytes:
    """A picture as PNG, or as a PDF of one page that fits it."""
    width, height = size_of(svg)
    sharpness = min(_SHARPNESS, math.sqrt(_MOST_PIXELS / (width * height)))
    ppi = 96 * sharpness if to_png else None
    return typeset("picture.typ", {"svg": svg, "width": width}, tell, ppi)


def kit(
    game: Game,
    paper: str = "a4",
    sheets: int | None = None,
    tell: Tell | None = None,
    *,
    has_backs: bool = True,
    artwork: Artwork | None = None,
) -> bytes:
    size = paper_size(paper, game.file)
    artwork = artwork or Artwork()
    picture, notes = board_picture(game, size, sheets)
    notes += notes_on_rules(game)
    scores = score_sheets(game)
    if any(column.is_cut for sheet in scores for column in sheet):
        notes.append("Some names are too long to show in full on the score sheet.")
    decks, notes_on_cards = decks_of(game, artwork)
    data: Document = {
        "title": printable(game.name),
        "headings": {part: printable(titled(game.name, what)) for part, what in _PARTS.items()},
        "paper": size,
        "margin": MARGIN,
        "picture": picture,
        "notes": [*notes, *map(printable, notes_on_cards)],
        "rules": chapters(game),
        "scores": [[column.heading for column in sheet] for sheet in scores],
        "score_rows": rows_for(game)._asdict() if scores else None,
        "decks": as_data(game, decks),
        "has_backs": has_backs,
        "playtest": on_paper(game),
    }
    return typeset("kit.typ", data, tell, files=artwork.files)

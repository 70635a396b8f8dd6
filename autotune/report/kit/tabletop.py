"""Each deck as a picture with a grid of its cards, and one of its back, for a virtual tabletop."""

import io
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, product
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.formats.row_words import notes_on_words
from autotune.games.game import Game
from autotune.report.kit.artwork import Artwork
from autotune.report.kit.decks import as_data, decks_of
from autotune.report.kit.setting import Tell, typeset

# Tabletop Simulator's bounds.
_ACROSS = range(2, 11)
_DOWN = range(2, 8)
_LONGEST_SIDE = 4096  # pixels, which any graphics card takes
_CARD = (744, 1039)  # pixels of a poker card at 300 to an inch, where the grid has room for that
_SIGNATURE = ("Software", "autotune")


class CardGrid(NamedTuple):
    across: int
    down: int
    cards: int  # they fill it row by row, from the top left
    png: bytes


class DeckPictures(NamedTuple):
    name: str
    grids: Sequence[CardGrid]  # a large deck needs several
    back: bytes


def _share(across: int, down: int) -> float:
    """Of a card's full size."""
    return min(1, _LONGEST_SIDE / (across * _CARD[0]), _LONGEST_SIDE / (down * _CARD[1]))


def _shape(cards: int) -> tuple[int, int]:
    """The one with the sharpest cards, and then with the fewest empty places."""
    shapes = (shape for shape in product(_ACROSS, _DOWN) if math.prod(shape) >= cards)
    return min(shapes, key=lambda shape: (-_share(*shape), math.prod(shape), shape[1]))


def _parts(cards: Sequence[Document]) -> Iterator[list[Document]]:
    """Each with as many copies as one grid holds."""
    most = _ACROSS[-1] * _DOWN[-1]
    copies = [card for card in cards for _ in range(card["copies"])]
    for first in range(0, len(copies), most):
        alike = groupby(copies[first : first + most])
        yield [card | {"copies": len(list(run))} for card, run in alike]


def _signed(png: bytes) -> bytes:
    """So that the next export can tell it from the designer's own pictures."""
    notes = PngInfo()
    notes.add_text(*_SIGNATURE)
    saved = io.BytesIO()
    Image.open(io.BytesIO(png)).convert("RGB").save(saved, "PNG", pnginfo=notes, compress_level=3)
    return saved.getvalue()


def is_exported(file: Path) -> bool:
    with suppress(OSError, Image.DecompressionBombError), Image.open(file) as picture:
        return _SIGNATURE in picture.info.items()
    return False


def deck_pictures(game: Game, artwork: Artwork, tell: Tell) -> list[DeckPictures]:
    decks, found = decks_of(game, artwork)
    notes = [*notes_on_words(game.tables, game.numbers), *found]
    if not decks:
        fix = "\n".join(found) or "Cards are the rows of [tables], or a board's [decks]."
        raise InputError(game.file, "--to", "the game has no cards to export.", fix)

    def picture(deck: Document, across: int, down: int, is_back: bool = False) -> bytes:
        card = [math.floor(side * _share(across, down)) for side in _CARD]
        data = {"deck": deck, "across": across, "down": down, "card": card, "is_back": is_back}
        return _signed(typeset("tabletop.typ", data, notes.append, 72, artwork.files))

    def grid(deck: Document, cards: list[Document]) -> CardGrid:
        size = sum(card["copies"] for card in cards)
        across, down = _shape(size)
        return CardGrid(across, down, size, picture(deck | {"cards": cards}, across, down))

    pictures = [
        DeckPictures(
            name=deck.name,
            grids=[grid(data, cards) for cards in _parts(data["cards"])],
            back=picture(data | {"cards": []}, 1, 1, is_back=True),
        )
        for deck, data in zip(decks, as_data(game, decks), strict=True)
    ]
    for note in dict.fromkeys(notes):
        tell(note)
    return pictures

"""Fitting words into a space. The reader's machine picks the font, so widths are estimates."""

import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from autotune.core.words import printable

CUT = "\u2026"  # stands for what is left out
LEADING = 1.15  # from one line to the next, as a share of the text's size
_SHRINKING = 0.5  # pixels from one size that is tried to the next
# Widths as shares of the text's size. Each is about that of its widest letter in bold Arial.
_NARROW = 0.33
_SMALL = 0.59
_CAPITAL = 0.75
_BROAD = 0.95
_SQUARE = 1.05


class Fit(NamedTuple):
    lines: list[str]
    size: float
    is_whole: bool


@cache
def _width_of(letter: str) -> float:
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):  # accents and joiners
        return 0
    if unicodedata.east_asian_width(letter) in "WF" or unicodedata.category(letter) == "So":
        return _SQUARE
    plain = unicodedata.normalize("NFD", letter)[0]
    if plain in " !'(),-./:;I[]fijlrt|\u00b7":
        return _NARROW
    if plain in f"MWmw@%{CUT}\u2014ÆŒæœЖФШЩЫЮжфшщыю":
        return _BROAD
    return _CAPITAL if plain.isupper() else _SMALL


def width(text: str, size: float) -> float:
    return size * sum(map(_width_of, printable(text)))


def _pieces(word: str, room: float, size: float) -> Iterator[str]:
    """Of a word that is too long for a line. An alphabet's words get a hyphen."""
    piece = ""
    for letter in word:
        hyphen = "-" if piece[-1:].isalpha() and _width_of(piece[-1]) < _SQUARE else ""
        ends_in = "-" if _width_of(letter) < _SQUARE else ""
        if piece and _width_of(letter) and width(piece + letter + ends_in, size) > room:
            yield piece + hyphen
            piece = ""
        piece += letter
    yield piece


def wrapped(text: str, room: float, size: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and width(f"{lines[-1]} {word}", size) <= room:
            lines[-1] += f" {word}"
        elif width(word, size) <= room:
            lines.append(word)
        else:
            lines += _pieces(word, room, size)
    return lines


def fitted(text: str, room: float, most: int, largest: float, smallest: float) -> Fit:
    """As large as fits in `most` lines. It shrinks first, then breaks words, and then cuts."""
    alphabetic = [word for word in text.split() if _width_of(word[0]) < _SQUARE]
    longest = max((width(word, 1) for word in alphabetic), default=0)
    size = max(min(largest, room / longest * 0.999), smallest) if longest else largest
    while len(lines := wrapped(text, room, size)) > most and size > smallest:
        size = max(size - _SHRINKING, smallest)
    if len(lines) <= most:
        return Fit(lines, size, is_whole=True)
    last = lines[most - 1].removesuffix("-")
    while last and width(last + CUT, size) > room:
        last = last[:-1]
    return Fit([*lines[: most - 1], last + CUT], size, is_whole=False)

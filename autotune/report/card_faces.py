"""What a player reads on a card, and what piles and handfuls of cards are called."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from autotune.core.words import figure, listed
from autotune.formats.table_sheets.headings import field_name
from autotune.games.game import Game
from autotune.rules.rows import Field, Row, RowTable

_FIELD_IN_WORDS = re.compile(r"\{([^{}]+)\}")
_ONLY_ADJECTIVES = ("discard", "draw")  # nobody says "the discard"
# By sound, and not by letter: an Elf, an Hour, an 8; a Unicorn, a One.
_TAKES_AN = re.compile(r"(?i)(?!uni[^dmn]|u[rst][aeiou]|eu|one\b)[aeiou]|hour|hono|heir")


class CardFace(NamedTuple):
    name: str
    fields: list[str]  # such as "cost 3"
    words: str


def spaced(name: str) -> str:
    return name.replace("_", " ").strip()


def pile_name(name: str) -> str:
    return f"{name} pile" if name in _ONLY_ADJECTIVES else spaced(name)


def one_card(name: str) -> str:
    """Such as "a Hut". A name that is no plain word is quoted, or two 7s would read "2 7"."""
    if not name[0].isalpha():
        return f"“{name}”"
    if name.lower().startswith(("the ", "a ", "an ")):
        return name
    return f"{'an' if _TAKES_AN.match(name) else 'a'} {name}"


def handful(cards: Iterable[tuple[str, int]]) -> str:
    """Such as "2 Copper and a Hut", from each card's copies."""
    parts = []
    for name, copies in cards:
        if copies == 1:
            parts.append(one_card(name))
        elif copies:
            parts.append(f"{copies} {name}" if name[0].isalpha() else f"{copies} of “{name}”")
    return listed(parts, len(parts))


def _field(value: Field) -> str:
    if isinstance(value, str):
        return value
    decimal = figure(float(value))
    return decimal if Fraction(decimal) == value else str(value)


def _words(row: Row, numbers: Mapping[str, object]) -> str:
    """A name in braces is a field, or else a plain number of [numbers]. Any other stays."""

    def filled(found: re.Match[str]) -> str:
        known = {**numbers, "name": row.name, **row.fields}
        value = known.get(field_name(found[1]), known.get(found[1]))
        return _field(value) if isinstance(value, Fraction | str) else found[0]

    return " ".join(_FIELD_IN_WORDS.sub(filled, row.words).split())


def faces_of(game: Game, table: RowTable) -> dict[str, CardFace]:
    """By name. A column that no rule reads is the designer's own note, and is left out."""
    return {
        row.name: CardFace(
            row.name,
            [
                f"{spaced(field)} {_field(value)}"
                for field, value in row.fields.items()
                if field in game.fields_read and value != ""
            ],
            _words(row, game.numbers),
        )
        for row in table.rows
    }

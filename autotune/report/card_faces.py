"""What a player reads on a card, and what piles and handfuls of cards are called."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from autotune.core.words import listed
from autotune.formats.row_words import fields_as_shown, filled_words
from autotune.games.game import Game
from autotune.rules.rows import RowTable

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


def faces_of(game: Game, table: RowTable) -> dict[str, CardFace]:
    """By name. A column that no rule reads is the designer's own note, and is left out."""
    return {
        row.name: CardFace(
            row.name,
            [
                f"{spaced(field)} {text}"
                for field, text in fields_as_shown(table, row).items()
                if field in game.fields_read and text
            ],
            filled_words(table, row, game.numbers, game.tables),
        )
        for row in table.rows
    }

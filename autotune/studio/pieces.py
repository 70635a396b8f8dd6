"""The pieces of a board, and the kinds of [place] that they are of."""

import json
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.core.section import Section
from autotune.games.board import Board
from autotune.games.game import Game
from autotune.process.names import PIECES
from autotune.search.spaces.place import SPECIES, Kind, full_name, read_place
from autotune.search.spaces.start import ENDS, as_kind, piece_by_piece, piece_name
from autotune.studio.draft import GOAL

USUAL_AMOUNTS = {"amount": 5, "turns": 1, "squares": 3, "tries": 2}  # of a new piece
_LADDER_NOUNS = {"up_portals": "ladder", "down_portals": "snake"}


class Piece(NamedTuple):
    table: str
    entry: Document

    @property
    def name(self) -> str:
        return piece_name(*self)

    @property
    def squares(self) -> set[int]:
        return {self.entry[end] for end in ENDS if end in self.entry}


def pieces_in(document: Document) -> list[Piece]:
    squares = (one for one in document.get("square", []) if type(one["at"]) is int)
    return [Piece("portal", one) for one in document.get("portal", [])] + [
        Piece("square", one) for one in squares if any(one.get(key) for key in PIECES)
    ]


def pieces_of(game: Game) -> list[Piece]:
    return pieces_in(piece_by_piece(game)) if game.board else []


def wishes_in(place: Document, species: str) -> list[Document]:
    """The entries of [place] for a species, as tables, however they were written."""
    given = place.get(species, [])
    if isinstance(given, list) and all(isinstance(one, dict) for one in given):
        return given
    return [given if isinstance(given, dict) else {"count": given}]


def kinds_in(place: Document, board: Board) -> Sequence[Kind]:
    return _kinds_in(json.dumps(place, default=str), board.squares)


@lru_cache(maxsize=256)
def _kinds_in(place: str, squares: int) -> Sequence[Kind]:
    return read_place(Section(json.loads(place), GOAL, "place"), squares).kinds


def _half_to_double(amount: int) -> list[int]:
    """The half is rounded away from 0, at which a piece would do nothing."""
    half = math.ceil(amount / 2) if amount > 0 else math.floor(amount / 2)
    return sorted([half, 2 * amount])


def wish_for(name: str, entry: Document) -> Document:
    """An entry of [place] for pieces like this one, with room for its amount to change."""
    species = SPECIES[name]
    own = entry.get("hold", {}) if species.key == "hold" else entry
    wish = {"count": 1} | {key: own[key] for key in (*species.fixed, "chance") if key in own}
    usual = 0 if species.direction else USUAL_AMOUNTS.get(species.amount)
    amount = own.get(species.slot[-1], usual)
    if species.amount and type(amount) is int and amount:
        amount = abs(amount) if species.lean and not species.direction else amount
        wish[species.amount] = _half_to_double(amount)
    return wish


def species_of(piece: Piece, board: Board) -> str | None:
    """None for one that [place] can't describe, such as a square with a name."""
    heading = piece.entry.get("to", 0) - piece.entry.get("from", 0)
    for name, species in SPECIES.items():
        if species.direction * heading > 0 or species.key in piece.entry:
            try:
                if as_kind(kinds_in({name: wish_for(name, piece.entry)}, board)[0], *piece):
                    return name
            except InputError:
                continue
    return None


def full_species_of(piece: Piece, board: Board) -> str | None:
    """With its effect's name, if it has one."""
    species = species_of(piece, board)
    return species and full_name(species, piece.entry.get("effect", ""))


def full_species_in(goal: Document) -> set[str]:
    """Those that its [place] speaks of. A search leaves the others as they are."""
    place = Section(goal, GOAL).table("place").data
    wishes = ((name, wish) for name in place for wish in wishes_in(place, name))
    return {full_name(name, str(wish.get("effect", ""))) for name, wish in wishes}


def kind_of(piece: Piece, board: Board) -> str:
    """Pieces of one kind are counted in one entry of [place]. An optional ladder has its own."""
    if not (species := species_of(piece, board)):
        return ""
    wish = wish_for(species, piece.entry)
    return json.dumps([species, *map(wish.get, SPECIES[species].fixed)], default=str)


def species_but_for_its_name(piece: Piece, board: Board) -> str | None:
    entry = {key: value for key, value in piece.entry.items() if key != "name"}
    return species_of(Piece(piece.table, entry), board)


def palette(board: Board) -> list[str]:
    """The species that this board can have."""
    needs = {"cards": board.decks, "effects": board.effects}
    return [name for name in SPECIES if needs.get(name, True)]


def noun_of(species: str, board: Board) -> str:
    themed = _LADDER_NOUNS if board.theme == "ladders" else {}
    return themed.get(species, SPECIES[species].noun)

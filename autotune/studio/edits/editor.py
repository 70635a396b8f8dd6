"""Editing the pieces of a board by hand, and keeping the goal in step with them."""

import numpy as np

from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.core.section import Section
from autotune.formats.load import read_game
from autotune.process.names import PIECES
from autotune.search.spaces.layout import free_squares
from autotune.search.spaces.place import SPECIES
from autotune.search.spaces.start import piece_by_piece
from autotune.studio.draft import GAME, Draft
from autotune.studio.edits.counts import count_in, count_out, from_own_game
from autotune.studio.pieces import (
    USUAL_AMOUNTS,
    Piece,
    kind_of,
    kinds_in,
    palette,
    pieces_in,
    wish_for,
)
from autotune.studio.pins import is_within, ranges, rename, set_pin


def _with_values(table: Document, values: Document) -> Document:
    """A key may be a path, as hold.fine is. An empty value takes it away."""
    for path, value in values.items():
        key, _, rest = path.partition(".")
        table = table | {key: _with_values(table.get(key, {}), {rest: value}) if rest else value}
    return {key: value for key, value in table.items() if value not in (None, "")}


class Editor:
    """One edit: make it, call one method, and take `done`."""

    def __init__(self, draft: Draft) -> None:
        if not (board := draft.game.board):
            raise InputError("", "", "only a board has pieces.", "Edit its numbers or its text.")
        self.draft = draft
        self.board = board
        self.game = piece_by_piece(draft.game)
        self.goal = from_own_game(draft)
        self.piece: Piece | None = None  # that was changed or added

    def done(self) -> Draft:
        """A pin alone leaves the game's text as it is, formulas and all."""
        is_changed = self.game != piece_by_piece(self.draft.game)
        draft = self.draft.with_game(self.game) if is_changed else self.draft
        return draft.with_goal(self.goal).checked()

    def find(self, name: str, to: int | None) -> Piece:
        for piece in pieces_in(self.game):
            if piece.name == name and piece.entry.get("to") == to:
                return piece
        raise InputError("", "", "that piece is no longer there.", "Pick it again.")

    def _others(self, piece: Piece) -> list[Piece]:
        return [one for one in pieces_in(self.game) if one.entry is not piece.entry]

    def moved(self, piece: Piece, values: Document) -> Document:
        """The game with some keys of a piece changed. Two squares' tables swap places."""
        entry = _with_values(piece.entry, values)

        def after(other: Document) -> Document:
            if other is piece.entry:
                return entry
            is_in_the_way = "at" in other and other["at"] == entry.get("at")
            return other | {"at": piece.entry["at"]} if is_in_the_way else other

        return self.game | {piece.table: list(map(after, self.game[piece.table]))}

    def change(self, piece: Piece, values: Document) -> None:
        """What is changed by hand is pinned, or a re-tune would only put it back."""
        index = [one is piece.entry for one in self.game[piece.table]].index(True)
        others = self._others(piece)
        self.game = self.moved(piece, values)
        read_game(self.game, GAME)  # it has to be legal before it is counted
        self.piece = new = Piece(piece.table, self.game[piece.table][index])
        if new not in pieces_in(self.game):
            raise InputError("", "", "the piece would then do nothing.", "Press Remove instead.")
        if kind_of(piece, self.board) != kind_of(new, self.board):
            count_out(self.goal, piece, others, self.board)
            count_in(self.goal, new, others, self.board)
        if not any(one.name == piece.name for one in others):
            swapped = {new.name: piece.name} if piece.table == "square" else {}
            rename(self.goal, swapped | {piece.name: new.name})
        self.pin(new, True)

    def remove(self, piece: Piece) -> None:
        others = self._others(piece)
        count_out(self.goal, piece, others, self.board)
        self.game[piece.table] = [one for one in self.game[piece.table] if one is not piece.entry]
        rest = {key: value for key, value in piece.entry.items() if key not in PIECES}
        if piece.table == "square" and len(rest) > 1:  # such as its name
            self.game["square"].append(rest)
        if not any(one.name == piece.name for one in others):
            rename(self.goal, {piece.name: None})

    def add(self, name: str, effect: str = "") -> None:
        """On free squares, near the middle of the track."""
        species = SPECIES[Section({"kind": name}, "").choice("kind", palette(self.board))]
        free = np.flatnonzero(free_squares(self.board, list(self.board.special))).tolist()
        if len(free) < 1 + abs(species.direction):
            raise InputError("", "", "there is no free square.", "Remove a piece first.")
        fixed = {"deck": next(iter(self.board.decks), ""), "effect": effect}
        [kind] = kinds_in({name: wish_for(name, fixed)}, self.board)
        third = (len(free) - 1) // 3
        low = free[third]
        high = free[-1 - third]
        if not species.direction:
            squares = {"at": free[len(free) // 2]}
        elif species.direction > 0:
            squares = {"from": low, "to": high}
        else:
            squares = {"from": high, "to": low}
        rest = kind.table_with(USUAL_AMOUNTS.get(species.amount, 0), 1)
        self.piece = Piece(kind.table, squares | rest)
        count_in(self.goal, self.piece, pieces_in(self.game), self.board)
        self.game.setdefault(kind.table, []).append(self.piece.entry)

    def pin(self, piece: Piece, on: bool) -> None:
        """With any of its values that [vary] names."""
        varied = [path for path in ranges(self.goal) if is_within(path, piece.name)]
        for name in (piece.name, *varied):
            set_pin(self.goal, name, on)
        if not on and not varied:
            count_in(self.goal, piece, self._others(piece), self.board)

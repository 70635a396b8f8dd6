"""Editing the pieces of a board, and keeping the goal in step with them.

A tuned board is an ordinary pair of files. The game has the pieces, and the goal starts from that
game: its `lock` has the pins, and its [place] counts every piece that a search may move.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from autotune.core.errors import InputError
from autotune.core.files import Document, Value
from autotune.core.section import Section
from autotune.formats.load import read_game
from autotune.games.board import Board
from autotune.process.names import PIECES
from autotune.search.spaces.layout import free_squares
from autotune.search.spaces.place import SPECIES, Kind, read_place
from autotune.search.spaces.start import as_kind, piece_by_piece, piece_name
from autotune.search.spaces.vary import entries
from autotune.studio.draft import GAME, GOAL, Draft

_USUAL = {"amount": 5, "turns": 1, "squares": 3, "tries": 2}  # the amount of a new piece


class Piece(NamedTuple):
    table: str
    entry: Document

    @property
    def name(self) -> str:
        return piece_name(*self)


def pieces_in(document: Document) -> list[Piece]:
    squares = (one for one in document.get("square", []) if type(one["at"]) is int)
    return [Piece("portal", one) for one in document.get("portal", [])] + [
        Piece("square", one) for one in squares if any(one.get(key) for key in PIECES)
    ]


def _kinds(place: Document, board: Board) -> Sequence[Kind]:
    return _kinds_of(json.dumps(place, default=str), board.squares)


@lru_cache(maxsize=256)
def _kinds_of(place: str, squares: int) -> Sequence[Kind]:
    return read_place(Section(json.loads(place), GOAL, "place"), squares).kinds


def _wish(name: str, entry: Document) -> Document:
    """An entry of [place] for pieces like this one, with room for its amount to change."""
    species = SPECIES[name]
    own = entry.get("hold", {}) if species.key == "hold" else entry
    wish = {"count": 1} | {key: own[key] for key in (*species.fixed, "chance") if key in own}
    amount = own.get(species.slot[-1], 0 if species.direction else _USUAL.get(species.amount))
    if species.amount and type(amount) is int and amount:
        amount = abs(amount) if species.lean and not species.direction else amount
        wish[species.amount] = sorted([(amount + (amount > 0)) // 2, 2 * amount])
    return wish


def species_of(piece: Piece, board: Board) -> str | None:
    """None for one that [place] can't describe, such as a square with a name."""
    for name, species in SPECIES.items():
        heading = piece.entry.get("to", 0) - piece.entry.get("from", 0)
        if species.direction * heading > 0 or species.key in piece.entry:
            try:
                if as_kind(_kinds({name: _wish(name, piece.entry)}, board)[0], *piece):
                    return name
            except InputError:
                continue
    return None


def _recount(goal: Document, piece: Piece, others: list[Piece], board: Board, by: int) -> None:
    """Before the piece is added or removed. With `by` 0, it is counted on top of what is asked."""
    if "repair" in goal or not (name := species_of(piece, board)):
        return
    place = goal.setdefault("place", {})
    given = place.get(name, [])
    is_list = isinstance(given, list) and all(isinstance(one, dict) for one in given)
    wishes = given if is_list else [given if isinstance(given, dict) else {"count": given}]
    alike = [(wish, kind) for wish in wishes for kind in _kinds({name: wish}, board)]
    alike = [(wish, kind) for wish, kind in alike if as_kind(kind, *piece)]
    if alike:
        wish, kind = alike[-1]
        low, high = (sum(one.counts[end] for _, one in alike) for end in (0, -1))
        there = sum(bool(as_kind(kind, *other)) for other in others)
        if not by or (there >= high if by > 0 else there < low <= there + 1):
            counts = [max(kind.counts[end] + (by or 1), 0) for end in (0, -1)]
            wish["count"] = counts if counts[0] < counts[1] else counts[0]
    elif by >= 0:
        wishes = [*(one for one in wishes if _kinds({name: one}, board)), _wish(name, piece.entry)]
    if wishes:
        place[name] = wishes if wishes[1:] else wishes[0]


def _lock_of(goal: Document) -> Document:
    return dict(goal["repair"]) if isinstance(goal.get("repair"), dict) else goal


def pins(goal: Document) -> list[str]:
    return list(Section(_lock_of(goal), GOAL).texts("lock"))


def _set_pins(goal: Document, names: list[str]) -> None:
    table = goal.get("repair", goal)
    table["lock"] = list(dict.fromkeys(names))
    if not names:
        del table["lock"]


def adopted(draft: Draft) -> Document:
    """The goal, made to start from its own game, and to mean what it meant."""
    goal, board = deepcopy(draft.goal), draft.game.board
    for table in ("place", "vary", "repair"):
        Section(goal, GOAL).table(table)
    if "repair" in goal or goal.get("start_from") == goal.get("game"):
        return goal
    pieces = pieces_in(piece_by_piece(draft.game)) if board else []
    is_open = not goal.get("place") and not goal.get("vary")
    for piece in pieces if is_open or goal.get("place") else ():
        assert board
        _recount(goal, piece, [], board, 0)
    varied = [path for path, _, _ in entries(Section(goal, GOAL).table("vary"))]
    fixed = [p.name for p in pieces if not any(path.startswith(f"{p.name}.") for path in varied)]
    _set_pins(goal, [] if is_open else fixed)
    return goal | {"start_from": goal.get("game")}


def renamed(goal: Document, names: Mapping[str, str | None]) -> None:
    """A piece goes by its square, so the paths to it change when it moves. None is for gone."""

    def path(old: str) -> str | None:
        parts = old.split(".")
        new = names.get(".".join(parts[:2]), ".".join(parts[:2]))
        return new and ".".join([new, *parts[2:]])

    _set_pins(goal, list(filter(None, map(path, pins(goal)))))
    vary = {old: table.data[key] for old, table, key in entries(Section(goal, GOAL).table("vary"))}
    if any(path(old) != old for old in vary):
        goal["vary"] = {new: value for old, value in vary.items() if (new := path(old))}


class Editor:
    """One edit: make it, call one method, and take `done`."""

    def __init__(self, draft: Draft) -> None:
        if not (board := draft.game.board):
            raise InputError("", "", "only a board has pieces.", "Edit its numbers or its text.")
        self.draft, self.board = draft, board
        self.game, self.goal = piece_by_piece(draft.game), adopted(draft)
        self.piece: Piece | None = None

    def done(self) -> Draft:
        draft = self.draft.with_game(self.game).with_goal(self.goal)
        _ = draft.game
        return draft

    def find(self, name: str, to: int | None) -> Piece:
        for piece in pieces_in(self.game):
            if piece.name == name and piece.entry.get("to") == to:
                return piece
        raise InputError("", "", "that piece is no longer there.", "Pick it again.")

    def _others(self, piece: Piece) -> list[Piece]:
        return [one for one in pieces_in(self.game) if one.entry is not piece.entry]

    def moved(self, piece: Piece, values: Document) -> Document:
        """The game with some keys of a piece changed. Two squares' tables swap places."""
        entry = {key: v for key, v in (piece.entry | values).items() if v not in (None, "")}
        back = {"at": piece.entry.get("at")}
        return self.game | {
            piece.table: [
                entry
                if one is piece.entry
                else one | back
                if "at" in one and one["at"] == entry.get("at")
                else one
                for one in self.game[piece.table]
            ]
        }

    def change(self, piece: Piece, values: Document) -> None:
        """What is changed by hand is pinned, or a re-tune would only put it back."""
        index = [one is piece.entry for one in self.game[piece.table]].index(True)
        others, self.game = self._others(piece), self.moved(piece, values)
        read_game(self.game, GAME)  # it has to be legal before it is counted
        self.piece = new = Piece(piece.table, self.game[piece.table][index])
        if species_of(piece, self.board) != species_of(new, self.board):
            _recount(self.goal, piece, others, self.board, -1)
            _recount(self.goal, new, others, self.board, 1)
        shared = any(one.name == piece.name for one in others)
        renamed(self.goal, {} if shared else {new.name: piece.name, piece.name: new.name})
        self._pin(new.name, True)

    def remove(self, piece: Piece) -> None:
        others = self._others(piece)
        _recount(self.goal, piece, others, self.board, -1)
        self.game[piece.table] = [one for one in self.game[piece.table] if one is not piece.entry]
        rest = {key: value for key, value in piece.entry.items() if key not in PIECES}
        self.game[piece.table] += [rest] * (piece.table == "square" and len(rest) > 1)
        if not any(one.name == piece.name for one in others):
            renamed(self.goal, {piece.name: None})

    def add(self, name: str) -> None:
        """On free squares, near the middle of the track."""
        species = SPECIES[Section({"kind": name}, "").choice("kind", list(palette(self.board)))]
        free = np.flatnonzero(free_squares(self.board, list(self.board.special))).tolist()
        if len(free) < 1 + abs(species.direction):
            raise InputError("", "", "there is no free square.", "Remove a piece first.")
        decks = {"deck": next(iter(self.board.decks), "")} if species.key == "deck" else {}
        [kind] = _kinds({name: _wish(name, decks)}, self.board)
        ends = [free[(len(free) - 1) // 3], free[-(-2 * (len(free) - 1) // 3)]][
            :: species.direction or 1
        ]
        squares = (
            dict(zip(("from", "to"), ends, strict=True))
            if species.direction
            else {"at": free[len(free) // 2]}
        )
        self.piece = Piece(kind.table, squares | kind.table_with(_USUAL.get(species.amount, 0), 1))
        _recount(self.goal, self.piece, pieces_in(self.game), self.board, 1)
        self.game.setdefault(kind.table, []).append(self.piece.entry)

    def _pin(self, name: str, on: bool) -> None:
        _set_pins(self.goal, [one for one in pins(self.goal) if one != name] + [name] * on)

    def pin(self, piece: Piece, on: bool) -> None:
        self._pin(piece.name, on)
        if not on:
            _recount(self.goal, piece, self._others(piece), self.board, 1)


def with_pin(draft: Draft, path: str, on: bool) -> Draft:
    """Of a value that [vary] names."""
    goal = adopted(draft)
    _set_pins(goal, [one for one in pins(goal) if one != path] + [path] * on)
    return draft.with_goal(goal)


def palette(board: Board) -> Iterator[str]:
    return (name for name, species in SPECIES.items() if species.key != "deck" or board.decks)


def described(draft: Draft) -> list[dict[str, Value]]:
    if not (board := draft.game.board):
        return []
    try:
        pinned = pins(adopted(draft))
    except InputError:  # the goal's own error is shown with its figures
        pinned = []
    return [
        {
            "name": piece.name,
            "entry": piece.entry,
            "species": species_of(piece, board),
            "pinned": piece.name in pinned,
        }
        for piece in pieces_in(piece_by_piece(draft.game))
    ]

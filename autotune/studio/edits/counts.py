"""Keeping the counts of [place] in step with the board.

A tuned board is an ordinary pair of files. The game has the pieces, and the goal starts from that
game: its `lock` has the pins, and its [place] counts every piece that a search may move.
"""

from collections.abc import Sequence
from copy import deepcopy

from autotune.core.files import Document
from autotune.core.section import Section
from autotune.games.board import Board
from autotune.search.spaces.place import Kind
from autotune.search.spaces.start import as_kind, varied_pieces
from autotune.studio.draft import GOAL, Draft
from autotune.studio.pieces import Piece, kinds_in, pieces_of, species_of, wish_for, wishes_in
from autotune.studio.pins import set_pins, starts_from_its_game


class _Count:
    """The entries of [place] that one piece is counted in."""

    def __init__(self, goal: Document, piece: Piece, board: Board) -> None:
        self._goal = goal
        self._piece = piece
        self._board = board
        self._species = "" if "repair" in goal else species_of(piece, board) or ""
        self._wishes = given = wishes_in(Section(goal, GOAL).table("place").data, self._species)
        self._own = [
            (wish, kind) for wish in given for kind in self._kinds(wish) if as_kind(kind, *piece)
        ]

    def _kinds(self, wish: Document) -> Sequence[Kind]:
        return kinds_in({self._species: wish}, self._board)

    @property
    def fewest(self) -> int:
        return sum(kind.counts[0] for _, kind in self._own)

    @property
    def most(self) -> int:
        return sum(kind.counts[-1] for _, kind in self._own)

    def alike(self, pieces: Sequence[Piece]) -> int:
        return sum(any(as_kind(kind, *one) for _, kind in self._own) for one in pieces)

    def add(self, by: int) -> None:
        if not self._species:
            return
        wishes = self._wishes
        if self._own:
            wish, kind = self._own[-1]
            low, high = (max(kind.counts[end] + by, 0) for end in (0, -1))
            wish["count"] = [low, high] if low < high else low
        else:
            effect = self._piece.entry.get("effect")
            kept = [one for one in wishes if self._kinds(one) or one.get("effect") != effect]
            wishes = [*kept, wish_for(self._species, self._piece.entry)]
        self._goal.setdefault("place", {})[self._species] = wishes if wishes[1:] else wishes[0]


def count_in(goal: Document, piece: Piece, others: Sequence[Piece], board: Board) -> None:
    """Makes room for a piece beside the others, unless the count has room already."""
    count = _Count(goal, piece, board)
    if count.most:
        missing = count.alike(others) + 1 - count.most
        if missing > 0:
            count.add(missing)
        return
    count.add(1)
    if unnamed := (count := _Count(goal, piece, board)).alike(others):
        count.add(unnamed)  # [place] had said nothing of these


def count_out(goal: Document, piece: Piece, others: Sequence[Piece], board: Board) -> None:
    """So that a search doesn't bring back a piece that was taken away."""
    count = _Count(goal, piece, board)
    if count.fewest == count.alike(others) + 1:
        count.add(-1)


def from_own_game(draft: Draft) -> Document:
    """A copy of the goal that starts from its own game, with the counts and pins that then mean
    what it meant."""
    goal = deepcopy(draft.goal)
    board = draft.game.board
    top = Section(goal, GOAL)
    place, vary, _ = (top.table(name) for name in ("place", "vary", "repair"))
    if starts_from_its_game(goal):
        return goal
    pieces = pieces_of(draft.game)
    # A goal that says what may change has left the rest alone. Any other leaves all open.
    is_open = not place.data and not vary.data
    if board and (is_open or place.data):
        for piece in pieces:
            _Count(goal, piece, board).add(1)  # on top of those that it asks for
    varied = varied_pieces(vary)
    set_pins(goal, [] if is_open else [one.name for one in pieces if one.name not in varied])
    return goal | {"start_from": goal.get("game")}

"""When a game changes by its text or its numbers, its goal's pins and counts follow."""

from collections import Counter, defaultdict
from contextlib import suppress
from copy import deepcopy

from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.games.game import Game
from autotune.search.spaces.start import piece_names
from autotune.studio.draft import Draft
from autotune.studio.edits.counts import count_in, count_out
from autotune.studio.pieces import Piece, full_species_in, full_species_of, kind_of, pieces_of
from autotune.studio.pins import (
    drop_dead_pins,
    pins,
    rename,
    set_pins,
    starts_from_its_game,
)


def _lacking(game: Game, other: Game) -> dict[str, list[str]]:
    """The names of its pieces that the other game doesn't have, by their species."""
    if not (board := game.board):
        return {}
    species = {piece.name: full_species_of(piece, board) for piece in pieces_of(game)}
    theirs = piece_names(other)
    found = defaultdict(list)
    for name in (name for name in piece_names(game) if name not in theirs):
        found[species.get(name) or name.partition(".")[0]].append(name)
    return found


def moves_between(before: Game, after: Game) -> dict[str, str | None]:
    """The new names of pieces that have moved. None for those that are gone, or can't be told."""
    moves: dict[str, str | None] = {}
    arrivals = _lacking(after, before)
    for species, gone in _lacking(before, after).items():
        come = arrivals.get(species, [])
        moves |= zip(gone, come, strict=True) if len(gone) == len(come) else dict.fromkeys(gone)
    return moves


def _only_in(game: Game, other: Game) -> list[Piece]:
    """As many of each kind as the other game lacks."""
    assert game.board and other.board
    theirs = pieces_of(other)
    lacking = Counter(kind_of(piece, game.board) for piece in pieces_of(game))
    lacking.subtract(kind_of(piece, other.board) for piece in theirs)
    found = []
    for piece in pieces_of(game):
        if piece not in theirs and lacking[kind := kind_of(piece, game.board)] > 0:
            lacking[kind] -= 1
            found.append(piece)
    return found


def _recount(goal: Document, before: Game, after: Game) -> None:
    if not before.board or not after.board:
        return
    pieces = pieces_of(before)
    for piece in _only_in(before, after):
        pieces.remove(piece)
        count_out(goal, piece, pieces, before.board)
    for piece in _only_in(after, before):
        if full_species_of(piece, after.board) in full_species_in(goal):
            count_in(goal, piece, pieces, after.board)
        pieces.append(piece)


def following(before: Draft, after: Draft, pins_move: bool = True) -> Draft:
    """`after` has the new game. Where a text can't be read, its own fault is shown instead."""
    try:
        goal = deepcopy(after.goal)
        game = after.game
    except InputError:
        return after
    if not starts_from_its_game(goal):
        return after
    with suppress(InputError):
        moves = moves_between(before.game, game)
        if not pins_move:
            set_pins(goal, (one for one in pins(goal) if one not in moves))
        rename(goal, moves)
        _recount(goal, before.game, game)
    with suppress(InputError):
        drop_dead_pins(goal, game)
    return after.with_goal(goal)

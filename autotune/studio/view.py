"""What the page shows of a draft at once. Nothing here solves the game."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.core.section import Section
from autotune.games.board import Board
from autotune.games.game import Game
from autotune.report.pictures.board import CELL, SIGNS
from autotune.report.pictures.draw import can_draw, draw, middles_of
from autotune.report.pictures.effects import signs_alone
from autotune.report.rulebook.effects import title_of
from autotune.search.spaces.knobs import Knob
from autotune.search.spaces.place import SPECIES
from autotune.search.spaces.start import piece_names
from autotune.studio.draft import GAME, GOAL, Draft, about
from autotune.studio.edits.counts import from_own_game
from autotune.studio.edits.entries import goals_in
from autotune.studio.edits.setup import setup
from autotune.studio.edits.sliders import sliders
from autotune.studio.edits.values import pins_by_value
from autotune.studio.effects import effects_form
from autotune.studio.faults import fault
from autotune.studio.files.desk import Desk
from autotune.studio.files.opening import game_named_in
from autotune.studio.grids import tables_form
from autotune.studio.pieces import (
    noun_of,
    palette,
    pieces_of,
    species_but_for_its_name,
    species_of,
    wishes_in,
)
from autotune.studio.pins import check_pins, is_within, knobs_of, pins, ranges
from autotune.studio.words import DesignersWords, label_of, without_bounds


@lru_cache(maxsize=4)
def picture_of(game: Game) -> str:
    return draw(game, rules=False) if can_draw(game) else ""


def _palette(board: Board) -> Iterator[Document]:
    """Each effect is offered by itself."""
    for name in palette(board):
        species = SPECIES[name]
        offer = {
            "name": name,
            "noun": noun_of(name, board),
            "amount": species.amount,
            "is_portal": bool(species.direction),
            "needs": species.default is None,
        }
        if species.key != "effect":
            yield offer
            continue
        for effect, sign in signs_alone(board).items():
            yield offer | {"noun": title_of(effect), "effect": effect, "sign": sign}


def _pieces(game: Game, board: Board, pinned: list[str]) -> list[Document]:
    return [
        {
            "name": piece.name,
            "entry": piece.entry,
            "species": species_of(piece, board),
            "like": species_but_for_its_name(piece, board),
            "pinned": piece.name in pinned,
        }
        for piece in pieces_of(game)
    ]


def _sliders(game: Game, saved: Game | None, goal: Document, knobs: list[Knob]) -> list[Document]:
    """Each that a search may vary has its `pin`."""
    held = pins_by_value(goal, knobs)
    pinned = pins(goal)
    found = sliders(game, saved, knobs)
    for slider in found:
        if pin := held.get(slider.get("label") or slider["path"]):
            slider |= {"pin": pin, "pinned": any(is_within(pin, one) for one in pinned)}
    return found


def _knobs(goal: Document, game: Game) -> list[Knob]:
    with suppress(InputError):  # the goal's own fault is shown beside it
        return knobs_of(goal, game)
    return []


def _of_the_game(game: Game, saved: Game | None, goal: Document) -> Document:
    board = game.board
    is_drawn = can_draw(game)
    knobs = _knobs(goal, game)
    return {
        "title": game.name,
        "picture": picture_of(game),
        "places": {at: [m.real, m.imag] for at, m in middles_of(game).items()} if is_drawn else {},
        "cell": {"size": CELL, "signs": SIGNS.imag},
        "pieces": _pieces(game, board, pins(goal)) if board and is_drawn else [],
        "palette": list(_palette(board)) if board else [],
        "decks": list(board.decks) if board else [],
        "sliders": _sliders(game, saved, goal, knobs),
        "setup": setup(game),
    }


def _check_its_game(desk: Desk, goal: Document) -> None:
    if "model" not in goal and game_named_in(goal, desk.goal_file) != desk.game_file:
        problem = "this names another game than the one that is open."
        raise InputError(GOAL, "game", problem, "Undo this, or save and load the page again.")


def _how_pinned(path: str, pinned: list[str], game: Game | None, knobs: list[Knob]) -> str:
    """A piece's own pin doesn't hold a value of it that is varied."""
    pieces = piece_names(game) if game else []
    if any(is_within(path, pin) for pin in pinned if pin not in pieces):
        return "all"
    parts = {one.name for knob in knobs if knob.path == path for one in knob.parameters}
    return "part" if any(is_within(pin, path) or pin in parts for pin in pinned) else "none"


def _as_searched(draft: Draft) -> Document:
    """The goal, with the counts and pins that a search would go by. Empty if it has a fault."""
    with suppress(InputError):
        pins(draft.goal)
        return from_own_game(draft)
    return {}


def _of_the_goal(goal: Document, game: Game | None) -> Document:
    words = DesignersWords(game)
    goals = goals_in(goal)
    vary = ranges(goal)
    place = Section(goal, GOAL).table("place").data
    knobs = _knobs(goal, game) if game and game.tables else []
    return {
        "goals": goals,
        "titles": {name: words.title(without_bounds(name)) for name in goals},
        "chances": [name for name in goals if words.is_chance(name)],
        "vary": vary,
        "labels": {path: label_of(path, game) for path in vary},
        "pinned": {path: _how_pinned(path, pins(goal), game, knobs) for path in vary},
        "place": place,
        "wishes": {species: wishes_in(place, species) for species in SPECIES},
        "pins": pins(goal),
        "repairs": "repair" in goal,
    }


def view(desk: Desk) -> Document:
    with desk.lock:
        draft = desk.draft
        saved_draft = desk.saved
        previous = desk.previous
        saved = None
        shown: Document = {
            "file": desk.goal_file.as_posix(),
            "game_file": desk.game_file and desk.game_file.as_posix(),
            "revision": desk.revision,
            "unsaved": desk.is_unsaved,
            "can": desk.can,
            "texts": {GAME: draft.game_text, GOAL: draft.goal_text},
            "title": draft.name,
            "game": None,
            "goal": None,
            "faults": [],
        }
        with suppress(InputError):
            saved = saved_draft.game
    goal: Document = {}
    try:
        with about(GAME):
            if desk.game_file:
                goal = _as_searched(draft)
                shown["game"] = _of_the_game(draft.game, saved, goal)
    except InputError as error:
        shown["faults"].append(fault(error, draft))
    game = draft.game if shown["game"] else None
    shown["effects"] = effects_form(draft, game)
    shown["tables"] = tables_form(draft, saved_draft, previous)
    try:
        with about(GOAL):
            _check_its_game(desk, draft.goal)
            if not goal:  # so that its fault, if it has one, is raised here
                goal = from_own_game(draft) if game else draft.goal
            shown["goal"] = _of_the_goal(goal, game)
            if game:
                check_pins(draft.goal, game)
    except InputError as error:
        shown["faults"].append(fault(error, draft))
    return shown

"""Editing what a board's effects read by name: its counters, and its [numbers]."""

from copy import deepcopy

from autotune.core.errors import InputError
from autotune.core.files import Document, Value
from autotune.core.section import Section, shown
from autotune.formats.load import read_game
from autotune.studio.draft import GAME, Draft
from autotune.studio.edits.following import following
from autotune.studio.edits.values import pinned_if_varied
from autotune.studio.pins import is_within, pins, ranges, set_pins

TABLES = ("counters", "players.counters", "numbers")


def table_of(game: Document, path: str) -> Section:
    """Empty if the game has none."""
    section = Section(game, GAME)
    for key in Section({"table": path}, GAME).choice("table", TABLES).split("."):
        section = section.table(key)
    return section


def _home_of(game: Document, name: str) -> str | None:
    return next((path for path in TABLES if name in table_of(game, path)), None)


def _put(game: Document, path: str, name: str, value: Value) -> None:
    table_of(game, path)
    owner = game.setdefault("players", {"count": 1}) if path == "players.counters" else game
    owner.setdefault(path.rpartition(".")[2], {})[name] = value


def _take(game: Document, path: str, name: str) -> Value:
    """A table that is left empty goes too."""
    owner = game["players"] if path == "players.counters" else game
    key = path.rpartition(".")[2]
    value = owner[key].pop(name)
    if not owner[key]:
        del owner[key]
    return value


def _with_paths_moved(draft: Draft, old: str, new: str | None) -> Draft:
    """In [vary] and the pins. None takes them away."""

    def moved(path: str) -> str | None:
        return (new and new + path.removeprefix(old)) if is_within(path, old) else path

    goal = deepcopy(draft.goal)
    if any(is_within(path, old) for path in ranges(goal)):
        goal["vary"] = {to: own for path, own in ranges(goal).items() if (to := moved(path))}
        set_pins(goal, filter(None, map(moved, pins(goal))))
    return draft.with_goal(goal)


def _found(draft: Draft, name: str) -> tuple[Document, str]:
    """A copy of the game's tables, and the one that has this name."""
    game = deepcopy(draft.game_tables)
    if not (path := _home_of(game, name)):
        raise InputError("", "", f"{shown(name)} is no longer there.", "Load the page again.")
    return game, path


def _check_name(name: str) -> None:
    """On a board of its own, since the draft may have another fault that is found first."""
    bare = {"board": {"squares": 2}, "effects": {"any": {"do": "pass"}}}
    read_game(bare | {"numbers": {name: 0}}, GAME)


def with_a_new_one(draft: Draft, path: str, name: str) -> Draft:
    game = deepcopy(draft.game_tables)
    _check_name(name)
    if _home_of(game, name):
        raise InputError("", "", f"the game has {shown(name)} already.", "Type another name.")
    _put(game, path, name, 0)
    return following(draft, draft.with_game(game))


def with_value(draft: Draft, name: str, path: str, value: Value) -> Draft:
    """It moves to the table at `path`, if it is in another. None keeps the value that it has."""
    game, old_path = _found(draft, name)
    if path != old_path:
        _put(game, path, name, _take(game, old_path, name))
        draft = _with_paths_moved(draft, f"{old_path}.{name}", f"{path}.{name}")
    if value is None:
        return draft.with_game(game)
    _put(game, path, name, value)
    return pinned_if_varied(following(draft, draft.with_game(game)), f"{path}.{name}")


def without(draft: Draft, name: str) -> Draft:
    game, path = _found(draft, name)
    _take(game, path, name)
    return _with_paths_moved(draft.with_game(game), f"{path}.{name}", None)

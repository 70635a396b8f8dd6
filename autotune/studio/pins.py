"""The pins of a goal, which its file calls `lock`: pieces by their squares, and varied values."""

import posixpath
from collections.abc import Iterable, Mapping

from autotune.core.errors import InputError, suggest
from autotune.core.files import Document
from autotune.core.section import Section, shown
from autotune.games.game import Game
from autotune.search.spaces.knobs import Knob
from autotune.search.spaces.start import lockable, piece_by_piece, piece_names
from autotune.search.spaces.vary import entries, read_vary
from autotune.studio.draft import GOAL

MENDED_BY_A_REPAIR = "money.start"  # besides the pieces


def _owner(goal: Document) -> Document:
    """The table that has the pins."""
    return goal["repair"] if isinstance(goal.get("repair"), dict) else goal


def pins(goal: Document) -> list[str]:
    return list(Section(_owner(goal), GOAL).texts("lock"))


def set_pins(goal: Document, names: Iterable[str]) -> None:
    owner = _owner(goal)
    owner["lock"] = list(dict.fromkeys(names))
    if not owner["lock"]:
        del owner["lock"]


def set_pin(goal: Document, name: str, on: bool) -> None:
    if not on:
        set_pins(goal, (one for one in pins(goal) if not is_within(one, name)))
    elif name not in pins(goal):
        set_pins(goal, [*pins(goal), name])


def is_within(path: str, other: str) -> bool:
    """Or is the other itself."""
    return f"{path}.".startswith(f"{other}.")


def _path_in(goal: Document, key: str) -> str:
    return posixpath.normpath(str(goal.get(key)).replace("\\", "/"))


def starts_from_its_game(goal: Document) -> bool:
    """If not, its pins are about another file."""
    return "repair" in goal or _path_in(goal, "start_from") == _path_in(goal, "game")


def ranges(goal: Document) -> Document:
    """[vary], with each path whole, however it was written."""
    vary = Section(goal, GOAL).table("vary")
    return {path: table.data[key] for path, table, key in entries(vary)}


def knobs_of(goal: Document, game: Game) -> list[Knob]:
    return read_vary(Section(goal, GOAL).table("vary"), piece_by_piece(game), game.worked_out)


def _pinnable(goal: Document, game: Game) -> list[str]:
    values = [MENDED_BY_A_REPAIR] if "repair" in goal else lockable(knobs_of(goal, game))
    return piece_names(game) + values


def dead_pins(goal: Document, game: Game) -> list[str]:
    """Those that name nothing. Each would stop every search."""
    if not pins(goal) or not starts_from_its_game(goal):
        return []
    alive = _pinnable(goal, game)
    return [one for one in pins(goal) if one not in alive]


def drop_dead_pins(goal: Document, game: Game) -> None:
    if dead := dead_pins(goal, game):
        set_pins(goal, (one for one in pins(goal) if one not in dead))


def check_pins(goal: Document, game: Game) -> None:
    for name in dead_pins(goal, game):
        key = "repair.lock" if "repair" in goal else "lock"
        fix = f"Take it out. {suggest(name, _pinnable(goal, game))}"
        raise InputError(GOAL, key, f"the game has no {shown(name)} to pin.", fix)


def renamed(path: str, names: Mapping[str, str | None]) -> str | None:
    """A piece goes by its square, so the paths to it change when it moves. None is for gone."""
    steps = path.split(".")
    piece = ".".join(steps[:2])
    new = names.get(piece, piece)
    return new and ".".join([new, *steps[2:]])


def rename(goal: Document, names: Mapping[str, str | None]) -> None:
    """In the pins, and in [vary]."""
    set_pins(goal, filter(None, (renamed(one, names) for one in pins(goal))))
    vary = ranges(goal)
    if any(renamed(path, names) != path for path in vary):
        goal["vary"] = {new: own for path, own in vary.items() if (new := renamed(path, names))}

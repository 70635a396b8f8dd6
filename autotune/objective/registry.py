"""Metrics by name: `moves`, or `moves_percentile.90`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar

from autotune.core.chances import to_fraction
from autotune.core.errors import InputError, suggest
from autotune.core.section import shown
from autotune.games.game import Game, find_places

Argument = Literal["", "percent", "moves", "place", "mouth", "seat"]
Need = Literal["", "money", "purse", "players", "seconds", "board", "portals", "pieces"]
F = TypeVar("F", bound=Callable[..., Any])

_EXAMPLES = {"percent": "90", "moves": "50", "place": "1", "mouth": "4", "seat": "2"}
_LACKS = {
    "money": ("the game has no money.", "Add [money] to the game"),
    "purse": ("the game has no starting money.", "Add `start` to the game's [money]"),
    "players": ("the game has no players.", "Add [players] with `count` to the game"),
    "seconds": ("the game has no pace.", "Add `count` and `seconds_per_move` under [players]"),
    "board": ("the game has no squares.", "Use it on a board"),
    "portals": ("the game has no portals.", "Add one"),
    "pieces": ("the game has no pieces.", "Add one"),
}


@dataclass(frozen=True)
class Definition:
    name: str
    compute: Callable[..., Any]
    argument: Argument
    needs: Need
    is_chance: bool
    has_fraction: bool

    @property
    def meaning(self) -> str:
        return self.compute.__doc__ or ""


DEFINITIONS: dict[str, Definition] = {}


def metric(
    argument: Argument = "", needs: Need = "", chance: bool = False, fraction: bool = True
) -> Callable[[F], F]:
    """Offer a function of Figures as a metric. Its docstring is shown to designers."""

    def register(function: F) -> F:
        name = function.__name__
        DEFINITIONS[name] = Definition(name, function, argument, needs, chance, fraction)
        return function

    return register


class Metric(NamedTuple):
    name: str
    definition: Definition
    arguments: tuple[Any, ...]

    @property
    def meaning(self) -> str:
        given = self.name.partition(".")[2]
        return self.definition.meaning.replace("{}", given)


def has(game: Game, need: Need) -> bool:
    match need:
        case "money":
            return game.purse is not None
        case "purse":
            return game.purse is not None and game.purse.start is not None
        case "players":
            return game.players is not None
        case "seconds":
            return game.players is not None and game.players.seconds_per_move is not None
        case "board":
            return game.places.noun == "square"
        case "portals":
            return any(kind == "portal" for kind, _ in game.chain.pieces)
        case "pieces":
            return bool(game.chain.pieces)
    return True


def find_metric(name: str, game: Game, file: str, key: str, strict: bool = True) -> Metric:
    """Check a name against a game. Unless `strict`, the pieces that it asks about may be absent."""
    stem = name.partition(".")[0]
    if stem not in DEFINITIONS:
        raise InputError(
            file, key, f"there is no metric {shown(stem)}.", suggest(stem, DEFINITIONS)
        )
    return bind(DEFINITIONS[stem], name, game, file, key, strict)


def bind(
    definition: Definition, name: str, game: Game, file: str, key: str, strict: bool = True
) -> Metric:
    stem, dot, given = name.partition(".")

    def refuse(problem: str, fix: str) -> InputError:
        return InputError(file, key, problem, fix)

    need = definition.needs
    if (strict or need not in ("portals", "pieces")) and not has(game, need):
        problem, fix = _LACKS[need]
        raise refuse(problem, f"{fix}, or remove `{name}`.")
    kind = definition.argument
    if not kind:
        if dot:
            raise refuse(f"`{stem}` takes no argument.", f"Write `{stem}`.")
        return Metric(name, definition, ())
    example = f"Write, say, `{stem}.{_EXAMPLES[kind]}`."
    if not given:
        raise refuse(f"`{stem}` needs an argument.", example)
    if kind in ("place", "mouth"):
        places = tuple(find_places(game.places, given, file, key))
        mouths = [at for piece, at in game.chain.pieces if piece == "portal"]
        if kind == "mouth" and strict and not set(places) & set(mouths):
            raise refuse(f"no portal starts on {given}.", suggest(given, map(str, mouths)))
        return Metric(name, definition, (places,))
    number = to_fraction(given.removesuffix("%"))
    if kind == "percent":
        if number is None or not 0 < number <= 100:
            raise refuse(f"{shown(given)} is not a percentage above 0 and up to 100.", example)
        return Metric(name, definition, (number / 100,))
    low, high = (1, game.players.count) if kind == "seat" and game.players else (0, 10**18)
    if number is None or number.denominator != 1 or not low <= number <= high:
        raise refuse(f"{shown(given)} is not a whole number from {low} to {high:,}.", example)
    return Metric(name, definition, (int(number),))

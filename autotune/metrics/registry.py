"""Metrics by name: `moves`, or `moves_percentile.90`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple, TypeVar

from autotune.core.chances import to_fraction
from autotune.core.errors import InputError, suggest
from autotune.core.section import shown
from autotune.games.game import Game, find_places
from autotune.process.queries import Formula, Where

Argument = Literal["", "percent", "moves", "place", "mouth", "seat"]
Need = Literal["", "money", "purse", "players", "seconds", "board", "portals", "pieces"]
F = TypeVar("F", bound=Callable[..., Formula])

_MOST_MOVES = 10**18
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
class Signature:
    """What a metric or a table takes as its argument, and needs of a game."""

    argument: Argument = ""
    needs: Need = ""


@dataclass(frozen=True)
class Definition(Signature):
    formula: Callable[..., Formula] = field(kw_only=True)
    is_chance: bool = False

    @property
    def meaning(self) -> str:
        return self.formula.__doc__ or ""


DEFINITIONS: dict[str, Definition] = {}


def metric(argument: Argument = "", needs: Need = "", chance: bool = False) -> Callable[[F], F]:
    """Offer a function of the game and the argument as a metric. Designers see its docstring."""

    def register(function: F) -> F:
        DEFINITIONS[function.__name__] = Definition(argument, needs, chance, formula=function)
        return function

    return register


class Metric(NamedTuple):
    name: str
    formula: Formula
    meaning: str
    is_chance: bool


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
            return game.board is not None
        case "portals":
            return bool(game.board and game.board.portals)
        case "pieces":
            return bool(game.board and game.board.pieces)
    return True


def find_metric(name: str, game: Game, file: str, key: str, strict: bool = True) -> Metric:
    """Check a name against a game. Unless `strict`, the pieces that it asks about may be absent."""
    stem = name.partition(".")[0]
    if stem not in DEFINITIONS:
        raise InputError(
            file, key, f"there is no metric {shown(stem)}.", suggest(stem, DEFINITIONS)
        )
    definition = DEFINITIONS[stem]
    formula = definition.formula(game, *arguments_of(definition, name, game, file, key, strict))
    meaning = definition.meaning.replace("{}", name.partition(".")[2])
    return Metric(name, formula, meaning, definition.is_chance)


def arguments_of(
    signature: Signature, name: str, game: Game, file: str, key: str, strict: bool = True
) -> list[Where | Fraction | int]:
    """What follows the dot in a name: none, or one."""
    stem, dot, given = name.partition(".")

    def refuse(problem: str, fix: str) -> InputError:
        return InputError(file, key, problem, fix)

    need = signature.needs
    if (strict or need not in ("portals", "pieces")) and not has(game, need):
        problem, fix = _LACKS[need]
        raise refuse(problem, f"{fix}, or remove `{name}`.")
    kind = signature.argument
    if not kind:
        if dot:
            raise refuse(f"`{stem}` takes no argument.", f"Write `{stem}`.")
        return []
    example = f"Write, say, `{stem}.{_EXAMPLES[kind]}`."
    if not given:
        raise refuse(f"`{stem}` needs an argument.", example)
    if kind in ("place", "mouth"):
        places = tuple(find_places(game.places, given, file, key))
        mouths = list(game.board.portals) if game.board else []
        if kind == "mouth" and strict and not set(places) & set(mouths):
            raise refuse(f"no portal starts on {given}.", suggest(given, map(str, mouths)))
        return [places]
    number = to_fraction(given.removesuffix("%"))
    if kind == "percent":
        if number is None or not 0 < number <= 100:
            raise refuse(f"{shown(given)} is not a percentage above 0 and up to 100.", example)
        return [number / 100]
    low, high = (1, game.players.count) if kind == "seat" and game.players else (0, _MOST_MOVES)
    if number is None or number.denominator != 1 or not low <= number <= high:
        raise refuse(f"{shown(given)} is not a whole number from {low} to {high:,}.", example)
    return [int(number)]

"""A star in a metric's name, as in "worth.*", stands for each one that the game has."""

import re
from collections.abc import Iterable, Sequence
from itertools import permutations

from autotune.answers.answers import answers_of
from autotune.core import limits
from autotune.core.errors import InputError
from autotune.games.game import Game
from autotune.metrics.registry import DEFINITIONS, Metric, find_metric
from autotune.metrics.signatures import EXAMPLES, has, tallies_of
from autotune.metrics.usual import ending_places

STAR = "*"


def stars_in(name: str) -> int:
    return name.split(".")[1:].count(STAR)


def find_metrics(
    names: Iterable[str], game: Game, file: str, key: str, strict: bool = True
) -> list[Metric]:
    """As `find_metric`, for names that may have stars."""
    each = (names_for(name, game, file, key) if stars_in(name) else [name] for name in names)
    return [find_metric(name, game, file, key, strict) for some in each for name in some]


def names_for(pattern: str, game: Game, file: str, key: str) -> list[str]:
    """The metrics that a name with stars stands for."""
    stem, _, given = pattern.partition(".")
    definition = DEFINITIONS.get(stem)
    if not definition or not definition.argument or not has(game, definition.needs):
        find_metric(pattern, game, file, key)  # which says what is wrong
    arguments = _arguments(stem, given, game)
    if arguments is None:
        fix = f"Name each one, as in `{stem}.{EXAMPLES[DEFINITIONS[stem].argument]}`."
        raise InputError(file, key, f"`{stem}` can't take a star.", fix)
    if given in arguments:  # the game has something of this very name
        return [pattern]
    parts = (".+" if part == STAR else re.escape(part) for part in given.split("."))
    like = re.compile(r"\.".join(parts))
    names = [f"{stem}.{one}" for one in arguments if like.fullmatch(one)]
    if not names:
        fix = f"It has, say, `{stem}.{arguments[0]}`." if arguments else "Remove it."
        raise InputError(file, key, f"the game has nothing that `{pattern}` stands for.", fix)
    if len(names) > limits.LIST:
        problem = f"this stands for {len(names):,} figures, and a list may have {limits.LIST:,}."
        raise InputError(file, key, problem, "Name the ones that matter.")
    return names


def _arguments(stem: str, given: str, game: Game) -> Sequence[str] | None:
    """All that may follow the metric's dot. None if they can't be listed."""
    match DEFINITIONS[stem].argument:
        case "option" if given == STAR:
            return game.options
        case "option":
            asked = (f"{name}.{one}" for name, own in game.questions.items() for one in own)
            return [*game.options, *asked]
        case "seat":
            return [str(seat) for seat in range(1, game.seats + 1)]
        case "role":
            return game.roles
        case "two roles":
            return [f"{role}.{other}" for role, other in permutations(game.roles, 2)]
        case "tally" | "target":
            return list(tallies_of(game))
        case "counter":
            return list(game.counters)
        case "place" if stem == "ends_at" and game.has_pawns:
            return ending_places(game, answers_of(game))
        case "place":
            return list(map(game.places.label, game.places.numbers))
    return None

"""Read `across`: the settings of a game, in each of which every goal must hold."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import product

from autotune.core import limits
from autotune.core.errors import InputError
from autotune.core.files import Document, Value
from autotune.core.section import Section, shown
from autotune.formats import paths
from autotune.formats.load import read_game
from autotune.games.game import Game

Setting = Document  # values by their paths


def _lists(table: Section, prefix: str) -> Iterator[tuple[str, list[Value]]]:
    """Unquoted, a path is tables within tables."""
    for key, values in table.data.items():
        if isinstance(values, dict) and values:
            yield from _lists(table.table(key), f"{prefix}{key}.")
        elif not isinstance(values, list) or not values:
            table.fail(key, f"{shown(values)} lists no values.", "Write them as [2, 3, 4].")
        elif len({shown(value) for value in values}) < len(values):
            table.fail(key, "two of the values read the same.", "Keep one of them.")
        else:
            yield prefix + key, values


def read_across(across: Section) -> list[Setting]:
    lists = dict(_lists(across, ""))
    if (count := math.prod(map(len, lists.values()))) > limits.SETTINGS:
        across.fail("", f"these make {count:,} settings.", f"Keep to {limits.SETTINGS}.")
    return [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]


def in_words(setting: Setting) -> str:
    """To follow a metric's name."""
    words = ", ".join(f"{path} = {shown(value)}" for path, value in setting.items())
    return f" ({words})" if words else ""


def steps_of(document: Document, path: str, goal: str) -> paths.Steps:
    """`document` is editable, and gains any tables that the path needs."""
    return paths.find(document, path, partial(Section({}, goal, "across").fail, path))


def with_setting(document: Document, setting: Setting, goal: str) -> Document:
    """The tables stay in their order, if the document was prepared for these paths."""
    document = paths.editable(document)
    for path, value in setting.items():
        paths.prepare(document, path)
        document = paths.with_value(document, steps_of(document, path, goal), value)
    return document


def game_in(game: Game, setting: Setting, goal: str) -> Game:
    if not setting:
        return game
    if not game.document:
        raise InputError(goal, "across", "a matrix has no settings.", "Write it as a flowchart.")
    document = with_setting(game.document, setting, goal)
    try:
        return read_game(document, game.file)
    except InputError as error:
        problem = f"in the game{in_words(setting)}, {error.key}: {error.problem}"
        raise type(error)(goal, "across", problem, error.fix) from None

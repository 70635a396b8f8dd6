"""The values of a game that a fit may change."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple, NoReturn

from autotune.core.chances import to_fraction
from autotune.core.errors import InputError
from autotune.core.files import Document, Value
from autotune.formats import paths
from autotune.formats.table_paths import reached_by
from autotune.games.game import Game
from autotune.playtests.fitting.profile import Axis

KEY = "--fit"
MOST_FITTED = 6  # values at once: the work grows with their cube, and no playtest tells more apart
_SHARES = ("mistakes", "chance")  # never whole numbers, though a file may have 0 or 1
_TEXTS = ("name", "words", "turn", "do", "style")  # any other text may be a formula for a number
Ranges = Mapping[str, tuple[float, float]]  # by path


class OpenValue(NamedTuple):
    path: str
    slot: paths.Steps
    axis: Axis
    own: float | None  # the file's, if that is a plain number

    @property
    def is_a_share(self) -> bool:
        return self.slot[-1] in _SHARES


def _refuse(path: str, problem: str, fix: str) -> NoReturn:
    raise InputError("", KEY, f"{path}: {problem}", fix)


def _value_at(document: Document, steps: paths.Steps) -> Value:
    try:
        return paths.value_at(document, steps)
    except KeyError:
        return 0 if steps == ("play", "mistakes") else paths.default_of(steps)


def _entries(document: Document, path: str) -> Iterator[tuple[str, paths.Steps, Value]]:
    """A list or a column has a path for each of its entries."""
    refuse = partial(_refuse, path)
    paths.prepare(document, path)
    if reached := reached_by(document, path, refuse):
        yield from ((cell.path, cell.steps, cell.value) for cell in reached.cells)
        return
    steps = paths.find(document, path, refuse)
    value = _value_at(document, steps)
    if isinstance(value, dict):
        example = f"{path}.{next(iter(value), 'NAME')}"
        refuse("this is a table, and not a number.", f"Name one of its values, as in {example}.")
    if not isinstance(value, list):
        yield path, steps, value
    for at, entry in enumerate(value if isinstance(value, list) else ()):
        yield f"{path}.{at + 1}", (*steps, at), entry


def open_values(game: Game, ranges: Ranges) -> list[OpenValue]:
    """A value goes in whole steps if the file has a whole number, and both ends are ints."""
    if not game.document:
        raise InputError(
            game.file, KEY, "a matrix has no values to fit.", "Write it as a flowchart."
        )
    document = paths.editable(game.document)
    found: dict[paths.Steps, OpenValue] = {}
    for given, (low, high) in ranges.items():
        if not low < high:
            _refuse(given, "there is no range to search.", "Give the smaller number first.")
        for path, steps, value in _entries(document, given):
            if isinstance(value, bool | list | dict) or steps[-1] in _TEXTS:
                _refuse(path, "this is not a number.", "Only numbers can be fitted.")
            if steps in found:
                _refuse(path, "this value is given twice.", "Keep one of them.")
            own = to_fraction(value)
            is_whole = own is None or (own.denominator == 1 and not isinstance(value, float))
            is_share = steps[-1] in _SHARES or "%" in str(value) or (own is None and high <= 1)
            is_stepped = is_whole and not is_share and type(low) is type(high) is int
            axis = Axis(float(low), float(high), is_stepped)
            slot = paths.slot_name(document, steps)
            found[steps] = OpenValue(path, slot, axis, None if own is None else float(own))
    if len(found) > MOST_FITTED:
        problem = f"these are {len(found)} values, and at most {MOST_FITTED} can be fitted at once."
        raise InputError("", KEY, problem, "Name those that you doubt most, one by one.")
    return list(found.values())

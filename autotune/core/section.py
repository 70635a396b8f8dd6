"""A table of a TOML file, read key by key. Every complaint names the file, the key and the fix."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from fractions import Fraction
from pathlib import Path
from typing import NoReturn

from autotune.core import limits
from autotune.core.chances import to_fraction
from autotune.core.errors import Clash, InputError, suggest
from autotune.core.files import Document, Value
from autotune.core.toml_slips import BACKSLASHES

_SPAN = re.compile(r"(-?\d{1,9})(?:\s*(?:-|\u2013|to|\.\.)\s*(-?\d{1,9}))?")


def shown(value: object) -> str:
    """A value from a file, quoted back in a message."""
    text = json.dumps(value, default=str, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:57]}..."


def parts_of(value: object) -> list[str]:
    """The items of 6, "2, 30-32" or [2, "30-32"]."""
    items = value if isinstance(value, list) else [value]
    return [part.strip() for item in items for part in str(item).split(",") if part.strip()]


def span_of(part: str) -> tuple[int, int] | None:
    """The ends of "7" or "30-32"."""
    found = _SPAN.fullmatch(part)
    return (int(found[1]), int(found[2] or found[1])) if found else None


class WorkedOut:
    """The formulas that stand for numbers in one file, and what they have come to."""

    def __init__(
        self, evaluate: Callable[[str, str], Value] | None = None, names: Collection[str] = ()
    ) -> None:
        """`evaluate` takes a formula and its key. The `names` are those of [numbers]."""
        self.names = names
        self.evaluate = evaluate
        self.found = dict[tuple[int, str], Value]()

    def plain(self, part: Value, keys: Collection[str] | None = None) -> Value:
        """A copy of the file, with numbers for its formulas: for all, or those of some keys."""
        if isinstance(part, list):
            return [self.plain(item, keys) for item in part]
        if not isinstance(part, dict):
            return part
        own = {
            key: self.found.get((id(part), key), value)
            for key, value in part.items()
            if not keys or key in keys
        }
        return {key: self.plain(value, keys) for key, value in (part | own).items()}


def _is_formula(value: object) -> bool:
    return isinstance(value, str) and to_fraction(value) is None


def names_squares_by_formula(value: object) -> bool:
    """For there "2-5" is a span."""
    return isinstance(value, str) and bool(
        re.search(r"[^\W\d]|[*/+(]", re.sub(r"(?<=[\d ])to(?=[\d ])", "", value))
    )


class Section:
    def __init__(
        self, data: Document, file: str, path: str = "", formulas: WorkedOut | None = None
    ) -> None:
        self.data = data
        self.file = file
        self.path = path
        self.formulas = formulas

    def __contains__(self, key: str) -> bool:
        return key in self.data

    def __iter__(self) -> Iterator[str]:
        return iter(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def path_of(self, key: str) -> str:
        return ".".join(filter(None, [self.path, key]))

    def fail(self, key: str, problem: str, fix: str) -> NoReturn:
        raise InputError(self.file, self.path_of(key), problem, fix)

    def clash(self, key: str, problem: str, fix: str) -> NoReturn:
        raise Clash(self.file, self.path_of(key), problem, fix)

    def only(self, *keys: str) -> "Section":
        for key in self.data:
            if key not in keys:
                self.fail(key, "unknown key.", suggest(key, keys))
        return self

    def one_of(self, *keys: str) -> str | None:
        """Which of some keys that exclude each other is given."""
        given = [key for key in keys if key in self.data]
        if len(given) > 1:
            self.fail(given[1], f"it can't go with `{given[0]}`.", "Keep one of the two.")
        return given[0] if given else None

    def value(self, key: str, default: Value = None) -> Value:
        """The raw value. A key with no default is required."""
        value = self.data.get(key, default)
        if value is None:
            self.fail(key, "this key is missing.", f"Add `{key} = ...`.")
        return value

    def worked_out(
        self, key: str, default: Value = None, is_formula: Callable[[object], bool] = _is_formula
    ) -> Value:
        """The value, with numbers for its formulas, if the file may have any."""
        value = self.value(key, default)
        formulas = self.formulas
        items = value if isinstance(value, list) else [value]
        if not formulas or not formulas.evaluate or not any(map(is_formula, items)):
            return value
        items = [
            formulas.evaluate(one, self.path_of(key)) if is_formula(one) else one for one in items
        ]
        formulas.found[id(self.data), key] = value = items if isinstance(value, list) else items[0]
        return value

    def whole(
        self,
        key: str,
        default: int | None = None,
        low: int = -limits.AMOUNT,
        high: int = limits.AMOUNT,
    ) -> int:
        return self.as_whole(key, self.worked_out(key, default), low, high)

    def as_whole(
        self, key: str, value: object, low: int = -limits.AMOUNT, high: int = limits.AMOUNT
    ) -> int:
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if type(value) is not int:
            if self.formulas and (id(self.data), key) in self.formulas.found:
                problem = (
                    f"{shown(self.data[key])} gives {shown(value)}, which is not a whole number."
                )
                self.clash(key, problem, "Round it, with floor() or //.")
            self.fail(key, f"{shown(value)} is not a whole number.", "Write one, without quotes.")
        if not low <= value <= high:
            fix = f"Set `{key}` between {low:,} and {high:,}."
            self.fail(key, f"{shown(value)} is out of range.", fix)
        return value

    def wholes(self, key: str) -> tuple[int, ...]:
        """One amount, or a list of them."""
        value = self.worked_out(key)
        if value == []:
            self.fail(key, "the list is empty.", "Give at least one amount.")
        items = value if isinstance(value, list) else [value]
        return tuple(self.as_whole(key, item) for item in items)

    def number(self, key: str, default: float | None = None) -> Fraction:
        value = self.worked_out(key, default)
        number = to_fraction(value)
        if number is None:
            self.fail(key, f"{shown(value)} is not a number.", 'Write it as 0.25, "1/4" or "25%".')
        return number

    def positive(self, key: str, default: float | None = None) -> Fraction:
        number = self.number(key, default)
        if number <= 0:
            self.fail(key, f"{shown(self.data[key])} is not above 0.", "Give a positive number.")
        return number

    def chance(self, key: str, default: float | None = None) -> Fraction:
        chance = self.number(key, default)
        if not 0 <= chance <= 1:
            fix = 'Give one from 0 to 1, written as 0.25, "1/4" or "25%".'
            self.fail(key, f"{shown(self.worked_out(key))} is not a chance.", fix)
        return chance

    def flag(self, key: str) -> bool:
        value = self.data.get(key, False)
        if not isinstance(value, bool):
            self.fail(key, f"{shown(value)} is not true or false.", "Write one, without quotes.")
        return value

    def text(self, key: str, default: str | None = None) -> str:
        value = self.value(key, default)
        if not isinstance(value, str):
            self.fail(key, f"{shown(value)} is not text.", "Put it in quotes.")
        return value

    def texts(self, key: str) -> list[str]:
        value = self.data.get(key, [])
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in items):
            self.fail(key, f"{shown(value)} is not a list of names.", "Put each name in quotes.")
        return items

    def choice(self, key: str, options: Collection[str], default: str | None = None) -> str:
        value = self.text(key, default)
        if value not in options:
            self.fail(key, f"{shown(value)} is unknown.", suggest(value, options))
        return value

    def square(self, key: str, last: int, first: int = 1, default: int | None = None) -> int:
        return self._on_board(key, self.whole(key, default), first, last)

    def file_in(self, folder: Path, key: str, name: str, fix: str) -> Path:
        """The file that `key` names, which has to exist."""
        if re.search("[\b\t\n\f\r]", name):
            self.fail(key, f"{shown(name)} has a control character.", BACKSLASHES)
        path = folder / name.replace("\\", "/")
        if "\0" in name or len(path.name) > 200 or not path.is_file():
            self.fail(key, f"there is no file {path}.", fix)
        return path

    def squares(self, key: str, last: int, first: int = 1) -> list[int]:
        """Squares written as 5, [3, 18] or "2, 30-32"."""
        found: set[int] = set()
        value = self.worked_out(key, None, names_squares_by_formula)
        if type(value) is int:
            return [self._on_board(key, value, first, last)]
        for part in parts_of(value):
            span = span_of(part)
            if not span or span[0] > span[1]:
                self.fail(key, f"{shown(part)} names no squares.", 'Write them as "2, 30-32".')
            low, high = (self._on_board(key, end, first, last) for end in span)
            found.update(range(low, high + 1))
        return sorted(found)

    def _on_board(self, key: str, square: int, first: int, last: int) -> int:
        if not first <= square <= last:
            problem = f"square {square} is off the board, which has {last:,} squares."
            self.fail(key, problem, f"Set `{key}` between {first} and {last}.")
        return square

    def table(self, key: str) -> "Section":
        """A table inside this one; an empty one if it is absent."""
        value = self.data.get(key, {})
        if not isinstance(value, dict):
            fix = f"Write it as [{self.path_of(key)}], or as {key} = {{ ... }}."
            self.fail(key, f"{shown(value)} is not a table.", fix)
        return Section(value, self.file, self.path_of(key), self.formulas)

    def tables(self, key: str) -> list["Section"]:
        """A list of tables, numbered from 1 in messages. One table counts as a list of one."""
        value = self.data.get(key, [])
        if isinstance(value, dict):
            return [self.table(key)]
        if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
            fix = f"Write each as [[{self.path_of(key)}]], or as {{ ... }}."
            self.fail(key, f"{shown(value)} is not a list of tables.", fix)
        path = self.path_of(key)
        return [
            Section(item, self.file, f"{path}[{i}]", self.formulas)
            for i, item in enumerate(value, 1)
        ]

"""Finding the line of a TOML file that an error is about."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from autotune.core.errors import InputError
from autotune.core.files import Document, Value

_LONGEST = 600  # lines in which a key is looked for, since each is read with all before it


class _Statement(NamedTuple):
    first: int  # of its lines
    last: int
    said: Document  # all that the file has said by then


def _depth(part: Value, steps: list[str]) -> int:
    """How many steps of a key are there."""
    if isinstance(part, list) and steps and steps[0].isdecimal() and 0 < int(steps[0]) <= len(part):
        return 1 + _depth(part[int(steps[0]) - 1], steps[1:])
    for taken in range(len(steps), 0, -1) if isinstance(part, dict) else ():
        if (key := ".".join(steps[:taken])) in part:
            return taken + _depth(part[key], steps[taken:])
    return 0


def _statements(lines: list[str]) -> Iterator[_Statement]:
    first = 1
    for last in range(1, min(len(lines), _LONGEST) + 1):
        with suppress(tomllib.TOMLDecodeError):
            yield _Statement(first, last, tomllib.loads("\n".join(lines[:last])))
            first = last + 1


def _statement_of(lines: list[str], key: str) -> _Statement | None:
    """The first by which the file has as much of the key as it ever will."""
    steps = re.sub(r"\[(\d+)\]", r".\1", key).split(".")
    with suppress(tomllib.TOMLDecodeError):
        if deepest := _depth(tomllib.loads("\n".join(lines)), steps):
            return next((s for s in _statements(lines) if _depth(s.said, steps) == deepest), None)
    return None


def _line_in_quotes(lines: list[str], statement: _Statement, number: int) -> int:
    """Of a text that runs over several lines."""
    opens_below = bool(re.search(r"(\"\"\"|''')\s*$", lines[statement.first - 1]))
    return min(statement.first + number - 1 + opens_below, statement.last)


def _line_of_entry(lines: list[str], statement: _Statement, number: int) -> int:
    """Of a list of tables that is written as one statement."""
    openings = [
        line
        for line in range(statement.first, statement.last + 1)
        for _ in re.findall(r"(?:^|[\[,])\s*\{", lines[line - 1])
    ]
    return openings[number - 1] if number <= len(openings) else statement.first


def line_of(text: str, error: InputError) -> int | None:
    lines = text.split("\n")
    if not error.key:  # the TOML itself is wrong
        found = re.search(r"line (\d+)|end of document", error.problem)
        return found and (int(found[1]) if found[1] else len(lines))
    if not (statement := _statement_of(lines, error.key)):
        return None
    if within := re.match(r"line (\d+) of the text", error.problem):
        return _line_in_quotes(lines, statement, int(within[1]))
    if entry := re.search(r"\[(\d+)\]", error.key):
        return _line_of_entry(lines, statement, int(entry[1]))
    return statement.first

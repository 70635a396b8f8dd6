"""Finding the line of a TOML file that an error is about."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress

from autotune.core.errors import InputError
from autotune.core.files import Document, Value

_LONGEST = 600  # lines, in which a key is looked for


def _depth(part: Value, steps: list[str]) -> int:
    """How many steps of a key are there."""
    if isinstance(part, list) and steps and steps[0].isdecimal() and 0 < int(steps[0]) <= len(part):
        return 1 + _depth(part[int(steps[0]) - 1], steps[1:])
    for taken in range(len(steps), 0, -1) if isinstance(part, dict) else ():
        if (key := ".".join(steps[:taken])) in part:
            return taken + _depth(part[key], steps[taken:])
    return 0


def _statements(lines: list[str]) -> Iterator[tuple[int, int, Document]]:
    """The first and last line of each, and all that the file has said by then."""
    first = 1
    for last in range(1, min(len(lines), _LONGEST) + 1):
        with suppress(tomllib.TOMLDecodeError):
            yield first, last, tomllib.loads("\n".join(lines[:last]))
            first = last + 1


def line_of(text: str, error: InputError) -> int | None:
    if not error.key:
        found = re.search(r"line (\d+)|end of document", error.problem)
        return found and (int(found[1]) if found[1] else text.count("\n") + 1)
    steps, lines = re.sub(r"\[(\d+)\]", r".\1", error.key).split("."), text.split("\n")
    deepest, first, last = 0, 0, 0
    for *span, document in _statements(lines):
        if (depth := _depth(document, steps)) > deepest:
            deepest, (first, last) = depth, span
    if within := re.match(r"line (\d+) of the text", error.problem):
        opens_below = bool(re.search(r"(\"\"\"|''')\s*$", lines[first - 1]))
        return min(first + int(within[1]) - 1 + opens_below, last) or None
    if entry := re.search(r"\[(\d+)\]", error.key):  # of a list of tables within one statement
        owners = [
            n for n in range(first, last + 1) for _ in re.findall(r"(?:^|[\[,])\s*\{", lines[n - 1])
        ]
        return next(iter(owners[int(entry[1]) - 1 :]), first) or None
    return first or None

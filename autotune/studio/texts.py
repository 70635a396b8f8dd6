"""The text of a TOML file: changing it with its comments kept, and finding a line in it."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import tomlkit
from tomlkit.exceptions import TOMLKitError

from autotune.core.errors import InputError
from autotune.core.files import Document, Value, to_toml

_TEXT_OR_COMMENT = re.compile(
    r'''""".*?"""|\'\'\'.*?\'\'\'|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|(#[^\n]*)''', re.S
)
_LONGEST = 600  # lines, in which a key is looked for
_OWN_TABLES = ("portal", "square")  # lists whose entries are pieces, in any order


# The next edit is most likely of a text that was just made, and tomlkit is slow to read one.
_parsed: dict[str, tomlkit.TOMLDocument] = {}
_REMEMBERED = 8


def _same(one: Value, other: Value) -> bool:
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


def _item(value: Value, is_top: bool) -> Value:
    """Only a table at the top has a heading."""
    if isinstance(value, dict):
        table = tomlkit.table() if is_top else tomlkit.inline_table()
        table.update({key: _item(one, False) for key, one in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(_item(one, False) for one in value)
        return array.multiline(is_top and any(isinstance(one, dict) for one in value))
    return value


def _likeness(old: Document, new: Document) -> int:
    return sum(1 + (old[key] == new[key]) for key in old.keys() & new.keys()) - len(
        old.keys() ^ new.keys()
    )


def _merge_pieces(items: Value, old: list[Document], new: list[Document]) -> None:
    """A piece that has changed keeps the lines of the old one that is most like it."""
    added, gone = list(new), []
    for index, entry in enumerate(old):
        added.remove(entry) if entry in added else gone.append(index)
    for entry in added:
        if gone:
            gone.remove(index := max(gone, key=lambda i: _likeness(old[i], entry)))
            _merge(items[index], old[index], entry)
        else:
            items.append(item := _item(entry, has_headings := isinstance(items, tomlkit.items.AoT)))
            if has_headings:
                item.trivia.indent = "\n"
    for index in reversed(gone):
        del items[index]


def _merge(items: Value, old: Value, new: Value, is_top: bool = False) -> None:
    for key in [key for key in old if key not in new] if isinstance(old, dict) else ():
        del items[key]
    for key, value in new.items() if isinstance(new, dict) else enumerate(new):
        before: Value = old.get(key) if isinstance(old, dict) else old[key]
        if is_top and key in _OWN_TABLES and isinstance(before or [], list):
            if before is None:
                items[key] = tomlkit.aot()
            _merge_pieces(items[key], before or [], value)
        elif _same(before, value):
            continue
        elif type(before) is type(value) and (
            isinstance(value, dict) or (isinstance(value, list) and len(before) == len(value))
        ):
            _merge(items[key], before, value)
        else:
            items[key] = _item(value, is_top)


def _comments(text: str) -> list[str]:
    return [found[1].rstrip() for found in _TEXT_OR_COMMENT.finditer(text) if found[1]]


def _unordered(document: Document) -> Document:
    def in_order(entries: Value) -> Value:
        return (
            sorted(entries, key=partial(json.dumps, sort_keys=True, default=str))
            if isinstance(entries, list)
            else entries
        )

    return {k: in_order(v) if k in _OWN_TABLES else v for k, v in document.items() if v != []}


def _with_top_keys(text: str, document: Document) -> str:
    """A goal's new keys go under its `game`, and not between a table and its comment."""
    if "game" not in document:
        return text
    old = tomllib.loads(text)
    for key in (key for key in ("lock", "start_from") if key in document and key not in old):
        after = "start_from" if "start_from" in old else "game"
        if found := re.search(rf"(?m)^{after} *=.*\n", text):
            text = text[: found.end()] + to_toml({key: document[key]}) + text[found.end() :]
    return text


def with_document(text: str, document: Document) -> str:
    """The text, changed to say this. A comment whose line is gone moves to the end."""
    text = _with_top_keys(text, document)
    old, new = tomllib.loads(text), None
    if _unordered(old) == _unordered(document):
        return text
    with suppress(TOMLKitError, ValueError, KeyError):
        items = _parsed.pop(text, None) or tomlkit.parse(text)
        _merge(items, old, {key: v for key, v in document.items() if v != []}, is_top=True)
        if _unordered(tomllib.loads(merged := items.as_string())) == _unordered(document):
            new = merged
            if len(_parsed) > _REMEMBERED:
                _parsed.clear()
            _parsed[merged] = items
    new = to_toml(document) if new is None else new
    kept = _comments(new)
    lost = [comment for comment in _comments(text) if comment not in kept]
    return new + "".join(f"\n{comment}" for comment in lost) + "\n" * bool(lost)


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

"""Changing the text of a TOML file, with its comments and its layout kept."""

import json
import tomllib
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, InlineTable, Table

from autotune.core.files import Document, Value, in_lines, to_toml
from autotune.search.spaces.start import PIECE_TABLES
from autotune.studio.comments import Tucked, tucked, with_lost_comments
from autotune.studio.rows import origins

_IN_A_ROW = 10  # numbers of a long list

_REMEMBERED = 8  # texts


class _Parsed(NamedTuple):
    items: tomlkit.TOMLDocument
    comments: Tucked


class _Recent:
    """The next edit is most likely of a text that was just made, and tomlkit reads slowly."""

    def __init__(self) -> None:
        self._by_text: dict[str, _Parsed] = {}

    def take(self, text: str) -> _Parsed:
        """It is no longer kept, since the caller will change it."""
        with suppress(KeyError):
            return self._by_text.pop(text)
        comments = tucked(text)
        return _Parsed(tomlkit.parse(comments.text), comments)

    def keep(self, text: str, parsed: _Parsed) -> None:
        if len(self._by_text) > _REMEMBERED:
            self._by_text.clear()
        self._by_text[text] = parsed


_recent = _Recent()


def _same(one: Value, other: Value) -> bool:
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


def _is_an_effect(value: Value) -> bool:
    return isinstance(value, dict) and "do" in value


def _item(value: Value, is_top: bool) -> Value:
    """Only a table at the top has a heading, and an effect."""
    if is_top and isinstance(value, dict) and value and all(map(_is_an_effect, value.values())):
        effects = tomlkit.table(is_super_table=True)
        effects.update({name: _item(one, True) for name, one in value.items()})
        return effects
    if isinstance(value, dict):
        table = tomlkit.table() if is_top else tomlkit.inline_table()
        table.update({key: _item(one, False) for key, one in value.items()})
        return table
    if not isinstance(value, list):
        return in_lines(value)
    array = tomlkit.array()
    if len(value) > 2 * _IN_A_ROW and all(type(one) is int for one in value):
        for first in range(0, len(value), _IN_A_ROW):
            array.add_line(*value[first : first + _IN_A_ROW], indent="  ")
        array.add_line(indent="")
        return array
    array.extend(_item(one, False) for one in value)
    return array.multiline(is_top and any(isinstance(one, dict) for one in value))


def _likeness(old: Document, new: Document) -> int:
    """0 for pieces of two kinds, such as a ladder and a snake."""
    if "from" in old:
        ends = [(one.get("from"), one.get("to")) for one in (old, new)]
        goes_up = {mouth < to for mouth, to in ends if type(mouth) is type(to) is int}
        is_akin = len(goes_up) < 2 or old["from"] == new.get("from")
    else:
        is_akin = old.get("at") == new.get("at") or bool(old.keys() & new.keys() - {"at"})
    return 1 + sum(old[key] == new[key] for key in old.keys() & new.keys()) if is_akin else 0


def _merge_pieces(items: Value, old: list[Document], new: list[Document]) -> None:
    """A piece that has changed keeps the lines of the old one that is most like it."""
    added = dict(enumerate(new))
    gone = set()
    for index, entry in enumerate(old):
        same = next((key for key, one in added.items() if one == entry), None)
        if same is None:
            gone.add(index)
        else:
            del added[same]
    pairs = [(_likeness(old[index], added[key]), index, key) for index in gone for key in added]
    for likeness, index, key in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness and index in gone and key in added:
            gone.remove(index)
            _merge(items[index], old[index], added.pop(key))
    has_headings = isinstance(items, AoT)
    for entry in added.values():
        items.append(item := _item(entry, has_headings))
        if has_headings:
            item.trivia.indent = "\n"
    for index in sorted(gone, reverse=True):
        del items[index]


def _are_rows(value: Value) -> bool:
    """Of one of [tables]."""
    is_a_list = isinstance(value, list) and bool(value)
    return is_a_list and all(isinstance(row, dict) and "name" in row for row in value)


def _merge_rows(items: Value, old: list[Document], new: list[Document]) -> None:
    """Each row keeps its lines, as others are removed or added at the end."""
    places = origins(old, new)
    has_headings = isinstance(items, AoT)
    for place, row in zip(places, new, strict=True):
        if place is not None:
            _merge(items[place], old[place], row)
            continue
        items.append(item := _item(row, has_headings))
        if has_headings:
            item.trivia.indent = "\n"
    for place in sorted(set(range(len(old))) - set(places), reverse=True):
        del items[place]


def _is_rekeyed(old: Value, new: Value) -> bool:
    """As a flowchart's node is, when its arrows get other results. Their order has to stay."""
    are_tables = isinstance(old, dict) and isinstance(new, dict)
    return are_tables and old.keys() != new.keys() and list(old.values()) == list(new.values())


def _rekey(items: Value, key: str | int, new: Document) -> None:
    table = items[key]
    if not isinstance(table, Table):
        items[key] = _item(new, False)
        return
    lines: list[Value] = [table.item(old) for old in table]
    for old in list(table):
        del table[old]
    for name, line in zip(new, lines, strict=True):
        indent = line.trivia.indent
        table[name] = line
        line.trivia.indent = indent  # tomlkit would add an empty line before each heading


def _change(items: Value, key: str | int, old: Value, new: Value, is_top: bool = False) -> None:
    """One value, and as little of it as will do."""
    if _same(old, new):
        return
    if _is_rekeyed(old, new):
        _rekey(items, key, new)
    elif isinstance(old, dict) and isinstance(new, dict):
        _merge(items[key], old, new)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            _change(items[key], index, *pair)
    elif _are_rows(old) and _are_rows(new):
        _merge_rows(items[key], old, new)
    else:
        items[key] = _item(new, is_top)


def _merge(items: Value, old: Document, new: Document, is_top: bool = False) -> None:
    for key in [key for key in old if key not in new]:
        del items[key]
    for key, value in new.items():
        if is_top and key in PIECE_TABLES and isinstance(old.get(key, []), list):
            if key not in old:
                items[key] = tomlkit.aot()
            _merge_pieces(items[key], old.get(key, []), value)
        else:
            has_a_heading = is_top or (_is_an_effect(value) and not isinstance(items, InlineTable))
            _change(items, key, old.get(key), value, has_a_heading)


def _unordered(document: Document) -> Document:
    def in_order(entries: Value) -> Value:
        return (
            sorted(entries, key=partial(json.dumps, sort_keys=True, default=str))
            if isinstance(entries, list)
            else entries
        )

    return {k: in_order(v) if k in PIECE_TABLES else v for k, v in document.items() if v != []}


def says_the_same(one: Document, other: Document) -> bool:
    """The order of the pieces doesn't count."""
    return _unordered(one) == _unordered(other)


def with_document(text: str, document: Document) -> str:
    """The text, changed to say this."""
    old = tomllib.loads(text)
    if says_the_same(old, document):
        return text
    with suppress(TOMLKitError, ValueError, KeyError):
        items, comments = parsed = _recent.take(text)
        _merge(items, old, {key: v for key, v in document.items() if v != []}, is_top=True)
        merged = comments.untucked(items.as_string())
        if says_the_same(tomllib.loads(merged), document):
            _recent.keep(merged, parsed)
            return with_lost_comments(merged, text)
    return with_lost_comments(to_toml(in_lines(document)), text)

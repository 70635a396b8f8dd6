"""A board in a spreadsheet: a row for each square, and beside those the rest of the game's file."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest

import tomlkit

from autotune.core import limits
from autotune.core.errors import InputError, suggest
from autotune.core.files import Document, Value
from autotune.core.section import Section, shown
from autotune.formats import paths
from autotune.formats.cells import (
    GUARD,
    THOUSANDS,
    Grid,
    Spreadsheet,
    in_plain_digits,
    is_date,
    is_whole,
    number,
    refuse_date,
    refuse_unclear,
    thousands_fault,
)
from autotune.formats.numbers import read_named, with_formulas
from autotune.games.board import Square

_OF_A_PORTAL = {"to": "to", "portal_cost": "cost", "chance": "chance", "optional": "optional"}
_OF_A_SQUARE = tuple(Square.__dataclass_fields__)
COLUMNS = ("square", "name", *_OF_A_PORTAL, "cost", *_OF_A_SQUARE[1:], "setting", "value")
_TEXTS = ("name", "deck", "effect")
_FLAGS = ("hole", "roll_again", "move_again", "optional")
_YES = ("yes", "y", "true", "x", "1")
_NO = ("no", "n", "false", "0")
_REMARKS = ("note", "notes", "comment", "comments", "remark", "remarks", "description")
_ALIASES = {"portal_to": "to", "goes_to": "to", "go_to": "to", "square_cost": "cost"}
_FOR_MONEY = ("coins", "gold", "cash", "bonus", "reward", "pay", "amount", "points")
_TITLE_ROWS = 5


def _head(row: list[str]) -> list[str]:
    names = ("_".join(cell.casefold().replace("-", " ").split()) for cell in row)
    return [_ALIASES.get(name, name) for name in names]


def head_row(cells: Grid) -> int | None:
    """Where the head of a board's table is. A list of moves has a chance in every row."""
    for index, row in enumerate(cells[:_TITLE_ROWS]):
        head = _head(row)
        if "square" not in head:
            continue
        if set(head) & set(COLUMNS) - {"square", "to", "chance"}:
            return index
        body = (dict(zip(head, one, strict=False)) for one in cells[index + 1 :])
        has_plain_squares = any(
            is_whole(one.get("square", "")) and not one.get("to") for one in body
        )
        return index if "to" in head and has_plain_squares else None
    return None


def _value(text: str) -> Value:
    """A number as a spreadsheet writes it, or else TOML, or else text."""
    text = in_plain_digits(text)
    if below := re.fullmatch(r"\((\d{1,18})\)|(\d{1,18})-", text):  # as accountants do
        return -int(below[1] or below[2])
    is_number = re.fullmatch(r"[+-]?\d+([.,]\d{1,2}|([.,]\d+)?[eE][+-]?\d\d?)?", text)
    if is_number and (value := number(text)) is not None and value.denominator == 1:
        return int(value)
    if re.fullmatch(r"[+-]?\d*,\d+%?", text):
        text = text.replace(",", ".")
    with suppress(ValueError, RecursionError):
        [value] = tomllib.loads(f"v = {text.lower() if text.isalpha() else text}").values()
        return value
    return text


def _cell(column: str, text: str, file: str, where: str) -> Value:
    if column in _FLAGS:
        if text.casefold() not in _YES + _NO:
            raise InputError(file, where, f"{shown(text)} is not yes or no.", "Write one of those.")
        return text.casefold() in _YES
    if column in _TEXTS:
        return text
    if column != "chance" and THOUSANDS.fullmatch(text):
        raise thousands_fault(text, file, where)
    refuse_date(text, file, where)
    return _value(text)


def _setting(key: str, text: str, sheet: Spreadsheet) -> Value:
    if key == "name":
        return text
    if text in sheet.could_be_thousands:
        raise thousands_fault(text, sheet.file, key)
    refuse_date(text, sheet.file, key)
    return _value(text)


def _set(document: Document, row: dict[str, str], sheet: Spreadsheet) -> None:
    """A setting is a key of the game's file, such as money.start."""
    file = sheet.file
    key = row.get("setting", "")
    text = row.get("value", "")
    try:
        nested = tomllib.loads(f"{key} = 0")
    except ValueError:
        nested = {}
    if not nested or not text:
        fix = "Write a key such as money.start, with its value beside it."
        raise InputError(file, "setting", f"{shown(key)} is no setting with a value.", fix)
    while isinstance(inner := nested[name := next(iter(nested))], dict):
        if not isinstance(document := document.setdefault(name, {}), dict):
            break
        nested = inner
    if not isinstance(document, dict) or name in document:
        raise InputError(file, key, "this setting is given twice.", "Keep one.")
    document[name] = _setting(key, text, sheet)


def _likely_column(name: str) -> str:
    """A guess between the two for money could turn every bonus into a charge."""
    guess = suggest(name, COLUMNS)
    if name in _FOR_MONEY or "`cost`" in guess:
        return "What a pawn gets or loses on landing is `money`, and what a roll costs is `cost`."
    return guess


def _rows(cells: Grid, first: int, file: str) -> Iterator[dict[str, str]]:
    head = _head(cells[first])
    refuse_unclear(filter(None, cells[first]))
    for name in filter(None, head):
        if name not in (*COLUMNS, *_REMARKS):
            fix = f"{_likely_column(name)} A column of remarks is called `notes`."
            raise InputError(file, name, "unknown column.", fix)
        if head.count(name) > 1:
            raise InputError(file, name, "this column is given twice.", "Keep one.")
    for row in cells[first + 1 :]:
        for index, cell in enumerate(row):
            if cell and not "".join(head[index : index + 1]):
                raise InputError(
                    file, "", f"{shown(cell)} is in a column with no name.", "Name it."
                )
        pairs = zip(head, row, strict=False)
        cell_of = {name: cell for name, cell in pairs if name in COLUMNS}
        refuse_unclear(cell_of.values())
        yield {name: GUARD.sub("", cell) for name, cell in cell_of.items() if cell}


def document_of(sheet: Spreadsheet, first: int) -> Document:
    """The tables of a game's file. `first` is the row of the columns' names."""
    document: Document = {}
    file = sheet.file
    portals = []
    squares = []
    costs = dict[int, Value]()
    last = 0
    for row in _rows(sheet.cells, first, file):
        if row.keys() & {"setting", "value"}:
            _set(document, row, sheet)
        if not (
            row := {name: text for name, text in row.items() if name not in ("setting", "value")}
        ):
            continue
        if type(at := _value(row.pop("square", ""))) is not int or at < 0:
            problem = (
                f"a row has {shown(at)} for its square."
                if at
                else f"the row {shown(row)} has no square."
            )
            raise InputError(file, "square", problem, "Give each row its square's number.")
        own = {name: _cell(name, text, file, f"square {at}, {name}") for name, text in row.items()}
        portal = {key: own.pop(name) for name, key in _OF_A_PORTAL.items() if name in own}
        if "to" in portal:
            portals.append({"from": at} | portal)
        elif any(portal.values()):
            raise InputError(file, f"square {at}", "this portal leads nowhere.", "Fill in `to`.")
        if "cost" in own and costs.setdefault(at, own["cost"]) != own.pop("cost"):
            raise InputError(file, f"square {at}", "it is given two costs.", "Keep one.")
        own = {name: value for name, value in own.items() if value not in (False, 0)}
        if own:
            squares.append({"at": at} | own)
        last = max(last, at)
    if not last and "board" not in document:
        problem = "there is no row for any square."
        raise InputError(file, "square", problem, "Add one, with the last square's number.")
    return _with_rows(document, last, {"portal": portals, "square": squares}, costs, file)


def _with_rows(
    document: Document, last: int, tables: Document, costs: dict[int, Value], file: str
) -> Document:
    top = Section(document, file)
    top = with_formulas(top, read_named(top.table("numbers")))
    if "squares" not in top.table("board") and any(p["from"] == last for p in tables["portal"]):
        problem = f"the highest square, {last}, has a portal, so it can't be the last."
        top.fail("square", problem, "Add a row with only the last square's number.")
    document["board"] = {"squares": last} | top.table("board").data
    count = top.table("board").whole("squares", low=1, high=limits.SQUARES)
    if last > count:
        top.fail("board.squares", f"there is a row for square {last}.", "Raise this, or remove it.")
    if any(costs.values()):
        usual = top.table("money").data.get("square_cost", 0)
        if isinstance(usual, list) or costs.get(0):
            top.fail(
                "cost", "these costs can't all be used.", "Give them in this column, from square 1."
            )
        each = [costs.get(at, usual) for at in range(1, count + 1)]
        document["money"] = top.table("money").data | {"square_cost": each}
    for key, entries in tables.items():
        if entries:
            document[key] = [*(table.data for table in top.tables(key)), *entries]
    return document


def at_its_cell(error: InputError, document: Document) -> InputError:
    """A fault that was found in the document, by its square and column in the sheet."""
    found = re.fullmatch(r"(portal|square)\[(\d+)\]\.(\w+)", error.key)
    if not found:
        return error
    table = found[1]
    entry = document[found[1]][int(found[2]) - 1]
    key = found[3]
    columns = {"from": "square", "at": "square"}
    if table == "portal":
        columns["cost"] = "portal_cost"
    where = f"square {entry.get('from', entry.get('at'))}, {columns.get(key, key)}"
    in_formula = error.problem.removeprefix("line 1 of the text: ")
    if in_formula == error.problem:
        return InputError(error.file, where, error.problem, error.fix)
    problem = f"{shown(entry.get(key))} is no number."
    if "numbers" not in document:  # so it was hardly meant as a formula
        return InputError(error.file, where, problem, "Write a plain number, such as 3 or -4.")
    problem += f" As a formula, {in_formula}"
    return InputError(error.file, where, problem, f"Write a number, or mend it. {error.fix}")


def _needs_no_quotes(text: str) -> bool:
    """A cell loses the spaces that it begins with, and a rule's indents would then be uneven."""
    if not text or text[0].isspace() or text[0] == "'":
        return False
    return _value(text) == text and not is_date(text)


def _written(value: Value) -> Value:
    if type(value) in (int, float) or (isinstance(value, str) and _needs_no_quotes(value)):
        return value
    holder = tomlkit.inline_table()
    holder["v"] = value
    return holder.as_string().partition("=")[2].strip().removesuffix("}").strip()


def _settings(table: Document, prefix: str) -> Iterator[dict[str, Value]]:
    for key, value in table.items():
        path = prefix + tomlkit.key(key).as_string()
        if isinstance(value, dict) and value:
            yield from _settings(value, f"{path}.")
        else:
            yield {"setting": path, "value": value if path == "name" else _written(value)}


def rows_of(document: Document, squares: int) -> list[dict[str, Value]]:
    """`document` has a table for each square, and numbers for where its pieces lie."""
    document = paths.editable(document)
    by_square: dict[int, list[Document]] = {at: [] for at in range(1, squares + 1)}
    for portal in document.pop("portal", []):
        own = {name: portal[key] for name, key in _OF_A_PORTAL.items() if key in portal}
        by_square[portal["from"]].append(own)
    for square in document.pop("square", []):
        rows = by_square.setdefault(square.pop("at"), [])
        rows[:1] = [(rows[0] if rows else {}) | square]
    if isinstance(costs := document.get("money", {}).get("square_cost"), list) and any(costs):
        for at, cost in enumerate(document["money"].pop("square_cost"), 1):
            by_square[at][:1] = [next(iter(by_square[at]), {}) | {"cost": cost}]
    rows = [
        {"square": at}
        | {
            k: ("yes" if v else "no") if k in _FLAGS else v if k in _TEXTS else _written(v)
            for k, v in own.items()
        }
        for at in sorted(by_square)
        for own in by_square[at] or [{}]
    ]
    return [a | b for a, b in zip_longest(rows, _settings(document, ""), fillvalue=Document())]

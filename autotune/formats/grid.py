"""What the cells of a table of chances mean: its labels, and its square of numbers."""

import re
from difflib import get_close_matches
from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple

from autotune.core import limits
from autotune.core.errors import InputError
from autotune.core.section import shown
from autotune.core.words import listed
from autotune.formats.cells import Grid, number

_TOTALS = ("total", "totals", "sum", "all")
_TARGETS = ("to", "target", "next", "destination", "dest", "dst")  # as the head of a list's column
_SOURCES = ("from", "source", "src", "state")
_WEIGHTS = ("p", "prob", "probability", "chance", "weight", "count", "n")
_FORMULA_GUARD = re.compile(r"^'(?=[-=+@])")  # what our own CSV files put before such a label
_PREFIX = re.compile(r".*[\W_]|X$|")  # of all the labels, as in "To_", or the X that R adds
_ALIKE = 0.75  # of two names, one of which is taken for a slip


class Square(NamedTuple):
    labels: list[str]
    numbers: list[dict[int, Fraction]]  # by row and column, without the zeros
    is_list: bool = False  # so that its rows are where a move starts


def square_of(cells: Grid, file: str, notes: list[str]) -> Square:
    if edges := _edges(cells):
        return _from_edges(edges, file)
    _check_size(max(len(cells), *map(len, cells)) - 10, file)  # some may be titles and totals
    down, across, rows = _split_labels(_without_extras(_trim(cells), notes), file, notes)
    for names in (down, across):
        if not all(names) or len(set(names)) < len(names):
            problem = f"the states {listed(map(shown, names))} are not all named, each once."
            raise InputError(file, "", problem, "Give a row, a column and a name for each state.")
    down, across = _in_one_spelling(down, across)
    values = {
        (a, b): value
        for a, row in zip(down, rows, strict=True)
        for b, cell in zip(across, row, strict=True)
        if (value := _chance(cell, file, f"row {a}, column {b}"))
    }
    return _square([*_starts(down, across, values, file, notes), *down, *across], values)


def _check_size(states: int, file: str) -> None:
    if states > limits.MATRIX_STATES:
        fix = f"Use up to {limits.MATRIX_STATES:,} states."
        raise InputError(file, "", "the matrix is too large.", fix)


def _chance(cell: str, file: str, key: str) -> Fraction:
    if (value := number(cell)) is None or value < 0:
        raise InputError(
            file, key, f"{shown(cell)} is not a chance.", "Write it as 0.25, 1/4 or 25%."
        )
    return value


def _square(names: list[str], values: dict[tuple[str, str], Fraction]) -> Square:
    index = {name: i for i, name in enumerate(dict.fromkeys(names))}
    numbers: list[dict[int, Fraction]] = [{} for _ in index]
    for (a, b), value in sorted(values.items(), key=lambda item: index[item[0][1]]):
        numbers[index[a]] |= {index[b]: value} if value else {}
    return Square([_FORMULA_GUARD.sub("", name) for name in index], numbers)


# A list of edges


def _edges(cells: Grid) -> Grid:
    """Rows of from, to and a chance or count; or none, if the table is not such a list."""
    rows = [row for row in cells if sum(map(bool, row)) > 1]
    if by_name := rows and _named_columns(rows):
        return by_name
    width = max((i + 1 for row in rows for i, cell in enumerate(row) if cell), default=0)
    rows = [row[:width] for row in rows]
    if not rows or any(len(row) != len(rows[0]) or not all(row) for row in rows[1:]):
        return []
    head, *body = rows
    if len(head) > 2 and not head[0] and head[2].casefold() in _TARGETS:  # pandas's row numbers
        head, *body = rows = [row[1:] for row in rows]
    if len(head) not in (2, 3) or not body:
        return []
    if head[1].casefold() in _TARGETS and head[1] not in (row[0] for row in body):
        return body
    named = all(number(row[1]) is None for row in body)
    # No matrix with three columns has over four rows.
    numbered = (
        len(head) == 3 and len(rows) > 4 and all(cell.isdecimal() for r in body for cell in r[:2])
    )
    if not named and not numbered:
        return []
    return body if len(head) == 3 and number(head[2]) is None else rows


def _named_columns(rows: Grid) -> Grid:
    """In any order, and among others, if the head names all three."""
    head = [cell.casefold() for cell in rows[0]]
    found = [
        [i for i, n in enumerate(head) if n in names] for names in (_SOURCES, _TARGETS, _WEIGHTS)
    ]
    if any(len(columns) != 1 for columns in found):
        return []
    picked = [["".join(row[i : i + 1]) for [i] in found] for row in rows[1:]]
    return [row for row in picked if row[0] and row[1]]  # a row of totals leads nowhere


def _from_edges(rows: Grid, file: str) -> Square:
    """With no third column, each line is one move that was seen."""
    names = [name for row in rows for name in row[:2]]
    _check_size(len(set(names)), file)
    values: dict[tuple[str, str], Fraction] = {}
    for a, b, *given in rows:
        value = _chance(given[0], file, f"from {a} to {b}") if given else 1
        values[a, b] = values.get((a, b), Fraction()) + value
    return _square(names, values)._replace(is_list=True)


# A matrix


def _trim(rows: Grid) -> Grid:
    """Drop titles above, notes below and empty columns on either side, and square the rest off."""

    def is_prose(row: list[str]) -> bool:
        return all(number(cell) is None for cell in row if cell)

    def is_title(row: list[str]) -> bool:
        return is_prose(row) and sum(map(bool, row)) == 1

    while len(rows) > 2 and (is_title(rows[0]) or (is_prose(rows[0]) and is_prose(rows[1]))):
        rows = rows[1:]
    while len(rows) > 2 and is_title(rows[-1]) and "".join(rows[-1]) not in rows[0]:
        rows = rows[:-1]
    used = [i for row in rows for i, cell in enumerate(row) if cell]
    # An empty column can be a state that nothing leads to, so keep the matrix square.
    right = max(max(used) + 1, min(len(rows), max(map(len, rows))))
    left = min(min(used), max(right - len(rows), 0))
    return [(row + [""] * right)[left:right] for row in rows]


def _without_extras(rows: Grid, notes: list[str]) -> Grid:
    """Drop a last column, and then a last row, of totals or remarks."""
    for way in ("column", "row"):
        name, *cells = (row[-1] for row in rows)
        *others, last = (label.casefold() for label in rows[0])
        down = [row[0].casefold() for row in rows]
        remarks = all(number(cell) is None for cell in cells if cell)
        named_once = name and last not in down and others[1:] and set(others[1:]) <= set(down)
        is_margin = last in _TOTALS and all(
            number(row[-1]) == sum(filter(None, map(number, row[1:-1]))) for row in rows[1:]
        )
        is_extra = last in _TOTALS or (remarks and len(others) == len(down))
        if is_margin or (named_once and is_extra):
            notes.append(f"The {way} {shown(name)} is no state, and is left out.")
            rows = [row[:-1] for row in rows]
        rows = [list(line) for line in zip(*rows, strict=True)]
    return rows


def _split_labels(rows: Grid, file: str, notes: list[str]) -> tuple[list[str], list[str], Grid]:
    """The names of the rows and of the columns, and the cells between them."""
    height, width = len(rows), len(rows[0])
    head, side = rows[0], [row[0] for row in rows]
    if min(height, width) > 1 and (
        _labelled(head, side) if height == width else _crossed(head, side)
    ):
        no_corner = not head[-1] and head[:-1] == side[1:]
        return side[1:], side[1:] if no_corner else head[1:], [row[1:] for row in rows[1:]]
    if height == width + 1:
        return head, head, rows[1:]
    if width == height + 1:
        return side, side, [row[1:] for row in rows]
    if height != width:
        fix = "Give a row and a column for each state, or name the rows and the columns."
        raise InputError(file, "", f"the table has {height} rows and {width} columns.", fix)
    notes.append(f"The states have no names, so they are numbered from 1 to {height}.")
    names = [str(i) for i in range(1, height + 1)]
    return names, names, rows


def _crossed(head: list[str], side: list[str]) -> bool:
    """Whether a table that isn't square has labels on both sides, as a cross table does."""
    if not (all(head[1:]) and all(side[1:])) or (head[0] and number(head[0]) is not None):
        return False
    down, across = _in_one_spelling(side[1:], head[1:])
    return bool(set(down) & set(across))


def _in_one_spelling(down: list[str], across: list[str]) -> tuple[list[str], list[str]]:
    def bare(names: list[str]) -> list[str]:
        letters = zip(*(name[:-1] for name in names), strict=False)
        shared = takewhile(lambda column: len(set(column)) == 1, letters)
        prefix = _PREFIX.match("".join(column[0] for column in shared))
        return [name[prefix.end() if prefix else 0 :] for name in names]

    def alike(down: list[str], across: list[str]) -> tuple[list[str], list[str]]:
        spelling = {name.casefold(): name for name in down} | {name: name for name in down}
        return down, [spelling.get(n) or spelling.get(n.casefold(), n) for n in across]

    readings = [alike(a, b) for a in (down, bare(down)) for b in (across, bare(across))]
    return max(readings, key=lambda pair: len(set(pair[0]) & set(pair[1])))


def _starts(
    down: list[str],
    across: list[str],
    values: dict[tuple[str, str], Fraction],
    file: str,
    notes: list[str],
) -> list[str]:
    """The states that have no column. With one that has no row, they could be one, misspelt."""
    starts = [name for name in down if name not in across]
    endings = [name for name in across if name not in down]
    if starts and endings:
        reached, more = set[str](), set(starts[:1])
        while more:
            reached |= more
            more = {b for a, b in values if a in more} - reached
        in_one_place = len(down) == len(across) and across[down.index(starts[0])] in endings
        alike = get_close_matches(starts[0], endings, cutoff=_ALIKE)
        if in_one_place or alike or not reached >= {*down, *endings}:
            odd = listed(map(shown, sorted(starts + endings)))
            problem = (
                f"the first row and the first column name different states: {odd}. "
                "Either a name is misspelt, or these are starts and endings."
            )
            raise InputError(
                file, "", problem, "Mend the name, or give each its row and column of zeros."
            )
    if starts and set(down) & set(across):
        notes.append(f"There is no column for {listed(map(shown, starts))}.")
    if endings:
        notes.append(f"There is no row for {listed(map(shown, endings))}.")
    return starts


def _labelled(head: list[str], side: list[str]) -> bool:
    numbers = [number(cell) for cell in head + side]
    if any(number is None for number in numbers):
        return (
            all(head[1:-1])
            and all(side[1:])
            and (numbers[0] is None or None in numbers[1:2] or not head[0])
        )
    # States named 1, 2, 3 are told from chances by standing in the same order on both sides.
    names = numbers[1 : len(head)]
    whole = all(name is not None and name.denominator == 1 for name in names)
    distinct = len(set(names)) == len(names) > 1
    return not head[0] and head == side and whole and distinct and sum(filter(None, names)) != 100

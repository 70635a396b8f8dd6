"""A matrix in a sheet: finding its labels, and the numbers between them."""

import re
from difflib import get_close_matches
from itertools import takewhile

from autotune.core.chances import rounding_explains
from autotune.core.errors import InputError
from autotune.core.section import shown
from autotune.core.words import counted, listed
from autotune.formats.cells import (
    KINDS,
    Grid,
    Spreadsheet,
    is_date,
    is_whole,
    number,
    refuse_unclear,
)
from autotune.formats.states import (
    TOTALS,
    States,
    Weights,
    as_it_looks,
    check_size,
    reached_from,
    states_of,
    weight_in,
)

_PREFIX = re.compile(r".*[\W_]|X$|")  # of all the labels, as in "To_", or the X that R adds
_ALIKE = 0.75  # of two names, one of which is taken for a slip
_MOUTHS = ("square", "from", "start")  # as the name of a column of ladders and snakes
_MARGINS = 10  # rows or columns, which may be titles and totals


def read_grid(sheet: Spreadsheet, notes: list[str]) -> States:
    file = sheet.file
    check_size(max(len(sheet.cells), *map(len, sheet.cells)) - _MARGINS, file)
    table = _without_extras(_labels_first(_trim(sheet.cells)), notes)
    if _could_be_ladders(table):
        raise sheet.no_last_square()
    down, across, rows = _split_labels(table, sheet, notes)
    has_both_labels = len(rows) < len(table) and len(across) < len(table[0])
    for line in (down, across, *rows):
        refuse_unclear(line)
    texts = {cell for row in rows for cell in row}
    spelt_down, spelt_across = _in_one_spelling(down, across)
    is_sure = has_both_labels and not set(spelt_down).isdisjoint(spelt_across)
    words = [text for text in texts if number(text) is None and not is_date(text)]
    if words and not is_sure:
        raise sheet.unplaced(f"{shown(min(words))} stands where a matrix would have a chance.")
    for names in (down, across):
        if not all(names) or len(set(map(as_it_looks, names))) < len(names):
            problem = f"the states {listed(map(shown, names))} are not all named, each once."
            fix = "Give a row, a column and a name for each state."
            raise InputError(file, "", problem, fix) if is_sure else sheet.unplaced(problem)
    weights = {
        (a, b): weight
        for a, row in zip(spelt_down, rows, strict=True)
        for b, cell in zip(spelt_across, row, strict=True)
        if (weight := weight_in(cell, file, f"row {a}, column {b}"))
    }
    names = [*_starts(spelt_down, spelt_across, weights, file, notes), *spelt_down, *spelt_across]
    return states_of(names, weights, texts)._replace(is_sure=is_sure)


def _could_be_ladders(rows: Grid) -> bool:
    """Pairs of squares. Three rows of them have the shape of two states' names and counts."""
    head, *body = rows
    are_squares = all(is_whole(cell) and number(cell) for row in body for cell in row)
    if len(head) != 2 or len(body) < 2 or not are_squares:
        return False
    if all(map(is_whole, head)):
        return len(body) > 2 or head not in (["0", "1"], ["1", "2"])
    return head[0].casefold() in _MOUTHS


def _labels_first(rows: Grid) -> Grid:
    """The names of the rows may stand in the last column."""
    head, *body = rows
    names = {row[-1] for row in body}
    are_names = bool(body) and names <= set(head[:-1]) and None in map(number, names)
    if are_names and all(number(row[0]) is not None for row in body):
        return [[row[-1], *row[:-1]] for row in rows]
    return rows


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
        is_margin = last in TOTALS and all(
            number(row[-1]) == sum(filter(None, map(number, row[1:-1]))) for row in rows[1:]
        )
        is_extra = last in TOTALS or (remarks and len(others) == len(down))
        if is_margin or (named_once and is_extra):
            notes.append(f"The {way} {shown(name)} is no state, and is left out.")
            rows = [row[:-1] for row in rows]
        rows = [list(line) for line in zip(*rows, strict=True)]
    return rows


def _split_labels(
    rows: Grid, sheet: Spreadsheet, notes: list[str]
) -> tuple[list[str], list[str], Grid]:
    """The names of the rows and of the columns, and the cells between them."""
    height = len(rows)
    width = len(rows[0])
    head = rows[0]
    side = [row[0] for row in rows]
    if min(height, width) > 1 and (_labelled(rows) if height == width else _crossed(head, side)):
        no_corner = not head[-1] and head[:-1] == side[1:]
        return side[1:], side[1:] if no_corner else head[1:], [row[1:] for row in rows[1:]]
    if height == width + 1:
        return head, head, rows[1:]
    if width == height + 1:
        return side, side, [row[1:] for row in rows]
    if height != width:
        size = f"{counted(height, 'row')} and {counted(width, 'column')}"
        raise sheet.unplaced(f"it has {size}, so it is no matrix.")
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
        spelling = {as_it_looks(name).casefold(): name for name in down}
        spelling |= {as_it_looks(name): name for name in down}
        return down, [
            spelling.get(as_it_looks(name)) or spelling.get(as_it_looks(name).casefold(), name)
            for name in across
        ]

    readings = [alike(a, b) for a in (down, bare(down)) for b in (across, bare(across))]
    return max(readings, key=lambda pair: len(set(pair[0]) & set(pair[1])))


def _starts(
    down: list[str],
    across: list[str],
    weights: Weights,
    file: str,
    notes: list[str],
) -> list[str]:
    """The states that have no column. With one that has no row, they could be one, misspelt."""
    starts = [name for name in down if name not in across]
    endings = [name for name in across if name not in down]
    if starts and endings:
        reached = reached_from(starts[0], weights)
        in_one_place = len(down) == len(across) and across[down.index(starts[0])] in endings
        alike = get_close_matches(starts[0], endings, cutoff=_ALIKE)
        if in_one_place or alike or not reached >= {*down, *endings}:
            odd = listed(map(shown, sorted(starts + endings)))
            problem = (
                f"the first row and the first column name different states: {odd}. "
                "Either a name is misspelt, or these are starts and endings."
            )
            fix = "Mend the name, or give each its row and column of zeros."
            raise InputError(file, "", problem, fix if len(starts) < len(down) else KINDS)
    if starts and set(down) & set(across):
        notes.append(f"There is no column for {listed(map(shown, starts))}.")
    if endings:
        notes.append(f"There is no row for {listed(map(shown, endings))}.")
    return starts


def _labelled(rows: Grid) -> bool:
    head = rows[0]
    side = [row[0] for row in rows]
    numbers = [number(cell) for cell in head + side]
    others = [cell for cell in head[1:] + side[1:] if cell]
    are_chances = None not in map(number, others) and not all(map(is_whole, others))
    if are_chances and sorted(head[1:]) != sorted(side[1:]):
        return False  # whatever stands in the corner
    if any(number is None for number in numbers):
        return (
            all(head[1:-1])
            and all(side[1:])
            and (numbers[0] is None or None in numbers[1:2] or not head[0])
        )
    # States named 1, 2, 3 are told from chances by standing on both sides of an empty corner.
    names = [name for name in numbers[1 : len(head)] if name is not None]
    whole = all(name.denominator == 1 for name in names)
    distinct = len(set(names)) == len(names) > 1
    if head[0] or not whole or not distinct or sum(names) == 100:
        return False
    return head == side or (sorted(head) == sorted(side) and not _are_chances(rows))


def _are_chances(rows: Grid) -> bool:
    return all(rounding_explains(list(filter(None, map(number, row)))) for row in rows)

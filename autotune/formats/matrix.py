"""Read a matrix of transition chances from a CSV file, as spreadsheets save one."""

import csv
import io
import re
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

from autotune.core import limits
from autotune.core.chances import rounding_explains, scale_to_one, to_fraction
from autotune.core.errors import InputError
from autotune.core.section import shown
from autotune.core.words import listed
from autotune.games.graph import Arrow, GraphGame
from autotune.process.names import Ending
from autotune.process.process import Places

Grid = list[list[str]]
_TOTALS = ("total", "totals", "sum")
_FORMULA_GUARD = re.compile(r"^'(?=[-=+@])")  # what our own CSV files put before such a label


@lru_cache(maxsize=4096)
def _number(cell: str) -> Fraction | None:
    return to_fraction(cell.replace(",", ".")) if cell else Fraction()


def _cells(text: str, file: str) -> Grid:
    """Split by the separator that gives the most numbers."""
    text = re.sub(r"\Asep=.\s*\n", "", text)
    grids = []
    for separator in ";\t|,":
        try:
            lines = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
            rows = [[cell.strip() for cell in line] for line in lines]
        except csv.Error:
            continue
        rows = [row for row in rows if any(row)]
        # Decimal commas split into more numbers than there are, so another separator comes first.
        if 2 * sum(len(row) > 1 for row in rows) > len(rows):
            return rows
        grids.append(rows)
    if not grids or not grids[-1]:
        raise InputError(file, "", "there is no table in the file.", "Save the matrix as CSV.")
    return grids[-1]


def _trim(rows: Grid) -> Grid:
    """Drop titles above, notes below and empty columns on either side, and square the rest off."""

    def is_prose(row: list[str]) -> bool:
        return all(_number(cell) is None for cell in row if cell)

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
        remarks = all(_number(cell) is None for cell in cells if cell)
        named_once = name and last not in down and others[1:] and set(others[1:]) <= set(down)
        if named_once and (last in _TOTALS or (remarks and len(others) == len(down))):
            notes.append(f"The {way} {shown(name)} is no state, and is left out.")
            rows = [row[:-1] for row in rows]
        rows = [list(line) for line in zip(*rows, strict=True)]
    return rows


def _split_labels(rows: Grid, file: str) -> tuple[list[str], Grid]:
    """The names of the states and the square of numbers."""
    height, width = len(rows), len(rows[0])
    head, side = rows[0], [row[0] for row in rows]
    across: list[str] = []
    down: list[str] = []
    if height == width + 1:
        across, rows = head, rows[1:]
    elif width == height + 1:
        down, rows = side, [row[1:] for row in rows]
    elif height != width:
        fix = "Give a row and a column for each state, and remove any totals."
        raise InputError(file, "", f"the table has {height} rows and {width} columns.", fix)
    elif height > 1 and _labelled(head, side):
        across, down, rows = head[1:], side[1:], [row[1:] for row in rows[1:]]
        if not across[-1] and head[:-1] == down:  # a header with no corner cell
            across = head[:-1]
    labels = down or across or [str(i) for i in range(1, len(rows) + 1)]
    if not all(labels) or len(set(labels)) < len(labels):
        problem = f"the states {listed(map(shown, labels))} are not all named, each once."
        raise InputError(file, "", problem, "Give a row, a column and a name for each state.")
    spelling = {label.casefold(): label for label in labels} | {name: name for name in labels}
    across = [spelling.get(name) or spelling.get(name.casefold(), name) for name in across]
    if across and across != labels:
        if sorted(across) != sorted(labels):
            odd = listed(map(shown, sorted(set(across) ^ set(labels))))
            problem = f"the first row and the first column name different states: {odd}."
            raise InputError(file, "", problem, "Use the same names in both.")
        order = [across.index(label) for label in labels]
        rows = [[row[i] for i in order] for row in rows]
    return [_FORMULA_GUARD.sub("", label) for label in labels], rows


def _labelled(head: list[str], side: list[str]) -> bool:
    numbers = [_number(cell) for cell in head + side]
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


def _read_numbers(labels: list[str], rows: Grid, file: str) -> list[list[Fraction]]:
    matrix: list[list[Fraction]] = []
    for label, row in zip(labels, rows, strict=True):
        matrix.append([])
        for other, cell in zip(labels, row, strict=True):
            number = _number(cell)
            if number is None or number < 0:
                key, fix = f"row {label}, column {other}", "Write it as 0.25, 1/4 or 25%."
                raise InputError(file, key, f"{shown(cell)} is not a chance.", fix)
            matrix[-1].append(number)
    return matrix


def read_matrix(text: str, file: str) -> GraphGame:
    cells = _cells(text, file)
    if max(len(cells), *map(len, cells)) > limits.MATRIX_STATES + 10:
        fix = f"Use up to {limits.MATRIX_STATES:,} states."
        raise InputError(file, "", "the matrix is too large.", fix)
    left_out: list[str] = []
    labels, rows = _split_labels(_without_extras(_trim(cells), left_out), file)
    matrix = _read_numbers(labels, rows, file)
    readings = {
        "row": [{to: c for to, c in enumerate(line) if c} for line in matrix],
        "column": [{to: c for to, c in enumerate(line) if c} for line in zip(*matrix, strict=True)],
    }
    faults = {
        way: [i for i, line in enumerate(lines) if not rounding_explains(list(line.values()))]
        for way, lines in readings.items()
    }
    way = min(faults, key=lambda name: len(faults[name]))
    if faults[way]:
        total = float(sum(readings[way][faults[way][0]].values()))
        fix = "Make every row sum to 1, or every column. An ending has a 1 to itself."
        if 95 < total < 105:
            fix = "Write percentages with a % sign."
        key = f"{way} {labels[faults[way][0]]}"
        raise InputError(file, key, f"the chances sum to {total:.6g}, not to 1.", fix)
    notes = [f"Read by {way}s: each {way} holds the chances of leaving its state."]
    if not any(faults.values()):
        notes = ["Both the rows and the columns sum to 1. Read by rows."]
    arrows, endings = {}, {}
    for state, line in enumerate(readings[way]):
        chances = scale_to_one(list(line.values()), f"{way} {labels[state]}", notes)
        if list(line) == [state]:
            endings[state] = Ending.FINISH
        else:
            arrows[state] = [Arrow(to, chance) for to, chance in zip(line, chances, strict=True)]
    return GraphGame(
        name=Path(file).stem,
        file=file,
        document={},
        notes=(*notes, *left_out),
        places=Places("state", range(len(labels)), labels),
        start=0,
        arrows=arrows,
        endings=endings,
    )

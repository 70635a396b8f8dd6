"""What a matrix and a list of moves both come to: named states, and the weights between them."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from fractions import Fraction
from typing import NamedTuple

from autotune.core import limits
from autotune.core.chances import FLOAT_NOISE
from autotune.core.errors import InputError
from autotune.core.section import shown
from autotune.formats.cells import number, refuse_date

TOTALS = ("total", "totals", "sum", "all")  # as the name of a row or a column
_FORMULA_GUARD = re.compile(r"^'(?=[-=+@])")  # what our own CSV files put before such a label
Weights = dict[tuple[str, str], Fraction]  # from one state, to another


class States(NamedTuple):
    labels: list[str]
    numbers: list[dict[int, Fraction]]  # by row and column, without the zeros
    texts: Collection[str]  # of the cells that gave the numbers
    is_list: bool = False  # so that its rows are where a move starts
    is_sure: bool = True  # that the table is meant as one of these, and isn't only shaped like one


def states_of(names: list[str], weights: Weights, texts: Collection[str]) -> States:
    index = {name: i for i, name in enumerate(dict.fromkeys(names))}
    numbers: list[dict[int, Fraction]] = [{} for _ in index]
    for (a, b), weight in sorted(weights.items(), key=lambda item: index[item[0][1]]):
        if weight:
            numbers[index[a]][index[b]] = weight
    return States([_FORMULA_GUARD.sub("", name) for name in index], numbers, texts)


def check_size(states: int, file: str) -> None:
    if states > limits.MATRIX_STATES:
        fix = f"Use up to {limits.MATRIX_STATES:,} states."
        raise InputError(file, "", "the matrix is too large.", fix)


def weight_in(cell: str, file: str, key: str) -> Fraction:
    value = number(cell)
    if value is None or value < -FLOAT_NOISE:
        refuse_date(cell, file, key)
        fix = "Write it as 0.25, 1/4 or 25%, or a count as 2000."
        raise InputError(file, key, f"{shown(cell)} is not a chance.", fix)
    return max(value, Fraction())  # a program's 1 - 0.9 - 0.1 is a little below 0


def as_it_looks(name: str) -> str:
    """One text for names that a reader can't tell apart, and for 3 and 3.0."""
    name = " ".join(unicodedata.normalize("NFC", name).split())
    return re.sub(r"^(\d+)\.0+$", r"\1", name)


def reached_from(start: str, moves: Iterable[tuple[str, str]]) -> set[str]:
    onward: dict[str, list[str]] = {}
    for source, target in moves:
        onward.setdefault(source, []).append(target)
    reached = {start}
    waiting = [start]
    while waiting:
        new = set(onward.get(waiting.pop(), ())) - reached
        reached |= new
        waiting += new
    return reached

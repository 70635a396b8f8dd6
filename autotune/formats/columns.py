"""What a column of a table holds. That goes by its cells alone."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Literal

from autotune.core import limits
from autotune.core.chances import to_fraction
from autotune.core.files import Value
from autotune.formats.flags import flag_in

ColumnKind = Literal["empty", "flags", "numbers", "labels"]


def number_in(cell: Value) -> Fraction | None:
    number = Fraction(cell) if isinstance(cell, bool) else to_fraction(cell)
    return None if number is None or abs(number) > limits.NUMBER else number


def column_kind(cells: Iterable[Value]) -> ColumnKind:
    """One number makes it a column of numbers: an "X" among costs is a slip, and not a yes."""
    filled = [cell for cell in cells if str(cell).strip()]
    if not filled:
        return "empty"
    are_axes = {"x", "y"} <= {str(cell).strip().casefold() for cell in filled}
    if not are_axes and all(flag_in(cell) is not None for cell in filled):
        return "flags"
    return "numbers" if any(number_in(cell) is not None for cell in filled) else "labels"

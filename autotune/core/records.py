"""Tables with named columns, which compiled code reads as `places[at].cost`.

A row is declared as a dataclass of numbers. Its table is a numpy array
of records, of which Python takes whole columns: `places["cost"]`.
"""

from collections.abc import Callable, Sequence
from functools import cache
from operator import attrgetter
from typing import Annotated, Protocol, TypeVar, cast, overload

import numpy as np
from numpy.typing import ArrayLike

from autotune.core.arrays import Ints, Numbers

Row = TypeVar("Row")
Row_co = TypeVar("Row_co", covariant=True)
Small = Annotated[int, "32 bits, in tables that can have millions of rows"]
Tiny = Annotated[int, "8 bits"]
Index = Annotated[int, "32 bits and no sign, so that indexing with it needs no test for one"]
_FORMATS: dict[object, type] = {
    int: np.int64,
    Small: np.int32,
    Tiny: np.int8,
    Index: np.uint32,
    float: np.float64,
}


class Table(Protocol[Row_co]):
    @overload
    def __getitem__(self, row: int) -> Row_co: ...
    @overload
    def __getitem__(self, column: str) -> Numbers: ...
    @overload
    def __getitem__(self, rows: slice | Ints) -> "Table[Row_co]": ...
    def __setitem__(self, column: str, values: ArrayLike) -> None: ...
    def __len__(self) -> int: ...


def _new_layout(kind: type) -> np.dtype[np.void]:
    columns = [(name, _FORMATS[hint]) for name, hint in kind.__annotations__.items()]
    return np.dtype(columns, align=True)


_layout: Callable[[type], np.dtype[np.void]] = cache(_new_layout)


def blank_table(kind: type[Row], count: int) -> Table[Row]:
    return cast(Table[Row], np.zeros(count, _layout(kind)))


def unfilled_table(kind: type[Row], count: int) -> Table[Row]:
    """Room that costs nothing until it is written."""
    return cast(Table[Row], np.empty(count, _layout(kind)))


def table_of(kind: type[Row], rows: Sequence[Row]) -> Table[Row]:
    values = attrgetter(*kind.__annotations__)
    return cast(Table[Row], np.array([values(row) for row in rows], _layout(kind)))


def cells_of(table: Table[Row]) -> Ints:
    """A table of whole numbers as one flat array, which shares its memory."""
    return np.asarray(table).view(np.int64)


def table_over(kind: type[Row], cells: Ints) -> Table[Row]:
    """The reverse of `cells_of`."""
    return cast(Table[Row], cells.view(_layout(kind)))


@cache
def width_of(kind: type) -> int:
    return len(kind.__annotations__)


@cache
def column_of(kind: type, name: str) -> int:
    return list(kind.__annotations__).index(name)

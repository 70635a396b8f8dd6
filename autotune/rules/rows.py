"""The designer's tables, such as cards or heroes, and the piles that hold copies of their rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from autotune.core.errors import InputError
from autotune.rules.source import Source

if TYPE_CHECKING:
    from autotune.rules.book import Given

Field = Fraction | str


@dataclass(frozen=True, eq=False, kw_only=True)
class Row:
    name: str
    fields: Mapping[str, Field]  # all its table's. An empty cell is 0 among numbers, or else ""
    do: Source | None = None  # its own rules
    words: str = ""  # as written, with {cost} for a field


@dataclass(frozen=True, eq=False, kw_only=True)
class RowTable:
    name: str
    rows: Sequence[Row]
    # By field: what is wrong with its column. That matters only if the rules read it.
    faults: Mapping[str, InputError] = field(default_factory=dict)
    percents: Sequence[str] = ()  # the fields that are shown as 50%, and not as 0.5
    flags: Sequence[str] = ()  # the fields whose cells say yes or no, and so are 1 or 0

    @cached_property
    def index(self) -> Mapping[str, int]:
        """Of each row, by its name."""
        return {row.name: index for index, row in enumerate(self.rows)}

    @property
    def fields(self) -> list[str]:
        """The columns but `name`, `do` and `words`."""
        return list(self.rows[0].fields)

    def __getitem__(self, name: str) -> Row:
        return self.rows[self.index[name]]


class Pile(NamedTuple):
    of: str  # the table
    start: "str | Mapping[str, Given]"  # a field with the copies of each row, or the copies by row
    refill: str | None = None  # the pile that comes into it when it has run out
    is_hidden: bool = False

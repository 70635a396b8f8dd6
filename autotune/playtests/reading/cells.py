"""What one cell of a playtest sheet says."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from functools import cache
from typing import TypeVar

from autotune.core import limits
from autotune.core.errors import InputError, suggest
from autotune.core.section import shown
from autotune.formats.cells import GUARD, THOUSANDS, number, refuse_unclear
from autotune.formats.flags import flag_in
from autotune.formats.spreadsheet import unsure_in_text, unsure_in_workbook
from autotune.formats.table_sheets.headings import field_name
from autotune.formats.table_sheets.values import bare, refuse_if_unclear
from autotune.playtests.reading.page import BadCell, SheetColumn, SheetPage, SheetRow

Read = TypeVar("Read")
MOST_TURNS = 1_000_000  # of one sheet's logs, and of one game's length
TICKS = ("x", "\u2713", "\u2714")
_NOT_WRITTEN = re.compile(r"(?i)[-?\u2013\u2014]*|n/?a|unknown")
_WITH_A_UNIT = re.compile(r"(?P<amount>[-+]?\d[\d.,]*)\s?(?P<unit>[^\W\d]+)\.?")
_USUAL_ENDINGS = {"won": "win", "lost": "lose", "loss": "lose", "draw": "end", "tie": "end"}


def slip(problem: str, fix: str) -> InputError:
    """`read_column` adds the file and the cell."""
    return InputError("", "", problem, fix)


def is_written(cell: str) -> bool:
    return not _NOT_WRITTEN.fullmatch(cell)


def written_in(column: SheetColumn, rows: Iterable[SheetRow]) -> set[str]:
    return set(filter(is_written, set(map(column.of, rows))))


def read_column(
    page: SheetPage, column: SheetColumn, rows: Sequence[SheetRow], read: Callable[[str], Read]
) -> list[Read | None]:
    """None for what nobody wrote down, and for what goes among the page's bad cells."""

    @cache
    def outcome(cell: str) -> Read | InputError | None:
        try:
            return read(GUARD.sub("", cell)) if is_written(cell) else None
        except InputError as fault:
            return fault

    values: list[Read | None] = []
    for row in rows:
        cell = column.of(row)
        try:
            refuse_unclear([cell])
            value = outcome(cell)
        except InputError as fault:
            value = fault
        if isinstance(value, InputError):
            page.bad_cells.append(BadCell(row, column, value.problem, value.fix))
            value = None
        values.append(value)
    return values


class NumberCells:
    """Those of one column. Whether 1,200 is a decimal goes by its other cells."""

    def __init__(self, page: SheetPage, column: SheetColumn, rows: Sequence[SheetRow]) -> None:
        self._name = field_name(column.meaning.name)
        cells = [[bare(self._without_unit(cell)) for cell in written_in(column, rows)]]
        if page.separator:
            self._unsure = unsure_in_text(cells, page.separator)
        else:  # no stored number ends in 0 after its point, so 1.250 was typed as text
            typed = {cell for cell in cells[0] if THOUSANDS.fullmatch(cell) and cell[-1] == "0"}
            self._unsure = unsure_in_workbook(cells) | typed

    def _without_unit(self, cell: str) -> str:
        """Only the column's own, as in "12 turns": "6 rounds" there is a slip."""
        found = _WITH_A_UNIT.fullmatch(cell)
        is_own = found and self._name.startswith(found["unit"].casefold().removesuffix("s"))
        return found["amount"] if found and is_own else cell

    def any(self, cell: str) -> Fraction:
        amount = self._without_unit(cell)
        refuse_if_unclear(amount, self._unsure)
        if (value := number(bare(amount))) is None:
            raise slip(f"{shown(cell)} is not a number.", "Write one, or ? if nobody knows it.")
        if abs(value) > limits.NUMBER:
            raise slip(f"{shown(cell)} is too large.", "Check it.")
        return value

    def whole(self, cell: str) -> int:
        amount = bare(self._without_unit(cell))
        if amount in self._unsure and not amount.endswith("000"):  # as a decimal it is not whole
            return int(re.sub("[.,]", "", amount))
        value = self.any(cell)
        if value.denominator > 1:
            fix = "Write one. If this row has averages, write Average in its first cell."
            raise slip(f"{shown(cell)} is not a whole number.", fix)
        return int(value)

    def within(self, low: int, high: int) -> Callable[[str], int]:
        def read(cell: str) -> int:
            if not low <= (value := self.whole(cell)) <= high:
                raise slip(f"{shown(cell)} can't be right.", f"Write {low} to {high:,}.")
            return value

        return read


def yes_or_no(cell: str) -> bool:
    if (flag := {"1": True, "0": False}.get(cell, flag_in(cell))) is None:
        raise slip(f"{shown(cell)} is neither yes nor no.", "Write yes or no.")
    return flag


def name_in(cell: str, names: Collection[str]) -> str | None:
    """As the game spells it, whatever the cell's capitals."""
    if cell in names:
        return cell
    alike = [name for name in names if (field_name(name) or name) == field_name(cell)]
    return alike[0] if len(alike) == 1 else None


def ending_in(cell: str, endings: Collection[str]) -> str:
    usual = _USUAL_ENDINGS.get(cell.casefold(), cell)
    if ending := name_in(cell, endings) or name_in(usual, endings):
        return ending
    raise slip(f"the game has no ending {shown(cell)}.", suggest(cell, endings))

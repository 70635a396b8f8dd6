"""The column `minutes`, with units and clock times."""

import re
from collections.abc import Sequence
from statistics import median

from autotune.core.section import shown
from autotune.formats.cells import number
from autotune.formats.table_sheets.headings import field_name
from autotune.playtests.reading.cells import NumberCells, read_column, slip, written_in
from autotune.playtests.reading.page import SheetColumn, SheetPage, SheetRow

_ABOUT = re.compile(r"(?i)^(~|about|approx\.?|ca\.?)\s*")
# Excel's times come as 1:05:00, and from 24:00 on as "1 day, 1:05:00".
_CLOCK = re.compile(r"(?:(\d) days?, )?(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:\.\d{1,6})?))?(?: ?min)?")
_AMOUNT = r"(\d{1,5}(?:[.,]\d{1,6})?)\s*"
_WITH_UNITS = re.compile(
    rf"(?i)(?:{_AMOUNT}(?:h|hrs?|hours?)\.?\s*)?"
    rf"(?:{_AMOUNT}(?:(?:m|mins?|minutes?|['\u2019\u2032])\.?\s*|$))?"
    rf"(?:{_AMOUNT}(?:(?:s|secs?|seconds?|[\"\u201d\u2033])\.?|$))?"
)
_MOST_HOURS = 3  # of a usual playtest. So 2:30 is hours and minutes, and 4:30 is not


def read_minutes(
    page: SheetPage, column: SheetColumn, rows: Sequence[SheetRow]
) -> list[float | None]:
    numbers = NumberCells(page, column, rows)
    scale = _minutes_before_the_colon(page, column, rows)

    def read(cell: str) -> float:
        time = _ABOUT.sub("", cell)
        if clock := _on_the_clock(time):
            minutes = clock * scale
        elif number(time) is not None:
            minutes = float(numbers.any(time))
        else:
            minutes = _with_units(time)
        if minutes < 0:
            raise slip(f"{shown(cell)} is below 0.", "Write how long the game took.")
        return minutes

    return read_column(page, column, rows, read)


def _with_units(cell: str) -> float:
    if not (found := _WITH_UNITS.fullmatch(cell)):
        raise slip(f"{shown(cell)} is no length of time.", "Write it as 12, 12 min or 1 h 5 min.")
    hours, minutes, seconds = (float(number(part or "") or 0) for part in found.groups())
    return 60 * hours + minutes + seconds / 60


def _on_the_clock(cell: str) -> float | None:
    """In the unit of what stands before its first colon."""
    if not (found := _CLOCK.fullmatch(cell)):
        return None
    days, first, second, third = (float(part or 0) for part in found.groups())
    return 24 * days + first + second / 60 + third / 3600


def _minutes_before_the_colon(
    page: SheetPage, column: SheetColumn, rows: Sequence[SheetRow]
) -> int:
    """60 if 1:05 is an hour and five minutes, and 1 if it is a minute and five seconds.

    Excel takes both for hours, and adds :00 to them. So only other seconds tell.
    """
    cells = sorted({_ABOUT.sub("", cell) for cell in written_in(column, rows)})
    clocks = {cell: clock for cell in cells if (clock := _on_the_clock(cell))}
    words = field_name(column.heading).split("_")
    has_seconds = any(re.search(r":\d\d:(?!00$)", cell) for cell in clocks)
    if not clocks or has_seconds or {"h", "hh"} & set(words):
        return 60
    if "ss" in words:
        return 1
    usual = median(clocks.values())
    plain = [float(value) for cell in cells if (value := number(cell))]
    are_hours = usual * 60**0.5 < median(plain) if plain else usual < _MOST_HOURS
    example = shown(next(iter(clocks)))
    page.notes.append(
        f"Times such as {example} are read as hours and minutes. "
        "If they are minutes and seconds, write `minutes (m:ss)` above them."
        if are_hours
        else f"Times such as {example} are read as minutes and seconds. "
        "If they are hours and minutes, write `minutes (h:mm)` above them."
    )
    return 60 if are_hours else 1

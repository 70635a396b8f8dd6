"""Writing cells into a text table, in the way that its other cells are written."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from autotune.core.chances import to_fraction
from autotune.core.files import Value
from autotune.formats.cells import DECIMAL, THOUSANDS
from autotune.formats.flags import SAVED_FLAGS
from autotune.formats.table_sheets.text import TextTable
from autotune.formats.table_sheets.values import PRICE, bare

_PERCENT = re.compile(r"[\d.,+-]+(?P<sign>\s?%)")
_END_OF_LINE = re.compile(r"(\r\n?|\n)\Z")


class NewCell(NamedTuple):
    row: int  # from 1
    column: int  # from 0
    value: Value
    like: int  # the row whose cell in this column shows how to write it


def as_decimal(value: Value) -> Decimal | None:
    """None for text, and for a fraction such as 1/3, which has no exact decimals."""
    number = to_fraction(value)
    is_a_name = isinstance(value, str) and value.isdecimal()  # such as "007"
    if number is None or is_a_name:
        return None
    decimal = Decimal(number.numerator) / number.denominator
    return decimal if Fraction(decimal) == number else None


def with_cells_in_text(table: TextTable, cells: Sequence[NewCell]) -> str:
    first_end = _END_OF_LINE.search(table.records[0])
    usual_end = first_end[0] if first_end else "\n"
    records = list(table.records)
    for cell in cells:
        while len(records) < cell.row:
            if not _END_OF_LINE.search(records[-1]):
                records[-1] += usual_end
            records.append(table.separator * (len(table.rows[cell.like - 1]) - 1) + usual_end)
        record = records[cell.row - 1]
        line = _END_OF_LINE.sub("", record)
        parts = _as_written(line, table.separator)
        parts += [""] * (cell.column + 1 - len(parts))
        parts[cell.column] = _in_place_of(parts[cell.column], _text(cell, table), table.separator)
        records[cell.row - 1] = table.separator.join(parts) + record[len(line) :]
    return table.prefix + "".join(records)


def _as_written(line: str, separator: str) -> list[str]:
    """Its cells, with their quotes and spaces, which the csv module doesn't keep."""
    between = re.escape(separator)
    cell = rf'(?: *"(?:[^"]|"")*")?[^{between}]*'
    return re.findall(rf"({cell}){between}", line + separator)


def _in_place_of(old: str, text: str, separator: str) -> str:
    if old.lstrip().startswith('"') or any(mark in text for mark in f'{separator}"\r\n'):
        return old[: len(old) - len(old.lstrip(" "))] + '"' + text.replace('"', '""') + '"'
    return old.replace(old.strip(), text, 1) if old.strip() else text


def _text(cell: NewCell, table: TextTable) -> str:
    model = "".join(table.rows[cell.like - 1][cell.column : cell.column + 1])
    column = [text for row in table.rows for text in row[cell.column : cell.column + 1]]
    if isinstance(cell.value, bool):
        texts = set(column)
        true, false = max(SAVED_FLAGS, key=lambda pair: len(texts.intersection(pair)))
        return true if cell.value else false
    if (decimal := as_decimal(cell.value)) is not None:
        # Beside "2.000", a cell with decimals may be all that shows it not to be thousands.
        least_places = int(any(THOUSANDS.fullmatch(bare(text)) for text in column))
        mark = _decimal_mark([model, *column], table)
        amount = _number_like(bare(model), abs(decimal), mark, least_places)
        if price := PRICE.fullmatch(model):
            amount = f"{price['before'] or ''}{amount}{price['after'] or ''}"
        return f"-{amount}" if decimal < 0 else amount
    text = str(cell.value)
    is_like_a_formula = text.startswith(("=", "+", "-", "@")) and text != "-"
    return f"'{text}" if is_like_a_formula else text


def _decimal_mark(nearest: Sequence[str], table: TextTable) -> str:
    cells = [*nearest, *(cell for row in table.rows for cell in row)]
    for cell in map(bare, cells):
        if (found := DECIMAL.fullmatch(cell)) and not THOUSANDS.fullmatch(cell):
            return found["mark"]
    return "," if table.separator == ";" else "."


def _number_like(model: str, number: Decimal, mark: str, least_places: int) -> str:
    percent = _PERCENT.fullmatch(model)
    if percent:
        number *= 100
    own_places = len(f"{number.normalize():f}".partition(".")[2])
    shown = DECIMAL.fullmatch(model)
    # Only a 0 at its end shows that the column has a fixed count of places.
    is_fixed = shown and shown["places"].endswith("0")
    places = max(own_places, len(shown["places"]) if shown and is_fixed else 0)
    if shown and not THOUSANDS.fullmatch(model):
        places = max(places, least_places)
    text = f"{number:.{places}f}".replace(".", mark)
    if percent:
        return text + percent["sign"]
    return f"{text}0" if THOUSANDS.fullmatch(text) else text  # four places are never thousands

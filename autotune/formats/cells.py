"""The cells of a spreadsheet, and what one of them means."""

import re
import textwrap
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

from autotune.core.chances import to_fraction
from autotune.core.errors import InputError
from autotune.core.section import shown

Grid = list[list[str]]
NO_RESULT = "=..."  # stands for a formula that has never been worked out
KINDS = (
    "Three kinds of sheet are read: a board, with the columns `square` and `to`, `money` or the "
    "like; a matrix of chances, with a row and a column for each state; and a list of moves, with "
    "the columns `from`, `to` and `chance`."
)
GUARD = re.compile(r"^'(?=[-=+@])")  # what our own files put before such a text
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
DECIMAL = re.compile(r"[+-]?\d*(?P<mark>[.,])(?P<places>\d+)\s?%?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([ '\u2019\u00a0\u202f]\d{3})+([.,]\d+)?")
_PLAIN_SIGNS = str.maketrans("\u2212\uff0d\uff0e\uff0f\uff05", "--./%")  # typeset, and full-width
_MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d( [\d:]+)?"
    r"|\d\d?([/.-])\d\d?\2(19|20)\d\d|\d\d?/\d\d?/[2-9]\d"
    rf"|\d\d?[- ]{_MONTH}([- ]\d+)?|{_MONTH}-\d\d"
)


class Unclear(str):
    """A cell that gives no value, such as #REF!. It does no harm in a title or a note."""

    fault: InputError


def unclear(text: str, fault: InputError) -> Unclear:
    cell = Unclear(text)
    cell.fault = fault
    return cell


def refuse_unclear(cells: Iterable[str]) -> None:
    for cell in cells:
        if isinstance(cell, Unclear):
            raise cell.fault


def error_cell(text: str, file: str, address: str) -> Unclear:
    problem = f"it shows {text} in place of a value."
    return unclear(text, InputError(file, f"cell {address}", problem, "Mend it, or empty it."))


@dataclass(frozen=True)
class Spreadsheet:
    file: str
    cells: Grid = field(default_factory=list)
    could_be_thousands: Collection[str] = ()  # its texts such as "2,000", which may also be 2
    other_sheets: list[str] = field(default_factory=list)  # of a workbook, by name

    @property
    def notes(self) -> list[str]:
        if not self.other_sheets:
            return []
        return [f"Only the first sheet is read, and not {shown(self.other_sheets)}."]

    def unplaced(self, why: str) -> InputError:
        """For a table that is none of the kinds. An error in one of its cells may be the cause."""
        refuse_unclear(cell for row in self.cells for cell in row if cell)
        problem = f"this sheet is of no kind that can be read: {why}"
        return InputError(self.file, "", " ".join([problem, *self.notes]), KINDS)

    def no_last_square(self) -> InputError:
        problem = "this may be a list of ladders and snakes, but it gives no last square."
        fix = (
            "If it is, call its two columns `square` and `to`, "
            f"and add a row with only the last square's number. {KINDS}"
        )
        return InputError(self.file, "", problem, fix)


def column_letters(index: int) -> str:
    """A for 0, and AA for 26."""
    before, last = divmod(index, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def trimmed(text: str) -> str:
    """A cell's text. Several lines keep their indents against each other."""
    if "\n" in text or "\r" in text:
        text = textwrap.dedent(re.sub(r"\r\n?", "\n", text))
    return text.strip()


def in_plain_digits(text: str) -> str:
    """A number with full-width digits, or with gaps between its thousands. Other text stays."""
    plain = re.sub(r"\d", lambda digit: str(int(digit[0])), text).translate(_PLAIN_SIGNS)
    if _GROUPED.fullmatch(plain):
        plain = re.sub(r"[^\d.,+-]", "", plain)
    return text if to_fraction(plain.replace(",", ".")) is None else plain


@lru_cache(maxsize=4096)
def number(cell: str) -> Fraction | None:
    """An empty cell is 0."""
    return to_fraction(in_plain_digits(cell).replace(",", ".")) if cell else Fraction()


def is_whole(cell: str) -> bool:
    value = number(cell)
    return bool(cell) and value is not None and value.denominator == 1


def unsure_thousands(texts: Collection[str], usual_mark: str) -> set[str]:
    """Those that the other texts don't show to be decimals."""
    marks = {
        found["mark"]
        for text in texts
        if (found := DECIMAL.fullmatch(text)) and not THOUSANDS.fullmatch(text)
    }

    def is_decimal(text: str, mark: str) -> bool:
        return mark in marks if marks else mark == usual_mark and not text.endswith("000")

    return {
        text
        for text in texts
        if (found := THOUSANDS.fullmatch(text)) and not is_decimal(text, found[1])
    }


def thousands_fault(text: str, file: str, key: str) -> InputError:
    whole = re.sub("[.,]", "", text)
    decimal = text.rstrip("0").rstrip(".,")
    if decimal == text:
        decimal += "0"  # four places are never thousands
    problem = f"{shown(text)} could be thousands, or a decimal."
    return InputError(file, key, problem, f"Write {whole} for the one, or {decimal} for the other.")


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def refuse_date(text: str, file: str, key: str) -> None:
    if is_date(text):
        fix = "A spreadsheet turns 1/6 or 2-5 into one. Type it again with a ' in front: '1/6."
        raise InputError(file, key, f"{shown(text)} is a date.", fix)

"""What a cell of a table holds, as a game's file would say it."""

import re
from collections.abc import Collection
from fractions import Fraction

from autotune.core import limits
from autotune.core.files import Value
from autotune.formats.cells import GUARD, number, refuse_date, refuse_unclear, thousands_fault
from autotune.formats.flags import true_or_false
from autotune.formats.table_sheets.headings import DO, TEXTS

_CURRENCY = "[$\u20ac\u00a3\u00a5]"
PRICE = re.compile(
    rf"(?P<sign>-?)(?P<before>{_CURRENCY}\s?)?(?P<amount>-?\d[\d.,]*)(?P<after>\s?{_CURRENCY})?"
)
# With thousands that can be nothing else: 1,200.50 and 1.200.000.
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,])\d{3}((\1\d{3})+|(\1\d{3})*(?!\1)[.,]\d+)")
_WITH_A_UNIT = re.compile(r"[+-]?\d[\d.,]*\s?(?P<unit>[^\W\d]+\.?)")
_DIGITS = 15  # that a spreadsheet shows. Beyond them, 0.1 + 0.2 is not 0.3
_DOUBLE = '"\u201c\u201d\u201e'
_SINGLE = "'\u2018\u2019\u201a"
# A comment, a name in straight quotes, a name in any quotes, or a typeset sign.
_PARTS_OF_RULES = re.compile(
    rf"""(?P<plain>#.*|"[^{_DOUBLE}\n]*"|'[^'\n]*'(?!\w))"""
    rf"|[{_DOUBLE}](?P<double>[^{_DOUBLE}\n]*)[{_DOUBLE}]"
    rf"|[{_SINGLE}](?P<single>[^\n]*?)[{_SINGLE}](?!\w)"
    r"|[\u00a0\u2013\u2212]"
)


def bare(cell: str) -> str:
    """A number without its sign of a currency. Other text stays."""
    if not (price := PRICE.fullmatch(cell)):
        return cell
    amount = price["sign"] + price["amount"]
    grouped = _GROUPED.fullmatch(amount)
    return amount.replace(grouped[1], "") if grouped else amount


def is_value(cell: str) -> bool:
    """A number or a flag."""
    return bool(cell) and (number(bare(cell)) is not None or true_or_false(cell) is not None)


def value_of(cell: str, field: str) -> Value:
    cell = GUARD.sub("", cell)
    if field in TEXTS:
        return _as_typed(cell) if field == DO else str(cell)
    found = number(bare(cell)) if cell else None
    if found is None or abs(found) > limits.NUMBER:
        flag = true_or_false(cell)
        return str(cell) if flag is None else flag
    return _as_value(found, is_decimal="/" not in cell)


def _as_value(found: Fraction, is_decimal: bool) -> Value:
    if is_decimal and found.denominator > 1:
        found = Fraction(f"{float(found):.{_DIGITS}g}")
    if found.denominator == 1:
        return int(found)
    return float(found) if is_decimal else str(found)


def _as_typed(rules: str) -> str:
    """A spreadsheet curls quotes as they are typed. Within a name, they stay."""

    def plain(part: re.Match[str]) -> str:
        if part.lastgroup == "plain":
            return part[0]
        if part.lastgroup:
            return f'"{part[part.lastgroup]}"'
        return " " if part[0].isspace() else "-"

    return _PARTS_OF_RULES.sub(plain, str(rules))


def refuse_if_unclear(cell: str, could_be_thousands: Collection[str]) -> None:
    """The caller knows the file and the cell."""
    refuse_unclear([cell])
    if bare(cell) in could_be_thousands:
        raise thousands_fault(bare(cell), "", "")
    refuse_date(cell, "", "")


def have_one_unit(cells: Collection[str]) -> bool:
    """Such as "3 gold" and "5 gold", which are meant as numbers and would pass for labels."""
    found = [_WITH_A_UNIT.fullmatch(cell) for cell in cells if cell]
    return len(found) > 1 and all(found) and len({one["unit"] for one in found if one}) == 1

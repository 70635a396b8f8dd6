"""Chances as exact fractions."""

import re
from collections.abc import Sequence
from fractions import Fraction

# A short exponent keeps "1e999999999" from being expanded.
_DECIMAL = r"[-+]?(?:\d{1,40}\.?\d{0,40}|\.\d{1,40})(?:[eE][-+]?\d{1,3})?"
_LEAST = Fraction(1, 10**300)
_NUMBER = re.compile(rf"({_DECIMAL})\s*(?:(%)|/\s*(\d{{1,40}}))?")
FLOAT_NOISE = Fraction(1, 10**12)


def to_fraction(value: object) -> Fraction | None:
    """Read 0.25, "1/4" or "25%" exactly as written. None if it is no number."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    if isinstance(value, int) and abs(value) < 10**40:
        return Fraction(value)
    found = _NUMBER.fullmatch(str(value).strip())
    if not found or (found[3] and not int(found[3])):
        return None
    number = Fraction(found[1]) / (100 if found[2] else int(found[3] or 1))
    return number if not number or _LEAST < abs(number) < 1 / _LEAST else None


def rounding_explains(chances: Sequence[Fraction]) -> bool:
    """Whether these could be chances that sum to 1, rounded to two decimals or more."""
    error = abs(sum(chances, Fraction()) - 1)
    if error <= FLOAT_NOISE:
        return True
    given = [chance for chance in chances if chance]
    for decimals in range(2, 13):
        if all(10**decimals % chance.denominator == 0 for chance in given):
            return error < min(Fraction(len(given), 2 * 10**decimals), Fraction(1, 20))
    return False


def scale_to_one(chances: Sequence[Fraction], what: str, notes: list[str]) -> list[Fraction]:
    """Scale rounded chances so that no probability leaks away, and note it."""
    total = sum(chances, Fraction())
    if abs(total - 1) > FLOAT_NOISE:
        notes.append(f"The chances of {what} sum to {float(total):.12g}, and were scaled to 1.")
    return list(chances) if total == 1 else [chance / total for chance in chances]

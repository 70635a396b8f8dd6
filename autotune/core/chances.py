"""Chances as exact fractions."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction

# A short exponent keeps "1e999999999" from being expanded.
_DECIMAL = r"[-+]?(?:\d{1,40}\.?\d{0,40}|\.\d{1,40})(?:[eE][-+]?\d{1,3})?"
_LEAST = Fraction(1, 10**300)
_NUMBER = re.compile(rf"({_DECIMAL})\s*(?:(%)|/\s*(\d{{1,40}}))?")
FLOAT_NOISE = Fraction(1, 10**12)
_MOST_DIGITS = 12
_MOST_ROUNDING = Fraction(1, 20)  # of a sum; more is a mistake, however many chances there are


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
    """Whether these could sum to 1, but for rounding to a fixed count of decimals or of digits."""
    error = abs(sum(chances, Fraction()) - 1)
    if error <= FLOAT_NOISE or error >= _MOST_ROUNDING:
        return error <= FLOAT_NOISE
    given = [chance for chance in chances if chance > FLOAT_NOISE]  # the rest is a program's dust
    zeros = [max(math.ceil(-math.log10(chance)) - 1, 0) for chance in given]  # after the point
    for fewest, skipped in ((2, [0] * len(given)), (3, zeros)):
        for digits in range(fewest, _MOST_DIGITS + 1):
            units = [10 ** (digits + more) for more in skipped]
            if all(unit % c.denominator == 0 for unit, c in zip(units, given, strict=True)):
                if error < sum(Fraction(1, 2 * unit) for unit in units):
                    return True
                break
    return False


def scale_to_one(chances: Sequence[Fraction], what: str, notes: list[str]) -> list[Fraction]:
    """Scale rounded chances so that no probability leaks away, and note it."""
    total = sum(chances, Fraction())
    if abs(total - 1) > FLOAT_NOISE:
        notes.append(f"The chances of {what} sum to {float(total):.12g}, and were scaled to 1.")
    return list(chances) if total == 1 else [chance / total for chance in chances]

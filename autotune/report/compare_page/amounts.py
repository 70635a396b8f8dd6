"""Figures as a player would say them: rounded, but never to "never" or to "always"."""

import math
from typing import NamedTuple

_RARE = 0.02  # a chance below this is counted out of more than 100
_MOST_GAMES = 1_000_000  # that a chance is counted out of
_SURE = 1e-12  # a chance this near to 0 or 1 is that, but for the rounding of sums
_WHOLE_FROM = 10  # an amount that stands alone has no decimals from here up
_LEAST_SHOWN = 5  # in the last place, so that rounding is at most a fifth of a difference
_MOST_DECIMALS = 6


class Rounded(NamedTuple):
    """Two figures, to the same digits."""

    before: str
    after: str


def is_never(chance: float) -> bool:
    return abs(chance) < _SURE


def out_of(*chances: float) -> int:
    """100, or as many more as it takes to show what is rare, or all but sure."""
    rarest = min(max(chances), 1 - min(chances))
    whole = 100
    while not is_never(rarest) and rarest * whole < _RARE * 100 and whole < _MOST_GAMES:
        whole *= 10
    return whole


def share(chance: float, whole: int) -> str:
    count = round(chance * whole)
    if count == 0 and not is_never(chance):
        return "under 1"
    if count == whole and not is_never(1 - chance):
        return f"over {whole - 1:,}"
    return f"{count:,}"


def _decimals_to_show(size: float, least: int) -> int:
    """So that it comes to at least this much in the last place."""
    if is_never(size):
        return 0
    return min(max(-math.floor(math.log10(abs(size) / least)), 0), _MOST_DECIMALS)


def _with_decimals(value: float, decimals: int) -> str:
    words = f"{round(value, decimals) + 0.0:,.{decimals}f}"
    return (words.rstrip("0").rstrip(".") if decimals else words).replace("-", "\u2212")


def amount(value: float) -> str:
    return _with_decimals(value, _decimals_to_show(value, _WHOLE_FROM))


def amounts(before: float, after: float) -> Rounded:
    """With the decimals that it takes to show each of them, and their difference."""
    decimals = max(
        _decimals_to_show(size, _LEAST_SHOWN) for size in (before, after, after - before)
    )
    return Rounded(_with_decimals(before, decimals), _with_decimals(after, decimals))


def difference(rounded: Rounded) -> str:
    """Of the figures as they are shown, so that a reader's own sum agrees."""
    before, after = (float(words.replace(",", "").replace("\u2212", "-")) for words in rounded)
    return _with_decimals(abs(after - before), _MOST_DECIMALS)

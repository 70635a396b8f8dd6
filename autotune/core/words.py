"""Numbers and lists as a person would write them."""

import re
from collections.abc import Iterable

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def printable(text: str) -> str:
    """Spell out control characters, which would steer a terminal or break an SVG."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def figure(value: float | None) -> str:
    """Six significant digits; whole numbers in full."""
    if value is None:
        return "none"
    if abs(value) < 1e15 and value == int(value):
        return str(int(value))
    return f"{value:.6g}"


def capital(words: str) -> str:
    """Unlike str.capitalize, it leaves the other letters alone."""
    return words[:1].upper() + words[1:]


def without_quotes(words: str) -> str:
    """For a cell of a table, which needs none."""
    return words.removeprefix('"').removesuffix('"')


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def runs(numbers: Iterable[int], dash: str = " to ") -> list[str]:
    """Fold 5, 6, 7, 9 into "5 to 7" and "9"."""
    spans: list[list[int]] = []
    for number in sorted(set(numbers)):
        if spans and spans[-1][1] == number - 1:
            spans[-1][1] = number
        else:
            spans.append([number, number])
    return [str(low) if low == high else f"{low}{dash}{high}" for low, high in spans]


def listed(items: Iterable[str], most: int = 12) -> str:
    """Join as "a, b and c", and cut a long list short."""
    parts = list(items)
    if len(parts) > most:
        parts = [*parts[:most], f"{len(parts) - most:,} more"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))

"""The ways in which a request can fail."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice

MISSPELT = 0.65  # the likeness of two names that differ by one slip in three letters


class InputError(ValueError):
    """Bad input. The message gives the file, the key and the fix."""

    def __init__(self, file: object, key: str, problem: str, fix: str) -> None:
        super().__init__(str(file), key, problem, fix)
        self.file = str(file)
        self.key = key
        self.problem = problem
        self.fix = fix

    def __str__(self) -> str:
        where = "".join(f"{part}: " for part in (self.file, self.key) if part)
        return f"{where}{self.problem}\n{self.fix}"


class MachineFault(OSError):
    """The network or another machine failed. The message says what, and what was kept."""


class Clash(InputError):
    """Values that are each in order, but can't go together. A search steps over these."""


class TooLargeForBestPlay(Clash):
    """It may well be a good game, so a search that steps over one can prove nothing."""

    why = "it has too many positions for best play"  # this completes "because ..."


def nearest(word: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    by_case = {name.casefold(): name for name in islice(known, 5000)}
    found = get_close_matches(word.casefold()[:100], by_case, 1, likeness)
    return by_case[found[0]] if found else None


def suggest(word: str, known: Iterable[str]) -> str:
    """A fix for an unknown name: the nearest known one, or else a list of them."""
    names = list(known)
    if (name := nearest(word, names)) is not None:
        return f"Did you mean `{name}`?"
    if not names:
        return "Remove it."
    return f"Use one of: {', '.join(names[:45])}{', ...' if len(names) > 45 else '.'}"

"""Names that a person may have meant as one."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable

_FEWEST_LETTERS = 3  # different ones, in a word. The case of a symbol matters: AA, Aa and aa


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip().rstrip(".")


def look_alikes(names: Iterable[str]) -> list[list[str]]:
    """Each set of spellings that differ in capitals, in width, or by a last space or full stop."""
    spellings = defaultdict(list)
    for name in dict.fromkeys(names):
        spellings[_loosely(name)].append(name)
    return [alike for alike in spellings.values() if len(alike) > 1]


def is_word(name: str) -> bool:
    return len(set(filter(str.isalpha, _loosely(name)))) >= _FEWEST_LETTERS

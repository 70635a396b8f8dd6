"""The ways to tell that a rule was one thing, and is now another."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from autotune.report.rulebook.words import sentence

Key = TypeVar("Key")
RULES = "the rules"  # the topic of whatever has none of its own
# A die such as 2d6 is one number, and so are 1/3, 0.5 and 50%.
_NUMBER = re.compile(r"(?<![\w.])[-\u2212]?(?:\d*d)?\d+(?:[./,]\d+)*%?(?!\w)")


class Change(NamedTuple):
    topic: str  # it completes "3 more changes to ..."
    words: str
    places: Sequence[int] = ()  # to point out in the pictures


class Fact(NamedTuple):
    """One rule, as a clause in three parts: "the board has", "36" and "squares"."""

    lead: str
    value: object = ""
    tail: str = ""

    @property
    def clause(self) -> str:
        return " ".join(filter(None, map(str, self)))


def quoted(words: str) -> str:
    return f"“{words}”"


def _told(old: Fact | None, new: Fact | None) -> str:
    if old and new and (old.lead, old.tail) == (new.lead, new.tail):
        return f"{new.clause}, not {old.value}"
    if old and new:
        return f"now: {new.clause.removesuffix('.')}. Before: {old.clause}"
    if new:
        return f"new: {new.clause}"
    assert old
    return f"this rule is gone: {old.clause}"


def changed_facts(
    topic: str, before: Mapping[Key, Fact], after: Mapping[Key, Fact]
) -> Iterator[Change]:
    """The key says which rule a fact is of."""
    for key in {**after, **before}:
        if before.get(key) != after.get(key):
            yield Change(topic, sentence(_told(before.get(key), after.get(key))))


def without_numbers(words: str) -> str:
    return _NUMBER.sub("0", words)


def changed_numbers(old: str, new: str) -> list[tuple[str, str]]:
    """Of two texts that are the same but for their numbers."""
    pairs = zip(_NUMBER.findall(old), _NUMBER.findall(new), strict=True)
    return [(was, now) for was, now in pairs if was != now]


def with_old_numbers(old: str, new: str) -> str:
    """Such as "Pay 3 (was 2) for a key". The texts are the same but for their numbers."""
    olds = iter(_NUMBER.findall(old))

    def marked(found: re.Match[str]) -> str:
        was = next(olds)
        return found[0] if was == found[0] else f"{found[0]} (was {was})"

    return _NUMBER.sub(marked, new)


def now_says(old: str, new: str) -> str:
    """The end of a sentence about something that has words on it."""
    if not new:
        return f"no longer says {quoted(old)}"
    if not old:
        return f"now says {quoted(new)}"
    if without_numbers(old) == without_numbers(new):
        return f"now says {quoted(with_old_numbers(old, new))}"
    return f"now says {quoted(new)} Before, it said {quoted(old)}"


def paired(before: Iterable[str], after: Iterable[str]) -> list[tuple[str, str]]:
    """Each text beside the one that differs from it only in numbers, or else beside ""."""
    waiting: dict[str, list[str]] = {}
    for old in before:
        waiting.setdefault(without_numbers(old), []).append(old)
    pairs = []
    for new in after:
        alike = waiting.get(without_numbers(new))
        pairs.append((alike.pop(0) if alike else "", new))
    return pairs + [(old, "") for alike in waiting.values() for old in alike]

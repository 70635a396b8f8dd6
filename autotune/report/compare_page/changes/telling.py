"""The ways to tell that a sentence of the rules was one thing, and is now another."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from autotune.report.rulebook.words import Line

RULES = "the rules"  # the topic of whatever has none of its own
_ONE_NUMBER = r"[-\u2212]?(?:\d*d)?\d+(?:[./]\d+)?%?"  # 2d6 is one, and so are 1/3, 0.5 and 50%
# "1-4" and "5, 9 or 14" change as a whole.
_NUMBERS = re.compile(rf"(?<![\w.]){_ONE_NUMBER}(?:(?:-|, ?| to | or | and ){_ONE_NUMBER})*(?!\w)")
_MOST_CANDIDATES = 30  # for the sentence that a new one replaces. Each takes a comparison
_ALIKE = 0.6  # the share of their letters that two sentences have in common, to be one rule


class RuleChange(NamedTuple):
    topic: str  # it completes "3 more changes to ..."
    words: str
    squares: Sequence[int] = ()  # to point out in the pictures


class Rewording(NamedTuple):
    """A sentence that is new has no `old`, and one that is gone has no `new`."""

    old: str
    new: str

    @property
    def is_renumbered(self) -> bool:
        return without_numbers(self.old) == without_numbers(self.new)

    @property
    def numbers(self) -> list[tuple[str, str]]:
        """Those that differ, if nothing else does."""
        pairs = zip(_NUMBERS.findall(self.old), _NUMBERS.findall(self.new), strict=True)
        return [(was, now) for was, now in pairs if was != now]

    @property
    def marked(self) -> str:
        """Such as "Pay 3 (was 2) for a key", if only numbers differ."""
        olds = iter(_NUMBERS.findall(self.old))
        return _NUMBERS.sub(lambda found: with_old(found[0], next(olds)), self.new)

    @property
    def alone(self) -> str:
        """As a point of the list."""
        if not self.old:
            return f"New: {self.new}"
        if not self.new:
            return f"Dropped: {self.old}"
        return self.marked if self.is_renumbered else f"{self.new} (Before: {self.old})"

    @property
    def now_says(self) -> str:
        """The end of a sentence about something that has words on it."""
        if not self.old:
            return f"now says {quoted(self.new)}"
        if not self.new:
            return f"no longer says {quoted(self.old)}"
        if self.is_renumbered:
            return f"now says {quoted(self.marked)}"
        return f"now says {quoted(self.new)} Before, it said {quoted(self.old)}"


def quoted(words: str) -> str:
    return f"“{words}”"


def with_old(now: str, was: str) -> str:
    return now if now == was else f"{now} (was {was})"


def without_numbers(words: str) -> str:
    return _NUMBERS.sub("0", words)


def with_conditions(lines: Iterable[Line]) -> Iterator[str]:
    """Each line after all that it hangs on, so that it is true when it is quoted alone."""
    above: list[str] = []
    for text, depth in lines:
        above[depth:] = [text]
        if not text.endswith(":"):
            conditions = (one for one in above[:-1] if one.endswith(":") and one != "Repeat:")
            first, *rest = [*conditions, text]
            yield " ".join([first, *(part[:1].lower() + part[1:] for part in rest)])


def _take_renumbered(new: str, alike: list[str]) -> str:
    """Of the old sentences that differ from it only in numbers, the one that does so least."""
    old = min(alike[:_MOST_CANDIDATES], key=lambda old: len(Rewording(old, new).numbers))
    alike.remove(old)
    return old


def rewordings(before: Iterable[str], after: Iterable[str]) -> list[Rewording]:
    """Each sentence that differs, beside the one that it replaces. Their order doesn't count."""
    olds = Counter(before)
    news = Counter(after)
    waiting: dict[str, list[str]] = {}
    for old in (olds - news).elements():
        waiting.setdefault(without_numbers(old), []).append(old)
    found = []
    for new in (news - olds).elements():
        alike = waiting.get(without_numbers(new))
        found.append(Rewording(_take_renumbered(new, alike) if alike else "", new))
    gone = [old for alike in waiting.values() for old in alike]
    for at, (old, new) in enumerate(found[:_MOST_CANDIDATES]):
        if not old and (close := get_close_matches(new, gone[:_MOST_CANDIDATES], 1, _ALIKE)):
            gone.remove(close[0])
            found[at] = Rewording(close[0], new)
    return found + [Rewording(old, "") for old in gone]


def changed_sentences(topic: str, before: Iterable[str], after: Iterable[str]) -> list[RuleChange]:
    return [RuleChange(topic, one.alone) for one in rewordings(before, after)]

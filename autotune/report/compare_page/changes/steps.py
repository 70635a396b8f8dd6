"""Changes to rules that are written as text: a turn, a card's own rules, or an effect."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from autotune.games.game import Game
from autotune.report.compare_page.changes.telling import (
    changed_numbers,
    paired,
    quoted,
    with_old_numbers,
)
from autotune.report.rulebook.cards import Naming
from autotune.report.rulebook.turn import StatementWords
from autotune.report.rulebook.words import Line, sentence
from autotune.rules.labels import Labels
from autotune.rules.source import Source

_MOST_QUOTED = 3  # steps. More are a rewriting, which their pieces would not explain
_LONGEST_STEP = 120  # letters
# The signs of arithmetic, an entry of a list, and a name that only the text knows.
_FORMULA = re.compile(r"[()+\u2212\u00d7\u00f7]| at (?!least|most)|\b[Ss]et \w|for each")


def is_rewritten(before: Source | None, after: Source | None) -> bool:
    """Comments and spacing don't count."""
    old, new = (list(map(ast.dump, text.statements)) if text else [] for text in (before, after))
    return old != new


def steps_of(game: Game, text: Source | None, row: str = "") -> list[Line]:
    """With the `row` whose own rules these are, if any."""
    statements = text.statements if text else []
    words = StatementWords(Labels(game.numbers, statements), game)
    return list(words.lines(list(map(Naming(game, row).of, statements)), 0))


def _with_conditions(lines: Iterable[Line]) -> list[str]:
    """Each step after all that it hangs on, so that it is true when it is quoted alone."""
    steps = []
    above: list[str] = []
    for text, depth in lines:
        above[depth:] = [text]
        if not text.endswith(":"):
            steps.append(" ".join(part for part in above if part != "Repeat:"))
    return steps


def _differing(before: Sequence[str], after: Sequence[str]) -> Iterator[tuple[str, str]]:
    for kind, low, high, first, last in SequenceMatcher(None, before, after).get_opcodes():
        if kind != "equal":
            yield from paired(before[low:high], after[first:last])


def _is_plain(step: str) -> bool:
    return len(step) <= _LONGEST_STEP and not _FORMULA.search(step)


def _quoting(old: str, new: str, whose: str) -> str:
    if old and new:
        return f"A step of {whose} is now: {quoted(with_old_numbers(old, new))}"
    if new:
        return f"A step of {whose} is new: {quoted(new)}"
    return f"A step of {whose} is gone: {quoted(old)}"


def changed_steps(before: Iterable[Line], after: Iterable[Line], whose: str) -> list[str]:
    """Of a text that is rewritten. A step is quoted only if a player could read it aloud."""
    pairs = list(_differing(_with_conditions(before), _with_conditions(after)))
    steps = [step for pair in pairs for step in pair if step]
    is_reordered = len(set(steps)) < len(steps)
    if 0 < len(pairs) <= _MOST_QUOTED and all(map(_is_plain, steps)) and not is_reordered:
        return [_quoting(old, new, whose) for old, new in pairs]
    if pairs and all(old and new for old, new in pairs):
        numbers = {one for old, new in pairs for one in changed_numbers(old, new)}
        if len(numbers) == 1:
            [(was, now)] = numbers
            return [sentence(f"a number in the steps of {whose} is now {now}, not {was}")]
    return [sentence(f"the steps of {whose} have been rewritten")]

"""Changes to a game of rules, told in the designer's own sentences."""

import re
from collections.abc import Iterator
from dataclasses import replace

from autotune.formats.braces import Filling
from autotune.formats.glossary import NamePath
from autotune.formats.rule_words import filled_rules
from autotune.games.game import Game
from autotune.report.compare_page.changes.telling import (
    RULES,
    RuleChange,
    changed_sentences,
    with_old,
)
from autotune.report.compare_page.changes.values import NUMBERS
from autotune.report.rulebook.markup import chapters_of
from autotune.report.rulebook.words import Passage, plain_text, with_a_stop

_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?])\s+(?=[^a-z])|\n")


def _texts(passage: Passage) -> Iterator[str]:
    """A row of a table is told with the headings of its columns."""
    yield plain_text(passage.spans)
    rows = [list(map(plain_text, row)) for row in passage.rows]
    if len(rows) == 1:
        yield ", ".join(rows[0])
    for row in rows[1:]:
        first, *rest = map(" ".join, zip(rows[0], row, strict=True))
        yield f"{first}: {', '.join(rest)}" if rest else first


def _sentences(stretches: list[Filling], title: str) -> list[str]:
    passages = (line for chapter in chapters_of(stretches, title) for line in chapter.lines)
    texts = (text for one in passages if isinstance(one, Passage) for text in _texts(one))
    return [with_a_stop(one) for text in texts for one in _BETWEEN_SENTENCES.split(text) if one]


def _titles(stretches: list[Filling], title: str) -> list[str]:
    return [with_a_stop(one.title) for one in chapters_of(stretches, title) if one.title]


def _with_old_numbers(before: Game, after: Game) -> list[Filling]:
    """The new words. A number that the old game lacks stays as it is now."""
    olds = filled_rules(replace(before, words=after.words))
    return [new if old.slip else old for old, new in zip(olds, filled_rules(after), strict=True)]


def renumbered(before: Game, after: Game) -> tuple[list[RuleChange], set[NamePath]]:
    """The first sentence that has each changed number; and the numbers that are told that way.

    Cards and piles are told one by one, whether or not the words have them.
    """
    news = filled_rules(after)
    told = set[NamePath]()
    marked = []
    for old, new in zip(_with_old_numbers(before, after), news, strict=True):
        paths = {path for path in new.paths if path[0] in (*after.numbers, *after.starts)}
        if old.text != new.text and paths - told:
            told |= paths
            new = new._replace(text=with_old(new.text, old.text))
        marked.append(new)
    # A number may come first in a heading, as in "Race to {goal}".
    plain = {*_titles(news, after.name), *_sentences(news, after.name)}
    sentences = [*_titles(marked, after.name), *_sentences(marked, after.name)]
    return [RuleChange(NUMBERS, one) for one in sentences if one not in plain], told


def reworded(before: Game, after: Game) -> list[RuleChange]:
    """The sentences that the designer has rewritten. None unless both versions have words."""
    if not (before.words and after.words):
        return []
    old = _sentences(filled_rules(before), before.name)
    return changed_sentences(RULES, old, _sentences(_with_old_numbers(before, after), after.name))

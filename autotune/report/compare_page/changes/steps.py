"""Changes to rules that are written as text: a turn, a card's own rules, or an effect."""

import ast
import re
from collections.abc import Iterable

from autotune.games.game import Game
from autotune.report.compare_page.changes.telling import (
    Rewording,
    quoted,
    rewordings,
    with_conditions,
)
from autotune.report.rulebook.cards import Naming
from autotune.report.rulebook.turn import StatementWords
from autotune.report.rulebook.words import Line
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


def _is_plain(step: str) -> bool:
    return len(step) <= _LONGEST_STEP and not _FORMULA.search(step)


def _quoting(step: Rewording, whose: str) -> str:
    if step.old and step.new:
        return f"A step of {whose} {step.now_says}"
    return f"A step of {whose} is {'new' if step.new else 'gone'}: {quoted(step.new or step.old)}"


def changed_steps(before: Iterable[Line], after: Iterable[Line], whose: str) -> list[str]:
    """Of a text that is rewritten. A step is quoted only if a player could read it aloud."""
    steps = rewordings(with_conditions(before), with_conditions(after))
    if not steps:
        return [f"The steps of {whose} are in another order."]
    if len(steps) <= _MOST_QUOTED and all(_is_plain(text) for step in steps for text in step):
        return [_quoting(step, whose) for step in steps]
    if all(step.is_renumbered for step in steps):
        numbers = {pair for step in steps for pair in step.numbers}
        if len(numbers) == 1:
            [(was, now)] = numbers
            return [f"A number in the steps of {whose} is now {now}, not {was}."]
    return [f"The steps of {whose} have been rewritten."]

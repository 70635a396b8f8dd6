"""Checks for what a designer has typed. A stored study skips them, so that it always opens."""

from collections.abc import Mapping
from dataclasses import replace

from autotune.core.section import Section
from autotune.formats.effects import read_effects
from autotune.formats.numbers import read_figures, read_named
from autotune.formats.play import read_styles
from autotune.rules.book import Book, Given, Style, formulas_in, formulas_of
from autotune.rules.look_alikes import refuse_look_alikes
from autotune.rules.source import Source
from autotune.rules.texts import texts_of
from autotune.rules.two_meanings import refuse_two_meanings


def check_formulas(top: Section, numbers: Mapping[str, Given]) -> None:
    """Those that stand for a board's numbers are checked as they are met, and rules once read."""
    for formula in [*formulas_in(list(numbers.values())), *read_figures(top).values()]:
        refuse_two_meanings(formula)
    if "board" in top:
        book = Book(
            numbers=numbers,
            turn=Source("pass", top.file, "effects"),
            counters=read_named(top.table("counters")),
            own_counters=read_named(top.table("players").table("counters")),
            effects=[effect.do for effect in read_effects(top, numbers, []).values()],
        )
        check_texts(book, read_styles(top), "square", "money")


def check_texts(book: Book, styles: Mapping[str, Style], *given_counters: str) -> None:
    """A turn or a board's effects, with their counters and styles."""
    labels, played = texts_of(replace(book, styles=list(styles.values())))
    texts = [book.turn, *book.effects, *played]
    choosing = formulas_of(styles.values())
    starts = formulas_in([*book.counters.values(), *book.own_counters.values()])
    for source in [*starts, *texts, *choosing]:
        refuse_two_meanings(source)
    counters = [*book.counters, *book.own_counters, *given_counters]
    refuse_look_alikes(texts, choosing, labels, counters, book.numbers)

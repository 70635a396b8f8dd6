"""Checks for what a designer has typed. A stored study skips them, so that it always opens."""

from collections.abc import Mapping

from autotune.core.section import Section
from autotune.formats.effects import read_effects
from autotune.formats.numbers import read_figures, read_named
from autotune.formats.play import read_styles
from autotune.formats.rules import read_turn
from autotune.rules.book import Given, formulas_in
from autotune.rules.look_alikes import refuse_look_alikes
from autotune.rules.two_meanings import refuse_two_meanings


def check_formulas(top: Section, numbers: Mapping[str, Given]) -> None:
    """All but those that stand for a board's numbers, which are checked as they are met."""
    for formula in [*formulas_in(list(numbers.values())), *read_figures(top).values()]:
        refuse_two_meanings(formula)
    if "rules" in top:
        texts = [read_turn(top)]
    elif "board" in top:
        texts = [effect.do for effect in read_effects(top, numbers).values()]
    else:
        return
    styles = list(read_styles(top).values())
    counters = read_named(top.table("counters"))
    counters |= read_named(top.table("players").table("counters"))
    for source in [*formulas_in(list(counters.values())), *texts, *styles]:
        refuse_two_meanings(source)
    names = [*counters] if "rules" in top else [*counters, "square", "money"]
    refuse_look_alikes(texts, styles, numbers, names)

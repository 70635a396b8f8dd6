"""Read [effects]: the rules that a designer gives to squares and cards."""

import re
from collections.abc import Collection, Mapping

from autotune.core import limits
from autotune.core.errors import suggest
from autotune.core.section import Section, shown
from autotune.games.board import Effect
from autotune.rules.book import Given
from autotune.rules.faults import written
from autotune.rules.source import Source

_NUMBER_IN_WORDS = re.compile(r"\{\s*(\w+)\s*\}")


def read_effects(top: Section, numbers: Mapping[str, Given]) -> dict[str, Effect]:
    effects = top.table("effects")
    if len(effects) > limits.EFFECTS:
        effects.fail("", f"there are over {limits.EFFECTS} effects.", "Use fewer.")
    return {name: _read_effect(effects.table(name), name, numbers) for name in effects}


def _read_effect(table: Section, name: str, numbers: Mapping[str, Given]) -> Effect:
    table.only("words", "do")
    if not name.strip():
        table.fail("", "this effect has no name.", "Give it one, as in [effects.thief].")
    do = Source(table.text("do"), table.file, table.path_of("do"))
    if not do.statements:
        table.fail("do", "the effect does nothing.", 'Say what happens, as in "money -= 2".')
    return Effect(name, _words(table, numbers), do)


def _words(table: Section, numbers: Mapping[str, Given]) -> str:
    """With its value in the place of each {number}."""

    def value_of(found: re.Match[str]) -> str:
        from autotune.rules.compiler import evaluate

        name = found[1]
        if name not in numbers:
            fix = suggest(name, numbers) if numbers else f"Add {name} = ... to [numbers]."
            table.fail("words", f"there is no number {shown(name)}.", fix)
        value = evaluate(Source(name, table.file, table.path_of("words")), numbers)
        return value if isinstance(value, str) else written(value)

    return _NUMBER_IN_WORDS.sub(value_of, table.text("words")) if "words" in table else ""


def effect_named(table: Section, effects: Collection[str]) -> str:
    """The `effect` of a square or a card."""
    name = table.text("effect")
    if name not in effects:
        fix = suggest(name, effects) if effects else f"Add [effects.{name}], with its `do`."
        table.fail("effect", f"there is no effect {shown(name)}.", fix)
    return name

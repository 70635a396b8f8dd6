"""Read [effects]: the rules that a designer gives to squares and cards."""

import re
from collections.abc import Collection, Mapping

from autotune.core import limits
from autotune.core.errors import suggest
from autotune.core.section import Section, shown
from autotune.formats.braces import as_printed, fillings, note_on
from autotune.formats.glossary import Glossary, UnknownName
from autotune.games.board import Effect
from autotune.rules.book import Given
from autotune.rules.source import Source

_PLAIN_NAME = re.compile(r"\{\s*(\w+)\s*\}")


def read_effects(top: Section, numbers: Mapping[str, Given], notes: list[str]) -> dict[str, Effect]:
    """It adds to the `notes`."""
    effects = top.table("effects")
    if len(effects) > limits.EFFECTS:
        effects.fail("", f"there are over {limits.EFFECTS} effects.", "Use fewer.")
    glossary = Glossary(numbers=numbers)
    return {name: _read_effect(effects.table(name), name, glossary, notes) for name in effects}


def _read_effect(table: Section, name: str, glossary: Glossary, notes: list[str]) -> Effect:
    table.only("words", "do")
    if not name.strip():
        table.fail("", "this effect has no name.", "Give it one, as in [effects.thief].")
    do = Source(table.text("do"), table.file, table.path_of("do"))
    if not do.statements:
        table.fail("do", "the effect does nothing.", 'Say what happens, as in "money -= 2".')
    return Effect(name, _words(table, name, glossary, notes), do)


def _words(table: Section, name: str, glossary: Glossary, notes: list[str]) -> str:
    """With their braces filled. A plain name that is unknown is refused. Other slips get notes."""
    stretches = fillings(table.text("words", ""), glossary)
    for one in stretches:
        if isinstance(one.slip, UnknownName) and (plain := _PLAIN_NAME.fullmatch(one.written)):
            table.fail("words", f"there is no number {shown(plain[1])}.", one.slip.fix)
        if one.slip:
            notes.append(f"The words of the effect {shown(name)} {note_on(one)}")
    return as_printed(stretches)


def effect_named(table: Section, effects: Collection[str]) -> str:
    """The `effect` of a square or a card."""
    name = table.text("effect")
    if name not in effects:
        fix = suggest(name, effects) if effects else f"Add [effects.{name}], with its `do`."
        table.fail("effect", f"there is no effect {shown(name)}.", fix)
    return name

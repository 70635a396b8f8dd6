"""Read what any text of rules draws on: its counters, and its dice."""

import re
from collections.abc import Container, Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from autotune.core import limits
from autotune.core.section import Section
from autotune.core.words import listed
from autotune.formats.numbers import read_named
from autotune.formats.rolls import read_roll
from autotune.rules.book import Chances, Given, leaves
from autotune.rules.rows import RowTable
from autotune.rules.source import Source

_UNSEEN = 17  # an exploding die is followed until a chance of 1e-17 is left
_QUOTED_DIE = re.compile(r"[\"'][^\"'\n]*?d[\d%fF][^\"'\n]*")


class Counters(NamedTuple):
    """The start of each, by its name."""

    shared: dict[str, Given]
    own: dict[str, Given]  # that each player has
    taken: dict[str, str]  # all the names that are now in use, each with where


class QuotedDice:
    """Some rolls take a second to work out, so the dice of a game share that time."""

    def __init__(
        self, top: Section, key: str, rules: Iterable[Source], numbers: Mapping[str, Given]
    ) -> None:
        """`key` is the table that has the `rules`."""
        texts = [source.text for source in rules]
        for leaf in leaves(list(numbers.values())):
            texts.append(f'"{leaf}"' if isinstance(leaf, str) else getattr(leaf, "text", ""))
        self._top = top
        self._key = key
        self._count = len({die for text in texts for die in _QUOTED_DIE.findall(text)})
        self._exploding: list[str] = []
        self._results = 0
        self.chances_of = cache(self._chances_of)

    def _chances_of(self, notation: str) -> Chances:
        section = Section({"die": notation}, self._top.file)
        die = read_roll(section, "die", rolls=self._count or 1, rarity=10**_UNSEEN)
        self._results += len(die.results)
        if self._results > limits.VALUES:
            problem = f"the dice have over {limits.VALUES:,} results."
            self._top.fail(self._key, problem, "Use fewer.")
        if die.open_from:
            self._exploding.append(notation)
        return {result.value: result.chance for result in die.results}

    @property
    def notes(self) -> tuple[str, ...]:
        """On the dice that have been compiled."""
        if not self._exploding:
            return ()
        return (
            f"{listed(self._exploding)} can explode for ever. The results that have less than "
            f"1e-{_UNSEEN} of the chance are played as their mean.",
        )


def read_counters(
    top: Section, seats: int, numbers: Mapping[str, Given], given_names: Iterable[str]
) -> Counters:
    """`given_names` are those that the language has for itself."""
    taken = dict.fromkeys(given_names, "the language")
    for number in taken.keys() & numbers.keys():
        top.table("numbers").fail(number, "this name is taken, by the language.", "Use another.")
    taken |= dict.fromkeys(numbers, "[numbers]")
    for table in taken.keys() & top.table("tables").data.keys():
        top.table("tables").fail(table, f"this name is taken, by {taken[table]}.", "Use another.")
    taken |= dict.fromkeys(top.table("tables"), "[tables]")
    shared = _read_starts(top.table("counters"), taken)
    taken |= dict.fromkeys(shared, "[counters]")
    own = _read_starts(top.table("players").table("counters"), taken)
    if len(shared) + seats * len(own) > limits.LIST:
        top.fail("counters", f"there are over {limits.LIST:,} counters.", "Use fewer.")
    return Counters(shared, own, taken | dict.fromkeys(own, "[players.counters]"))


def with_rows_quoted(
    starts: Mapping[str, Given], tables: Mapping[str, RowTable], taken: Container[str]
) -> dict[str, Given]:
    """A start such as "Calm" is a formula. If it is only the name of a row, it means that row."""
    rows = {name for table in tables.values() for name in table.index}

    def quoted(start: Given) -> Given:
        if isinstance(start, list):
            return list(map(quoted, start))
        if isinstance(start, Source) and start.text in rows and start.text not in taken:
            return replace(start, text=repr(start.text))
        return start

    return {name: quoted(start) for name, start in starts.items()}


def _read_starts(table: Section, taken: Mapping[str, str]) -> dict[str, Given]:
    counters = read_named(table)
    for name in counters:
        if name in taken:
            table.fail(name, f"this name is taken, by {taken[name]}.", "Use another.")
        start = table.data[name]
        if isinstance(start, dict) or (isinstance(start, float) and not start.is_integer()):
            fix = "Start it with a whole number, a list of them, or a formula in quotes."
            table.fail(name, "a counter can't hold this.", fix)
    return counters

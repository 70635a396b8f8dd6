"""Read [piles] and [players.piles]."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from autotune.core import limits
from autotune.core.errors import suggest
from autotune.core.section import Section, shown
from autotune.formats.numbers import check_name, read_given
from autotune.formats.table_sheets.headings import field_name
from autotune.rules.book import Given
from autotune.rules.rows import Pile, RowTable
from autotune.rules.source import Source

_COPIES = f"Give a whole number from 0 to {limits.LIST:,}."


class Piles(NamedTuple):
    shared: dict[str, Pile]
    own: dict[str, Pile]  # that each player has


def read_piles(top: Section, tables: Mapping[str, RowTable], taken: Mapping[str, str]) -> Piles:
    """`taken` has the names that are in use, each with where."""
    sections = (top.table("piles"), top.table("players").table("piles"))
    shared = _read_some(sections[0], tables, taken)
    own = _read_some(sections[1], tables, {**taken, **dict.fromkeys(shared, "[piles]")})
    for section, piles in zip(sections, (shared, own), strict=True):
        for name in piles:
            _check_refill(section.table(name), name, shared | piles)
    return Piles(shared, own)


def _read_some(
    section: Section, tables: Mapping[str, RowTable], taken: Mapping[str, str]
) -> dict[str, Pile]:
    for name in section:
        check_name(section, name)
        if name in taken:
            section.fail(name, f"this name is taken, by {taken[name]}.", "Use another.")
    return {name: _read_pile(section.table(name), tables) for name in section}


def _read_pile(pile: Section, tables: Mapping[str, RowTable]) -> Pile:
    pile.only("of", "start", "refill", "hidden")
    if not tables:
        pile.fail("of", "the game has no table.", 'Add [tables], with cards = "cards.csv", say.')
    table = tables[pile.choice("of", tables)]
    is_column = isinstance(pile.value("start", {}), str)
    return Pile(
        of=table.name,
        start=_start_column(pile, table) if is_column else _start_copies(pile, table),
        refill=pile.text("refill") if "refill" in pile else None,
        is_hidden=pile.flag("hidden"),
    )


def _is_copies(given: object) -> bool:
    return isinstance(given, Fraction) and given.denominator == 1 and 0 <= given <= limits.LIST


def _start_column(pile: Section, table: RowTable) -> str:
    field = field_name(pile.text("start"))
    if field not in table.fields:
        problem = f"the table `{table.name}` has no column {shown(pile.text('start'))}."
        fix = "Add one, with the copies of each row."
        pile.fail("start", problem, suggest(field, table.fields) if table.fields else fix)
    if field in table.faults:
        raise table.faults[field]
    for row in table.rows:
        if not _is_copies(row.fields[field]):
            problem = f"the `{field}` of {shown(row.name)} is no number of copies."
            pile.clash("start", problem, _COPIES)
    return field


def _start_copies(pile: Section, table: RowTable) -> dict[str, Given]:
    if not isinstance(pile.value("start", {}), dict):
        fix = (
            f'Name a column, as in "count"; or give copies: {{ {shown(table.rows[0].name)} = 3 }}.'
        )
        pile.fail("start", f"{shown(pile.value('start'))} doesn't say which cards.", fix)
    start = pile.table("start")
    copies = {name: read_given(start, name, start.data[name]) for name in start}
    for name, given in copies.items():
        if name not in table.index:
            start.fail(name, f"`{table.name}` has no such row.", suggest(name, table.index))
        if not _is_copies(given) and not isinstance(given, Source):
            start.clash(name, f"{shown(start.data[name])} is no number of copies.", _COPIES)
    return copies


def _check_refill(section: Section, name: str, piles: Mapping[str, Pile]) -> None:
    """A player's pile can be refilled from a shared one, but not the other way."""
    pile = piles[name]
    others = [other for other in piles if other != name and piles[other].of == pile.of]
    if pile.refill is not None and pile.refill not in others:
        problem = f"{shown(pile.refill)} is no other pile of `{pile.of}` that can refill this one."
        fix = suggest(pile.refill, others) if others else "Add that pile beside this one."
        section.fail("refill", problem, fix)

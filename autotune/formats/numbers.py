"""Read [numbers] and [figures], which any game may have."""

import keyword
import re
import unicodedata
from collections.abc import Mapping
from fractions import Fraction

from autotune.core import limits
from autotune.core.chances import to_fraction
from autotune.core.files import Value
from autotune.core.section import Section, WorkedOut, shown
from autotune.rules.book import Given, formulas_in, leaves
from autotune.rules.source import Source
from autotune.rules.two_meanings import refuse_two_meanings

TABLES = ("numbers", "figures")
_DIE = re.compile(r"\d*d(\d|%|f\b)[\d\s+\-!dfkhl%]*", re.IGNORECASE)
_LIST_DEPTH = 4


def is_die(text: str) -> bool:
    return bool(_DIE.fullmatch(text))


def read_given(table: Section, key: str, value: Value, depth: int = 0) -> Given:
    """A number, a die, a formula, or a list or table of those."""
    if isinstance(value, list | dict):
        if len(value) > limits.LIST or depth == _LIST_DEPTH:
            fix = (
                f"Keep to {limits.LIST:,} entries, in up to {_LIST_DEPTH} lists within each other."
            )
            table.fail(key, "the list is too long or too deep.", fix)
        if isinstance(value, list):
            return [read_given(table, f"{key}.{i}", v, depth + 1) for i, v in enumerate(value, 1)]
        if depth or not value:
            table.fail(
                key, "a table can't stand here.", "Give weights, as in loot = { key = 1, gem = 3 }."
            )
        return {k: read_given(table, f"{key}.{k}", v, depth + 1) for k, v in value.items()}
    number = Fraction(value) if isinstance(value, bool) else to_fraction(value)
    if number is not None and abs(number) <= limits.NUMBER:
        return number
    if number is not None or not isinstance(value, str):
        fix = f"Give one within {limits.NUMBER:.0e}, a list, or a formula in quotes."
        table.fail(key, f"{shown(value)} can't be used as a number.", fix)
    return value if is_die(value) else Source(value, table.file, table.path_of(key))


def read_named(table: Section) -> dict[str, Given]:
    """A table whose keys are names for formulas to use."""
    for name in table:
        check_name(table, name)
    named = {name: read_given(table, name, table.data[name]) for name in table}
    given = list(named.values())
    if sum(1 for _ in leaves(given)) > limits.VALUES:
        table.fail("", f"there are over {limits.VALUES:,} values.", "Use fewer.")
    if sum(len(formula.text) + 1 for formula in formulas_in(given)) > limits.RULES_TEXT:
        table.fail("", f"the formulas have over {limits.RULES_TEXT:,} characters.", "Use fewer.")
    return named


def check_name(table: Section, name: str) -> None:
    is_plain = name.isidentifier() and unicodedata.normalize("NFKC", name) == name
    if not is_plain or keyword.iskeyword(name):
        fix = "Use letters, digits and _, begin with a letter, and avoid words such as `if`."
        table.fail(name, "a formula couldn't use this name.", fix)


def with_formulas(top: Section, numbers: Mapping[str, Given], strict: bool = False) -> Section:
    """The same file, in which a formula may stand for any number."""
    known: dict[str, object] = {}

    def value_of(text: str, key: str) -> object:
        from autotune.rules.compiler import evaluate

        if text not in known:
            if len(known) == limits.FORMULAS:
                top.fail("", f"there are over {limits.FORMULAS:,} formulas.", "Use fewer.")
            formula = Source(text, top.file, key)
            if strict:
                refuse_two_meanings(formula)
            known[text] = _as_in_a_file(evaluate(formula, numbers))
        return known[text]

    is_compiled_later = "turn" in top.table("rules")
    if not is_compiled_later and (formulas := formulas_in(list(numbers.values()))):
        from autotune.rules.compiler import check_numbers

        check_numbers(formulas[0], numbers)
    return Section(top.data, top.file, formulas=WorkedOut(value_of, numbers))


def _as_in_a_file(value: object) -> Value:
    if isinstance(value, list):
        return list(map(_as_in_a_file, value))
    return str(value) if isinstance(value, Fraction) else value


def read_figures(top: Section) -> dict[str, Source]:
    """Their names are looked up when they are measured."""
    table = top.table("figures")
    for name in table:
        check_name(table, name)
    figures = {name: Source(table.text(name), top.file, table.path_of(name)) for name in table}
    if sum(len(figure.text) for figure in figures.values()) > limits.RULES_TEXT:
        table.fail("", f"the formulas have over {limits.RULES_TEXT:,} characters.", "Use fewer.")
    for figure in figures.values():
        _ = figure.formula
    return figures

"""`require`: formulas over [numbers] and [tables] that every candidate obeys.

The rules' own interpreter decides. So that compiled code can turn a candidate down at sight, each
is also written out as a formula of the candidate's cells, if it has such a form.
"""

import ast
from collections.abc import Mapping, Sequence
from copy import deepcopy
from fractions import Fraction
from typing import NamedTuple

from autotune.core.errors import InputError, suggest
from autotune.core.files import Document
from autotune.core.section import Section
from autotune.formats.numbers import read_named
from autotune.formats.paths import Steps
from autotune.formats.tables import read_tables
from autotune.metrics.figures import Term, operation
from autotune.process.queries import Combined, Formula
from autotune.rules.book import Given, formulas_in
from autotune.rules.rows import RowTable
from autotune.rules.source import Source, names_in
from autotune.rules.two_meanings import refuse_two_meanings
from autotune.search.spaces.distance import total

_MOST_PARTS = 5_000
_PARTS_OF_A_TEST = 10  # that an `if` on a row counts as, since each is compiled and run
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


class Requirement(NamedTuple):
    words: str
    source: Source | None  # or else it is an arrow's bounds
    formula: Formula | None


class Givens(NamedTuple):
    """What a requirement may read of a game."""

    numbers: Mapping[str, Given]
    tables: Mapping[str, RowTable]

    def value_of(self, source: Source, part: ast.expr | None = None) -> object:
        from autotune.rules.compiler import evaluate

        return evaluate(source, self.numbers, part, self.tables)


def givens_of(document: Document) -> Givens:
    top = Section(document, "")
    return Givens(read_named(top.table("numbers")), read_tables(top))


def read_require(top: Section, givens: Givens) -> list[Source]:
    known = [*givens.numbers, *givens.tables]
    texts = top.texts("require")
    sources = [Source(text, top.file, f"require.{i}") for i, text in enumerate(texts, 1)]
    for source in sources:
        refuse_two_meanings(source)
        parts = list(ast.walk(source.formula))
        bound = [p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store)]
        for name in set(names_in(source.formula)) - {*known, *bound}:
            fix = suggest(name, known) if known else "Name the value there, and use the name."
            where = "[numbers] and [tables] have" if givens.tables else "[numbers] has"
            source.fail(1, f"the game's {where} no `{name}`.", fix)
        holds(source, givens)
    return sources


def holds(source: Source, givens: Givens) -> bool:
    value = givens.value_of(source)
    if value not in (0, 1):
        source.fail(1, "this is neither true nor false.", 'Compare two things, as in "a < b".')
    return bool(value)


def shortfall(formula: Term) -> Formula:
    """0 if it holds, and otherwise the larger the further its two sides lie apart."""
    fails = Combined("==", (formula, 0))
    match formula:
        case Combined(sign, (left, right)) if sign in _COMPARISONS:
            return fails * (1 + Combined("abs", (Combined("-", (left, right)),)))
        case Combined("min" | "*", parts):
            return total(list(map(shortfall, parts)))
        case Combined("if", (one, other, otherwise)) if one == otherwise:  # an `and`
            return shortfall(one) + shortfall(other)
    return fails


class _NoForm(Exception):
    pass


def written_out(
    source: Source, givens: Givens, varied: Mapping[Steps, Formula | None]
) -> Formula | None:
    """`varied` has the formula of each value that the search sets, by its slot."""
    try:
        return Combined("min", (1, _Writer(source, givens, varied).term(source.formula)))
    except (_NoForm, InputError, RecursionError):
        return None


class _NamingTheRow(ast.NodeTransformer):
    """For one round of `for card in cards`, it writes `card` as `cards["Gold"]`."""

    def __init__(self, name: str, table: str, row: str) -> None:
        self._name = name
        self._row = ast.Subscript(ast.Name(table, ast.Load()), ast.Constant(row), ast.Load())

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id != self._name:
            return node
        if isinstance(node.ctx, ast.Store):  # an inner loop takes the same name
            raise _NoForm
        return ast.fix_missing_locations(ast.copy_location(deepcopy(self._row), node))

    def of(self, node: ast.expr) -> ast.expr:
        named: ast.expr = self.visit(deepcopy(node))
        return named


class _Writer:
    def __init__(
        self, source: Source, givens: Givens, varied: Mapping[Steps, Formula | None]
    ) -> None:
        self.source = source
        self.numbers = dict(givens.numbers)
        self.tables = givens.tables
        self.varied = varied
        self.varied_numbers = {slot[1] for slot in varied if slot[0] == "numbers"}
        self.varied_fields = {slot[-1] for slot in varied if slot[0] == "tables"}
        self.parts = 0

    def _moves(self, node: ast.AST) -> bool:
        names = [name for name in names_in(node) if name in self.numbers]
        derived = formulas_in([self.numbers[name] for name in names])
        fields = {part.attr for part in ast.walk(node) if isinstance(part, ast.Attribute)}
        if self.varied_numbers & set(names) or self.varied_fields & fields:
            return True
        return any(self._moves(one.formula) for one in derived)

    def _constant(self, node: ast.expr) -> object:
        if self._moves(node):
            raise _NoForm
        return Givens(self.numbers, self.tables).value_of(self.source, node)

    def term(self, node: ast.expr) -> Term:
        self.parts += 1
        if self.parts > _MOST_PARTS:
            raise _NoForm
        match node:
            case _ if not self._moves(node):
                value = self._constant(node)
                if isinstance(value, int | float | Fraction):
                    return value
            case ast.Name() | ast.Subscript() | ast.Attribute():
                return self._value(*self._found(node))
            case ast.Call(ast.Name("sum" | "min" | "max" | "all" | "any" as name), [many], []):
                items = self._items(many)
                if name in ("all", "any"):
                    truths = (Combined("!=", (i, 0)) if _is_amount(i) else i for i in items)
                    return Combined(
                        *(("min", (1, *truths)) if name == "all" else ("max", (0, *truths)))
                    )
                if items:
                    return Combined(name, tuple(items))
            case _ if found := operation(node, self.term):
                return found
        raise _NoForm

    def _found(self, node: ast.expr) -> tuple[Steps, Given]:
        match node:
            case ast.Name(name) if name in self.numbers:
                return ("numbers", name), self.numbers[name]
            case ast.Attribute(ast.Subscript(ast.Name(name), ast.Constant(str(row))), field):
                table = self.tables.get(name)
                if table and row in table.index and field in table.fields:
                    return ("tables", name, table.index[row], field), table[row].fields[field]
        if isinstance(node, ast.Subscript):
            (steps, given) = self._found(node.value)
            index = self._constant(node.slice)
            if isinstance(given, list) and type(index) is int and -len(given) <= index < len(given):
                return (*steps, index % len(given)), given[index]
        raise _NoForm

    def _value(self, steps: Steps, given: Given) -> Term:
        if any(steps[:length] in self.varied for length in range(1, len(steps) + 1)):
            if formula := self.varied.get(steps):
                return formula
        elif isinstance(given, Fraction):
            return given
        elif isinstance(given, Source):
            outer = self.source
            self.source = given
            term = self.term(given.formula)
            self.source = outer
            return term
        raise _NoForm

    def _items(self, node: ast.expr) -> Sequence[Term]:
        match node:
            case ast.List(parts) | ast.Tuple(parts):
                return list(map(self.term, parts))
            case ast.GeneratorExp(
                part, [ast.comprehension(ast.Name(name), ast.Name(table), tests)]
            ) if table in self.tables:
                rows = (_NamingTheRow(name, table, row) for row in self.tables[table].index)
                return [self.term(row.of(part)) for row in rows if self._passes(row, tests)]
            case ast.GeneratorExp(part, [ast.comprehension(ast.Name(name), over, [])]):
                values = self._constant(over)
                items = []
                if not isinstance(values, list) or name in self.numbers:
                    raise _NoForm
                for value in values:
                    self.numbers[name] = Fraction(value)
                    items.append(self.term(part))
                self.numbers.pop(name, None)
                return items
        steps, given = self._found(node)
        if not isinstance(given, list):
            raise _NoForm
        return [self._value((*steps, index), one) for index, one in enumerate(given)]

    def _passes(self, row: _NamingTheRow, tests: Sequence[ast.expr]) -> bool:
        self.parts += _PARTS_OF_A_TEST * len(tests)
        if self.parts > _MOST_PARTS:
            raise _NoForm
        return all(self._constant(row.of(test)) for test in tests)


def _is_amount(term: Term) -> bool:
    return not (isinstance(term, Combined) and term.operator in _COMPARISONS)

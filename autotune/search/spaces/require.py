"""`require`: formulas over [numbers] that every candidate obeys.

The rules' own interpreter decides. So that compiled code can turn a candidate down at sight, each
is also written out as a formula of the candidate's cells, if it has such a form.
"""

import ast
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from autotune.core.errors import InputError, suggest
from autotune.core.section import Section
from autotune.formats.paths import Steps
from autotune.metrics.figures import Term, operation
from autotune.process.queries import Combined, Formula
from autotune.rules.book import Given, formulas_in
from autotune.rules.source import Source, names_in
from autotune.rules.two_meanings import refuse_two_meanings
from autotune.search.spaces.distance import total

_MOST_PARTS = 5_000
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


class Requirement(NamedTuple):
    words: str
    source: Source | None  # or else it is an arrow's bounds
    formula: Formula | None


def read_require(top: Section, numbers: Mapping[str, Given]) -> list[Source]:
    texts = top.texts("require")
    sources = [Source(text, top.file, f"require.{i}") for i, text in enumerate(texts, 1)]
    for source in sources:
        refuse_two_meanings(source)
        parts = list(ast.walk(source.formula))
        bound = [p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store)]
        for name in set(names_in(source.formula)) - {*numbers, *bound}:
            fix = suggest(name, numbers) if numbers else "Name the value there, and use the name."
            source.fail(1, f"the game's [numbers] has no `{name}`.", fix)
        holds(source, numbers)
    return sources


def holds(source: Source, numbers: Mapping[str, Given]) -> bool:
    from autotune.rules.compiler import evaluate

    value = evaluate(source, numbers)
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
    source: Source, numbers: Mapping[str, Given], varied: Mapping[Steps, Formula | None]
) -> Formula | None:
    """`varied` has the formula of each value that the search sets, by its keys under [numbers]."""
    try:
        return Combined("min", (1, _Writer(source, numbers, varied).term(source.formula)))
    except (_NoForm, InputError, RecursionError):
        return None


class _Writer:
    def __init__(
        self, source: Source, numbers: Mapping[str, Given], varied: Mapping[Steps, Formula | None]
    ) -> None:
        self.source = source
        self.numbers = dict(numbers)
        self.varied = varied
        self.parts = 0

    def _moves(self, node: ast.AST) -> bool:
        names = [name for name in names_in(node) if name in self.numbers]
        derived = formulas_in([self.numbers[name] for name in names])
        return any(steps[0] in names for steps in self.varied) or any(
            self._moves(one.formula) for one in derived
        )

    def _constant(self, node: ast.expr) -> object:
        from autotune.rules.compiler import evaluate

        if self._moves(node):
            raise _NoForm
        return evaluate(self.source, self.numbers, node)

    def term(self, node: ast.expr) -> Term:
        self.parts += 1
        if self.parts > _MOST_PARTS:
            raise _NoForm
        match node:
            case _ if not self._moves(node):
                value = self._constant(node)
                if isinstance(value, int | float | Fraction):
                    return value
            case ast.Name() | ast.Subscript():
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
        if isinstance(node, ast.Name):
            return (node.id,), self.numbers[node.id]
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


def _is_amount(term: Term) -> bool:
    return not (isinstance(term, Combined) and term.operator in _COMPARISONS)

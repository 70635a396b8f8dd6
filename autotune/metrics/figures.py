"""A designer's own figure, as a formula of queries."""

import ast
from collections.abc import Callable, Collection
from fractions import Fraction
from typing import NoReturn

from autotune.core.arrays import Number
from autotune.core.chances import to_fraction
from autotune.core.errors import InputError
from autotune.games.game import Game
from autotune.process.queries import Combined, Formula
from autotune.rules.labels import label_in
from autotune.rules.refusals import refusal
from autotune.rules.source import Source, names_in

_SIGNS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}
_MOST_PARTS = 2_000  # this and the next are once the figures that it uses are written out
_MOST_DEPTH = 100
Term = Formula | Number


def operation(node: ast.expr, term: Callable[[ast.expr], Term]) -> Combined | None:
    """If the node is an operator or a function of numbers. `term` takes its parts."""

    def combined(operator: str, *parts: ast.expr) -> Combined:
        return Combined(operator, tuple(map(term, parts)))

    match node:
        case ast.Call(ast.Name("abs" | "floor" | "ceil" as function), [one], []):
            return combined(function, one)
        case ast.Call(ast.Name("min" | "max" | "sum" as function), [*parts], []) if parts:
            parts = getattr(parts[0], "elts", parts) if len(parts) == 1 else parts
            return combined(function, *parts)
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if type(op) in _SIGNS:
            return combined(_SIGNS[type(op)], left, right)
        case ast.Compare(left, [op, *ops], [right, *others]) if ops:
            rest = ast.copy_location(ast.Compare(right, ops, others), node)
            return combined("*", ast.copy_location(ast.Compare(left, [op], [right]), node), rest)
        case ast.UnaryOp(ast.USub() | ast.UAdd() | ast.Not() as op, one):
            sign = {ast.USub: "-", ast.UAdd: "+", ast.Not: "=="}[type(op)]
            return Combined(sign, (0, term(one)))
        case ast.IfExp(test, one, other):
            return combined("if", test, one, other)
        case ast.BoolOp(op, [one, *others]):
            rest_of = ast.copy_location(ast.BoolOp(op, others), node) if others[1:] else others[0]
            return combined(
                "if", *((one, one, rest_of) if isinstance(op, ast.Or) else (one, rest_of, one))
            )
    return None


class Figures:
    def __init__(
        self, game: Game, metric: Callable[[str], Formula], metrics: Collection[str]
    ) -> None:
        """`metric` raises InputError for a name that the game has no metric of."""
        self.game = game
        self.metric = metric
        self.metrics = metrics
        self._open: list[Source] = []
        self._parts = self._depth = 0

    def formula(self, name: str) -> Formula:
        source = self.game.figures[name]
        if name in self.metrics or name in self.game.numbers:
            source.fail(1, f"the name `{name}` is taken, by a metric or a number.", "Use another.")
        if source in self._open:
            source.fail(1, "this figure is worked out from itself.", "Use only other figures.")
        self._open.append(source)
        term = self._term(source.formula)
        self._open.pop()
        return term if isinstance(term, Formula) else Combined("+", (term, 0))

    def _fail(self, problem: str, fix: str) -> NoReturn:
        self._open[-1].fail(1, problem, fix)

    def _term(self, node: ast.expr) -> Term:
        self._parts += 1
        self._depth += 1
        if self._parts > _MOST_PARTS or self._depth > _MOST_DEPTH:
            self._fail("the figure has too many parts.", "Make it simpler.")
        term = self._number(node) if self._is_number(node) else self._of_metrics(node)
        self._depth -= 1
        return term

    def _is_number(self, node: ast.expr) -> bool:
        parts = list(ast.walk(node))
        bound = {
            part.id
            for part in parts
            if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)
        }
        if any(
            isinstance(part, ast.Attribute) or getattr(part, "id", "") == "figure" for part in parts
        ):
            return False
        return all(name in self.game.numbers or name in bound for name in names_in(node))

    def _number(self, node: ast.expr) -> Number:
        from autotune.rules.compiler import evaluate

        source = self._open[-1]
        numbers = self.game.numbers
        for name in (name for name in names_in(node) if name in numbers and name in self.metrics):
            fix = f'Write figure("{name}") for the metric, or give the number another name.'
            self._fail(f"`{name}` is both a number and a metric.", fix)
        value: object = to_fraction(source.words(node)) if isinstance(node, ast.Constant) else None
        value = numbers.get(node.id) if isinstance(node, ast.Name) else value
        if not isinstance(value, Fraction):
            value = evaluate(source, numbers, node)
        if not isinstance(value, int | Fraction | float):
            self._fail(
                f"`{source.words(node)}` is not a number.", 'Write a metric as figure("its name").'
            )
        return value

    def _of_metrics(self, node: ast.expr) -> Term:
        match node:
            case ast.Name() | ast.Attribute():
                return self._named("".join(ast.unparse(node).split()))
            case ast.Call(ast.Name("figure"), [name], []) if label_in(name):
                return self._named(label_in(name) or "")
            case _ if found := operation(node, self._term):
                return found
            case ast.Call():
                self._fail(
                    "a figure can't call this.",
                    "It has figure, min, max, sum, abs, floor and ceil.",
                )
        self._fail(*refusal(getattr(node, "op", node)))

    def _named(self, name: str) -> Formula:
        if name in self.game.figures:
            return self.formula(name)
        try:
            return self.metric(name)
        except InputError as error:
            self._fail(error.problem, error.fix)

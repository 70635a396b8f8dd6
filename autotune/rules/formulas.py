"""Compiling formulas. Whatever has no case here is refused, so the language is this list."""

import ast
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from autotune.core import limits
from autotune.core.chances import to_fraction
from autotune.core.errors import MISSPELT, nearest, suggest
from autotune.rules.assembler import Assembler, Contents, Mark
from autotune.rules.book import Given, formulas_in
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import NO_ENTRIES, ONE, ZERO
from autotune.rules.labels import Labels, label_in
from autotune.rules.program import SlotName, cell_of
from autotune.rules.refusals import FUNCTION_FIXES, refusal
from autotune.rules.source import Source, names_in

ARITHMETIC: dict[type[ast.AST], int] = {
    ast.Add: codes.ADD,
    ast.Sub: codes.SUBTRACT,
    ast.Mult: codes.MULTIPLY,
    ast.Div: codes.DIVIDE,
    ast.FloorDiv: codes.FLOOR_DIVIDE,
    ast.Mod: codes.MODULO,
    ast.Pow: codes.POWER,
}
# The jump for a comparison that holds, for one that doesn't, and whether its sides are swapped.
_COMPARISONS: dict[type[ast.AST], tuple[int, int, bool]] = {
    ast.Lt: (codes.IF_LESS, codes.IF_NOT_LESS, False),
    ast.Gt: (codes.IF_LESS, codes.IF_NOT_LESS, True),
    ast.GtE: (codes.IF_NOT_LESS, codes.IF_LESS, False),
    ast.LtE: (codes.IF_NOT_LESS, codes.IF_LESS, True),
    ast.Eq: (codes.IF_EQUAL, codes.IF_UNEQUAL, False),
    ast.NotEq: (codes.IF_UNEQUAL, codes.IF_EQUAL, False),
}
ANY_COUNT = limits.RULES_TEXT  # of arguments


class Function(NamedTuple):
    compile: Callable[..., int]  # from the arguments' trees to the cell of the result
    example: str
    fewest: int = 1
    most: int = 1
    keyword: str = ""  # an argument that may be given by its name


class Loop(NamedTuple):
    entry: int  # the cell
    go_on: Mark
    leave: Mark


class Formulas:
    def __init__(self, assembler: Assembler, numbers: Mapping[str, Given], labels: Labels) -> None:
        self.out = assembler
        self.numbers = numbers
        self.labels = labels
        self.scope: ChainMap[str, int] = ChainMap()
        self.slots: dict[SlotName, int] = {}
        self.functions = {
            "min": Function(lambda *a: self._extreme(codes.LEAST, a), "min(a, b)", 1, ANY_COUNT),
            "max": Function(lambda *a: self._extreme(codes.MOST, a), "max(a, b)", 1, ANY_COUNT),
            "abs": Function(self._abs, "abs(x)"),
            "sum": Function(self._sum, "sum([a, b])"),
            "len": Function(lambda x: self.out.compute(codes.LENGTH, self.value(x)), "len(hand)"),
            "any": Function(lambda x: self._is_any(x, True), "any(d == 6 for d in dice)"),
            "all": Function(lambda x: self._is_any(x, False), "all(d == 6 for d in dice)"),
            "sorted": Function(self._sorted, "sorted(dice)"),
            "range": Function(self._range, "range(1, 7)", 1, 3),
            "floor": Function(lambda x: self._floor(self.value(x)), "floor(x)"),
            "ceil": Function(self._ceil, "ceil(x)"),
        }

    # Named numbers

    def define_numbers(self, wanted: Sequence[str]) -> None:
        """With those that they are worked out from."""
        needs: dict[str, list[str]] = {}
        for name in (waiting := list(wanted)):
            if name in self.numbers and name not in needs:
                read = (n for one in formulas_in(self.numbers[name]) for n in names_in(one.formula))
                needs[name] = [other for other in read if other in self.numbers]
                waiting += needs[name]
        try:
            order = list(TopologicalSorter(needs).static_order())
        except CycleError as cycle:
            problem = f"this goes round in a circle: {', '.join(cycle.args[1][:12])}."
            formulas_in(self.numbers[cycle.args[1][0]])[0].fail(1, problem, "Give one a number.")
        for name in order:
            self.scope[name] = self.define(("numbers", name), self.numbers[name])
            self.out.names[self.scope[name]] = name

    def define(self, slot: SlotName, given: Given, cell: int | None = None) -> int:
        """A cell of its own for a value of the file. A table's is the list of its weights."""
        out = self.out
        cell = out.cell() if cell is None else cell
        if isinstance(given, Fraction):
            out.cells[cell] = cell_of(given)
            self.slots[slot] = cell
        elif isinstance(given, Source):
            with out.at(given.formula, given):
                self.value(given.formula, cell)
        elif isinstance(given, str):
            out.cells[cell] = self.label(given)
        else:
            out.cells[cell] = out.entries([(0, codes.UNSET)] * len(given))
            parts: dict[str | int, Given] = (
                {key: given[key] for key in given}
                if isinstance(given, dict)
                else dict(enumerate(given))
            )
            for entry, (key, part) in enumerate(parts.items(), out.cells[cell][0]):
                self.define((*slot, key), part, entry)
        return cell

    def label(self, text: str) -> Contents:
        return self.labels.number[text], codes.IS_LABEL

    # Values

    def value(self, node: ast.expr, to: int | None = None) -> int:
        """The cell that holds it. `to` is set only at the very end, so the formula may read it."""
        with self.out.at(node):
            cell = self._value(node)
            return cell if to is None else self.out.into(cell, to)

    def arithmetic(self, operator: ast.operator) -> int:
        if type(operator) not in ARITHMETIC:
            self.out.fail(*refusal(operator))
        return ARITHMETIC[type(operator)]

    def _value(self, node: ast.expr) -> int:
        out = self.out
        if (number := self.literal(node)) is not None:
            return out.number(number)
        match node:
            case ast.Constant(str(text)):
                return out.constant(self.label(text))
            case ast.Name(name):
                return self.named(name)
            case ast.BinOp(left, operator, right):
                return out.compute(self.arithmetic(operator), self.value(left), self.value(right))
            case ast.Attribute(owner, name):
                return self.theirs(owner, name)
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                op = codes.SUBTRACT if isinstance(sign, ast.USub) else codes.ADD
                return out.compute(op, ZERO, self.value(operand))
            case ast.Compare() | ast.UnaryOp(ast.Not()):
                yes, no = (ast.copy_location(ast.Constant(truth), node) for truth in (True, False))
                return self._either(node, yes, no)
            case ast.IfExp(test, one, other):
                return self._either(test, one, other)
            case ast.BoolOp(op, parts):
                result = out.variable()
                done = Mark()
                for part in parts[:-1]:
                    jump = codes.IF_TRUE if isinstance(op, ast.Or) else codes.IF_FALSE
                    out.jump(done, jump, self.value(part, result))
                self.value(parts[-1], result)
                out.place(done)
                return result
            case ast.List(parts):
                return self.list_of(list(map(self.value, parts)))
            case ast.ListComp() | ast.GeneratorExp():
                result = out.move(NO_ENTRIES)
                with self.entries_of(node) as entry:
                    out.compute(codes.APPEND, result, entry, to=result)
                return result
            case ast.Subscript(inner, index):
                entries = self.value(inner)
                return out.compute(codes.ITEM, entries, self.index(entries, index))
            case ast.Call():
                return self.call(node, self.functions)
        out.fail(*refusal(node))

    def literal(self, node: ast.expr) -> int | Fraction | None:
        """A decimal is read from the text, where it is exact."""
        number: int | Fraction | None
        match node:
            case ast.UnaryOp(ast.USub(), ast.Constant() as operand):
                number = self.literal(operand)
                return number and -number
            case ast.Constant(int(whole)):
                number = int(whole)
            case ast.Constant(float()):
                number = to_fraction(self.out.site.source.words(node).replace("_", ""))
            case _:
                return None
        if number is None or number > limits.NUMBER:
            self.out.fail("a number has too many digits.", f"Keep it within {limits.NUMBER:.0e}.")
        return number

    def named(self, name: str) -> int:
        if name not in self.scope:
            known = dict.fromkeys([*self.scope, *self.numbers, "True", "False"])
            fix = suggest(name, known) if nearest(name, known) else self._how_to_add(name)
            self.out.fail(f"there is no `{name}`.", fix)
        if self.scope[name] == self.scope.maps[-1].get(name) and isinstance(
            self.numbers.get(name), dict
        ):
            self.out.fail(f"`{name}` is a table of weights.", f"Write pick({name}).")
        return self.scope[name]

    def _how_to_add(self, name: str) -> str:
        if name in self.functions:
            return f"Call it, as in {self.functions[name].example}."
        return f'Add it to [numbers]. If it is a label or a die, put it in quotes: "{name}".'

    def theirs(self, owner: ast.expr, name: str) -> int:
        self.out.fail("a dot can't stand here.", "An entry of a list is written as price[0].")

    def index(self, entries: int, node: ast.expr) -> int:
        """Only a written -1 counts from the end. One that is worked out is likelier a slip."""
        if (self.literal(node) or 0) < 0:
            return self.out.compute(
                codes.ADD, self.out.compute(codes.LENGTH, entries), self.value(node)
            )
        return self.value(node)

    def list_of(self, cells: Sequence[int]) -> int:
        out = self.out
        if all(map(out.is_constant, cells)):
            return out.constant(out.entries([out.cells[cell] for cell in cells]))
        result = out.compute(codes.APPEND, NO_ENTRIES, cells[0])
        for cell in cells[1:]:
            out.compute(codes.APPEND, result, cell, to=result)
        return result

    def _either(self, test: ast.expr, one: ast.expr, other: ast.expr) -> int:
        result = self.out.variable()
        otherwise = Mark()
        done = Mark()
        self.branch(test, False, otherwise)
        self.value(one, result)
        self.out.jump(done)
        self.out.place(otherwise)
        self.value(other, result)
        self.out.place(done)
        return result

    # Conditions

    def branch(self, node: ast.expr, when: bool, mark: Mark) -> None:
        """Jump if the condition comes out as `when`, and otherwise go on."""
        out = self.out
        skip = Mark()
        with out.at(node):
            match node:
                case ast.Constant(bool(truth)):
                    if truth == when:
                        out.jump(mark)
                case ast.UnaryOp(ast.Not(), operand):
                    self.branch(operand, not when, mark)
                case ast.BoolOp(op, parts):
                    decides = isinstance(op, ast.Or)
                    for part in parts[:-1]:
                        self.branch(part, decides, mark if decides == when else skip)
                    self.branch(parts[-1], when, mark)
                case ast.Compare(first, ops, others):
                    left = self.value(first)
                    for number, (comparison, other) in enumerate(zip(ops, others, strict=True), 1):
                        self._check_spelling(others[number - 2] if number > 1 else first, other)
                        right = self.value(other)
                        jumps = when and number == len(ops)
                        self._compare(
                            comparison, left, right, jumps, mark if jumps == when else skip
                        )
                        left = right
                case _:
                    out.jump(mark, codes.IF_TRUE if when else codes.IF_FALSE, self.value(node))
        out.place(skip)

    def _compare(self, op: ast.cmpop, left: int, right: int, when: bool, mark: Mark) -> None:
        if isinstance(op, ast.In | ast.NotIn):
            jump = codes.IF_TRUE if when == isinstance(op, ast.In) else codes.IF_FALSE
            self.out.jump(mark, jump, self.out.compute(codes.CONTAINS, right, left))
            return
        if type(op) not in _COMPARISONS:
            self.out.fail(*refusal(op))
        holds, fails, swapped = _COMPARISONS[type(op)]
        self.out.jump(
            mark, holds if when else fails, *((right, left) if swapped else (left, right))
        )

    def _check_spelling(self, *sides: ast.expr) -> None:
        for written, other in (sides, sides[::-1]):
            for label in map(label_in, getattr(written, "elts", [written])):
                known = (
                    self.labels.fixed(other)
                    if label and not isinstance(other, ast.Constant | ast.List)
                    else []
                )
                if label and label not in known and nearest(label, known, MISSPELT):
                    self.out.fail(f'"{label}" can never come up here.', suggest(label, known))

    # Loops

    def each(self, over: ast.expr) -> AbstractContextManager[Loop]:
        """The body is compiled once, and runs for each entry."""
        out = self.out
        match over:
            case ast.Call(ast.Name("range"), [*ends], []) if len(ends) in (1, 2):
                cells = [
                    out.compute(codes.EXPECT, self.value(end), c=codes.NO_WHOLE) for end in ends
                ]
                count, end = cells if cells[1:] else (out.move(ZERO), cells[0])
                return self._counting(count, end)
        return self.each_in(self.value(over))

    @contextmanager
    def each_in(self, cell: int) -> Iterator[Loop]:
        out = self.out
        entries = out.move(cell)
        with self._counting(out.move(ZERO), out.compute(codes.LENGTH, entries)) as loop:
            yield loop._replace(entry=out.compute(codes.ITEM, entries, loop.entry))

    @contextmanager
    def _counting(self, count: int, end: int) -> Iterator[Loop]:
        out = self.out
        top = out.place()
        loop = Loop(count, Mark(), Mark())
        out.jump(loop.leave, codes.IF_NOT_LESS, count, end)
        yield loop
        out.place(loop.go_on)
        out.compute(codes.ADD, count, ONE, to=count)
        out.jump(top)
        out.place(loop.leave)

    @contextmanager
    def entries_of(self, node: ast.expr) -> Iterator[int]:
        """Like `each`, but `x for x in ...` makes no list, so that it adds no positions."""
        outer = self.scope
        with ExitStack() as loops:
            if not isinstance(node, ast.ListComp | ast.GeneratorExp):
                yield loops.enter_context(self.each(node)).entry
                return
            for part in node.generators:
                if not isinstance(part.target, ast.Name) or part.is_async:
                    self.out.fail("a `for` takes one name.", "Write: x for x in range(3).")
                loop = loops.enter_context(self.each(part.iter))
                self.scope = self.scope.new_child({part.target.id: loop.entry})
                self.out.names[loop.entry] = part.target.id
                for test in part.ifs:
                    self.branch(test, False, loop.go_on)
            yield self.value(node.elt)
        self.scope = outer

    # Functions

    def call(self, node: ast.Call, functions: Mapping[str, Function]) -> int:
        if not isinstance(node.func, ast.Name):
            fix = "To add to a list, write hand += [card]. To count, sum(d == 6 for d in dice)."
            self.out.fail("only the language's own functions can be called.", fix)
        if (name := node.func.id) not in functions:
            self.out.fail(*self.no_function(name))
        function = functions[name]
        named = {given.arg or "**": given.value for given in node.keywords}
        is_enough = function.fewest <= len(node.args) <= function.most
        if named.keys() - {function.keyword} or not is_enough:
            self.out.fail(f"`{name}` can't take this.", f"Write it as in {function.example}.")
        return function.compile(*node.args, **named)

    def no_function(self, name: str) -> tuple[str, str]:
        fix = FUNCTION_FIXES.get(name.lower()) or suggest(name, self.functions)
        fix = "Write `a if condition else b`." if name.lower() == "if" else fix
        return f"there is no function `{name}` here.", fix

    def _extreme(self, op: int, arguments: Sequence[ast.expr]) -> int:
        result, *others = map(self.value, arguments)
        if not others:
            return self.out.compute(codes.FOLD, result, c=op)
        for other in others:
            result = self.out.compute(op, result, other)
        return result

    def _sum(self, node: ast.expr) -> int:
        if not isinstance(node, ast.ListComp | ast.GeneratorExp):
            return self.out.compute(codes.FOLD, self.value(node), c=codes.ADD)
        total = self.out.move(ZERO)
        with self.entries_of(node) as entry:
            self.out.compute(codes.ADD, total, entry, to=total)
        return total

    def _is_any(self, node: ast.expr, sought: bool) -> int:
        """As in Python, `any(x for ...)` stops at the first; `any([x for ...])` draws all."""
        out = self.out
        done = Mark()
        result = out.move(ONE if sought else ZERO)
        with (
            self.entries_of(node) if isinstance(node, ast.GeneratorExp) else self.each(node) as one
        ):
            entry = one.entry if isinstance(one, Loop) else one
            out.jump(done, codes.IF_TRUE if sought else codes.IF_FALSE, entry)
        out.move(ZERO if sought else ONE, result)
        out.place(done)
        return result

    def _negative(self, cell: int) -> int:
        return self.out.compute(codes.SUBTRACT, ZERO, cell)

    def _abs(self, node: ast.expr) -> int:
        return self.out.compute(codes.MOST, cell := self.value(node), self._negative(cell))

    def _floor(self, cell: int) -> int:
        return self.out.compute(codes.FLOOR_DIVIDE, cell, ONE)

    def _ceil(self, node: ast.expr) -> int:
        return self._negative(self._floor(self._negative(self.value(node))))

    def _sorted(self, node: ast.expr) -> int:
        return self.out.compute(codes.SORTED, self.value(node))

    def _range(self, *arguments: ast.expr) -> int:
        cells = list(map(self.value, arguments))
        low, end, step = [ZERO, *cells, ONE] if len(cells) == 1 else [*cells, ONE][:3]
        return self.out.compute(codes.RANGE, low, end, step)

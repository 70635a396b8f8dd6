"""Which labels a formula may give. So the tallies, endings and dice are known before any play."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from autotune.rules.book import Given, leaves
from autotune.rules.source import Source

_PASS_ON = ("choose", "pick", "sorted", "roll", "roll_each")  # calls whose result may be a label


def label_in(node: ast.AST) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _origins(node: ast.AST) -> Iterator[ast.Name | str]:
    """The labels that a formula may give, and the names that it may take one from."""
    parts: Iterable[ast.AST | None] = ()
    match node:
        case ast.Constant(str(label)):
            yield label
        case ast.Name():
            yield node
        case ast.Call(ast.Name("roll" | "roll_each"), [*_, ast.Constant()]):
            pass
        case ast.Call(ast.Name(function), arguments) if function in _PASS_ON:
            parts = arguments
        case ast.IfExp(_, one, other) | ast.BinOp(one, _, other):
            parts = [one, other]
        case ast.Subscript(inner) | ast.ListComp(inner) | ast.GeneratorExp(inner):
            parts = [inner]
        case ast.List(entries) | ast.BoolOp(_, entries):
            parts = entries
        case ast.Dict(keys):
            parts = keys
    for part in filter(None, parts):
        yield from _origins(part)


class Labels:
    def __init__(self, numbers: Mapping[str, Given], trees: Iterable[ast.AST]) -> None:
        self._numbers = numbers
        self._sources: dict[str, list[ast.Name | str]] = defaultdict(list)
        written = {"win", "lose", "end"}
        trees = list(trees)
        for name, given in numbers.items():
            for leaf in leaves(given):
                if isinstance(leaf, Source):
                    trees.append(leaf.formula)
                    self._sources[name] += _origins(leaf.formula)
                elif isinstance(leaf, str):
                    written.add(leaf)
                    self._sources[name].append(leaf)
        for node in (node for tree in trees for node in ast.walk(tree)):
            match node:
                case ast.Constant(str(label)):
                    written.add(label)
                case ast.Assign(targets, value):
                    self._note(targets, value)
                case (
                    ast.AugAssign(target, _, value)
                    | ast.For(target, value)
                    | ast.comprehension(target, value)
                ):
                    self._note([target], value)
        self.all = sorted(written)  # so that their numbers sort as they do
        self.number = {label: number for number, label in enumerate(self.all)}

    def _note(self, targets: Iterable[ast.expr], value: ast.expr) -> None:
        for target in targets:
            while isinstance(target, ast.Subscript):
                target = target.value
            if isinstance(target, ast.Name):
                self._sources[target.id] += _origins(value)

    def _trace(self, node: ast.AST) -> tuple[list[str], set[str]]:
        found = []
        seen = set()
        waiting = list(_origins(node))
        for origin in waiting:
            if isinstance(origin, str):
                found.append(origin)
            elif origin.id not in seen:
                seen.add(origin.id)
                waiting += self._sources.get(origin.id, ())
        return list(dict.fromkeys(found)), seen

    def of(self, node: ast.AST) -> list[str]:
        """Perhaps more than play can bring there, but never fewer."""
        return self._trace(node)[0]

    def fixed(self, node: ast.AST) -> list[str]:
        """The same, but none if [numbers] has a say, since those are there to be changed."""
        found, names = self._trace(node)
        return [] if names & self._numbers.keys() else found

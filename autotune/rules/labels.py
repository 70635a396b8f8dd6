"""Which labels a formula may give. So the tallies, endings and dice are known before any play."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from autotune.rules.book import Given, leaves
from autotune.rules.rows import RowTable
from autotune.rules.source import Source

OPTIONS = "options"  # in a style: the list to choose from
THIS = "this"  # in a row's own rules: the row
# Calls whose result may be a label
_PASS_ON = ("choose", "pick", "sorted", "roll", "roll_each", "draw")


class Tabled(NamedTuple):
    """What tables add to the labels of a game."""

    tables: Mapping[str, RowTable] = {}
    holders: Mapping[str, str] = {}  # by each pile, and the role: its table
    own_names: Collection[str] = ()  # which can follow a player and a dot


_NO_TABLES = Tabled()


def label_in(node: ast.AST) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _row_of(table: str) -> str:
    """A name for an origin that tells of its table, but brings none of the other rows."""
    return f"{table}[]"


def _origins(node: ast.AST) -> Iterator[ast.Name | str]:
    """The labels that a formula may give, and the names that it may take one from."""
    parts: Iterable[ast.AST | None] = ()
    match node:
        case ast.Constant(str(label)):
            yield label
        case ast.Name():
            yield node
        case ast.Attribute(owner, "name"):
            yield ast.Name(".name")
            parts = [owner]
        case ast.Attribute(_, name):
            yield ast.Name(f".{name}")
        case ast.Subscript(ast.Name(table), ast.Constant(str(row))):
            yield row
            yield ast.Name(_row_of(table))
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
    def __init__(
        self, numbers: Mapping[str, Given], trees: Iterable[ast.AST], tabled: Tabled = _NO_TABLES
    ) -> None:
        self._numbers = numbers
        self._tables = tabled.tables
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
        nodes = [node for tree in trees for node in ast.walk(tree)]
        for name in tabled.own_names:
            self._sources[f".{name}"].append(ast.Name(name))
        if tabled.tables:
            written.update(self._note_rows(tabled, nodes))
        for node in nodes:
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

    def _note_rows(self, tabled: Tabled, nodes: Collection[ast.AST]) -> list[str]:
        """Gives their labels: the names, and the texts of each column that may be read."""
        fields = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        found: list[str] = []
        for name, table in tabled.tables.items():
            self._sources[name] += table.index
            found += table.index
            for field in fields.intersection(table.fields):
                texts = [text for row in table.rows if isinstance(text := row.fields[field], str)]
                self._sources[f".{field}"] += texts
                found += texts
        for holder, name in tabled.holders.items():
            self._sources[holder].append(ast.Name(name))
        for node in nodes:
            match node:
                case ast.Call(ast.Name("play"), [card]):
                    self._sources[THIS] += _origins(card)
                case ast.Call(ast.Name("choose")):
                    self._sources[OPTIONS] += _origins(node)
        return found

    def _note(self, targets: Iterable[ast.expr], value: ast.expr) -> None:
        for target in targets:
            while isinstance(target, ast.Subscript):
                target = target.value
            if isinstance(target, ast.Name):
                self._sources[target.id] += _origins(value)
            elif isinstance(target, ast.Attribute):
                self._sources[target.attr] += _origins(value)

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

    def names_behind(self, node: ast.AST) -> set[str]:
        """Those that it may have taken a label from."""
        return self._trace(node)[1]

    def tables_of(self, node: ast.AST) -> list[str]:
        """Those that it may have taken a row from."""
        names = self._trace(node)[1] if self._tables else ()
        return [table for table in self._tables if table in names or _row_of(table) in names]

    def flags_of(self, node: ast.AST) -> list[str]:
        """The columns of yes and no that it may have been read from."""
        flags = [field for table in self._tables.values() for field in table.flags]
        names = self._trace(node)[1] if flags else ()
        return [field for field in flags if f".{field}" in names]

    def fixed(self, node: ast.AST) -> list[str]:
        """The same, but none if [numbers] has a say, since those are there to be changed."""
        found, names = self._trace(node)
        return [] if names & self._numbers.keys() else found

"""Spotting a game whose players seem to work together, though it has no `teams`.

Its `win()` hangs only on what all the players share, and it can also be lost or run out. A race
for the last match in a shared heap has only the first of those marks.
"""

import ast
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from autotune.rules.book import Book
from autotune.rules.labels import label_in
from autotune.rules.source import Source, name_set_by, names_in
from autotune.rules.texts import texts_of

HINT = (
    "The players seem to work together, since `win()` hangs only on what they all share. "
    'If they win or lose as one, write teams = "together" in [players].'
)
NOTE = (
    f"{HINT} As it is, only the player whose turn it is wins or loses. "
    "If you mean that, write teams = [] there."
)
_OF_ONE_PLAYER = ("seat", "opponent")


class _Exit(NamedTuple):
    """A call that stands on a line of its own."""

    name: str
    arguments: Sequence[ast.expr]
    test: ast.expr | None  # of the nearest `if` around it


def _exits(statements: Sequence[ast.stmt]) -> Iterator[_Exit]:
    waiting: list[tuple[ast.stmt, ast.expr | None]] = [(one, None) for one in statements]
    while waiting:
        statement, test = waiting.pop()
        match statement:
            case ast.Expr(ast.Call(ast.Name(name), arguments)):
                yield _Exit(name, arguments, test)
            case ast.If(own_test, body, otherwise):
                waiting += [(one, own_test) for one in (*body, *otherwise)]
            case ast.For(body=body) | ast.While(body=body):
                waiting += [(one, test) for one in body]


def _is_of_everybody(node: ast.AST) -> bool:
    """As in `sum(player(k).gold for k in range(players))`."""
    match node:
        case ast.GeneratorExp(generators=[loop]) | ast.ListComp(generators=[loop]):
            return ast.unparse(loop.iter) == "range(players)"
    return False


class _Names:
    """What the formulas of some rules are worked out from."""

    def __init__(self, texts: Sequence[Source], shared: Collection[str], own: Collection[str]):
        self._shared = shared
        self._own = {*own, *_OF_ONE_PLAYER}
        self._values: dict[str, list[ast.expr]] = {}
        for node in (node for text in texts for node in text.nodes):
            match node:
                case ast.Assign([target, *_], value):
                    self._values.setdefault(name_set_by(target), []).append(value)
                # To add one's own strength to a shared counter leaves no mark of who did it.
                case ast.AugAssign(target, _, value) if name_set_by(
                    target
                ) not in shared or "seat" in names_in(value):
                    self._values.setdefault(name_set_by(target), []).append(value)

    def is_shared(self, test: ast.expr) -> bool:
        """It reads something that all the players share, and nothing of any one of them."""
        formulas = [test]
        seen = set[str]()
        reads_shared = False
        for formula in formulas:
            nodes = list(ast.walk(formula))
            of_everybody = any(map(_is_of_everybody, nodes))
            names = {node.id for node in nodes if isinstance(node, ast.Name)}
            if names & self._own or ("player" in names and not of_everybody):
                return False
            reads_shared |= of_everybody or not names.isdisjoint(self._shared)
            for name in names - seen:
                formulas += self._values.get(name, ())
            seen |= names
        return reads_shared


def seems_shared(book: Book) -> bool:
    texts = [book.turn, *texts_of(book).played]
    exits = [one for text in texts for one in _exits(text.statements)]
    wins = [one for one in exits if one.name == "win"]
    called = {one.name for one in exits}
    if not wins or not called & {"lose", "end"} or "highest_wins" in called:
        return False
    names = _Names(texts, book.shared_names, book.own_names)
    return all(
        one.test and names.is_shared(one.test) and None not in map(label_in, one.arguments)
        for one in wins
    )

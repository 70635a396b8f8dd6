"""Columns that the rules test for true or false, as in `if card.flies`.

Any label counts as true, and so would "no" and an empty cell.
"""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from autotune.core.errors import InputError
from autotune.core.files import Value
from autotune.rules.source import Source

_A_FIELD = re.compile(r"\.[^\W\d]")
_YES = ("yes", "y", "true", "x", "\u2713", "\u2714")
_NO = ("no", "n", "false", "-", "")


def flag_in(text: str) -> bool | None:
    word = text.casefold()
    return word in _YES if word in _YES + _NO else None


def tested_fields(part: Value) -> set[str]:
    """In all the rules and formulas within this part of a document."""
    if isinstance(part, str):
        return set(_tested_in(part)) if _A_FIELD.search(part) else set()
    items = part.values() if isinstance(part, dict) else part if isinstance(part, list) else []
    return {field for item in items for field in tested_fields(item)}


@lru_cache(maxsize=1024)
def _tested_in(text: str) -> tuple[str, ...]:
    with suppress(InputError):  # it may be plain words. A slip in rules is told of elsewhere
        tests = (test for node in Source(text, "", "").nodes for test in _tests_of(node))
        return tuple(test.attr for test in tests if isinstance(test, ast.Attribute))
    return ()


def _tests_of(node: ast.AST) -> Iterator[ast.expr]:
    match node:
        case ast.If(test) | ast.IfExp(test) | ast.While(test) | ast.UnaryOp(ast.Not(), test):
            yield test
        case ast.BoolOp(_, tests) | ast.comprehension(ifs=tests):
            yield from tests
        case ast.Call(ast.Name("any" | "all"), [ast.GeneratorExp(test) | ast.ListComp(test)]):
            yield test

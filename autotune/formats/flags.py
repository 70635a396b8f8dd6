"""The words for true and false, and the fields that the rules test, as in `if card.flies`."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from autotune.core.errors import InputError
from autotune.core.files import Value
from autotune.rules.source import Source

_A_FIELD = re.compile(r"\.[^\W\d]")
# TRUE and FALSE, as a spreadsheet saves them in the commonest languages.
SAVED_FLAGS = (
    ("TRUE", "FALSE"),
    ("WAHR", "FALSCH"),
    ("VRAI", "FAUX"),
    ("VERDADERO", "FALSO"),
    ("VERDADEIRO", "FALSO"),
    ("VERO", "FALSO"),
    ("WAAR", "ONWAAR"),
)
_SAVED = {word: word == pair[0] for pair in SAVED_FLAGS for word in pair}
# These may be labels, unless their column has nothing else.
_TYPED = dict.fromkeys(["yes", "y", "x", "\u2713", "\u2714"], True)
_TYPED |= dict.fromkeys(["no", "n", "-", ""], False)


def true_or_false(text: str) -> bool | None:
    """What it means in any column. A designer may type the English words in any case."""
    is_english = text.upper() in SAVED_FLAGS[0]
    return _SAVED.get(text.upper() if is_english else text)


def flag_in(cell: Value) -> bool | None:
    """What it means in a column of yes and no."""
    text = str(cell).strip()
    return _TYPED.get(text.casefold(), true_or_false(text))


def flag_like(cells: Sequence[Value], flag: bool) -> Value:
    """As the first of these that says the same. They are of a column of yes and no."""
    usual: Value = "yes" if flag else "no"
    if any(isinstance(cell, bool) for cell in cells):
        usual = flag
    return next((cell for cell in cells if flag_in(cell) is flag), usual)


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

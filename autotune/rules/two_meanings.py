"""Formulas that can be worked out, but whose writer very likely meant something else."""

import ast
import io
import re
import tokenize
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from autotune.core.words import figure
from autotune.rules.source import Source

_PURE = ("min", "max", "abs", "sum", "len", "any", "all", "sorted", "range", "floor", "ceil")
_SKIPPED = (tokenize.NL, tokenize.COMMENT)
_DIGITS = 18  # of a number that is quoted back


class Ambiguity(NamedTuple):
    line: int
    problem: str
    fix: str


def refuse_two_meanings(source: Source) -> None:
    nodes = source.nodes
    ambiguities = [*_in_signs(source), *(d for node in nodes for d in _in_node(node, source))]
    if ambiguities:
        source.fail(*min(ambiguities))


def _in_signs(source: Source) -> Iterator[Ambiguity]:
    """What the syntax tree has lost: the spaces around a sign, and the gap between two labels."""
    text = "\n".join(map(str.lstrip, source.lines))  # the tokenizer is stricter about indents
    stream = tokenize.generate_tokens(io.StringIO(text).readline)
    tokens = [token for token in stream if token.type not in _SKIPPED]
    for before, token in pairwise(tokens):
        if before.type == token.type == tokenize.STRING:
            problem = f"{before.string} {token.string} would be joined into one label."
            yield Ambiguity(before.end[0], problem, "Put a comma between them.")
        if before.string == token.string == "+" and _touch(before, token):
            yield Ambiguity(token.start[0], "++ adds nothing.", "To add 1 to x, write x += 1.")
    for before, sign, after, later in zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False):
        line = sign.start[0]
        if sign.string == "%" and _is_percentage(before, sign, after, later):
            problem = f"{before.string}% would give a remainder, and not a percentage."
            fix = f"Write {_hundredths(before.string)}. For a remainder, write a % b or a % (-b)."
            yield Ambiguity(line, problem, fix)
        if sign.string == "=" and _is_turned_round(before, sign, after, later):
            op = after.string
            problem = f"={op} would set the value, and not change it."
            yield Ambiguity(
                line, problem, f"Write {op}= to change it. To set it, put a space after =."
            )


def _touch(one: tokenize.TokenInfo, other: tokenize.TokenInfo) -> bool:
    return one.end == other.start


def _is_percentage(*tokens: tokenize.TokenInfo) -> bool:
    """10% + 5, 10% -5 and 10% gold. But 7 % -4 and 7%4 are remainders."""
    before, sign, after, later = tokens
    if after.string == "+" or (after.string == "-" and not _touch(after, later)):
        return True
    is_attached = before.type == tokenize.NUMBER and _touch(before, sign)
    return is_attached and (after.string == "-" or not _touch(sign, after))


def _hundredths(text: str) -> str:
    is_number = re.fullmatch(rf"\d{{1,{_DIGITS}}}(\.\d{{1,3}})?", text)
    return figure(float(Fraction(text) / 100)) if is_number else "it divided by 100"


def _is_turned_round(*tokens: tokenize.TokenInfo) -> bool:
    """gold =- 2, gold =-2 and gold=+2. But gold=-2 and gold = -2 set it."""
    before, sign, after, later = tokens
    if after.string not in ("+", "-") or not _touch(sign, after):
        return False
    return after.string == "+" or not (_touch(before, sign) and _touch(after, later))


def _in_node(node: ast.AST, source: Source) -> Iterator[Ambiguity]:
    match node:
        case ast.Call(ast.Name(name), entries):
            yield from _commas(entries, source, takes_any=name in ("min", "max"))
            yield from _spans(entries, source)
        case ast.List(entries):
            yield from _commas(entries, source, takes_any=False)
            yield from _spans(entries, source)
        case ast.Compare(_, [ast.Eq() | ast.NotEq()], [ast.BoolOp(ast.Or(), values)]):
            yield from _either(values)
        case ast.Compare(_, _, others):
            yield from _spans(others, source)
        case ast.BoolOp(ast.Or(), [ast.Compare(_, [ast.Eq()], [value]), other, *_]):
            yield from _either([value, other])
        case ast.Expr(ast.Call(ast.Name(name)) as call) if source.key == "rules.turn":
            if _only_gives_a_value(call):
                problem = f"what `{name}` gives is not kept."
                yield Ambiguity(
                    call.lineno, problem, f"Set a name to it: x = {source.words(call)}."
                )
        case ast.Expr(value):
            yield from _spans([value], source)


def _is_written(node: ast.expr) -> bool:
    """A number or a label."""
    return isinstance(node, ast.Constant) and not isinstance(node.value, bool)


def _either(values: list[ast.expr]) -> Iterator[Ambiguity]:
    """x == 1 or 2, and x == (1 or 2)."""
    if all(map(_is_written, values)):
        problem = "this would compare with only the first of the values."
        yield Ambiguity(values[0].lineno, problem, "Write x in [1, 2], or x == 1 or x == 2.")


def _only_gives_a_value(call: ast.Call) -> bool:
    calls = [part.func for part in ast.walk(call) if isinstance(part, ast.Call)]
    return all(isinstance(called, ast.Name) and called.id in _PURE for called in calls)


def _spans(nodes: list[ast.expr], source: Source) -> Iterator[Ambiguity]:
    """Elsewhere in a file, 2-5 is the numbers from 2 to 5."""
    for node in nodes:
        found = re.fullmatch(rf"(\d{{1,{_DIGITS}}})-(\d{{1,{_DIGITS}}})", source.words(node))
        if found and (low := int(found[1])) < (high := int(found[2])):
            problem = f"{found[0]} would be {low - high}, and not from {low} to {high}."
            fix = f"Write range({low}, {high + 1}) for all of those, or {low - high}."
            yield Ambiguity(node.lineno, problem, fix)


def _commas(entries: list[ast.expr], source: Source, takes_any: bool) -> Iterator[Ambiguity]:
    """A comma within a number. `takes_any` count of entries, so that one more goes unseen."""
    pairs = list(pairwise(entries))
    tight = [
        (a, b)
        for a, b in pairs
        if (a.end_lineno, (a.end_col_offset or 0) + 1) == (b.lineno, b.col_offset)
    ]
    others_have_spaces = any(a.end_lineno == b.lineno for a, b in set(pairs) - set(tight))
    for a, b in tight:
        whole = re.search(r"(?<![\w.])\d{1,3}$", source.words(a))
        rest = re.match(r"\d+", source.words(b))
        if not whole or not rest:
            continue
        typed = f"{whole[0]},{rest[0]}"
        is_pointless = takes_any and len(entries) > 2 and _is_written(a) and _is_written(b)
        is_thousands = len(rest[0]) == 3 and whole[0] != "0"
        if is_thousands and (rest[0] == "000" or others_have_spaces or is_pointless):
            meant = typed.replace(",", "")
        elif takes_any and others_have_spaces:
            meant = typed.replace(",", ".")
        else:
            continue
        fix = f"Write {meant}. For two numbers, put a space after the comma."
        yield Ambiguity(b.lineno, f"{typed} would be two numbers.", fix)

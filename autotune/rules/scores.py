"""A reading of a hand of dice, rewritten as scores of one die, which are summed over the hand."""

import ast
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

# In a score: the die's face, its place from the highest down, and how many dice there are.
# They have spaces, so that no name of a designer's is the same.
FACE = "its face"
RANK = "its rank"
DICE = "the dice"
_MOST_TESTS = 20  # that lead to one statement of a loop: each score repeats all of its own


class Score(NamedTuple):
    formula: ast.expr
    total: Hashable  # scores that have the same are only ever read as one sum
    die: str = FACE  # the formula's name for the face
    is_taken_off: bool = False


class HandReading(NamedTuple):
    """It gives the same for any two hands whose scores have the same sums."""

    scores: Sequence[Score]
    loop: ast.For | None = None


class _NoSum(Exception):
    """A loop does more than add up."""


def _name(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def _if(tests: Sequence[ast.expr], amount: ast.expr | None = None) -> ast.expr:
    """The amount, or 1, where all the tests hold; and 0 elsewhere."""
    formula = amount or ast.Constant(1)
    for test in reversed(tests):
        formula = ast.IfExp(test, formula, ast.Constant(0))
    return formula


def _place(from_the_lowest: bool) -> ast.expr:
    lowest = ast.BinOp(_name(DICE), ast.Sub(), ast.Constant(1))
    return ast.BinOp(lowest, ast.Sub(), _name(RANK)) if from_the_lowest else _name(RANK)


def _die_at(index: ast.expr, from_the_lowest: bool) -> ast.expr:
    match index:
        case ast.UnaryOp(ast.USub(), ast.Constant(int(back))) if back:
            index = ast.Constant(back - 1)
            from_the_lowest = not from_the_lowest
    return _if([ast.Compare(_place(from_the_lowest), [ast.Eq()], [index])], _name(FACE))


def _amount(
    node: ast.AST, formula: ast.expr, parents: Mapping[ast.AST, ast.AST], die: str = FACE
) -> HandReading:
    """The node's value is the sum of this score. In `d[0] + d[1]`, only the whole sum is read."""
    is_taken_off = False
    while isinstance(outer := parents[node], ast.BinOp) and isinstance(outer.op, ast.Add | ast.Sub):
        is_taken_off ^= isinstance(outer.op, ast.Sub) and node is outer.right
        node = outer
    return HandReading([Score(formula, node, die, is_taken_off)])


def reading_of(
    hand: ast.AST, parents: Mapping[ast.AST, ast.AST], is_rising: bool
) -> HandReading | None:
    """What the text around a hand reads of it, or None if that may be more than some sums."""
    match outer := parents.get(hand):
        case ast.Call(ast.Name("sorted")):
            return reading_of(outer, parents, True)
        case ast.Call(ast.Name("len")):
            return HandReading([])
        case ast.Call(ast.Name("sum")):
            return _amount(outer, _name(FACE), parents)
        case ast.Call(ast.Name("max" | "min" as end), [_]):
            return _amount(outer, _die_at(ast.Constant(0), end == "min"), parents)
        case ast.Subscript(inner, index, ast.Load()) if inner is hand:
            return _some_dice(outer, parents, is_rising) or _amount(
                outer, _die_at(index, is_rising), parents
            )
        case ast.Compare(face, [ast.In() | ast.NotIn()], [inner]) if inner is hand:
            return HandReading([Score(ast.Compare(_name(FACE), [ast.Eq()], [face]), outer)])
        case ast.comprehension(ast.Name(die), over, tests) if over is hand:
            return _each_die(parents[outer], die, tests, parents)
        case ast.For(ast.Name(), over, body) if over is hand:
            try:
                return HandReading(list(_added_by(outer, body, [])), outer)
            except _NoSum:
                return None
    return None


def _some_dice(
    entry: ast.Subscript, parents: Mapping[ast.AST, ast.AST], is_rising: bool
) -> HandReading | None:
    """As in `sum(hand[i] for i in range(keep))`."""
    each = parents[entry]
    if not isinstance(each, ast.GeneratorExp | ast.ListComp):
        return None
    match parents[each], each.generators, entry.slice:
        case (
            ast.Call(ast.Name("sum")) as call,
            [ast.comprehension(ast.Name(name), ast.Call(ast.Name("range")) as places, [])],
            ast.Name(index),
        ) if name == index:
            is_kept = ast.Compare(_place(is_rising), [ast.In()], [places])
            return _amount(call, _if([is_kept], _name(FACE)), parents)
    return None


def _each_die(
    each: ast.AST, die: str, tests: Sequence[ast.expr], parents: Mapping[ast.AST, ast.AST]
) -> HandReading | None:
    """As in `sum(d >= 5 for d in hand)`."""
    if not isinstance(each, ast.GeneratorExp | ast.ListComp) or each.generators[1:]:
        return None
    match call := parents[each]:
        case ast.Call(ast.Name("sum")):
            return _amount(call, _if(tests, each.elt), parents, die)
        case ast.Call(ast.Name("len")) if ast.unparse(each.elt) == die:
            return _amount(call, _if(tests), parents, die)
        case ast.Call(ast.Name("any")):
            return HandReading([Score(_if([*tests, each.elt]), call, die)])
        case ast.Call(ast.Name("all")):
            return HandReading([Score(_if([*tests, ast.UnaryOp(ast.Not(), each.elt)]), call, die)])
    return None


def _added_by(
    loop: ast.For, body: Sequence[ast.stmt], tests: Sequence[ast.expr]
) -> Iterator[Score]:
    """What the body of a `for` adds, to each name and each tally."""
    die = ast.unparse(loop.target)
    for statement in body:
        match statement:
            case ast.Pass():
                pass
            case ast.If(test, then, otherwise) if len(tests) < _MOST_TESTS:
                yield from _added_by(loop, then, [*tests, test])
                yield from _added_by(loop, otherwise, [*tests, ast.UnaryOp(ast.Not(), test)])
            case ast.AugAssign(
                ast.Name() | ast.Attribute(ast.Name("opponent")) as target,
                ast.Add() | ast.Sub() as sign,
                amount,
            ) if ast.unparse(target) != die:
                total = (loop, ast.unparse(target))
                yield Score(_if(tests, amount), total, die, isinstance(sign, ast.Sub))
            case ast.Expr(ast.Call(ast.Name("tally"), [ast.Constant(label), *amounts])):
                yield Score(_if(tests, *amounts), (loop, "tally", label), die)
                # Amounts may cancel, and the tally has been reached all the same.
                yield Score(_if([*tests, *amounts]), (loop, "reached", label), die)
            case _:
                raise _NoSum

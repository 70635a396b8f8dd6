"""A formula of a game of rules, in English. Arithmetic keeps its signs."""

import ast

from autotune.report.rulebook.words import all_of, notation

_SIGNS: dict[type[ast.AST], str] = {
    ast.Add: "{} + {}",
    ast.Sub: "{} \u2212 {}",
    ast.Mult: "{} \u00d7 {}",
    ast.Div: "{} \u00f7 {}",
    ast.FloorDiv: "{} \u00f7 {}, rounded down",
    ast.Mod: "the remainder of {} \u00f7 {}",
    ast.Pow: "{} to the power {}",
    ast.Eq: "{} is {}",
    ast.NotEq: "{} is not {}",
    ast.Lt: "{} is less than {}",
    ast.LtE: "{} is at most {}",
    ast.Gt: "{} is more than {}",
    ast.GtE: "{} is at least {}",
    ast.In: "{} is among {}",
    ast.NotIn: "{} is not among {}",
}
_NAMES = {
    "seat": "your seat's number",
    "players": "the number of players",
    "opponent": "the next player",
}
_OF_ONE = {
    "min": "the lowest of {}",
    "max": "the highest of {}",
    "sum": "the sum of {}",
    "len": "the number of entries in {}",
    "sorted": "{}, from the lowest up",
    "abs": "{} without its sign",
    "floor": "{} rounded down",
    "ceil": "{} rounded up",
    "any": "any is true of {}",
    "all": "all are true of {}",
    "pick": "a pick from {}, by the weights",
    "choose": "your choice among {}",
    "range": "the numbers from 0 to below {}",
    "chance": "a try with a chance of {} succeeds",
}
_PLAIN = (ast.Name, ast.Constant, ast.Attribute, ast.List, ast.Tuple, ast.Dict, ast.UnaryOp)


class NoWording(Exception):
    """The language has grown a form that the rulebook lacks."""


def _part(node: ast.expr, within: ast.AST | None = None) -> str:
    """In brackets, unless it can't be misread."""
    adds = isinstance(within, ast.Add) and isinstance(
        getattr(node, "op", None), ast.Add | ast.Sub | ast.Mult
    )
    is_plain = isinstance(node, _PLAIN) and not isinstance(getattr(node, "op", None), ast.Not)
    return said(node) if is_plain or adds else f"({said(node)})"


def amount(node: ast.expr) -> str:
    """In brackets if it has a condition, which would run on into the words around it."""
    return _part(node) if isinstance(node, ast.BoolOp | ast.Compare | ast.IfExp) else said(node)


def _die(node: ast.expr) -> str:
    match node:
        case ast.Constant(str(roll)):
            return notation(roll)
        case ast.Constant(sides):
            return f"d{sides!s}"
        case ast.List():
            return f"a die with the faces {said(node)}"
    return f"the die given by {_part(node)}"


def _call(name: str, parts: list[ast.expr]) -> str:
    match name, parts:
        case "roll", [die]:
            return f"a roll of {_die(die)}"
        case "roll_each", [count, die]:
            return f"{_part(count)} rolls of {_die(die)}, from the highest down"
        case "player", [seats]:
            return f"the player {_part(seats)} seats after you"
        case "range", [*low, ast.BinOp(high, ast.Add(), ast.Constant(1))]:
            return f"the numbers from {said(low[0]) if low else 0} to {said(high)}"
        case "range", [low, high]:
            return f"the numbers from {said(low)} to below {said(high)}"
        case "choose", [_, _, *_]:
            return f"your choice between {all_of(map(_part, parts))}"
        case "sum", [ast.GeneratorExp(ast.Compare() as test, loops)]:
            return f"the number of times that {said(test)}{_loops(loops)}"
        case "any" | "all", [ast.GeneratorExp(test, loops)]:
            return f"{said(test)}{_loops(loops, 'some' if name == 'any' else 'every')}"
        case _ if name in _OF_ONE:
            return _OF_ONE[name].format(all_of(map(_part, parts)))
    raise NoWording(name)


def _loops(loops: list[ast.comprehension], which: str = "each") -> str:
    return "".join(
        f", for {which} {said(loop.target)} in {said(loop.iter)}"
        + "".join(f" where {said(test)}" for test in loop.ifs)
        for loop in loops
    )


def said(node: ast.expr) -> str:
    match node:
        case ast.Constant(bool(value)):
            return "yes" if value else "no"
        case ast.Constant(str(label)):
            return f"\u201c{label}\u201d"
        case ast.Constant(value):
            return str(value)
        case ast.Name(name):
            return _NAMES.get(name, name.replace("_", " "))
        case ast.Attribute(ast.Name("opponent"), name):
            return f"the next player's {name.replace('_', ' ')}"
        case ast.Attribute(player, name):
            return f"the {name.replace('_', ' ')} of {said(player)}"
        case ast.Subscript(whole, ast.UnaryOp(ast.USub(), ast.Constant(1))):
            return f"the last entry of {_part(whole)}"
        case ast.Subscript(whole, index):
            return f"{_part(whole)} at {_part(index)}"
        case ast.List(parts) | ast.Tuple(parts):
            return f"[{', '.join(map(said, parts))}]" if parts else "an empty list"
        case ast.Dict(keys, weights):
            pairs = zip(keys, weights, strict=True)
            return all_of(f"{said(key)} (weight {said(weight)})" for key, weight in pairs if key)
        case ast.BinOp(ast.List() as one, ast.Mult(), times):
            return f"{said(one)} repeated {_part(times)} times"
        case ast.BinOp(left, op, right):
            return _SIGNS[type(op)].format(_part(left, op), _part(right, op))
        case ast.Compare(left, ops, rights):
            sides = list(map(amount, [left, *rights]))
            return " and ".join(
                _SIGNS[type(op)].format(*sides[i : i + 2]) for i, op in enumerate(ops)
            )
        case ast.BoolOp(op, parts):
            return (" or " if isinstance(op, ast.Or) else " and ").join(
                _part(one) if isinstance(one, ast.BoolOp | ast.IfExp) else condition(one)
                for one in parts
            )
        case ast.UnaryOp(ast.Not(), one):
            return (
                f"it is not so that {_part(one) if isinstance(one, ast.BoolOp) else condition(one)}"
            )
        case ast.UnaryOp(op, one):
            return "\u2212" * isinstance(op, ast.USub) + _part(one)
        case ast.IfExp(test, one, other):
            return f"{amount(one)} if {condition(test)}, and otherwise {said(other)}"
        case ast.ListComp(ast.Name(name), [ast.comprehension(ast.Name(own))] as loops) if (
            name == own
        ):
            return _loops(loops).removeprefix(", for ")
        case ast.ListComp(one, loops) | ast.GeneratorExp(one, loops):
            return f"each {_part(one)}{_loops(loops)}"
        case ast.Call(ast.Name(name), parts):
            return _call(name, parts)
    raise NoWording(ast.dump(node))


def condition(node: ast.expr) -> str:
    is_test = isinstance(node, ast.Compare | ast.BoolOp) or isinstance(
        getattr(node, "op", 0), ast.Not
    )
    asks = getattr(getattr(node, "func", None), "id", "") in ("chance", "any", "all")
    return said(node) if is_test or asks else f"{amount(node)} is yes (or not 0)"

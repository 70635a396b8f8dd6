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
    "draw": "a card drawn from {}",
    "chance": "a try with a chance of {} succeeds",
}
_MOST_LISTED = 6  # numbers of a range


class NoWording(Exception):
    """The language has grown a form that the rulebook lacks."""


class Phrase(ast.expr):
    """A part of a formula that is in words already."""

    __match_args__ = ("words",)

    def __init__(self, words: str, written: ast.expr) -> None:
        super().__init__()
        self.words = words
        self.written = written


class PilePhrase(Phrase):
    """Such as "your hand"."""


class TablePhrase(Phrase):
    """Such as "the list of cards"."""


_PLAIN = (ast.Name, ast.Constant, ast.Attribute, ast.List, ast.Tuple, ast.UnaryOp, Phrase)


def is_test(node: ast.expr) -> bool:
    """Whether it can only be yes or no."""
    match node:
        case ast.Compare() | ast.UnaryOp(ast.Not()) | ast.Call(ast.Name("chance" | "any" | "all")):
            return True
        case ast.BoolOp(_, parts):
            return all(map(is_test, parts))
    return False


def _runs_on(node: ast.expr) -> bool:
    """Whether its last words would seem to govern those that follow."""
    match node:
        case ast.BoolOp() | ast.IfExp() | ast.UnaryOp(ast.Not()) | ast.ListComp():
            return True
        case ast.Call(ast.Name("sum" | "any" | "all"), [ast.GeneratorExp()]):
            return True
        case ast.Call(ast.Name("floor" | "ceil")) | ast.BinOp(op=ast.FloorDiv()):
            return True
    return False


def _part(node: ast.expr, within: ast.AST | None = None) -> str:
    """In brackets, unless it can't be misread."""
    match node, within:
        case ast.BinOp(op=ast.Add() | ast.Sub() | ast.Mult()), ast.Add():
            return said(node)
        case (ast.UnaryOp(ast.Not()), _) | (ast.UnaryOp(), ast.Pow()):
            return f"({said(node)})"
    return said(node) if isinstance(node, _PLAIN) else f"({said(node)})"


def amount(node: ast.expr) -> str:
    """In brackets if it would run on into the words around it."""
    return _part(node) if _runs_on(node) or is_test(node) else said(node)


def whole_in(node: ast.expr) -> int | None:
    """Its value, if it is written as a whole number."""
    match node:
        case ast.Constant(int(value)):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
            return -value
    return None


def _signed(value: int) -> str:
    return str(value).replace("-", "\u2212")


def _written_range(numbers: range) -> str:
    if not numbers:
        return "an empty list"
    if numbers.step == 1 and numbers[2:]:
        return f"the numbers from {_signed(numbers[0])} to {_signed(numbers[-1])}"
    if numbers[_MOST_LISTED:]:
        first = ", ".join(map(_signed, numbers[:3]))
        return f"the numbers {first} and so on to {_signed(numbers[-1])}"
    return f"the {'numbers' if numbers[1:] else 'number'} {all_of(map(_signed, numbers))}"


def _range(parts: list[ast.expr]) -> str:
    wholes = [value for value in map(whole_in, parts) if value is not None]
    if len(wholes) == len(parts) and wholes[2:] != [0]:
        return _written_range(range(*wholes))
    low, end, *step = parts if parts[1:] else [ast.Constant(0), *parts]
    match end, step:
        case _, [size]:
            steps = f"in steps of {amount(size)}"
            return f"the numbers from {amount(low)}, {steps}, that stop short of {amount(end)}"
        case ast.BinOp(high, ast.Add(), ast.Constant(1)), _:
            return f"the numbers from {amount(low)} up to {amount(high)}"
    return f"the numbers from {amount(low)} to below {amount(end)}"


def _comparison(subject: str, sign: ast.cmpop, right: ast.expr) -> str:
    if isinstance(right, PilePhrase) and isinstance(sign, ast.In | ast.NotIn):
        return f"{subject} is {'in' if isinstance(sign, ast.In) else 'not in'} {right.words}"
    return _SIGNS[type(sign)].format(subject, amount(right))


def _compared(left: ast.expr, signs: list[ast.cmpop], rights: list[ast.expr]) -> str:
    """In a chain, a side that has a call is worked out once, so a roll is named once."""
    text = _comparison(amount(left), signs[0], rights[0])
    for sign, middle, right in zip(signs[1:], rights, rights[1:], strict=False):
        has_a_call = any(isinstance(one, ast.Call) for one in ast.walk(middle))
        subject = "that same value" if has_a_call else amount(middle)
        text += f" and {_comparison(subject, sign, right)}"
    return text


def _first_of(sign: ast.boolop, parts: list[ast.expr]) -> str:
    """`a or b` gives one of the two values, which need not be yes or no."""
    which = "is not 0, no or empty" if isinstance(sign, ast.Or) else "is 0, no or empty"
    return f"the first of {all_of(map(_part, parts))} that {which}, or else the last"


def _die(node: ast.expr) -> str:
    match node:
        case ast.Constant(str(roll)):
            return notation(roll)
        case ast.Constant(66 | 666 as sides):  # a d66 is another thing
            return f"a die with {sides} sides"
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
        case "len", [PilePhrase(pile)]:
            return f"the number of cards in {pile}"
        case "count", [pile, card]:
            return f"the number of {_part(card)} in {_part(pile)}"
        case "range", _:
            return _range(parts)
        case "pick", [ast.Dict() as table]:
            return _OF_ONE[name].format(said(table))
        case "sum", [ast.GeneratorExp(ast.Compare() as test, loops)]:
            return f"the number of times that {said(test)}{_loops(loops)}"
        case "any" | "all", [ast.GeneratorExp(test, loops)]:
            return f"{condition(test)}{_loops(loops, 'some' if name == 'any' else 'every')}"
        case _ if name in _OF_ONE:
            return _OF_ONE[name].format(all_of(map(_part, parts)))
    raise NoWording(name)


def _whose(test: ast.expr, card: str) -> str | None:
    """Such as "whose cost is at most 3", if the test only compares that card's fields."""
    match test:
        case ast.Compare(ast.Attribute(ast.Name(name), field), [sign], [right]) if name == card:
            if not any(isinstance(one, ast.Name) and one.id == card for one in ast.walk(right)):
                return _comparison(f"whose {field.replace('_', ' ')}", sign, right)
        case ast.BoolOp(ast.And(), parts):
            clauses = [clause for part in parts if (clause := _whose(part, card))]
            return " and ".join(clauses) if len(clauses) == len(parts) else None
    return None


def _cards_on_offer(node: ast.expr) -> str | None:
    match node:
        case PilePhrase(pile):
            return f"a card in {pile}"
        case TablePhrase(table):
            return f"one from {table}"
        case ast.ListComp(ast.Name(card), [ast.comprehension(ast.Name(name), among, tests)]):
            if card == name and isinstance(among, PilePhrase | TablePhrase):
                cards = _cards_on_offer(among)
                if not tests:
                    return cards
                test = ast.BoolOp(ast.And(), tests) if tests[1:] else tests[0]
                called = f"(call it {said(ast.Name(card))}) for which {_clause(test)}"
                return f"{cards} {_whose(test, card) or called}"
    return None


def offers_in(node: ast.expr) -> list[str]:
    """Each thing to choose, if they are cards and named options. Otherwise there are none."""
    if cards := _cards_on_offer(node):
        return [cards]
    match node:
        case ast.List(parts) if all(isinstance(one, ast.Constant) for one in parts):
            return list(map(said, parts))
        case ast.BinOp(left, ast.Add(), right):
            first = offers_in(left)
            second = offers_in(right)
            return first + second if first and second else []
    return []


def _choice(options: list[ast.expr], keywords: list[ast.keyword]) -> str:
    question = "".join(f" for {said(keyword.value)}" for keyword in keywords)
    match options:
        case [among] if not isinstance(among, ast.List) and (offers := offers_in(among)):
            return f"your choice{question} of {', or '.join(offers)}"
        case [among]:
            return f"your choice{question} among {_part(among)}"
    return f"your choice{question} between {all_of(map(_part, options))}"


def _loops(loops: list[ast.comprehension], which: str = "each") -> str:
    return "".join(
        f", for {which} {said(loop.target)} in {said(loop.iter)}"
        + "".join(f" where {_clause(test)}" for test in loop.ifs)
        for loop in loops
    )


def said(node: ast.expr) -> str:
    match node:
        case Phrase(words):
            return words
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
        case ast.Subscript(whole, ast.UnaryOp(ast.USub(), ast.Constant(int(back)))) if back:
            return f"the first of the last {back} entries of {_part(whole)}"
        case ast.Subscript(whole, index):
            return f"{_part(whole)} at {_part(index)}"
        case ast.List(parts) | ast.Tuple(parts):
            return f"[{', '.join(map(amount, parts))}]" if parts else "an empty list"
        case ast.Dict(keys, weights):
            pairs = zip(keys, weights, strict=True)
            return all_of(f"{said(key)} (weight {said(weight)})" for key, weight in pairs if key)
        case ast.BinOp(ast.List() as one, ast.Mult(), times) | ast.BinOp(
            times, ast.Mult(), ast.List() as one
        ):
            return f"{said(one)} repeated {_part(times)} times"
        case ast.BinOp(left, op, right):
            return _SIGNS[type(op)].format(_part(left, op), _part(right, op))
        case ast.Compare(left, signs, rights):
            return _compared(left, signs, rights)
        case ast.BoolOp(sign, parts):
            return condition(node) if is_test(node) else _first_of(sign, parts)
        case ast.UnaryOp(ast.Not(), PilePhrase(pile)):
            return f"{pile} is empty"
        case ast.UnaryOp(ast.Not(), one):
            return f"it is not so that {_clause(one)}"
        case ast.UnaryOp(ast.USub(), one):
            return f"\u2212{_part(one)}"
        case ast.UnaryOp(_, one):
            return _part(one)
        case ast.IfExp(test, one, other):
            return f"{amount(one)} if {condition(test)}, and otherwise {said(other)}"
        case ast.ListComp(one, loops) | ast.GeneratorExp(one, loops):
            if len(loops) == 1 and ast.unparse(one) == ast.unparse(loops[0].target):
                return _loops(loops).removeprefix(", for ")
            each = "" if isinstance(one, ast.Attribute) else "each "
            return f"{each}{_part(one)}{_loops(loops)}"
        case ast.Call(ast.Name("choose"), options, keywords):
            return _choice(options, keywords)
        case ast.Call(ast.Name(name), parts):
            return _call(name, parts)
    raise NoWording(ast.dump(node))


def condition(node: ast.expr) -> str:
    if isinstance(node, PilePhrase):
        return f"{node.words} has a card"
    if isinstance(node, ast.BoolOp):
        return (" or " if isinstance(node.op, ast.Or) else " and ").join(map(_clause, node.values))
    return said(node) if is_test(node) else f"{amount(node)} is yes (or not 0)"


def _clause(node: ast.expr) -> str:
    """A condition within another."""
    is_chain = isinstance(node, ast.Compare) and len(node.ops) > 1
    is_long = isinstance(node, ast.BoolOp) or is_chain or (is_test(node) and _runs_on(node))
    return f"({condition(node)})" if is_long else condition(node)
